package change

// MaxPreds is the most predecessors that one op may name. An op names one for
// each conflicting value that it replaces.
const MaxPreds = 1 << 16

// Ops reads a change's ops in order, in the manner of bufio.Scanner:
//
//	ops := c.Ops()
//	for ops.Next() {
//		use(ops.ID, &ops.Op)
//	}
//	return ops.Err()
//
// A few bytes can claim billions of ops: look at NumOps before reading a change
// that has not been checked.
type Ops struct {
	ID ID // of the current op
	Op Op // Next reuses its Preds

	change  *Change
	columns [numColumns]decoder
	named   []bool // which actors an op has named so far
	err     error
}

// Ops starts reading the change's ops.
func (c *Change) Ops() *Ops {
	ops := new(Ops)
	ops.Reset(c)
	return ops
}

// Reset starts on another change, reusing memory. With nil it lets go of the
// last change, and Next must not be called.
func (o *Ops) Reset(c *Change) {
	*o = Ops{change: c, Op: Op{Preds: o.Op.Preds[:0]}, named: o.named[:0]}
	if c == nil {
		return
	}
	o.ID.Counter = uint32(c.StartOp - 1)
	o.named = append(o.named, make([]bool, 1+len(c.Others))...)
	for i := range o.columns {
		o.columns[i].reader = c.column(i)
		o.columns[i].encoding = columns[i].encoding
	}
}

// Err says why Next stopped early. The change is known to be well formed and
// canonically encoded only when Next has returned false and Err returns nil.
func (o *Ops) Err() error { return o.err }

// Next moves to the next op, and reports whether there is one.
func (o *Ops) Next() bool {
	if o.err != nil {
		return false
	}
	more := uint64(o.ID.Counter) < o.change.MaxOp()
	if more {
		o.ID.Counter++
		o.read()
	} else {
		o.finish()
	}
	// A broken column gives nonsense, so it is the better cause to name.
	for i := range o.columns {
		if problem := o.columns[i].problem; problem != "" {
			o.err = Invalidf("its %s column has %s", columns[i].name, problem)
			break
		}
	}
	return more && o.err == nil
}

func (o *Ops) fail(problem string) {
	if o.err == nil {
		o.err = Invalidf("op %d %s", o.ID.Counter, problem)
	}
}

func (o *Ops) row(column int) *decoder {
	d := &o.columns[column]
	d.next()
	return d
}

// number reads a column that has no nulls.
func (o *Ops) number(column int) uint64 {
	d := o.row(column)
	if !d.set {
		d.fail("a missing row")
	}
	return d.number
}

func (o *Ops) read() {
	op := &o.Op
	op.Object = ID{}
	if actor, counter := o.row(colObjectActor), o.row(colObjectCounter); actor.set || counter.set {
		op.Object = o.id(actor, counter, counter.number)
	}

	op.Key, op.Element = o.row(colKey).text, ID{}
	switch actor, counter := o.row(colElementActor), o.row(colElementCounter); {
	case op.Key != nil:
		if actor.set || counter.set {
			o.fail("has both a key and an element")
		}
	case actor.set || !counter.set || counter.sum != 0:
		op.Element = o.id(actor, counter, counter.sum)
	}

	op.Insert = o.row(colInsert).set
	action := o.number(colAction)
	if action > uint64(Mark) {
		o.fail("has an unknown action")
	}
	op.Action = Action(action)

	meta := o.number(colValueMeta)
	op.Value = Value{ValueType(meta & 15), o.columns[colValue].take(meta >> 4)}
	if !op.Value.wellFormed() {
		o.fail("has a value that is not of its stated type")
	}

	o.readPreds()
	op.Expand = o.row(colExpand).set
	op.Mark = o.row(colMark).text
}

func (o *Ops) readPreds() {
	preds := o.Op.Preds[:0]
	count := o.number(colPredCount)
	if count > MaxPreds {
		o.err = Limitf("op %d has %d predecessors, and the most is %d", o.ID.Counter, count, MaxPreds)
	}
	for ; count > 0 && o.err == nil; count-- {
		actor, counter := o.row(colPredActor), o.row(colPredCounter)
		pred := o.id(actor, counter, counter.sum)
		if n := len(preds); n > 0 && compareIDs(preds[n-1], pred, o.change.ActorAt) >= 0 {
			o.fail("has predecessors repeated or out of order")
		}
		preds = append(preds, pred)
	}
	o.Op.Preds = preds
}

func (o *Ops) id(actor, counter *decoder, count uint64) ID {
	switch {
	case !actor.set || !counter.set || count == 0 || count > MaxCounter:
		o.fail("names an op by a malformed id")
	case actor.number >= uint64(len(o.named)):
		o.fail("names an actor that the change does not list")
	default:
		o.named[actor.number] = true
		return ID{Counter: uint32(count), Actor: uint32(actor.number)}
	}
	return ID{}
}

func (o *Ops) finish() {
	for _, named := range o.named[1:] {
		if !named {
			o.err = Invalidf("it lists an actor that no op names")
			break
		}
	}
	for i := range o.columns {
		o.columns[i].finish()
	}
	if expand := o.change.column(colExpand); len(expand.rest) > 0 && expand.uint() == o.change.NumOps {
		o.columns[colExpand].fail(notCanonical) // all false, so Automerge leaves it out
	}
}
