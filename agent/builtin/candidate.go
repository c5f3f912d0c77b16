package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// candidate is an earlier point that a new one may respond to, with what happened in between.
type candidate struct {
	*point
	rank        int // among the candidates, nearest first
	statedSince int
	askedSince  int
	sourceSpoke int  // turns in between by the new point's author
	targetSpoke int  // by this point's author
	othersSpoke int  // by anyone else
	prompted    bool // the new point's author spoke just before this point
	sourceKnown bool // or at any time in the window before it

	// From the last turns of the two authors:
	lastStance   graphcore.EdgeType // the last edge between them
	threadShares int                // content that one's turns share with the other's point
	sourceAsks   bool               // the new point's author has asked something
}

// candidates lists the questions, or else the other points, that p may respond
// to. A reply responds to the message that it replies to, and to no other.
func (r *Reader) candidates(p *point, questions bool) []candidate {
	m := p.message
	var found []candidate
	var between candidate
	collect := func(points []*point, recent bool) {
		for _, t := range slices.Backward(points) {
			fits := t.kind != "" && (t.kind == graphcore.Question) == questions && (questions || t.presentable() || t.message == m.parent)
			if fits && len(found) < maxCandidates && (t.stated || recent && t.speaksFor()) {
				between.point, between.rank = t, len(found)
				found = append(found, between)
			}
			if t.stated {
				between.statedSince++
			}
		}
	}
	collect(m.points[:p.index], false)
	if m.isReply() {
		if m.parent != nil {
			collect(m.parent.points, true)
		}
		return found
	}
	for i := len(r.history) - 1; i >= 0 && len(found) < maxCandidates; i-- {
		earlier, from := r.history[i], len(found)
		collect(earlier.points, m.number-earlier.number <= window)
		for j := from; j < len(found); j++ {
			r.measureGap(&found[j], m, i)
		}
		if earlier.cues.Has(clause.Topic) || m.number-earlier.number >= 5*window {
			break
		}
	}
	return found
}

// speaksFor reports whether a point that is no node is still the one that a
// response to its message would mean: the best of its sort there.
func (p *point) speaksFor() bool {
	return !slices.ContainsFunc(p.message.points, func(other *point) bool {
		return other != p && other.kind != "" && other.Question == p.Question && (other.stated || other.salience > p.salience)
	})
}

// measureGap notes who spoke around a candidate, whose message is r.history[at].
func (r *Reader) measureGap(c *candidate, m *message, at int) {
	for _, between := range r.history[at+1:] {
		if between.asks {
			c.askedSince++
		}
		switch between.Author {
		case m.Author:
			c.sourceSpoke++
		case c.message.Author:
			c.targetSpoke++
		default:
			c.othersSpoke++
		}
	}
	for _, recent := range r.recent(2 * window) {
		other, content := c.message.Author, c.message.content
		switch recent.Author {
		case m.Author:
			c.sourceAsks = recent.holds(func(p *point) bool { return p.Question })
		case c.message.Author:
			other, content = m.Author, m.content
		default:
			continue
		}
		if recent != c.message {
			c.threadShares = max(c.threadShares, shared(recent.content, content))
		}
		for _, p := range recent.points {
			if p.target != nil && p.target.message.Author == other {
				c.lastStance = p.stance
			}
		}
	}
	c.prompted = at > 0 && r.history[at-1].Author == m.Author
	c.sourceKnown = slices.ContainsFunc(r.history[max(at-window, 0):at], func(before *message) bool { return before.Author == m.Author })
}
