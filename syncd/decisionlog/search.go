package decisionlog

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
)

const (
	// A search waits, for at most maxWait, for the rooms that are unread or have been due for maxLag.
	maxWait, maxLag = 10 * time.Second, time.Second
	waitStep        = 10 * time.Millisecond
	checksAtOnce    = 16
)

var errNotScanned = errors.New("the decision log could not list the rooms")

// Scope is the rooms that a caller may see.
type Scope struct {
	// All is for the server key, Listed for a team link, and Room for that room's token.
	All, Listed bool
	Room        docid.ID
}

func (s Scope) has(id docid.ID, listed bool) bool { return s.All || s.Listed && listed || s.Room == id }

// found is a line, with whether its room is listed.
type found struct {
	*line
	listed bool
}

func (f found) asDecision() api.Decision {
	decision := *f.decision
	decision.Listed = f.listed
	return decision
}

func decisionsOf(d *digest) []line { return d.decisions }

// each visits the lines that a scope may see. The caller holds l.mu.
func (l *Log) each(scope Scope, lines func(*digest) []line, visit func(found)) {
	for _, r := range l.rooms {
		if r.digest != nil && scope.has(r.id, r.listed) {
			own := lines(r.digest)
			for i := range own {
				visit(found{&own[i], r.listed})
			}
		}
	}
}

// Decisions returns a page of the decisions that match, newest first.
func (l *Log) Decisions(ctx context.Context, scope Scope, q Query) (api.Decisions, error) {
	lines, page, err := l.list(ctx, scope, q, decisionsOf)
	return api.Decisions{Decisions: asDecisions(lines), Page: page}, err
}

func asDecisions(lines []found) []api.Decision {
	decisions := make([]api.Decision, len(lines))
	for i, f := range lines {
		decisions[i] = f.asDecision()
	}
	return decisions
}

// Actions returns a page of the open actions that match, newest first.
func (l *Log) Actions(ctx context.Context, scope Scope, q Query) (api.Actions, error) {
	lines, page, err := l.list(ctx, scope, q, func(d *digest) []line { return d.actions })
	actions := make([]api.Action, len(lines))
	for i, f := range lines {
		actions[i] = *f.action
		actions[i].Listed = f.listed
	}
	return api.Actions{Actions: actions, Page: page}, err
}

func (l *Log) list(ctx context.Context, scope Scope, q Query, lines func(*digest) []line) (shown []found, page api.Page, err error) {
	shown, page.Unread, err = l.choose(ctx, scope, func() (newest []found) {
		page.Total, page.Next = 0, ""
		remaining := 0
		l.each(scope, lines, func(f found) {
			if !q.matches(f.line) {
				return
			}
			if page.Total++; q.after != nil && f.compare(*q.after) <= 0 {
				return
			}
			// Only one page is kept in order, which spares sorting all that match.
			if remaining++; len(newest) < q.limit || f.compare(newest[q.limit-1].place) < 0 {
				at, _ := slices.BinarySearchFunc(newest, f.place, found.compare)
				newest = slices.Insert(newest[:min(len(newest), q.limit-1)], at, f)
			}
		})
		if remaining > q.limit {
			page.Next = newest[q.limit-1].String()
		}
		return newest
	})
	return shown, page, err
}

// choose returns the lines that pick finds under l.mu, and how many rooms in the scope
// are unread. It asks the catalog and the store about each room that it would show, so
// that an unlisting, a deletion or a redaction on any node counts from the moment it is done.
func (l *Log) choose(ctx context.Context, scope Scope, pick func() []found) (lines []found, unread int, err error) {
	deadline := time.Now().Add(maxWait)
	for {
		if unread, err = l.awaitRooms(ctx, scope, deadline); err != nil {
			return nil, 0, err
		}
		l.mu.RLock()
		lines = pick()
		picked := map[docid.ID]*digest{}
		for _, f := range lines {
			picked[f.room] = l.rooms[f.room].digest
		}
		l.mu.RUnlock()

		var outdated atomic.Bool
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(checksAtOnce)
		for id, from := range picked {
			group.Go(func() error {
				now, err := l.check(ctx, id)
				if err == nil && !now.allows(scope, from) {
					outdated.Store(true)
				}
				return err
			})
		}
		if err := group.Wait(); err != nil || !outdated.Load() {
			return lines, unread, err
		}
	}
}

// awaitRooms waits until the log has caught up with a scope, or for the deadline.
// It returns the number of rooms that are behind, or cannot be read.
func (l *Log) awaitRooms(ctx context.Context, scope Scope, deadline time.Time) (int, error) {
	asked := time.Now()
	if scope.All {
		l.mu.Lock()
		l.keyAsked = asked
		l.mu.Unlock()
	}
	for {
		behind, failed, scanned := l.countBehind(scope, asked.Add(-maxLag))
		switch late := time.Now().After(deadline); {
		case late && !scanned:
			return 0, errNotScanned
		case late || scanned && behind == 0:
			return behind + failed, nil
		}
		l.wakeUp()
		select {
		case <-time.After(waitStep):
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

func (l *Log) countBehind(scope Scope, dueBefore time.Time) (behind, failed int, scanned bool) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, r := range l.stale {
		switch {
		case !scope.has(r.id, r.listed):
		case r.failed:
			failed++
		case r.digest == nil || r.due.Before(dueBefore):
			behind++
		}
	}
	return behind, failed, l.scanned
}
