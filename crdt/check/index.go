package check

import (
	"hash/maphash"
	"slices"
	"sort"
	"unsafe"

	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/paged"
)

// role is what an op leaves behind for later ops to name. Deletes and increments
// leave nothing, and are not indexed.
type role uint8

const (
	scalar role = iota
	counter
	markBegin
	markEnd
	mapObject
	listObject
	textObject
)

func (r role) isObject() bool { return r >= mapObject }
func (r role) isMark() bool   { return r == markBegin || r == markEnd }

// runID is a place in index.runs. Run 0 stands for the root, and for the start of
// every list and text.
type runID uint32

// run is ops of one change with consecutive counters. Only inserts of scalars
// share a run; in a text, each of them must follow the one before.
type run struct {
	// slot is the key's hash, or the element that the op updates. For inserts
	// into a text it is the element that the first of them follows.
	slot         slot
	start, count uint32
	change       history.Index
	object       runID
	treeNode     uint32 // a place in index.nodes, for inserts into a text
	nesting      uint16 // of the object that the op makes
	role         role
	insert       bool
}

// slot is a place in an object that holds a value: a map's key, or an element.
type slot uint64

// target is a slot of one object.
type target struct {
	object runID
	slot   slot
}

// opRef is one indexed op.
type opRef struct {
	run     runID
	counter uint32
}

func (r opRef) slot() slot  { return slot(r.run)<<32 | slot(r.counter) }
func (s slot) opRef() opRef { return opRef{runID(s >> 32), uint32(s)} }

// keySeed is secret, so no writer can find two keys with one slot.
var keySeed = maphash.MakeSeed()

func keySlot(key []byte) slot { return slot(maphash.Bytes(keySeed, key)) }

// index finds an op by its actor and counter.
type index struct {
	runs    paged.List[runID, run]
	byActor [][]runID // in order of counter
	nodes   []treeNode

	markNames  map[target]bool // by text and the name's hash
	markCounts map[runID]int   // of names, by text
	newNames   []target        // those that the current change brought
}

func newIndex() index {
	x := index{nodes: []treeNode{{}}}
	x.runs.Append(run{role: mapObject})
	return x
}

func (x *index) size() int {
	return x.runs.Len()*int(unsafe.Sizeof(run{})+unsafe.Sizeof(runID(0))) +
		len(x.nodes)*int(unsafe.Sizeof(treeNode{})) + len(x.byActor)*int(unsafe.Sizeof([]runID{})) +
		len(x.markNames)*2*int(unsafe.Sizeof(target{}))
}

func (x *index) find(actor history.Actor, counter uint32) (opRef, bool) {
	if int(actor) >= len(x.byActor) {
		return opRef{}, false
	}
	ids := x.byActor[actor]
	after := func(i int) bool { return x.runs.At(ids[i]).start > counter }

	// Most ops name a recent one, so look near the end first.
	low, high := 0, len(ids)
	for step := 1; step <= 64 && step <= high; step *= 4 {
		if !after(high - step) {
			low = high - step
			break
		}
		high -= step
	}
	at := low + sort.Search(high-low, func(i int) bool { return after(low + i) }) - 1
	if at < 0 || counter-x.runs.At(ids[at]).start >= x.runs.At(ids[at]).count {
		return opRef{}, false
	}
	return opRef{ids[at], counter}, true
}

// slotOf is where an op put its value. An insert makes its own element.
func (x *index) slotOf(op opRef) slot {
	if x.runs.At(op.run).insert {
		return op.slot()
	}
	return x.runs.At(op.run).slot
}

// add indexes one op, given as a run of one.
func (x *index) add(actor history.Actor, op run) opRef {
	lastID := runID(x.runs.Len() - 1)
	last := x.runs.At(lastID)
	inText := op.insert && x.runs.At(op.object).role == textObject
	if op.insert && last.insert && op.role == scalar && last.role == scalar &&
		op.change == last.change && op.object == last.object && op.start == last.start+last.count &&
		(!inText || op.slot == opRef{lastID, op.start - 1}.slot()) {
		last.count++
		return opRef{lastID, op.start}
	}
	if inText {
		op.treeNode = x.addTreeNode(op.slot.opRef().run)
	}
	x.runs.Append(op)
	x.byActor[actor] = append(x.byActor[actor], lastID+1)
	return opRef{lastID + 1, op.start}
}

func (x *index) addMarkName(name target) {
	if x.markNames == nil {
		x.markNames, x.markCounts = map[target]bool{}, map[runID]int{}
	}
	if !x.markNames[name] {
		x.markNames[name] = true
		x.markCounts[name.object]++
		x.newNames = append(x.newNames, name)
	}
}

// checkpoint is the index's extent before one actor's change.
type checkpoint struct {
	actor                history.Actor
	runs, ownRuns, nodes int
}

// begin prepares for an actor's ops, and notes how to take them out again.
func (x *index) begin(actor history.Actor) checkpoint {
	x.newNames = nil
	if int(actor) == len(x.byActor) {
		x.byActor = append(x.byActor, nil)
	}
	return checkpoint{actor, x.runs.Len(), len(x.byActor[actor]), len(x.nodes)}
}

func (x *index) rewind(to checkpoint) {
	x.runs.Truncate(to.runs)
	x.byActor[to.actor] = truncate(x.byActor[to.actor], to.ownRuns)
	x.nodes = truncate(x.nodes, to.nodes)
	for _, name := range x.newNames {
		delete(x.markNames, name)
		if x.markCounts[name.object]--; x.markCounts[name.object] == 0 {
			delete(x.markCounts, name.object)
		}
	}
}

// truncate also gives back the memory that a large refused change took.
func truncate[T any](items []T, n int) []T {
	if len(items) > 2*n {
		return slices.Clone(items[:n])
	}
	return items[:n]
}
