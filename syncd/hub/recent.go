package hub

import (
	"bytes"

	"github.com/synapse-rooms/synapse/crdt/protocol"
)

// maxRecent bounds the bytes of changes that are kept in memory for subscribers that lag.
const maxRecent = 256 << 10

// recent holds the newest changes until every subscriber has been sent them.
type recent struct {
	first   protocol.Rank
	changes [][]byte
	size    int
}

func (r *recent) add(rank protocol.Rank, raw []byte) {
	if len(raw) > maxRecent {
		return // Each subscriber would copy it at once. From the store, they take turns.
	}
	if r.size > maxRecent || rank != r.first+len(r.changes) {
		r.clear()
		r.first = rank
	}
	if len(r.changes) > 0 {
		// Without a copy, each small change could keep a large frame in memory.
		raw = bytes.Clone(raw)
	}
	r.changes, r.size = append(r.changes, raw), r.size+len(raw)
}

// get returns nil unless it has all of the ranks, which are in order.
func (r *recent) get(ranks []protocol.Rank) [][]byte {
	if ranks[0] < r.first || ranks[len(ranks)-1] >= r.first+len(r.changes) {
		return nil
	}
	changes := make([][]byte, len(ranks))
	for i, rank := range ranks {
		changes[i] = r.changes[rank-r.first]
	}
	return changes
}

func (r *recent) clear() {
	clear(r.changes)
	r.changes, r.size = r.changes[:0], 0
}
