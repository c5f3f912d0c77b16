package hub

import (
	"bytes"
	"context"
	"fmt"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	// maxRecent bounds the changes kept in memory for subscribers that lag.
	maxRecent = 256 << 10
	// pageBytes is about how much is read from the store at a time, so that a
	// slow reader holds neither a transaction nor the whole history.
	pageBytes = 256 << 10
)

// recent is the newest changes, kept until every subscriber has been sent them.
type recent struct {
	first   protocol.Rank
	changes [][]byte
	size    int
}

func (r *recent) add(rank protocol.Rank, raw []byte) {
	if len(raw) > maxRecent {
		return // each subscriber would make a copy at once; from the store they take turns
	}
	if r.size > maxRecent || rank != r.first+len(r.changes) {
		r.clear()
		r.first = rank
	}
	if len(r.changes) > 0 {
		// A copy, or each small change could keep a large frame in memory.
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

// Changes is a selection of a document's published changes, in causal order,
// that stays in the store until it is read.
type Changes struct {
	doc    *Document
	ranks  []protocol.Rank
	places []place // the document's, by rank; only ever appended to
	// takesSnapshot marks the whole document, for a peer that accepts it saved.
	takesSnapshot bool
	// snapshot, if set, comes first and stands for the changes that ranks omits.
	snapshot *snapshot
}

// changes selects by rank. The lock is held.
func (d *Document) changes(ranks []protocol.Rank) Changes {
	return Changes{doc: d, ranks: ranks, places: d.places}
}

// WithAllChanges runs work on all of the document's durable changes. Such work takes turns,
// so that one room cannot claim every process that the server has for it.
func (d *Document) WithAllChanges(ctx context.Context, work func(Changes) error) error {
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	all, _ := d.all()
	return work(all)
}

func (d *Document) all() (Changes, []change.Hash) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.changes(d.log.Since(nil)), d.log.Heads()
}

// Len is the number of chunks that [Changes.Each] visits.
func (c Changes) Len() int {
	if c.snapshot != nil {
		return len(c.ranks) + 1
	}
	return len(c.ranks)
}

// Size adds up weigh of each chunk's length.
func (c Changes) Size(weigh func(length int) int) int {
	size := 0
	if c.snapshot != nil {
		size = weigh(len(c.snapshot.Document))
	}
	for _, r := range c.ranks {
		size += weigh(int(c.places[r].size))
	}
	return size
}

// Memory is about the most bytes that [Changes.Each] holds at once, apart from a
// snapshot, which its readers share.
func (c Changes) Memory() int {
	size, largest := 0, 0
	for _, r := range c.ranks {
		size, largest = size+int(c.places[r].size), max(largest, int(c.places[r].recordSize))
	}
	return min(size, pageBytes) + largest
}

// Each visits the chunks in order.
func (c Changes) Each(ctx context.Context, visit func(chunk []byte) error) error {
	if c.snapshot != nil {
		if err := visit(c.snapshot.Document); err != nil {
			return err
		}
	}
	for rest := c.ranks; len(rest) > 0; {
		n := c.pageLength(rest)
		page, err := c.read(ctx, rest[:n])
		if err != nil {
			return err
		}
		for _, raw := range page {
			if err := visit(raw); err != nil {
				return err
			}
		}
		rest = rest[n:]
	}
	return nil
}

// pageLength never splits a record, or a large one would be read many times.
func (c Changes) pageLength(ranks []protocol.Rank) int {
	size := 0
	for n, r := range ranks {
		if size >= pageBytes && c.places[r].record != c.places[ranks[n-1]].record {
			return n
		}
		size += int(c.places[r].size)
	}
	return len(ranks)
}

// read finds changes by hash, since records may also hold ones that were skipped.
func (c Changes) read(ctx context.Context, ranks []protocol.Rank) ([][]byte, error) {
	d := c.doc
	wanted := make([]change.Hash, len(ranks))
	d.mu.Lock()
	for i, r := range ranks {
		wanted[i] = d.log.Hash(r)
	}
	d.mu.Unlock()

	page := make([][]byte, 0, len(ranks))
	from, last := c.places[ranks[0]].record, c.places[ranks[len(ranks)-1]].record
	err := d.hub.config.Store.Read(ctx, docid.ID(d.id), from, last, func(record store.Batch) error {
		for _, raw := range record.Changes {
			if len(page) == len(ranks) {
				break
			}
			if next := c.places[ranks[len(page)]]; next.record != record.Position || int(next.size) != len(raw) {
				continue
			}
			parsed, err := change.Parse(raw)
			if err != nil {
				return err
			}
			if parsed.Hash == wanted[len(page)] {
				page = append(page, raw)
			}
		}
		return nil
	})
	if err == nil && len(page) < len(ranks) {
		err = fmt.Errorf("change %s is missing from the log", wanted[len(page)])
	}
	if err != nil {
		return nil, fmt.Errorf("reading document %s: %w", d.id, err)
	}
	return page, nil
}
