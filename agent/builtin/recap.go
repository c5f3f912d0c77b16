package builtin

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A recap or a proposal is no decision by itself. It awaits assent, and becomes one in the turn that gives it.

// recaps holds for a point that sums up what the room will do. It is a decision once someone else assents.
func (r *Reader) recaps(p *point) bool {
	m := p.message
	announced := p.Opening.Has(clause.Recap) || slices.ContainsFunc(m.points[:p.index], func(before *point) bool { return before.cues().Has(clause.Recap) })
	switch {
	case !announced && !p.checksOutcome(), !p.mayBeOutcome():
		return false
	case p.plans(), p.Markers.Has(clause.Commit), p.Opening.Has(clause.Decide):
		return true
	case announced, r.namesOption(p), p.index > 0 && m.points[0].kind == "":
		return r.describesOutcome(p)
	}
	return false
}

// checksOutcome holds for "so we're going with Mollie?" and "sounds like we're going with Mollie".
func (p *point) checksOutcome() bool {
	m := p.message
	asks := m.markers.Has(clause.Poll) || p.Opening.Has(clause.Tag) || p.Question
	heard := p.Opening.Has(clause.Opinion) && p.Markers.Has(clause.Commit) && p.commits()
	return heard || p.Opening.Has(clause.Decide) || asks && m.orderly && m.opening().Has(clause.Conclude|clause.Wrap)
}

// mayBeOutcome rules out the parts of a recap that only introduce it, ask, explain or doubt.
func (p *point) mayBeOutcome() bool {
	first := p.Words[0].Class
	inverted := first.Has(clause.Auxiliary) && !first.Has(clause.Subject|clause.Group)
	asks := first.Has(clause.Wh) || p.Question && (inverted || p.offersChoice())
	explains := p.Opening.Has(clause.Reason|clause.Example|clause.Worry) || p.Class.Has(clause.Self|clause.You)
	return !asks && !explains && !p.Trailing && !p.Markers.Has(clause.Recap|clause.Unsure) && !p.saysNothing()
}

// describesOutcome tells "the launch moves to Friday" from the findings that a recap may also list: "the cache is slow", "it failed twice".
func (r *Reader) describesOutcome(p *point) bool {
	at := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Finite) })
	if at < 0 {
		return !p.Class.Has(clause.Bad)
	}
	verb, first := p.Words[at].Class, p.Words[0].Class
	switch {
	case verb.Has(clause.Past), verb.Has(clause.Modal) && !verb.Has(clause.Future):
		return false
	case p.Class.Has(clause.Bad | clause.Comparative | clause.Measure), first.Has(clause.Negation) && first.Has(clause.Subject):
		return false
	}
	return !verb.Has(clause.Auxiliary) || verb.Has(clause.Future) || p.Class.Has(clause.Time) || r.namesOption(p)
}

// callsForAssent holds for a proposal that is put to the room: "let's merge it", "we merge it, any objections?".
func (p *point) callsForAssent() bool {
	m := p.message
	switch {
	case p.Trailing, !m.isBrief(), p.Words[0].Class.Has(clause.Wh), p.offersChoice(), p.Opening.Has(clause.Reason | clause.Example):
		return false
	case p.Markers.Has(clause.Defer):
		return p.plans() || p.proposes() || p.Class.Has(clause.Group) && p.Class.Has(clause.Modal)
	case p.kind == "", p.Question:
		return false
	case m.markers.Has(clause.Poll):
		return p.plans() || p.proposes()
	}
	return m.orderly && p.plans() && (p.Opening | m.opening()).Has(clause.Lets|clause.Wrap|clause.Conclude)
}

// confirm makes decisions of the points that a message assents to, and reports whether there were any.
// The assent is a later source of each. A recap of a known decision is only another source of it.
func (r *Reader) confirm(d *draft, m *message) (confirmed bool) {
	to := r.respondedTo(m)
	if to == nil || !m.assents || to.doubted {
		return false
	}
	for _, p := range to.points {
		if !p.awaitsAssent {
			continue
		}
		if p.decision == nil {
			p.decision = r.decideOn(d, p)
		}
		d.add(p.decision.node)
		d.cite(p.decision, m, m.Text)
		confirmed = true
	}
	return confirmed
}

// decideOn states the decision that a point's words make, or finds the one that they repeat.
func (r *Reader) decideOn(d *draft, p *point) *point {
	for earlier := range r.nodesOnTopic(p) {
		if known := earlier.asDecision(); known != nil && repeats(p, known) {
			d.add(known.node)
			d.cite(known, p.message, p.Sentence)
			return known
		}
	}
	decision := &point{Clause: p.Clause, message: p.message, index: p.index, content: p.content, kind: graphcore.Decision, salience: 1}
	decision.Text = strings.Trim(p.Text, "¿?")
	if p.Question && len(p.Words) > 2 && p.Words[0].Class.Has(clause.Modal) && p.Words[1].Key == "we" {
		_, rest, _ := strings.Cut(decision.Text, " ")
		_, decision.Text, _ = strings.Cut(rest, " ") // "Can we wait?" gives "wait".
	}
	r.state(d, decision)
	r.settle(d, decision, p)
	return decision
}

// asDecision returns the decision that a point is or has become, or nil.
func (p *point) asDecision() *point {
	if p.kind == graphcore.Decision {
		return p
	}
	return p.decision
}

// repeats holds where a point says nothing that a decision did not, with the same figures and the same negation.
func repeats(p, decision *point) bool {
	said, known := p.choiceWords(), decision.choiceWords()
	return len(said) > 0 && shared(said, known) == len(said) && p.isNegated() == decision.isNegated()
}
