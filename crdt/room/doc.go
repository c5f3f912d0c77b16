// Package room reads and writes the room document: entries, each one scalar
// string, in a fixed root.
package room

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Doc is what one writer needs to add to a room: the ids that its next change must
// name. It holds no entries, so its size and speed do not depend on the room's. It is
// not safe for concurrent use.
type Doc struct {
	actor []byte
	seq   uint64
	maxOp uint64
	heads map[change.Hash]struct{}
	// timeless leaves the time out of the changes that it writes.
	timeless bool

	objects map[graphcore.Section]opID // the members map and the lists
	tails   map[graphcore.Section]opID // each list's newest element
	values  map[register][]opID        // the sets that nothing has overwritten
}

// register is a place that holds one entry: the room's own, or a member's.
type register struct {
	section graphcore.Section
	key     string
}

type opID struct {
	counter uint32
	actor   string
}

func (a opID) compare(b opID) int {
	return cmp.Or(cmp.Compare(a.counter, b.counter), strings.Compare(a.actor, b.actor))
}

// New returns a Doc that has seen nothing, with an actor id of its own.
func New() *Doc {
	actor := make([]byte, 16)
	rand.Read(actor)
	return &Doc{
		actor:   actor,
		heads:   map[change.Hash]struct{}{},
		objects: map[graphcore.Section]opID{},
		tails:   map[graphcore.Section]opID{},
		values:  map[register][]opID{},
	}
}

// Heads gives the room's heads, sorted.
func (d *Doc) Heads() []change.Hash {
	return slices.SortedFunc(maps.Keys(d.heads), change.Hash.Compare)
}

// write is an op that adds an entry, or that deletes the losers of a conflict.
type write struct {
	deletes bool
	id      opID
	entry   graphcore.Entry
	preds   []opID
}

// Apply takes in a change and returns its entries, less any room or member entry
// that loses to one already returned. Give it each change once, after that
// change's dependencies. It trusts the server's check, and refuses only what it
// cannot read; the Doc is then as it was.
func (d *Doc) Apply(c *change.Change) ([]graphcore.Entry, error) {
	if len(d.objects) == 0 {
		if err := check.Root(c); err != nil {
			return nil, err
		}
	}
	writes, err := d.read(c)
	if err != nil {
		return nil, err
	}
	entries := make([]graphcore.Entry, 0, len(writes))
	for _, w := range writes {
		if d.track(w) {
			entries = append(entries, w.entry)
		}
	}
	d.advance(c)
	return entries, nil
}

// decoders keeps the memory that reading a change takes.
var decoders = sync.Pool{New: func() any { return new(change.Ops) }}

func (d *Doc) read(c *change.Change) ([]write, error) {
	actors := append(make([]string, 0, 4), string(c.Actor))
	for _, actor := range c.Others {
		actors = append(actors, string(actor))
	}
	resolve := func(id change.ID) opID { return opID{id.Counter, actors[id.Actor]} }

	writes := make([]write, 0, min(c.NumOps, check.MaxRoomChangeOps))
	err := d.walk(c, func(id change.ID, op *change.Op, entry graphcore.Entry) error {
		w := write{id: resolve(id), entry: entry, deletes: op.Action == change.Delete}
		for _, pred := range op.Preds {
			w.preds = append(w.preds, resolve(pred))
		}
		writes = append(writes, w)
		return nil
	})
	return writes, err
}

// walk visits each op that writes an entry. Of the root, it also notes the objects.
func (d *Doc) walk(c *change.Change, visit func(change.ID, *change.Op, graphcore.Entry) error) error {
	if c.NumOps > check.MaxRoomChangeOps {
		return change.Limitf("a room's change holds more than %d ops", check.MaxRoomChangeOps)
	}
	ops := decoders.Get().(*change.Ops)
	defer decoders.Put(ops)
	defer ops.Reset(nil)
	isRoot := len(d.objects) == 0
	for ops.Reset(c); ops.Next(); {
		op := &ops.Op
		if isRoot && op.Value.Type != change.String {
			if op.Action != change.Set {
				d.objects[graphcore.Section(op.Key)] = opID{ops.ID.Counter, string(c.Actor)}
			}
			continue
		}
		entry, isEntry := d.entry(op, c.ActorAt(op.Object.Actor))
		if !isEntry {
			return change.Invalidf("op %d does not add an entry to the room", ops.ID.Counter)
		}
		if err := visit(ops.ID, op, entry); err != nil {
			return err
		}
	}
	return ops.Err()
}

// sections are those that are objects of the root, the busiest first.
var sections = []graphcore.Section{graphcore.SectionMessages, graphcore.SectionReadings, graphcore.SectionReviews, graphcore.SectionMembers}

func (d *Doc) entry(op *change.Op, objectActor []byte) (graphcore.Entry, bool) {
	entry := graphcore.Entry{Text: string(op.Value.Data)}
	if !check.RoomAction(op) {
		return entry, false
	}
	if op.Object.Counter == 0 {
		entry.Section = graphcore.SectionRoom
		return entry, string(op.Key) == string(entry.Section)
	}
	for _, section := range sections {
		if id := d.objects[section]; id.counter == op.Object.Counter && id.actor == string(objectActor) {
			entry.Section, entry.Key = section, string(op.Key)
			return entry, op.Insert == isList(section)
		}
	}
	return entry, false
}

func isList(section graphcore.Section) bool {
	return section != graphcore.SectionRoom && section != graphcore.SectionMembers
}

// track notes a write, and reports whether Automerge shows its entry.
func (d *Doc) track(w write) bool {
	section := w.entry.Section
	if isList(section) {
		if w.id.compare(d.tails[section]) > 0 {
			d.tails[section] = w.id
		}
		return true
	}
	at := register{section, w.entry.Key}
	values := d.values[at] // sorted, so the last wins
	for _, pred := range w.preds {
		if i, found := slices.BinarySearchFunc(values, pred, opID.compare); found {
			values = slices.Delete(values, i, i+1)
		}
	}
	if w.deletes {
		d.values[at] = values
		return false
	}
	i, _ := slices.BinarySearchFunc(values, w.id, opID.compare)
	d.values[at] = slices.Insert(values, i, w.id)
	return i == len(values)
}

func (d *Doc) advance(c *change.Change) {
	for _, dep := range c.Deps {
		delete(d.heads, dep)
	}
	d.heads[c.Hash] = struct{}{}
	d.maxOp = max(d.maxOp, c.MaxOp())
}
