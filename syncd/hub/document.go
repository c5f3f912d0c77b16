package hub

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/paged"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Document is an open document. It is safe for concurrent use.
type Document struct {
	hub    *Hub
	id     docid.ID
	isRoom bool

	// The hub's lock guards these two.
	users    int
	released time.Time

	// loaded is closed when loading has ended, well or not.
	loaded chan struct{}
	// live is true once the whole stored log has been published.
	live     atomic.Bool
	storeLog store.Log // It is set before loaded is closed.
	inbox    inbox
	// size counts the bytes of the published changes, and unstored those of the
	// changes that are checked but not yet durable.
	size, unstored atomic.Int64
	// subscribers is replaced, never changed, so that relays take no lock.
	subscribers atomic.Pointer[[]*Subscription]
	snapshots   snapshots
	// jobSlot is held while WithAllChanges runs.
	jobSlot chan struct{}

	// mu guards the rest.
	mu sync.Mutex
	// checked holds every change that passed the check, and log only those that are
	// durable. Peers are told of the log alone: they show "saved" when they see
	// their heads.
	checked *check.Document
	log     *protocol.Log
	// guard checks the entries of a room, and knows of the same changes as checked.
	guard   room.Guard
	pending []pendingChange
	// places says where the store keeps each published change, by rank.
	places paged.List[protocol.Rank, place]
	recent recent
	// end is the position of the last batch that was published.
	end     store.Position
	checker *integrity.Checker
	// acceptedDamage is the position up to which the operator has accepted damage.
	acceptedDamage store.Position
	// dueCount counts the subscribers that have been woken and have not yet called Next.
	dueCount int
	// timedFrom is when the change that is being timed was appended, or zero.
	timedFrom time.Time
	// progress, if not nil, is closed when more has been published.
	progress chan struct{}
	err      error
}

func newDocument(h *Hub, id docid.ID) *Document {
	d := &Document{hub: h, id: id, isRoom: id.IsRoom(), loaded: make(chan struct{}), jobSlot: make(chan struct{}, 1)}
	rules := check.Plain
	if d.isRoom {
		rules = check.Room
	}
	d.checked = check.New(rules, h.config.Limits)
	d.log = protocol.NewLog(d.checked.Graph())
	d.checker = integrity.NewChecker(published{d})
	d.subscribers.Store(new([]*Subscription))
	return d
}

// load follows the document's log, and publishes all that it holds.
func (d *Document) load() {
	defer close(d.loaded)
	storeLog, err := d.hub.config.Store.Follow(d.hub.ctx, d.id, follower{d}, func(data []byte) { d.relay(nil, data) })
	if err == nil {
		d.storeLog = storeLog
		d.publishAndWake(waitForLock)
		d.live.Store(true)
		err = d.reportDamage()
	}
	if err != nil {
		d.drop(err)
	}
}

// awaitStored waits until at most this many bytes are unstored.
func (d *Document) awaitStored(ctx context.Context, most int64) error {
	for {
		progress, err := d.nextProgress(most)
		if progress == nil {
			return err
		}
		select {
		case <-progress:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// nextProgress returns no channel if awaitStored has nothing to wait for.
func (d *Document) nextProgress(most int64) (<-chan struct{}, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err != nil || d.unstored.Load() <= most {
		return nil, d.err
	}
	if d.progress == nil {
		d.progress = make(chan struct{})
	}
	return d.progress, nil
}

// signalProgress wakes the callers of awaitStored. The caller holds d.mu.
func (d *Document) signalProgress() {
	if d.progress != nil {
		close(d.progress)
		d.progress = nil
	}
}

// Err says why the document can no longer be used, and is nil until then.
func (d *Document) Err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.err
}

// drop takes out of memory a document whose graph may no longer match the store.
// Nothing unstored was acknowledged, so its peers send it again when they return.
func (d *Document) drop(cause error) {
	err := PublicError(cause)
	if errors.Is(cause, store.ErrErased) {
		err = ErrDeleted
	} else if errors.Is(cause, redaction.ErrRewritten) {
		err = redaction.ErrRewritten
	} else if d.hub.ctx.Err() == nil {
		d.hub.config.Logger.Warn("closing a document after a storage failure", zap.String("document", string(d.id)), zap.Error(cause))
	}
	d.hub.mu.Lock()
	d.hub.remove(d)
	d.hub.mu.Unlock()

	d.mu.Lock()
	d.err = err
	d.signalProgress()
	subscribers := d.subscribers.Swap(new([]*Subscription))
	d.mu.Unlock()
	for _, s := range *subscribers {
		s.subscriber.Dropped(err)
	}
}
