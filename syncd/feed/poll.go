package feed

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	maxGrants = 64
	// improvableFor is how long after its last use an open room with built-in
	// readings is offered to a model unasked. Older ones wait for a visitor, so
	// that a new key's daily budget does not go on rooms that nobody looks at.
	improvableFor = 24 * time.Hour
	// headStart is how long an agent waits if another is better placed to take a room.
	headStart = 20 * time.Millisecond
	// lateJoin is how shortly before a lease's end a join may have come too late
	// for the agent to see.
	lateJoin = time.Second
)

// candidate is a room that may be granted, and the mark that said so.
type candidate struct {
	api.Lease
	mark mark
	// wanted is set if the room is granted even though its log has not grown.
	wanted bool
}

// poll renews an agent's leases, and waits up to api.PollWait for rooms to grant.
func (f *Feed) poll(ctx context.Context, p api.Poll) (api.Leases, error) {
	f.announce(notice{Beat: &heartbeat{Agent: p.Agent, Model: p.Model, Rooms: len(p.Held), Leaving: p.Leaving, Figures: p.Figures}})
	f.mu.Lock()
	f.lastPoll = time.Now()
	f.mu.Unlock()
	signal(f.polled)
	var leases api.Leases
	held, err := f.renew(ctx, p, &leases)
	if err != nil || p.Leaving || p.Want <= 0 || len(leases.Lost) > 0 {
		return leases, err
	}
	deadline := time.After(api.PollWait)
	for {
		candidates, wake := f.choose(p, held)
		if len(candidates) > 0 {
			if leases.Granted, err = f.grantAll(ctx, p.Agent, candidates); len(leases.Granted) > 0 {
				return leases, nil
			} else if err != nil {
				return leases, err
			}
			continue
		}
		select {
		case <-wake:
		case <-deadline:
			return leases, nil
		case <-ctx.Done():
			f.announce(notice{Beat: &heartbeat{Agent: p.Agent, Cut: true}})
			return leases, ctx.Err()
		}
		if f.outranked(p.Agent) {
			time.Sleep(headStart)
		}
	}
}

// renew sorts the rooms that an agent has into those that are still its own and
// those that it has lost.
func (f *Feed) renew(ctx context.Context, p api.Poll, leases *api.Leases) (roomSet, error) {
	held := make(roomSet, len(p.Held))
	for _, room := range p.Held {
		f.mu.Lock()
		m := f.marks[room]
		f.mu.Unlock()
		if m.Agent != p.Agent && room.IsRoom() {
			var err error
			if m, err = f.load(ctx, room); err != nil {
				return nil, err
			}
		}
		if m.Agent == p.Agent {
			held[room] = struct{}{}
		} else {
			leases.Lost = append(leases.Lost, room)
		}
	}
	return held, nil
}

// choose takes the most pressing rooms off the feed's lists.
func (f *Feed) choose(p api.Poll, held roomSet) ([]candidate, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var chosen []candidate
	want := min(p.Want, maxGrants)
	take := func(rooms roomSet, suits func(room docid.ID, c *candidate) bool) {
		for room := range rooms {
			if len(chosen) >= want {
				return
			}
			c := candidate{Lease: api.Lease{Room: room}, mark: f.marks[room]}
			if suits(room, &c) && !slices.ContainsFunc(chosen, func(other candidate) bool { return other.Room == c.Room }) {
				chosen = append(chosen, c)
			}
		}
	}
	take(f.leased, func(room docid.ID, c *candidate) bool {
		_, has := held[room]
		c.Live, c.wanted = true, true
		return !f.alive(c.mark.Agent) || (c.mark.Agent == p.Agent && !has)
	})
	for _, rooms := range []roomSet{f.noticed, f.behind} {
		take(rooms, func(room docid.ID, c *candidate) bool {
			delete(rooms, room)
			c.wanted = time.Since(f.joined[room]) < liveFor && f.joined[room].UnixMilli() >= c.mark.At-lateJoin.Milliseconds()
			c.Live = c.wanted || time.Since(f.written[room]) < liveFor
			return c.mark.Agent == ""
		})
	}
	want = min(want, len(chosen)+p.WantBacklog)
	take(f.owed, func(_ docid.ID, c *candidate) bool {
		c.Backlog, c.wanted = true, true
		return true
	})
	if p.Model {
		take(f.improvable, func(room docid.ID, c *candidate) bool {
			c.Backlog, c.wanted = true, time.Since(time.UnixMilli(c.mark.At)) < improvableFor
			f.improvable.set(room, c.wanted)
			return c.wanted
		})
	}
	return chosen, f.wake
}

// grantAll works on all candidates at once, so that their marks share disk syncs.
func (f *Feed) grantAll(ctx context.Context, agent string, candidates []candidate) ([]api.Lease, error) {
	var (
		group   sync.WaitGroup
		mu      sync.Mutex
		granted []api.Lease
		failure error
	)
	for _, c := range candidates {
		group.Go(func() {
			ok, err := f.grant(ctx, agent, &c)
			if err != nil {
				f.mu.Lock()
				f.noticed[c.Room] = struct{}{}
				f.mu.Unlock()
			}
			if errors.Is(err, store.ErrConflict) {
				_, err = f.load(ctx, c.Room)
			}
			mu.Lock()
			defer mu.Unlock()
			if ok {
				granted = append(granted, c.Lease)
			} else if err != nil {
				failure = err
			}
		})
	}
	group.Wait()
	return granted, failure
}

func (f *Feed) grant(ctx context.Context, agent string, c *candidate) (bool, error) {
	room := c.Room
	_, err := f.catalog.Room(ctx, room)
	if errors.Is(err, catalog.ErrDeleted) || errors.Is(err, catalog.ErrNotFound) {
		f.forget(ctx, room)
		return false, nil
	}
	if err != nil {
		return false, err
	}
	end, err := f.store.End(ctx, room)
	if err != nil || (end == c.mark.Read && !c.wanted) {
		return false, err
	}
	c.Position, c.mark.Agent = uint64(end), agent
	err = f.save(ctx, room, c.mark)
	return err == nil, err
}
