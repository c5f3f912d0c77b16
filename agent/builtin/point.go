package builtin

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// point is a clause that may become a node: at once if it is salient, or later
// if someone responds to it.
type point struct {
	clause.Clause
	message *message
	index   int      // among the message's points
	content []string // sorted stems

	kind     graphcore.NodeType // empty if it can never be a node
	salience float64            // the probability that it matters to the argument

	stated    bool
	node      graphcore.ProposedNode
	gist      string
	target    *point // what it responds to
	stance    graphcore.EdgeType
	responses []response

	opensDebate bool // a question with no node shortly before it
}

type response struct {
	kind graphcore.EdgeType
	from *point
}

var (
	// salient is the salience at which a point is a node in its own right.
	salient = 0.5
	// decided is how sure the model must be of a decision that nobody called one.
	decided = 0.5
)

// maxSources is the most nodes that one message gives, besides concepts and formal motions.
const maxSources = 8

// maxPoints is the most points that are remembered of one message.
const maxPoints = 32

// maxWords is the length past which a clause is a ramble that could not be cut.
const maxWords = 70

// briefTurn is the most words in a turn that is no speech.
const briefTurn = 45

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
	odds := []scores{r.models.kind.score(r.kindFeatures(p))}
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
	if p.Opening.Has(clause.Tag) && p.salience < salient {
		p.kind, p.Question, p.Text = graphcore.Question, true, p.Text+"?"
	}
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

// allowedKinds rules out what no model should have to learn.
func (p *point) allowedKinds() labels {
	chatter := 0
	for _, w := range p.Words {
		if w.Class.Has(clause.Chatter) {
			chatter++
		}
	}
	switch {
	case len(p.content) == 0 && (!p.Question || len(p.Words) < 3), chatter > 0 && chatter >= len(p.content)-1 && !(p.Question && len(p.Words) > 6),
		p.Markers.Has(clause.Procedure) && len(p.content) < 8, p.Markers.Has(clause.Unsure) && len(p.content) < 4 && !p.Question,
		p.Opening.Has(clause.Motion), p.isAside(), len(p.Words) > maxWords, len(p.Text) > graphcore.MaxNodeNameLength:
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

// presentable reports whether a point that is not salient would still make sense
// as a node, should a link need it.
func (p *point) presentable() bool {
	return p.salience >= salient || p.stated || len(p.content) > 1 && p.Class.Has(clause.Verb)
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

// generalises holds for a statement about a thing, in the present: "indexes slow down writes".
func (p *point) generalises() bool {
	first := p.Words[0]
	return !p.Question && p.Class.Has(clause.Finite) && !p.Class.Has(clause.Self|clause.You|clause.Past|clause.Personal) &&
		!first.Class.Has(clause.Subject|clause.Anaphor|clause.Preposition|clause.Adverb) && len(p.content) > 1
}

// startsWithUs holds for "we'll go with", and for the bare verb that "let's" leaves.
func (p *point) startsWithUs() bool {
	return p.Words[0].Class.Has(clause.Group|clause.Future) || p.Opening.Has(clause.Lets)
}

// measures holds for what reads as a finding: a figure or a result, and no wish or forecast.
func (p *point) measures() bool {
	if p.Class.Has(clause.Modal|clause.Duty|clause.Condition) || p.Opening.Has(clause.Propose|clause.Lets|clause.Opinion) {
		return false
	}
	sourced := p.cues().Has(clause.Report|clause.Source) || p.Class.Has(clause.Measure)
	return p.Class.Has(clause.Quantity) || p.Class.Has(clause.Number) && (sourced || p.Class.Has(clause.Past|clause.Digits)) || sourced && p.Class.Has(clause.Past)
}

func (p *point) cues() clause.Cue { return p.Opening | p.Markers }

// count gives how many responses of a kind the point has had.
func (p *point) count(kind graphcore.EdgeType) (n int) {
	for _, response := range p.responses {
		if response.kind == kind {
			n++
		}
	}
	return n
}

// keepBest drops the least salient points of a very long message, which bounds
// what later messages pay for looking back at it.
func (m *message) keepBest() {
	if len(m.points) <= maxPoints {
		return
	}
	slices.SortStableFunc(m.points, func(a, b *point) int { return bySalience(b, a) })
	m.points = slices.SortedFunc(slices.Values(m.points[:maxPoints]), func(a, b *point) int { return a.index - b.index })
	for i, p := range m.points {
		p.index = i
	}
}

// sources gives the points that speak for a message, in order: the salient
// ones or else the best of the rest, and always one that is no question.
func (m *message) sources() []*point {
	ranked := slices.DeleteFunc(slices.Clone(m.points), func(p *point) bool { return p.kind == "" })
	slices.SortStableFunc(ranked, func(a, b *point) int { return bySalience(b, a) })
	kept := min(len(ranked), 1)
	for kept < len(ranked) && ranked[kept].salience >= salient && (kept < maxSources || ranked[kept].Opening.Has(clause.Motion)) {
		kept++
	}
	states := func(p *point) bool { return p.kind != graphcore.Question }
	if i := slices.IndexFunc(ranked, states); i >= kept {
		ranked[kept], kept = ranked[i], kept+1
	}
	ranked = ranked[:kept]
	slices.SortFunc(ranked, func(a, b *point) int { return a.index - b.index })
	return ranked
}

// shared counts the stems that two sorted lists have in common. Long stems
// match by their first letters, which joins "deploy" with "deployment".
func shared(a, b []string) (n int) {
	const root = 6
	for len(a) > 0 && len(b) > 0 {
		switch order := cmp.Compare(a[0][:min(len(a[0]), root)], b[0][:min(len(b[0]), root)]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}
