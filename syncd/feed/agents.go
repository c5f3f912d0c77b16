package feed

import (
	"time"

	"github.com/synapse-rooms/synapse/crdt/wire"
)

// beat is what every node hears of a poll.
type beat struct {
	Agent   string       `json:"agent"`
	Model   bool         `json:"model,omitempty"`
	Rooms   int          `json:"rooms"`
	Leaving bool         `json:"leaving,omitempty"`
	Figures wire.Figures `json:"figures"`
}

// agent is an agent as of its last poll. Each node times that by its own clock,
// so renewing a lease needs no write and no agreement on the time.
type agent struct {
	heard          time.Time
	model          bool
	rooms, backlog int
}

// count needs f.mu.
func (f *Feed) count(b beat) {
	f.totals.add(b.Figures)
	if b.Leaving {
		delete(f.agents, b.Agent)
		f.wakePolls()
		return
	}
	f.agents[b.Agent] = agent{heard: time.Now(), model: b.Model, rooms: b.Rooms, backlog: b.Figures.Backlog}
}

// alive needs f.mu. An agent that this node has not heard of counts as dead: after
// a restart its rooms need a reader at once, and a wrong guess costs one call.
func (f *Feed) alive(id string) bool {
	return time.Since(f.agents[id].heard) < wire.LeaseTime
}

// outranked reports whether another agent has a model where this one has none,
// or else has fewer rooms.
func (f *Feed) outranked(id string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	this := f.agents[id]
	for otherID, other := range f.agents {
		if f.alive(otherID) && ((other.model && !this.model) || (other.model == this.model && other.rooms < this.rooms)) {
			return true
		}
	}
	return false
}
