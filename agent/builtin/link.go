package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	// window is how many turns back any point may be responded to.
	window = 6
	// maxCandidates bounds the targets weighed for one link. Past the window they are nodes only.
	maxCandidates = 8
)

// How sure the models must be of a link. A false dispute costs the most trust.
var (
	sureOfAnswer  = 0.28
	sureOfStance  = 0.18
	sureOfDispute = 0.35
)

// The labels of the answer and stance models.
var (
	answers = [...]graphcore.EdgeType{graphcore.Answers}
	stances = [...]graphcore.EdgeType{graphcore.Supports, graphcore.Contradicts, graphcore.Elaborates}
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
	lastStance   graphcore.EdgeType // the last link between them
	threadShares int                // content that one's turns share with the other's point
	sourceAsks   bool               // the new point's author has asked something
}

// link finds the question that a point answers and the point that it takes a stance on.
func (r *Reader) link(d *draft, p *point) {
	if t, _, sure := r.choose(r.models.answer, p, r.candidates(p, true), answers[:]); sure >= sureOfAnswer && p.worthAnswering(t) {
		r.connect(d, p, graphcore.Answers, t)
	}
	if t, kind, sure := r.choose(r.models.stance, p, r.candidates(p, false), stances[:]); sure >= sureOfStance && p.worthLinking(kind, t, sure) {
		r.connect(d, p, kind, t)
	}
}

// worthAnswering keeps small talk out of the graph, and keeps a question open
// after "no idea, I'll ask".
func (p *point) worthAnswering(question *point) bool {
	if p.salience >= salient {
		return true
	}
	m := p.message
	promises := p.Words[0].Class.Has(clause.Self) && p.Words[0].Class.Has(clause.Future)
	unsure := slices.ContainsFunc(m.points, func(q *point) bool { return q.Markers.Has(clause.Unsure) })
	jokes := len(p.Words) < 3 && slices.ContainsFunc(m.words, func(w clause.Word) bool { return w.Class.Has(clause.Chatter) })
	personal := m.mood.idle || (p.Class | question.Class).Has(clause.Personal)
	return !promises && !jokes && (!unsure || len(p.content) > 2) && (question.salience >= salient || !personal)
}

// worthLinking asks more of a dispute than of any other link, and of points
// that would become nodes only for its sake.
func (p *point) worthLinking(kind graphcore.EdgeType, t *point, sure float64) bool {
	if kind == graphcore.Contradicts && (sure < sureOfDispute || !t.stated && !p.message.cues.Has(clause.Object)) {
		return false
	}
	if !p.stated && !t.stated && (p.message.mood.idle || (p.Class | t.Class).Has(clause.Personal)) {
		return false
	}
	// A response to someone else leans on what they said; a follow-up to oneself must stand alone.
	return p.presentable() || t.message.Author != p.message.Author
}

func (r *Reader) choose(m model, p *point, candidates []candidate, types []graphcore.EdgeType) (*point, graphcore.EdgeType, float64) {
	if len(candidates) == 0 {
		return nil, "", 0
	}
	if r.weigh != nil {
		r.weigh(p, candidates, types)
	}
	odds := make([]scores, len(candidates))
	for i, c := range candidates {
		odds[i] = m.score(r.linkFeatures(p, c))
		for label := range types {
			odds[i][label] += addressing(p.message, c) + p.declaredStance(types[label], c)
		}
	}
	toProbabilities(odds, 1<<len(types)-1)
	best, label, probability := likeliest(odds)
	return candidates[best].point, types[label], probability
}

// addressing is what replies and names add to a link's score. It is set by
// rule, since the corpora that the models learn from have neither.
func addressing(m *message, c candidate) float64 {
	const reply, named = 3, 1.5
	switch {
	case m == c.message:
		return 0
	case m.parent == c.message:
		return reply
	case slices.Contains(m.addressed, c.message.Author), slices.Contains(c.message.addressed, m.Author) && c.Question && len(c.responses) == 0:
		return named
	case m.opensWithName() && len(m.addressed) > 0, c.Question && c.message.opensWithName() && len(c.message.addressed) > 0:
		return -named
	}
	return 0
}

// declaredStance adds to a link's score what "I disagree" or "agreed" says of it.
// They are too rare in the corpora for the models to learn their full force.
func (p *point) declaredStance(kind graphcore.EdgeType, c candidate) float64 {
	const force = 2.5
	if kind == graphcore.Answers || c.message.Author == p.message.Author || c.othersSpoke > 1 {
		return 0
	}
	objects := p.Opening.Has(clause.Object) || p.objects() && shared(p.content, c.content) > 0
	switch {
	case objects && kind == graphcore.Contradicts:
		return force
	case objects, p.Opening.Has(clause.Agree) && !p.Opening.Has(clause.Contrast) && kind == graphcore.Contradicts:
		return -force
	}
	return 0
}

func (m *message) opensWithName() bool { return len(m.words) > 0 && m.words[0].Class.Has(clause.Name) }

// candidates lists the questions, or else the other points, that p may respond
// to. A reply responds to the message that it replies to, if that has any.
func (r *Reader) candidates(p *point, questions bool) []candidate {
	m := p.message
	var found []candidate
	var between candidate
	collect := func(points []*point, recent bool) {
		for _, t := range slices.Backward(points) {
			if t.kind != "" && (t.kind == graphcore.Question) == questions && len(found) < maxCandidates && (t.stated || recent && t.speaksFor() && (questions || t.presentable())) {
				between.point, between.rank = t, len(found)
				found = append(found, between)
			}
			if t.stated {
				between.statedSince++
			}
		}
	}
	collect(m.points[:p.index], false)
	if m.parent != nil {
		if collect(m.parent.points, true); len(found) > 0 {
			return found
		}
	}
	for i := len(r.history) - 1; i >= 0 && len(found) < maxCandidates; i-- {
		earlier, from := r.history[i], len(found)
		collect(earlier.points, m.number-earlier.number <= window)
		for j := from; j < len(found); j++ {
			r.describeGap(&found[j], m, i)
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

// describeGap notes who spoke around a candidate, whose message is r.history[at].
func (r *Reader) describeGap(c *candidate, m *message, at int) {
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
	for _, recent := range r.history[max(len(r.history)-2*window, 0):] {
		other, content := c.message.Author, c.message.content
		switch recent.Author {
		case m.Author:
			c.sourceAsks = slices.ContainsFunc(recent.points, func(p *point) bool { return p.Question })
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
