// Package badgerstore is the single server's storage engine, on Badger.
//
// One goroutine makes every write. It commits whatever queued during the last
// disk sync as one transaction, so documents share syncs and nobody waits for a
// timer. Readers see the database as of the last commit that reached the disk.
package badgerstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	lru "github.com/hashicorp/golang-lru/v2"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/internal/audience"
)

// Options are the engine's settings. The zero value is ready to use.
type Options struct {
	Logger *zap.Logger
	// AcceptLoss opens a folder that has lost acknowledged writes, with all that can
	// still be read of it.
	AcceptLoss bool

	// freeSpace stands in for the file system's answer in tests.
	freeSpace func(dir string) (int64, error)
}

// Store implements store.Store in one folder, which it keeps locked.
type Store struct {
	dir    string
	lock   io.Closer
	disk   *disk
	logger *zap.Logger
	// db is nil while Badger is closed. Whoever replaces it holds both reading and
	// maintenance, and does so only while the committer leaves it alone.
	db           *badger.DB
	damagedFiles int

	// Only the committer writes these.
	acknowledged acknowledged
	access       *os.File
	accessLines  []byte

	// durable is the version of the last commit on disk. Badger shows a write
	// before it has synced it, so nothing may be read at a later one.
	durable atomic.Uint64
	// broken holds the first failure of a commit. Nothing is written while it is set.
	broken atomic.Pointer[error]
	// reading is held by readers, briefly and never across a callback. Badger
	// keeps an erased file for as long as somebody reads it.
	reading sync.RWMutex
	// maintenance keeps erasure, value log collection and reopening apart.
	maintenance sync.Mutex
	remembered  remembered
	unmapper    unmapper

	mu     sync.Mutex
	queued *sync.Cond
	queue  []write
	tails  map[docid.ID]*tail
	// closing is true once Close refuses new calls, and drained once the last write is queued.
	closing, drained bool

	watchers  audience.Audience[store.Value]
	listeners audience.Audience[[]byte]

	writers    sync.WaitGroup // It counts the calls that may still queue a write.
	background sync.WaitGroup
	stop       context.CancelFunc
}

var _ store.Store = (*Store)(nil)

// Open opens the store in dir, and makes it if there is none. It first checks the
// files, and returns ErrLostWrites if they no longer hold all that was acknowledged.
func Open(dir string, o Options) (_ *Store, err error) {
	if o.freeSpace == nil {
		o.freeSpace = freeSpace
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Store{dir: dir, logger: cmp.Or(o.Logger, zap.NewNop()), tails: map[docid.ID]*tail{}, stop: stop}
	s.remembered.rows, _ = lru.New[string, rememberedRow](rememberedRooms) // It fails only for a size below one.
	s.queued = sync.NewCond(&s.mu)
	if s.lock, err = claimFolder(dir); err != nil {
		return nil, err
	}
	if s.disk, err = openDisk(dir, o.freeSpace, s.logger); err != nil {
		return nil, errors.Join(err, s.lock.Close())
	}
	if err := s.start(ctx, o.AcceptLoss); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) start(ctx context.Context, acceptLoss bool) error {
	found, err := s.verifyFiles(acceptLoss)
	if err != nil {
		return err
	}
	if err := s.openBadger(found.version); err != nil {
		return fmt.Errorf("open the data in %s (if it is damaged, restore a backup into an empty folder): %w", s.dir, err)
	}
	// The file starts at zero, since Badger may yet compact its highest version away.
	// The commit below sets it.
	if s.acknowledged, err = openAcknowledged(s.dir, 0); err != nil {
		return err
	}
	s.background.Go(s.commitQueued)
	if err := s.perform(0, task{urgent: true, stage: func(*badger.Txn, uint64) error { return nil }}); err != nil {
		return err
	}
	if err := s.openAccess(ctx); err != nil {
		return fmt.Errorf("check %s in %s: %w", accessFile, s.dir, err)
	}
	if err := s.reportSuspects(slices.Collect(maps.Keys(found.suspects))); err != nil {
		return err
	}
	if err := s.dropUnfinished(ctx); err != nil {
		s.logger.Warn("could not clear unfinished writes", zap.Error(err))
	}
	s.background.Go(func() { s.maintain(ctx) })
	return nil
}

// openBadger sets s.db, to nil if it fails. Later commits get versions above this one.
func (s *Store) openBadger(version uint64) error {
	s.db = nil
	db, err := badger.OpenManaged(tuned(s.dir).WithLogger(badgerLogger{s}))
	if err != nil {
		return err
	}
	s.db = db
	s.durable.Store(max(version, db.MaxVersion()))
	s.remembered.rows.Purge()
	db.SetDiscardTs(s.durable.Load())
	s.disk.allowFor(db.Levels())
	return nil
}

// maintain does the store's chores until ctx ends.
func (s *Store) maintain(ctx context.Context) {
	collecting, resuming := time.Tick(collectEvery), time.Tick(resumeEvery)
	for {
		select {
		case <-ctx.Done():
			return
		case <-resuming:
			s.resume(ctx)
			s.unmapIfDue()
		case <-collecting:
			s.maintenance.Lock()
			s.collect(ctx, usualDiscardRatio)
			s.maintenance.Unlock()
		}
	}
}

const (
	memTableSize     = 2 << 20
	valueLogFileSize = 8 << 20
)

// tuned gives Badger's settings. Its defaults suit a database with gigabytes of
// memory; small tables also keep erasure short and the disk's headroom low.
func tuned(dir string) badger.Options {
	return badger.DefaultOptions(dir).
		WithSyncWrites(true).
		WithDetectConflicts(false). // There is one writer.
		WithMetricsEnabled(false).
		WithMemTableSize(memTableSize).
		WithNumMemtables(2).
		WithNumCompactors(2).
		WithNumLevelZeroTables(3).
		WithNumLevelZeroTablesStall(6).
		WithBaseLevelSize(4 << 20).
		// A compaction holds several tables in memory at once.
		WithBaseTableSize(512 << 10).
		// Uncompressed tables are read in place, through the system's page cache.
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithBlockSize(16 << 10).
		// Only the encrypted pieces of large values may reach the value log.
		WithValueThreshold(maxInline + 1024).
		WithValueLogFileSize(valueLogFileSize).
		WithVerifyValueChecksum(true)
}

// Ready is nil while writes can be stored.
func (s *Store) Ready() error {
	s.mu.Lock()
	closing := s.closing
	s.mu.Unlock()
	if closing {
		return store.ErrClosed
	}
	if err := s.broken.Load(); err != nil {
		return *err
	}
	return s.disk.admit(0)
}

// Close stores what is queued and unlocks the folder.
func (s *Store) Close() error {
	s.mu.Lock()
	again := s.closing
	s.closing = true
	s.mu.Unlock()
	if again {
		return nil
	}
	s.stop()
	s.writers.Wait()
	s.mu.Lock()
	s.drained = true
	s.queued.Signal()
	s.mu.Unlock()
	s.background.Wait()

	s.reading.Lock()
	defer s.reading.Unlock()
	var err error
	if s.db != nil {
		// Closing writes a table. With no room for it, Badger is left as a crash would
		// leave it, with every commit in its log.
		if err = s.disk.admitUrgent(flushSpace); err == nil {
			err = s.db.Close()
		}
		s.db = nil
	}
	if s.access != nil {
		err = errors.Join(err, s.access.Close())
	}
	return errors.Join(err, s.acknowledged.close(), s.disk.ballast.close(), s.lock.Close())
}

// enter counts the caller among the writers, unless the store is closing.
func (s *Store) enter() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return store.ErrClosed
	}
	s.writers.Add(1)
	return nil
}

// view reads what is on disk.
func (s *Store) view(ctx context.Context, read func(*badger.Txn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.reading.RLock()
	defer s.reading.RUnlock()
	if s.db == nil {
		return store.ErrClosed
	}
	txn := s.db.NewTransactionAt(s.durable.Load(), false)
	defer txn.Discard()
	err := recovering(func() error { return read(txn) })
	if broken := s.broken.Load(); broken != nil && errors.Is(err, store.ErrDamaged) {
		return *broken // Badger also panics once it has failed to make a log file.
	}
	return err
}
