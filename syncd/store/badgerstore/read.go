package badgerstore

import (
	"context"
	"fmt"
	"math"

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
	for from = max(from, 1); from <= last; from += store.Position(len(p.batches)) {
		if err := s.view(ctx, func(txn *badger.Txn) error { return p.read(txn, doc, from, last) }); err != nil {
			return fmt.Errorf("read document %s: %w", doc, err)
		}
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
	size    int
	slab    []byte
	changes [][]byte
}

func (p *page) read(txn *badger.Txn, doc docid.ID, from, last store.Position) error {
	p.batches, p.size = p.batches[:0], 0
	p.changes = make([][]byte, 0, len(p.changes))
	it := txn.NewIterator(badger.IteratorOptions{Prefix: named(kindBatch, doc)})
	defer it.Close()
	for it.Seek(batchKey(doc, from)); it.Valid() && from <= last && p.size < pageSize; it.Next() {
		if positionOf(it.Item().Key()) != from {
			return store.ErrDamaged
		}
		packed, err := contents(txn, doc, it.Item(), p.keep)
		if err != nil {
			return err
		}
		first := len(p.changes)
		if p.changes, err = store.Unpack(p.changes, packed); err != nil {
			return err
		}
		p.batches = append(p.batches, store.Batch{Position: from, Changes: p.changes[first:len(p.changes):len(p.changes)]})
		p.size += len(packed)
		from++
	}
	return nil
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
