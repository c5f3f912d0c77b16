package feed

import (
	"context"
	"errors"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// release ends a lease and moves the room's mark. If the room has gone to another
// agent it does nothing.
func (f *Feed) release(ctx context.Context, r api.Release) error {
	room := r.Lease.Room
	m, err := f.load(ctx, room)
	if err != nil || m.Agent != r.Agent {
		return err
	}
	m.Agent, m.Outcome, m.At, m.Read = "", r.Outcome, time.Now().UnixMilli(), 0
	if r.Outcome != api.OutcomeUnread {
		if m.Read, err = f.readUpTo(ctx, r); err != nil {
			return err
		}
	}
	if err := f.save(ctx, room, m); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

// readUpTo is the end of the log if the agent's heads cover all that was stored
// during its lease, its own readings included. Otherwise it is where the lease
// began, and the room will be offered again.
func (f *Feed) readUpTo(ctx context.Context, r api.Release) (store.Position, error) {
	room, start := r.Lease.Room, store.Position(r.Lease.Position)
	end, err := f.store.End(ctx, room)
	if err != nil || end <= start {
		return start, err
	}
	tips := map[change.Hash]struct{}{}
	err = f.store.Read(ctx, room, start+1, end, func(batch store.Batch) error {
		for _, chunk := range batch.Changes {
			c, err := change.Parse(chunk)
			if err != nil {
				return err
			}
			for _, dep := range c.Deps {
				delete(tips, dep)
			}
			tips[c.Hash] = struct{}{}
		}
		return nil
	})
	for _, head := range r.Heads {
		if hash, err := change.ParseHash(head); err == nil {
			delete(tips, hash)
		}
	}
	if err != nil || len(tips) > 0 {
		return start, err
	}
	return end, nil
}
