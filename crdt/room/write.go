package room

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Write starts a new change once one holds this much, well under the server's limits.
const (
	changeOps   = 1000
	changeBytes = 512 << 10
)

// Write adds entries to the room and returns the changes that carry them, in
// order. The Doc has taken them in: do not Apply them. After an error nothing
// has been written.
func (d *Doc) Write(entries ...graphcore.Entry) ([]*change.Change, error) {
	if len(d.objects) == 0 {
		return nil, errors.New("the room has not arrived yet: sync it before writing")
	}
	for _, entry := range entries {
		if err := d.writable(entry); err != nil {
			return nil, err
		}
	}
	var changes []*change.Change
	for len(entries) > 0 {
		n, size := 0, 0
		for ; n < len(entries) && n < changeOps && size < changeBytes; n++ {
			size += len(entries[n].Text)
		}
		changes, entries = append(changes, d.commit(entries[:n])), entries[n:]
	}
	return changes, nil
}

func (d *Doc) writable(entry graphcore.Entry) error {
	if _, known := d.objects[entry.Section]; !known && entry.Section != graphcore.SectionRoom {
		return fmt.Errorf("a room has no section %q", entry.Section)
	}
	if (entry.Key != "") != (entry.Section == graphcore.SectionMembers) {
		return errors.New("a member's entry needs a member id as its key, and other entries take none")
	}
	if !utf8.ValidString(entry.Text) || !utf8.ValidString(entry.Key) {
		return errors.New("an entry must be UTF-8")
	}
	return check.Entry([]byte(entry.Key), len(entry.Text))
}

func (d *Doc) commit(entries []graphcore.Entry) *change.Change {
	draft := change.Draft{
		Actor:   d.actor,
		Seq:     d.seq + 1,
		StartOp: d.maxOp + 1,
		Deps:    slices.Collect(maps.Keys(d.heads)),
		Ops:     make([]change.Op, len(entries)),
	}
	if !d.timeless {
		draft.Time = time.Now().Unix() // in seconds, as JavaScript writes it
	}
	own := string(d.actor)
	name := func(id opID) change.ID {
		if id.counter == 0 || id.actor == own {
			return change.ID{Counter: id.counter}
		}
		draft.Others = append(draft.Others, []byte(id.actor))
		return change.ID{Counter: id.counter, Actor: uint32(len(draft.Others))}
	}

	for i, entry := range entries {
		w := write{id: opID{uint32(draft.StartOp) + uint32(i), own}, entry: entry}
		op := change.Op{Object: name(d.objects[entry.Section]), Action: change.Set, Value: change.StringValue(entry.Text)}
		if isList(entry.Section) {
			op.Insert, op.Element = true, name(d.tails[entry.Section])
		} else {
			op.Key = []byte(cmp.Or(entry.Key, string(graphcore.SectionRoom)))
			w.preds = slices.Clone(d.values[register{entry.Section, entry.Key}])
			for _, pred := range w.preds {
				op.Preds = append(op.Preds, name(pred))
			}
		}
		draft.Ops[i] = op
		d.track(w)
	}

	c := change.Encode(draft)
	d.seq++
	d.advance(c)
	return c
}
