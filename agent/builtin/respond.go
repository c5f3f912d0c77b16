package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/builtin/linear"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	// window is how many turns back any point may be responded to.
	window = 6
	// maxCandidates bounds the targets weighed for one edge. Past the window they are nodes only.
	maxCandidates = 8
)

// These say how sure the models must be of an edge.
const (
	sureOfAnswer          = 0.4
	sureOfAddressedAnswer = 0.2 // in a message that names whoever asked
	sureOfStance          = 0.3
)

// leastSalience is what a point needs to become a node only for the sake of an edge that a model found.
const leastSalience = 0.35

// StanceLabels are the labels of the stance model.
var StanceLabels = [...]graphcore.EdgeType{graphcore.Supports, graphcore.Contradicts, graphcore.Elaborates}

var answerLabels = [...]graphcore.EdgeType{graphcore.Answers}

// respond finds the question that a point answers and the point that it takes a stance on.
// The models are asked only if no rule has said what the point does.
func (r *Reader) respond(d *draft, p *point) {
	for _, edge := range p.ruled {
		r.connect(d, p, edge.kind, edge.to)
	}
	if len(p.ruled) > 0 {
		return
	}
	if question, _, sure := r.choose(p, true); question != nil && p.mayAnswer(question, sure) {
		r.connect(d, p, graphcore.Answers, question)
	}
	if t, kind, sure := r.choose(p, false); sure >= sureOfStance && p.mayTakeStance(kind, t, sure) {
		r.connect(d, p, kind, t)
	}
}

// mayAnswer keeps small talk and news of oneself from becoming options, and keeps a question open after "no idea, I'll ask".
func (p *point) mayAnswer(question *point, sure float64) bool {
	m := p.message
	addressed := slices.Contains(m.addressed, question.message.Author)
	if sure < sureOfAnswer && (!addressed || sure < sureOfAddressedAnswer) {
		return false
	}
	chooses := question.asksForChoice() && (!addressed || m.markers.Has(clause.Absent))
	related := p.proposes() || question.bearsOn(p) || p.responseCues().Has(clause.Yes|clause.No|clause.Opinion)
	news := p.Words[0].Class.Has(clause.Self) || !question.isYesOrNo() && (p.salience < salient || p.Class.Has(clause.Time|clause.Self|clause.Personal))
	switch {
	case chooses && (news && !related || m.markers.Has(clause.Absent)), p.Opening.Has(clause.Reason) && p.index > 0:
		return false
	case p.salience >= salient:
		return true
	}
	promises := p.Words[0].Class.Has(clause.Self) && p.Words[0].Class.Has(clause.Future)
	jokes := len(p.Words) < 3 && m.class.Has(clause.Chatter)
	personal := m.mood.idle || (p.Class | question.Class).Has(clause.Personal)
	near := m.parent == question.message || m.number-question.message.number <= 2*window
	matters := addressed || m.number-question.message.number == 1 || min(p.salience, question.salience) >= leastSalience
	return near && matters && !promises && !jokes && (!m.markers.Has(clause.Unsure) || len(p.content) > 2) && (question.salience >= salient || !personal)
}

// mayTakeStance asks more of a dispute than of any other edge, and of points that would become nodes only for its sake.
func (p *point) mayTakeStance(kind graphcore.EdgeType, t *point, sure float64) bool {
	switch {
	case kind == graphcore.Contradicts && !p.mayDispute(t, sure), kind != graphcore.Contradicts && !p.maySupport(t):
		return false
	case !p.message.isReply() && min(p.salience, t.salience) < leastSalience:
		return false
	case !p.stated && !t.stated && (p.message.mood.idle || (p.Class | t.Class).Has(clause.Personal)):
		return false
	}
	// A response to someone else leans on what they said; a follow-up to oneself must stand alone.
	return p.presentable() || t.message.Author != p.message.Author && len(p.Words) > 2
}

// choose asks the answer model or the stance model for a point's likeliest edge.
func (r *Reader) choose(p *point, answering bool) (to *point, kind graphcore.EdgeType, probability float64) {
	candidates, model, labels := r.candidates(p, answering), r.models.Stance, StanceLabels[:]
	if answering {
		model, labels = r.models.Answer, answerLabels[:]
	}
	if len(candidates) == 0 {
		return nil, "", 0
	}
	if r.lesson != nil {
		r.noteChoice(p, candidates, answering)
	}
	register := int(p.message.register)
	source := model.Score(r.sourceFeatures(p), register)
	odds := make([]linear.Scores, len(candidates))
	for i, c := range candidates {
		odds[i] = model.Score(r.pairFeatures(p, c), register)
		for label := range labels {
			odds[i][label] += source[label] + addressing(p.message, c)
		}
	}
	linear.ToProbabilities(odds, func(int) linear.Labels { return 1<<len(labels) - 1 })
	best, label, probability := linear.Likeliest(odds...)
	return candidates[best].point, labels[label], probability
}

// addressing is what replies and names add to an edge's score. It is set by
// rule, since the discussions that the models learn from have no replies.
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
