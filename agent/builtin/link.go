package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	// window is how many turns back any point may be responded to.
	window = 6
	// maxCandidates bounds the targets weighed for one link. Past the window they are nodes only.
	maxCandidates = 8
)

// How sure the models must be of a link.
var (
	sureOfAnswer = [registers]float64{written: 0.3, casual: 0.3, spoken: 0.2}
	sureOfStance = [registers]float64{written: 0.22, casual: 0.22, spoken: 0.16}
)

// A false dispute costs the most trust.
const (
	sureOfDispute      = 0.35
	sureOfQuietDispute = 0.6 // one with no sign of dissent in its words
)

// The labels of the answer and stance models.
var (
	answers = [...]graphcore.EdgeType{graphcore.Answers}
	stances = [...]graphcore.EdgeType{graphcore.Supports, graphcore.Contradicts, graphcore.Elaborates}
)

// link finds the question that a point answers and the point that it takes a stance on.
// A spoken turn responds to one thing only.
func (r *Reader) link(d *draft, p *point) {
	m := p.message
	once := m.register == spoken
	if once && slices.ContainsFunc(m.points, func(q *point) bool { return q.target != nil && q.target.message != m }) {
		return
	}
	question, _, sureAnswers := r.choose(r.models.answer, p, r.candidates(p, true), answers[:])
	answered := sureAnswers >= sureOfAnswer[m.register] && p.worthAnswering(question)
	if answered && !once {
		r.connect(d, p, graphcore.Answers, question)
	}
	t, kind, sure := r.choose(r.models.stance, p, r.candidates(p, false), stances[:])
	switch {
	case answered && once && sureAnswers >= sure:
		r.connect(d, p, graphcore.Answers, question)
	case sure >= sureOfStance[m.register] && p.worthLinking(kind, t, sure):
		r.connect(d, p, kind, t)
	}
}

// worthAnswering keeps small talk out of the graph, and keeps a question open
// after "no idea, I'll ask".
func (p *point) worthAnswering(question *point) bool {
	if p.salience >= salient {
		return true
	}
	m := p.message
	promises := p.Words[0].Class.Has(clause.Self) && p.Words[0].Class.Has(clause.Future)
	unsure := slices.ContainsFunc(m.points, func(q *point) bool { return q.Markers.Has(clause.Unsure) })
	jokes := len(p.Words) < 3 && m.class.Has(clause.Chatter)
	personal := m.mood.idle || (p.Class | question.Class).Has(clause.Personal)
	near := m.parent == question.message || m.number-question.message.number <= 2*window
	return near && !promises && !jokes && (!unsure || len(p.content) > 2) && (question.salience >= salient || !personal)
}

// worthLinking asks more of a dispute than of any other link, and of points
// that would become nodes only for its sake.
func (p *point) worthLinking(kind graphcore.EdgeType, t *point, sure float64) bool {
	switch {
	case kind == graphcore.Contradicts && !p.disputes(t, sure):
		return false
	case kind == graphcore.Supports && p.denies(t) && !p.responseCues().Has(clause.Agree|clause.Yes|clause.Add|clause.Reason):
		return false
	}
	if !p.stated && !t.stated && (p.message.mood.idle || (p.Class | t.Class).Has(clause.Personal)) {
		return false
	}
	// A response to someone else leans on what they said; a follow-up to oneself must stand alone.
	return p.reaction || p.presentable() || t.message.Author != p.message.Author && len(p.Words) > 2
}

// disputes needs dissent in the words, or else a surer model and two points that both matter.
func (p *point) disputes(t *point, sure float64) bool {
	argued := p.salience >= salient && t.salience >= salient && p.message.Author != t.message.Author
	opposed := sure >= sureOfDispute && p.soundsOpposed(t) || sure >= sureOfQuietDispute && argued
	return opposed && !p.concedes()
}

// soundsOpposed looks for a sign of dissent in the words themselves.
func (p *point) soundsOpposed(t *point) bool {
	cues := p.responseCues()
	switch {
	case len(p.message.words) > briefTurn:
		// Further into a speech, "I'm not sure about that" is about the speaker's own words.
		return p.message.opening().Has(clause.Object)
	case cues.Has(clause.Object):
		return true
	case t.salience < salient || t.Words[0].Class.Has(clause.You) || p.Markers.Has(clause.Agree):
		return false
	case cues.Has(clause.Contrast | clause.Worry | clause.Concede), cues.Has(clause.No) && !t.message.asks:
		return true
	case cues.Has(clause.Add | clause.Agree):
		return t.count(graphcore.Contradicts) > 0
	}
	return p.objects() || p.denies(t) || t.proposes() && p.tone() == "against"
}

// concedes holds for the praise in "tape is great, but it is slow".
func (p *point) concedes() bool {
	rest := p.message.points[min(p.index+1, len(p.message.points)):]
	return p.tone() == "for" && len(rest) > 0 && rest[0].Opening.Has(clause.Contrast)
}

// denies holds where two members speak of the same thing, and only one says "not".
func (p *point) denies(t *point) bool {
	return p.message.Author != t.message.Author && p.Class.Has(clause.Negation) && !t.Class.Has(clause.Negation) && shared(p.content, t.content) > 0
}

func (r *Reader) choose(m model, p *point, candidates []candidate, types []graphcore.EdgeType) (*point, graphcore.EdgeType, float64) {
	if len(candidates) == 0 {
		return nil, "", 0
	}
	if r.weigh != nil {
		r.weigh(p, candidates, types)
	}
	source := m.score(r.sourceFeatures(p, types[0] == graphcore.Answers), p.message.register)
	odds := make([]scores, len(candidates))
	for i, c := range candidates {
		odds[i] = m.score(r.pairFeatures(p, c), p.message.register)
		for label := range types {
			odds[i][label] += source[label] + addressing(p.message, c) + p.declaredStance(types[label], c)
		}
	}
	toProbabilities(odds, 1<<len(types)-1)
	best, label, probability := likeliest(odds)
	return candidates[best].point, types[label], probability
}

// addressing is what replies and names add to a link's score. It is set by
// rule, since the corpora that the models learn from have neither.
func addressing(m *message, c candidate) float64 {
	const reply, named = 3.5, 1.5
	switch {
	case m == c.message:
		return 0
	case m.parent == c.message, m.opensWithName() && slices.Contains(m.addressed, c.message.Author) && c.targetSpoke == 0:
		return reply
	case slices.Contains(m.addressed, c.message.Author), slices.Contains(c.message.addressed, m.Author) && c.Question && len(c.responses) == 0:
		return named
	case m.opensWithName() && len(m.addressed) > 0, c.Question && c.message.opensWithName() && len(c.message.addressed) > 0:
		return -named
	}
	return 0
}

// declaredStance adds to a link's score what "I disagree" or "agreed" says of it.
// They are too rare in the corpora for the models to learn their full force.
func (p *point) declaredStance(kind graphcore.EdgeType, c candidate) float64 {
	const force = 2.5
	if kind == graphcore.Answers || c.message.Author == p.message.Author || c.othersSpoke > 1 {
		return 0
	}
	objects := p.Opening.Has(clause.Object) || p.objects() && shared(p.content, c.content) > 0
	switch {
	case objects && kind == graphcore.Contradicts:
		return force
	case objects, p.Opening.Has(clause.Agree) && !p.Opening.Has(clause.Contrast) && kind == graphcore.Contradicts:
		return -force
	}
	return 0
}
