package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Restored says what a restore did.
type Restored struct {
	catalog.Merged
	// Added counts the changes that the destination lacked.
	Added int
}

const (
	// restorers is how many documents are written at once, to share disk syncs.
	restorers = 32
	// Small batches are joined up to batchSize, and a document waits for the
	// store each time it has queued windowSize.
	batchSize  = 16 << 10
	windowSize = 1 << 20
)

// Restore adds to s what it lacks of the backup in file, which must be the one
// that was verified. It removes nothing, so it can be run again after a failure,
// and on a cluster that is in use.
func (v *Verified) Restore(ctx context.Context, file io.ReaderAt, s store.Store) (Restored, error) {
	if err := s.Ready(); err != nil {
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
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(restorers)
	for _, part := range v.sections {
		if deleted[part.doc] {
			continue
		}
		group.Go(func() error {
			n, err := restoreDocument(ctx, s, part.doc, io.NewSectionReader(file, part.start, part.end-part.start))
			added.Add(int64(n))
			if err != nil && !errors.Is(err, store.ErrErased) {
				return fmt.Errorf("restore document %s: %w", part.doc, err)
			}
			return nil
		})
	}
	err = group.Wait()
	return Restored{Merged: merged, Added: int(added.Load())}, err
}

// restoreDocument appends the changes that the log lacks. They keep the backup's
// order, so each still comes after those that it depends on.
func restoreDocument(ctx context.Context, s store.Store, doc docid.ID, batches io.Reader) (added int, err error) {
	held := &heldChanges{sums: map[[sha256.Size]byte]bool{}, grew: make(chan struct{}, 1)}
	log, err := s.Follow(ctx, doc, held, func([]byte) {})
	if err != nil {
		return 0, err
	}
	defer log.Close()

	var batch [][]byte
	var last []byte
	var size, queued int
	for in, more := newFrames(batches), true; more; {
		_, payload, err := in.next()
		if more = !errors.Is(err, io.EOF); more && err != nil {
			return added, err
		}
		changes, err := store.Unpack(nil, bytes.Clone(payload))
		if err != nil {
			return added, ErrDamaged
		}
		for _, change := range changes {
			if found, _ := held.has(change); !found {
				batch, last, size = append(batch, change), change, size+len(change)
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

// heldChanges follows a log, and knows which changes are in it.
type heldChanges struct {
	mu   sync.Mutex
	sums map[[sha256.Size]byte]bool
	lost error
	grew chan struct{}
}

func (h *heldChanges) Stored(r store.Batch) {
	h.update(func() {
		for _, change := range r.Changes {
			h.sums[sha256.Sum256(change)] = true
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

func (h *heldChanges) has(change []byte) (found bool, lost error) {
	sum := sha256.Sum256(change)
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sums[sum], h.lost
}

func (h *heldChanges) await(ctx context.Context, change []byte) error {
	for {
		if found, lost := h.has(change); found || lost != nil {
			return lost
		}
		select {
		case <-h.grew:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
