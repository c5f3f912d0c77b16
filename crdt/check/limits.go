package check

import (
	"cmp"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
)

// Limits bound a document. Start from DefaultLimits: zero allows nothing.
//
// Runs let a few bytes stand for much work, so ops and bytes are counted as they
// unfold. Each predecessor after an op's first counts as an op, and so does each
// op number that a change skips, and each 16 levels of nesting above an op. A key
// or mark name counts once for each op.
type Limits struct {
	ChangeOps     uint64
	ChangeBytes   uint64
	DocumentOps   uint64
	DocumentBytes uint64
	Changes       int
	Actors        int
	Memory        int    // of Document.Size
	Nesting       uint16 // objects within objects
	MarkNames     int    // different ones in one text
}

// DefaultLimits are close to what Automerge can hold in the 4 GiB of a WebAssembly
// instance. A JavaScript string is one op for each character.
var DefaultLimits = Limits{
	ChangeOps:     10_000_000,
	ChangeBytes:   change.MaxSize,
	DocumentOps:   40_000_000,
	DocumentBytes: 512 << 20,
	Changes:       2_000_000,
	Actors:        25_000,
	Memory:        512 << 20,
	Nesting:       200,
	MarkNames:     20_000,
}

const (
	// MaxRoomChangeOps is the most ops in one change of a room.
	MaxRoomChangeOps = 20_000
	// MaxEntrySize is the most bytes in one entry of a room.
	MaxEntrySize = 1 << 20

	maxRoomOps = 2_000_000
	maxIDSize  = 256 // of an actor or a member
	// A browser builds the whole path to each op that it applies.
	levelsPerOp = 16
	// One change can fill the index, so its memory is also checked after this many ops.
	opsPerMemoryCheck = 4096
)

// usage is ops and bytes, as Limits counts them.
type usage struct{ ops, bytes uint64 }

func (u *usage) add(more usage) {
	u.ops += more.ops
	u.bytes += more.bytes
}

// statedCost is the part of a change's cost that its header tells.
// On loading, Automerge sets memory aside for each op number from the highest
// in the change's past to its last, whether or not an op has it.
func statedCost(c *change.Change, pastMaxOp uint64) usage {
	return usage{ops: c.MaxOp() - min(pastMaxOp, c.MaxOp()), bytes: uint64(len(c.Raw))}
}

// hiddenCost is the rest of an op's cost, in an object nested that deep.
func hiddenCost(op *change.Op, nesting uint16) usage {
	return usage{ops: uint64(max(len(op.Preds), 1)-1) + uint64(nesting/levelsPerOp), bytes: uint64(len(op.Key) + len(op.Mark))}
}

func (d *Document) checkCost(cost usage) error {
	switch {
	case cost.ops > d.limits.ChangeOps:
		return change.Limitf("the change holds or skips more than %d ops: write it as several", d.limits.ChangeOps)
	case cost.bytes > d.limits.ChangeBytes:
		return change.Limitf("the change unfolds to more than %d bytes: write it as several", d.limits.ChangeBytes)
	case d.used.ops+cost.ops > d.limits.DocumentOps:
		return full(d.limits.DocumentOps, "ops")
	case d.used.bytes+cost.bytes > d.limits.DocumentBytes:
		return full(d.limits.DocumentBytes, "bytes")
	}
	return nil
}

func (d *Document) checkCapacity(c *change.Change, place *history.Placement, cost usage) error {
	switch {
	case len(c.Actor) > maxIDSize:
		return change.Limitf("the actor id is longer than %d bytes", maxIDSize)
	case d.graph.Len() >= d.limits.Changes:
		return full(d.limits.Changes, "changes")
	case int(place.Actor) == d.graph.Actors() && d.graph.Actors() >= d.limits.Actors:
		return full(d.limits.Actors, "actors")
	}
	return cmp.Or(d.checkMemory(), d.checkCost(cost))
}

func (d *Document) checkMemory() error {
	if d.Size() > d.limits.Memory {
		return full(d.limits.Memory, "bytes of the server's memory")
	}
	return nil
}

func full[N int | uint64](limit N, unit string) error {
	return change.Limitf("the document would take more than %d %s: continue in a new one", limit, unit)
}
