package hub

// This file is the whole way of a change through the hub, in order:
//
//  1. Receive or Add takes it in.
//  2. checkAndAppend checks it, and appends it to the document's log in the store.
//  3. The store syncs it to disk, and hands it back through Stored.
//  4. publishAndWake publishes it. Only now may a peer be told of it.
//  5. The woken subscribers call Next for what to send. The sender's message
//     names the change among the server's heads, which is its acknowledgement.
//
// Changes that another node stored, and the whole log when a document is loaded,
// join at step 3.

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	// maxUnstored is how many bytes one document's writers may be ahead of the disk
	// before they are made to wait.
	maxUnstored = 1 << 20
	// maxInline is the size of the largest batch that is published on the store's
	// own goroutine.
	maxInline = 64 << 10
	// maxInMessage is the most bytes of changes that a subscriber is handed to copy
	// at once. It streams any more.
	maxInMessage = 32 << 10
)

// Step 1: take the change in.

// Receive takes the peer's sync message. It does not wait for the disk unless
// the document's writers are well ahead of it.
func (s *Subscription) Receive(ctx context.Context, m protocol.Message) error {
	d := s.doc
	d.mu.Lock()
	err := d.checkAndAppend(d.guard.Check, func(add addFunc) error {
		// A peer with a copy may heal a damaged document. A peer with none would take
		// the part that is left for the whole.
		if len(m.Heads) == 0 && d.damaged() {
			return ErrDamaged
		}
		return s.session.Receive(m, add)
	})
	s.hasSpoken = s.hasSpoken || err == nil
	due := err == nil && s.markDue()
	d.mu.Unlock()
	if due {
		s.subscriber.Answer()
	}
	if err == nil && len(m.Changes) > 0 && d.unstored.Load() > maxUnstored {
		return d.awaitStored(ctx, maxUnstored)
	}
	return err
}

// Add takes changes of the server's own, in causal order, and returns once they are
// durable. They are stored as one batch, so a crash leaves all of them or none.
// The caller has verified the signatures of their entries.
func (d *Document) Add(ctx context.Context, changes [][]byte) error {
	d.mu.Lock()
	err := d.checkAndAppend(nil, func(add addFunc) error {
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
	return d.awaitStored(ctx, 0)
}

// Step 2: check it, and append it to the log.

// addFunc checks a change, and puts it in the document's graph or refuses it.
type addFunc = func(*change.Change) (history.Index, error)

// pendingChange is a change that this node has appended, and not yet had back.
type pendingChange struct {
	raw   []byte
	index history.Index
}

// checkAndAppend checks each change that offer passes to add, and appends those
// that pass as one batch. A room's changes must also pass checkEntries, unless that
// is nil. The caller holds d.mu.
func (d *Document) checkAndAppend(checkEntries func(*change.Change) error, offer func(add addFunc) error) error {
	if d.err != nil {
		return d.err
	}
	var batch [][]byte
	size := 0
	err := offer(func(c *change.Change) (history.Index, error) {
		if batch == nil {
			if err := d.hub.config.Store.Ready(); err != nil {
				return 0, PublicError(err)
			}
		}
		i, err := d.checked.AddIf(c, checkEntries)
		if err == nil {
			d.noteEntries(c)
			batch, size = append(batch, c.Raw), size+len(c.Raw)
			d.pending = append(d.pending, pendingChange{c.Raw, i})
		}
		return i, err
	})
	// What passed before a refusal is valid and in the graph, so it is stored too.
	if batch != nil {
		if d.unstored.Add(int64(size)) == int64(size) {
			d.timedFrom = time.Now()
		}
		d.storeLog.Append(batch)
	}
	return err
}

// noteEntries tells the guard of a change that has joined the graph.
func (d *Document) noteEntries(c *change.Change) {
	if d.isRoom {
		d.guard.Note(c)
	}
}

// Step 3: the store hands it back, durable.

// inbox holds durable batches until the document's lock is free.
type inbox struct {
	mu      sync.Mutex
	batches []store.Batch
	// spare is an empty slice to use again. The document's lock guards it.
	spare []store.Batch
}

// put adds a batch, and reports whether the inbox was empty.
func (in *inbox) put(batch store.Batch) (first bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.batches = append(in.batches, batch)
	return len(in.batches) == 1
}

func (in *inbox) takeAll() (batches []store.Batch) {
	in.mu.Lock()
	defer in.mu.Unlock()
	batches, in.batches, in.spare = in.batches, in.spare, nil
	return batches
}

// follower is a Document as the store sees it. A last call may come while the hub
// closes, too late to join its workers, so these goroutines are not among them.
type follower struct{ *Document }

// Stored must never wait for the document's lock: checking a huge change holds it
// for a while, and every other document's commits would wait too.
func (d follower) Stored(batch store.Batch) {
	if !d.inbox.put(batch) {
		return // Whoever publishes the first batch takes this one too.
	}
	inline := batch.Size() <= maxInline || !d.live.Load()
	if !inline || !d.publishAndWake(ifLockIsFree) {
		go d.publishAndWake(waitForLock)
	}
}

func (d follower) Lost(err error) { go d.drop(err) }

// Step 4: publish it, and wake the subscribers.

const waitForLock, ifLockIsFree = true, false

// publishAndWake publishes the inbox, and wakes the subscribers that then have
// news. It returns false if it was not to wait, and the lock was taken.
func (d *Document) publishAndWake(wait bool) bool {
	var buffer [64]*Subscription
	if wait {
		d.mu.Lock()
	} else if !d.mu.TryLock() {
		return false
	}
	due := buffer[:0]
	err := d.publishInbox()
	if err == nil {
		d.signalProgress()
		due = d.appendDue(due)
	} else {
		// This is set at once, so that no later batch is published past the failure.
		d.err = ErrStorage
	}
	d.mu.Unlock()

	if err != nil {
		d.drop(err)
	}
	// The subscribers are called outside the lock, which they are about to want.
	for _, s := range due {
		s.subscriber.Due()
	}
	return true
}

func (d *Document) publishInbox() (err error) {
	batches := d.inbox.takeAll()
	for _, batch := range batches {
		if d.err == nil && err == nil {
			err = d.publishBatch(batch)
		}
	}
	clear(batches)
	d.inbox.spare = batches[:0]
	return err
}

func (d *Document) publishBatch(batch store.Batch) error {
	whole := d.checker.Whole()
	if own := d.takePending(batch); own != nil && whole {
		// This node's own batch need not be parsed again.
		size := batch.Size()
		for _, c := range own {
			d.publishChecked(c.index, c.raw, batch.Position, size)
		}
		clear(own)
	} else if err := d.checker.Read(batch); err != nil {
		return err
	}
	d.end = batch.Position

	if !d.live.Load() {
		return nil
	}
	if whole && !d.checker.Whole() {
		return errReload // Loading the document again reports the damage.
	}
	d.snapshots.grewAt.Store(time.Now().UnixNano())
	if d.isRoom {
		d.hub.config.RoomChanged(d.id, batch.Position)
	}
	return nil
}

// takePending returns the batch's changes if it is the next that this node appended.
func (d *Document) takePending(batch store.Batch) []pendingChange {
	n := len(batch.Changes)
	if n == 0 || n > len(d.pending) {
		return nil
	}
	own := d.pending[:n]
	if !slices.EqualFunc(own, batch.Changes, func(c pendingChange, raw []byte) bool { return bytes.Equal(c.raw, raw) }) {
		return nil
	}
	if d.pending = d.pending[n:]; len(d.pending) == 0 {
		d.pending = nil
	}
	return own
}

// published is a Document as its integrity checker sees it: the checker passes on
// each stored change once that change's dependencies are published.
type published struct{ *Document }

var errLostRace = errors.New("another node stored a conflicting change first")

// Take publishes a stored change. If two changes conflict, the first in the log
// wins, on every node and at every later load.
func (d published) Take(c integrity.Stored) (bool, error) {
	graph := d.checked.Graph()
	if i, found := graph.Find(c.Hash); found {
		d.publishChecked(i, c.Raw, c.Batch, c.BatchSize)
		return true, nil
	}
	i, err := d.checked.Replay(c.Change)
	if err == nil {
		d.noteEntries(c.Change)
		d.publish(i, c.Raw, c.Batch, c.BatchSize)
	} else if graph.Len() > d.log.Len() {
		// The conflict may be with one of this node's unstored changes.
		return false, errLostRace
	}
	return err == nil, nil
}

func (d published) Has(hash change.Hash) bool {
	_, found := d.log.Find(hash)
	return found
}

func (d published) Hashes() iter.Seq[change.Hash] {
	return func(yield func(change.Hash) bool) {
		for r := range d.log.Len() {
			if !yield(d.log.Hash(r)) {
				return
			}
		}
	}
}

// publishChecked publishes a change that this node checked, unless another copy of
// it was stored first.
func (d *Document) publishChecked(i history.Index, raw []byte, batch store.Position, batchSize int) {
	if d.log.Awaits(i) {
		d.unstored.Add(-int64(len(raw)))
		d.hub.metrics.stored(len(raw), &d.timedFrom)
		d.publish(i, raw, batch, batchSize)
	}
}

func (d *Document) publish(i history.Index, raw []byte, batch store.Position, batchSize int) {
	if len(*d.subscribers.Load()) > 0 {
		d.recent.add(d.log.Len(), raw, batchSize)
	}
	d.log.Publish(i)
	d.places.Append(place{batch: batch, size: uint32(len(raw)), batchSize: uint32(batchSize)})
	d.size.Add(int64(len(raw)))
}

// appendDue marks the subscribers that have news, and appends them to due. The
// caller holds d.mu, and calls their Due once it has released it.
func (d *Document) appendDue(due []*Subscription) []*Subscription {
	for _, s := range *d.subscribers.Load() {
		if s.markDue() {
			due = append(due, s)
		}
	}
	return due
}

// markDue reports whether the subscriber has news of which it has not been told.
// The caller holds the document's lock.
func (s *Subscription) markDue() bool {
	if s.due || !s.hasSpoken {
		return false
	}
	if s.neitherHasDocument() {
		s.due = !s.toldUnavailable && !s.doc.aboutToArrive()
	} else {
		s.due = s.session.Due()
	}
	if s.due {
		s.doc.dueCount++
	}
	return s.due
}

// Step 5: each subscriber takes what it lacks.

// Update is what to send a peer.
type Update struct {
	// Unavailable says that nobody has the document. There is then no message.
	Unavailable bool
	// Message holds its changes if they are few and in memory. If not, Stored reads them.
	Message protocol.Message
	Stored  *Changes
}

// Next returns what to send now, if anything. The peer must get all of it or be
// disconnected, since a message is never made twice.
func (s *Subscription) Next() (Update, bool) {
	d := s.doc
	d.mu.Lock()
	defer d.mu.Unlock()
	defer s.clearDue()
	if !s.due || d.err != nil {
		return Update{}, false
	}
	if s.neitherHasDocument() {
		s.toldUnavailable = true
		return Update{Unavailable: true}, true
	}
	m, ranks := s.session.Next()
	if len(ranks) == 0 {
		return Update{Message: m}, true
	}
	held, size := d.recent.get(ranks)
	if held != nil && size <= maxInMessage {
		m.Changes = held
		return Update{Message: m}, true
	}
	stored := d.changes(ranks)
	stored.held = held
	stored.takesSnapshot = len(ranks) == d.log.Len() && s.session.TakesV2()
	return Update{Message: m, Stored: &stored}, true
}

// clearDue also frees most of the recent changes, once no subscriber is coming for them.
func (s *Subscription) clearDue() {
	if s.due {
		s.due = false
		if s.doc.dueCount--; s.doc.dueCount == 0 {
			s.doc.recent.trim()
		}
	}
}
