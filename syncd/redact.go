package syncd

import (
	"context"
	"net/http"
	"slices"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

// redactionCost is how many requests a redaction counts as. Other rooms' writes wait
// while it erases, so a token gets one a second after a burst of ten.
const redactionCost = requestsPerSecond

var errNotAuthor = problem(http.StatusForbidden, "only the room's owner, or the message's author with their signature, may redact it")

func (s *Server) redact(w http.ResponseWriter, c call) error {
	var wanted api.Redaction
	if err := c.read(&wanted); err != nil {
		return err
	}
	isOwner := c.grant.Role == catalog.RoleOwner || c.grant.Role == catalog.RoleKey
	if !isOwner && (c.grant.Role != catalog.RoleEdit || wanted.Signature == "") {
		return errNotAuthor
	}
	if wanted.Message == "" {
		return problem(http.StatusBadRequest, `a redaction needs "message", the id of the message`)
	}
	if _, err := s.findRoom(c); err != nil {
		return err
	}
	if c.grant.Role != catalog.RoleKey {
		if err := s.callers.get("redactions "+c.caller()).requests.WaitN(c.Context(), redactionCost); err != nil {
			return err
		}
	}
	err := s.redactIn(c.Context(), c.room(), []string{wanted.Message}, func(contents *room.Contents) error {
		at := slices.IndexFunc(contents.Entries, func(e graphcore.Entry) bool {
			return e.Section == graphcore.SectionMessages && e.ID() == wanted.Message
		})
		if at < 0 {
			return problem(http.StatusNotFound, "the room has no such message: wait until it is saved, or check its id")
		}
		firstID, author := string(room.FirstID(contents.Root)), contents.Entries[at].Author()
		if !isOwner && !graphcore.VerifyRedaction(firstID, wanted.Message, author, wanted.Signature) {
			return errNotAuthor
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.config.Logger.Info("redacted a message", zap.String("room", string(c.room())), zap.String("role", string(c.grant.Role)))
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// redactIn redacts messages, and has an agent look at the room again, whose synthesis may be gone.
func (s *Server) redactIn(ctx context.Context, id docid.ID, messages []string, allow func(*room.Contents) error) error {
	if err := s.histories.Redact(ctx, id, messages, allow); err != nil {
		return err
	}
	if end, err := s.histories.End(ctx, id); err == nil {
		s.feed.Changed(id, end)
	}
	return nil
}
