package badgerstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dgraph-io/badger/v4"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Erase marks the document as erased, then rewrites the tables that hold any of
// it. Deleting its keys would leave the bytes there until some later compaction.
// Other writes wait during the rewrite.
func (s *Store) Erase(ctx context.Context, doc docid.ID) error {
	return s.erase(ctx, doc, named(kindValue, store.LabelKey(doc)))
}

// EraseLog is Erase, but it leaves the label.
func (s *Store) EraseLog(ctx context.Context, doc docid.ID) error { return s.erase(ctx, doc) }

// erase also drops the keys under any further prefixes.
func (s *Store) erase(ctx context.Context, doc docid.ID, prefixes ...[]byte) error {
	prefixes = append(prefixes, named(kindBatch, doc), named(kindSnapshot, doc), named(kindPiece, doc), named(kindUnfinished, doc))
	if err := s.enter(); err != nil {
		return err
	}
	defer s.writers.Done()
	s.maintenance.Lock()
	defer s.maintenance.Unlock()
	err := s.await(0, task{
		urgent: true,
		stage:  func(txn *badger.Txn, _ uint64) error { return txn.Set(named(kindErased, doc), nil) },
		committed: func() error {
			s.dropFollowers(doc)
			return s.scrub(prefixes)
		},
	})
	if err != nil {
		return fmt.Errorf("erase document %s: %w", doc, err)
	}
	s.collect(ctx, eagerDiscardRatio)
	return nil
}

func (s *Store) dropFollowers(doc docid.ID) {
	s.mu.Lock()
	var followers []*log
	if t := s.tails[doc]; t != nil {
		t.erased, followers = true, t.followers
	}
	s.mu.Unlock()
	for _, l := range followers {
		l.lose(store.ErrErased)
	}
}

// scrub removes what is under the prefixes from the files. It runs in the committer, since
// Badger refuses writes while it drops keys.
func (s *Store) scrub(prefixes [][]byte) error {
	// The memtable and level 0 are merged into the base level.
	need := int64(flushSpace)
	for _, level := range s.db.Levels() {
		if level.Level == 0 || level.IsBaseLevel {
			need += level.Size
		}
	}
	if err := cmp.Or(s.disk.admitUrgent(need), checkDescriptors(spareDescriptors)); err != nil {
		return err
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	s.db.SetDiscardTs(s.durable.Load())
	if err := s.db.DropPrefix(prefixes...); err != nil {
		if lacksDescriptors(err) {
			s.fail(err)
		}
		return err
	}
	// DropPrefix only logs a failure to rewrite level 0.
	return s.db.View(func(txn *badger.Txn) error {
		for _, prefix := range prefixes {
			if len(keysUnder(txn, prefix)) > 0 {
				return errors.New("its tables could not be rewritten: see the server's log")
			}
		}
		return nil
	})
}

func checkNotErased(txn *badger.Txn, doc docid.ID) error {
	switch _, err := get(txn, named(kindErased, doc)); {
	case err == nil:
		return store.ErrErased
	case errors.Is(err, store.ErrNotFound):
		return nil
	default:
		return err
	}
}

const (
	collectEvery = time.Minute
	// A value log file is rewritten once this share of it is dead.
	usualDiscardRatio = 0.5
	eagerDiscardRatio = 0.05
)

// collect gives back the space of replaced snapshots and erased documents in the
// value log, and lets compaction drop old versions. The caller holds s.maintenance.
func (s *Store) collect(ctx context.Context, discardRatio float64) {
	if s.broken.Load() != nil {
		return
	}
	s.reading.Lock()
	s.db.SetDiscardTs(s.durable.Load())
	s.reading.Unlock()
	s.disk.allowFor(s.db.Levels())
	for ctx.Err() == nil && s.broken.Load() == nil && s.disk.has(flushSpace+valueLogFileSize) && checkDescriptors(spareDescriptors) == nil {
		err := s.db.RunValueLogGC(discardRatio)
		switch {
		case err == nil:
			continue
		case lacksDescriptors(err):
			s.fail(err)
		case !errors.Is(err, badger.ErrNoRewrite):
			s.logger.Warn("could not collect the value log", zap.Error(err))
		}
		return
	}
}
