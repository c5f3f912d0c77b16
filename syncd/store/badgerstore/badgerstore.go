// Package badgerstore is the single server's storage engine, on Badger.
//
// One goroutine makes every write. It commits whatever queued during the last
// disk sync as one transaction, so documents share syncs and nobody waits for a
// timer. Readers see the database as of the last commit that reached the disk.
package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/internal/audience"
)

// Options are the engine's settings. The zero value is ready to use.
type Options struct {
	Logger *zap.Logger

	// freeSpace stands in for the file system's answer in tests.
	freeSpace func(dir string) (int64, error)
}

// Store implements store.Store in one folder, which it keeps locked.
type Store struct {
	db     *badger.DB
	lock   io.Closer
	disk   *disk
	logger *zap.Logger

	// durable is the timestamp of the last commit on disk. Badger shows a write
	// before it has synced it, so nothing may be read at a later one.
	durable atomic.Uint64
	// broken holds the first failed commit. The state of Badger's log is then
	// unknown, so nothing more is written until a restart has replayed it.
	broken atomic.Pointer[error]
	// reading is held by readers, briefly and never across a callback. Badger
	// keeps an erased file for as long as somebody reads it.
	reading  sync.RWMutex
	released bool // guarded by reading
	// maintenance keeps erasure and value log collection apart.
	maintenance sync.Mutex

	mu     sync.Mutex
	queued *sync.Cond
	queue  []write
	tails  map[docid.ID]*tail
	// closing turns callers away; drained then ends the committer.
	closing, drained bool

	watchers  audience.Audience[store.Value]
	listeners audience.Audience[[]byte]

	writers    sync.WaitGroup // calls that may still queue a write
	background sync.WaitGroup
	stop       context.CancelFunc
}

var _ store.Store = (*Store)(nil)

// Open opens the store in dir, and makes it if there is none.
func Open(dir string, o Options) (_ *Store, err error) {
	if o.Logger == nil {
		o.Logger = zap.NewNop()
	}
	if o.freeSpace == nil {
		o.freeSpace = freeSpace
	}
	s := &Store{logger: o.Logger, tails: map[docid.ID]*tail{}}
	s.queued = sync.NewCond(&s.mu)
	if s.lock, err = claimFolder(dir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.lock.Close()
		}
	}()
	if s.disk, err = openDisk(dir, o.freeSpace, o.Logger); err != nil {
		return nil, err
	}
	if s.db, err = badger.OpenManaged(tuned(dir).WithLogger(badgerLogger{s})); err != nil {
		return nil, fmt.Errorf("open the data in %s: %w", dir, err)
	}
	s.durable.Store(s.db.MaxVersion())
	s.db.SetDiscardTs(s.durable.Load())
	s.disk.allowFor(s.db.Levels())

	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	s.background.Go(s.commitQueued)
	if err := s.dropUnfinished(ctx); err != nil {
		s.logger.Warn("could not clear unfinished writes", zap.Error(err))
	}
	s.background.Go(func() { s.collectPeriodically(ctx) })
	return s, nil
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
		WithDetectConflicts(false). // there is one writer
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
		// Only the sealed pieces of large values may reach the value log.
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
	s.released = true
	// Closing writes a table. With no room for it, Badger is left as a crash would
	// leave it, with every commit in its log.
	if err := s.disk.admitUrgent(flushSpace); err != nil {
		return errors.Join(err, s.lock.Close())
	}
	return errors.Join(s.db.Close(), s.lock.Close())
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
	if s.released {
		return store.ErrClosed
	}
	txn := s.db.NewTransactionAt(s.durable.Load(), false)
	defer txn.Discard()
	return read(txn)
}

func (s *Store) fail(cause error) {
	err := fmt.Errorf("a write to the disk failed: check the disk, then restart the server: %w", cause)
	if s.broken.CompareAndSwap(nil, &err) {
		s.logger.Error("refusing all writes", zap.Error(err))
	}
}

// badgerLogger passes on Badger's warnings and errors.
type badgerLogger struct{ s *Store }

func (l badgerLogger) Errorf(format string, args ...any) {
	// Badger only logs a failed sync of its value log, and lets the commit succeed.
	if strings.HasPrefix(format, "Error while curlf sync") {
		l.s.fail(fmt.Errorf(strings.TrimSpace(format), args...))
	}
	l.s.logger.Sugar().Errorf("badger: "+strings.TrimSpace(format), args...)
}

func (l badgerLogger) Warningf(format string, args ...any) {
	l.s.logger.Sugar().Warnf("badger: "+strings.TrimSpace(format), args...)
}

func (badgerLogger) Infof(string, ...any)  {}
func (badgerLogger) Debugf(string, ...any) {}
