package roomfile

import (
	"errors"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
)

// FormatAutomerge is the export that holds the whole room, and that Import
// restores. The other formats are those of the record.
const FormatAutomerge = "automerge"

// ExportOptions choose a form of a room.
type ExportOptions struct {
	Format string
	// Transcript appends every message to a markdown record.
	Transcript bool
	// At gives the room as it was at these heads, in hex. Empty means now.
	At []string
}

// File is an export.
type File struct {
	Name, ContentType string
	Data              []byte
}

// Export renders a room from changes that have been checked, each given once.
func Export(changes []*change.Change, options ExportOptions) (File, error) {
	changes, err := changesAt(changes, options.At)
	if err != nil {
		return File{}, err
	}
	if options.Format == FormatAutomerge {
		return save(changes)
	}
	return ExportRecord(listed(changes), options)
}

// IsLatestRecord reports whether the options ask for a record of the room as it is now.
func (o ExportOptions) IsLatestRecord() bool { return o.Format != FormatAutomerge && len(o.At) == 0 }

// ExportRecord renders the record of all the changes, and keeps none of them in memory.
func ExportRecord(changes Changes, options ExportOptions) (File, error) {
	view := graphcore.NewView()
	doc, err := replay(changes, view.Add)
	if err != nil {
		return File{}, err
	}
	var heads []string
	for _, head := range doc.Heads() {
		heads = append(heads, head.String())
	}
	return render(view, heads, options)
}

// ExportView renders a room that has no history yet, and so no heads. The view
// must hold the room's own entry and the given entries, and no others.
func ExportView(view *graphcore.View, entries []graphcore.Entry, options ExportOptions) (File, error) {
	if options.Format != FormatAutomerge {
		return render(view, nil, options)
	}
	_, changes, err := Compose(view.Room(), entries)
	if err != nil {
		return File{}, err
	}
	return save(changes)
}

func save(changes []*change.Change) (File, error) {
	data, err := room.Save(changes)
	return Saved(data), err
}

// Saved is the export that holds a saved room.
func Saved(data []byte) File {
	return File{Name: "room.automerge", ContentType: "application/octet-stream", Data: data}
}

func render(view *graphcore.View, heads []string, options ExportOptions) (File, error) {
	file, err := record.Export(view, options.Format, record.Options{Heads: heads, Transcript: options.Transcript})
	if errors.Is(err, record.ErrUnknownFormat) {
		return File{}, refusef("%v, %s", err, FormatAutomerge)
	}
	return File(file), err
}

// changesAt keeps the changes that the heads name or depend on. With no heads it keeps all.
func changesAt(changes []*change.Change, heads []string) ([]*change.Change, error) {
	if len(heads) == 0 {
		return changes, nil
	}
	graph := history.New()
	for _, c := range changes {
		if _, err := graph.Add(c); err != nil {
			return nil, err
		}
	}
	wanted := make([]bool, len(changes))
	for _, head := range heads {
		hash, err := change.ParseHash(strings.TrimSpace(head))
		if err != nil {
			return nil, refusef("%v, as a record gives them", err)
		}
		i, found := graph.Find(hash)
		if !found && len(changes) > 0 && room.IsRewritten(changes[0]) {
			return nil, refusef("this room has no change %s: a redaction has given it a new history, and heads from before that no longer name anything. Give heads from a later record", hash)
		} else if !found {
			return nil, refusef("this copy of the room has no change %s: give heads from one of its own records", hash)
		}
		wanted[i] = true
	}
	var kept []*change.Change
	for i, c := range slices.Backward(changes) {
		if wanted[i] {
			kept = append(kept, c)
			for _, dep := range graph.Deps(history.Index(i)) {
				wanted[dep] = true
			}
		}
	}
	slices.Reverse(kept)
	return kept, nil
}
