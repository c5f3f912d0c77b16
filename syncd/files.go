package syncd

import (
	"context"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/backup"
	"github.com/synapse-rooms/synapse/syncd/hub"
	"github.com/synapse-rooms/synapse/syncd/job"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	maxImport = 64 << 20
	// transferTime is how long an import may take to arrive, or an export to leave.
	transferTime = 10 * time.Minute
)

// withChanges runs work on all of a room's changes. end is where the store said that the
// room's log ends: this node may not have heard of another's redaction yet, and still
// have the words in memory.
func (s *Server) withChanges(ctx context.Context, room docid.ID, end store.Position, work func(hub.Changes) error) error {
	doc, err := s.hub.Open(ctx, room)
	if err != nil {
		return err
	}
	defer doc.Release()
	return doc.WithAllChanges(ctx, func(changes hub.Changes) error {
		if changes.End < end && redaction.LogAt(room, changes.End) != redaction.LogAt(room, end) {
			return redaction.ErrRewritten
		}
		return work(changes)
	})
}

func jobInput(ctx context.Context, changes hub.Changes) job.Changes {
	return func(visit func([]byte) error) error { return changes.Each(ctx, visit) }
}

func (s *Server) save(ctx context.Context, changes hub.Changes) ([]byte, error) {
	return s.jobs.Snapshot(ctx, jobInput(ctx, changes))
}

// queryFlag is false where the query lacks the name.
func queryFlag(query url.Values, name string) (bool, error) {
	set, err := strconv.ParseBool(query.Get(name))
	if err != nil && query.Has(name) {
		return false, problem(http.StatusBadRequest, "%s must be true or false", name)
	}
	return set, nil
}

func attach(w http.ResponseWriter, name, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

func (s *Server) backup(w http.ResponseWriter, c call) error {
	attach(w, "synapse.backup", "application/octet-stream")
	if err := backup.Write(c.Context(), s.config.Store, w); err != nil {
		s.config.Logger.Warn("a backup was cut short", zap.Error(err))
		panic(http.ErrAbortHandler) // so that the download fails, rather than ends
	}
	return nil
}
