package natsstore

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// log implements store.Log. One goroutine makes every call to its follower, and
// another, while there are batches to store, publishes them.
type log struct {
	s      *Store
	doc    docid.ID
	cursor *cursor
	// ctx ends when the follower is to hear no more.
	ctx    context.Context
	cancel context.CancelCauseFunc
	writer sync.WaitGroup
	secret secret // Only the writer uses it.

	// Store.mu guards the rest.
	queue           [][][]byte
	writing, closed bool
}

// Follow gives f the whole log, then each new batch.
func (s *Store) Follow(ctx context.Context, doc docid.ID, f store.Follower, heard func([]byte)) (store.Log, error) {
	l := &log{s: s, doc: doc, secret: secret{s: s, doc: doc}}
	l.ctx, l.cancel = context.WithCancelCause(s.ctx)
	readers := &secret{s: s, doc: doc}
	broadcasts := liveSubject(doc, partBroadcast)
	l.cursor = &cursor{
		stream: &s.logs,
		filter: docSubject(doc, partLog),
		previous: func(m *nats.Msg) (uint64, bool) {
			if m.Subject == broadcasts {
				heard(m.Data)
				return 0, false
			}
			return number(m, jetstream.LastSequenceHeader), true
		},
		deliver: func(m message) error {
			return s.visitBatches(l.ctx, readers, m, func(r store.Batch) error {
				if l.ctx.Err() == nil {
					f.Stored(r)
				}
				return nil
			})
		},
	}
	if err := l.cursor.subscribe(liveSubject(doc, "*")); err != nil {
		l.cancel(err)
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	s.mu.Lock()
	s.open[l] = struct{}{}
	s.mu.Unlock()

	// This is checked last, since an erasure from here on finds l among the open logs.
	err := l.cursor.catchUp(ctx)
	if erased := s.checkNotErased(ctx, doc); erased != nil {
		err = erased
	}
	if err == nil {
		err = l.start(f)
	}
	if err != nil {
		l.cursor.unsubscribe()
		l.Close()
		return nil, err
	}
	return l, nil
}

func (l *log) start(f store.Follower) error {
	l.s.mu.Lock()
	defer l.s.mu.Unlock()
	if l.s.closing {
		return store.ErrClosed
	}
	if l.ctx.Err() != nil {
		return context.Cause(l.ctx)
	}
	l.s.background.Go(func() {
		err := l.cursor.run(l.ctx)
		l.cursor.unsubscribe()
		if !errors.Is(err, store.ErrClosed) {
			l.end(err)
			f.Lost(err)
		}
	})
	return nil
}

func (l *log) Append(changes [][]byte) {
	s := l.s
	s.mu.Lock()
	defer s.mu.Unlock()
	if l.closed || s.closing {
		return
	}
	l.queue = append(l.queue, changes)
	if !l.writing {
		l.writing = true
		l.writer.Add(1)
		s.writers.Go(l.write)
	}
}

// write publishes what is queued. It has one message under way at a time, so none
// can pass one that fails; the batches that queue meanwhile share the next.
func (l *log) write() {
	defer l.writer.Done()
	s := l.s
	for batches := l.take(); batches != nil; batches = l.take() {
		header := nats.Header{batchesHeader: {strconv.Itoa(len(batches))}}
		sequence, err := s.publishBody(s.ctx, &l.secret, partLog, header, packBatches(batches))
		if err != nil {
			l.end(err)
		} else {
			l.cursor.expect(sequence)
		}
	}
}

// take returns the batches for one message, or nil when the writer is to stop.
func (l *log) take() [][][]byte {
	s := l.s
	space := s.pieceSize()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(l.queue) == 0 {
		l.queue, l.writing = nil, false
		l.forgetIfDone()
		return nil
	}
	n := 0
	for ; n < min(len(l.queue), batchesPerMessage); n++ {
		if space -= store.PackedSize(l.queue[n]) + batchOverhead; space < 0 && n > 0 {
			break
		}
	}
	batches := l.queue[:n:n]
	l.queue = l.queue[n:]
	return batches
}

func (l *log) Broadcast(data []byte) {
	_ = l.s.conn.Publish(liveSubject(l.doc, partBroadcast), data) // Delivery is not promised.
}

func (l *log) Close() {
	l.cancel(store.ErrClosed)
	l.s.mu.Lock()
	defer l.s.mu.Unlock()
	l.closed = true
	l.forgetIfDone()
}

// end drops what is queued. The follower is then told the cause.
func (l *log) end(cause error) {
	l.s.mu.Lock()
	defer l.s.mu.Unlock()
	l.closed, l.queue = true, nil
	l.forgetIfDone()
	l.cancel(cause)
}

// forgetIfDone removes a closed log that has nothing to store. The caller holds Store.mu.
func (l *log) forgetIfDone() {
	if l.closed && !l.writing {
		delete(l.s.open, l)
	}
}
