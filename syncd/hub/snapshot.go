package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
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
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	// A document smaller than this joins quickly from its changes.
	snapshotFrom = 256 << 10
	// A snapshot is made again once the changes after it reach 1/staleShare of its size.
	staleShare = 4
	// Saving costs the whole history, so it waits for a pause in the writing. The
	// wait is shortest if nobody is in the document or most of it is new. It grows as
	// the new share shrinks.
	shortestPause = 500 * time.Millisecond
	longestPause  = 30 * time.Second
	// After a save, a document waits this many times as long as the save took.
	restFactor = 10
)

// snapshot is a saved document as it is stored. It only speeds up joining, so one
// that is damaged, or names changes that the log lacks, is ignored.
type snapshot struct {
	Heads    []change.Hash `cbor:"1,keyasint"`
	Document []byte        `cbor:"2,keyasint"`
}

// intact checks the checksum that Automerge puts in a saved document: after four
// magic bytes come the first four bytes of the SHA-256 of the rest.
func (s *snapshot) intact() bool {
	if len(s.Heads) == 0 || len(s.Document) < 8 || string(s.Document[:4]) != "\x85\x6f\x4a\x83" {
		return false
	}
	sum := sha256.Sum256(s.Document[8:])
	return bytes.Equal(sum[:4], s.Document[4:8])
}

// snapshots is a document's state for making and serving them.
type snapshots struct {
	// grewAt is when the document last grew, in Unix nanoseconds.
	grewAt atomic.Int64

	// Only the hub's snapshot worker uses these two.
	// sizeSeen is the document's size when the worker last looked at it.
	sizeSeen  int64
	restUntil time.Time

	mu sync.Mutex
	// cached lets peers that join together share one copy.
	cached weak.Pointer[snapshot]
}

// snapshotDue reports whether it is time to look at the document's snapshot. That is
// never while it loads: a snapshot of the first part would replace one of the whole.
func (d *Document) snapshotDue(now time.Time) bool {
	s := &d.snapshots
	if !d.live.Load() {
		return false
	}
	size := d.size.Load()
	if size < snapshotFrom || size == s.sizeSeen {
		return false
	}
	pause := shortestPause
	if slices.ContainsFunc(*d.subscribers.Load(), func(s *Subscription) bool { return !s.options.Agent }) {
		pause = min(shortestPause*time.Duration(size/(size-s.sizeSeen)), longestPause)
	}
	return now.Sub(time.Unix(0, s.grewAt.Load())) >= pause && now.After(s.restUntil)
}

// snapshotQuietDocuments saves one document at a time, so it never takes more than a core.
func (h *Hub) snapshotQuietDocuments() {
	now := time.Now()
	for _, d := range h.hold(func(d *Document) bool { return d.snapshotDue(now) }) {
		started := time.Now()
		d.snapshots.sizeSeen = d.size.Load()
		d.warnOfSnapshot(h.ctx, "cannot make a snapshot: new peers get plain changes", d.refreshSnapshot(h.ctx))
		d.snapshots.restUntil = time.Now().Add(restFactor * time.Since(started))
		d.Release()
	}
}

// warnOfSnapshot logs err, unless it is no fault or is logged elsewhere.
func (d *Document) warnOfSnapshot(ctx context.Context, message string, err error) {
	expected := errors.Is(err, ErrDeleted) || errors.Is(err, store.ErrErased) || errors.Is(err, ErrDamaged) || errors.Is(err, redaction.ErrRewritten)
	if err != nil && !expected && ctx.Err() == nil && d.Err() == nil {
		d.hub.config.Logger.Warn(message, zap.String("document", string(d.id)), zap.Error(err))
	}
}

// refreshSnapshot makes a snapshot, unless the stored one holds most of the document.
func (d *Document) refreshSnapshot(ctx context.Context) error {
	all, err := d.all()
	if err != nil {
		return err
	}
	short, err := all.withSnapshot(ctx)
	if errors.Is(err, store.ErrDamaged) {
		d.warnOfSnapshot(ctx, "replacing a damaged snapshot", err)
	} else if err != nil {
		return err
	}
	if saved, tail := short.sizes(); tail < saved/staleShare {
		return nil
	}
	document, err := d.hub.config.Save(ctx, all)
	if err != nil {
		return err
	}
	encoded, err := cbor.Marshal(snapshot{Heads: all.Heads, Document: document})
	if err != nil {
		return err
	}
	if err := d.Err(); err != nil {
		return err
	}
	if err := d.hub.config.Store.PutSnapshot(ctx, d.logName(), encoded); err != nil {
		return err
	}
	d.snapshots.mu.Lock()
	d.snapshots.cached = weak.Pointer[snapshot]{}
	d.snapshots.mu.Unlock()
	d.hub.metrics.snapshots.Inc()
	return nil
}

// sizes gives the bytes of the snapshot, if there is one, and of the changes after it.
func (c Changes) sizes() (saved, tail int) {
	if c.snapshot != nil {
		saved = len(c.snapshot.Document)
	}
	return saved, c.Size(func(n int) int { return n }) - saved
}

// Saved returns the whole document as a file that Automerge loads: its snapshot, and
// then the changes that follow. It returns nil unless the snapshot is most of that file.
func (c Changes) Saved(ctx context.Context) ([]byte, error) {
	c.takesSnapshot = true
	c.UseSnapshot(ctx)
	saved, tail := c.sizes()
	if tail >= saved {
		return nil, nil
	}
	file := make([]byte, 0, saved+tail)
	err := c.Each(ctx, func(chunk []byte) error {
		file = append(file, chunk...)
		return nil
	})
	return file, err
}

// UseSnapshot puts the document's snapshot in place of the changes that it holds,
// if the peer lacks them all and accepts one. It reports whether it did.
func (c *Changes) UseSnapshot(ctx context.Context) bool {
	if d := c.doc; c.takesSnapshot && d.size.Load() >= snapshotFrom {
		var err error
		*c, err = c.withSnapshot(ctx)
		d.warnOfSnapshot(ctx, "cannot read a snapshot: sending plain changes", err)
	}
	return c.snapshot != nil
}

// withSnapshot returns the stored snapshot and the changes of c that follow it. c must
// be the whole document as of some time. If no snapshot fits, it returns c.
func (c Changes) withSnapshot(ctx context.Context) (Changes, error) {
	d := c.doc
	saved, err := d.readSnapshot(ctx)
	if saved == nil {
		return c, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, head := range saved.Heads {
		if r, ok := d.log.Find(head); !ok || r >= len(c.ranks) {
			return c, nil
		}
	}
	end := len(c.ranks)
	c.ranks = slices.DeleteFunc(d.log.Since(saved.Heads), func(r protocol.Rank) bool { return r >= end })
	c.snapshot, c.held = saved, nil
	return c, nil
}

// logName is what the snapshot is stored under. It names this history alone, so a
// snapshot that is made during a redaction is erased with the words.
func (d *Document) logName() docid.ID {
	d.mu.Lock()
	defer d.mu.Unlock()
	return redaction.LogAt(d.id, d.end)
}

// readSnapshot returns nil and no error if the document has no snapshot.
func (d *Document) readSnapshot(ctx context.Context) (*snapshot, error) {
	name := d.logName()
	d.snapshots.mu.Lock()
	defer d.snapshots.mu.Unlock()
	if saved := d.snapshots.cached.Value(); saved != nil {
		return saved, nil
	}
	encoded, err := d.hub.config.Store.Snapshot(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	saved := new(snapshot)
	if cbor.Unmarshal(encoded, saved) != nil || !saved.intact() {
		return nil, store.ErrDamaged
	}
	d.snapshots.cached = weak.Make(saved)
	return saved, nil
}
