package hub

import (
	"sync"
	"sync/atomic"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// inlineBytes is the largest record that is published on the store's own goroutine.
const inlineBytes = 64 << 10

// inbox holds durable records until the document's lock is free. The store must
// never wait for that lock: checking a huge change holds it for a while, and
// every other document's commits would wait too.
type inbox struct {
	// live is false while the log is replayed, when the store may wait.
	live atomic.Bool

	mu      sync.Mutex
	records []store.Batch
	spare   []store.Batch
}

// follower is a Document as the store sees it. A last call may come while the hub
// closes, too late to join its workers, so these goroutines are not among them.
type follower struct{ *Document }

func (d follower) Stored(record store.Batch) {
	d.inbox.mu.Lock()
	d.inbox.records = append(d.inbox.records, record)
	first := len(d.inbox.records) == 1
	d.inbox.mu.Unlock()
	if !first {
		return // whoever is coming for the first takes this one too
	}
	if (sizeOf(record) <= inlineBytes || !d.inbox.live.Load()) && d.mu.TryLock() {
		d.drain()
		return
	}
	go func() {
		d.mu.Lock()
		d.drain()
	}()
}

func (d follower) Lost(err error) { go d.lose(err) }

func sizeOf(record store.Batch) (size int) {
	for _, raw := range record.Changes {
		size += len(raw)
	}
	return size
}

// drain publishes the inbox and wakes the subscribers. It is called with the
// lock held, and releases it.
func (d *Document) drain() {
	d.inbox.mu.Lock()
	records := d.inbox.records
	d.inbox.records, d.inbox.spare = d.inbox.spare, nil
	d.inbox.mu.Unlock()

	var err error
	for _, record := range records {
		if d.err == nil && err == nil {
			err = d.publish(record)
		}
	}
	clear(records)
	d.inbox.spare = records[:0] // only a holder of the lock touches it
	if err != nil {
		// Marked at once, so that no later record is published past the gap.
		d.err = ErrStorage
		d.mu.Unlock()
		d.lose(err)
		return
	}
	d.signalProgress()
	d.wakeAndUnlock()
}
