package decisionlog

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A decision resembles a question if its wording, or the question that it settles, has
// minShared of the question's words, or its only one, and those carry minWeight of the weight of them all.
const (
	minShared  = 2
	minWeight  = 0.5
	maxSimilar = 3
)

// fillers are words with which people ask about any subject, and webAddress is cut since its parts are too.
var (
	fillers = strings.Fields("would could shall must may might need want like think go use make get good best better right ok okay " +
		"anyone anybody anything else question questions thoughts idea ideas comments next still also really one " +
		"qué cuál cómo dónde cuándo quién debemos deberíamos podemos vamos usar usamos hacemos mejor alguien")
	webAddress = regexp.MustCompile(`https?://\S+`)
)

// Similar returns the decisions in force that most resemble a question, best first.
// It leaves out one room's.
func (l *Log) Similar(ctx context.Context, scope Scope, question string, except docid.ID) (api.Decisions, error) {
	words := splitWords(webAddress.ReplaceAllString(graphcore.Shorten(question, maxQueryLength), ""))
	words = slices.DeleteFunc(words, func(word string) bool { return isCommon(word) || slices.Contains(fillers, word) })
	terms := termsOf(strings.Join(words, " "))
	terms = terms[:min(len(terms), maxTerms)]
	lines, unread, err := l.choose(ctx, scope, func() []found { return l.mostSimilar(scope, terms, except) })
	return api.Decisions{Decisions: asDecisions(lines), Page: api.Page{Total: len(lines), Unread: unread}}, err
}

type candidate struct {
	found
	// shared has the places in the question of the words that the decision has too.
	shared []int
	weight float64
}

// mostSimilar weighs each word by how few decisions have it. The caller holds l.mu.
func (l *Log) mostSimilar(scope Scope, terms []term, except docid.ID) []found {
	var candidates []candidate
	decisions, holders := 0, make([]int, len(terms))
	var shared []int
	l.each(scope, decisionsOf, func(f found) {
		decisions++
		shared = shared[:0]
		for i, t := range terms {
			if f.subject.hasStem(t, f.language) {
				holders[i]++
				shared = append(shared, i)
			}
		}
		if len(shared) > 0 && len(shared) >= min(minShared, len(terms)) && f.room != except && f.decision.Status != string(graphcore.StatusSuperseded) {
			candidates = append(candidates, candidate{found: f, shared: slices.Clone(shared)})
		}
	})

	weights, whole := make([]float64, len(terms)), 0.0
	for i := range terms {
		weights[i] = math.Log(1 + float64(decisions)/float64(max(holders[i], 1)))
		whole += weights[i]
	}
	for i, c := range candidates {
		for _, at := range c.shared {
			candidates[i].weight += weights[at]
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.weight < minWeight*whole })
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.compare(b.place)) })
	var best []found
	for _, c := range candidates[:min(len(candidates), maxSimilar)] {
		best = append(best, c.found)
	}
	return best
}
