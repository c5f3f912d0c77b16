package syncd

import (
	"net/http"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

func (s *Server) listAppTokens(w http.ResponseWriter, c call) error {
	tokens, err := s.catalog.AppTokens(c.Context())
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, map[string]any{"tokens": append([]catalog.AppToken{}, tokens...)})
}

// readName returns the name that the body gives to an app token or a team link.
func (c call) readName() (string, error) {
	var wanted struct{ Name string }
	if err := c.read(&wanted); err != nil {
		return "", err
	}
	if utf8.RuneCountInString(wanted.Name) > graphcore.MaxTitleLength {
		return "", problem(http.StatusBadRequest, `the "name" is longer than %d characters`, graphcore.MaxTitleLength)
	}
	return wanted.Name, nil
}

func (s *Server) createAppToken(w http.ResponseWriter, c call) error {
	name, err := c.readName()
	if err != nil {
		return err
	}
	token, err := s.catalog.CreateAppToken(c.Context(), name)
	if err != nil {
		return err
	}
	return answer(w, http.StatusCreated, token)
}

func (s *Server) revokeAppToken(w http.ResponseWriter, c call) error {
	id := c.PathValue("id")
	if err := s.catalog.RevokeAppToken(c.Context(), id); err != nil {
		return err
	}
	s.sockets.Reauthorize(id)
	w.WriteHeader(http.StatusNoContent)
	return nil
}
