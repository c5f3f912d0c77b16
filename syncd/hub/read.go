package hub

import (
	"context"
	"errors"
	"fmt"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/paged"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// pageBytes is about how much is read from the store at a time, so that a slow
// reader holds neither a transaction nor the whole history.
const pageBytes = 256 << 10

// place is where the store keeps a change.
type place struct {
	batch           store.Position
	size, batchSize uint32
}

// Changes is a selection of a document's published changes, in causal order,
// that stays in the store until it is read.
type Changes struct {
	// These two are set for the whole document: its heads, and the position of its last batch.
	Heads []change.Hash
	End   store.Position

	doc   *Document
	ranks []protocol.Rank
	// places is a copy of the document's list, which is only ever appended to.
	places paged.List[protocol.Rank, place]
	// held has the changes' bytes, if they were in memory.
	held [][]byte
	// takesSnapshot is true for the whole document, if the peer accepts it as a snapshot.
	takesSnapshot bool
	// snapshot, if set, comes first and stands for the changes that ranks omits.
	snapshot *snapshot
}

// changes selects changes by rank. The caller holds d.mu.
func (d *Document) changes(ranks []protocol.Rank) Changes {
	return Changes{doc: d, ranks: ranks, places: d.places}
}

// WithAllChanges runs work on all of the document's durable changes, or returns
// ErrDamaged. Such work takes turns, so that one room cannot claim every process
// that the server has for it.
func (d *Document) WithAllChanges(ctx context.Context, work func(Changes) error) error {
	select {
	case d.jobSlot <- struct{}{}:
		defer func() { <-d.jobSlot }()
	case <-ctx.Done():
		return ctx.Err()
	}
	all, err := d.all()
	if err != nil {
		return err
	}
	return work(all)
}

// all returns the published changes.
func (d *Document) all() (Changes, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.damaged() {
		return Changes{}, ErrDamaged
	}
	all := d.changes(d.log.Since(nil))
	all.Heads, all.End = d.log.Heads(), d.end
	return all, nil
}

// Len is the number of chunks that [Changes.Each] visits.
func (c Changes) Len() int {
	if c.snapshot != nil {
		return len(c.ranks) + 1
	}
	return len(c.ranks)
}

// Size calls weigh with each chunk's length, and adds up the results.
func (c Changes) Size(weigh func(length int) int) int {
	size := 0
	if c.snapshot != nil {
		size = weigh(len(c.snapshot.Document))
	}
	for _, r := range c.ranks {
		size += weigh(int(c.places.At(r).size))
	}
	return size
}

// Memory is about the most bytes that [Changes.Each] holds at once, apart from a
// snapshot, which its readers share.
func (c Changes) Memory() int {
	if c.held != nil {
		return c.Size(func(length int) int { return length })
	}
	size, largest := 0, 0
	for _, r := range c.ranks {
		size, largest = size+int(c.places.At(r).size), max(largest, int(c.places.At(r).batchSize))
	}
	return min(size, pageBytes) + largest
}

// Each visits the chunks in order. It returns ErrDamaged or ErrDeleted if the store
// no longer has them.
func (c Changes) Each(ctx context.Context, visit func(chunk []byte) error) error {
	if c.snapshot != nil {
		if err := visit(c.snapshot.Document); err != nil {
			return err
		}
	}
	for rest := c.ranks; len(rest) > 0; {
		page, err := c.nextPage(ctx, rest)
		if err != nil {
			return err
		}
		for _, raw := range page {
			if err := visit(raw); err != nil {
				return err
			}
		}
		rest = rest[len(page):]
	}
	return nil
}

func (c Changes) nextPage(ctx context.Context, rest []protocol.Rank) ([][]byte, error) {
	if c.held != nil {
		return c.held, nil
	}
	return c.read(ctx, rest[:c.pageLength(rest)])
}

// pageLength says how many of the ranks to read at once. A page never ends inside
// a batch, or a large batch would be read many times. It does end where the ranks
// go back in the log, as they do after a change that was lost and stored again.
func (c Changes) pageLength(ranks []protocol.Rank) int {
	size := int(c.places.At(ranks[0]).size)
	for n := 1; n < len(ranks); n++ {
		before, next := *c.places.At(ranks[n-1]), *c.places.At(ranks[n])
		if next.batch < before.batch || size >= pageBytes && next.batch != before.batch {
			return n
		}
		size += int(next.size)
	}
	return len(ranks)
}

// read finds changes by their hashes, since a batch may also hold others.
func (c Changes) read(ctx context.Context, ranks []protocol.Rank) ([][]byte, error) {
	d := c.doc
	wanted := make([]change.Hash, len(ranks))
	d.mu.Lock()
	for i, r := range ranks {
		wanted[i] = d.log.Hash(r)
	}
	d.mu.Unlock()

	page := make([][]byte, 0, len(ranks))
	from, last := c.places.At(ranks[0]).batch, c.places.At(ranks[len(ranks)-1]).batch
	err := d.hub.config.Store.Read(ctx, d.id, from, last, func(batch store.Batch) error {
		// The search goes round the batch, since healing may have changed the order.
		for i, misses := 0, 0; misses < len(batch.Changes) && len(page) < len(ranks); i = (i + 1) % len(batch.Changes) {
			next, raw := *c.places.At(ranks[len(page)]), batch.Changes[i]
			if next.batch != batch.Position {
				break
			}
			if misses++; int(next.size) == len(raw) && change.HasHash(raw, wanted[len(page)]) {
				page, misses = append(page, raw), 0
			}
		}
		return nil
	})
	if err == nil && len(page) == len(ranks) {
		return page, nil
	}
	return nil, d.explainFailedRead(ctx, err)
}

// explainFailedRead is given the store's error, or nil if the store lacked a change.
func (d *Document) explainFailedRead(ctx context.Context, err error) error {
	if err == nil {
		// An erasure may have emptied the log before the hub has heard of it.
		var end store.Position
		if end, err = d.hub.config.Store.End(ctx, d.id); err == nil && end > 0 {
			d.hub.report(d.id)
			return ErrDamaged
		}
	}
	if err == nil || errors.Is(err, store.ErrErased) {
		return ErrDeleted
	}
	return fmt.Errorf("read document %s: %w", d.id, err)
}
