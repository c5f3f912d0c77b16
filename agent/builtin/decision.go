package builtin

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A false decision misrepresents the room, so the first reading states only those
// that are made in so many words. The second look finds the rest.

// decides reports whether a point is a decision as soon as it is said.
func (r *Reader) decides(p *point) bool {
	m := p.message
	switch {
	case len(p.content) == 0 && !p.Markers.Has(clause.Defer) && !p.isCurtDecision():
		return false
	case p.Opening.Has(clause.Motion):
		return p.Opening.Has(clause.Decide)
	case p.Question || p.Trailing || p.Opening.Has(clause.Tag|clause.Suppose) || p.Markers.Has(clause.Unsure) && !p.Markers.Has(clause.Defer):
		return false
	case p.isTask():
		return p.Task.Form == clause.Promise && r.rulesOnQuestion(p)
	case p.Opening.Has(clause.Decide):
		hedged := p.Opening.Has(clause.Opinion) && !p.Opening.Has(clause.Consensus)
		undecided := p.isNegated() && p.hasWord("consensus", "decision", "agreement", "decided", "consenso", "acuerdo", "decidido") && !p.Markers.Has(clause.Defer)
		return !hedged && !undecided && (!p.saysNothing() || p.Markers.Has(clause.Defer) || p.isCurtDecision()) && !p.isAbsence()
	case p.Markers.Has(clause.Defer) && p.Words[0].Key == "let's":
		return p.hasWord("decide") && !slices.ContainsFunc(m.points[p.index+1:], (*point).defers) // "Let's not decide yet."
	case !m.isBrief() || p.isHypothetical() || m.markers.Has(clause.Poll):
		return false
	case p.defers() && p.index > 0 && m.points[p.index-1].kind == graphcore.Decision:
		return false // It only says when the decision will be reviewed.
	case p.defers():
		return (!p.Class.Has(clause.Condition) || p.hasWord("until", "till", "cuando", "once", "when")) && (m.orderly || p.Opening.Has(clause.Lets) && p.Class.Has(clause.Time))
	case p.Markers.Has(clause.Procedure) || p.Class.Has(clause.Condition):
		return false
	case p.Opening.Has(clause.Recap) && p.commits() && slices.ContainsFunc(m.words, func(w clause.Word) bool { return w.Key == "conclusion" }):
		return true
	case p.Markers.Has(clause.Commit) && (p.startsWithUs() && !p.Opening.Has(clause.Lets) || p.Opening.Has(clause.Wrap)):
		return !p.Class.Has(clause.Negation) || p.Words[0].Class.Has(clause.Group)
	}
	goesOn := p.index > 0 && m.isTerse() && m.points[p.index-1].kind == graphcore.Decision && (p.Opening.Has(clause.Add) || !p.Joined) && p.commits() && len(p.content) > 1
	return goesOn || r.addsToDecision(p) || r.rulesOnQuestion(p)
}

// isCurtDecision holds for "Conclusion: no change for now", which has no word of content.
func (p *point) isCurtDecision() bool {
	return p.Opening.Has(clause.Decide) && len(p.Words) > 1 && p.hasWord("change", "changes", "nothing", "cambio", "cambios", "nada") && p.isNegated()
}

// addsToDecision holds for "And we'll drop the beta" in the message after its author's decision.
func (r *Reader) addsToDecision(p *point) bool {
	before := r.previous()
	decided := before.Author == p.message.Author && slices.ContainsFunc(before.points, func(q *point) bool { return q.kind == graphcore.Decision })
	return decided && p.index == 0 && (p.Opening.Has(clause.Add) || p.hasWord("also")) && (p.commits() || p.Opening.Has(clause.Lets)) && len(p.content) > 1
}

// isHypothetical holds for an opinion, a wish, a reason or a supposition.
func (p *point) isHypothetical() bool {
	const cues = clause.Opinion | clause.Suppose | clause.Reason | clause.Example | clause.Propose | clause.Alternative
	wished := p.Class.Has(clause.Duty|clause.You) || slices.ContainsFunc(p.Words, func(w clause.Word) bool {
		return w.Class.Has(clause.Modal) && !w.Class.Has(clause.Future) && w.Class.Has(clause.Auxiliary) || w.Key == "maybe" || w.Key == "perhaps" || w.Key == "probably" || w.Key == "quizas"
	})
	return wished || p.Opening.Has(cues) || p.Words[0].Class.Has(clause.Condition) || p.Markers.Has(clause.Prefer)
}

// defers holds for "let's park this until March" and "we're postponing the launch".
func (p *point) defers() bool {
	if !p.Markers.Has(clause.Defer) || p.Words[0].Class.Has(clause.Negation) || p.Markers.Has(clause.Lets) || p.negatesVerb() {
		return false
	}
	if p.hasWord("discuss", "talk", "vemos", "hablamos", "tratamos") && !p.Class.Has(clause.Time) && !p.hasWord("next", "despues", "proxima", "siguiente") {
		return false
	}
	first := p.Words[0]
	announces := first.Class.Has(clause.Participle|clause.Past) && !first.Class.Has(clause.Auxiliary) && (p.Class.Has(clause.Time) || p.hasWord("until", "now", "next", "hasta"))
	doing := first.Key == "i'm" && len(p.Words) > 1 && p.Words[1].Class.Has(clause.Participle)
	return p.Opening.Has(clause.Lets) || p.commits() || doing || announces && (countFinite(p.Words[1:]) == 0 || p.Words[1].Key == "until") || p.hasWord("queda") || first.Key == "se" && p.hasWord("aplaza", "pospone")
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
	plans := p.Opening.Has(clause.Wrap) && (promises || p.commits() || p.Opening.Has(clause.Lets)) && !p.Markers.Has(clause.Procedure)
	if !plans && !p.saysItIs() {
		return r.announcesWinner(p)
	}
	for _, earlier := range r.recent(5 * window) {
		if slices.ContainsFunc(earlier.points, func(q *point) bool {
			common := shared(p.content, q.choiceWords())
			asked := q.kind == graphcore.Question && q.asksForChoice()
			if promises {
				return asked && q.Class.Has(clause.Group|clause.Duty) && (q.offersChoice() || q.isYesOrNo()) && common > 1
			}
			return common > 0 && (asked || q.isOption() || m.orderly && q.stated && (q.isPutForward() || p.saysItIs()))
		}) {
			return true
		}
	}
	return !promises && m.orderly && len(p.content) > 1 && (r.openChoice(p) != nil || p.Class.Has(clause.Future) && len(p.content) > 2 && m.number > window)
}

// saysItIs holds for "Lisbon it is".
func (p *point) saysItIs() bool {
	n := len(p.Words)
	return n > 2 && n < 7 && p.Words[n-2].Key == "it" && p.Words[n-1].Key == "is" && !p.Class.Has(clause.Wh|clause.Negation) && !p.Words[0].Class.Has(clause.Subject|clause.Auxiliary)
}

// announcesWinner holds where whoever asked for a choice names one of its options and no more: "OK, Lisbon then."
func (r *Reader) announcesWinner(p *point) bool {
	if !p.Opening.Has(clause.Wrap|clause.Conclude) || p.Class.Has(clause.Finite|clause.Negation) || p.index > 0 || !p.message.orderly {
		return false
	}
	option := r.namedOption(p)
	return option != nil && option.ruled[0].to.message.Author == p.message.Author
}

// recaps holds for a point that sums up what the room will do. It is a decision once someone else assents.
func (r *Reader) recaps(p *point) bool {
	m := p.message
	checks := (m.markers.Has(clause.Poll) || p.Opening.Has(clause.Tag) || p.Question) && m.opening().Has(clause.Conclude|clause.Wrap)
	heard := p.Opening.Has(clause.Opinion) && p.Markers.Has(clause.Commit) && p.commits()
	announced := p.Opening.Has(clause.Recap) || slices.ContainsFunc(m.points[:p.index], func(before *point) bool { return before.cues().Has(clause.Recap) })
	checks = checks && m.orderly || p.Opening.Has(clause.Decide)
	if !announced && !checks && !heard || p.Markers.Has(clause.Recap) || p.saysNothing() || p.Words[0].Class.Has(clause.Wh) || p.offersChoice() && p.Question {
		return false
	}
	first := p.Words[0]
	if p.Question && first.Class.Has(clause.Auxiliary) && !first.Class.Has(clause.Subject|clause.Group) {
		return false
	}
	if p.Trailing || p.Class.Has(clause.Self|clause.You) || p.Opening.Has(clause.Reason|clause.Example|clause.Worry) || p.Markers.Has(clause.Unsure) {
		return false
	}
	plans := p.commits() || p.Opening.Has(clause.Lets) || p.Markers.Has(clause.Commit) || p.Opening.Has(clause.Decide)
	if plans || !announced && !r.namesOption(p) && !(p.index > 0 && m.points[0].kind == "") {
		return plans
	}
	// A recap may also list findings, which are no decisions: "the cache is slow", "we tried twice".
	verb := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Finite) })
	if verb < 0 {
		return !p.Class.Has(clause.Bad)
	}
	v := p.Words[verb].Class
	reports := v.Has(clause.Past) || v.Has(clause.Modal) && !v.Has(clause.Future) || p.Class.Has(clause.Bad|clause.Comparative|clause.Measure) || first.Class.Has(clause.Negation) && first.Class.Has(clause.Subject)
	return !reports && (!v.Has(clause.Auxiliary) || v.Has(clause.Future) || p.Class.Has(clause.Time) || r.namesOption(p))
}

// callsForAssent holds for a proposal that is put to the room: "let's merge it", "we merge it, any objections?".
func (p *point) callsForAssent() bool {
	m := p.message
	if p.Trailing || !m.isBrief() || p.kind == "" && !p.Markers.Has(clause.Defer) || p.Words[0].Class.Has(clause.Wh) || p.offersChoice() || p.Opening.Has(clause.Reason|clause.Example) {
		return false
	}
	plans := p.commits() || p.Opening.Has(clause.Lets)
	switch {
	case p.Markers.Has(clause.Defer):
		return plans || p.proposes() || p.Class.Has(clause.Group) && p.Class.Has(clause.Modal)
	case m.markers.Has(clause.Poll):
		return !p.Question && (plans || p.proposes())
	}
	return !p.Question && m.orderly && (p.Opening.Has(clause.Lets) || plans && (p.Opening|m.opening()).Has(clause.Wrap|clause.Conclude))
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
