package look

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// review is one look while it is being made. A turn is known by its position in turns.
type review struct {
	language    string
	turns       []graphcore.Turn
	from, to    int
	distant     int            // how many of the first turns are stand-ins for distant messages
	positions   map[string]int // by message id
	scores      []encoder.Scores
	ruledOut    []builtin.RuledOut
	messages    []clause.Message
	isChat      bool // a few people in short messages, as opposed to a meeting
	isShortChat bool // a chat of so few turns that the first reading's rules can be trusted
	least       thresholds
	graph       *graph
	decisions   []*node // those stated, in order
	look        graphcore.Look
}

func newReview(language string, turns []graphcore.Turn, from, to int, first graphcore.Proposal, scores []encoder.Scores) *review {
	r := &review{language: language, isChat: builtin.IsOrderly(turns), positions: map[string]int{}}
	r.isShortChat = r.isChat && len(turns) <= shortChat
	r.least = r.thresholdsFor(turns)
	r.addDistantTurns(turns, first)
	r.turns, r.scores = append(r.turns, turns...), append(r.scores, scores...)
	r.ruledOut = append(make([]builtin.RuledOut, r.distant), builtin.RuleOut(language, turns)...)
	r.from, r.to = r.distant+from, r.distant+to
	splitter, names := clause.NewSplitter(language), encoder.NamesOf(turns)
	for at, turn := range r.turns {
		r.positions[turn.ID] = at
		r.messages = append(r.messages, splitter.Split(turn.Text, func(word string) bool { return names[word] != "" }))
	}
	r.graph = newGraph(first, r.positions, len(r.turns))
	return r
}

// addDistantTurns puts a stand-in, made of a quote, for each message outside turns
// that an edge reaches. An objection to a decision of long ago is then judged like any other.
func (r *review) addDistantTurns(turns []graphcore.Turn, first graphcore.Proposal) {
	known := map[string]bool{}
	for _, turn := range turns {
		known[turn.ID] = true
	}
	for _, n := range first.Nodes {
		if !known[n.Message] {
			known[n.Message] = true
			scores := encoder.Scores{Sentences: []encoder.Sentence{{Span: encoder.Span{End: len(n.Quote)}}}}
			scores.Chance[encoder.Substance] = 1
			r.turns, r.scores = append(r.turns, graphcore.Turn{ID: n.Message, Text: n.Quote}), append(r.scores, scores)
		}
	}
	r.distant = len(r.turns)
}

func (r *review) inRange(turn int) bool { return r.from <= turn && turn < r.to }

func (r *review) author(turn int) string { return r.turns[turn].Author }

func (r *review) chance(turn int, output encoder.Output) float64 {
	return r.scores[turn].Chance[output]
}

// isRuledOut holds where a turn's own words show that it is no such outcome, whatever the model says.
// Outside a short chat the model is the better judge of decisions and actions.
func (r *review) isRuledOut(turn int, output encoder.Output) bool {
	out := r.ruledOut[turn]
	if output == encoder.Objection {
		return out.Objection
	}
	return r.isShortChat && (output == encoder.Decision && out.Decision || output == encoder.Action && out.Action)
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
		if r.chance(turn, output) >= least && !r.isRuledOut(turn, output) && len(r.messages[turn].Words) > 0 {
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

func (r *review) sameItem(a, b int) bool { return r.pair(a, b).SameItem >= r.least.sameItem }

// cited gives the turns of an outcome that are worth citing, in the order in which they were said.
func (r *review) cited(o outcome, output encoder.Output) []int {
	turns := slices.DeleteFunc(slices.Clone(o.turns), func(turn int) bool { return r.chance(turn, output) < o.chance*citeShare })
	turns = turns[:min(len(turns), maxSources)]
	slices.Sort(turns)
	return turns
}

// suggest adds a suggestion if it concerns the turns in range.
func (r *review) suggest(kind graphcore.SuggestionKind, text string, chance float64, sources ...source) {
	if text != "" && r.inRange(sources[len(sources)-1].turn) {
		r.look.Suggestions = append(r.look.Suggestions, graphcore.Suggestion{Kind: kind, Text: text, Confidence: chance, Sources: r.citations(sources)})
	}
}

// keepBestSuggestions orders the suggestions, and keeps the likeliest of each kind.
func (r *review) keepBestSuggestions() {
	slices.SortStableFunc(r.look.Suggestions, func(a, b graphcore.Suggestion) int { return cmp.Compare(b.Confidence, a.Confidence) })
	counts := map[graphcore.SuggestionKind]int{}
	r.look.Suggestions = slices.DeleteFunc(r.look.Suggestions, func(s graphcore.Suggestion) bool {
		counts[s.Kind]++
		return counts[s.Kind] > maxSuggestions
	})
}

func (r *review) citations(sources []source) []graphcore.Citation {
	citations := make([]graphcore.Citation, len(sources))
	for i, s := range sources {
		citations[i] = graphcore.Citation{Message: r.turns[s.turn].ID, Quote: s.quote}
	}
	return citations
}
