package badgerstore

import (
	"github.com/dgraph-io/badger/v4"
)

// write is one job for the committer: a batch for a log, or else a task.
type write struct {
	// size bounds what the write adds to a transaction.
	size int
	appended
	task *task
	// err is the outcome. A write that is queued with one only reports it.
	err error
}

// task is a write whose caller waits for it.
type task struct {
	// stage adds to the transaction. It may refuse, but only before it has added
	// anything. revision is higher than that of any earlier write.
	stage func(txn *badger.Txn, revision uint64) error
	// committed, if set, runs in the committer once the write is on disk.
	committed func() error
	// urgent lets a small write through on a nearly full disk.
	urgent bool
	done   chan error
}

const (
	// maxGroup leaves room for one more write under Badger's limit on a
	// transaction, which is 15% of the memtable.
	maxGroup = 128 << 10
	// entryOverhead covers a key and Badger's bookkeeping for it.
	entryOverhead = 256
)

// enqueue hands a write to the committer. The caller holds s.mu.
func (s *Store) enqueue(w write) {
	s.queue = append(s.queue, w)
	s.queued.Signal()
}

// await queues a task and waits for its outcome. The caller must be counted in
// s.writers. It takes no context: a commit is short, and cannot be called back.
func (s *Store) await(size int, t task) error {
	t.done = make(chan error, 1)
	s.mu.Lock()
	s.enqueue(write{size: size + entryOverhead, task: &t})
	s.mu.Unlock()
	return <-t.done
}

// perform is await for a caller that is not yet among the writers.
func (s *Store) perform(size int, t task) error {
	if err := s.enter(); err != nil {
		return err
	}
	defer s.writers.Done()
	return s.await(size, t)
}

// commitQueued is the committer: the one goroutine that writes.
func (s *Store) commitQueued() {
	var taken []write
	for {
		s.mu.Lock()
		for len(s.queue) == 0 && !s.drained {
			s.queued.Wait()
		}
		taken, s.queue = s.queue, taken[:0]
		s.mu.Unlock()
		if len(taken) == 0 {
			return
		}
		for rest := taken; len(rest) > 0; {
			n, size := 0, 0
			for ; n < len(rest) && size < maxGroup; n++ {
				size += rest[n].size
			}
			s.commit(rest[:n], size)
			s.report(rest[:n])
			rest = rest[n:]
		}
		clear(taken)
	}
}

// commit stores a group of writes with one sync, and sets each write's outcome.
func (s *Store) commit(group []write, size int) {
	if s.broken.Load() == nil {
		if err := s.stageAndSync(group, size); err != nil {
			s.fail(err)
		}
	}
	if broken := s.broken.Load(); broken != nil {
		for i := range group {
			w := &group[i]
			if w.err = *broken; w.task == nil {
				w.undo(w.err)
			}
		}
	}
}

func (s *Store) stageAndSync(group []write, size int) error {
	refusal := s.disk.admit(size)
	revision := s.durable.Load()
	txn := s.db.NewTransactionAt(revision, true)
	defer txn.Discard()
	s.accessLines = s.accessLines[:0]
	var staged, stagedTask bool
	for i := range group {
		w := &group[i]
		revision++
		if w.err == nil {
			if w.err = refusal; refusal != nil && w.task != nil && w.task.urgent {
				w.err = s.disk.admitUrgent(flushSpace)
			}
		}
		if w.task == nil {
			w.err = w.stage(txn, w.err)
		} else if w.err == nil {
			w.err = recovering(func() error { return w.task.stage(txn, revision) })
			stagedTask = stagedTask || w.err == nil
		}
		staged = staged || w.err == nil
	}
	if !staged {
		return nil
	}
	// Compaction may drop all that a task wrote, such as a deletion. This key stays,
	// so the files always hold the highest version that was acknowledged.
	if stagedTask {
		if err := txn.Set([]byte{kindClock}, nil); err != nil {
			return err
		}
	}
	if err := txn.CommitAt(revision, nil); err != nil || s.broken.Load() != nil {
		return err
	}
	if err := s.syncAccess(); err != nil {
		return err
	}
	if stagedTask {
		s.remembered.changedAt.Store(revision)
	}
	s.acknowledged.set(revision)
	s.durable.Store(revision)
	s.unmapper.touched.Add(int64(size))
	return nil
}

// report tells each writer its outcome, in the order queued.
func (s *Store) report(group []write) {
	for i := range group {
		w := &group[i]
		if w.task == nil {
			w.report(w.err)
			continue
		}
		if w.err == nil && w.task.committed != nil {
			w.err = w.task.committed()
		}
		w.task.done <- w.err
	}
}
