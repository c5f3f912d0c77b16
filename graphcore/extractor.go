package graphcore

import (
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
	v.settleReviews()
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
	p = ids.sanitize(p, func(id string) string {
		if m := v.messages[id]; m != nil {
			return m.Text
		}
		return ""
	})
	v.indexNames()
	named := Graph{Version: v.Version()}
	refs := map[NodeRef]bool{}
	name := func(ref NodeRef) {
		if addNew(refs, ref) {
			if id := v.lookUp(ids.of(ref)); id != "" {
				named.Nodes = append(named.Nodes, Node{ID: id, Type: ref.Type, Name: ref.Name})
			}
		}
	}
	for _, n := range p.Nodes {
		name(n.Ref())
	}
	for _, e := range p.Edges {
		name(e.From)
		name(e.To)
	}
	_, delta := ids.merge(named, p)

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
	return Reading{
		Extractor: extractor, Kind: kind, Clock: v.NextClock(now),
		Messages: messages, Nodes: delta.FoundNodes, Edges: delta.FoundEdges,
	}, delta
}

// SettledNodes yields the nodes from messages that are neither provisional nor
// rejected, the most recently cited first. Stopping early costs only what was
// yielded. Add nothing to the view meanwhile.
func (v *View) SettledNodes() iter.Seq[*ViewNode] {
	return func(yield func(*ViewNode) bool) {
		v.settle()
		yielded := map[*ViewNode]bool{}
		for _, m := range slices.Backward(v.timeline.messages) {
			var cited []*ViewNode
			for _, mention := range m.cited {
				if mention.node == nil {
					continue
				}
				n := v.root(mention.node).shown
				if n != nil && !n.Provisional && n.Status != StatusRejected && addNew(yielded, n) {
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

// ReviewedNodes returns the nodes that a standing review names, rejected ones too, in order.
func (v *View) ReviewedNodes() []*ViewNode { return reviewed(v, v.Node, CompareNodes) }

// ReviewedEdges returns the edges that a standing review names, rejected ones too, in order.
func (v *View) ReviewedEdges() []*ViewEdge { return reviewed(v, v.Edge, compareEdges) }

func reviewed[T any](v *View, find func(id string) *T, compare func(a, b *T) int) []*T {
	v.settleReviews()
	var items []*T
	for id := range v.rulings.items {
		if item := find(id); item != nil {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, compare)
	return slices.Compact(items)
}
