package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A false dispute costs the most trust, so the stance model must be surer of one than of any other edge.
const (
	sureOfDispute      = 0.35
	sureOfQuietDispute = 0.6 // one with no sign of dissent in its words
)

// findRebuttal makes a point contradict the one that it plainly argues against:
// "No, that is one more system to run", "Pero el hotel nos hace descuento", "Lisbon is too hot in July".
func (r *Reader) findRebuttal(p *point) {
	if !p.mayRebut() {
		return
	}
	m, t := p.message, r.opposed(p)
	if t != nil && p.sidesWith(t) {
		if m.isReply() {
			return
		}
		t = t.opposition() // A second "no" is aimed at the proposal, and not at the first "no".
	}
	if t != nil && t.message.Author != m.Author && p.opposes(t) && !p.approves(t) {
		p.rule(graphcore.Contradicts, t)
	}
}

// mayRebut picks the one point of a message that could speak for its dissent.
func (p *point) mayRebut() bool {
	m := p.message
	switch {
	case !m.isBrief() && !m.opening().Has(clause.Object):
		return false
	case p.Question, p.Trailing, len(p.content) == 0, p.agrees(), p.concedes(), p.onlyIntroduces():
		return false
	case slices.ContainsFunc(m.points[:p.index], func(earlier *point) bool { return earlier.rebuts() != nil }):
		return false
	}
	afterPraise := p.index == 1 && p.Opening.Has(clause.Contrast) && len(p.content) > 1
	return p.kind != "" || p.Opening.Has(clause.Object) || p.doubts() || afterPraise
}

// onlyIntroduces holds for "I'm against it" where the reason follows, since the reason makes the better node.
func (p *point) onlyIntroduces() bool {
	points := p.message.points
	if p.index > 0 || len(points) == 1 || len(points[1].content) == 0 || points[1].Question {
		return false
	}
	return p.objects() && len(p.choiceWords()) <= 2 && !p.Class.Has(clause.Capital)
}

// opposed finds the point that a rebuttal would be aimed at: an option that it names, or else what its message responds to.
func (r *Reader) opposed(p *point) *point {
	m := p.message
	last := r.respondedTo(m).leadingPoint()
	if m.isReply() || p.isOption() || last != nil && last.isPutForward() && shared(p.content, last.choiceWords()) > 0 {
		return last
	}
	// Naming an option against its critic defends it, unless the words are against it too.
	defends := last != nil && last.rebuts() != nil && (!p.isAgainst() || p.dissentCues().Has(clause.Contrast))
	if option := r.namedOption(p); option != nil && option.message.Author != m.Author && !defends {
		return option
	}
	return last
}

// leadingPoint gives the statement that a response to a message is about, however short, or nil. The message may be nil.
func (m *message) leadingPoint() (best *point) {
	if m == nil {
		return nil
	}
	for _, p := range m.points {
		says := len(p.content) > 0 && !p.isAbsence() && (p.kind != "" || !p.Markers.Has(clause.Procedure) && !p.Nods())
		if says && !p.Question && (best == nil || p.standing() > best.standing()) {
			best = p
		}
	}
	return best
}

// standing ranks the points of one message as targets. What is put forward comes before its reasons.
func (p *point) standing() float64 {
	if p.isPutForward() || p.rebuts() != nil {
		return 1 + p.salience
	}
	return p.salience
}

// opposes reports whether a point's own words are enough to call it an objection to t.
func (p *point) opposes(t *point) bool {
	m, cues := p.message, p.dissentCues()
	direct := m.parent == t.message || m.number-t.message.number == 1
	defendsOwn := t.opposition() != nil && t.opposition().message.Author == m.Author || t.message.follows(m.Author)
	contested := t.isPutForward() || defendsOwn
	inContext := m.orderly || t.isOption() && direct && p.index == 0
	switch {
	case cues.Has(clause.Object):
		return t.salience >= salient || contested || m.isReply() || m.orderly && direct
	case cues.Has(clause.No) && t.message.asks && !t.isPutForward():
		return false // It only answers the question.
	case !m.isReply() && (!inContext || !m.isTerse() && p.salience < salient):
		return false
	case cues.Has(clause.No | clause.Contrast | clause.Worry):
		arguable := t.salience >= salient && t.kind != graphcore.Evidence && !t.Class.Has(clause.Self)
		opensAgainst := cues.Has(clause.No|clause.Contrast) && p.index == 0
		return contested || m.isReply() || direct && (t.rebuts() != nil || arguable && opensAgainst)
	case p.objectsPlainly() && len(p.content) <= 2 && direct && (contested || t.salience >= salient):
		return true // "That's a bad idea."
	}
	return contested && p.findsFault(t, direct)
}

// findsFault holds for "that is too expensive" straight after a proposal, and for "Lisbon is too hot" at any time after it.
func (p *point) findsFault(t *point, direct bool) bool {
	first := p.Words[0].Class
	noSubject := first.Has(clause.Anaphor|clause.Bad) || first.Has(clause.Finite|clause.Negation) && !p.Class.Has(clause.Self|clause.You)
	about := noSubject && direct || shared(p.content, t.choiceWords()) > 0
	if !about || t.isNegated() || p.Markers.Has(clause.Agree) || p.isOption() {
		return false
	}
	return p.objects() || p.index == 0 && t.isPutForward() && (p.isAgainst() || p.doubts())
}

// follows holds where a message came straight after an option or a proposal of the given member, and did not agree with it.
func (m *message) follows(member string) bool {
	return m.proposer == member && m.orderly && !m.assents && !m.opening().Has(clause.Agree|clause.Yes)
}

// dissentCues gives the cues that a point opens with. A "but" after the speaker's own point is no dissent, unless that point was praise.
func (p *point) dissentCues() clause.Cue {
	if p.index == 0 {
		return p.Opening
	}
	switch before := p.message.points[p.index-1]; {
	case before.onlyIntroduces() && before.objectsPlainly():
		return p.Opening | clause.Object
	case p.index == 1 && (before.concedes() || before.kind == ""):
		return p.Opening | before.Opening&^clause.Agree
	}
	return p.Opening & clause.Object
}

// findBacking makes "Agreed, nobody uses it" support for the proposal or the rebuttal that it follows.
func (r *Reader) findBacking(p *point) {
	m := p.message
	if len(p.ruled) > 0 || p.index > 0 || p.kind == "" || p.Question || p.Trailing || !m.isTerse() || !m.orderly && !m.isReply() {
		return
	}
	if !p.Opening.Has(clause.Agree) || !p.agrees() || m.cues.Has(clause.Contrast) || !p.Class.Has(clause.Finite) || p.Words[0].Class.Has(clause.Self) {
		return
	}
	if t := r.respondedTo(m).leadingPoint(); t != nil && t.stated && (t.rebuts() != nil || t.isPutForward() && t.kind != graphcore.Decision) {
		p.rule(graphcore.Supports, t)
	}
}

// mayDispute checks a dispute that the stance model found against the words themselves.
func (p *point) mayDispute(t *point, sure float64) bool {
	if sure < sureOfDispute || p.agrees() || p.concedes() || p.sidesWith(t) || p.approves(t) || t.message.Author == p.message.Author {
		return false
	}
	cues := p.responseCues()
	switch {
	case cues.Has(clause.Object):
		return true
	case !p.message.orderly && !p.message.isReply(), p.Markers.Has(clause.Agree):
		return false
	case sure >= sureOfQuietDispute && p.salience >= salient && p.tone() != "for":
		return true
	case t.salience < salient || t.Words[0].Class.Has(clause.You):
		return false
	case cues.Has(clause.Contrast | clause.Worry | clause.Concede), cues.Has(clause.No) && !t.message.asks:
		return true
	}
	return p.objects() || p.denies(t) || t.proposes() && p.isAgainst()
}

// maySupport rules out support from a point that opens with "no" or "but", or that finds fault with a proposal.
func (p *point) maySupport(t *point) bool {
	cues := p.responseCues()
	switch {
	case p.message.Author == t.message.Author:
		return !p.Opening.Has(clause.Contrast)
	case cues.Has(clause.Contrast | clause.Object | clause.Worry | clause.No):
		return p.sidesWith(t)
	case t.isOption():
		return cues.Has(clause.Agree|clause.Yes|clause.Add) && !p.isAgainst() || p.tone() == "for"
	}
	return cues.Has(clause.Agree|clause.Yes|clause.Reason) || !p.denies(t) && (!t.isPutForward() || t.isAgainst() || !p.isAgainst())
}
