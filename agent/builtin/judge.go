package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	// salient is the salience at which a point is a node in its own right.
	salient = 0.5
	// decided is how sure the model must be of a decision that nobody called one.
	decided = 0.5
)

// Lengths, in words.
const (
	briefTurn = 45 // a longer turn is a speech
	maxWords  = 70 // a longer clause is a ramble that could not be cut
)

// kinds are the labels of the kind model.
var kinds = [...]graphcore.NodeType{graphcore.Claim, graphcore.Evidence, graphcore.Decision, graphcore.Question}

const (
	claimLabel = iota
	evidenceLabel
	decisionLabel
	questionLabel
)

// judge sets a point's kind and salience.
func (r *Reader) judge(p *point) {
	if kind, certain := p.declaredKind(); certain {
		p.kind, p.salience = kind, 1
		return
	}
	allowed := p.allowedKinds()
	if allowed == 0 {
		return
	}
	if allowed.has(decisionLabel) && r.rulesOnQuestion(p) {
		p.kind, p.salience = graphcore.Decision, 1
		return
	}
	odds := []scores{r.models.kind.score(r.kindFeatures(p), p.message.register)}
	toProbabilities(odds, allowed)
	for _, probability := range odds[0] {
		p.salience += probability
	}
	if p.takesSide() {
		p.salience = max(p.salience, salient)
	}
	if odds[0][decisionLabel] < decided {
		odds[0][claimLabel] += odds[0][decisionLabel]
		odds[0][decisionLabel] = 0
	}
	_, label, _ := likeliest(odds)
	p.kind = kinds[label]
	// "..., right?" that makes no point of its own only asks.
	if p.Opening.Has(clause.Tag) && !p.Question && p.salience < salient {
		p.kind, p.Question, p.Text = graphcore.Question, true, p.Text+"?"
	}
}

// rulesOnQuestion holds for "OK then, we'll merge it" after "do we merge it or close it?".
func (r *Reader) rulesOnQuestion(p *point) bool {
	first := p.Words[0].Class | p.Words[min(1, len(p.Words)-1)].Class
	undertakes := first.Has(clause.Future) && first.Has(clause.Self|clause.Group) || p.commits()
	if !p.Opening.Has(clause.Wrap) || !undertakes {
		return false
	}
	for _, m := range r.recent(5 * window) {
		if slices.ContainsFunc(m.points, func(q *point) bool {
			return q.kind == graphcore.Question && q.Class.Has(clause.Group|clause.Duty) && q.asksWhatToDo() && shared(p.content, q.content) > 0
		}) {
			return true
		}
	}
	return false
}

// declaredKind is the kind that the speaker gave a point in so many words.
func (p *point) declaredKind() (kind graphcore.NodeType, certain bool) {
	switch {
	case p.Opening.Has(clause.Topic):
		return graphcore.Question, true
	case p.Opening.Has(clause.Motion) && p.Opening.Has(clause.Decide):
		return graphcore.Decision, len(p.content) > 0
	case p.Opening.Has(clause.Motion):
		return graphcore.Claim, len(p.content) > 1 && !p.Words[0].Class.Has(clause.Number)
	case p.Question || p.Trailing || p.Markers.Has(clause.Procedure|clause.Unsure):
		return "", false
	case p.Opening.Has(clause.Decide) && !p.Opening.Has(clause.Opinion|clause.Tag):
		return graphcore.Decision, len(p.content) > 0
	case p.Markers.Has(clause.Commit) && p.mayDecide() && len(p.message.words) <= briefTurn && !p.Class.Has(clause.Condition) && p.startsWithUs():
		return graphcore.Decision, len(p.content) > 0
	case p.message.foreign && !p.Question:
		return graphcore.Claim, len(p.Words) >= 7 && p.index == 0
	}
	return "", false
}

// saysNothing holds for greetings, procedure, shrugs and rambles.
func (p *point) saysNothing() bool {
	chatter := 0
	for _, w := range p.Words {
		if w.Class.Has(clause.Chatter) {
			chatter++
		}
	}
	switch content := len(p.content); {
	case len(p.Words) > maxWords, len(p.Text) > graphcore.MaxNodeNameLength, p.Opening.Has(clause.Motion), p.isAside():
		return true
	case p.Markers.Has(clause.Procedure) && content < 8:
		return true
	case p.Question:
		return content == 0 && len(p.Words) < 3 || chatter > 0 && chatter >= content-1 && len(p.Words) <= 6
	default:
		return content == 0 || chatter > 0 && chatter >= content-1 || p.Markers.Has(clause.Unsure) && content < 4
	}
}

// allowedKinds rules out what no model should have to learn.
func (p *point) allowedKinds() labels {
	switch {
	case p.saysNothing():
		return 0
	case p.Question:
		return 1 << questionLabel
	}
	allowed := labels(1 << claimLabel)
	if p.Class.Has(clause.Number|clause.Measure|clause.Past) || p.cues().Has(clause.Report|clause.Source) {
		allowed |= 1 << evidenceLabel
	}
	if p.mayDecide() {
		allowed |= 1 << decisionLabel
	}
	return allowed
}

// isAside holds for "that's a good idea", which says nothing without what it
// responds to, and for an action in the third person, as IRC's "/me" writes it.
func (p *point) isAside() bool {
	first := p.Words[0]
	narrates := first.Class.Has(clause.Name) && slices.Contains(callNames(p.message.AuthorName), first.Key)
	return narrates || p.Markers.Has(clause.Agree) && len(p.content) < 2 && !p.Question
}

// mayDecide holds for a commitment. An opinion, a wish or a hypothesis is none.
func (p *point) mayDecide() bool {
	if p.Trailing || p.Opening.Has(clause.Opinion|clause.Suppose|clause.Tag|clause.Reason|clause.Example) || p.Words[0].Class.Has(clause.Condition) {
		return false
	}
	m, first := p.message, p.Words[0]
	if p.Class.Has(clause.Duty|clause.You) || first.Key == "there" || first.Key == "there's" || len(p.content) < 2 && !p.Markers.Has(clause.Commit) {
		return false
	}
	// Inside a long explanation, "we return the block" and "let's take B" only narrate.
	if len(m.words) > briefTurn {
		return p.Markers.Has(clause.Commit) || p.Opening.Has(clause.Lets) && p.Opening.Has(clause.Wrap)
	}
	goesOn := m.afterDecision && (p.Opening.Has(clause.Add) || !p.Joined && p.index == 0 && m.followsDecision)
	return p.cues().Has(clause.Lets) || p.Markers.Has(clause.Commit) || m.cues.Has(clause.Wrap|clause.Decide) && !p.Joined || goesOn || p.commits()
}

// commits holds for "we keep it" and "we'll keep it", and not for "we could" or "we did".
func (p *point) commits() bool {
	for _, w := range p.Words[:min(len(p.Words), 3)] {
		if w.Class.Has(clause.Finite) {
			plain := !w.Class.Has(clause.Auxiliary|clause.Past|clause.Modal|clause.Duty) || w.Class.Has(clause.Future)
			return plain && !p.Class.Has(clause.Measure|clause.Quantity) && (w.Class | p.Words[0].Class).Has(clause.Group)
		}
	}
	return false
}

// startsWithUs holds for "we'll go with" and "what we're going to do", and for the bare verb that "let's" leaves.
func (p *point) startsWithUs() bool {
	cleft := len(p.Words) > 1 && p.Words[0].Class.Has(clause.Wh) && p.Words[1].Class.Has(clause.Group)
	return cleft || p.Words[0].Class.Has(clause.Group|clause.Future) || p.Opening.Has(clause.Lets)
}

// takesSide holds where the speaker says outright that they are arguing: "I
// disagree, it is slow", "I think we should wait". However short, that is a node.
func (p *point) takesSide() bool {
	if p.Question || p.Trailing || len(p.message.words) > briefTurn || p.Class.Has(clause.Personal) || p.cues().Has(clause.Procedure|clause.Unsure) {
		return false
	}
	urges := p.Class.Has(clause.Duty) && p.Class.Has(clause.Group) && p.Words[0].Class.Has(clause.Group|clause.Negation|clause.Self) || p.Opening.Has(clause.Propose)
	asserts := p.Opening.Has(clause.Object|clause.Opinion) && !p.Words[0].Class.Has(clause.Self|clause.Anaphor|clause.You) && p.Class.Has(clause.Finite)
	denies := p.objects() && p.Words[0].Class.Has(clause.Self|clause.Negation) && len(p.content) > 2
	return len(p.content) > 1 && (urges || asserts || denies || p.cues().Has(clause.Lets) && len(p.content) > 2)
}
