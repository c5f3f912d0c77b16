package record

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Decision is a decision with all that bears on it. Its objections are in Node.
type Decision struct {
	Node    *graphcore.ViewNode
	Settles []graphcore.Branch // the questions and disputed claims that it resolves
	Taken   []graphcore.Branch // the options or claims that it adopts
	Others  []graphcore.Branch // the other options
	// Chosen is false where the graph does not show which option was taken, so one of Others may be it.
	Chosen  bool
	Echoes  []graphcore.Branch // claims for it that only say it again: a motion, with its votes
	Support []graphcore.Branch // Taken, and what else is directly for it or details it, but for Echoes
	Dissent []graphcore.Branch // what stands against it, or against what it adopts
}

// In a long room one question or claim can come back thousands of times. These
// keep each decision from being weighed against all of them.
const (
	nearbyOptions = 40 // how many of a question's options, the nearest in time, a decision can pass over
	maxAdopters   = 3  // how many unreviewed decisions repeat the dissent from one option
)

type decider struct {
	view *graphcore.View
	// settled holds the nodes whose contradictions appear under some decision, and so are not open disputes.
	settled  map[*node]bool
	adopted  map[*node]bool // by some decision in force
	adopters map[*node]int
	echoes   map[*node]bool
	options  map[*node][]branch // by question, in order
	words    map[*node][]string
}

func newDecider(view *graphcore.View) *decider {
	return &decider{
		view: view, settled: map[*node]bool{}, adopted: map[*node]bool{}, adopters: map[*node]int{},
		echoes: map[*node]bool{}, options: map[*node][]branch{}, words: map[*node][]string{},
	}
}

func (d *decider) decide(n *node) Decision {
	d.settled[n] = true
	stems := d.view.Stems(n.ID)
	// An extractor may point the edge between a decision and its reasons either way.
	linked := slices.Concat(d.view.Branches(n.ID), where(stems, func(b branch) bool {
		return b.Node.Type == graphcore.Claim || b.Node.Type == graphcore.Evidence
	}))
	linked = withRole(linked, graphcore.RoleFor, graphcore.RoleDetail)
	opposed := opponents(d.view, n)

	decision := Decision{Node: n, Settles: distinct(withRole(stems, graphcore.RoleDecision, graphcore.RoleOption), nodeOf)}
	var options, claims []branch
	for _, settled := range decision.Settles {
		if settled.Node.Type == graphcore.Question {
			options = append(options, d.optionsOf(settled.Node, n, linked)...)
		} else {
			claims = append(claims, settled)
			d.settled[settled.Node] = true
		}
	}
	options = distinct(options, nodeOf)
	open := without(options, opposed)
	if decision.Taken = among(slices.Concat(options, claims), linked); len(decision.Taken) == 0 {
		decision.Taken = d.restated(n, open)
	}
	decision.Chosen = len(decision.Taken) > 0 || len(open) == 0 || len(withRole(stems, graphcore.RoleOption)) > 0

	for _, b := range distinct(slices.Concat(decision.Taken, linked), nodeOf) {
		if d.isEcho(b.Node, n) {
			decision.Echoes = append(decision.Echoes, b)
			d.echoes[b.Node], d.settled[b.Node] = true, true
		} else {
			decision.Support = append(decision.Support, b)
		}
	}
	adopts := distinct(slices.Concat(decision.Taken, decision.Echoes), nodeOf)
	decision.Others = without(options, adopts)
	for _, b := range adopts {
		d.adopted[b.Node] = d.adopted[b.Node] || n.Status != graphcore.StatusSuperseded
		if d.adopters[b.Node]++; d.adopters[b.Node] <= maxAdopters || len(n.Reviews) > 0 {
			opposed = append(opposed, opponents(d.view, b.Node)...)
		}
	}
	decision.Dissent = slices.DeleteFunc(distinct(opposed, nodeOf), func(b branch) bool { return b.Node == n })
	return decision
}

// optionsOf returns the answers to a question that are near a decision, or linked to it.
func (d *decider) optionsOf(question, decision *node, linked []branch) []branch {
	all, ok := d.options[question]
	if !ok {
		all = withoutDecisions(withRole(d.view.Branches(question.ID), graphcore.RoleOption))
		d.options[question] = all
		for _, option := range all {
			d.settled[option.Node] = true
		}
	}
	find := func(n *node) (int, bool) {
		return slices.BinarySearchFunc(all, n, func(b branch, n *node) int { return graphcore.CompareNodes(b.Node, n) })
	}
	end, _ := find(decision)
	end = min(max(end, nearbyOptions), len(all))
	options := slices.Clone(all[max(end-nearbyOptions, 0):end])
	for _, b := range linked {
		if at, found := find(b.Node); found {
			options = append(options, all[at])
		}
	}
	return options
}

// reconcile runs once all are decided: of several decisions on one question,
// none passes over what another adopts. A superseded one did, at its time.
func (d *decider) reconcile(decision *Decision) {
	if decision.Node.Status != graphcore.StatusSuperseded {
		decision.Others = slices.DeleteFunc(decision.Others, func(b branch) bool { return d.adopted[b.Node] })
	}
}

// opponents returns what contradicts n and what n contradicts.
func opponents(view *graphcore.View, n *node) []branch {
	return distinct(withRole(slices.Concat(view.Branches(n.ID), view.Stems(n.ID)), graphcore.RoleAgainst), nodeOf)
}

// restated finds the option that a decision repeats, where no edge says so. It
// needs half the words of the shorter name, and no other option as close.
func (d *decider) restated(n *node, options []branch) []branch {
	var best []branch
	most, said := 0, d.wordsOf(n)
	for _, option := range options {
		words := d.wordsOf(option.Node)
		switch shared := agreeing(words, said); {
		case shared == 0 || 2*shared < min(len(words), len(said)):
		case shared > most:
			best, most = []branch{option}, shared
		case shared == most:
			best = nil
		}
	}
	return best
}

var (
	fillers = strings.Fields(graphcore.NormalizeName("we i it is are be to of in on for with and or that this will should could can let's go use " +
		"de en con y o que es se por para vamos usar usamos usemos usaremos deberíamos podemos"))
	negations = strings.Fields(graphcore.NormalizeName("no not never don't won't can't shouldn't without drop nunca sin ni"))
)

func (d *decider) wordsOf(n *node) []string {
	if _, ok := d.words[n]; !ok {
		words := strings.Fields(graphcore.NormalizeName(n.Name))
		slices.Sort(words)
		d.words[n] = slices.DeleteFunc(slices.Compact(words), func(word string) bool { return slices.Contains(fillers, word) })
	}
	return d.words[n]
}

// isEcho allows one word in ten to differ, for a typo in a long motion.
func (d *decider) isEcho(n, decision *node) bool {
	words, said := d.wordsOf(n), d.wordsOf(decision)
	return n.Type == graphcore.Claim && len(words) > 0 && 10*agreeing(words, said) >= 9*max(len(words), len(said))
}

// agreeing counts the words that two sorted lists share, or gives 0 if only one of them is negated.
func agreeing(a, b []string) int {
	isNegation := func(word string) bool { return slices.Contains(negations, word) }
	if slices.ContainsFunc(a, isNegation) != slices.ContainsFunc(b, isNegation) {
		return 0
	}
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return shared
}
