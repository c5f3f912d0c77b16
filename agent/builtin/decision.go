package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A false decision misrepresents the room, so the first reading states only those
// that are made in so many words. The second look finds the rest.

// decides reports whether a point is a decision as soon as it is said.
func (r *Reader) decides(p *point) bool {
	m, defers := p.message, p.Markers.Has(clause.Defer)
	switch {
	case len(p.content) == 0 && !defers && !p.decidesNoChange():
		return false
	case p.Opening.Has(clause.Motion):
		return p.Opening.Has(clause.Decide)
	case p.Question, p.Trailing, p.Opening.Has(clause.Tag | clause.Suppose), p.Markers.Has(clause.Unsure) && !defers:
		return false
	case p.isTask():
		return p.Task.Form == clause.Promise && r.rulesOnQuestion(p)
	case p.Opening.Has(clause.Decide):
		return p.isDeclaredDecision()
	case !m.isBrief(), p.isHypothetical(), m.markers.Has(clause.Poll):
		return false
	case defers && (p.defers() || p.Markers.Has(clause.Lets)):
		return p.isDeferral()
	case p.Markers.Has(clause.Procedure), p.Class.Has(clause.Condition):
		return false
	case p.Opening.Has(clause.Recap) && p.commits() && m.hasWord("conclusion"):
		return true
	case p.Markers.Has(clause.Commit) && (p.startsWithUs() && !p.Opening.Has(clause.Lets) || p.Opening.Has(clause.Wrap)):
		return !p.isNegated() || p.Words[0].Class.Has(clause.Group)
	}
	return r.addsToDecision(p) || r.rulesOnQuestion(p)
}

func (p *point) isDecision() bool { return p.kind == graphcore.Decision }

// isDeclaredDecision checks what follows "Decision:" or the like. "I think we decided" and "Conclusion: still no decision" are none.
func (p *point) isDeclaredDecision() bool {
	if p.Opening.Has(clause.Opinion) && !p.Opening.Has(clause.Consensus) || p.isAbsence() {
		return false
	}
	if p.Markers.Has(clause.Defer) || p.decidesNoChange() {
		return true
	}
	undecided := p.negatesVerb() && len(p.content) <= 2 && p.hasWord("consensus", "decision", "decided", "consenso", "acuerdo", "decidido")
	// The label outweighs a phrase that could also be procedure, if enough else is said.
	return !undecided && (!p.saysNothing() || p.runsMeeting() && len(p.content) >= 3)
}

// decidesNoChange holds for "Conclusion: no change for now", which has no word of content.
func (p *point) decidesNoChange() bool {
	return p.Opening.Has(clause.Decide) && p.isNegated() && len(p.Words) > 1 && p.hasWord("change", "changes", "nothing", "cambio", "cambios", "nada")
}

// addsToDecision holds for "And we'll drop the beta" just after its author's decision, in the same message or the next.
func (r *Reader) addsToDecision(p *point) bool {
	m := p.message
	if len(p.content) < 2 {
		return false
	}
	if p.index > 0 {
		return m.isTerse() && m.points[p.index-1].isDecision() && (p.Opening.Has(clause.Add) || !p.Joined) && p.commits()
	}
	before := r.previous()
	adds := p.Opening.Has(clause.Add) || p.hasWord("also")
	return adds && p.plans() && before.Author == m.Author && before.holds((*point).isDecision)
}

// isHypothetical holds for an opinion, a wish, a reason or a supposition.
func (p *point) isHypothetical() bool {
	const cues = clause.Opinion | clause.Suppose | clause.Reason | clause.Example | clause.Propose | clause.Alternative
	could := slices.ContainsFunc(p.Words, func(w clause.Word) bool {
		return w.Class.Has(clause.Modal) && w.Class.Has(clause.Auxiliary) && !w.Class.Has(clause.Future)
	})
	wished := could || p.Class.Has(clause.Duty|clause.You) || p.hasWord("maybe", "perhaps", "probably", "quizas")
	return wished || p.Opening.Has(cues) || p.Words[0].Class.Has(clause.Condition) || p.Markers.Has(clause.Prefer)
}

// isDeferral reports whether words of delay are a decision of their own.
func (p *point) isDeferral() bool {
	m := p.message
	switch {
	case p.Markers.Has(clause.Lets):
		// "Let's not decide yet" counts, unless the next words say until when.
		return p.hasWord("decide") && !slices.ContainsFunc(m.points[p.index+1:], (*point).defers)
	case p.index > 0 && m.points[p.index-1].isDecision():
		return false // It only says when that decision will be reviewed.
	case p.Class.Has(clause.Condition) && !p.hasWord("until", "till", "once", "when", "cuando"):
		return false
	}
	return m.orderly || p.Opening.Has(clause.Lets) && p.Class.Has(clause.Time)
}

// defers holds for "let's park this until March", "we're postponing the launch" and "deferred to next week".
func (p *point) defers() bool {
	dated := p.Class.Has(clause.Time) || p.hasWord("until", "now", "next", "hasta", "despues", "proxima", "siguiente")
	first, rest := p.Words[0], p.Words[1:]
	switch {
	case !p.Markers.Has(clause.Defer), p.negatesVerb():
		return false
	case p.hasWord("discuss", "talk", "vemos", "hablamos", "tratamos") && !dated:
		return false
	case p.Opening.Has(clause.Lets), p.commits(), p.hasWord("queda"), first.Key == "se" && p.hasWord("aplaza", "pospone"):
		return true
	case len(rest) == 0:
		return false
	case first.Key == "i'm":
		return rest[0].Class.Has(clause.Participle)
	}
	participle := first.Class.Has(clause.Participle|clause.Past) && !first.Class.Has(clause.Auxiliary)
	return participle && dated && (clause.CountFinite(rest) == 0 || rest[0].Key == "until")
}

// plans holds for "we keep it" and "let's keep it", and not for "let's move on" or "let's get lunch".
func (p *point) plans() bool {
	lets := p.Opening.Has(clause.Lets) && (!p.message.markers.Has(clause.Procedure) || p.Markers.Has(clause.Defer))
	smallTalk := p.Class.Has(clause.Personal) && len(p.content) <= 2
	return (lets || p.commits()) && !smallTalk
}

// commits holds for "we keep it", "we'll keep it" and "we're keeping it", and not for "we could" or "we did".
func (p *point) commits() bool {
	for i, w := range p.Words[:min(len(p.Words), 3)] {
		if w.Class.Has(clause.Finite) {
			underWay := i+1 < len(p.Words) && p.Words[i+1].Class.Has(clause.Participle) && !p.Words[i+1].Class.Has(clause.Past) && (w.Key == "we're" || w.Key == "are")
			plain := !w.Class.Has(clause.Auxiliary|clause.Past|clause.Modal|clause.Duty) || w.Class.Has(clause.Future) || underWay
			return plain && !p.Class.Has(clause.Measure) && (w.Class | p.Words[0].Class).Has(clause.Group)
		}
	}
	return false
}

// startsWithUs holds for "we'll go with" and "what we're going to do", and for the bare verb that "let's" leaves.
func (p *point) startsWithUs() bool {
	cleft := len(p.Words) > 1 && p.Words[0].Class.Has(clause.Wh) && p.Words[1].Class.Has(clause.Group)
	return cleft || p.Words[0].Class.Has(clause.Group|clause.Future) || p.Opening.Has(clause.Lets) || p.Words[0].Key == "optamos"
}

// rulesOnQuestion holds for "OK then, we'll merge it" after "do we merge it or close it?", and for "Lisbon it is".
func (r *Reader) rulesOnQuestion(p *point) bool {
	m, promises := p.message, p.Task.Form == clause.Promise
	rules := p.Opening.Has(clause.Wrap) && (promises || p.plans()) && !p.Markers.Has(clause.Procedure)
	if !rules && !p.saysItIs() {
		return r.announcesWinner(p)
	}
	for _, earlier := range r.recent(5 * window) {
		if earlier.holds(p.takesUp) {
			return true
		}
	}
	if promises || !m.orderly || len(p.content) < 2 {
		return false
	}
	endsLongTalk := p.Class.Has(clause.Future) && len(p.content) > 2 && m.number > window
	return endsLongTalk || r.openChoice(p) != nil
}

// takesUp holds where a ruling has the words of an earlier question, option or proposal. One person's
// promise rules only on a question that spelled it out.
func (p *point) takesUp(earlier *point) bool {
	common := shared(p.content, earlier.choiceWords())
	asked := earlier.kind == graphcore.Question && earlier.asksForChoice()
	if p.Task.Form == clause.Promise {
		return asked && common > 1 && earlier.Class.Has(clause.Group|clause.Duty) && (earlier.offersChoice() || earlier.isYesOrNo())
	}
	proposed := p.message.orderly && earlier.stated && (earlier.isPutForward() || p.saysItIs())
	return common > 0 && (asked || earlier.isOption() || proposed)
}

// saysItIs holds for "Lisbon it is".
func (p *point) saysItIs() bool {
	n := len(p.Words)
	if n < 3 || n > 6 || p.Class.Has(clause.Wh|clause.Negation) || p.Words[0].Class.Has(clause.Subject|clause.Auxiliary) {
		return false
	}
	return p.Words[n-2].Key == "it" && p.Words[n-1].Key == "is"
}

// announcesWinner holds where whoever asked for a choice names one of its options and no more: "OK, Lisbon then."
func (r *Reader) announcesWinner(p *point) bool {
	if !p.Opening.Has(clause.Wrap|clause.Conclude) || p.Class.Has(clause.Finite|clause.Negation) || p.index > 0 || !p.message.orderly {
		return false
	}
	option := r.namedOption(p)
	return option != nil && option.ruled[0].to.message.Author == p.message.Author
}
