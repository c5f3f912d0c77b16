package badgerstore

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// tail is the end of a document's log, kept in memory while the document is
// followed or has queued batches. Store.mu guards it.
type tail struct {
	doc  docid.ID
	uses int
	// followers is replaced, never edited, so a copy can be walked with no lock.
	followers []*log
	// reported is the last position handed to the followers.
	reported store.Position

	// Only the committer uses these two. staged is the last position that it gave out.
	staged store.Position
	erased bool
}

// log implements store.Log.
type log struct {
	s        *Store
	tail     *tail
	follower store.Follower
	// start is the last position that Follow delivered itself.
	start store.Position
	// silent is set once the follower is to hear no more.
	silent atomic.Bool
	// failure is the error of the first append that failed. Only the committer uses it.
	failure error

	// Store.mu guards the rest.
	closed bool
	// backlog holds a large batch whose pieces are being written, and the batches
	// behind it.
	backlog [][][]byte
}

// Follow gives f the whole log, then each new batch. A single server has no
// other nodes to hear.
func (s *Store) Follow(ctx context.Context, doc docid.ID, f store.Follower, _ func([]byte)) (store.Log, error) {
	s.mu.Lock()
	t := s.tails[doc]
	if t == nil {
		t = &tail{doc: doc}
		s.tails[doc] = t
	}
	t.uses++
	s.mu.Unlock()

	l := &log{s: s, tail: t, follower: f}
	if err := l.catchUp(ctx); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// catchUp reads until the committer has reported nothing newer, and hands over to it.
func (l *log) catchUp(ctx context.Context) error {
	s, t := l.s, l.tail
	for {
		err := s.Read(ctx, t.doc, l.start+1, math.MaxUint64, func(r store.Batch) error {
			l.follower.Stored(r)
			l.start = r.Position
			return nil
		})
		if err != nil {
			return err
		}
		s.mu.Lock()
		attached := t.reported <= l.start
		if attached {
			t.followers = append(slices.Clip(t.followers), l)
		}
		s.mu.Unlock()
		// This is checked last, since an erasure from here on finds l among the followers.
		err = s.view(ctx, func(txn *badger.Txn) error { return checkNotErased(txn, t.doc) })
		if attached || err != nil {
			return err
		}
	}
}

func (l *log) Append(changes [][]byte) {
	s := l.s
	size := store.PackedSize(changes)
	s.mu.Lock()
	defer s.mu.Unlock()
	if l.closed || s.closing {
		return
	}
	l.tail.uses++
	if size <= maxInline && l.backlog == nil {
		s.enqueue(write{size: size + entryOverhead, appended: appended{log: l, changes: changes}})
		return
	}
	l.backlog = append(l.backlog, changes)
	if len(l.backlog) == 1 {
		s.writers.Go(l.writeBacklog)
	}
}

// writeBacklog queues each batch once its pieces are on disk. Other documents'
// batches are committed between the pieces.
func (l *log) writeBacklog() {
	s := l.s
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(l.backlog) > 0 {
		changes := l.backlog[0]
		size := store.PackedSize(changes)
		w := write{size: min(size, maxInline) + entryOverhead, appended: appended{log: l, changes: changes}}
		if size > maxInline {
			s.mu.Unlock()
			w.large, w.err = s.writePieces(l.tail.doc, store.Pack(make([]byte, 0, size), changes))
			s.mu.Lock()
		}
		s.enqueue(w)
		l.backlog[0] = nil
		l.backlog = l.backlog[1:]
	}
	l.backlog = nil
}

func (*log) Broadcast([]byte) {}

func (l *log) Close() {
	l.silent.Store(true)
	l.s.mu.Lock()
	defer l.s.mu.Unlock()
	if l.closed {
		return
	}
	l.closed = true
	l.tail.followers = slices.DeleteFunc(slices.Clone(l.tail.followers), func(other *log) bool { return other == l })
	l.s.release(l.tail)
}

// lose makes the follower's last call. Only the committer calls it.
func (l *log) lose(err error) {
	if !l.silent.Swap(true) {
		l.follower.Lost(err)
	}
}

// release ends one use of a tail. The caller holds s.mu.
func (s *Store) release(t *tail) {
	if t.uses--; t.uses == 0 {
		delete(s.tails, t.doc)
	}
}

// appended is a batch on its way through the committer.
type appended struct {
	log      *log
	changes  [][]byte
	large    *largeValue // It is set for a batch that was stored in pieces.
	position store.Position
}

// stage adds the batch to txn, unless it is refused or follows one that was.
func (a *appended) stage(txn *badger.Txn, refusal error) error {
	l, t := a.log, a.log.tail
	if t.erased {
		refusal = store.ErrErased
	}
	if l.failure == nil {
		l.failure = refusal
	}
	if l.failure != nil {
		return l.failure
	}
	a.position = max(t.staged, l.start) + 1
	key := batchKey(t.doc, a.position)
	if a.large != nil {
		l.failure = a.large.stage(txn, key)
	} else {
		l.failure = txn.Set(key, store.Pack(make([]byte, 0, store.PackedSize(a.changes)), a.changes))
	}
	if l.failure == nil {
		t.staged = a.position
	}
	return l.failure
}

// undo takes back a batch whose commit failed, so that its position is used again.
func (a *appended) undo(failure error) {
	a.log.failure = cmp.Or(a.log.failure, failure)
	a.log.tail.staged = a.log.tail.reported
}

func (a *appended) report(err error) {
	s, t := a.log.s, a.log.tail
	s.mu.Lock()
	if err == nil {
		t.reported = a.position
	}
	followers := t.followers
	s.release(t)
	s.mu.Unlock()
	if err != nil {
		a.log.lose(err)
		return
	}
	for _, l := range followers {
		if a.position > l.start && !l.silent.Load() {
			l.follower.Stored(store.Batch{Position: a.position, Changes: a.changes})
		}
	}
}
