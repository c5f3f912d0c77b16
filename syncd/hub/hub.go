// Package hub holds the server's open documents. It keeps each one's graph of
// changes, never its contents. Every change is checked, stored durably, and only
// then published to the document's subscribers: pipeline.go has these steps.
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
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// These errors are about a document. Any other error from [Subscription.Receive]
// is the fault of the message.
var (
	// ErrStorage is temporary: the peer should send the change again later.
	ErrStorage = errors.New("the server cannot store changes just now")
	// ErrDamaged is an ErrStorage that concerns one document, and lasts until it heals.
	ErrDamaged error = damagedError{}
	// ErrDeleted is permanent.
	ErrDeleted = errors.New("the room was deleted")
)

type damagedError struct{}

func (damagedError) Unwrap() error { return ErrStorage }

func (damagedError) Error() string {
	return "the server's copy of this document is damaged: it heals when someone who has it opens it, or when the operator restores a backup"
}

// PublicError turns a store's failure into an ErrStorage that peers may see. It
// names a full disk and no other cause, since those may hold paths and addresses.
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
	// RoomChanged is called for each batch that is stored in an open room. It must not block.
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

	suspects suspects
	pressure pressure
}

// New starts a hub.
func New(config Config) *Hub {
	h := &Hub{config: config, docs: map[docid.ID]*Document{}, suspects: suspects{docs: map[docid.ID]suspect{}}}
	h.ctx, h.stop = context.WithCancel(context.Background())
	h.metrics = newMetrics(config.Metrics, h.Len, h.suspects.countDamaged)
	if err := config.Store.Watch(h.ctx, store.DamagePrefix, h.suspects.reported); err != nil {
		config.Logger.Warn("reports of damage will be seen only at the next start", zap.Error(err))
	}
	for _, chore := range []func(){h.evict, h.snapshotQuietDocuments, h.inspectSuspects} {
		h.every(min(config.Linger, time.Second), chore)
	}
	return h
}

// every calls do now, and then once in each period until the hub closes.
func (h *Hub) every(period time.Duration, do func()) {
	h.workers.Go(func() {
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for {
			do()
			select {
			case <-h.ctx.Done():
				return
			case <-ticker.C:
			}
		}
	})
}

// Open returns a document, loaded however long that takes. One that was never
// written is empty. The caller must [Document.Release] it.
func (h *Hub) Open(ctx context.Context, id docid.ID) (*Document, error) {
	for {
		// Loading a room finishes any redaction, and the new history is then loaded.
		if d, err := h.open(ctx, id); !errors.Is(err, redaction.ErrRewritten) {
			return d, err
		}
	}
}

func (h *Hub) open(ctx context.Context, id docid.ID) (*Document, error) {
	d := h.use(id)
	if d == nil {
		return nil, ErrStorage
	}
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

// use counts one more user of a document, and starts loading it if it is not in
// memory. It returns nil instead once the hub has closed.
func (h *Hub) use(id docid.ID) *Document {
	h.mu.Lock()
	defer h.mu.Unlock()
	d := h.docs[id]
	if d == nil {
		if h.ctx.Err() != nil {
			return nil
		}
		d = newDocument(h, id)
		h.docs[id] = d
		h.workers.Go(d.load)
	}
	d.users++
	return d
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

// hold returns the documents that match, which the caller must release. It calls
// match under the hub's lock.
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
// under way stays, so that whoever opens it next cannot miss that batch. An empty
// one does not linger: a peer can name any number of them.
func (h *Hub) evict() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, d := range h.docs {
		if d.users == 0 && d.unstored.Load() == 0 && (time.Since(d.released) >= h.config.Linger || d.size.Load() == 0) {
			h.remove(d)
		}
	}
}

// remove takes d out of the table, if it is still there. The caller holds h.mu.
func (h *Hub) remove(d *Document) {
	if h.docs[d.id] != d {
		return
	}
	delete(h.docs, d.id)
	h.workers.Go(func() {
		<-d.loaded
		if d.storeLog != nil {
			d.storeLog.Close()
		}
	})
}

// Flush waits until every change taken so far is stored, and the subscribers that
// have news have been told so.
func (h *Hub) Flush(ctx context.Context) {
	for _, d := range h.hold(func(*Document) bool { return true }) {
		_ = d.awaitStored(ctx, 0) // The subscribers are told of a failure.
		d.wakeAgain()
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
