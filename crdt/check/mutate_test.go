package check_test

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
)

// mutator spoils changes of one history, with parts taken from that history so
// that many of the results come close to valid.
type mutator struct {
	*rand.Rand
	history []*change.Change
}

func pick[T any](m mutator, choices ...T) T { return choices[m.IntN(len(choices))] }

// seal gives a body a length and a checksum that fit it.
func seal(body []byte) []byte {
	hashed := append(binary.AppendUvarint([]byte{1}, uint64(len(body))), body...)
	sum := sha256.Sum256(hashed)
	return slices.Concat([]byte{0x85, 0x6f, 0x4a, 0x83}, sum[:4], hashed)
}

func bodyOf(raw []byte) []byte {
	_, n := binary.Uvarint(raw[9:])
	return slices.Clone(raw[9+n:])
}

func (m mutator) bytes(c *change.Change) []byte {
	body := bodyOf(c.Raw)
	skip := 0
	if m.IntN(10) > 0 { // a spoilt dependency is only a missing one
		skip = 1 + 32*len(c.Deps)
	}
	for range pick(m, 1, 1, 1, 2, 3) {
		at := skip + m.IntN(len(body)-skip)
		switch m.IntN(8) {
		case 0:
			body = slices.Insert(body, at, byte(m.Uint32()))
		case 1:
			body = slices.Delete(body, at, at+1)
		case 2:
			body[at] = pick[byte](m, 0, 1, 0x7e, 0x7f, 0x80, 0xff)
		case 3, 4:
			body[at] += pick[byte](m, 1, 0xff)
		case 5:
			body[at] = byte(m.Uint32())
		default:
			body[at] ^= 1 << m.IntN(8)
		}
	}
	return seal(body)
}

func (m mutator) structure(c *change.Change) []byte {
	d := must(c.Draft())
	for range pick(m, 1, 1, 1, 2, 3) {
		if len(d.Ops) == 0 || m.IntN(6) == 0 {
			m.header(&d)
		} else {
			m.op(&d)
		}
	}
	return d.Bytes()
}

func (m mutator) header(d *change.Draft) {
	other := pick(m, m.history...)
	switch m.IntN(9) {
	case 0:
		d.Seq += pick[uint64](m, 1, math.MaxUint64, 1<<32)
	case 1:
		d.StartOp = pick(m, d.StartOp+1, d.StartOp-1, d.StartOp+1000, other.StartOp, 1<<31-2, 1<<32)
	case 2:
		d.Deps = append(slices.Clone(d.Deps), other.Hash)
	case 3:
		d.Deps = pick(m, nil, other.Deps, d.Deps[len(d.Deps)/2:])
	case 4:
		d.Actor, d.Seq = other.Actor, pick(m, d.Seq, other.Seq+1)
	case 5:
		d.Actor, d.Seq = pick(m, nil, []byte{0}, []byte{0xff}, make([]byte, 256)), 1
	case 6:
		d.Time = pick[int64](m, math.MaxInt64, math.MinInt64, 1<<52, -1<<52, 1<<53+1)
	case 7:
		d.Message = pick(m, "\x00", "\xff", "\ufeff", "note")
	default:
		d.Extra = pick(m, []byte{1, 1, 9}, []byte{1, 0}, []byte{0x81, 0, 0}, []byte{1, 9}, []byte{2, 1, 9}, nil)
	}
}

// borrow gives some op of the history, or of the draft, in the draft's numbering.
func (m mutator) borrow(d *change.Draft) (change.ID, change.Op) {
	from := must(pick(m, m.history...).Draft())
	if len(from.Ops) == 0 || m.IntN(5) == 0 {
		from = *d
	}
	rename := func(id change.ID) change.ID {
		if id == (change.ID{}) {
			return id
		}
		actors := append([][]byte{from.Actor}, from.Others...)
		d.Others = append(d.Others, actors[id.Actor])
		return change.ID{Counter: id.Counter, Actor: uint32(len(d.Others))}
	}
	at := m.IntN(len(from.Ops))
	op := from.Ops[at]
	op.Object, op.Element, op.Preds = rename(op.Object), rename(op.Element), slices.Clone(op.Preds)
	for i, pred := range op.Preds {
		op.Preds[i] = rename(pred)
	}
	return rename(change.ID{Counter: uint32(from.StartOp) + uint32(at)}), op
}

func (m mutator) value() change.Value {
	number := change.IntValue(pick[int64](m, 0, 5, -5, math.MaxInt64, math.MinInt64, 1<<53+1))
	number.Type = pick(m, change.Int, change.Uint, change.Counter, change.Timestamp, change.Bytes, 12)
	nan := binary.LittleEndian.AppendUint64(nil, 0x7ff0000000000001)
	return pick(m, number, number, change.Value{}, change.Value{Type: change.True},
		change.Value{Type: change.Float, Data: nan}, change.StringValue(pick(m, "", "many letters", "\ufffc", "😀", "\xc3")))
}

func (m mutator) op(d *change.Draft) {
	id, other := m.borrow(d)
	at := m.IntN(len(d.Ops))
	op := &d.Ops[at]
	name := []byte(pick(m, "", "a", "room", "messages", "__proto__", "constructor", "toString", "0", "\x00"))
	element := other.Element
	if other.Insert {
		element = id
	}
	switch m.IntN(19) {
	case 0:
		op.Object = pick(m, id, other.Object, change.ID{})
	case 1, 2:
		op.Element = pick(m, id, element, change.ID{}, change.ID{Counter: op.Element.Counter + 1, Actor: op.Element.Actor})
	case 3:
		op.Key = pick(m, name, other.Key)
	case 4:
		op.Insert = !op.Insert
	case 5:
		op.Action = change.Action(m.IntN(9))
		op.Value = pick(m, op.Value, change.Value{}, change.IntValue(1))
	case 6, 7:
		op.Value = m.value()
	case 8:
		op.Preds = pick(m, nil, []change.ID{id}, other.Preds, append(slices.Clone(op.Preds), id))
	case 9:
		op.Expand = !op.Expand
	case 10:
		op.Mark = pick(m, nil, name)
	case 11:
		d.Ops = slices.Delete(d.Ops, at, at+1)
	case 12:
		d.Ops = slices.Insert(d.Ops, pick(m, at, len(d.Ops)), pick(m, *op, other))
	case 13:
		to := m.IntN(len(d.Ops))
		d.Ops[at], d.Ops[to] = d.Ops[to], d.Ops[at]
	case 14: // the same op, aimed at another place
		op.Object, op.Key, op.Element = other.Object, other.Key, element
		if !op.Insert {
			op.Preds = []change.ID{id}
		}
	case 15, 16: // a write over any op, overwritten already or not
		added := change.Op{Object: other.Object, Key: other.Key, Element: element, Preds: []change.ID{id}}
		switch added.Action = pick(m, change.Set, change.Delete, change.Increment, change.MakeMap, change.MakeText); added.Action {
		case change.Set:
			added.Value = m.value()
		case change.Increment:
			added.Value = change.IntValue(pick[int64](m, 1, math.MaxInt64))
		}
		d.Ops = append(d.Ops, added)
	default: // a mark between any two elements
		begin := change.Op{Object: other.Object, Element: element, Insert: true, Action: change.Mark, Mark: name, Value: m.value()}
		end := change.Op{Object: other.Object, Insert: true, Action: change.Mark, Expand: op.Expand}
		for range 20 {
			if id, other := m.borrow(d); other.Insert && other.Object.Counter == end.Object.Counter {
				end.Element = id
				break
			}
		}
		d.Ops = append(d.Ops, begin, end)
	}
}
