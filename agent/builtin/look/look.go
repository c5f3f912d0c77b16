// Package look is the built-in extractor's second look. It reads a stretch of
// talk again as a whole, and says what was decided, taken on, disputed and left
// open. A trained model (package encoder) judges the turns; the first reading
// and its clauses supply the wording. docs/quality.md has the method and the figures.
package look

import (
	"context"
	"fmt"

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
	r.keepSubstance()
	r.judgeQuestions()
	r.look.Proposal = r.graph.kept(r.turns, r.inRange)
	r.look.Topics = r.topics()
	return r.look
}
