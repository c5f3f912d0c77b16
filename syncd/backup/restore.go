package backup

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Restored says what a restore did.
type Restored struct {
	catalog.Merged
	// Added counts the changes that the destination lacked.
	Added int
	// Damaged lists the backup's documents that are still damaged at the destination.
	Damaged []integrity.Damaged
}

const (
	// documentsAtOnce is how many documents are written at once, to share disk syncs.
	documentsAtOnce = 32
	// Small batches are joined up to batchSize, and a document waits for the
	// store each time it has queued windowSize.
	batchSize  = 16 << 10
	windowSize = 1 << 20
)

// Restore adds to s what it lacks of the backup in file, which must be the one
// that was verified. It removes nothing but redacted words, so it can be run again after
// a failure, and on a cluster that is in use. It leaves out changes that are damaged or forged.
func (v *Verified) Restore(ctx context.Context, file io.ReaderAt, engine store.Store) (Restored, error) {
	s := redaction.NewStore(engine)
	if err := s.Ready(); err != nil {
		return Restored{}, err
	}
	if err := s.Resume(ctx); err != nil {
		return Restored{}, fmt.Errorf("finish a redaction: %w", err)
	}
	if err := cmp.Or(v.contents.Redactions.MergeInto(ctx, s), v.contents.RoomLists.MergeInto(ctx, s)); err != nil {
		return Restored{}, err
	}
	merged, err := v.contents.MergeInto(ctx, s)
	if err != nil {
		return Restored{}, fmt.Errorf("restore the list of rooms: %w", err)
	}
	deleted := map[docid.ID]bool{}
	for _, id := range merged.StayedDeleted {
		deleted[id] = true
	}
	var added atomic.Int64
	damage := make([]integrity.Damage, len(v.sections))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(documentsAtOnce)
	for i, part := range v.sections {
		if deleted[part.doc] {
			continue
		}
		group.Go(func() error {
			n, err := v.restoreDocument(ctx, s, part, io.NewSectionReader(file, part.start, part.end-part.start))
			added.Add(int64(n))
			if n > 0 && part.doc.IsRoom() {
				err = cmp.Or(catalog.RenewListing(ctx, s, part.doc), err)
			}
			if err == nil || errors.Is(err, redaction.ErrDamaged) {
				damage[i], err = integrity.Unaccepted(ctx, s, part.doc, nil)
			}
			if err != nil && !errors.Is(err, store.ErrErased) {
				return fmt.Errorf("restore document %s: %w", part.doc, err)
			}
			return nil
		})
	}
	err = group.Wait()
	restored := Restored{Merged: merged, Added: int(added.Load())}
	for i, part := range v.sections {
		if damage[i].Found() {
			restored.Damaged = append(restored.Damaged, integrity.Damaged{Doc: part.doc, Damage: damage[i]})
		}
	}
	return restored, err
}

// restoreDocument appends the changes that the log lacks. That heals a log that
// has lost some of them.
func (v *Verified) restoreDocument(ctx context.Context, s *redaction.Store, part section, batches io.Reader) (added int, err error) {
	held := &heldChanges{sums: map[[sha256.Size]byte]bool{}, grew: make(chan struct{}, 1)}
	log, err := s.Follow(ctx, part.doc, held, func([]byte) {})
	if err != nil {
		return 0, err
	}
	defer log.Close()
	if root := part.guard.Root(); root != nil {
		if found, _ := held.has(root.Raw); !found && held.hasRoot() {
			return v.mergeRoom(ctx, s, part.doc, batches)
		} else if !found {
			if err := checkNotOlder(ctx, s, part); err != nil {
				return 0, err
			}
		}
	}

	var batch [][]byte
	var last []byte
	var size, queued int
	for in, more := newFrames(batches), true; more; {
		_, payload, err := in.next()
		if more = !errors.Is(err, io.EOF); more && err != nil {
			return added, err
		}
		for _, raw := range store.UnpackBatch(0, bytes.Clone(payload)).Changes {
			if found, _ := held.has(raw); found {
				continue
			}
			if c, err := change.Parse(raw); err == nil && v.forged[c.Hash] == nil {
				batch, last, size = append(batch, raw), raw, size+len(raw)
			}
		}
		if size >= batchSize || !more && len(batch) > 0 {
			log.Append(batch)
			added, queued = added+len(batch), queued+size
			batch, size = nil, 0
		}
		if queued >= windowSize || !more && added > 0 {
			if err := held.await(ctx, last); err != nil {
				return added, err
			}
			queued = 0
		}
	}
	return added, nil
}

// mergeRoom is for a room whose history is not the destination's, since one of them
// has had a redaction that the other has not. It counts entries, and not changes.
func (v *Verified) mergeRoom(ctx context.Context, s *redaction.Store, id docid.ID, batches io.Reader) (added int, err error) {
	var contents room.Contents
	checker := integrity.NewChecker(&integrity.Set{Visit: func(c integrity.Stored) error {
		if v.forged[c.Hash] != nil {
			return nil
		}
		return contents.Apply(c.Change)
	}})
	for in := newFrames(batches); err == nil; {
		var payload []byte
		if _, payload, err = in.next(); err == nil {
			err = checker.Read(store.UnpackBatch(store.Position(in.offset), bytes.Clone(payload)))
		}
	}
	if !errors.Is(err, io.EOF) {
		return 0, err
	}
	return s.Merge(ctx, id, &contents)
}

// checkNotOlder refuses to start a room afresh from a history that has words which the
// destination has redacted. That needs a destination that has lost the room's first change.
func checkNotOlder(ctx context.Context, s store.Values, part section) error {
	known, err := redaction.ReadKnown(ctx, s, room.FirstID(part.guard.Root()), part.doc)
	redacted := part.guard.Redacted()
	if err == nil && slices.ContainsFunc(known.Messages(), func(id string) bool { return !slices.Contains(redacted, id) }) {
		err = errors.New("the destination has lost this room, and the backup has words that were since redacted: restore a later backup first, or delete the room")
	}
	return err
}

// heldChanges follows a log, and knows which changes are in it.
type heldChanges struct {
	mu   sync.Mutex
	sums map[[sha256.Size]byte]bool
	// rooted is true once the log has shown a room's first change.
	rooted bool
	lost   error
	grew   chan struct{}
}

func (h *heldChanges) Stored(r store.Batch) {
	h.update(func() {
		for _, raw := range r.Changes {
			h.sums[sha256.Sum256(raw)] = true
			if !h.rooted {
				c, err := change.Parse(raw)
				h.rooted = err == nil && check.Root(c) == nil
			}
		}
	})
}

func (h *heldChanges) Lost(err error) { h.update(func() { h.lost = err }) }

func (h *heldChanges) update(edit func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	edit()
	select {
	case h.grew <- struct{}{}:
	default:
	}
}

func (h *heldChanges) has(raw []byte) (found bool, lost error) {
	sum := sha256.Sum256(raw)
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sums[sum], h.lost
}

func (h *heldChanges) hasRoot() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.rooted
}

func (h *heldChanges) await(ctx context.Context, raw []byte) error {
	for {
		if found, lost := h.has(raw); found || lost != nil {
			return lost
		}
		select {
		case <-h.grew:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
