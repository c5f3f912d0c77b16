package look

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// judgeObjections says whether each objection still stands. One ends when either
// side gives way, when the model sees it end, or when the option that it opposes
// is passed over. Dissent from a decision ends only when its author takes it back.
func (r *review) judgeObjections() {
	kept := slices.DeleteFunc(ofType(r.graph.edges, graphcore.Contradicts), func(e *edge) bool { return !e.keep })
	slices.SortStableFunc(kept, func(a, b *edge) int { return a.turn - b.turn })
	for _, e := range kept {
		e.Ended = !isDecided(e.to) && (r.chance(e.turn, encoder.Stands) < r.least.stands || isPassedOver(e.to) || r.isAccepted(e))
	}
	for _, words := range builtin.FindWithdrawals(r.language, r.turns[r.distant:]) {
		at := r.positions[words.Message]
		// Whoever gives way takes back their last objection, and accepts the last one made to them.
		if e := lastBefore(kept, at, func(e *edge) bool { return r.author(e.turn) == r.author(at) }); e != nil {
			e.Ending = graphcore.Ending{Ended: true, EndedBy: &words}
		}
		if e := lastBefore(kept, at, func(e *edge) bool { return r.author(e.to.turn()) == r.author(at) }); e != nil && !isDecided(e.to) {
			e.Ending = graphcore.Ending{Ended: true, EndedBy: &words}
		}
	}
}

// isAccepted holds where the speaker whom an objection opposes goes along with it in the next turn.
func (r *review) isAccepted(e *edge) bool {
	next := e.turn + 1
	return next < len(r.turns) && r.author(next) == r.author(e.to.turn()) && !r.dissents(next) &&
		(r.messages[next].Assents() || r.messages[next].Cues.Has(clause.Concede))
}

// lastBefore returns the last matching objection shortly before a turn, unless other words have ended it.
func lastBefore(objections []*edge, turn int, matches func(*edge) bool) *edge {
	for _, e := range slices.Backward(objections) {
		if e.turn < turn && matches(e) {
			if e.EndedBy == nil && turn-e.turn <= Context {
				return e
			}
			break
		}
	}
	return nil
}

// isDecided holds for a decision, and for the option that one takes.
func isDecided(n *node) bool {
	return n.Type == graphcore.Decision ||
		slices.ContainsFunc(ofType(n.out, graphcore.Supports), func(e *edge) bool { return e.to.Type == graphcore.Decision && e.to.keep })
}

// isPassedOver holds for an answer to a question for which another answer was taken.
func isPassedOver(option *node) bool {
	return slices.ContainsFunc(ofType(option.out, graphcore.Answers), func(answer *edge) bool {
		return slices.ContainsFunc(ofType(answer.to.in, graphcore.Answers), func(other *edge) bool { return isDecided(other.from) })
	})
}
