package graphcore

import (
	"reflect"
	"slices"
)

// changes collects what a Patcher has yet to report. Its methods do nothing on nil.
type changes struct {
	messages []*message
	members  map[*member]bool
	nodes    []*node
	edges    []string // ids
	rewired  []*node  // whose place in the outline may have changed
	reviews  bool
}

func (c *changes) message(m *message) {
	if c != nil {
		c.messages = append(c.messages, m)
	}
}

func (c *changes) member(m *member) {
	if c != nil {
		c.members[m] = true
	}
}

func (c *changes) node(n *node) {
	if c != nil {
		c.nodes = append(c.nodes, n)
	}
}

func (c *changes) edge(b *bundle, before, after *ViewEdge) {
	if c == nil {
		return
	}
	c.rewired = append(c.rewired, b.from, b.to)
	for _, e := range []*ViewEdge{before, after} {
		if e != nil {
			c.edges = append(c.edges, e.ID)
		}
	}
}

func (c *changes) review() {
	if c != nil {
		c.reviews = true
	}
}

// Patcher keeps a copy of a view up to date somewhere else, at a cost that
// follows what has changed.
type Patcher struct {
	view *View

	// What the copy has.
	door    *review
	nodes   map[string]*ViewNode
	edges   map[string]*ViewEdge
	topics  map[string]OutlineItem
	notices map[string]Notice
	reviews map[string]PatchReview
}

// NewPatcher returns an empty view and the patcher that follows it.
func NewPatcher() (*View, *Patcher) {
	v := NewView()
	v.changes = &changes{members: map[*member]bool{}}
	return v, &Patcher{
		view: v, nodes: map[string]*ViewNode{}, edges: map[string]*ViewEdge{},
		topics: map[string]OutlineItem{}, notices: map[string]Notice{}, reviews: map[string]PatchReview{},
	}
}

// Next returns what has changed since the last call.
func (p *Patcher) Next() Patch {
	v := p.view
	v.settle()
	c := *v.changes
	*v.changes = changes{members: map[*member]bool{}}

	patch := Patch{Room: v.room, Version: v.Version(), Unread: v.PendingCount(KindProvisional), Closed: v.Closing(), Summary: v.Summary()}
	patch.Messages = p.patchMessages(c.messages)
	patch.Nodes.Set = make([]PatchNode, 0, len(c.members)+len(c.nodes))
	for m := range c.members {
		patch.Members = append(patch.Members, PatchMember{m.id, v.MemberName(m.id), m.person})
		p.patchNode(&patch, m.person, m.shown)
	}
	moved := map[string]bool{} // the copy sorts topics by their nodes' clocks
	for _, n := range c.nodes {
		had, now := p.nodes[n.id], n.shown
		if had != nil && now != nil && had.Clock != now.Clock {
			moved[n.id] = true
		}
		if had == nil || now == nil || had.Type != now.Type || had.Status != now.Status || had.Sources[0] != now.Sources[0] {
			c.rewired = append(c.rewired, n)
		}
		if p.patchNode(&patch, n.id, n.shown) {
			// A notice quotes both ends of its edge.
			for _, b := range n.bundles {
				if b.edgeType == Contradicts && b.shown != nil {
					c.edges = append(c.edges, b.shown.ID)
				}
			}
		}
	}
	for _, id := range c.edges {
		p.patchEdge(&patch, id)
	}
	p.patchTopics(&patch, c.rewired, moved)
	if c.reviews {
		for _, r := range v.reviews {
			if shown := v.showReview(r); shown != p.reviews[r.id] {
				p.reviews[r.id] = shown
				patch.Reviews = append(patch.Reviews, shown)
			}
		}
	}
	return patch
}

func (p *Patcher) patchMessages(changed []*message) []PatchMessage {
	v := p.view
	door := v.rulings.door
	if !v.Closed() {
		door = nil
	}
	if door != p.door {
		for _, m := range v.timeline.messages {
			if (door != nil && door.missed(m.Author, m.Clock)) != (p.door != nil && p.door.missed(m.Author, m.Clock)) {
				changed = append(changed, m)
			}
		}
		p.door = door
	}
	slices.SortFunc(changed, compareMessages)
	changed = slices.Compact(changed)
	patched := make([]PatchMessage, len(changed))
	at := 0
	for i, m := range changed {
		if at == v.Len() || v.timeline.messages[at] != m {
			at = v.timeline.position(m)
		}
		at++
		shown := v.showMessage(m)
		patched[i] = PatchMessage{m.id, at, m.Author, m.SentAt, m.Text, m.ReplyTo, shown.State, shown.Late}
	}
	return patched
}

// patchNode reports whether the copy had anything else for that id.
func (p *Patcher) patchNode(patch *Patch, id string, shown *ViewNode) bool {
	had := p.nodes[id]
	switch {
	case had == shown:
		return false
	case shown == nil:
		delete(p.nodes, id)
		patch.Nodes.Removed = append(patch.Nodes.Removed, id)
		return true
	}
	p.nodes[id] = shown
	node := PatchNode{ViewNode: *shown}
	for had != nil && node.Kept < min(len(had.Sources), len(shown.Sources)) && had.Sources[node.Kept] == shown.Sources[node.Kept] {
		node.Kept++
	}
	node.Sources = node.Sources[node.Kept:]
	patch.Nodes.Set = append(patch.Nodes.Set, node)
	return true
}

func (p *Patcher) patchEdge(patch *Patch, id string) {
	shown := p.view.Edge(id)
	exists := shown != nil && shown.ID == id
	patch.Edges.note(p.edges, id, shown, exists, p.edges[id] == shown)

	var notice Notice
	if exists {
		notice, exists = p.view.notice(shown)
	}
	patch.Notices.note(p.notices, id, notice, exists, exists && p.notices[id] == notice)
}

// patchTopics outlines again the parts of the graph that are connected to the changed nodes.
func (p *Patcher) patchTopics(patch *Patch, changed []*node, moved map[string]bool) {
	reached := make(map[*node]bool, len(changed))
	part := slices.DeleteFunc(changed, func(n *node) bool { return !addNew(reached, n) })
	for i := 0; i < len(part); i++ {
		for _, b := range part[i].bundles {
			if other := b.otherEnd(part[i]); b.live() && addNew(reached, other) {
				part = append(part, other)
			}
		}
	}
	for _, topic := range p.view.outlineOf(part) {
		delete(reached, p.view.nodes[topic.ID])
		had, ok := p.topics[topic.ID]
		patch.Topics.note(p.topics, topic.ID, topic, true, ok && !moved[topic.ID] && reflect.DeepEqual(had, topic))
	}
	for n := range reached {
		patch.Topics.note(p.topics, n.id, OutlineItem{}, false, false)
	}
}

// note records in c, and in what the copy has, that id is now value or does not exist.
func (c *Changed[T]) note(has map[string]T, id string, value T, exists, unchanged bool) {
	if _, had := has[id]; had && !exists {
		delete(has, id)
		c.Removed = append(c.Removed, id)
	} else if exists && !unchanged {
		has[id] = value
		c.Set = append(c.Set, value)
	}
}

func (v *View) showReview(r *review) PatchReview {
	shown := PatchReview{
		r.id, r.Author, r.Clock, r.SentAt, r.Action, r.item(), r.Name, r.Type, r.Into, r.Reason, r.By, r.Notice,
		r.Review.Review, r.undone, r.personal(),
	}
	switch r.Action {
	case ActionAdd:
		shown.Name, shown.Type = r.Node.Name, string(r.Node.Type)
	case ActionLink:
		shown.Type = string(r.Edge.Type)
	}
	return shown
}
