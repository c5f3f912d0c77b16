package look

import (
	"slices"

	"github.com/synapse-rooms/synapse/graphcore"
)

// graph is the first reading's findings while the look changes them. Nothing is
// stated in the end unless it has been marked as kept.
type graph struct {
	nodes []*node
	edges []*edge
	said  [][]*node // for each turn, the nodes but concepts that have their first source there
	named map[graphcore.NodeRef]*node
}

type node struct {
	graphcore.NodeRef
	graphcore.Ending
	id      string
	sources []source
	in, out []*edge
	keep    bool
	decided bool // a decision in the same words has taken its place
}

type edge struct {
	graphcore.Ending
	source
	edgeType graphcore.EdgeType
	from, to *node
	keep     bool
}

// source is some words of the turn at a position.
type source struct {
	turn  int
	quote string
}

func (n *node) turn() int { return n.sources[0].turn }

func newGraph(first graphcore.Proposal, positions map[string]int, turns int) *graph {
	g := &graph{said: make([][]*node, turns), named: map[graphcore.NodeRef]*node{}}
	for _, n := range first.Nodes {
		if at, ok := positions[n.Message]; ok {
			g.add(n.Ref(), source{at, n.Quote}).id = n.ID
		}
	}
	for _, e := range first.Edges {
		from, to := g.named[e.From], g.named[e.To]
		if at, ok := positions[e.Message]; ok && from != nil && to != nil {
			g.link(e.Type, from, to, source{at, e.Quote})
		}
	}
	return g
}

// add gives the node with this type and name another source, and creates it if it is new.
func (g *graph) add(ref graphcore.NodeRef, at source) *node {
	n := g.named[ref]
	if n == nil {
		n = &node{NodeRef: ref}
		g.named[ref], g.nodes = n, append(g.nodes, n)
		if ref.Type != graphcore.Concept {
			g.said[at.turn] = append(g.said[at.turn], n)
		}
	}
	n.cite(at)
	return n
}

func (n *node) cite(at source) {
	if !n.cites(at.turn) {
		n.sources = append(n.sources, at)
	}
}

func (n *node) cites(turn int) bool {
	return slices.ContainsFunc(n.sources, func(s source) bool { return s.turn == turn })
}

// link returns the edge of this type that a turn states between two nodes, and creates it if it is new.
func (g *graph) link(edgeType graphcore.EdgeType, from, to *node, at source) *edge {
	for _, e := range from.out {
		if e.edgeType == edgeType && e.to == to && e.turn == at.turn {
			return e
		}
	}
	e := &edge{edgeType: edgeType, from: from, to: to, source: at}
	g.edges, from.out, to.in = append(g.edges, e), append(from.out, e), append(to.in, e)
	return e
}

// keepWithEnds marks an edge and both its nodes as kept.
func (e *edge) keepWithEnds() { e.keep, e.from.keep, e.to.keep = true, true, true }

// ofType returns those of the edges that have a type.
func ofType(edges []*edge, edgeType graphcore.EdgeType) []*edge {
	return slices.DeleteFunc(slices.Clone(edges), func(e *edge) bool { return e.edgeType != edgeType })
}
