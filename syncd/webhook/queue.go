package webhook

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/decisionlog"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// These keep a room's row within store.MaxValueSize.
const (
	maxWaiting, maxCausesOfEvent = 100, 10
	// A row knows this many causes, of the newest events. Only the newer half can be announced,
	// so that an old event is not taken for a new one when a later one goes.
	maxKnown = 4000
	maxPast  = 500
)

// cause stands for an entry's part in one type of event.
type cause [8]byte

func causeOf(kind eventType, entry string) cause {
	sum := sha256.Sum256([]byte(string(kind) + " " + entry))
	return cause(sum[:len(cause{})])
}

// causesIn returns the causes that stand one after another in a stored list.
func causesIn(list []byte) map[cause]bool {
	causes := map[cause]bool{}
	for one := range slices.Chunk(list, len(cause{})) {
		causes[cause(one)] = true
	}
	return causes
}

// row is what is stored of one room for one receiver. It holds no words: a body is
// made from the room when it is sent, so it cannot outlast a redaction.
type row struct {
	// Since is when the room was listed, or the receiver turned on if that was later. All
	// times are in Unix milliseconds.
	Since int64 `json:"since"`
	// Known has the causes of the events that held at the position End and the time At.
	Known []byte         `json:"known,omitempty"`
	End   store.Position `json:"end"`
	At    int64          `json:"at"`
	// Past has the causes that have stopped holding, the latest first. They can come back:
	// a decision leaves the view when its message is edited, until that is read again.
	Past    []byte     `json:"past,omitempty"`
	Waiting []delivery `json:"waiting,omitempty"`
}

// delivery is an event that the receiver has yet to take.
type delivery struct {
	ID       string `json:"id"`
	Cause    []byte `json:"cause"`
	QueuedAt int64  `json:"queuedAt"`
	Attempts int    `json:"attempts,omitempty"`
	// NextAt is when it is next due. Until then, a node is sending it if Claimed is true.
	NextAt  int64 `json:"nextAt"`
	Claimed bool  `json:"claimed,omitempty"`
}

// Queue compares a listed room's events with those last stored, and queues the new ones.
func (a *Announcer) Queue(ctx context.Context, room decisionlog.Room) (err error) {
	for _, r := range a.receivers {
		err = errors.Join(err, r.update(ctx, room.ID, func(stored *row) bool { return r.queue(stored, room) }))
	}
	return err
}

// queue reports whether it has changed the row.
func (r *receiver) queue(stored *row, room decisionlog.Room) bool {
	since := max(room.ListedAt, r.since)
	// Another node may have seen more of the room, or have a clock that is ahead.
	if stored.Since > since || stored.Since == since && stored.End > room.End {
		return false
	}
	first := stored.Since != since
	if first {
		*stored = row{Since: since}
	}
	now := max(time.Now().UnixMilli(), stored.At)
	events, nextDue := eventsOf(room.View, time.UnixMilli(now))
	r.announcer.setDue(room.ID, nextDue)

	wasKnown, wasPast := causesIn(stored.Known), causesIn(stored.Past)
	var known []byte
	var fresh []event
	for _, e := range slices.Backward(events) {
		e.causes = e.causes[max(len(e.causes)-maxCausesOfEvent, 0):]
		count := len(known) / len(cause{})
		if count+len(e.causes) > maxKnown {
			break
		}
		for _, c := range e.causes {
			known = append(known, c[:]...)
		}
		// What a room holds when it is first seen is history, unless it came about since the room was listed.
		// So is an old action that an agent finds later, as it does those of an imported transcript.
		isAgents := e.action != nil && len(e.action.Reviews) == 0
		isHistory := (first || isAgents) && e.at < since || first && e.at > now || count >= maxKnown/2
		goesOn := slices.ContainsFunc(e.causes, func(c cause) bool { return wasKnown[c] })
		hasNewCause := slices.ContainsFunc(e.causes, func(c cause) bool { return !wasPast[c] })
		if !isHistory && !goesOn && hasNewCause {
			fresh = append(fresh, e)
		}
	}
	if !first && slices.Equal(known, stored.Known) {
		return false
	}
	stored.setKnown(known)
	stored.End, stored.At = room.End, now
	for _, e := range slices.Backward(fresh) {
		stored.Waiting = append(stored.Waiting, delivery{ID: "msg_" + rand.Text(), Cause: e.causes[0][:], QueuedAt: now, NextAt: now})
	}
	if excess := len(stored.Waiting) - maxWaiting; excess > 0 {
		r.logger.Warn("a room has too many webhooks waiting, so the oldest are dropped", zap.String("room", string(room.ID)), zap.Int("dropped", excess))
		r.announcer.outcomes.WithLabelValues(dropped).Add(float64(excess))
		stored.Waiting = stored.Waiting[excess:]
	}
	return true
}

// setKnown also moves to Past the causes that have stopped holding.
func (r *row) setKnown(known []byte) {
	holds := causesIn(known)
	var past []byte
	for one := range slices.Chunk(slices.Concat(r.Known, r.Past), len(cause{})) {
		if !holds[cause(one)] && len(past) < maxPast*len(one) {
			past = append(past, one...)
		}
	}
	r.Known, r.Past = known, past
}

// update stores a room's row if edit reports that it changed it. It starts again if another node came between.
func (r *receiver) update(ctx context.Context, room docid.ID, edit func(*row) bool) error {
	return updateValue(ctx, r.store, r.rowPrefix()+string(room), edit)
}

func updateValue[T any](ctx context.Context, s store.Values, key string, edit func(*T) bool) error {
	for {
		value, err := s.Get(ctx, key)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		stored := decode[T](value)
		if !edit(&stored) {
			return nil
		}
		data, err := json.Marshal(stored)
		if err != nil {
			return err
		}
		if _, err = s.Swap(ctx, key, data, value.Revision); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// decode reads a missing or damaged value as a new one, so that nothing old is announced.
func decode[T any](value store.Value) (stored T) {
	if json.Unmarshal(value.Data, &stored) != nil {
		return *new(T)
	}
	return stored
}
