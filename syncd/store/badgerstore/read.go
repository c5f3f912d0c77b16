package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dgraph-io/badger/v4"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// A log is read a page at a time, so that a slow visitor holds nothing of Badger's.
const (
	pageSize = 256 << 10
	// slabSize bounds the memory that small batches share, and so what keeping one
	// of them holds on to.
	slabSize = 32 << 10
)

// Read visits the batches at positions from to last.
func (s *Store) Read(ctx context.Context, doc docid.ID, from, last store.Position, visit func(store.Batch) error) error {
	var p page
	for from = max(from, 1); from <= last; from = p.next {
		if err := s.view(ctx, func(txn *badger.Txn) error { return p.read(txn, doc, from, last) }); err != nil {
			return fmt.Errorf("read document %s: %w", doc, err)
		}
		s.unmapper.touched.Add(int64(p.size))
		for _, batch := range p.batches {
			if err := visit(batch); err != nil {
				return err
			}
		}
		if p.size < pageSize {
			break
		}
	}
	return nil
}

// page is a run of batches, copied out of Badger with few allocations.
type page struct {
	batches []store.Batch
	// next is the position after the last batch.
	next    store.Position
	size    int
	slab    []byte
	changes [][]byte
}

func (p *page) read(txn *badger.Txn, doc docid.ID, from, last store.Position) error {
	p.batches, p.size, p.next = p.batches[:0], 0, from
	p.changes = make([][]byte, 0, len(p.changes))
	it := txn.NewIterator(badger.IteratorOptions{Prefix: named(kindBatch, doc)})
	defer it.Close()
	for it.Seek(batchKey(doc, from)); it.Valid() && p.next <= last && p.size < pageSize; it.Next() {
		// This engine's positions are consecutive, so a gap is a loss.
		at := positionOf(it.Item().Key())
		if at > p.next {
			p.batches = append(p.batches, store.Batch{Position: p.next, Damaged: true})
		}
		if at < p.next || at > last {
			break
		}
		packed, err := contents(txn, doc, it.Item(), p.keep)
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return err
		}
		batch := store.Batch{Position: at, Damaged: true}
		if err == nil {
			batch = p.unpack(at, packed)
		}
		p.batches, p.size, p.next = append(p.batches, batch), p.size+len(packed), at+1
	}
	return nil
}

// unpack is store.UnpackBatch, with one slice of changes for the whole page.
func (p *page) unpack(at store.Position, packed []byte) store.Batch {
	first := len(p.changes)
	changes, err := store.Unpack(p.changes, packed)
	if err != nil {
		return store.UnpackBatch(at, packed)
	}
	p.changes = changes
	return store.Batch{Position: at, Changes: slices.Clip(changes[first:])}
}

// keep copies value into a slab. Slabs start small, as most documents are.
func (p *page) keep(value []byte) []byte {
	if len(value) > cap(p.slab)-len(p.slab) {
		p.slab = make([]byte, 0, max(len(value), min(2*cap(p.slab), slabSize)))
	}
	start := len(p.slab)
	p.slab = append(p.slab, value...)
	return p.slab[start:]
}

// End is the position of the log's last batch, or zero.
func (s *Store) End(ctx context.Context, doc docid.ID) (end store.Position, err error) {
	err = s.view(ctx, func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.IteratorOptions{Prefix: named(kindBatch, doc), Reverse: true})
		defer it.Close()
		if it.Seek(batchKey(doc, math.MaxUint64)); it.Valid() {
			end = positionOf(it.Item().Key())
		}
		return nil
	})
	return end, err
}

// Docs lists the documents that have a batch, with one seek for each.
func (s *Store) Docs(ctx context.Context) (docs []docid.ID, err error) {
	err = s.view(ctx, func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.IteratorOptions{Prefix: []byte{kindBatch}})
		defer it.Close()
		for it.Rewind(); it.Valid(); it.Seek(batchKey(docs[len(docs)-1], math.MaxUint64)) {
			docs = append(docs, docOf(it.Item().Key()))
		}
		return nil
	})
	return docs, err
}

// keysUnder lists the keys that start with prefix.
func keysUnder(txn *badger.Txn, prefix []byte) (keys [][]byte) {
	it := txn.NewIterator(badger.IteratorOptions{Prefix: prefix})
	defer it.Close()
	for it.Rewind(); it.Valid(); it.Next() {
		keys = append(keys, it.Item().KeyCopy(nil))
	}
	return keys
}
