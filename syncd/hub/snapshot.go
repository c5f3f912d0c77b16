package hub

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/fxamacker/cbor/v2"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
)

const (
	// A document smaller than this joins quickly from its changes.
	snapshotFrom = 256 << 10
	// A snapshot is made again once the changes after it reach this share of its size.
	staleShare = 4
	// Saving costs the whole history, so a conversation's every pause is not worth
	// it. With people in a document, the less of it is new, the longer the pause
	// that it waits for.
	shortestPause = 500 * time.Millisecond
	longestPause  = 30 * time.Second
	// After a save, a document waits this many times as long as it took.
	restFactor = 10
)

// snapshot is a saved document as it is stored. It only speeds up joining: one
// that is unreadable, or names changes that the log lacks, is passed over.
type snapshot struct {
	Heads    []change.Hash `cbor:"1,keyasint"`
	Document []byte        `cbor:"2,keyasint"`
}

// snapshots is a document's part in making and serving them.
type snapshots struct {
	size   atomic.Int64 // of the published changes
	grewAt atomic.Int64 // in Unix nanoseconds

	// Only the hub's snapshot worker uses these.
	doneSize  int64
	restUntil time.Time

	mu sync.Mutex
	// cached lets peers that join together share one copy.
	cached weak.Pointer[snapshot]
}

// due reports whether it is time to look at the document's snapshot.
func (s *snapshots) due(now time.Time, subscribers []*Subscription) bool {
	size := s.size.Load()
	if size < snapshotFrom || size == s.doneSize {
		return false
	}
	pause := shortestPause
	if slices.ContainsFunc(subscribers, func(s *Subscription) bool { return !s.terms.Agent }) {
		pause = min(shortestPause*time.Duration(size/(size-s.doneSize)), longestPause)
	}
	return now.Sub(time.Unix(0, s.grewAt.Load())) >= pause && now.After(s.restUntil)
}

// snapshotQuiet saves documents one at a time, so that it never takes more than a core.
func (h *Hub) snapshotQuiet() {
	now := time.Now()
	for _, d := range h.hold(func(d *Document) bool { return d.snapshots.due(now, *d.subscribers.Load()) }) {
		started := time.Now()
		d.snapshots.doneSize = d.snapshots.size.Load()
		if err := d.refreshSnapshot(h.ctx); err != nil && h.ctx.Err() == nil && d.Err() == nil {
			h.config.Logger.Warn("no snapshot: late joiners get plain changes", zap.String("document", string(d.id)), zap.Error(err))
		}
		d.snapshots.restUntil = time.Now().Add(restFactor * time.Since(started))
		d.Release()
	}
}

func (d *Document) refreshSnapshot(ctx context.Context) error {
	all, heads := d.all()
	if short := all.shortened(ctx); short.snapshot != nil {
		saved := len(short.snapshot.Document)
		if tail := short.Size(func(n int) int { return n }) - saved; tail < saved/staleShare {
			return nil
		}
	}
	document, err := d.hub.config.Save(ctx, all)
	if err != nil {
		return err
	}
	encoded, err := cbor.Marshal(snapshot{Heads: heads, Document: document})
	if err != nil {
		return err
	}
	if err := d.Err(); err != nil {
		return err
	}
	if err := d.hub.config.Store.PutSnapshot(ctx, docid.ID(d.id), encoded); err != nil {
		return err
	}
	d.snapshots.mu.Lock()
	d.snapshots.cached = weak.Pointer[snapshot]{}
	d.snapshots.mu.Unlock()
	d.hub.metrics.snapshots.Inc()
	return nil
}

// UseSnapshot puts the document's snapshot in place of the changes that it holds,
// if the peer lacks them all and accepts one. It reports whether it did.
func (c *Changes) UseSnapshot(ctx context.Context) bool {
	if c.takesSnapshot && c.doc.snapshots.size.Load() >= snapshotFrom {
		*c = c.shortened(ctx)
	}
	return c.snapshot != nil
}

// shortened is c, which is the whole document as of some time, by way of its snapshot.
func (c Changes) shortened(ctx context.Context) Changes {
	d := c.doc
	saved := d.readSnapshot(ctx)
	if saved == nil {
		return c
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, head := range saved.Heads {
		if r, ok := d.log.Find(head); !ok || r >= len(c.ranks) {
			return c
		}
	}
	end := len(c.ranks)
	c.ranks = slices.DeleteFunc(d.log.Since(saved.Heads), func(r protocol.Rank) bool { return r >= end })
	c.snapshot = saved
	return c
}

func (d *Document) readSnapshot(ctx context.Context) *snapshot {
	d.snapshots.mu.Lock()
	defer d.snapshots.mu.Unlock()
	if saved := d.snapshots.cached.Value(); saved != nil {
		return saved
	}
	saved := new(snapshot)
	encoded, err := d.hub.config.Store.Snapshot(ctx, docid.ID(d.id))
	if err != nil || cbor.Unmarshal(encoded, saved) != nil || len(saved.Heads) == 0 {
		return nil
	}
	d.snapshots.cached = weak.Make(saved)
	return saved
}
