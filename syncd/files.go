package syncd

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/backup"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/hub"
	"github.com/synapse-rooms/synapse/syncd/job"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/transcript"
)

const (
	maxImport = 64 << 20
	// transferTime is how long an import may take to arrive, or an export to leave.
	transferTime = 10 * time.Minute
)

func jobInput(ctx context.Context, changes hub.Changes) job.Changes {
	return func(visit func([]byte) error) error { return changes.Each(ctx, visit) }
}

func (s *Server) save(ctx context.Context, changes hub.Changes) ([]byte, error) {
	return s.jobs.Snapshot(ctx, jobInput(ctx, changes))
}

func (s *Server) exportRoom(w http.ResponseWriter, c call) error {
	query := c.URL.Query()
	options := roomfile.ExportOptions{Format: cmp.Or(query.Get("format"), "md"), At: strings.FieldsFunc(query.Get("at"), func(r rune) bool { return r == ',' })}
	var err error
	if options.Transcript, err = queryFlag(query, "transcript"); err != nil {
		return err
	}
	found, err := s.findRoom(c)
	if err != nil {
		return err
	}
	exports := s.callers.get(c.caller()).exports
	if err := exports.Acquire(c.Context(), 1); err != nil {
		return err
	}
	defer exports.Release(1)
	doc, err := s.hub.Open(c.Context(), found.ID)
	if err != nil {
		return err
	}
	var file roomfile.File
	err = doc.WithAllChanges(c.Context(), func(changes hub.Changes) (err error) {
		file, err = s.jobs.Export(c.Context(), jobInput(c.Context(), changes), options)
		return err
	})
	if doc.Release(); err != nil {
		return err
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTime))
	attach(w, file.Name, file.ContentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(file.Data)))
	_, _ = w.Write(file.Data)
	return nil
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

func (s *Server) importRoom(w http.ResponseWriter, c call) error {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(transferTime))
	file, err := io.ReadAll(http.MaxBytesReader(w, c.Body, maxImport))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return problem(http.StatusRequestEntityTooLarge, "the file is larger than %d MiB", maxImport>>20)
	} else if err != nil {
		return problem(http.StatusBadRequest, "the file did not arrive whole: send it again")
	}
	query := c.URL.Query()
	preview, err := queryFlag(query, "preview")
	if err != nil {
		return err
	}
	room, err := s.jobs.Import(c.Context(), file, transcript.Options{
		Name: query.Get("name"), Title: query.Get("title"), Language: query.Get("language"),
		Channel: query.Get("channel"), Dates: query.Get("dates"),
		Join: query["join"], Speakers: query["speaker"], NotSpeakers: query["not-speaker"], Preview: preview,
	})
	if err != nil {
		return err
	}
	if preview {
		return answer(w, http.StatusOK, roomfile.Preview{Title: room.Title, Summary: room.Summary})
	}
	// Every change is checked before any is stored, so that a bad file leaves nothing behind.
	trial := check.New(check.Room, s.config.DocumentLimits)
	for _, raw := range room.Changes {
		parsed, err := change.Parse(raw)
		if err == nil {
			_, err = trial.Add(parsed)
		}
		if err != nil && !errors.Is(err, history.ErrDuplicate) {
			return problem(http.StatusUnprocessableEntity, "the file does not hold a valid room: %v", err)
		}
	}
	// A caller who has given up wants no room.
	if err := c.Context().Err(); err != nil {
		return err
	}
	imported, err := s.uniteRedactions(c.Context(), room.Changes)
	if err != nil {
		return err
	}
	// A room that the server has lost keeps its id, so that browsers' copies of it
	// sync again. Beside itself, or after its deletion, it is a new room.
	access, err := s.addRoom(c, room.ID, room.Title, room.Language, imported.changes)
	if errors.Is(err, catalog.ErrExists) || errors.Is(err, catalog.ErrDeleted) {
		access, err = s.addRoom(c, docid.NewRoom(), room.Title, room.Language, imported.changes)
	}
	if err == nil {
		err = redaction.Remember(context.WithoutCancel(c.Context()), s.histories, imported.firstID, access.ID, imported.redacted)
	}
	if err != nil {
		return err
	}
	return answer(w, http.StatusCreated, roomfile.Imported{RoomAccess: access, Summary: room.Summary})
}

func (s *Server) backup(w http.ResponseWriter, c call) error {
	attach(w, "synapse.backup", "application/octet-stream")
	if err := backup.Write(c.Context(), s.config.Store, w); err != nil {
		s.config.Logger.Warn("a backup was cut short", zap.Error(err))
		panic(http.ErrAbortHandler) // so that the download fails, rather than ends
	}
	return nil
}
