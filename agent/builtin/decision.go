package builtin

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// settle links a decision to the claim that it adopts, to the question that it
// resolves, and to that claim's dispute if it has one.
func (r *Reader) settle(d *draft, decision *point) {
	var adopted, question *point
	var adoptedFit, questionFit float64
	for p := range r.nodesOnTopic(decision) {
		switch p.kind {
		case graphcore.Claim:
			if fit := adoption(decision, p); fit > adoptedFit {
				adopted, adoptedFit = p, fit
			}
		case graphcore.Question:
			if fit := resolution(decision, p); fit > questionFit {
				question, questionFit = p, fit
			}
		}
	}
	if question != nil {
		r.connect(d, decision, graphcore.Resolves, question)
	}
	if adopted == nil {
		return
	}
	r.connect(d, adopted, graphcore.Supports, decision)
	if adopted.count(graphcore.Contradicts) > 0 {
		r.connect(d, decision, graphcore.Resolves, adopted)
	}
}

// nodesOnTopic lists the nodes before a point, newest first, back to the last topic heading.
func (r *Reader) nodesOnTopic(from *point) func(yield func(*point) bool) {
	return func(yield func(*point) bool) {
		for i := len(r.history); i >= 0; i-- {
			points := from.message.points[:from.index]
			if i < len(r.history) {
				points = r.history[i].points
			}
			for _, p := range slices.Backward(points) {
				if p.stated && (!yield(p) || p.Opening.Has(clause.Topic)) {
					return
				}
			}
		}
	}
}

// adoption is above zero if a decision says much of what a claim said, and not its opposite.
func adoption(decision, claim *point) float64 {
	common := shared(decision.content, claim.content)
	share := 2 * float64(common) / float64(len(decision.content)+len(claim.content))
	if common < 2 || share < 0.4 || decision.Class.Has(clause.Negation) != claim.Class.Has(clause.Negation) {
		return 0
	}
	if !claim.proposes() && !claim.Opening.Has(clause.Motion) && !claim.Class.Has(clause.Modal) {
		return 0
	}
	return share
}

// resolution is above zero if a decision may settle a question. It goes by the
// words that the decision shares with the question and with its answers.
func resolution(decision, question *point) float64 {
	if question.Opening.Has(clause.Topic) {
		return 100
	}
	fit := float64(shared(decision.content, question.content))
	viaAnswers := 0
	for _, response := range question.responses {
		if response.kind == graphcore.Answers {
			viaAnswers = max(viaAnswers, shared(decision.content, response.from.content))
		}
	}
	fit += 0.75 * float64(viaAnswers)
	if !question.asksWhatToDo() {
		return fit - 2.75
	}
	// With no word in common, only the question that opened the debate will do.
	if question.opensDebate {
		fit++
	}
	return fit - 0.5 - float64(question.count(graphcore.Resolves))
}

// asksWhatToDo tells "should we stay?" and "tabs or spaces?" from "how many are there?".
func (p *point) asksWhatToDo() bool {
	if p.opensDebate || p.Class.Has(clause.Duty) || p.Opening.Has(clause.Ask) {
		return true
	}
	choice := slices.ContainsFunc(p.Words, func(w clause.Word) bool { return w.Key == "or" || w.Key == "o" })
	return !p.Class.Has(clause.Past|clause.You) && (choice || p.Class.Has(clause.Group))
}

// react reads a message that has a stance but no point of its own. "+1" is one
// more source of the node that it backs. "I disagree" is recorded against a
// decision, whose dissent must not be lost, or against what it replies to.
func (r *Reader) react(d *draft, m *message) {
	to := cmp.Or(m.parent, r.lastWithPoints())
	if to == nil || to.Author == m.Author || len(m.points) > 1 {
		return
	}
	nodes := slices.DeleteFunc(slices.Clone(to.points), func(p *point) bool { return !p.stated || p.kind == graphcore.Question })
	if len(nodes) == 0 {
		return
	}
	target := slices.MaxFunc(nodes, bySalience)
	objects := m.cues.Has(clause.Object) || len(m.points) == 1 && m.points[0].objects()
	switch {
	case objects && (target.kind == graphcore.Decision || m.parent != nil):
		r.connect(d, m.dissent(target), graphcore.Contradicts, target)
	case len(m.points) == 0 && len(nodes) == 1 && m.cues.Has(clause.Agree) && !m.cues.Has(clause.Object|clause.Contrast|clause.No):
		d.add(target.node)
		d.add(graphcore.ProposedNode{Type: target.kind, Name: target.node.Name, Message: m.ID, Quote: m.Text})
	}
}

// lastWithPoints looks past a run of bare votes for what they are votes on.
func (r *Reader) lastWithPoints() *message {
	for _, m := range slices.Backward(r.history[max(len(r.history)-2*window, 0):]) {
		if len(m.points) > 0 {
			return m
		}
	}
	return nil
}

// objects holds for "that is a mistake", and not for "no objection" or "I don't disagree".
func (p *point) objects() bool {
	if !p.Markers.Has(clause.Object) || p.Question {
		return false
	}
	i := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Negation) })
	return i < 0 || !slices.ContainsFunc(p.Words[i:], func(w clause.Word) bool {
		return w.Class.Has(clause.Bad) || w.Key == "disagree" || w.Key == "against" || w.Key == "contra"
	})
}

// dissent makes a claim of a bare objection. Its name says who objects to what,
// since "I disagree" alone would be one node for the whole room.
func (m *message) dissent(target *point) *point {
	name := []rune(m.AuthorName + ": “" + m.Text + "” (" + target.node.Name + ")")
	p := &point{message: m, kind: graphcore.Claim, stated: true}
	p.Sentence = m.Text
	p.node = graphcore.ProposedNode{Type: p.kind, Name: string(name[:min(len(name), graphcore.MaxNodeNameLength)]), Message: m.ID, Quote: m.Text}
	return p
}
