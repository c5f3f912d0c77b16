package look

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// keepSubstance keeps what the first reading found in turns of substance, and
// what a decision rests on. All else is left to be set aside.
func (r *review) keepSubstance() {
	hasSubstance := func(s source) bool { return r.chance(s.turn, encoder.Substance) >= minSubstance }
	for _, n := range r.graph.nodes {
		switch n.Type {
		case graphcore.Decision:
		case graphcore.Concept:
			n.keep = slices.ContainsFunc(n.sources, hasSubstance)
		default:
			n.decided = n.decided || len(n.in) == 0 && r.isWordingOfDecision(n)
			n.keep = n.keep || !n.decided && hasSubstance(n.sources[0])
		}
	}
	for _, e := range r.graph.edges {
		switch {
		case e.edgeType == graphcore.Contradicts || e.keep:
		case e.edgeType == graphcore.Resolves:
			if e.from.keep && (e.to.Type != graphcore.Question || r.maySettle(e.from, e.to)) {
				e.keepWithEnds()
			}
		case r.isChat && (isAboutAnOption(e) || e.to.keep && e.from.Type == graphcore.Claim && r.agrees(e.turn)) && !r.opposes(e):
			e.keepWithEnds()
		default:
			e.keep = e.from.keep && e.to.keep && !r.opposes(e)
		}
	}
}

// isWordingOfDecision holds for a statement that says, in the same turn, just what a decision says.
func (r *review) isWordingOfDecision(n *node) bool {
	return slices.ContainsFunc(r.decisions, func(d *node) bool { return d.Name == n.Name && d.turn() == n.turn() })
}

// isAboutAnOption holds for the edge of an answer to a question, and for support of such an answer or of a decision.
func isAboutAnOption(e *edge) bool {
	chosen := e.to.Type == graphcore.Decision && e.to.keep || len(ofType(e.to.out, graphcore.Answers)) > 0
	return e.from.Type != graphcore.Decision && !e.from.decided && (e.edgeType == graphcore.Answers || e.edgeType == graphcore.Supports && chosen)
}

// opposes reports whether the turn that states an edge of support is in truth
// against the speaker that it was taken to support.
func (r *review) opposes(support *edge) bool {
	if support.edgeType != graphcore.Supports {
		return false
	}
	speaker := r.author(support.to.turn())
	objects := slices.ContainsFunc(ofType(support.from.out, graphcore.Contradicts), func(e *edge) bool { return e.keep && e.to == support.to })
	return objects || !r.isChat && r.chance(support.turn, encoder.Objection)*r.targetShare(support.turn, speaker) >= r.least.objections.suggest
}
