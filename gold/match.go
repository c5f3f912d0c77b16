package gold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// pairing is a one-to-one match between the items of two sides, by their indexes.
type pairing struct {
	options [][]int     // for each item of the first side, the items of the second that it may take
	holder  map[int]int // for each item of the second side that is taken, the item that took it
}

// assign finds a partner for an item of the first side, and moves others to their other options if it must.
func (p pairing) assign(taker int, tried map[int]bool) bool {
	for _, mayMove := range []bool{false, true} {
		for _, option := range p.options[taker] {
			holder, taken := p.holder[option]
			if taken && mayMove && !tried[option] {
				tried[option] = true
				taken = !p.assign(holder, tried)
			}
			if !taken {
				p.holder[option] = taker
				return true
			}
		}
	}
	return false
}

// withoutAside returns the graph less what is set aside, and less the edges that lose an end by that.
func withoutAside(graph graphcore.Export) graphcore.Export {
	aside := map[string]bool{}
	for _, n := range graph.Nodes {
		aside[n.ID] = n.Aside
	}
	graph.Nodes = slices.DeleteFunc(slices.Clone(graph.Nodes), func(n graphcore.ExportNode) bool { return n.Aside })
	graph.Edges = slices.DeleteFunc(slices.Clone(graph.Edges), func(e graphcore.ExportEdge) bool { return e.Aside || aside[e.From] || aside[e.To] })
	return graph
}

// matchEntities gives the entity id that each hitting node stands for, by node
// id. Aliases can overlap, so it finds the most hits that use each entity once.
// Hits whose types agree are made first.
func matchEntities(nodes []graphcore.ExportNode, entities []Entity, typed bool) map[string]string {
	byName := map[string][]int{}
	for i, e := range entities {
		name := graphcore.NormalizeName(e.Name)
		byName[name] = append(byName[name], i)
	}
	for i, e := range entities {
		for _, alias := range e.Aliases {
			name := graphcore.NormalizeName(alias)
			byName[name] = append(byName[name], i)
		}
	}
	p := pairing{options: make([][]int, len(nodes)), holder: map[int]int{}}
	paired := make([]bool, len(nodes))
	pass := func(sameType bool) {
		for i, n := range nodes {
			for _, e := range byName[graphcore.NormalizeName(n.Name)] {
				if (entities[e].Type == n.Type) == sameType {
					p.options[i] = append(p.options[i], e)
				}
			}
		}
		for i := range nodes {
			paired[i] = paired[i] || p.assign(i, map[int]bool{})
		}
	}
	if pass(true); !typed {
		pass(false)
	}
	hits := map[string]string{}
	for e, n := range p.holder {
		hits[nodes[n].ID] = entities[e].ID
	}
	return hits
}

// item is an entity, a relation or a link, on either side of a comparison.
type item struct {
	key  string // equal for a hit; empty for an item that can hit nothing
	kind string // its node or edge type
	text string
	turn int
}

// comparison holds the items of both sides.
type comparison struct{ gold, found []item }

// each calls visit for every item, and says whether it is a hit. Each gold item is used once.
func (c comparison) each(visit func(it item, inGold, hit bool)) {
	side := func(items, others []item, inGold bool) {
		unused := map[string]int{}
		for _, other := range others {
			unused[other.key]++
		}
		for _, it := range items {
			visit(it, inGold, it.key != "" && unused[it.key] > 0)
			unused[it.key]--
		}
	}
	side(c.gold, c.found, true)
	side(c.found, c.gold, false)
}

// compareGraph lines up a graph with graph gold.
func compareGraph(d Debate, graph graphcore.Export, filter Filter, typed bool) (entities, relations comparison) {
	kept := slices.DeleteFunc(slices.Clone(d.Entities), func(e Entity) bool { return !filter.keepsNode(d, e.Type) })
	nodes := slices.DeleteFunc(slices.Clone(graph.Nodes), func(n graphcore.ExportNode) bool { return !filter.keepsNode(d, n.Type) })
	hits, turns := matchEntities(nodes, kept, typed), numberTurns(d, graph)
	goldEnds, foundEnds := map[string]item{}, map[string]item{}
	for _, e := range kept {
		goldEnds[e.ID] = item{"#" + e.ID, string(e.Type), e.Name, e.FirstTurn}
		entities.gold = append(entities.gold, goldEnds[e.ID])
	}
	for _, n := range nodes {
		it := item{"", string(n.Type), n.Name, turns.first(n.Sources)}
		if id, hit := hits[n.ID]; hit {
			it.key = "#" + id
		}
		foundEnds[n.ID], entities.found = it, append(entities.found, it)
	}
	relate := func(items []item, ends map[string]item, kind graphcore.EdgeType, fromID, toID string, turn int) []item {
		from, hasFrom := ends[fromID]
		to, hasTo := ends[toID]
		if !hasFrom || !hasTo || !filter.keepsEdge(d, kind) {
			return items
		}
		it := item{"", string(kind), fmt.Sprintf("%q → %q", from.text, to.text), turn}
		if from.key != "" && to.key != "" {
			it.key = edgeKey(kind, from.key, to.key, typed)
		}
		return append(items, it)
	}
	for _, r := range d.Relations {
		relations.gold = relate(relations.gold, goldEnds, r.Type, r.From, r.To, r.Turn)
	}
	for _, e := range graph.Edges {
		relations.found = relate(relations.found, foundEnds, e.Type, e.From, e.To, turns.first(e.Sources))
	}
	return entities, relations
}

// compareLinks lines up a graph with link gold. An edge stands for the link
// between the first source turns of its ends, and equal links count once.
func compareLinks(d Debate, graph graphcore.Export, filter Filter, typed bool) comparison {
	distinct := func(links []Link) (items []item) {
		seen := map[string]bool{}
		for _, l := range links {
			key := edgeKey(l.Type, l.From, l.To, typed)
			if filter.keepsEdge(d, l.Type) && !seen[key] {
				seen[key] = true
				items = append(items, item{key, string(l.Type), fmt.Sprintf("turn %d → turn %d", l.From, l.To), l.From})
			}
		}
		return items
	}
	turnOf, turns := map[string]int{}, numberTurns(d, graph)
	for _, n := range graph.Nodes {
		if len(n.Sources) > 0 {
			turnOf[n.ID] = turns.first(n.Sources)
		}
	}
	var found []Link
	for _, e := range graph.Edges {
		from, hasFrom := turnOf[e.From]
		to, hasTo := turnOf[e.To]
		if hasFrom && hasTo {
			found = append(found, Link{e.Type, from, to})
		}
	}
	return comparison{distinct(d.Links), distinct(found)}
}

func edgeKey(kind graphcore.EdgeType, from, to any, typed bool) string {
	if !typed {
		kind = ""
	}
	return fmt.Sprintf("%s %q %q", kind, fmt.Sprint(from), fmt.Sprint(to))
}

// turnNumbers gives the gold's number for each of a graph's turns. They differ
// where a room has no message for an empty turn, or several for a very long one.
type turnNumbers []int

func numberTurns(d Debate, graph graphcore.Export) (numbers turnNumbers) {
	// Without the same text on both sides, all that is left is to count.
	difference := 0
	for _, t := range d.Turns {
		difference += visible(t.Text)
	}
	for _, m := range graph.Messages {
		difference -= visible(m.Text)
	}
	for _, t := range d.Turns {
		if difference != 0 || len(numbers) < len(graph.Messages) && visible(t.Text)+visible(graph.Messages[len(numbers)].Text) == 0 {
			numbers = append(numbers, t.N)
			continue
		}
		for left := visible(t.Text); left > 0 && len(numbers) < len(graph.Messages); {
			left -= visible(graph.Messages[len(numbers)].Text)
			numbers = append(numbers, t.N)
		}
	}
	return numbers
}

func visible(text string) int { return len(strings.Join(strings.Fields(text), "")) }

// first gives the gold's number for the earliest source, or 0.
func (numbers turnNumbers) first(sources []graphcore.ExportSource) int {
	if len(sources) == 0 {
		return 0
	}
	return numbers.of(slices.MinFunc(sources, func(a, b graphcore.ExportSource) int { return a.Turn - b.Turn }).Turn)
}

// of gives the gold's number for a turn of the graph.
func (numbers turnNumbers) of(turn int) int {
	if turn < 1 || turn > len(numbers) {
		return turn
	}
	return numbers[turn-1]
}
