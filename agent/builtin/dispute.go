package builtin

import (
	"slices"
	"strings"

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
	m := p.message
	rebutted := slices.ContainsFunc(m.points[:p.index], func(earlier *point) bool { return earlier.rebuts() != nil })
	if rebutted || !m.isBrief() && !m.opening().Has(clause.Object) || p.Question || p.Trailing || p.agrees() || p.concedes() || len(p.content) == 0 || p.kind == "" && !p.Opening.Has(clause.Object) && !p.doubts() && !(p.Opening.Has(clause.Contrast) && p.index == 1 && len(p.content) > 1) || p.onlyIntroduces() {
		return
	}
	t := r.opposed(p)
	if t != nil && p.sidesWith(t) {
		t = t.opposition() // A second "no" is aimed at the proposal, and not at the first "no".
		if m.isReply() {
			return
		}
	}
	if t != nil && t.message.Author != m.Author && p.opposes(t) && !(t.isPutForward() && p.approves()) {
		p.rule(graphcore.Contradicts, t)
	}
}

// onlyIntroduces holds for "I'm against it" where the reason follows, since the reason makes the better node.
func (p *point) onlyIntroduces() bool {
	return p.index == 0 && p.objects() && len(p.choiceWords()) <= 2 && !p.Class.Has(clause.Capital) && len(p.message.points) > 1 && len(p.message.points[1].content) > 0 && !p.message.points[1].Question
}

// opposed finds the point that a rebuttal would be aimed at.
func (r *Reader) opposed(p *point) *point {
	m := p.message
	best := r.respondedTo(m).leadingPoint()
	if option := r.namedOption(p); option != nil && !m.isReply() && !p.isOption() && option.message.Author != m.Author && (best == nil || !best.isPutForward() || shared(p.content, best.choiceWords()) == 0) {
		// Naming an option against its critic defends it, unless the words are against it too.
		if defends := best != nil && best.rebuts() != nil && (!p.isAgainst() || p.dissentCues().Has(clause.Contrast)); !defends {
			return option
		}
	}
	return best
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

// isPutForward holds for an option, a proposal and a decision.
func (p *point) isPutForward() bool {
	return p.isOption() || p.kind == graphcore.Decision || p.awaitsAssent || p.Opening.Has(clause.Motion) ||
		p.proposes() && (p.salience >= salient || p.Class.Has(clause.Group) || p.Opening.Has(clause.Lets|clause.Propose))
}

// rebuts returns the point that this one contradicts, or nil.
func (p *point) rebuts() *point {
	for _, edge := range p.ruled {
		if edge.kind == graphcore.Contradicts {
			return edge.to
		}
	}
	if p.stance == graphcore.Contradicts {
		return p.target
	}
	return nil
}

// opposition returns what a point argues against, by rebutting it or by backing a rebuttal of it, or nil.
func (p *point) opposition() *point {
	if p.stance == graphcore.Supports && p.target != nil && p.rebuts() == nil {
		return p.target.rebuts()
	}
	return p.rebuts()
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

// opposes reports whether a point's own words are enough to call it an objection to t.
func (p *point) opposes(t *point) bool {
	m, cues := p.message, p.dissentCues()
	direct := m.parent == t.message || m.number-t.message.number == 1
	contested := t.isPutForward() || t.opposition() != nil && t.opposition().message.Author == m.Author || t.message.follows(m.Author)
	switch {
	case cues.Has(clause.Object):
		return t.salience >= salient || contested || m.isReply() || m.orderly && direct
	case cues.Has(clause.No) && t.message.asks && !t.isPutForward():
		return false // It only answers the question.
	case !m.isReply() && (!m.orderly && !(t.isOption() && direct && p.index == 0) || !m.isTerse() && p.salience < salient):
		return false
	case cues.Has(clause.No | clause.Contrast | clause.Worry):
		argues := direct && (t.rebuts() != nil || t.salience >= salient && cues.Has(clause.No|clause.Contrast) && p.index == 0 && !t.Class.Has(clause.Self))
		return contested || m.isReply() || argues
	}
	noSubject := p.Words[0].Class.Has(clause.Anaphor|clause.Bad) || p.Words[0].Class.Has(clause.Finite|clause.Negation) && !p.Class.Has(clause.Self|clause.You)
	about := noSubject && direct || shared(p.content, t.choiceWords()) > 0
	if p.objectsPlainly() && direct && (contested || t.salience >= salient) && len(p.content) <= 2 {
		return true // "That's a bad idea", "no estoy de acuerdo"
	}
	return contested && !t.isNegated() && !p.isOption() && about && (p.index == 0 || p.objects()) && (p.objects() || t.isPutForward() && (p.isAgainst() || p.doubts()))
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
	if before := p.message.points[p.index-1]; before.onlyIntroduces() && before.objectsPlainly() {
		return p.Opening | clause.Object
	}
	if before := p.message.points[p.index-1]; p.index == 1 && (before.concedes() || before.kind == "") {
		return p.Opening | before.Opening&^clause.Agree
	}
	return p.Opening & clause.Object
}

// isAgainst holds where a point's words find fault.
func (p *point) isAgainst() bool { return p.objects() || p.tone() == "against" }

// doubts holds for "I'm not sure that Terraform is right".
func (p *point) doubts() bool {
	return p.Markers.Has(clause.Unsure) && p.hasWord("sure", "seguro", "segura") && len(p.content) > 1
}

// agrees holds where a point opens with agreement and does not go on with "but", or says "me neither".
func (p *point) agrees() bool {
	cues := p.Opening | p.message.opening()
	if p.message.markers.Has(clause.Withdraw) || p.Nods() {
		return true
	}
	if cues.Has(clause.Contrast | clause.Object) {
		return false
	}
	if slices.ContainsFunc(p.message.points[:p.index+1], func(q *point) bool {
		return q.Nods() || q.Markers.Has(clause.Agree) && !q.isNegated() && q.hasWord("right", "razon", "agree", "acuerdo")
	}) {
		return true // "No, you are right: it is too slow."
	}
	return cues.Has(clause.Agree|clause.Yes) || p.message.markers.Has(clause.Likewise) && !p.objects()
}

// sidesWith holds where a point is against the same thing as t, so that even its "no" is agreement.
func (p *point) sidesWith(t *point) bool {
	m, proposal := p.message, t.opposition()
	switch {
	case proposal != nil && proposal.message.Author == m.Author:
		return false
	case m.markers.Has(clause.Likewise) && (proposal != nil || t.isAgainst()):
		return true
	case proposal != nil && slices.ContainsFunc(proposal.responses, func(r response) bool { return r.kind == graphcore.Contradicts && r.from.message.Author == m.Author }):
		return true
	case proposal == nil && !t.isAgainst(), p.denies(t):
		return false
	}
	cues := p.dissentCues()
	disagrees := slices.ContainsFunc(m.words, func(w clause.Word) bool { return slices.Contains(disagreement, w.Key) })
	if cues.Has(clause.Object) && disagrees {
		return false
	}
	echoes := cues.Has(clause.No|clause.Object) && !cues.Has(clause.Contrast) && p.tone() != "for" && p.tone() != "proposal"
	return echoes || p.isAgainst() && (proposal != nil || shared(p.content, t.content) > 0)
}

// disagreement has the words that oppose a speaker, where "no way" only opposes a thing.
var disagreement = strings.Fields("disagree agree convinced wrong true -1 object push so buy differently acuerdo discrepo coincido comparto cierto verdad contrario equivocas confundes")

// concedes holds for the praise in "tape is great, but it is slow".
func (p *point) concedes() bool {
	rest := p.message.points[min(p.index+1, len(p.message.points)):]
	praises := p.tone() == "for" || p.Markers.Has(clause.Agree)
	return praises && len(rest) > 0 && rest[0].Opening.Has(clause.Contrast)
}

// denies holds where two members speak of the same thing, and only one says "not".
func (p *point) denies(t *point) bool {
	return p.message.Author != t.message.Author && p.isNegated() && !t.isNegated() && shared(p.content, t.content) > 0
}

// objects holds for "that is a mistake", and not for "no objection" or "I don't disagree".
func (p *point) objects() bool {
	if !p.Markers.Has(clause.Object) || p.Question || p.Markers.Has(clause.Withdraw) {
		return false
	}
	i := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Negation) })
	return i < 0 || !slices.ContainsFunc(p.Words[i:], func(w clause.Word) bool {
		return w.Class.Has(clause.Bad) || w.Key == "disagree" || w.Key == "against" || w.Key == "contra"
	})
}

// objectsPlainly holds for "I don't think that would work", and not for "I don't think we have met".
func (p *point) objectsPlainly() bool {
	return p.objects() && (!p.hasWord("think", "creo") || p.hasWord("work", "works", "right", "idea", "funcione", "sirva"))
}

// approves holds where a point's words are for a proposal, whatever it opens with:
// "not a bad idea", "I can't think of a reason not to", "actually, that also fixes the timeouts".
func (p *point) approves() bool {
	negations := 0
	for _, w := range p.Words {
		if w.Class.Has(clause.Negation) {
			negations++
		}
	}
	if p.Class.Has(clause.Bad) {
		return negations > 0 && p.negatesVerb() && len(p.content) <= 3
	}
	return negations == 2 && p.hasWord("reason", "why") || negations == 0 && p.message.lead[0] != "but" && p.message.lead[0] != "pero" && p.Opening.Has(clause.Contrast) && (p.tone() == "for" || p.hasWord("also", "tambien"))
}

// mayDispute checks a dispute that the stance model found against the words themselves.
func (p *point) mayDispute(t *point, sure float64) bool {
	if sure < sureOfDispute || p.agrees() || p.concedes() || p.sidesWith(t) || t.isPutForward() && p.approves() || t.message.Author == p.message.Author {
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
