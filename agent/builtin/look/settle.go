package look

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// linkDecision links a new decision to the option that it takes and the question
// that it settles. own is the first reading's nodes for the decision's own words.
func (r *review) linkDecision(decision *node, own []*node) {
	at := decision.sources[len(decision.sources)-1]
	for _, n := range own {
		// A proposal that was argued over stays, as what the decision adopts.
		if n.Type == graphcore.Claim && len(n.in) > 0 {
			r.graph.link(graphcore.Supports, n, decision, at).keepWithEnds()
		} else if n.Type == graphcore.Claim {
			n.decided = true
		}
	}
	var question *node
	if option := r.takenOption(decision, own); option != nil {
		if !option.decided {
			r.graph.link(graphcore.Supports, option, decision, at).keepWithEnds()
		}
		question = ofType(option.out, graphcore.Answers)[0].to
	}
	if question == nil || !r.maySettle(decision, question) {
		question = r.settledQuestion(decision, own)
	}
	if question != nil {
		r.graph.link(graphcore.Resolves, decision, question, at).keepWithEnds()
	}
}

// before lists the nodes of the turns that lead up to a decision, the latest first.
func (r *review) before(decision *node) []*node {
	nodes := slices.Concat(r.graph.said[max(0, decision.turn()-Context) : decision.turn()+1]...)
	slices.Reverse(nodes)
	return nodes
}

// takenOption returns the answer to a question that a decision says again, or nil.
func (r *review) takenOption(decision *node, own []*node) (option *node) {
	words, best := r.content(decision), 0.0
	for _, n := range r.before(decision) {
		if n.Type != graphcore.Claim || len(ofType(n.out, graphcore.Answers)) == 0 {
			continue
		}
		if slices.Contains(own, n) {
			option = n // unless an earlier turn put it forward
			continue
		}
		said := r.content(n)
		alike := (r.isChat || shared(words, said) > 1) && graphcore.IsNegated(n.Name) == graphcore.IsNegated(decision.Name)
		if fit := overlap(words, said); alike && fit >= 0.5 && fit > best {
			option, best = n, fit
		}
	}
	return option
}

// settledQuestion returns the question that a decision is about, or nil. In a
// chat that may be the last one that drew answers, though they share no word.
func (r *review) settledQuestion(decision *node, own []*node) (question *node) {
	words, best := r.content(decision), 0.0
	for _, n := range r.before(decision) {
		if n.Type != graphcore.Question || slices.Contains(own, n) || len(ofType(n.in, graphcore.Resolves)) > 0 || !r.maySettle(decision, n) {
			continue
		}
		fit := overlap(words, r.content(n))
		if r.isChat && decision.turn()-n.turn() <= proposalReach {
			fit += 0.3 * float64(min(1, len(ofType(n.in, graphcore.Answers))))
		}
		if fit >= 0.3 && fit > best {
			question, best = n, fit
		}
	}
	return question
}

// maySettle guards against linking a decision to whichever question came before
// it. In a meeting the two must share words, unless the question is an agenda item.
func (r *review) maySettle(decision, question *node) bool {
	words, asked := r.content(decision), r.content(question)
	return r.isChat || hasCue(r.clausesOf(question), clause.Topic) || shared(words, asked) > 1 || len(asked) > 1 && overlap(words, asked) >= 0.5
}
