package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/builtin/linear"
	"github.com/synapse-rooms/synapse/graphcore"
)

// salient is the salience at which a point is a node in its own right.
const salient = 0.5

// Lengths, in words.
const (
	terseTurn = 24 // a longer turn says several things, so rules ask for plainer words in it
	briefTurn = 45 // a longer turn is a speech
	maxWords  = 70 // a longer clause is a ramble that could not be cut
)

// KindLabels are the labels of the kind model. Only rules find decisions.
var KindLabels = [...]graphcore.NodeType{graphcore.Claim, graphcore.Evidence, graphcore.Question}

const (
	claimLabel = iota
	evidenceLabel
	questionLabel
)

// judge sets a point's kind and salience. Rules go first, for what a speaker does in so many words.
func (r *Reader) judge(p *point) {
	switch {
	case len(p.Text) > graphcore.MaxNodeNameLength && !p.Opening.Has(clause.Motion|clause.Topic):
	case p.Opening.Has(clause.Topic):
		p.kind, p.salience = graphcore.Question, 1
	case r.decides(p):
		p.kind, p.salience = graphcore.Decision, 1
	case p.Opening.Has(clause.Motion):
		if len(p.content) > 1 && !p.Words[0].Class.Has(clause.Number) {
			p.kind, p.salience, p.awaitsAssent = graphcore.Claim, 1, p.message.markers.Has(clause.Poll)
		}
	case p.isTask(), p.isAbsence(), p.Markers.Has(clause.Withdraw) && len(p.content) < 5:
	case r.recaps(p):
		p.awaitsAssent = true
	case p.message.foreign && !p.Question && len(p.Words) >= 7 && p.index == 0:
		p.kind, p.salience = graphcore.Claim, 1
	default:
		r.guess(p)
		p.awaitsAssent = p.callsForAssent()
		r.findOption(p)
		r.findRebuttal(p)
		r.findBacking(p)
		p.findReason()
	}
}

// guess asks the kind model.
func (r *Reader) guess(p *point) {
	allowed := p.allowedKinds()
	if allowed == 0 {
		return
	}
	odds := r.models.Kind.Score(r.kindFeatures(p), int(p.message.register)).Probabilities(allowed)
	for _, probability := range odds {
		p.salience += probability
	}
	if p.takesSide() {
		p.salience = max(p.salience, salient)
	}
	_, label, _ := linear.Likeliest(odds)
	p.kind, p.guessed = KindLabels[label], true
	// "..., right?" that makes no point of its own only asks.
	if p.Opening.Has(clause.Tag) && !p.Question && p.salience < salient {
		p.kind, p.Question, p.Text = graphcore.Question, true, p.Text+"?"
	}
}

// rule gives a point an edge that its words make plain, and so makes it a node.
func (p *point) rule(kind graphcore.EdgeType, to *point) {
	if p.kind != graphcore.Evidence {
		p.kind = graphcore.Claim
	}
	p.salience = max(p.salience, salient)
	p.ruled = append(p.ruled, ruledEdge{kind, to})
}

// isTask holds for work that someone is given or takes on. It belongs among a look's actions, and not in the graph.
func (p *point) isTask() bool {
	switch p.Task.Form {
	case clause.Assign, clause.Promise:
		return !p.Opening.Has(clause.Opinion | clause.Reason)
	case clause.Narrate:
		return p.message.cues.Has(clause.Decide | clause.Recap)
	case clause.Request:
		return p.Task.Owner != "" && p.Task.Due != ""
	}
	return false
}

// isAbsence holds for "I'm out until tomorrow", and not for "a day off would help us".
func (p *point) isAbsence() bool {
	argues := p.Class.Has(clause.Good|clause.Comparative|clause.Group|clause.Measure) || p.cues().Has(clause.Opinion|clause.Propose)
	return p.Markers.Has(clause.Absent) && !argues && len(p.Words) <= 14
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
	case len(p.Words) > maxWords, p.isAside():
		return true
	case p.runsMeeting() && content < 8, p.Markers.Has(clause.Poll) && p.Question && content < 3:
		return true
	case p.Question:
		return content == 0 && len(p.Words) < 3 || chatter > 0 && chatter >= content-1 && len(p.Words) <= 6
	default:
		return content == 0 || chatter > 0 && chatter >= content-1 || p.Markers.Has(clause.Unsure) && content < 4
	}
}

// runsMeeting holds for words of procedure. "Where do we hold the annual meeting?" only names a meeting.
func (p *point) runsMeeting() bool {
	asksWhereOrWhen := p.Question && p.Class.Has(clause.Group) && p.hasWord("where", "when", "dónde", "donde", "cuándo")
	return p.Markers.Has(clause.Procedure) && !asksWhereOrWhen
}

// allowedKinds rules out what no model should have to learn.
func (p *point) allowedKinds() linear.Labels {
	switch {
	case p.saysNothing():
		return 0
	case p.Question:
		return 1 << questionLabel
	case p.Class.Has(clause.Number|clause.Measure|clause.Past) || p.cues().Has(clause.Report|clause.Source):
		return 1<<claimLabel | 1<<evidenceLabel
	}
	return 1 << claimLabel
}

// isAside holds for "that's a good idea", which says nothing without what it
// responds to, and for an action in the third person, as IRC's "/me" writes it.
func (p *point) isAside() bool {
	first := p.Words[0]
	narrates := first.Class.Has(clause.Name) && slices.Contains(callNames(p.message.AuthorName), first.Key)
	return narrates || p.Nods() && len(p.content) < 3
}

// takesSide holds where the speaker says outright that they are arguing: "I
// disagree, it is slow", "I think we should wait". However short, that is a node.
func (p *point) takesSide() bool {
	if p.Question || p.Trailing || !p.message.isBrief() || p.Class.Has(clause.Personal) || p.cues().Has(clause.Procedure|clause.Unsure) {
		return false
	}
	urges := p.Class.Has(clause.Duty) && p.Class.Has(clause.Group) && p.Words[0].Class.Has(clause.Group|clause.Negation|clause.Self) || p.Opening.Has(clause.Propose)
	asserts := p.Opening.Has(clause.Object|clause.Opinion) && !p.Words[0].Class.Has(clause.Self|clause.Anaphor|clause.You) && p.Class.Has(clause.Finite)
	denies := p.objects() && p.Words[0].Class.Has(clause.Self|clause.Negation) && len(p.content) > 2
	return len(p.content) > 1 && (urges || asserts || denies || p.cues().Has(clause.Lets) && len(p.content) > 2)
}
