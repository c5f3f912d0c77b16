package look

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// judgeQuestions leaves open the questions that the model sees go unanswered,
// suggests those of which it is unsure, and ends all the others.
func (r *review) judgeQuestions() {
	for _, n := range r.graph.nodes {
		if n.Type != graphcore.Question {
			continue
		}
		open := r.isShortChat && r.chance(n.turn(), encoder.Substance) >= minAsked && r.isUnanswered(n)
		n.keep, n.Ended = n.keep || open, !open
	}
	for _, o := range r.gather(encoder.OpenQuestion, r.least.questions.suggest, r.sameItem) {
		p := r.passage(o.turns[0], encoder.OpenQuestion)
		n := r.questionIn(p)
		switch {
		case len(p.content) == 0, n != nil && (isResolved(n) || !n.Ended):
		case o.chance < r.least.questions.confirm && (n == nil || !r.isShortChat || !lacksOneAnswer(n)), n == nil && o.chance < r.least.questions.state:
			r.suggest(graphcore.SuggestQuestion, p.name, o.chance, p.source)
		default:
			if n == nil {
				n = r.graph.add(graphcore.NodeRef{Type: graphcore.Question, Name: p.name}, p.source)
			}
			n.keep, n.Ended = true, false
		}
	}
}

// isUnanswered holds for a question after which nobody says anything that could be an answer.
func (r *review) isUnanswered(question *node) bool {
	const reach = 3 // turns
	asked := question.turn()
	if len(question.in) > 0 || asked < r.distant || hasCue(r.clausesOf(question), clause.Topic|clause.Poll|clause.Procedure) ||
		slices.ContainsFunc(r.look.Actions, func(a graphcore.ActionItem) bool { return slices.Contains(r.turnsOf(a), asked) }) {
		return false
	}
	tells := func(c clause.Clause) bool { return !c.Question && len(c.Content()) > 0 && !c.Class.Has(clause.Chatter) }
	for turn := asked + 1; turn < min(asked+1+reach, len(r.turns)); turn++ {
		m := r.messages[turn]
		responds := m.Cues.Has(clause.Yes|clause.No|clause.Agree) || slices.ContainsFunc(m.Clauses, tells) ||
			slices.ContainsFunc(m.Words, func(w clause.Word) bool { return w.Class.Has(clause.Number | clause.Time | clause.Name | clause.Link) })
		if responds && r.author(turn) != r.author(asked) && !(m.Cues | m.Markers).Has(clause.Unsure) {
			return false
		}
	}
	return true
}

// lacksOneAnswer holds for a question that the first reading links nothing to, or that has drawn
// several proposals, or one that is opposed. Options alone do not close it.
func lacksOneAnswer(question *node) bool {
	options := slices.DeleteFunc(ofType(question.in, graphcore.Answers), func(e *edge) bool { return e.from.Type != graphcore.Claim })
	isOpposed := len(options) == 1 && slices.ContainsFunc(ofType(options[0].from.in, graphcore.Contradicts), func(e *edge) bool { return e.keep })
	return len(question.in) == 0 || len(options) > 1 || isOpposed
}

// questionIn returns the first reading's question in a passage, or else in its turn, or nil.
func (r *review) questionIn(p passage) *node {
	for _, n := range slices.Concat(r.within(p), r.graph.said[p.turn]) {
		if n.Type == graphcore.Question && !hasCue(r.clausesOf(n), clause.Topic) {
			return n
		}
	}
	return nil
}

func isResolved(question *node) bool {
	return slices.ContainsFunc(ofType(question.in, graphcore.Resolves), func(e *edge) bool { return e.keep })
}
