package badgerstore

import (
	"bytes"
	"context"
	"errors"

	"github.com/dgraph-io/badger/v4"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// PutSnapshot replaces the document's snapshot.
func (s *Store) PutSnapshot(_ context.Context, doc docid.ID, snapshot []byte) (err error) {
	if err := s.enter(); err != nil {
		return err
	}
	defer s.writers.Done()
	var large *largeValue
	if len(snapshot) > maxInline {
		if large, err = s.writePieces(doc, bytes.Clone(snapshot)); err != nil {
			return err
		}
	}
	return s.await(maxInline, task{stage: func(txn *badger.Txn, _ uint64) error {
		if err := checkNotErased(txn, doc); err != nil {
			return err
		}
		if err := dropSnapshotPieces(txn, doc); err != nil {
			return err
		}
		if large != nil {
			return large.stage(txn, named(kindSnapshot, doc))
		}
		return txn.Set(named(kindSnapshot, doc), snapshot)
	}})
}

func dropSnapshotPieces(txn *badger.Txn, doc docid.ID) error {
	item, err := get(txn, named(kindSnapshot, doc))
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil || item.UserMeta() != metaLarge {
		return err
	}
	old, err := readLarge(doc, item)
	if err != nil {
		return nil // A damaged snapshot must still be replaced. Its pieces stay until an erasure.
	}
	return deleteUnder(txn, old.key(kindPiece))
}

// Snapshot returns the document's snapshot, or store.ErrNotFound.
func (s *Store) Snapshot(ctx context.Context, doc docid.ID) (snapshot []byte, err error) {
	err = s.view(ctx, func(txn *badger.Txn) error {
		item, err := get(txn, named(kindSnapshot, doc))
		if err == nil {
			snapshot, err = contents(txn, doc, item, bytes.Clone)
		}
		return err
	})
	s.unmapper.touched.Add(int64(len(snapshot)))
	return snapshot, err
}
