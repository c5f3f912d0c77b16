package roomfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/transcript"
)

// Room is an imported room. Its changes are in causal order, and unchecked.
type Room struct {
	// ID is the id that a saved room had, and a new one for a transcript.
	ID              docid.ID
	Title, Language string
	Changes         [][]byte
	// Summary says how a transcript was read. A saved room has none.
	Summary *transcript.Summary
}

// Imported answers POST /api/rooms/import.
type Imported struct {
	api.RoomAccess
	Summary *transcript.Summary `json:"summary,omitempty"`
}

// Preview answers POST /api/rooms/import?preview=true.
type Preview struct {
	Title   string              `json:"title"`
	Summary *transcript.Summary `json:"summary,omitempty"`
}

// Import makes a room of a transcript or a saved room. For a preview, it gives
// only the title and the summary.
func Import(file []byte, options transcript.Options) (Room, error) {
	if IsSaved(file) {
		restored, err := restore(file, options)
		if options.Preview {
			restored = Room{Title: restored.Title}
		}
		return restored, err
	}
	t, err := ReadTranscript(file, options)
	if err != nil {
		return Room{}, err
	}
	summary := t.Summary()
	if options.Preview {
		return Room{Title: summary.Title, Summary: &summary}, nil
	}
	id, changes, err := Compose(t.Room(), t.Entries()[1:])
	imported := newRoom(id, t.Room(), changes)
	imported.Summary = &summary
	return imported, err
}

// ReadTranscript is [transcript.Read], with errors in the form of the HTTP API's.
func ReadTranscript(file []byte, options transcript.Options) (*transcript.Transcript, error) {
	t, err := transcript.Read(file, options)
	if choice, ok := errors.AsType[*transcript.ChoiceError](err); ok {
		return nil, &api.Problem{
			Status: http.StatusUnprocessableEntity, Message: choice.Cause,
			Code: api.CodeChoose, Option: choice.Option, Choices: choice.Choices,
		}
	} else if err != nil {
		return nil, refusef("%v", err)
	}
	return t, nil
}

// Compose writes the changes of a new room.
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
func restore(file []byte, options transcript.Options) (Room, error) {
	if len(options.Join)+len(options.Speakers)+len(options.NotSpeakers) > 0 {
		return Room{}, refusef("the file is a saved room, whose speakers cannot be corrected")
	}
	if options.Language != "" {
		if err := graphcore.CheckLanguage(options.Language); err != nil {
			return Room{}, refusef("%v", err)
		}
	}
	changes, err := Load(file)
	if err != nil {
		return Room{}, err
	}
	var saved graphcore.Room
	doc, err := replay(listed(changes), func(entries ...graphcore.Entry) {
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
	id := room.FirstID(changes[0])
	if !id.IsRoom() {
		id = docid.NewRoom()
	}
	return newRoom(id, meta, changes), nil
}
