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
		n.Ended = n.Type == graphcore.Question
	}
	for _, o := range r.gather(encoder.OpenQuestion, r.least.questions.suggest, r.sameItem) {
		p := r.passage(o.turns[0], encoder.OpenQuestion)
		n := r.questionIn(p)
		// Nobody has answered a question that is the last thing said.
		last := n != nil && n.keep && p.turn == len(r.turns)-1
		switch {
		case len(p.content) == 0, n != nil && isResolved(n):
		case o.chance < r.least.questions.confirm && !last, n == nil && o.chance < r.least.questions.state:
			r.suggest(graphcore.SuggestQuestion, p.name, o.chance, p.source)
		default:
			if n == nil {
				n = r.graph.add(graphcore.NodeRef{Type: graphcore.Question, Name: p.name}, p.source)
			}
			n.keep, n.Ended = true, false
		}
	}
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
