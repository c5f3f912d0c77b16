package syncd

import (
	"errors"
	"net/http"
	"strings"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

func (s *Server) describeTeam(w http.ResponseWriter, c call) error {
	team := api.Team{Role: string(c.grant.Role), Announces: s.announces()}
	if c.grant.Role == catalog.RoleTeam {
		link, err := s.catalog.TeamLink(c.Context(), c.grant.Team)
		if err != nil {
			return err
		}
		team.Name = link.Name
	}
	return answer(w, http.StatusOK, team)
}

// announces reports whether webhooks hear of listed rooms.
func (s *Server) announces() bool { return len(s.config.Webhooks) > 0 }

func (s *Server) listTeamLinks(w http.ResponseWriter, c call) error {
	links, err := s.catalog.TeamLinks(c.Context())
	if err != nil {
		return err
	}
	list := api.TeamLinks{Links: []api.TeamLink{}}
	for _, link := range links {
		list.Links = append(list.Links, s.teamLinkBody(c, link))
	}
	return answer(w, http.StatusOK, list)
}

func (s *Server) createTeamLink(w http.ResponseWriter, c call) error {
	name, err := c.readName()
	if err != nil {
		return err
	}
	link, err := s.catalog.CreateTeamLink(c.Context(), strings.TrimSpace(name))
	if err != nil {
		return err
	}
	s.config.Logger.Info("made a team link", zap.String("id", link.ID))
	return answer(w, http.StatusCreated, s.teamLinkBody(c, link))
}

func (s *Server) startupTeamLink(w http.ResponseWriter, c call) error {
	link, err := s.catalog.StartupTeamLink(c.Context())
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, s.teamLinkBody(c, link))
}

func (s *Server) revokeTeamLink(w http.ResponseWriter, c call) error {
	id := c.PathValue("id")
	if err := s.catalog.RevokeTeamLink(c.Context(), id); errors.Is(err, catalog.ErrNotFound) {
		return problem(http.StatusNotFound, "no team link has that id: `synapse team list` shows them")
	} else if err != nil {
		return err
	}
	s.config.Logger.Info("revoked a team link", zap.String("id", id))
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) teamLinkBody(c call, link catalog.TeamLink) api.TeamLink {
	body := api.TeamLink{ID: link.ID, Name: link.Name, CreatedAt: link.CreatedAt, Token: link.Token}
	if link.Token != "" {
		body.Link = invite.TeamLink{Server: s.address(c.Request), Token: link.Token}.String()
	}
	return body
}

func (s *Server) setListing(w http.ResponseWriter, c call) error {
	var wanted struct{ Listed *bool }
	if err := c.read(&wanted); err != nil {
		return err
	}
	if wanted.Listed == nil {
		return problem(http.StatusBadRequest, `this needs "listed", true or false`)
	}
	if _, err := s.findRoom(c); err != nil {
		return err
	}
	if err := s.catalog.SetListed(c.Context(), c.room(), *wanted.Listed); err != nil {
		return err
	}
	s.config.Logger.Info("set a room's listing", zap.String("room", string(c.room())), zap.Bool("listed", *wanted.Listed))
	w.WriteHeader(http.StatusNoContent)
	return nil
}
