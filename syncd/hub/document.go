package hub

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/protocol"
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

	loaded chan struct{}
	stored store.Log // set before loaded is closed
	inbox  inbox
	// unstored counts the bytes of changes that are checked but not yet durable.
	unstored atomic.Int64
	// subscribers is replaced, never changed, so that relays take no lock.
	subscribers atomic.Pointer[[]*Subscription]
	snapshots   snapshots
	turn        chan struct{} // held by WithAllChanges

	mu sync.Mutex
	// checked holds every accepted change; log, only those that are durable.
	// Peers are told of the log alone: they show "saved" when they see their heads.
	checked *check.Document
	log     *protocol.Log
	sent    []accepted // to the store, and not yet back
	places  []place    // by rank
	recent  recent
	// behind counts the subscribers that were woken and have not yet sent.
	behind   int
	appended time.Time     // of a change that is being timed
	progress chan struct{} // if not nil, closed at the next publication
	err      error
}

// accepted is a change that this node checked.
type accepted struct {
	raw   []byte
	index history.Index
}

// place is where the store keeps a change.
type place struct {
	record           store.Position
	size, recordSize uint32
}

func newDocument(h *Hub, id docid.ID) *Document {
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
	stored, err := d.hub.config.Store.Follow(d.hub.ctx, docid.ID(d.id), follower{d}, func(data []byte) { d.relay(nil, data) })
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
				return 0, PublicError(err)
			}
		}
		i, err := d.checked.Add(c)
		if err == nil {
			record, size = append(record, c.Raw), size+len(c.Raw)
			d.sent = append(d.sent, accepted{c.Raw, i})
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
func (d *Document) publish(record store.Batch) error {
	recordSize := uint32(sizeOf(record))
	for _, raw := range record.Changes {
		i, counts, err := d.identify(raw)
		if err != nil {
			return fmt.Errorf("record %d: %w", record.Position, err)
		} else if !counts {
			continue
		}
		if len(*d.subscribers.Load()) > 0 {
			d.recent.add(d.log.Len(), raw)
		}
		d.log.Publish(i)
		d.places = append(d.places, place{record: record.Position, size: uint32(len(raw)), recordSize: recordSize})
		d.snapshots.size.Add(int64(len(raw)))
	}
	if d.inbox.live.Load() {
		d.snapshots.grewAt.Store(time.Now().UnixNano())
	}
	if d.isRoom && d.inbox.live.Load() {
		d.hub.config.RoomChanged(docid.ID(d.id), record.Position)
	}
	return nil
}

// identify finds a stored change in the graph, or puts it there. One that is a
// repeat, or that an earlier one excludes, does not count.
func (d *Document) identify(raw []byte) (i history.Index, counts bool, err error) {
	if len(d.sent) > 0 && bytes.Equal(raw, d.sent[0].raw) {
		// Ours come back in order, which spares parsing them again.
		i, d.sent[0] = d.sent[0].index, accepted{}
		if d.sent = d.sent[1:]; len(d.sent) == 0 {
			d.sent = nil
		}
		return i, d.settle(i, raw), nil
	}
	c, err := change.Parse(raw)
	if err != nil {
		return 0, false, fmt.Errorf("it is damaged: %w", err)
	}
	graph := d.checked.Graph()
	if i, found := graph.Find(c.Hash); found {
		return i, d.settle(i, raw), nil
	}
	if !d.log.Has(c.Deps) {
		return 0, false, nil
	}
	if i, err = d.checked.Replay(c); err != nil && graph.Len() > d.log.Len() {
		// It may be one of our own unstored changes that excludes it.
		return 0, false, errOverruled
	}
	return i, err == nil, nil
}

// settle counts a change of the graph as stored, if the log awaits it.
func (d *Document) settle(i history.Index, raw []byte) bool {
	if !d.log.Awaits(i) {
		return false
	}
	d.unstored.Add(-int64(len(raw)))
	d.hub.metrics.stored(len(raw), &d.appended)
	return true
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
	d.fail(PublicError(cause))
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
