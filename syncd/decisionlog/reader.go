package decisionlog

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/synapse-rooms/synapse/crdt/docid"
	roomdoc "github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// maxRoomBytes is the most changes of one room that the log reads, since their view is held in
// the server's own memory. It is enough for more than 100,000 messages with their readings.
const maxRoomBytes = 256 << 20

var (
	errTooLarge = fmt.Errorf("the room has more than %d MiB of changes", maxRoomBytes>>20)
	// errEmpty is usual while a restore is adding the room.
	errEmpty = errors.New("the room has no changes")
)

// reader folds one history of a room, a few batches at a time.
type reader struct {
	checker *integrity.Checker
	view    *graphcore.View
	// end is the position of the last batch read, and size the bytes so far.
	end  store.Position
	size int
}

func newReader() *reader {
	view, doc := graphcore.NewView(), roomdoc.New()
	return &reader{view: view, checker: integrity.NewChecker(&integrity.Set{Visit: func(c integrity.Stored) error {
		entries, err := doc.Apply(c.Change)
		view.Add(entries...)
		return err
	}})}
}

// catchUp reads what the room has gained. After an error the reader is of no more use.
func (r *reader) catchUp(ctx context.Context, s *redaction.Store, id docid.ID) error {
	err := s.Read(ctx, id, r.end+1, math.MaxUint64, func(batch store.Batch) error {
		if r.end != 0 && redaction.LogAt(id, r.end) != redaction.LogAt(id, batch.Position) {
			return redaction.ErrRewritten
		}
		if r.size += batch.Size(); r.size > maxRoomBytes {
			return errTooLarge
		}
		r.end = batch.Position
		return r.checker.Read(batch)
	})
	switch {
	case errors.Is(err, store.ErrErased):
		return catalog.ErrDeleted
	case err != nil:
		return err
	case r.end == 0:
		return errEmpty
	case r.checker.Whole():
		return nil
	}
	accepted, err := integrity.Accepted(ctx, s, id)
	if err == nil && r.checker.Damage().Last > accepted {
		return store.ErrDamaged
	}
	return err
}

// WithRoom calls use with a room as the store has it now. It returns the catalog's
// error for a room that does not exist.
func (l *Log) WithRoom(ctx context.Context, id docid.ID, use func(Room) error) error {
	return l.request(ctx, id, true, func(_ *room, read Room) error { return use(read) })
}

// request is withRoom for a caller outside the background.
func (l *Log) request(ctx context.Context, id docid.ID, keepReader bool, use func(*room, Room) error) error {
	if _, err := l.check(ctx, id); err != nil {
		return err
	}
	l.mu.RLock()
	r := l.rooms[id]
	l.mu.RUnlock()
	if r == nil {
		return catalog.ErrNotFound
	}
	select {
	case l.requestSlots <- struct{}{}:
		defer func() { <-l.requestSlots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return l.withRoom(ctx, r, keepReader, func(read Room) error { return use(r, read) })
}

// withRoom brings a room's view up to date, and calls use with it. With keepReader the
// view stays in memory for a while, so that the next call reads only what is new.
func (l *Log) withRoom(ctx context.Context, r *room, keepReader bool, use func(Room) error) (err error) {
	r.turn.Lock()
	defer r.turn.Unlock()
	current := r.reader
	keepReader, r.reader = keepReader || current != nil, nil
	// Whatever a room's entries are, they must not stop the server.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the room's view failed: %v", cause)
		}
	}()
	for err = redaction.ErrRewritten; errors.Is(err, redaction.ErrRewritten); {
		if current == nil {
			current = newReader()
		}
		if err = current.catchUp(ctx, l.config.Store, r.id); err != nil {
			current = nil
		}
	}
	// The catalog is asked last, so that it speaks for all that was read.
	found, failure := l.config.Catalog.Room(ctx, r.id)
	if failure != nil {
		return failure
	} else if err != nil {
		return err
	}
	err = use(Room{Room: found, End: current.end, View: current.view})
	l.mu.Lock()
	defer l.mu.Unlock()
	if keepReader && l.rooms[r.id] == r {
		r.reader, r.lastUsed, l.open[r.id] = current, time.Now(), r
	}
	return err
}
