package gold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Filter narrows a score to some types, on both sides. With no node type it
// keeps every node, and with no edge type every edge between the nodes that it keeps.
type Filter struct {
	Nodes []graphcore.NodeType
	Edges []graphcore.EdgeType
}

// ParseFilter takes node and edge types, in any order and any case.
func ParseFilter(names []string) (Filter, error) {
	var f Filter
	for _, name := range names {
		if t, ok := named(graphcore.NodeTypes, name); ok {
			f.Nodes = append(f.Nodes, t)
		} else if t, ok := named(graphcore.EdgeTypes, name); ok {
			f.Edges = append(f.Edges, t)
		} else {
			return Filter{}, fmt.Errorf("there is no type %q: choose from %v and %v", name, graphcore.NodeTypes, graphcore.EdgeTypes)
		}
	}
	return f, nil
}

func named[T ~string](types []T, name string) (T, bool) {
	for _, t := range types {
		if strings.EqualFold(string(t), strings.TrimSpace(name)) {
			return t, true
		}
	}
	return "", false
}

// A type that a debate does not label is left out too: finding one is no error.
func (f Filter) keepsNode(d Debate, t graphcore.NodeType) bool {
	return admits(f.Nodes, t) && admits(d.EntityTypes, t)
}

func (f Filter) keepsEdge(d Debate, t graphcore.EdgeType) bool {
	return admits(f.Edges, t) && admits(d.RelationTypes, t)
}

func admits[T comparable](types []T, t T) bool { return len(types) == 0 || slices.Contains(types, t) }
