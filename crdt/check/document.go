// Package check decides whether a change may join a document. Automerge itself
// trusts its input: an invalid change wrecks the document wherever it is applied.
//
// A refusal wraps change.ErrInvalid, change.ErrLimit or one of history's errors.
// docs/checks.md lists the rules.
package check

import (
	"encoding/binary"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/paged"
)

// Kind says which rules a document keeps.
type Kind uint8

const (
	// Plain is any Automerge document.
	Plain Kind = iota
	// Room is a document whose first change is a room's root, and whose others
	// only add entries.
	Room
)

// Document holds what it takes to check a document's next change: the graph of
// its changes and an index of their ops, but no values. Add and Replay need
// exclusive use of it and of its Graph.
type Document struct {
	kind    Kind
	limits  Limits
	graph   *history.Graph
	index   index
	headers paged.List[history.Index, header] // by history.Index
	used    usage
}

// header is what the check keeps of a change's header, beyond the graph.
type header struct {
	actor history.Actor
	maxOp uint32
}

// New returns an empty document.
func New(kind Kind, limits Limits) *Document {
	if kind == Room {
		limits.ChangeOps = min(limits.ChangeOps, MaxRoomChangeOps)
		limits.DocumentOps = min(limits.DocumentOps, maxRoomOps)
	}
	return &Document{kind: kind, limits: limits, graph: history.New(), index: newIndex()}
}

// Graph is the document's history. Add to it only through the document.
func (d *Document) Graph() *history.Graph { return d.graph }

// Size is about how many bytes of memory the document holds.
func (d *Document) Size() int { return d.graph.Size() + d.index.size() + 8*d.headers.Len() }

// Add checks a change and takes it in. After an error the document is as it was.
// With history.ErrDuplicate it returns the index that the change already has.
func (d *Document) Add(c *change.Change) (history.Index, error) { return d.add(c, true, nil) }

// AddIf is Add with a rule of the caller's, which is asked once the others have passed.
func (d *Document) AddIf(c *change.Change, rule func(*change.Change) error) (history.Index, error) {
	return d.add(c, true, rule)
}

// Replay takes in a change that was checked before it was stored. It applies no
// rule, so that a stored document opens under any later rules and limits, and
// fails only as history's Add does.
func (d *Document) Replay(c *change.Change) (history.Index, error) { return d.add(c, false, nil) }

func (d *Document) add(c *change.Change, validate bool, rule func(*change.Change) error) (history.Index, error) {
	place, err := d.graph.Place(c)
	if err != nil {
		return place.Index, err
	}
	var pastMaxOp uint64
	for _, dep := range place.Deps {
		pastMaxOp = max(pastMaxOp, uint64(d.headers.At(dep).maxOp))
	}
	cost := statedCost(c, pastMaxOp)
	if validate {
		if err := d.checkHeader(c, place, pastMaxOp); err != nil {
			return 0, err
		}
		if err := d.checkCapacity(c, place, cost); err != nil {
			return 0, err
		}
	}
	before := d.index.begin(place.Actor)
	cost, err = d.indexOps(c, place, cost, validate)
	if err == nil && rule != nil {
		err = rule(c)
	}
	if validate && err != nil {
		d.index.rewind(before)
		return 0, err
	}
	d.graph.Commit(c)
	d.headers.Append(header{place.Actor, uint32(c.MaxOp())})
	d.used.add(cost)
	return place.Index, nil
}

const (
	// maxTime keeps times, and the differences in which they are saved, exact in
	// JavaScript.
	maxTime = 1 << 52
	// authorFooter starts the extra bytes of a change that names its author.
	authorFooter = 1
)

func (d *Document) checkHeader(c *change.Change, place *history.Placement, pastMaxOp uint64) error {
	for i := 1; i < len(c.Deps); i++ {
		if c.Deps[i-1].Compare(c.Deps[i]) >= 0 {
			return change.Invalidf("its dependencies are repeated or out of order")
		}
	}
	if len(c.Actor) == 0 {
		return change.Invalidf("its actor id is empty")
	}
	if c.Time < -maxTime || c.Time > maxTime {
		return change.Invalidf("its time, %d, is no date", c.Time)
	}
	if footer, _ := binary.Uvarint(c.Extra); footer == authorFooter && c.Seq > 1 {
		return change.Invalidf("it names an author, which only an actor's first change may")
	}

	var previous history.Index
	var seq uint64
	if int(place.Actor) < d.graph.Actors() {
		previous, seq = d.graph.Latest(place.Actor)
	}
	if c.Seq != seq+1 {
		return change.Invalidf("its seq is %d, but its actor's next is %d", c.Seq, seq+1)
	}
	if seq > 0 && !place.Follows(previous) {
		return change.Invalidf("its actor's previous change is not in its past")
	}
	if c.StartOp <= pastMaxOp {
		return change.Invalidf("its first op is numbered %d, which is not above the ops in its past", c.StartOp)
	}
	if c.NumOps == 0 && c.MaxOp() != pastMaxOp {
		return change.Invalidf("it has no ops but skips op numbers, which Automerge cannot load")
	}

	switch {
	case d.kind != Room:
		return nil
	case d.graph.Len() == 0:
		return Root(c)
	case len(c.Deps) == 0:
		return change.Invalidf("it does not follow from the room's first change")
	}
	return nil
}
