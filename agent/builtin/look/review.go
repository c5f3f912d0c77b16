package look

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// review is one look while it is being made. A turn is known by its position in turns.
type review struct {
	language  string
	turns     []graphcore.Turn
	from, to  int
	positions map[string]int // by message id
	scores    []encoder.Scores
	messages  []clause.Message
	graph     *graph
	decisions []*node // those stated, in order
	look      graphcore.Look
}

func newReview(language string, turns []graphcore.Turn, from, to int, first graphcore.Proposal, scores []encoder.Scores) *review {
	r := &review{language: language, turns: turns, from: from, to: to, scores: scores, positions: map[string]int{}}
	splitter, names := clause.NewSplitter(language), encoder.NamesOf(turns)
	for at, turn := range turns {
		r.positions[turn.ID] = at
		r.messages = append(r.messages, splitter.Split(turn.Text, func(word string) bool { return names[word] != "" }))
	}
	r.graph = newGraph(first, r.positions, len(turns))
	return r
}

func (r *review) inRange(turn int) bool { return r.from <= turn && turn < r.to }

func (r *review) author(turn int) string { return r.turns[turn].Author }

func (r *review) chance(turn int, output encoder.Output) float64 {
	return r.scores[turn].Chance[output]
}

// pair returns the scores of two turns together, which are zero if they are out of the model's reach.
func (r *review) pair(a, b int) encoder.Pair {
	earlier := r.scores[max(a, b)].Earlier
	if d := max(a, b) - min(a, b) - 1; d >= 0 && d < len(earlier) {
		return earlier[d]
	}
	return encoder.Pair{}
}

// outcome is the turns that state one decision, action or question, the likeliest first.
type outcome struct {
	turns  []int
	chance float64
}

// gather groups the turns that reach a chance into outcomes, the likeliest
// first. same may give a reason of its own why two turns state one outcome.
func (r *review) gather(output encoder.Output, least float64, same func(a, b int) bool) []outcome {
	var turns []int
	for turn := range r.turns {
		if r.chance(turn, output) >= least && len(r.messages[turn].Words) > 0 {
			turns = append(turns, turn)
		}
	}
	slices.SortStableFunc(turns, func(a, b int) int { return cmp.Compare(r.chance(b, output), r.chance(a, output)) })
	var outcomes []outcome
	for _, turn := range turns {
		if i := slices.IndexFunc(outcomes, func(o outcome) bool { return same(o.turns[0], turn) }); i >= 0 {
			outcomes[i].turns = append(outcomes[i].turns, turn)
		} else {
			outcomes = append(outcomes, outcome{[]int{turn}, r.chance(turn, output)})
		}
	}
	return outcomes
}

func (r *review) sameItem(a, b int) bool { return r.pair(a, b).SameItem >= minSameItem }

// cited gives the turns of an outcome that are worth citing, in the order in which they were said.
func (r *review) cited(o outcome, output encoder.Output) []int {
	turns := slices.DeleteFunc(slices.Clone(o.turns), func(turn int) bool { return r.chance(turn, output) < o.chance*citeShare })
	turns = turns[:min(len(turns), maxSources)]
	slices.Sort(turns)
	return turns
}

// suggest adds a suggestion if it concerns the turns in range. Callers offer the likeliest of a kind first.
func (r *review) suggest(kind graphcore.SuggestionKind, text string, chance float64, sources ...source) {
	count := 0
	for _, s := range r.look.Suggestions {
		if s.Kind == kind {
			count++
		}
	}
	if count < maxSuggestions && text != "" && r.inRange(sources[len(sources)-1].turn) {
		r.look.Suggestions = append(r.look.Suggestions, graphcore.Suggestion{Kind: kind, Text: text, Confidence: chance, Sources: r.citations(sources)})
	}
}

func (r *review) citations(sources []source) []graphcore.Citation {
	citations := make([]graphcore.Citation, len(sources))
	for i, s := range sources {
		citations[i] = graphcore.Citation{Message: r.turns[s.turn].ID, Quote: s.quote}
	}
	return citations
}
