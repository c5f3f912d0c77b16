// Package hub holds the server's open documents. It keeps each one's graph of
// changes, never its contents, and takes every change down one road: check,
// store durably, then publish to the document's subscribers.
package hub

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Errors that end a document's use. Anything else from [Subscription.Receive]
// is the fault of the message.
var (
	// ErrStorage passes: opening the document again may work.
	ErrStorage = errors.New("the server cannot store changes just now")
	ErrDeleted = errors.New("the room was deleted")
)

// PublicError is a store's failure as peers may hear it: an ErrStorage that names a
// full disk and no other cause, since those may hold paths and addresses.
func PublicError(cause error) error {
	if errors.Is(cause, store.ErrDiskFull) {
		return fmt.Errorf("%w: %w", ErrStorage, store.ErrDiskFull)
	}
	return ErrStorage
}

// Config is what a [Hub] needs.
type Config struct {
	Store  store.Store
	Limits check.Limits
	// Linger is how long a document that nobody uses stays in memory.
	Linger time.Duration
	// Save turns a document's changes into one saved document.
	Save func(ctx context.Context, changes Changes) ([]byte, error)
	// RoomChanged hears of each record stored in an open room. It must not block.
	RoomChanged func(room docid.ID, end store.Position)
	Logger      *zap.Logger
	Metrics     prometheus.Registerer
}

// Hub is safe for concurrent use. Documents share no lock but the one that
// guards the table of them, so a busy one does not hold up the others.
type Hub struct {
	config  Config
	metrics metrics
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	mu   sync.Mutex
	docs map[docid.ID]*Document
}

// New starts a hub.
func New(config Config) *Hub {
	h := &Hub{config: config, docs: map[docid.ID]*Document{}}
	h.ctx, h.stop = context.WithCancel(context.Background())
	h.metrics = newMetrics(config.Metrics, h.Len)
	h.every(min(config.Linger, time.Second), h.evict)
	h.every(min(config.Linger, time.Second), h.snapshotQuiet)
	return h
}

func (h *Hub) every(period time.Duration, do func()) {
	h.workers.Go(func() {
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for {
			select {
			case <-h.ctx.Done():
				return
			case <-ticker.C:
				do()
			}
		}
	})
}

// Open returns a document, loaded however long that takes. One that was never
// written is empty. The caller must [Document.Release] it.
func (h *Hub) Open(ctx context.Context, id docid.ID) (*Document, error) {
	h.mu.Lock()
	d := h.docs[id]
	if d == nil {
		if h.ctx.Err() != nil {
			h.mu.Unlock()
			return nil, ErrStorage
		}
		d = newDocument(h, id)
		h.docs[id] = d
		h.workers.Go(d.load)
	}
	d.users++
	h.mu.Unlock()

	select {
	case <-d.loaded:
	case <-ctx.Done():
		d.Release()
		return nil, ctx.Err()
	}
	if err := d.Err(); err != nil {
		d.Release()
		return nil, err
	}
	return d, nil
}

// Release gives back a document from [Hub.Open].
func (d *Document) Release() {
	d.hub.mu.Lock()
	defer d.hub.mu.Unlock()
	d.users--
	d.released = time.Now()
}

// Len is the number of documents in memory.
func (h *Hub) Len() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.docs)
}

// hold returns the documents that match, counted as in use. match runs under the hub's lock.
func (h *Hub) hold(match func(*Document) bool) []*Document {
	h.mu.Lock()
	defer h.mu.Unlock()
	var held []*Document
	for _, d := range h.docs {
		if match(d) {
			d.users++
			held = append(held, d)
		}
	}
	return held
}

// evict drops the documents that nobody has used for a while. One with an append
// under way stays, so that whoever opens it next cannot miss that record. An empty
// one does not linger: a peer can name any number of them.
func (h *Hub) evict() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, d := range h.docs {
		if d.users == 0 && d.unstored.Load() == 0 && (time.Since(d.released) >= h.config.Linger || d.snapshots.size.Load() == 0) {
			h.remove(d)
		}
	}
}

// remove takes d out of the table, if it is still there. The hub's lock is held.
func (h *Hub) remove(d *Document) {
	if h.docs[d.id] != d {
		return
	}
	delete(h.docs, d.id)
	h.workers.Go(func() {
		<-d.loaded
		if d.stored != nil {
			d.stored.Close()
		}
	})
}

// Flush waits until every change taken so far is stored, and the subscribers that
// have news have been told so.
func (h *Hub) Flush(ctx context.Context) {
	for _, d := range h.hold(func(*Document) bool { return true }) {
		_ = d.await(ctx, 0) // the subscribers are told of a failure
		d.remind()
		d.Release()
	}
}

// Close stops the hub. Its documents must be out of use.
func (h *Hub) Close() {
	h.stop()
	h.mu.Lock()
	for _, d := range h.docs {
		h.remove(d)
	}
	h.mu.Unlock()
	h.workers.Wait()
}
