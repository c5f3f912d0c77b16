package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// react reads a message that takes a stance but makes no point of its own.
// "+1" is one more source of the node that it backs. "Yes" keeps a question from
// being listed as open. "I disagree" is recorded against a decision or a motion,
// whose dissent must not be lost, and against what it replies to.
func (r *Reader) react(d *draft, m *message) {
	to := r.reactedTo(m)
	if to == nil || slices.ContainsFunc(m.points, func(p *point) bool { return len(p.content) > 2 }) {
		return
	}
	nodes := slices.DeleteFunc(slices.Clone(to.points), func(p *point) bool { return !p.stated })
	if len(nodes) == 0 {
		r.raise(d, m, to)
		return
	}
	target := nodes[len(nodes)-1]
	objects := m.cues.Has(clause.Object) || slices.ContainsFunc(m.points, (*point).objects)
	switch {
	case target.kind == graphcore.Question:
		if m.saysYesOrNoTo(target) {
			r.connect(d, m.asClaim(target), graphcore.Answers, target)
		}
	case objects && (target.kind == graphcore.Decision || target.Opening.Has(clause.Motion) || m.parent != nil):
		r.connect(d, m.asClaim(target), graphcore.Contradicts, target)
	case len(nodes) == 1 && m.onlyAgrees():
		d.add(target.node)
		d.add(graphcore.ProposedNode{Type: target.kind, Name: target.node.Name, Message: m.ID, Quote: m.Text})
	}
}

// raise makes a node of a point that seemed not to matter, because someone took
// the trouble to agree with it. A word or two in passing is not enough.
func (r *Reader) raise(d *draft, m, to *message) {
	sources := to.sources()
	if len(sources) == 0 || len(m.words) < leastReaction || m.mood.idle {
		return
	}
	assents := m.cues.Has(clause.Yes) && !m.cues.Has(clause.Contrast|clause.No|clause.Object) && !m.asks
	switch target := sources[len(sources)-1]; {
	case target.Class.Has(clause.Personal):
	case target.kind == graphcore.Question && m.saysYesOrNoTo(target):
		r.connect(d, m.asClaim(target), graphcore.Answers, target)
	case target.kind != graphcore.Question && target.presentable() && (m.onlyAgrees() || assents):
		r.connect(d, m.asClaim(target), graphcore.Supports, target)
	}
}

func (m *message) saysYesOrNoTo(question *point) bool {
	unsure := slices.ContainsFunc(m.points, func(p *point) bool { return p.Question || p.Markers.Has(clause.Unsure) })
	return m.cues.Has(clause.Yes|clause.No) && !unsure && question.isYesOrNo() && len(question.responses) == 0
}

// reactedTo finds the message that a reaction is to: the one it replies to, the
// last of the member it names, or the last before a run of bare votes.
func (r *Reader) reactedTo(m *message) *message {
	if m.parent != nil {
		return m.parent
	}
	for _, earlier := range slices.Backward(r.recent(2 * window)) {
		votes := len(earlier.words) > 0 && earlier.words[0].Key == "+1"
		if len(earlier.points) > 0 && !votes && (len(m.addressed) == 0 || slices.Contains(m.addressed, earlier.Author)) {
			if earlier.Author == m.Author {
				break
			}
			return earlier
		}
	}
	return nil
}

func (m *message) onlyAgrees() bool {
	agrees := m.cues.Has(clause.Agree) && !m.cues.Has(clause.No)
	for _, p := range m.points {
		if p.Class.Has(clause.Negation|clause.Condition) || len(p.content) > 0 && !p.Markers.Has(clause.Agree) {
			return false
		}
		agrees = agrees || p.Markers.Has(clause.Agree)
	}
	return agrees && !m.cues.Has(clause.Object|clause.Contrast) && !m.asks
}

// reactsAloud holds for a spoken turn that is more than a nod, and is not thanks or procedure.
func (m *message) reactsAloud() bool {
	runsMeeting := slices.ContainsFunc(m.points, func(p *point) bool { return p.Markers.Has(clause.Procedure) })
	return m.register == spoken && len(m.words) >= leastReaction && !runsMeeting && !m.class.Has(clause.Chatter)
}

// whole is a message that makes no point, as the source of a link. Most of what is
// said aloud in agreement or in answer is like that: "Yeah, that's what I meant."
func (m *message) whole() *point {
	p := &point{message: m, kind: graphcore.Claim, reaction: true}
	p.Text, p.Sentence, p.Words, p.Class, p.Opening = m.Text, m.Text, m.words, m.class, m.cues
	for _, q := range m.points {
		p.Markers |= q.Markers
	}
	return p
}

// asClaim makes a claim of a bare reaction. Its name says what it reacts to,
// since "no" alone would be one node for the whole room.
func (m *message) asClaim(target *point) *point {
	name := "“" + graphcore.Shorten(m.Text, reactionLength) + "” (" + graphcore.Shorten(target.Text, reactionLength) + ")"
	p := &point{message: m, kind: graphcore.Claim, stated: true}
	p.Sentence, p.Words = m.Text, m.words
	p.node = graphcore.ProposedNode{Type: p.kind, Name: name, Message: m.ID, Quote: m.Text}
	return p
}

const (
	// leastReaction is the fewest words of a reaction that is more than a nod.
	leastReaction = 4
	// reactionLength bounds each half of a reaction's name, in characters.
	reactionLength = 200
)
