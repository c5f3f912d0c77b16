package syncd

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/transcript"
)

// importFile makes a room of a transcript or a saved room. Anyone can write a saved
// room that claims any id and any redactions, so only the operator's file may take
// its old id, or have its redactions count beyond the room that it makes.
func (s *Server) importFile(w http.ResponseWriter, c call) error {
	isOperator := c.grant.Role == catalog.RoleKey
	if !isOperator {
		imports := s.callers.get(c.caller()).imports
		if !imports.TryAcquire(1) {
			return &api.Problem{Status: http.StatusTooManyRequests, Code: wire.CodeRate, Message: "this team link is importing too many files at once: wait for one to finish"}
		}
		defer imports.Release(1)
		if err := s.limitNewRooms(c); err != nil {
			return err
		}
	}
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
	listed, err := queryFlag(query, "listed")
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
	if isOperator {
		if err := s.redactOriginal(c.Context(), imported); err != nil {
			return err
		}
	} else if roomfile.IsSaved(file) {
		// Under a lost room's id, a later restore would pour that room into this one.
		room.ID = docid.NewRoom()
	}
	// A room that the server has lost keeps its id, so that browsers' copies of it
	// sync again. Beside itself, or after its deletion, it is a new room.
	access, err := s.addRoom(c, room.ID, room.Title, room.Language, imported.changes)
	if errors.Is(err, catalog.ErrExists) || errors.Is(err, catalog.ErrDeleted) {
		access, err = s.addRoom(c, docid.NewRoom(), room.Title, room.Language, imported.changes)
	}
	if err == nil && isOperator {
		err = redaction.Remember(context.WithoutCancel(c.Context()), s.histories, imported.firstID, access.ID, imported.redacted)
	}
	if err == nil && listed {
		err = s.catalog.SetListed(c.Context(), access.ID, true)
	}
	if err != nil {
		return err
	}
	return answer(w, http.StatusCreated, roomfile.Imported{RoomAccess: access, Summary: room.Summary})
}

// importedRoom is a saved room, or a transcript's, that is about to be stored.
type importedRoom struct {
	changes [][]byte
	firstID docid.ID
	// redacted has the messages that are redacted in it.
	redacted []string
	// redactedInFile has those of them that came redacted.
	redactedInFile []string
}

// uniteRedactions applies the redactions that the server knows of to a room that is being imported.
func (s *Server) uniteRedactions(ctx context.Context, changes [][]byte) (importedRoom, error) {
	contents, err := room.Read(changes)
	if err != nil {
		return importedRoom{}, err
	}
	imported := importedRoom{changes: changes, firstID: room.FirstID(contents.Root), redacted: graphcore.Redacted(contents.Entries)}
	imported.redactedInFile = imported.redacted
	known, err := redaction.ReadKnown(ctx, s.histories, imported.firstID)
	if messages := contents.Unredacted(known.Messages()); err == nil && len(messages) > 0 {
		imported.redacted = append(imported.redacted, messages...)
		imported.changes, err = contents.Rewrite(messages, nil)
	}
	return imported, err
}

// redactOriginal applies a saved room's redactions to its original, if the server has that.
func (s *Server) redactOriginal(ctx context.Context, imported importedRoom) error {
	if _, err := s.catalog.Room(ctx, imported.firstID); err == nil && len(imported.redactedInFile) > 0 {
		// A damaged original must not stop the import, which may be meant to replace it.
		err = s.redactIn(ctx, imported.firstID, imported.redactedInFile, func(*room.Contents) error { return nil })
		if !errors.Is(err, redaction.ErrDamaged) {
			return err
		}
	}
	return nil
}
