package syncd

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

// need is what a route asks of a token. The server key meets every need.
type need int

const (
	// anyToken is any token that opens a document, so any but a team link's.
	anyToken need = iota
	// roomToken and ownerToken are of the room that the path names.
	roomToken
	ownerToken
	teamToken
	// With roomOrTeamToken, the handler must check that a team link is shown only a listed room.
	roomOrTeamToken
	serverKey
)

// guard runs h for the requests whose token meets the need.
func (s *Server) guard(needs need, h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		c, err := s.authorize(r, needs)
		if err == nil {
			s.descriptors.Trust(r)
			err = h(w, c)
		}
		if err != nil {
			s.answerError(w, r, err)
		}
	})
}

func (s *Server) authorize(r *http.Request, needs need) (c call, err error) {
	c = call{Request: r, token: bearer(r)}
	if needs == anyToken {
		c.token = cmp.Or(wire.TokenFromSubprotocols(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ",")), c.token, r.URL.Query().Get("token"))
	}
	if s.isOwnAgent(c.token) {
		c.token = s.config.Key
	} else if err := s.limitGuesses(r, c.token); err != nil {
		return c, err
	}
	c.grant, err = s.catalog.Authorize(r.Context(), c.token)
	if errors.Is(err, catalog.ErrBadToken) {
		switch {
		case !s.callers.get(remoteNetwork(r)).requests.Allow():
			return c, errTooManyRequests
		case c.token == "":
			return c, problem(http.StatusUnauthorized, "this needs a token: send Authorization: Bearer TOKEN, or /sync?token=TOKEN")
		case needs == serverKey || needs == teamToken && !hasIssuedForm(c.token):
			return c, errWrongKey
		case s.lacksRoom(c):
			return c, problem(http.StatusNotFound, "this server has no such room")
		}
	}
	if err != nil || c.grant.Role == catalog.RoleKey {
		return c, err
	}
	// Sockets have limits of their own, and a whole team may reconnect at once.
	if needs != anyToken && !s.callers.get(c.caller()).requests.Allow() {
		return c, errTooManyRequests
	}
	switch {
	case needs == serverKey:
		return c, problem(http.StatusForbidden, "this needs the server key, which `synapse link` shows on the server")
	case c.grant.Role == catalog.RoleTeam && (needs == teamToken || needs == roomOrTeamToken):
		return c, nil
	case c.grant.Role == catalog.RoleTeam:
		return c, problem(http.StatusForbidden, "a team link opens no room: ask someone in the room for its link")
	case needs == teamToken:
		return c, problem(http.StatusForbidden, "this needs a team link or the server key: ask whoever runs the server for a team link")
	case needs != anyToken && c.grant.Room != c.room():
		return c, problem(http.StatusUnauthorized, "this token is not one of this room's")
	case needs == ownerToken && c.grant.Role != catalog.RoleOwner:
		return c, problem(http.StatusForbidden, "only the room's owner may do this")
	}
	return c, nil
}

// lacksRoom reports whether the call's token is for the room that its path names,
// and the server has never had that room. The token is then not at fault: the
// server may have been started on another data folder.
func (s *Server) lacksRoom(c call) bool {
	if !c.room().IsRoom() || !strings.HasPrefix(c.token, string(c.room())+".") {
		return false
	}
	_, err := s.catalog.Room(c.Context(), c.room())
	return errors.Is(err, catalog.ErrNotFound)
}

var (
	errTooManyGuesses  = &api.Problem{Status: http.StatusTooManyRequests, Code: wire.CodeRate, Message: "too many wrong server keys have come from this address: wait a second"}
	errWrongKey        = problem(http.StatusUnauthorized, "wrong server key: `synapse link` on the server shows the right one")
	errTooManyRequests = &api.Problem{Status: http.StatusTooManyRequests, Code: wire.CodeRate, Message: "too many requests: wait a second"}
)

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// room is the room that the path names.
func (c call) room() docid.ID { return docid.ID(c.PathValue("id")) }

// caller names the holders of the call's token, who share one allowance.
func (c call) caller() string {
	return string(c.grant.Role) + " " + string(c.grant.Room) + c.grant.App + c.grant.Team
}

// address returns the server's URL as the caller reaches it. Forwarded headers are taken on
// trust: they only shape the caller's own answer, and a page cannot set them.
func (s *Server) address(r *http.Request) string {
	first := func(header string) string {
		value, _, _ := strings.Cut(r.Header.Get(header), ",")
		return strings.TrimSpace(value)
	}
	scheme := "http"
	if r.TLS != nil || first("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	return cmp.Or(s.config.PublicURL, scheme+"://"+cmp.Or(first("X-Forwarded-Host"), r.Host))
}

// allowsOrigin admits programs, which send no origin, and pages of this server
// or of a listed host.
func (s *Server) allowsOrigin(r *http.Request) bool {
	origin := strings.ToLower(r.Header.Get("Origin"))
	if origin == "" {
		return true
	}
	page, err := url.Parse(origin)
	if err != nil {
		return false
	}
	_, own, _ := strings.Cut(s.address(r), "://")
	return strings.EqualFold(page.Host, r.Host) || strings.EqualFold(page.Host, own) ||
		slices.ContainsFunc(s.config.Origins, func(pattern string) bool {
			pattern = strings.ToLower(strings.TrimSuffix(pattern, "/"))
			byHost, _ := path.Match(pattern, page.Host)
			whole, _ := path.Match(pattern, origin)
			return byHost || whole
		})
}
