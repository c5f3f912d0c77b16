package feed

import (
	"time"

	"github.com/synapse-rooms/synapse/api"
)

// cutGrace is what is left of the leases of an agent whose poll was cut off. One
// that is still running polls again well within it.
const cutGrace = time.Second

// heartbeat is what every node is told of a poll.
type heartbeat struct {
	Agent   string      `json:"agent"`
	Model   bool        `json:"model,omitempty"`
	Rooms   int         `json:"rooms"`
	Leaving bool        `json:"leaving,omitempty"`
	Figures api.Figures `json:"figures"`
	// Cut says that the poll's connection closed, as it does when an agent is killed.
	Cut bool `json:"cut,omitempty"`
}

// agent is an agent as of its last poll. Each node times that by its own clock,
// so renewing a lease needs no write and no agreement on the time.
type agent struct {
	until          time.Time // when its leases run out
	model          bool
	rooms, backlog int
}

// count takes in an agent's heartbeat. The caller holds f.mu.
func (f *Feed) count(b heartbeat) {
	f.totals.add(b.Figures)
	switch last := f.agents[b.Agent]; {
	case b.Leaving:
		delete(f.agents, b.Agent)
		f.wakePolls()
	case !b.Cut:
		f.agents[b.Agent] = agent{until: time.Now().Add(api.LeaseTime), model: b.Model, rooms: b.Rooms, backlog: b.Figures.Backlog}
	case time.Until(last.until) > cutGrace:
		last.until = time.Now().Add(cutGrace)
		f.agents[b.Agent] = last
	}
}

// Agents returns how many agents are polling, at any node.
func (f *Feed) Agents() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	count := 0
	for id := range f.agents {
		if f.alive(id) {
			count++
		}
	}
	return count
}

// alive reports whether an agent's leases still hold. One that this node has not
// heard of counts as dead: after a restart its rooms need a reader at once, and a
// wrong guess costs one call. The caller holds f.mu.
func (f *Feed) alive(id string) bool {
	return time.Until(f.agents[id].until) > 0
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
