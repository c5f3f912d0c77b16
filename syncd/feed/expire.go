package feed

import (
	"maps"
	"time"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// keepExpiring runs whether or not any agent polls.
func (f *Feed) keepExpiring() {
	ticker := time.NewTicker(liveFor)
	defer ticker.Stop()
	for {
		select {
		case now := <-ticker.C:
			f.expire(now)
		case <-f.ctx.Done():
			return
		}
	}
}

// expire drops the hints that are too old to matter, so that the feed's memory
// follows the rooms in use and not all that ever were.
func (f *Feed) expire(now time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	old := func(_ docid.ID, at time.Time) bool { return now.Sub(at) > liveFor }
	maps.DeleteFunc(f.written, old)
	maps.DeleteFunc(f.joined, old)
	// A leased room is announced again when its lease ends, if it is still listed here.
	maps.DeleteFunc(f.announced, func(room docid.ID, at time.Time) bool { return old(room, at) && f.marks[room].Agent == "" })
	maps.DeleteFunc(f.agents, func(_ string, a agent) bool { return now.After(a.until) })
	if now.Sub(f.lastPoll) <= liveFor {
		return
	}

	// No agent is asking this node for rooms. The next one's first poll starts a
	// scan, which finds again the rooms that have grown.
	before := len(f.noticed) + len(f.behind)
	clear(f.behind)
	maps.DeleteFunc(f.noticed, func(room docid.ID, _ struct{}) bool { return f.written[room].IsZero() && f.joined[room].IsZero() })
	if len(f.noticed) < before {
		signal(f.hintsDropped)
	}
}

// signal leaves a signal in a channel that holds one, unless one is waiting there.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
