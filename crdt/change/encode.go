package change

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// Draft is a change to be encoded. IDs in its ops count Others from 1. Deps,
// Others and each op's Preds may come in any order, and Others may hold actors
// that are unused, repeated or the change's own.
type Draft struct {
	Actor   []byte
	Seq     uint64
	StartOp uint64
	Time    int64
	Deps    []Hash
	Message string
	Others  [][]byte
	Ops     []Op
	Extra   []byte
}

// Encode writes a draft as Automerge would. It does not check the ops, and
// panics on a draft that Parse would refuse, such as one with no Seq.
func Encode(d Draft) *Change {
	c, err := Parse(d.Bytes())
	if err != nil {
		panic(fmt.Sprintf("change.Encode: %v", err))
	}
	return c
}

// Bytes is the draft's plain chunk, whether or not it is valid.
func (d *Draft) Bytes() []byte {
	others, renumbered := d.namedActors()

	body := binary.AppendUvarint(make([]byte, 0, 256), uint64(len(d.Deps)))
	deps := slices.Clone(d.Deps)
	slices.SortFunc(deps, Hash.Compare)
	for _, dep := range deps {
		body = append(body, dep[:]...)
	}
	body = appendPrefixed(body, d.Actor)
	body = binary.AppendUvarint(body, d.Seq)
	body = binary.AppendUvarint(body, d.StartOp)
	body = appendInt(body, d.Time)
	body = appendPrefixed(body, []byte(d.Message))
	body = binary.AppendUvarint(body, uint64(len(others)))
	for _, actor := range others {
		body = appendPrefixed(body, actor)
	}

	countAt := len(body)
	body = append(body, 0)
	data := make([]byte, 0, 256)
	rows := make([]cell, 0, len(d.Ops))
	for column := range numColumns {
		rows = rows[:0]
		for i := range d.Ops {
			rows = d.appendRows(rows, column, &d.Ops[i], renumbered)
		}
		start := len(data)
		if data = appendColumn(data, column, rows); len(data) > start {
			body[countAt]++
			body = binary.AppendUvarint(body, columns[column].spec)
			body = binary.AppendUvarint(body, uint64(len(data)-start))
		}
	}
	raw, _ := seal(append(append(body, data...), d.Extra...))
	return raw
}

func (d *Draft) actorAt(index uint32) []byte {
	if index == 0 {
		return d.Actor
	}
	return d.Others[index-1]
}

// namedActors returns the other actors that ops name, sorted, and the number that
// each of the draft's actors gets in the change.
func (d *Draft) namedActors() (others [][]byte, renumbered []uint64) {
	named := make([]bool, 1+len(d.Others))
	for i := range d.Ops {
		op := &d.Ops[i]
		named[op.Object.Actor], named[op.Element.Actor] = true, true
		for _, pred := range op.Preds {
			named[pred.Actor] = true
		}
	}
	for i, actor := range d.Others {
		if named[i+1] && !bytes.Equal(actor, d.Actor) {
			others = append(others, actor)
		}
	}
	slices.SortFunc(others, bytes.Compare)
	others = slices.CompactFunc(others, bytes.Equal)

	renumbered = make([]uint64, len(named))
	for i, actor := range d.Others {
		if at, found := slices.BinarySearchFunc(others, actor, bytes.Compare); found {
			renumbered[i+1] = uint64(at + 1)
		}
	}
	return others, renumbered
}

// appendRows adds what one op contributes to a column.
func (d *Draft) appendRows(rows []cell, column int, op *Op, renumbered []uint64) []cell {
	actor := func(id ID) cell { return cell{set: id != ID{}, number: renumbered[id.Actor]} }
	counter := func(id ID) cell { return cell{set: id != ID{}, number: uint64(id.Counter)} }

	row := cell{set: true}
	switch column {
	case colObjectActor:
		row = actor(op.Object)
	case colObjectCounter:
		row = counter(op.Object)
	case colElementActor:
		row = actor(op.Element)
	case colElementCounter:
		row = counter(op.Element)
		row.set = row.set || op.Key == nil // a list's start is counter 0 with no actor
	case colKey:
		row = cell{set: op.Key != nil, text: op.Key}
	case colInsert:
		row.set = op.Insert
	case colAction:
		row.number = uint64(op.Action)
	case colValueMeta:
		row.number = uint64(len(op.Value.Data))<<4 | uint64(op.Value.Type)
	case colValue:
		row.text = op.Value.Data
	case colPredCount:
		row.number = uint64(len(op.Preds))
	case colPredActor, colPredCounter:
		preds := slices.Clone(op.Preds)
		slices.SortFunc(preds, func(a, b ID) int { return compareIDs(a, b, d.actorAt) })
		for _, pred := range preds {
			if column == colPredActor {
				rows = append(rows, actor(pred))
			} else {
				rows = append(rows, counter(pred))
			}
		}
		return rows
	case colExpand:
		row.set = op.Expand
	case colMark:
		row = cell{set: op.Mark != nil, text: op.Mark}
	}
	return append(rows, row)
}

// Draft reads a whole change, so that Encode gives the same bytes again. It
// unfolds every op: see Ops.
func (c *Change) Draft() (Draft, error) {
	d := Draft{
		Actor: c.Actor, Seq: c.Seq, StartOp: c.StartOp, Time: c.Time, Deps: slices.Clone(c.Deps),
		Message: string(c.Message), Others: slices.Clone(c.Others), Extra: c.Extra,
	}
	ops := c.Ops()
	for ops.Next() {
		op := ops.Op
		op.Preds = slices.Clone(op.Preds)
		d.Ops = append(d.Ops, op)
	}
	return d, ops.Err()
}
