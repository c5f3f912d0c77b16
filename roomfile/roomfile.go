// Package roomfile turns a file into a room and a room into a file. A file that
// comes in is a transcript or a saved room, and one that goes out is a record or
// a saved room. An error that the file or the options caused is a [*api.Problem].
//
// A damaged saved room can abort the process inside automerge-go, so the server
// and the command line read one through syncd/job, in a child process.
package roomfile

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
)

// IsSaved tells an Automerge file, even a damaged one, from a transcript.
func IsSaved(file []byte) bool { return bytes.HasPrefix(file, []byte("\x85\x6f\x4a\x83")) }

// Load gives the changes of a saved room, once they pass the server's check, signatures included.
func Load(file []byte) ([]*change.Change, error) {
	changes, err := room.Load(file)
	if err != nil {
		return nil, refusef("%v: export the room again, in the automerge format", err)
	}
	if len(changes) == 0 || check.Root(changes[0]) != nil {
		return nil, refusef("the file is an Automerge document, but not a Synapse room")
	}
	document := check.New(check.Room, check.DefaultLimits)
	var guard room.Guard
	for i, c := range changes {
		if _, err := document.AddIf(c, guard.CheckSaved); err != nil {
			return nil, refusef("change %d of the saved room is refused: %v", i+1, err)
		}
		guard.Note(c)
	}
	return changes, nil
}

// replay gives a room's entries to add, a change at a time.
func replay(changes []*change.Change, add func(...graphcore.Entry)) (*room.Doc, error) {
	doc := room.New()
	for _, c := range changes {
		entries, err := doc.Apply(c)
		if err != nil {
			return nil, err
		}
		add(entries...)
	}
	return doc, nil
}

func refusef(format string, args ...any) error {
	return &api.Problem{Status: http.StatusUnprocessableEntity, Message: fmt.Sprintf(format, args...)}
}
