package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// reactionLength bounds each half of a reaction's name, in characters.
const reactionLength = 200

// react reads a message that takes a stance but makes no point of its own.
// "+1" is one more source of the node that it backs. "Yes" keeps a question from
// being listed as open. "I disagree" is recorded against a decision, an option or
// a motion, whose dissent must not be lost, and against what it replies to.
func (r *Reader) react(d *draft, m *message) {
	to := r.respondedTo(m)
	if to == nil || to.Author == m.Author || m.holds(func(p *point) bool { return len(p.content) > 2 }) {
		return
	}
	target := to.mainPoint()
	switch {
	case target == nil:
	case target.kind == graphcore.Question:
		if (target.stated || m.isReply()) && m.saysYesOrNoTo(target) {
			r.connect(d, m.asClaim(target), graphcore.Answers, target)
		}
	case m.onlyObjects():
		refuses := m.cues.Has(clause.Object) || !target.isAgainst()
		if refuses && (m.isReply() || target.stated && (target.kind == graphcore.Decision || target.isOption() || target.Opening.Has(clause.Motion))) {
			r.connect(d, m.asClaim(target), graphcore.Contradicts, target)
		}
	case target.stated && m.onlyAgrees() && (target.isPutForward() || !to.holds(func(p *point) bool { return p.stated && p != target })):
		d.add(target.node)
		d.cite(target, m, m.Text)
	}
}

// mainPoint gives the point that a bare reaction to the message is about, or nil.
func (m *message) mainPoint() (main *point) {
	for _, p := range m.points {
		if p.decision != nil {
			p = p.decision
		}
		if p.kind != "" && (main == nil || p.stated && (!main.isPutForward() || p.kind == graphcore.Question) || !main.stated && p.salience > main.salience) {
			main = p
		}
	}
	return main
}

func (m *message) saysYesOrNoTo(question *point) bool {
	unsure := m.asks || m.markers.Has(clause.Unsure)
	return m.cues.Has(clause.Yes|clause.No) && !unsure && question.isYesOrNo() && len(question.responses) == 0
}

// respondedTo finds the message that one responds to, or nil. For a reply that is its parent and no other. Otherwise
// it is the last message of the member that it names, or the last by someone else that is more than a vote or a nod.
func (r *Reader) respondedTo(m *message) *message {
	if m.isReply() {
		return m.parent
	}
	for _, earlier := range slices.Backward(r.recent(2 * window)) {
		if m.opensWithName() && len(m.addressed) > 0 && earlier.Author != m.addressed[0] || earlier.isPassing() {
			continue
		}
		if earlier.Author == m.Author {
			break
		}
		return earlier
	}
	return nil
}

// isPassing holds for a message that the talk goes on across: a vote, a nod, "any objections?" or a note of absence.
func (m *message) isPassing() bool {
	passes := func(p *point) bool { return !p.stated && !p.awaitsAssent }
	brief := len(m.points) == 0 || m.assents || m.markers.Has(clause.Absent|clause.Poll)
	return brief && !m.holds(func(p *point) bool { return !passes(p) })
}

func (m *message) onlyAgrees() bool {
	echoes := !m.holds(func(p *point) bool { return len(p.content) > 0 && !p.Nods() })
	return m.assents && echoes && (m.cues | m.markers).Has(clause.Agree)
}

func (m *message) onlyObjects() bool {
	bareNo := m.cues.Has(clause.No) && len(m.points) == 0 && !m.cues.Has(clause.Agree)
	return !m.markers.Has(clause.Withdraw|clause.Likewise) && (m.cues.Has(clause.Object) || bareNo || m.holds((*point).objects))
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
