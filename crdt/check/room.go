package check

import (
	"maps"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/graphcore"
)

// SchemaKey is the key of a room's root that holds graphcore.Schema.
const SchemaKey = "schema"

var rootActions = map[graphcore.Section]change.Action{
	SchemaKey:                 change.Set,
	graphcore.SectionRoom:     change.Set,
	graphcore.SectionMembers:  change.MakeMap,
	graphcore.SectionMessages: change.MakeList,
	graphcore.SectionReadings: change.MakeList,
	graphcore.SectionReviews:  change.MakeList,
}

// Root reports why a change is not a room's first: one that sets each key of the
// root once, and does nothing else.
func Root(c *change.Change) error {
	notRoot := change.Invalidf("the document is not a room: its first change must make schema, room, members, messages, readings and reviews, and nothing else")
	if len(c.Deps) > 0 || c.NumOps != uint64(len(rootActions)) {
		return notRoot
	}
	missing := maps.Clone(rootActions)
	ops := c.Ops()
	for ops.Next() {
		op := &ops.Op
		key := graphcore.Section(op.Key)
		action, expected := missing[key]
		delete(missing, key)
		switch {
		case !expected || op.Action != action || op.Object != (change.ID{}):
			return notRoot
		case key == graphcore.SectionRoom && (op.Value.Type != change.String || len(op.Value.Data) > MaxEntrySize):
			return notRoot
		case key == SchemaKey && op.Value.Type != change.Int:
			return notRoot
		case key == SchemaKey && op.Value.Int() != graphcore.Schema:
			return change.Invalidf("the room has schema %d, and this version of Synapse reads %d: upgrade it", op.Value.Int(), graphcore.Schema)
		}
	}
	return ops.Err()
}

// RoomAction reports whether an op is of a kind that a room can hold after its
// root: the set of a scalar string, or a delete in a map (see checkDeleted).
func RoomAction(op *change.Op) bool {
	return op.Action == change.Set && op.Value.Type == change.String || op.Action == change.Delete && op.Key != nil
}

// checkInRoom allows only what adds an entry. Every such change has the root in
// its past and makes no object, so the root's four are all that there can be.
func (p *pass) checkInRoom(op *change.Op, object runID) error {
	switch {
	case !RoomAction(op):
		return p.invalid("does not write an entry: a room takes only scalar strings (ImmutableString in JavaScript), and no deletions")
	case object == 0 && string(op.Key) != string(graphcore.SectionRoom):
		return p.invalid("sets a key of the room's root other than %q", graphcore.SectionRoom)
	case op.Key == nil && !op.Insert:
		return p.invalid("rewrites an entry: a room's lists take only inserts")
	}
	return Entry(op.Key, len(op.Value.Data))
}

func (p *pass) noteDeleted(at target, value opRef) {
	if p.deleted == nil {
		p.deleted = map[target]opRef{}
	}
	if highest, found := p.deleted[at]; !found || p.compare(value, highest) > 0 {
		p.deleted[at] = value
	}
}

// checkDeleted lets a room's change delete only values that have lost to another.
// Automerge writes such a delete when a key in conflict is set to the value that
// it already shows. The highest value at a key is then never deleted, so what
// readers see does not change.
func (p *pass) checkDeleted() error {
	for id := runID(p.index.runs.Len() - 1); id > 0 && len(p.deleted) > 0; id-- {
		run := p.index.runs.At(id)
		if run.insert {
			continue
		}
		at := target{run.object, run.slot}
		if value, found := p.deleted[at]; found && p.sees(run) && p.compare(opRef{id, run.start}, value) > 0 {
			delete(p.deleted, at)
		}
	}
	if len(p.deleted) > 0 {
		return change.Invalidf("it deletes a member's entry or the room's: a room takes no deletions")
	}
	return nil
}

// Entry reports why a room would refuse an entry of this key and size.
func Entry(key []byte, size int) error {
	switch {
	case size > MaxEntrySize:
		return change.Limitf("an entry of %d bytes is larger than %d: split it", size, MaxEntrySize)
	case len(key) > maxIDSize:
		return change.Limitf("a member id is longer than %d bytes", maxIDSize)
	case string(key) == prototypeKey:
		return change.Invalidf("no member can have the id %s", prototypeKey)
	}
	return nil
}
