package check

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
)

// pass is one walk over a change's ops.
type pass struct {
	*Document
	ops    change.Ops
	change *change.Change
	place  *history.Placement
	actors []history.Actor // by the change's own numbering
	cost   usage

	// Neighbouring ops mostly share their object, so the last is remembered.
	objectID change.ID
	object   runID

	deleted map[target]opRef // in a room: the highest value deleted at each key
}

// passes keeps the decoders' memory off both the hot path and idle documents.
var passes = sync.Pool{New: func() any { return new(pass) }}

// indexOps adds a change's ops to the index, and checks each first if validate is true.
func (d *Document) indexOps(c *change.Change, place *history.Placement, cost usage, validate bool) (usage, error) {
	p := passes.Get().(*pass)
	p.Document, p.change, p.place, p.cost = d, c, place, cost
	p.objectID, p.object = change.ID{}, 0
	p.ops.Reset(c)

	err := p.walk(validate)
	cost = p.cost

	p.ops.Reset(nil)
	p.Document, p.change, p.place, p.deleted = nil, nil, nil, nil
	passes.Put(p)
	return cost, err
}

func (p *pass) walk(validate bool) error {
	p.actors = append(p.actors[:0], p.place.Actor)
	for _, id := range p.change.Others {
		actor, found := p.graph.FindActor(id)
		if !found {
			return change.Invalidf("it names the actor %.32x, who has made no change", id)
		}
		p.actors = append(p.actors, actor)
	}

	for p.ops.Next() {
		op := &p.ops.Op
		at, err := p.locate(op, validate)
		if err != nil {
			return err
		}
		nesting := p.index.runs.At(at.object).nesting
		p.cost.add(hiddenCost(op, nesting))
		if op.Mark != nil {
			p.index.addMarkName(target{at.object, keySlot(op.Mark)})
		}
		if validate {
			if err := p.checkOp(op, at); err != nil {
				return err
			}
		}
		if op.Action == change.Delete || op.Action == change.Increment {
			continue
		}
		added := p.index.add(p.place.Actor, run{
			slot: at.slot, start: p.ops.ID.Counter, count: 1, change: p.place.Index, object: at.object,
			nesting: nesting + 1, role: roleOf(op), insert: op.Insert,
		})
		if validate && roleOf(op) == markEnd {
			if err := p.checkMarkEnd(added); err != nil {
				return err
			}
		}
	}
	if err := p.ops.Err(); err != nil {
		return err
	}
	return p.checkDeleted()
}

func roleOf(op *change.Op) role {
	switch {
	case op.Action == change.MakeMap:
		return mapObject
	case op.Action == change.MakeList:
		return listObject
	case op.Action == change.MakeText:
		return textObject
	case op.Action == change.Mark && op.Mark != nil:
		return markBegin
	case op.Action == change.Mark:
		return markEnd
	case op.Value.Type == change.Counter:
		return counter
	}
	return scalar
}

// find looks for an op in the change's past, or earlier in the change.
func (p *pass) find(id change.ID) (opRef, *run, bool) {
	op, found := p.index.find(p.actors[id.Actor], id.Counter)
	run := p.index.runs.At(op.run)
	return op, run, found && p.sees(run)
}

func (p *pass) sees(r *run) bool { return r.change == p.place.Index || p.place.Follows(r.change) }

// compare orders ops as Automerge does: by counter, then by actor.
func (p *pass) compare(a, b opRef) int {
	actor := func(op opRef) string {
		if i := p.index.runs.At(op.run).change; i != p.place.Index {
			return p.graph.ActorID(p.headers.At(i).actor)
		}
		return string(p.change.Actor)
	}
	return cmp.Or(cmp.Compare(a.counter, b.counter), cmp.Compare(actor(a), actor(b)))
}

// locate finds the object of an op, and the key or element that it names.
func (p *pass) locate(op *change.Op, validate bool) (target, error) {
	if op.Object != p.objectID {
		made, run, found := p.find(op.Object)
		if op.Object != (change.ID{}) && (!found || !run.role.isObject()) {
			return target{}, p.invalid("is in %s, which is no object in its past", p.name(op.Object))
		}
		p.objectID, p.object = op.Object, made.run
	}
	at := target{object: p.object}

	switch role := p.index.runs.At(at.object).role; {
	case role == mapObject && (op.Key == nil || op.Insert):
		return at, p.invalid("treats a map as a list")
	case role == mapObject:
		at.slot = keySlot(op.Key)
	case op.Key != nil:
		return at, p.invalid("treats a list or text as a map")
	case op.Insert && op.Element == change.ID{}:
	case op.Insert && role == listObject && !validate: // the index keeps no order for lists
	default:
		element, run, found := p.find(op.Element)
		if !found || !run.insert || run.object != at.object {
			return at, p.invalid("names %s, which is no element of its list or text in its past", p.name(op.Element))
		}
		at.slot = element.slot()
	}
	return at, nil
}

func (p *pass) invalid(format string, args ...any) error {
	return change.Invalidf("op %d %s", p.ops.ID.Counter, fmt.Sprintf(format, args...))
}

// name writes an op's id as Automerge does.
func (p *pass) name(id change.ID) string {
	return fmt.Sprintf("%d@%.32x", id.Counter, p.change.ActorAt(id.Actor))
}
