package look

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// passage is the sentence of a turn that best shows an outcome.
type passage struct {
	source
	clauses []clause.Clause
	name    string   // the sentence without what only leads into it, such as "ok, so I think"
	content []string // the stems of the name's content words
}

// passage picks a turn's sentence by the model's chances. It passes over one
// that says little by itself, such as "I don't think so", if another comes close.
func (r *review) passage(turn int, output encoder.Output) passage {
	best, highest := passage{source: source{turn: turn}}, -1.0
	for _, sentence := range r.scores[turn].Sentences {
		p := r.passageAt(turn, sentence.Span, output)
		if merit := sentence.Chance[output] * p.fullness(); merit > highest {
			best, highest = p, merit
		}
	}
	return best
}

// word picks the words that say what an outcome is, and lists the passages that
// show it. If those only point back ("ok, let's do that", "will do"), the words
// are those of the proposal or the request before them.
func (r *review) word(o outcome, output encoder.Output) (wording passage, passages []passage) {
	for _, turn := range r.cited(o, output) {
		passages = append(passages, r.passage(turn, output))
	}
	merit := func(p passage) float64 {
		merit := r.chance(p.turn, output) * p.fullness() * p.fullness()
		if output == encoder.Decision && (p.asks() || !r.isChat && p.statesAFact()) {
			return merit / 3
		}
		return merit
	}
	wording = slices.MaxFunc(passages, func(a, b passage) int { return cmp.Compare(merit(a), merit(b)) })
	if wording.standsAlone() {
		return wording, passages
	}
	pointer, highest := wording.turn, 0.0
	for turn := pointer - 1; turn >= max(0, pointer-proposalReach); turn-- {
		p, same := r.passage(turn, output), r.pair(turn, pointer).SameItem
		if m := merit(p) * same; m > highest && p.standsAlone() && r.sameItem(turn, pointer) {
			wording, highest = p, m
		}
	}
	return wording, passages
}

// sourcesOf cites an outcome's wording and its passages, in the order in which they were said.
func sourcesOf(wording passage, passages []passage) []source {
	sources := []source{wording.source}
	for _, p := range passages {
		if p.turn != wording.turn {
			sources = append(sources, p.source)
		}
	}
	slices.SortFunc(sources, func(a, b source) int { return a.turn - b.turn })
	return sources
}

// standsAlone holds for "Mollie it is", and not for "let's do that" or "ok".
func (p passage) standsAlone() bool {
	names := func(w clause.Word) bool {
		return w.Stem != "" && !w.Class.Has(clause.Verb|clause.Base|clause.Vague|clause.Chatter|clause.Good)
	}
	return len(p.content) > 1 || len(p.content) == 1 && slices.ContainsFunc(p.clauses[0].Words, names)
}

// fullness rises from near 0 to 1 with how well a passage stands alone.
func (p passage) fullness() float64 {
	return [...]float64{0.02, 0.3, 0.7, 0.9, 1}[min(len(p.content), 4)]
}

func (r *review) passageAt(turn int, span encoder.Span, output encoder.Output) passage {
	text := r.turns[turn].Text
	p := passage{source: source{turn, text[span.Start:span.End]}}
	start, end := span.End, span.Start
	for _, c := range r.messages[turn].Clauses {
		from, to := c.Bounds()
		if leadsIn := len(p.clauses) == 0 && len(c.Content()) == 0; to > span.Start && from < span.End && !leadsIn {
			p.clauses, start, end = append(p.clauses, c), min(start, from), max(end, to)
		}
	}
	// In "it is ready to merge, any objections?" the outcome is the statement.
	if asking := slices.IndexFunc(p.clauses, isQuestion); output == encoder.Decision && asking > 0 && len(contentOf(p.clauses[:asking])) > 1 {
		p.clauses = p.clauses[:asking]
		_, end = p.clauses[asking-1].Bounds()
	}
	switch len(p.clauses) {
	case 0:
		p.name = p.quote
	case 1:
		p.name = p.clauses[0].Text
	default:
		if p.name = text[start:end]; p.clauses[len(p.clauses)-1].Question {
			p.name += "?"
		}
	}
	p.name = graphcore.Shorten(p.name, maxNameLength)
	p.content = contentOf(p.clauses)
	if len(p.clauses) > 0 && (start < span.Start || end > span.End) {
		p.quote = text[min(start, span.Start):max(end, span.End)] // a clause is never cut
	}
	return p
}

func isQuestion(c clause.Clause) bool { return c.Question }

func (p passage) asks() bool { return slices.ContainsFunc(p.clauses, isQuestion) }

const maxNameLength = 300

func contentOf(clauses []clause.Clause) []string {
	var stems []string
	for _, c := range clauses {
		stems = append(stems, c.Content()...)
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// clausesOf finds the clauses from which the first reading named a node.
func (r *review) clausesOf(n *node) []clause.Clause {
	var named, quoted []clause.Clause
	for _, s := range n.sources {
		for _, c := range r.messages[s.turn].Clauses {
			if strings.Contains(n.Name, c.Text) || strings.Contains(c.Text, n.Name) {
				named = append(named, c)
			} else if strings.Contains(s.quote, c.Text) {
				quoted = append(quoted, c)
			}
		}
		if len(named) > 0 {
			return named
		}
	}
	return quoted
}

func (r *review) content(n *node) []string { return contentOf(r.clausesOf(n)) }

func hasCue(clauses []clause.Clause, cues clause.Cue) bool {
	return slices.ContainsFunc(clauses, func(c clause.Clause) bool { return (c.Opening | c.Markers).Has(cues) })
}

// shared counts the stems that two sorted lists have in common.
func shared(a, b []string) (count int) {
	for _, stem := range a {
		if _, found := slices.BinarySearch(b, stem); found {
			count++
		}
	}
	return count
}

// overlap is the share of the shorter list's stems that the other has too.
func overlap(a, b []string) float64 {
	return float64(shared(a, b)) / float64(max(1, min(len(a), len(b))))
}

// within returns the first reading's nodes that come from a passage.
func (r *review) within(p passage) []*node {
	return slices.DeleteFunc(slices.Clone(r.graph.said[p.turn]), func(n *node) bool {
		return !slices.ContainsFunc(p.clauses, func(c clause.Clause) bool {
			return strings.Contains(c.Text, n.Name) || strings.Contains(n.Name, c.Text)
		})
	})
}

// statement returns the node for a passage: the first reading's if it made one, or else a new claim.
func (r *review) statement(p passage) *node {
	nodes := r.within(p)
	for _, n := range nodes {
		if n.Type != graphcore.Question && len(r.content(n)) > 0 {
			return n
		}
	}
	if len(nodes) > 0 {
		return nodes[0]
	}
	return r.graph.add(graphcore.NodeRef{Type: graphcore.Claim, Name: p.name}, p.source)
}
