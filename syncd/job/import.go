package job

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
)

// ReadTranscript gives the room that a transcript makes, and its other entries.
// Any error is taken to be the file's fault.
type ReadTranscript func(file []byte, options ImportOptions) (graphcore.Room, []graphcore.Entry, error)

func importRoom(file []byte, options ImportOptions, read ReadTranscript) (Room, error) {
	if IsSaved(file) || read == nil {
		return restore(file, options)
	}
	meta, entries, err := read(file, options)
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return Room{}, problem
	} else if err != nil {
		return Room{}, refusef("%v", err)
	}
	id, changes, err := Compose(meta, entries)
	return newRoom(id, meta, changes), err
}

// Compose writes the changes of a new room, in this process.
func Compose(meta graphcore.Room, entries []graphcore.Entry) (docid.ID, []*change.Change, error) {
	id, doc := docid.NewRoom(), room.New()
	root, err := room.Root(id.Bytes(), meta)
	if err != nil {
		return "", nil, err
	}
	if _, err := doc.Apply(root); err != nil {
		return "", nil, err
	}
	written, err := doc.Write(entries...)
	return id, append([]*change.Change{root}, written...), err
}

func newRoom(id docid.ID, meta graphcore.Room, changes []*change.Change) Room {
	r := Room{ID: id, Title: meta.Title, Language: meta.Language, Changes: make([][]byte, len(changes))}
	for i, c := range changes {
		r.Changes[i] = c.Raw
	}
	return r
}

// restore keeps a saved room's history, so that its heads still name it and
// browsers that hold it can sync again.
func restore(file []byte, options ImportOptions) (Room, error) {
	changes, err := loadRoom(file)
	if err != nil {
		return Room{}, err
	}
	var saved graphcore.Room
	doc, err := replay(changes, func(entries ...graphcore.Entry) {
		for _, entry := range entries {
			if entry.Section == graphcore.SectionRoom {
				// Readers skip an entry that they cannot parse.
				_ = json.Unmarshal([]byte(entry.Text), &saved)
			}
		}
	})
	if err != nil {
		return Room{}, err
	}
	meta := saved
	meta.Title, meta.Language = cmp.Or(strings.TrimSpace(options.Title), meta.Title), cmp.Or(options.Language, meta.Language)
	if meta != saved {
		if utf8.RuneCountInString(meta.Title) > graphcore.MaxTitleLength {
			return Room{}, refusef("a title has at most %d characters", graphcore.MaxTitleLength)
		}
		written, err := doc.Write(meta.Entry())
		if err != nil {
			return Room{}, refusef("%v", err)
		}
		changes = append(changes, written...)
	}
	id := docid.FromBytes(changes[0].Actor)
	if !id.IsRoom() {
		id = docid.NewRoom()
	}
	return newRoom(id, meta, changes), nil
}

// loadRoom gives the changes of a saved room, once they pass the server's check.
func loadRoom(file []byte) ([]*change.Change, error) {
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
			return nil, refusef("change %d of the saved room is refused: %v", i+1, err)
		}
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
