package feed

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// markPrefix carries the version of the stored form. A release that changes it
// need not convert the old marks: a room without one is only looked at again.
const markPrefix = "feed1."

// mark is the stored state of one room.
type mark struct {
	// Agent holds the lease, for as long as it keeps polling.
	Agent string `json:"agent,omitempty"`
	// Read is the end of the log that Outcome speaks of, as of At (Unix ms).
	Read    store.Position `json:"read"`
	Outcome api.Outcome    `json:"outcome,omitempty"`
	At      int64          `json:"at,omitempty"`

	revision uint64
}

func markKey(room docid.ID) string { return markPrefix + string(room) }

// cacheMark takes in a stored mark, unless a later one is known.
func (f *Feed) cacheMark(value store.Value) {
	room := docid.ID(strings.TrimPrefix(value.Key, markPrefix))
	var m mark
	_ = json.Unmarshal(value.Data, &m) // a damaged mark reads as an unread room
	m.revision = value.Revision

	f.mu.Lock()
	before := f.marks[room]
	if m.revision <= before.revision {
		f.mu.Unlock()
		return
	}
	f.marks[room] = m
	free := m.Agent == ""
	f.leased.set(room, !free)
	f.owed.set(room, free && m.Outcome == api.OutcomeOwed)
	f.improvable.set(room, free && m.Outcome == api.OutcomeBuiltin)
	// A write may have raced with the end of the lease, here or on another node.
	_, announceAgain := f.announced[room]
	if free {
		delete(f.announced, room)
	}
	if free && before.Agent != "" {
		f.noticed[room] = struct{}{}
		f.wakePolls()
	}
	f.mu.Unlock()
	if free && announceAgain {
		f.announce(notice{Room: room})
	}
}

func (s roomSet) set(room docid.ID, member bool) {
	if member {
		s[room] = struct{}{}
	} else {
		delete(s, room)
	}
}

// load reads a room's mark from the store, which may be ahead of this node.
func (f *Feed) load(ctx context.Context, room docid.ID) (mark, error) {
	value, err := f.store.Get(ctx, markKey(room))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return mark{}, err
	}
	if err == nil {
		f.cacheMark(value)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if err != nil {
		delete(f.marks, room)
		delete(f.leased, room)
	}
	return f.marks[room], nil
}

// save replaces the mark that m was made from, or returns store.ErrConflict.
func (f *Feed) save(ctx context.Context, room docid.ID, m mark) error {
	data, _ := json.Marshal(m) // strings and numbers always encode
	revision, err := f.store.Swap(ctx, markKey(room), data, m.revision)
	if err == nil {
		f.cacheMark(store.Value{Key: markKey(room), Data: data, Revision: revision})
	}
	return err
}

// forget drops all trace of a room that no longer exists.
func (f *Feed) forget(ctx context.Context, room docid.ID) {
	if err := f.store.Delete(ctx, markKey(room)); err != nil && ctx.Err() == nil {
		f.logger.Warn("a deleted room's mark stays until the next scan", zap.Error(err))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.marks, room)
	delete(f.announced, room)
	for _, rooms := range []roomSet{f.leased, f.owed, f.improvable, f.noticed, f.behind} {
		delete(rooms, room)
	}
}
