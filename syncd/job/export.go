package job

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

func export(changes []*change.Change, options ExportOptions) (File, error) {
	changes, err := changesAt(changes, options.At)
	if err != nil {
		return File{}, err
	}
	if options.Format == FormatAutomerge {
		data, err := room.Save(changes)
		return File{Name: "room.automerge", ContentType: "application/octet-stream", Data: data}, err
	}
	view := graphcore.NewView()
	doc, err := replay(changes, view.Add)
	if err != nil {
		return File{}, err
	}
	var heads []string
	for _, head := range doc.Heads() {
		heads = append(heads, head.String())
	}
	file, err := record.Export(view, options.Format, record.Options{Heads: heads, Transcript: options.Transcript})
	if errors.Is(err, record.ErrUnknownFormat) {
		return File{}, refusef("%v, %s", err, FormatAutomerge)
	}
	return File(file), err
}

// changesAt keeps, once each, the changes that the heads name or depend on.
// With no heads it keeps all.
func changesAt(changes []*change.Change, heads []string) ([]*change.Change, error) {
	graph := history.New()
	distinct := make([]*change.Change, 0, len(changes))
	for _, c := range changes {
		if _, err := graph.Add(c); err == nil {
			distinct = append(distinct, c)
		} else if !errors.Is(err, history.ErrDuplicate) {
			return nil, err
		}
	}
	if len(heads) == 0 {
		return distinct, nil
	}
	wanted := make([]bool, len(distinct))
	for _, head := range heads {
		hash, err := change.ParseHash(strings.TrimSpace(head))
		if err != nil {
			return nil, refusef("%v, as a record gives them", err)
		}
		i, found := graph.Find(hash)
		if !found {
			return nil, refusef("this copy of the room has no change %s: give heads from one of its own records", hash)
		}
		wanted[i] = true
	}
	var kept []*change.Change
	for i, c := range slices.Backward(distinct) {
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
