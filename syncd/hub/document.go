package hub

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Document is an open document. It is safe for concurrent use.
type Document struct {
	hub    *Hub
	id     wire.DocumentID
	isRoom bool

	// The hub's lock guards these two.
	users    int
	released time.Time

	loaded chan struct{}
	stored store.Log // set before loaded is closed
	inbox  inbox
	// unstored counts the bytes of changes that are checked but not yet durable.
	unstored atomic.Int64
	// subscribers is replaced, never changed, so that relays take no lock.
	subscribers atomic.Pointer[[]*Subscription]
	snapshots   snapshots
	turn        chan struct{} // held by Whole

	mu sync.Mutex
	// checked holds every accepted change; log, only those that are durable.
	// Peers are told of the log alone: they show "saved" when they see their heads.
	checked *check.Document
	log     *protocol.Log
	places  []place // by rank
	recent  recent
	// behind counts the subscribers that were woken and have not yet sent.
	behind   int
	appended time.Time     // of a change that is being timed
	progress chan struct{} // if not nil, closed at the next publication
	err      error
}

// place is where the store keeps a change.
type place struct {
	record           store.Position
	size, recordSize uint32
}

func newDocument(h *Hub, id wire.DocumentID) *Document {
	d := &Document{hub: h, id: id, isRoom: id.IsRoom(), loaded: make(chan struct{}), turn: make(chan struct{}, 1)}
	rules := check.Plain
	if d.isRoom {
		rules = check.Room
	}
	d.checked = check.New(rules, h.config.Limits)
	d.log = protocol.NewLog(d.checked.Graph())
	d.subscribers.Store(new([]*Subscription))
	return d
}

func (d *Document) load() {
	defer close(d.loaded)
	stored, err := d.hub.config.Store.Follow(d.hub.ctx, store.DocID(d.id), follower{d}, func(data []byte) { d.relay(nil, data) })
	if err != nil {
		d.lose(err)
		return
	}
	d.stored = stored
	d.mu.Lock()
	d.drain()
	d.inbox.live.Store(true)
}

// accept is the first half of a change's road. It checks the changes that offer
// passes to add, and appends those that pass to the store's log as one record.
// [Document.publish] is the second half. The lock is held.
func (d *Document) accept(offer func(add func(*change.Change) (history.Index, error)) error) error {
	if d.err != nil {
		return d.err
	}
	var record [][]byte
	size := 0
	err := offer(func(c *change.Change) (history.Index, error) {
		if record == nil {
			if err := d.hub.config.Store.Ready(); err != nil {
				return 0, Outline(err)
			}
		}
		i, err := d.checked.Add(c)
		if err == nil {
			record, size = append(record, c.Raw), size+len(c.Raw)
		}
		return i, err
	})
	// What passed before a refusal is valid and in the graph, so it is stored too.
	if record != nil {
		if d.unstored.Add(int64(size)) == int64(size) {
			d.appended = time.Now()
		}
		d.stored.Append(record)
	}
	return err
}

// errOverruled is this node losing a race to another.
var errOverruled = errors.New("another node stored a conflicting change first")

// publish makes a durable record known. The log's order decides between changes
// that exclude each other, exactly as it will at every later load. The lock is held.
func (d *Document) publish(record store.Record) error {
	graph, recordSize := d.checked.Graph(), uint32(sizeOf(record))
	for _, raw := range record.Changes {
		c, err := change.Parse(raw)
		if err != nil {
			return fmt.Errorf("record %d is damaged: %w", record.Position, err)
		}
		i, ours := graph.Find(c.Hash)
		if _, twice := d.log.Find(c.Hash); twice || !d.log.Has(c.Deps) {
			continue
		}
		if ours {
			d.unstored.Add(-int64(len(raw)))
			d.hub.metrics.stored(len(raw), &d.appended)
		} else if i, err = d.checked.Replay(c); err != nil {
			if graph.Len() > d.log.Len() {
				// It may be one of our own unstored changes that excludes it.
				return errOverruled
			}
			continue
		}
		if len(*d.subscribers.Load()) > 0 {
			d.recent.add(d.log.Len(), raw)
		}
		d.log.Publish(i)
		d.places = append(d.places, place{record: record.Position, size: uint32(len(raw)), recordSize: recordSize})
		d.snapshots.grow(len(raw))
	}
	if d.isRoom && d.inbox.live.Load() {
		d.hub.config.RoomChanged(store.DocID(d.id), record.Position)
	}
	return nil
}

// Add takes changes, in causal order, down the same road as a peer's, and returns
// once they are durable.
func (d *Document) Add(ctx context.Context, changes [][]byte) error {
	d.mu.Lock()
	err := d.accept(func(add func(*change.Change) (history.Index, error)) error {
		for _, raw := range changes {
			c, err := change.Parse(raw)
			if err == nil {
				_, err = add(c)
			}
			if err != nil && !errors.Is(err, history.ErrDuplicate) {
				return err
			}
		}
		return nil
	})
	d.mu.Unlock()
	if err != nil {
		return err
	}
	return d.await(ctx, 0)
}

// await waits until at most this many bytes are unstored.
func (d *Document) await(ctx context.Context, most int64) error {
	for {
		d.mu.Lock()
		if err := d.err; err != nil || d.unstored.Load() <= most {
			d.mu.Unlock()
			return err
		}
		if d.progress == nil {
			d.progress = make(chan struct{})
		}
		progress := d.progress
		d.mu.Unlock()
		select {
		case <-progress:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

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

// lose gives up a document whose graph may now be ahead of the store. Nothing
// unstored was acknowledged, so its peers send it again when they return.
func (d *Document) lose(cause error) {
	if errors.Is(cause, store.ErrErased) {
		d.fail(ErrDeleted)
		return
	}
	if d.hub.ctx.Err() == nil {
		d.hub.config.Logger.Warn("closing a document after a storage failure", zap.String("document", string(d.id)), zap.Error(cause))
	}
	d.fail(Outline(cause))
}

func (d *Document) fail(err error) {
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
