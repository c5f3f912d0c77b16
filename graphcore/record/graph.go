package record

import (
	"slices"

	"github.com/synapse-rooms/synapse/graphcore"
)

// graph remembers what bears on each node, since many decisions can ask about
// the same one. Callers must not change the lists that it returns.
type graph struct {
	view  *graphcore.View
	lists map[listKey][]branch
}

type listKey struct {
	node *node
	name string
}

func newGraph(view *graphcore.View) *graph { return &graph{view, map[listKey][]branch{}} }

func (g *graph) remember(n *node, name string, find func() []branch) []branch {
	list, known := g.lists[listKey{n, name}]
	if !known {
		list = find()
		g.lists[listKey{n, name}] = list
	}
	return list
}

// opponents returns what contradicts n and what n contradicts, whether or not that still stands.
func (g *graph) opponents(n *node) []branch {
	return g.remember(n, "opponents", func() []branch {
		all := withRole(slices.Concat(g.view.Branches(n.ID), g.view.Stems(n.ID)), graphcore.RoleAgainst)
		return distinct(slices.Concat(standing(all), all), nodeOf)
	})
}

// dissenters returns the opponents that still stand.
func (g *graph) dissenters(n *node) []branch {
	return g.remember(n, "dissenters", func() []branch { return standing(g.opponents(n)) })
}

// objectors returns what was said against n and has not been withdrawn.
func (g *graph) objectors(n *node) []branch {
	return g.remember(n, "objectors", func() []branch {
		return where(g.opponents(n), func(b branch) bool { return isObjector(b) && !b.Edge.Withdrawn })
	})
}

// reasons returns what supports n. A decision that adopts a claim is no reason for it.
func (g *graph) reasons(n *node) []branch {
	return g.remember(n, "reasons", func() []branch { return withoutDecisions(withRole(g.view.Branches(n.ID), graphcore.RoleFor)) })
}

// details returns the statements that elaborate n.
func (g *graph) details(n *node) []branch {
	return g.remember(n, "details", func() []branch {
		return withoutConcepts(withoutDecisions(withRole(g.view.Branches(n.ID), graphcore.RoleDetail)))
	})
}

// context returns the statements that bear on a question without answering it, and those that it arose from.
func (g *graph) context(question *node) []branch {
	return g.remember(question, "context", func() []branch {
		all := slices.Concat(g.view.Branches(question.ID), g.view.Stems(question.ID))
		around := without(withRole(all, graphcore.RoleFor, graphcore.RoleDetail), withRole(all, graphcore.RoleOption))
		return distinct(withoutConcepts(withoutDecisions(around)), nodeOf)
	})
}
