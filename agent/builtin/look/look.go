// Package look is the built-in extractor's second look. It reads a stretch of
// talk again as a whole, and says what was decided, taken on, disputed and left
// open. A trained model (package encoder) judges the turns; the first reading
// and its clauses supply the wording. docs/quality.md has the method and the figures.
package look

import (
	"context"
	"fmt"
	"slices"

	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	// Context is how many turns Read wants on each side of those that it looks at.
	Context = 30
	// Stretch is the most turns that one call of Read should look at.
	Stretch = 600
)

// Read looks at turns[from:to]; the turns around them are context. first is
// what first readings found in all of turns. The same arguments give the same
// look. Read is safe for concurrent use, and fails only if ctx ends.
func Read(ctx context.Context, language string, turns []graphcore.Turn, from, to int, first graphcore.Proposal) (graphcore.Look, error) {
	scores, err := encoder.Score(ctx, encoder.NewInput(turns))
	if err != nil {
		return graphcore.Look{}, fmt.Errorf("take a second look: %w", err)
	}
	return newReview(language, turns, from, to, first, scores).conclude(), nil
}

// conclude works through the outcomes in order, since each rests on those before it.
func (r *review) conclude() graphcore.Look {
	r.findDecisions()
	r.findActions()
	r.findObjections()
	r.judgeObjections()
	r.keepSubstance()
	r.judgeQuestions()
	r.keepBestSuggestions()
	r.look.Topics = r.topics()
	r.dropHesitations()
	r.look.Proposal = r.kept()
	return r.look
}

// kept lists what is kept, of all that concerns the turns in range. The rest is
// for the looks at other turns. A distant node is only pointed at, and stays as it is.
func (r *review) kept() (p graphcore.Proposal) {
	citesRange := func(n *node) bool {
		return slices.ContainsFunc(n.sources, func(s source) bool { return r.inRange(s.turn) })
	}
	decidedInRange := func(n *node) bool { return n.Type == graphcore.Decision && citesRange(n) }
	ends := map[*node]bool{}
	for _, e := range r.graph.edges {
		endedInRange := e.EndedBy != nil && r.inRange(r.positions[e.EndedBy.Message])
		if e.keep && e.from.keep && e.to.keep && (r.inRange(e.turn) || decidedInRange(e.from) || decidedInRange(e.to) || endedInRange) {
			ends[e.from], ends[e.to] = true, true
			p.Edges = append(p.Edges, graphcore.ProposedEdge{
				Type: e.edgeType, From: e.from.NodeRef, To: e.to.NodeRef, Message: r.turns[e.turn].ID, Quote: e.quote, Ending: e.Ending,
			})
		}
	}
	for _, n := range r.graph.nodes {
		if !n.keep || !ends[n] && !citesRange(n) {
			continue
		}
		for _, s := range n.sources {
			if s.turn >= r.distant {
				p.Nodes = append(p.Nodes, graphcore.ProposedNode{
					ID: n.id, Type: n.Type, Name: n.Name, Message: r.turns[s.turn].ID, Quote: s.quote, Ending: n.Ending,
				})
			}
		}
	}
	return p
}
