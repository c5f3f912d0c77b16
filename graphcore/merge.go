package graphcore

import "slices"

// Graph is a set of nodes and edges, each as its first source stated it. It is
// a value: the functions here never change the one that they are given.
type Graph struct {
	Version int    `json:"version"`
	Nodes   []Node `json:"nodes"`
	Edges   []Edge `json:"edges"`
}

// Delta is what one proposal does to a graph.
type Delta struct {
	AddedNodes []Node `json:"addedNodes"`
	AddedEdges []Edge `json:"addedEdges"`
	Version    int    `json:"version"`

	// FoundNodes and FoundEdges are all that the proposal stated, new or not,
	// once for each message. A reading stores these.
	FoundNodes []Node `json:"-"`
	FoundEdges []Edge `json:"-"`
}

// Empty reports whether the delta adds nothing. It still raises the version.
func (d Delta) Empty() bool { return len(d.AddedNodes) == 0 && len(d.AddedEdges) == 0 }

// MergeProposal resolves a sanitized proposal's names to ids, and returns the
// graph with it applied. A name that the graph has keeps its stored id. An edge
// with an end in neither the proposal nor the graph is dropped.
func MergeProposal(graph Graph, p Proposal) (Graph, Delta) { return refIDs{}.merge(graph, p) }

func (ids refIDs) merge(graph Graph, p Proposal) (Graph, Delta) {
	stored := make(map[string]string, len(graph.Nodes)+len(p.Nodes))
	for _, n := range slices.Backward(graph.Nodes) {
		stored[ids.of(NodeRef{n.Type, n.Name})] = n.ID
	}
	delta := Delta{Version: graph.Version + 1}
	found := map[[2]string]bool{}
	for _, n := range p.Nodes {
		key := ids.of(n.Ref())
		if stored[key] == "" {
			stored[key] = key
		}
		if addNew(found, [2]string{stored[key], n.Message}) {
			delta.FoundNodes = append(delta.FoundNodes, Node{stored[key], n.Type, n.Name, n.Message, n.Quote, n.Reworded, n.Ending})
		}
	}
	for _, e := range p.Edges {
		from, to := stored[ids.of(e.From)], stored[ids.of(e.To)]
		id := EdgeID(e.Type, from, to)
		if from != "" && to != "" && from != to && addNew(found, [2]string{id, e.Message}) {
			delta.FoundEdges = append(delta.FoundEdges, Edge{id, e.Type, from, to, e.Message, e.Quote, e.Ending})
		}
	}
	delta.AddedNodes = lacking(graph.Nodes, delta.FoundNodes, Node.id)
	delta.AddedEdges = lacking(graph.Edges, delta.FoundEdges, Edge.id)
	return ApplyDelta(graph, delta), delta
}

// ApplyDelta returns the graph with the delta's items. Applying a delta twice is the same as once.
func ApplyDelta(graph Graph, delta Delta) Graph {
	return Graph{
		Version: max(graph.Version, delta.Version),
		Nodes:   slices.Concat(graph.Nodes, lacking(graph.Nodes, delta.AddedNodes, Node.id)),
		Edges:   slices.Concat(graph.Edges, lacking(graph.Edges, delta.AddedEdges, Edge.id)),
	}
}

func (n Node) id() string { return n.ID }
func (e Edge) id() string { return e.ID }

// lacking returns the first of each of the offered items that held does not have.
func lacking[T any](held, offered []T, id func(T) string) []T {
	ids := make(map[string]bool, len(held))
	for _, item := range held {
		ids[id(item)] = true
	}
	var lacked []T
	for _, item := range offered {
		if addNew(ids, id(item)) {
			lacked = append(lacked, item)
		}
	}
	return lacked
}

// where returns the items that meet a condition, as a new list.
func where[T any](items []T, meets func(T) bool) []T {
	kept := items[:0:0]
	for _, item := range items {
		if meets(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// addNew puts key in the set and reports whether it was missing.
func addNew[K comparable](set map[K]bool, key K) bool {
	had := set[key]
	set[key] = true
	return !had
}
