// Package roomfile turns a file into a room and a room into a file. A file that
// comes in is a transcript or a saved room, and one that goes out is a record or
// a saved room. An error that the file or the options caused is a [*api.Problem].
//
// A damaged saved room can abort the process inside automerge-go, so the server
// and the command line read one through syncd/job, in a child process.
package roomfile

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"runtime"
	"sync"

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
	for i, c := range changes {
		if _, err := document.Add(c); err != nil {
			return nil, refuseChange(i, err)
		}
	}
	return changes, checkEntries(changes)
}

// checkEntries checks the signatures of a saved room, which is most of the work of
// loading one, on every core. It names the first change that fails.
func checkEntries(changes []*change.Change) error {
	refusals := make([]error, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for part := range refusals {
		workers.Go(func() {
			// For a saved room, the guard needs to know only the root.
			var guard room.Guard
			guard.Note(changes[0])
			from, to := len(changes)*part/len(refusals), len(changes)*(part+1)/len(refusals)
			for i := max(from, 1); i < to && refusals[part] == nil; i++ {
				if err := guard.CheckSaved(changes[i]); err != nil {
					refusals[part] = refuseChange(i, err)
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(refusals...)
}

func refuseChange(index int, cause error) error {
	return refusef("change %d of the saved room is refused: %v", index+1, cause)
}

// Changes gives a room's changes to visit, each once and in causal order. A change
// need only last until visit returns.
type Changes func(visit func(*change.Change) error) error

func listed(changes []*change.Change) Changes {
	return func(visit func(*change.Change) error) error {
		for _, c := range changes {
			if err := visit(c); err != nil {
				return err
			}
		}
		return nil
	}
}

// replay gives a room's entries to add, in order. It reads ahead on another core.
func replay(changes Changes, add func(...graphcore.Entry)) (doc *room.Doc, err error) {
	const entriesAtOnce, ahead = 256, 16
	doc = room.New()
	read := make(chan []graphcore.Entry, ahead)
	go func() {
		defer close(read)
		var entries []graphcore.Entry
		err = changes(func(c *change.Change) error {
			more, err := doc.Apply(c)
			if entries = append(entries, more...); len(entries) >= entriesAtOnce {
				read <- entries
				entries = make([]graphcore.Entry, 0, entriesAtOnce)
			}
			return err
		})
		read <- entries
	}()
	for entries := range read {
		add(entries...)
	}
	return doc, err
}

func refusef(format string, args ...any) error {
	return &api.Problem{Status: http.StatusUnprocessableEntity, Message: fmt.Sprintf(format, args...)}
}
