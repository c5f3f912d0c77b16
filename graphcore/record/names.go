package record

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

var (
	fillers = strings.Fields(graphcore.NormalizeName("we i it is are be to of in on for with and or that this will should could can do let's go use " +
		"de en con y o que es se por para vamos usar usamos usemos usaremos deberíamos podemos podríamos"))
	// These verbs turn an option down without negating anything.
	refusals = strings.Fields(graphcore.NormalizeName("drop avoid reject descartar descartamos evitar evitamos"))
)

// gist is what a name says, as far as its words show.
type gist struct {
	words   []string // sorted, without fillers
	against bool     // it is negated, or turns something down
}

// names compares the names of nodes, and remembers the gist of each.
type names map[*node]gist

func (known names) gistOf(n *node) gist {
	g, ok := known[n]
	if !ok {
		affirmed := slices.DeleteFunc(strings.Fields(n.Name), graphcore.IsNegated)
		g.words = strings.Fields(graphcore.NormalizeName(strings.Join(affirmed, " ")))
		isRefusal := func(word string) bool { return slices.Contains(refusals, word) }
		g.against = graphcore.IsNegated(n.Name) || slices.ContainsFunc(g.words, isRefusal)
		g.words = slices.DeleteFunc(g.words, func(word string) bool { return isRefusal(word) || slices.Contains(fillers, word) })
		slices.Sort(g.words)
		g.words = slices.Compact(g.words)
		known[n] = g
	}
	return g
}

func (g gist) shared(other gist) int {
	return len(where(g.words, func(word string) bool {
		_, found := slices.BinarySearch(other.words, word)
		return found
	}))
}

// sameWords allows one word in ten to differ, for a typo in a long motion.
func (g gist) sameWords(other gist) bool {
	return len(g.words) > 0 && 10*g.shared(other) >= 9*max(len(g.words), len(other.words))
}

// isEcho reports whether a claim only says the decision again.
func (known names) isEcho(n, decision *node) bool {
	a, b := known.gistOf(n), known.gistOf(decision)
	return n.Type == graphcore.Claim && a.against == b.against && a.sameWords(b)
}

// isOpposite reports whether a node and a decision differ only in that one is negated.
func (known names) isOpposite(n, decision *node) bool {
	a, b := known.gistOf(n), known.gistOf(decision)
	return a.against != b.against && a.sameWords(b)
}

// restated finds the option that a decision repeats, where no edge says so. It
// needs half the words of the shorter name, and no other option as close.
func (known names) restated(decision *node, options []branch) []branch {
	var best []branch
	most, said := 0, known.gistOf(decision)
	for _, option := range options {
		offered := known.gistOf(option.Node)
		switch shared := offered.shared(said); {
		case offered.against != said.against || shared == 0 || 2*shared < min(len(offered.words), len(said.words)):
		case shared > most:
			best, most = []branch{option}, shared
		case shared == most:
			best = nil
		}
	}
	return best
}
