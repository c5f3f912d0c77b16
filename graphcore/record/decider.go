package record

import (
	"slices"
	"sort"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Decision is a decision with all that bears on it. People's own objections are in Node.
type Decision struct {
	Node     *graphcore.ViewNode
	Replaces []*graphcore.ViewNode // the decisions that it supersedes
	Settles  []graphcore.Branch    // the questions and disputed claims that it resolves
	Taken    []graphcore.Branch    // the options or claims that it adopts
	Others   []graphcore.Branch    // the other options that there were
	Later    []graphcore.Branch    // the options that were raised after it
	// Chosen is false where the graph does not show which option was taken, so one of Others may be it.
	Chosen  bool
	Echoes  []graphcore.Branch // claims for it that only say it again, such as a motion with its votes
	Support []graphcore.Branch // Taken and what else is directly for it, but for Echoes
	Details []graphcore.Branch // what elaborates it, which may be a drawback as well as a reason
	Dissent []graphcore.Branch // what still stands against it, or against what it adopts
	Ended   []graphcore.Branch // the objections to it that no longer stand
	// Contested has what it adopts whose dissent is given under earlier decisions, and not in Dissent.
	Contested []graphcore.Branch
}

// In a long room one question or claim can come back thousands of times. These
// limits keep the record's size in proportion to the room's.
const (
	nearbyOptions = 40 // how many of a question's options a decision is set against, on each side of it
	maxAdopters   = 3  // how many reviewed decisions, and how many others, repeat the dissent from one option
)

type adopters struct {
	option   *node
	reviewed bool
}

// decider puts decisions together, one after another.
type decider struct {
	*graph
	names
	// placed holds the nodes whose contradictions appear under some decision, and so are not open disputes.
	placed     map[*node]bool
	adopted    map[*node]bool // the options that a decision in force adopts
	considered map[*node]bool // the options that came before some decision
	adopters   map[adopters]int
	echoes     map[*node]bool
	options    map[*node][]branch // each question's options, in order
}

func newDecider(g *graph) *decider {
	return &decider{
		graph: g, names: names{}, placed: map[*node]bool{}, adopted: map[*node]bool{}, considered: map[*node]bool{},
		adopters: map[adopters]int{}, echoes: map[*node]bool{}, options: map[*node][]branch{},
	}
}

func (d *decider) decide(n *node) Decision {
	d.placed[n] = true
	stems := d.view.Stems(n.ID)
	// An extractor may point the edge between a decision and its reasons either way.
	linked := slices.Concat(d.view.Branches(n.ID), where(stems, func(b branch) bool {
		return b.Node.Type == graphcore.Claim || b.Node.Type == graphcore.Evidence
	}))
	// What says the opposite of a decision is no reason for it, unless a person says so.
	linked = where(withRole(linked, graphcore.RoleFor, graphcore.RoleDetail), func(b branch) bool {
		return len(b.Edge.Reviews) > 0 || !d.isOpposite(b.Node, n)
	})
	opposed := slices.Clone(d.opponents(n))

	decision := Decision{Node: n, Settles: distinct(withRole(stems, graphcore.RoleDecision, graphcore.RoleOption), nodeOf)}
	var options, claims []branch
	for _, settled := range decision.Settles {
		if settled.Node.Type == graphcore.Question {
			before, after := d.optionsOf(settled.Node, n, linked)
			options, decision.Later = append(options, before...), append(decision.Later, after...)
		} else {
			claims = append(claims, settled)
			d.placed[settled.Node] = true
		}
	}
	options = distinct(options, nodeOf)
	candidates := where(without(options, standing(opposed)), func(b branch) bool { return !d.isOpposite(b.Node, n) })
	if decision.Taken = among(slices.Concat(options, claims), linked); len(decision.Taken) == 0 {
		decision.Taken = d.restated(n, candidates)
	}
	decision.Chosen = len(decision.Taken) > 0 || len(candidates) == 0 || len(withRole(stems, graphcore.RoleOption)) > 0

	isDetail := nodeSet(without(withRole(linked, graphcore.RoleDetail), withRole(linked, graphcore.RoleFor)))
	for _, b := range distinct(slices.Concat(decision.Taken, linked), nodeOf) {
		switch {
		case d.isEcho(b.Node, n):
			decision.Echoes = append(decision.Echoes, b)
			d.echoes[b.Node], d.placed[b.Node] = true, true
		case isDetail[b.Node]:
			decision.Details = append(decision.Details, b)
		default:
			decision.Support = append(decision.Support, b)
		}
	}
	adopts := distinct(slices.Concat(decision.Taken, decision.Echoes), nodeOf)
	decision.Others = without(options, adopts)
	for _, b := range options {
		d.considered[b.Node] = true
	}
	for _, b := range adopts {
		d.adopted[b.Node] = d.adopted[b.Node] || n.Status != graphcore.StatusSuperseded
		key := adopters{b.Node, len(n.Reviews) > 0}
		if d.adopters[key]++; d.adopters[key] <= maxAdopters {
			opposed = append(opposed, d.opponents(b.Node)...)
		} else if key.reviewed && len(d.dissenters(b.Node)) > 0 {
			decision.Contested = append(decision.Contested, b)
		}
	}
	opposed = slices.DeleteFunc(opposed, func(b branch) bool { return b.Node == n })
	decision.Dissent = distinct(standing(opposed), nodeOf)
	decision.Ended = distinct(where(without(opposed, decision.Dissent), isObjector), nodeOf)
	return decision
}

// optionsOf returns the answers to a question that came shortly before a
// decision was last stated or are linked to it, and those that came shortly after.
func (d *decider) optionsOf(question, decision *node, linked []branch) (before, after []branch) {
	all, ok := d.options[question]
	if !ok {
		all = withoutDecisions(withRole(d.view.Branches(question.ID), graphcore.RoleOption))
		d.options[question] = all
		for _, option := range all {
			d.placed[option.Node] = true
		}
	}
	made := decision.Sources[len(decision.Sources)-1].Clock
	end := sort.Search(len(all), func(i int) bool { return all[i].Node.Clock > made })
	before = slices.Clone(all[max(end-nearbyOptions, 0):end])
	for _, b := range linked {
		at, found := slices.BinarySearchFunc(all, b.Node, func(b branch, n *node) int { return graphcore.CompareNodes(b.Node, n) })
		if found {
			before = append(before, all[at])
		}
	}
	after, _ = first(all[end:], nearbyOptions)
	return before, after
}

// reconcile runs once all are decided. Of several decisions on one question, none
// passes over what another adopts, though a superseded one did at its time. An
// option that a later decision dealt with is given there alone.
func (d *decider) reconcile(decision *Decision) {
	if decision.Node.Status != graphcore.StatusSuperseded {
		decision.Others = slices.DeleteFunc(decision.Others, func(b branch) bool { return d.adopted[b.Node] })
	}
	decision.Later = slices.DeleteFunc(decision.Later, func(b branch) bool { return d.considered[b.Node] })
}
