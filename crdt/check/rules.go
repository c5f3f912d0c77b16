package check

import "github.com/synapse-rooms/synapse/crdt/change"

// prototypeKey replaces the prototype of the object that a browser builds.
const prototypeKey = "__proto__"

// checkOp applies the rules for one op, whose object and element are known to exist.
func (p *pass) checkOp(op *change.Op, at target) error {
	if err := p.checkCost(p.cost); err != nil {
		return err
	}
	if p.ops.ID.Counter%opsPerMemoryCheck == 0 {
		if err := p.checkMemory(); err != nil {
			return err
		}
	}
	object := p.index.runs.At(at.object)
	if p.kind == Room && p.place.Index > 0 {
		if err := p.checkInRoom(op, at.object); err != nil {
			return err
		}
	}
	if problem := malformed(op, object.role); problem != "" {
		return p.invalid("%s", problem)
	}
	if roleOf(op).isObject() && object.nesting >= p.limits.Nesting {
		return change.Limitf("op %d nests objects more than %d deep", p.ops.ID.Counter, p.limits.Nesting)
	}
	if op.Mark != nil && p.index.markCounts[at.object] > p.limits.MarkNames {
		return change.Limitf("op %d gives a text more than %d different mark names", p.ops.ID.Counter, p.limits.MarkNames)
	}
	if op.Insert {
		return nil
	}
	return p.checkPreds(op, at)
}

// malformed says how an op differs from any that Automerge writes. Most such ops
// lose the odd part when saved, and so change their hash.
func malformed(op *change.Op, object role) string {
	isMark := op.Action == change.Mark
	hasValue := op.Action == change.Set || op.Action == change.Increment || isMark && op.Mark != nil
	needsPred := op.Action == change.Delete || op.Action == change.Increment
	switch {
	case op.Action == change.MakeTable:
		return "makes a table, which Automerge no longer supports"
	case string(op.Key) == prototypeKey:
		return "sets the key " + prototypeKey + ", which JavaScript cannot hold"
	case op.Value.Type > change.Timestamp:
		return "has a value of an unknown type"
	case !hasValue && op.Value.Type != change.Null:
		return "has a value, though its action takes none"
	case op.Action == change.Increment && op.Value.Type != change.Int:
		return "increments by something other than a signed integer"
	case !isMark && (op.Expand || op.Mark != nil):
		return "has a mark's fields, but is no mark"
	case isMark && (object != textObject || !op.Insert):
		return "is a mark, but not an insert into a text"
	case op.Insert && (needsPred || len(op.Preds) > 0):
		return "inserts, and also overwrites, deletes or increments"
	case !op.Insert && len(op.Preds) == 0 && (needsPred || object != mapObject):
		return "names no predecessor to overwrite, delete or increment"
	}
	return ""
}

func (p *pass) checkPreds(op *change.Op, at target) error {
	counters := 0
	for _, id := range op.Preds {
		pred, run, found := p.find(id)
		switch {
		case !found || run.role.isMark():
			return p.invalid("has the predecessor %s, which is no value in its past", p.name(id))
		case run.object != at.object || p.index.slotOf(pred) != at.slot:
			return p.invalid("has the predecessor %s, which is at another key or element", p.name(id))
		case run.role == counter:
			counters++
		}
		if p.kind == Room && op.Action == change.Delete {
			p.noteDeleted(at, pred)
		}
	}
	if op.Action == change.Increment && counters == 0 {
		return p.invalid("increments something that is not a counter")
	}
	return nil
}

// checkMarkEnd checks the end of a mark once it is in the index. Automerge pairs
// it with the op before, and will not load a document in which that comes later.
func (p *pass) checkMarkEnd(end opRef) error {
	begin, run, found := p.find(change.ID{Counter: end.counter - 1})
	if !found || run.role != markBegin || run.object != p.index.runs.At(end.run).object {
		return p.invalid("ends a mark that the op before it did not begin")
	}
	if !p.index.readsBefore(begin.run, end.run, p.compare) {
		return p.invalid("ends a mark before its beginning")
	}
	return nil
}
