package syncd

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/roomlist"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// guardRoomList is guard for a person's list of rooms, whose token the catalog does not know.
func (s *Server) guardRoomList(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		c := call{Request: r, token: bearer(r)}
		var err error
		switch {
		case !s.callers.get("room lists " + remoteNetwork(r)).requests.Allow():
			err = errTooManyRequests
		case !roomlist.ValidToken(c.token):
			err = problem(http.StatusUnauthorized, "this needs a person's list token, which is 64 hex digits: see docs/protocol.md")
		default:
			err = h(w, c)
		}
		if err != nil {
			s.answerError(w, r, err)
		}
	})
}

func (s *Server) getRoomList(w http.ResponseWriter, c call) error {
	list, err := roomlist.Get(c.Context(), s.config.Store, c.token)
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, list)
}

func (s *Server) putRoomList(w http.ResponseWriter, c call) error {
	var wanted api.RoomList
	if err := cmp.Or(c.read(&wanted), s.config.Store.Ready()); err != nil {
		return err
	}
	if len(wanted.Data) == 0 {
		return problem(http.StatusBadRequest, `a list needs "data", in base64`)
	} else if len(wanted.Data) > roomlist.MaxSize {
		return problem(http.StatusRequestEntityTooLarge, "the list is larger than %d KiB: leave some rooms out", roomlist.MaxSize>>10)
	}
	next := roomlist.List{Version: wanted.Version, Data: wanted.Data}
	list, err := roomlist.Put(c.Context(), s.config.Store, c.token, next, func() (string, error) {
		// The server key gets the answer of a wrong token, so that it cannot be guessed here.
		grant, err := s.catalog.Authorize(c.Context(), wanted.RoomToken)
		if errors.Is(err, catalog.ErrBadToken) || errors.Is(err, catalog.ErrDeleted) || err == nil && grant.Room == "" {
			err = problem(http.StatusUnauthorized, `a new list needs "roomToken", a working token of any room`)
		}
		return string(grant.Room) + "." + string(grant.Role), err
	})
	switch {
	case errors.Is(err, store.ErrConflict):
		return answer(w, http.StatusConflict, list)
	case errors.Is(err, roomlist.ErrTooMany):
		return problem(http.StatusForbidden, "%v", err)
	case err != nil:
		return err
	}
	return answer(w, http.StatusOK, list)
}
