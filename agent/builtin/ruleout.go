package builtin

import (
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// RuledOut says what a turn plainly is not, whatever a trained model makes of it.
type RuledOut struct {
	Decision  bool // it only asks, supposes, proposes or objects, and nobody assents; or someone answers it with dissent
	Action    bool // it is news of an absence, a vote, a promise with an "if", or a task that is refused
	Objection bool // it agrees, withdraws, puts an option forward, or is against the same thing as the turn that it follows
}

// RuleOut tells the second look what each turn's own words rule out. It judges
// only short turns in orderly talk, and replies; of any other it rules out nothing.
func RuleOut(language string, turns []graphcore.Turn) []RuledOut {
	ruled, r := make([]RuledOut, len(turns)), NewReader(language)
	for at, turn := range turns {
		m := r.listen(turn, r.remembered(turn.ReplyTo))
		to := r.respondedTo(m)
		if m.isTerse() && (m.orderly || m.isReply()) {
			ruled[at] = RuledOut{Decision: m.decidesNothing(), Action: m.promisesNothing(), Objection: m.objectsToNothing(to)}
		}
		r.propose(m)
		if to == nil || !to.isTerse() || !to.orderly {
			continue
		}
		earlier := &ruled[to.number-1]
		switch {
		case to.holds(func(p *point) bool { return p.asDecision() != nil }):
			earlier.Decision = false
		case to.doubted:
			earlier.Decision = true
			earlier.Action = earlier.Action || to.holds(func(p *point) bool { return r.members[p.owner()].id == m.Author })
		case m.asks && to.holds(func(p *point) bool { return p.awaitsAssent }):
			earlier.Decision = true
		case m.assents && to.holds(func(p *point) bool { return p.isPutForward() || p.Question && p.isYesOrNo() }):
			earlier.Decision = false
		}
	}
	return ruled
}

func (m *message) decidesNothing() bool {
	mayDecide := func(p *point) bool {
		notNow := p.Markers.Has(clause.Defer) && (p.isNegated() || p.Class.Has(clause.Past))
		dithers := p.Question || p.isHypothetical() || p.hasWord("consensus", "consenso") || notNow || p.isNegated() && p.hasWord("decision")
		backs := m.assents && len(p.content) > 1 && !p.plans()
		other := backs || len(p.ruled) > 0 || p.isTask() || p.isAbsence() || p.Markers.Has(clause.Withdraw|clause.Unsure)
		return p.isDecision() || !dithers && !other
	}
	if len(m.points) == 0 {
		return m.onlyObjects() || m.markers.Has(clause.Withdraw)
	}
	return !m.holds(mayDecide)
}

func (m *message) promisesNothing() bool {
	if m.holds(func(p *point) bool { return p.Task.Form != 0 && !p.hasWord("if", "si") }) {
		return false
	}
	if m.markers.Has(clause.Absent | clause.Withdraw) {
		return true
	}
	return m.holds(func(p *point) bool {
		refuses := p.Words[0].Class.Has(clause.Self) && p.negatesVerb()
		return p.index == 0 && (refuses || p.hasWord("if", "si") || p.Opening.Has(clause.Propose))
	})
}

// objectsToNothing is given the message that m responds to, or nil.
func (m *message) objectsToNothing(to *message) bool {
	if m.holds(func(p *point) bool { return p.rebuts() != nil }) {
		return false
	}
	withdraws := m.markers.Has(clause.Withdraw) && !m.holds(func(p *point) bool { return holdsOn(p.Clause) })
	if m.assents || withdraws || m.markers.Has(clause.Absent) && !m.cues.Has(clause.Contrast) {
		return true
	}
	if len(m.points) == 0 {
		return false
	}
	first, t := m.points[0], to.leadingPoint()
	if t == nil {
		return m.isReply() || first.isOption() // A reply to a question, a URL or a nod has nothing to object to.
	}
	turnsAgainst := m.holds(func(p *point) bool { return p.index > 0 && p.Opening.Has(clause.Contrast) })
	onlyOffers := first.isOption() && !m.holds((*point).isAgainst)
	return !turnsAgainst && (first.agrees() || first.sidesWith(t) || first.approves(t) || onlyOffers)
}

// owner is the lower-case name of whoever a point gives a task to, or "".
func (p *point) owner() string { return strings.ToLower(p.Task.Owner) }
