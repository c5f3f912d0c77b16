package hub

import (
	"slices"

	"github.com/synapse-rooms/synapse/crdt/protocol"
)

const (
	// maxRecent bounds the bytes of changes that are kept in memory for subscribers that lag.
	maxRecent = 1 << 20
	// keptRecent is about how many of them stay once every subscriber has been sent
	// them, so that a peer who was away for a moment costs no read of the store.
	keptRecent = 3 << 10
)

// recent holds a copy of the newest changes. Bytes that it has handed out never change.
type recent struct {
	first protocol.Rank
	// data holds the changes one after another, and ends says where each one ends.
	data []byte
	ends []uint32
}

// add takes the next change, of a batch of that size.
func (r *recent) add(rank protocol.Rank, raw []byte, batchSize int) {
	if batchSize > maxRecent {
		return
	}
	if len(r.data)+len(raw) > maxRecent || rank != r.first+len(r.ends) {
		*r = recent{first: rank}
	}
	if len(raw) > cap(r.data)-len(r.data) {
		r.data = slices.Grow(r.data, batchSize)
	}
	r.data = append(r.data, raw...)
	r.ends = append(r.ends, uint32(len(r.data)))
}

// get returns nil unless it has all of the ranks, which are in order.
func (r *recent) get(ranks []protocol.Rank) (changes [][]byte, size int) {
	if ranks[0] < r.first || ranks[len(ranks)-1] >= r.first+len(r.ends) {
		return nil, 0
	}
	changes = make([][]byte, len(ranks))
	for i, rank := range ranks {
		changes[i] = r.data[r.start(rank-r.first):r.ends[rank-r.first]]
		size += len(changes[i])
	}
	return changes, size
}

func (r *recent) start(i int) uint32 {
	if i == 0 {
		return 0
	}
	return r.ends[i-1]
}

// trim lets go of all but the last few changes, once there are twice as many.
func (r *recent) trim() {
	if len(r.data) <= 2*keptRecent {
		return
	}
	last, _ := slices.BinarySearch(r.ends, uint32(len(r.data)-keptRecent))
	cut := r.ends[last]
	kept := recent{first: r.first + last + 1, data: append(make([]byte, 0, 8*keptRecent/3), r.data[cut:]...), ends: slices.Clone(r.ends[last+1:])}
	for i := range kept.ends {
		kept.ends[i] -= cut
	}
	*r = kept
}
