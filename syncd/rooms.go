package syncd

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

func (s *Server) createRoom(w http.ResponseWriter, c call) error {
	var wanted api.NewRoom
	if err := c.read(&wanted); err != nil {
		return err
	}
	title, err := checkTitle(wanted.Title)
	if err != nil {
		return err
	}
	meta := graphcore.Room{Title: title, CreatedAt: time.Now().UnixMilli()}
	meta.Language = strings.ReplaceAll(cmp.Or(wanted.Language, "en"), "_", "-")
	if err := graphcore.CheckLanguage(meta.Language); err != nil {
		return problem(http.StatusBadRequest, "%v", err)
	}
	if err := s.limitNewRooms(c); err != nil {
		return err
	}
	id := docid.NewRoom()
	root, err := room.Root(id.Bytes(), meta)
	if err != nil {
		return err
	}
	access, err := s.addRoom(c, id, meta.Title, meta.Language, [][]byte{root.Raw})
	if err == nil && wanted.Listed {
		err = s.catalog.SetListed(c.Context(), id, true)
	}
	if err != nil {
		return err
	}
	return answer(w, http.StatusCreated, access)
}

// limitNewRooms counts a new room against a team link's allowance.
func (s *Server) limitNewRooms(c call) error {
	if c.grant.Role == catalog.RoleKey || s.callers.get(c.caller()).rooms.Allow() {
		return nil
	}
	return &api.Problem{Status: http.StatusTooManyRequests, Code: wire.CodeRate, Message: "this team link has made too many rooms at once: wait a second"}
}

// checkTitle returns the title without the space around it.
func checkTitle(title string) (string, error) {
	title = strings.TrimSpace(title)
	if n := utf8.RuneCountInString(title); n == 0 || n > graphcore.MaxTitleLength {
		return "", problem(http.StatusBadRequest, `a room needs a "title" of 1 to %d characters`, graphcore.MaxTitleLength)
	}
	return title, nil
}

// addRoom makes a room of its first changes, and returns its tokens and links.
func (s *Server) addRoom(c call, id docid.ID, title, language string, changes [][]byte) (api.RoomAccess, error) {
	if err := s.config.Store.Ready(); err != nil {
		return api.RoomAccess{}, err
	}
	// The work is finished even if the caller hangs up.
	ctx := context.WithoutCancel(c.Context())
	tokens, err := s.catalog.AddRoom(ctx, id, title, language, func() error {
		doc, err := s.hub.Open(ctx, id)
		if err != nil {
			return err
		}
		defer doc.Release()
		return doc.Add(ctx, changes)
	})
	if err != nil {
		return api.RoomAccess{}, err
	}
	s.config.Logger.Info("created a room", zap.String("room", string(id)))
	return s.access(c, id, title, tokens), nil
}

func (s *Server) access(c call, id docid.ID, title string, tokens catalog.Tokens) api.RoomAccess {
	link := func(token string) string {
		return invite.Link{Server: s.address(c.Request), Room: id, Token: token}.String()
	}
	return api.RoomAccess{
		ID: id, URL: id.URL(), Title: title, Tokens: api.ByRole(tokens),
		Links: api.ByRole{Owner: link(tokens.Owner), Edit: link(tokens.Edit), View: link(tokens.View)},
	}
}

func (s *Server) listRooms(w http.ResponseWriter, c call) error {
	rooms, err := s.catalog.Rooms(c.Context())
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, map[string]any{"rooms": append([]catalog.Room{}, rooms...)})
}

// findRoom returns the room that the path names.
func (s *Server) findRoom(c call) (catalog.Room, error) {
	if !c.room().IsRoom() {
		return catalog.Room{}, problem(http.StatusNotFound, "that is not a room's id")
	}
	return s.catalog.Room(c.Context(), c.room())
}

func (s *Server) describeRoom(w http.ResponseWriter, c call) error {
	found, err := s.findRoom(c)
	if err != nil {
		return err
	}
	role := c.grant.Role
	if role == catalog.RoleKey {
		role = catalog.RoleOwner
	}
	return answer(w, http.StatusOK, api.RoomInfo{Title: found.Title, Role: string(role), Listed: found.Listed, Announced: found.Listed && s.announces()})
}

// renameRoom sets the title under which lists show a room. The title inside the room
// is an entry, which the caller changes like any other.
func (s *Server) renameRoom(w http.ResponseWriter, c call) error {
	if c.grant.Role == catalog.RoleView {
		return problem(http.StatusForbidden, "a view link cannot rename the room: ask for an edit link")
	}
	var wanted struct{ Title string }
	if err := c.read(&wanted); err != nil {
		return err
	}
	title, err := checkTitle(wanted.Title)
	if err != nil {
		return err
	}
	if err := s.catalog.SetTitle(c.Context(), c.room(), title); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) deleteRoom(w http.ResponseWriter, c call) error {
	if _, err := s.findRoom(c); err != nil {
		return err
	}
	if err := s.catalog.DeleteRoom(context.WithoutCancel(c.Context()), c.room()); err != nil {
		return err
	}
	s.config.Logger.Info("deleted a room", zap.String("room", string(c.room())))
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) showLinks(w http.ResponseWriter, c call) error {
	found, err := s.findRoom(c)
	if err != nil {
		return err
	}
	tokens, err := s.catalog.Links(c.Context(), found.ID, c.token)
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, s.access(c, found.ID, found.Title, tokens))
}

func (s *Server) renewLinks(w http.ResponseWriter, c call) error {
	var wanted struct {
		Role       catalog.Role
		OwnerToken string
	}
	if err := c.read(&wanted); err != nil {
		return err
	}
	found, err := s.findRoom(c)
	if err != nil {
		return err
	}
	tokens, err := s.catalog.Renew(c.Context(), found.ID, wanted.Role, c.token, wanted.OwnerToken)
	if errors.Is(err, catalog.ErrBadOwnerToken) {
		return problem(http.StatusBadRequest, "%v", err)
	} else if err != nil {
		return err
	}
	// Other nodes hear of the renewal from the catalog. This one cuts its sockets before it answers.
	s.sockets.Reauthorize(string(found.ID))
	s.config.Logger.Info("renewed a link", zap.String("room", string(found.ID)), zap.String("role", string(wanted.Role)))
	return answer(w, http.StatusOK, s.access(c, found.ID, found.Title, tokens))
}
