package decisionlog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// This file keeps the log in step with the rooms. News of a change is only a hint:
// a lost one is made good by the next scan, or by a search that shows the room.

const (
	roomsAtOnce = 2
	roundEvery  = 200 * time.Millisecond
	scanEvery   = 5 * time.Minute
	// After a reading, a room rests for minRest, or for restFactor times as long as its digest took.
	minRest, restFactor = 500 * time.Millisecond, 4
	// After a failure it rests for minRetry, or for retryFactor times as long as that took.
	minRetry, retryFactor = 2 * time.Second, 100
	// keyAskedFor is how long the log keeps up with unlisted rooms after the server key has asked.
	keyAskedFor = 10 * time.Minute
	// readerKeptFor is how long a room's view stays in memory after its last use.
	readerKeptFor = 30 * time.Second
	// idsInAnnouncement keeps an announcement far below a cluster's limit on a message.
	idsInAnnouncement = 1000
)

func (l *Log) keepScanning() {
	for {
		pause := scanEvery
		if err := l.scan(l.ctx); err != nil && l.ctx.Err() == nil {
			l.config.Logger.Warn("the decision log could not list the rooms; trying again", zap.Error(err))
			pause = minRetry
		}
		select {
		case <-time.After(pause):
		case <-l.ctx.Done():
			return
		}
	}
}

// scan finds the rooms that the log does not know, and checks those that it has read.
func (l *Log) scan(ctx context.Context) error {
	rooms, err := l.config.Catalog.Rooms(ctx)
	if err != nil {
		return err
	}
	var doubtful []docid.ID
	l.mu.Lock()
	for _, found := range rooms {
		if r := l.rooms[found.ID]; r == nil {
			l.add(found)
		} else if r.digest != nil || r.listed != found.Listed {
			doubtful = append(doubtful, found.ID)
		}
	}
	l.scanned = true
	l.mu.Unlock()
	l.wakeUp()
	for _, id := range doubtful {
		if _, err := l.check(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// add takes in a room that is not yet read. The caller holds l.mu.
func (l *Log) add(found catalog.Room) *room {
	r := &room{id: found.ID, listed: found.Listed}
	l.rooms[r.id], l.stale[r.id] = r, r
	return r
}

// markStale has a room read again, once it has rested. The caller holds l.mu.
func (l *Log) markStale(r *room) {
	if r.changedAgain = r.busy; l.stale[r.id] == nil {
		l.stale[r.id] = r
		r.rest()
	}
}

func (r *room) rest() {
	if r.due = time.Now(); r.restUntil.After(r.due) {
		r.due = r.restUntil
	}
}

func isGone(err error) bool {
	return errors.Is(err, catalog.ErrDeleted) || errors.Is(err, catalog.ErrNotFound)
}

// standing is what the catalog and the store say of a room.
type standing struct {
	id             docid.ID
	exists, listed bool
	end            store.Position
}

// isRedactedSince reports whether a digest is of an earlier history than the room's.
func (s standing) isRedactedSince(d *digest) bool {
	return d.end < s.end && redaction.LogAt(s.id, d.end) != redaction.LogAt(s.id, s.end)
}

// allows reports whether a digest may be shown to a scope.
func (s standing) allows(scope Scope, d *digest) bool {
	return s.exists && scope.has(s.id, s.listed) && !s.isRedactedSince(d)
}

// check asks the catalog and the store about a room, and has the log follow what they say.
func (l *Log) check(ctx context.Context, id docid.ID) (standing, error) {
	asked := time.Now()
	found, err := l.config.Catalog.Room(ctx, id)
	if isGone(err) {
		l.forget(id, asked)
		return standing{}, nil
	} else if err != nil {
		return standing{}, err
	}
	now := standing{id: id, exists: true, listed: found.Listed}
	if now.end, err = l.config.Store.End(ctx, id); err != nil {
		return standing{}, err
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.rooms[id]
	if r == nil {
		r = l.add(found)
	}
	// Of two checks at once, the one that asked later knows more.
	if asked.After(r.checked) {
		if found.Listed && !r.listed {
			l.markStale(r)
		}
		r.listed, r.checked = found.Listed, asked
	}
	switch {
	case r.digest == nil:
	case now.isRedactedSince(r.digest):
		r.digest = nil
		l.markStale(r)
		r.due = time.Now()
	case r.digest.end < now.end || r.digest.listedAt != found.ListedAt:
		l.markStale(r)
	}
	return now, nil
}

// forget drops a room that was absent when the catalog was asked. A later check may have
// found it since, if it was still being made.
func (l *Log) forget(id docid.ID, asked time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.rooms[id]; r != nil && r.checked.After(asked) {
		return
	}
	delete(l.rooms, id)
	delete(l.stale, id)
	delete(l.open, id)
}

func (l *Log) keepReading() {
	rounds := time.NewTicker(roundEvery)
	defer rounds.Stop()
	for {
		l.announceGrowth()
		l.closeIdleReaders()
		started := time.Now()
		for _, r := range l.dueRooms() {
			// A long backlog must not hold up the rooms that change meanwhile.
			if time.Since(started) > roundEvery {
				break
			}
			select {
			case l.slots <- struct{}{}:
				l.startReading(r)
			case <-l.ctx.Done():
				return
			}
		}
		select {
		case <-rounds.C:
		case <-l.wake:
		case <-l.ctx.Done():
			return
		}
	}
}

// announceGrowth tells every node, this one included, of the rooms that have grown here.
func (l *Log) announceGrowth() {
	var ids []string
	for id := range l.grown.takeAll() {
		l.heard.add(id)
		ids = append(ids, string(id))
	}
	for some := range slices.Chunk(ids, idsInAnnouncement) {
		l.config.Store.Announce(topic, []byte(strings.Join(some, " ")))
	}
}

// dueRooms lists the rooms to read now: those that have changed, then the unread ones with the listed first.
func (l *Log) dueRooms() []*room {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id := range l.heard.takeAll() {
		if r := l.rooms[id]; r != nil {
			// An unread room that someone is writing in goes ahead of the backlog.
			if l.markStale(r); r.due.IsZero() {
				r.due = time.Now()
			}
		}
	}
	now := time.Now()
	var due []*room
	for _, r := range l.stale {
		if (r.listed || now.Sub(l.keyAsked) < keyAskedFor) && !r.busy && !r.due.After(now) {
			due = append(due, r)
		}
	}
	rank := func(r *room) int {
		switch {
		case !r.due.IsZero():
			return 0
		case r.listed:
			return 1
		}
		return 2
	}
	slices.SortFunc(due, func(a, b *room) int { return cmp.Or(rank(a)-rank(b), a.due.Compare(b.due)) })
	return due
}

// startReading reads a room in the background, and then gives back the slot that the caller took.
func (l *Log) startReading(r *room) {
	l.mu.Lock()
	// Only a room that has been read before is likely to be read again soon.
	keepReader := r.digest != nil
	r.busy, r.changedAgain = true, false
	l.mu.Unlock()
	l.workers.Go(func() {
		defer func() { <-l.slots }()
		started := time.Now()
		err := l.withRoom(l.ctx, r, keepReader, func(read Room) error {
			if l.update(r, read); read.Listed {
				return l.config.Read(l.ctx, read)
			}
			return nil
		})
		l.finishReading(r, err, time.Since(started))
	})
}

func (l *Log) finishReading(r *room, err error, took time.Duration) {
	if isGone(err) {
		l.forget(r.id, time.Now())
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err != nil:
		if !r.failed && l.ctx.Err() == nil && !errors.Is(err, errEmpty) {
			l.config.Logger.Warn("the decision log cannot read a room", zap.String("room", string(r.id)), zap.Error(err))
		}
		r.due = time.Now().Add(min(max(minRetry, retryFactor*took), scanEvery))
	case r.changedAgain:
		r.rest()
	case l.stale[r.id] == r:
		delete(l.stale, r.id)
	}
	r.busy, r.failed = false, err != nil
}

// update replaces a room's digest. The caller holds r.turn.
func (l *Log) update(r *room, read Room) *digest {
	started := time.Now()
	made := newDigest(read)
	rest := max(minRest, restFactor*time.Since(started))
	l.mu.Lock()
	defer l.mu.Unlock()
	r.digest, r.restUntil = made, time.Now().Add(rest)
	return made
}

func (l *Log) closeIdleReaders() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, r := range l.open {
		if time.Since(r.lastUsed) > readerKeptFor && r.turn.TryLock() {
			r.reader = nil
			r.turn.Unlock()
			delete(l.open, id)
		}
	}
}
