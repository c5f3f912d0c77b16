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
	if to == nil || len(m.points) > 1 {
		return
	}
	nodes := slices.DeleteFunc(slices.Clone(to.points), func(p *point) bool { return !p.stated })
	if len(nodes) == 0 {
		return
	}
	target := nodes[len(nodes)-1]
	objects := m.cues.Has(clause.Object) || len(m.points) == 1 && m.points[0].objects()
	switch {
	case target.kind == graphcore.Question:
		unsure := len(m.points) == 1 && (m.points[0].Question || m.points[0].Markers.Has(clause.Unsure))
		if m.cues.Has(clause.Yes|clause.No) && !unsure && len(target.responses) == 0 && (target.form() == "" || target.form() == "auxiliary") {
			r.connect(d, m.asClaim(target), graphcore.Answers, target)
		}
	case objects && (target.kind == graphcore.Decision || target.Opening.Has(clause.Motion) || m.parent != nil):
		r.connect(d, m.asClaim(target), graphcore.Contradicts, target)
	case len(nodes) == 1 && m.onlyAgrees():
		d.add(target.node)
		d.add(graphcore.ProposedNode{Type: target.kind, Name: target.node.Name, Message: m.ID, Quote: m.Text})
	}
}

// reactedTo finds the message that a reaction is to: the one it replies to, the
// last of the member it names, or the last before a run of bare votes.
func (r *Reader) reactedTo(m *message) *message {
	if m.parent != nil {
		return m.parent
	}
	for _, earlier := range slices.Backward(r.history[max(len(r.history)-2*window, 0):]) {
		if len(earlier.points) > 0 && (len(m.addressed) == 0 || slices.Contains(m.addressed, earlier.Author)) {
			if earlier.Author == m.Author {
				break
			}
			return earlier
		}
	}
	return nil
}

func (m *message) onlyAgrees() bool {
	if len(m.points) == 1 {
		p := m.points[0]
		return p.Markers.Has(clause.Agree) && p.isAside() && !p.Class.Has(clause.Negation|clause.Condition) && !m.cues.Has(clause.Object|clause.Contrast)
	}
	return m.cues.Has(clause.Agree) && !m.cues.Has(clause.Object|clause.Contrast|clause.No) && !m.asks
}

// objects holds for "that is a mistake", and not for "no objection" or "I don't disagree".
func (p *point) objects() bool {
	if !p.Markers.Has(clause.Object) || p.Question {
		return false
	}
	i := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Negation) })
	return i < 0 || !slices.ContainsFunc(p.Words[i:], func(w clause.Word) bool {
		return w.Class.Has(clause.Bad) || w.Key == "disagree" || w.Key == "against" || w.Key == "contra"
	})
}

// asClaim makes a claim of a bare reaction. Its name says what it reacts to,
// since "no" alone would be one node for the whole room.
func (m *message) asClaim(target *point) *point {
	name := "“" + graphcore.Shorten(m.Text, reactionLength) + "” (" + graphcore.Shorten(target.node.Name, reactionLength) + ")"
	p := &point{message: m, kind: graphcore.Claim, stated: true}
	p.Sentence, p.Words = m.Text, m.words
	p.node = graphcore.ProposedNode{Type: p.kind, Name: name, Message: m.ID, Quote: m.Text}
	return p
}

// reactionLength bounds each half of a reaction's name, in characters.
const reactionLength = 200
