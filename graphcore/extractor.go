package graphcore

import (
	"cmp"
	"iter"
	"slices"
)

// nameIndex finds the stored id for a type and a name, keyed by NodeID. It is
// filled on first use, so that opening a room does not pay for it.
type nameIndex struct {
	stated   map[string]string
	unlisted []*mention
	reviewed map[string]string // nil when reviews have changed
}

// lookUp returns the id under which the view knows a NodeID, or "". What people
// call a node now comes before what any node was once called.
func (v *View) lookUp(key string) string {
	if id := v.names.reviewed[key]; id != "" {
		return id
	}
	if v.isKnown(key) {
		return key
	}
	return v.names.stated[key]
}

// indexNames must run before lookUp.
func (v *View) indexNames() {
	v.refreshReviews()
	index := &v.names
	for _, m := range index.unlisted {
		if key := NodeID(m.nodeType, m.name); index.stated[key] == "" {
			index.stated[key] = m.node.id
		}
	}
	index.unlisted = index.unlisted[:0]
	if index.reviewed == nil {
		index.reviewed = map[string]string{}
		for _, n := range slices.Backward(v.ReviewedNodes()) {
			index.reviewed[NodeID(n.Type, n.Name)] = n.ID
		}
	}
}

// NewReading sanitizes and merges what an extractor found in some messages, at
// a cost that follows the proposal and not the room. The view does not change:
// post the reading's entry, and add it like any other. now is Unix ms.
//
// In the delta, an item that was only provisional is new to a reading that is not.
func (v *View) NewReading(extractor string, kind ReadingKind, now int64, messages []string, p Proposal) (Reading, Delta) {
	ids := refIDs{}
	p = ids.sanitize(p, v.textOf)
	_, delta := ids.merge(v.knownNodes(ids, p, nil), p)

	had := func(id string, mentions []*mention) bool {
		return v.ruling(id) != unruled || slices.ContainsFunc(mentions, func(m *mention) bool {
			return kind == KindProvisional || m.reading.kind != KindProvisional
		})
	}
	delta.AddedNodes = slices.DeleteFunc(lacking(nil, delta.FoundNodes, Node.id), func(n Node) bool {
		return v.nodes[n.ID] != nil && had(n.ID, v.nodes[n.ID].mentions)
	})
	delta.AddedEdges = slices.DeleteFunc(delta.AddedEdges, func(e Edge) bool {
		return v.edges[e.ID] != nil && had(e.ID, v.edges[e.ID].mentions)
	})
	reading := v.newReading(extractor, kind, now, messages)
	reading.Nodes, reading.Edges = delta.FoundNodes, delta.FoundEdges
	v.noteEdits(&reading)
	return reading, delta
}

func (v *View) newReading(extractor string, kind ReadingKind, now int64, messages []string) Reading {
	clock, after := v.order.next(now)
	return Reading{Extractor: extractor, Kind: kind, Clock: clock, After: after, Messages: messages}
}

// knownNodes returns the part of the graph that a proposal names. same has stored
// ids by NodeID, which come before the ids that the names alone would find.
func (v *View) knownNodes(ids refIDs, p Proposal, same map[string]string) Graph {
	v.indexNames()
	known := Graph{Version: v.Version()}
	refs := map[NodeRef]bool{}
	add := func(ref NodeRef) {
		if key := ids.of(ref); addNew(refs, ref) {
			if id := cmp.Or(same[key], v.lookUp(key)); id != "" {
				known.Nodes = append(known.Nodes, Node{ID: id, Type: ref.Type, Name: ref.Name})
			}
		}
	}
	for _, n := range p.Nodes {
		add(n.Ref())
	}
	for _, e := range p.Edges {
		add(e.From)
		add(e.To)
	}
	return known
}

// SettledNodes yields the nodes from messages that are not provisional, set aside
// or rejected, the most recently cited first. Stopping early costs only what was
// yielded. Add nothing to the view meanwhile.
func (v *View) SettledNodes() iter.Seq[*ViewNode] {
	return func(yield func(*ViewNode) bool) {
		v.refresh()
		yielded := map[*ViewNode]bool{}
		for _, m := range slices.Backward(v.timeline.messages) {
			var cited []*ViewNode
			for _, mention := range m.cited {
				if mention.node == nil {
					continue
				}
				n := v.root(mention.node).shown
				if n != nil && !n.Provisional && n.InRecord() && addNew(yielded, n) {
					cited = append(cited, n)
				}
			}
			slices.SortFunc(cited, CompareNodes)
			for _, n := range slices.Backward(cited) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// NodesIn returns, in order, the nodes that have a source at the positions from
// up to, but not including, to. Rejected ones and those set aside are among them.
func (v *View) NodesIn(from, to int) []*ViewNode {
	v.refresh()
	var nodes []*ViewNode
	listed := map[*ViewNode]bool{}
	for _, m := range v.timeline.between(from, to) {
		for _, cited := range m.cited {
			if cited.node == nil {
				continue
			}
			if n := v.root(cited.node).shown; n != nil && !listed[n] {
				if _, found := n.findSource(m.stamp()); found {
					nodes, listed[n] = append(nodes, n), true
				}
			}
		}
	}
	slices.SortFunc(nodes, CompareNodes)
	return nodes
}

// ReviewedNodes returns the nodes that a standing review names, rejected ones too, in order.
func (v *View) ReviewedNodes() []*ViewNode { return reviewed(v, v.Node, CompareNodes) }

// ReviewedEdges returns the edges that a standing review names, rejected ones too, in order.
func (v *View) ReviewedEdges() []*ViewEdge { return reviewed(v, v.Edge, compareEdges) }

func reviewed[T any](v *View, find func(id string) *T, compare func(a, b *T) int) []*T {
	v.refreshReviews()
	var items []*T
	for id := range v.rulings.items {
		if item := find(id); item != nil {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, compare)
	return slices.Compact(items)
}
