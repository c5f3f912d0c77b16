package graphcore

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// changes collects what a Patcher has yet to report. Its methods do nothing on nil.
type changes struct {
	messages []*message
	members  map[*member]bool
	nodes    []*node
	edges    []string // ids
	rewired  []*node  // the nodes whose place in the outline may have changed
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
	closing *review
	notes   *Notes
	roster  *roster
	nodes   map[string]*ViewNode
	edges   map[string]*ViewEdge
	outline map[string]OutlineItem
	notices map[string][]Notice // by edge id
	reviews map[string]ViewReview
}

// NewPatcher returns an empty view and the patcher that follows it.
func NewPatcher() (*View, *Patcher) {
	v := NewView()
	v.changes = &changes{members: map[*member]bool{}}
	return v, &Patcher{
		view: v, nodes: map[string]*ViewNode{}, edges: map[string]*ViewEdge{},
		outline: map[string]OutlineItem{}, notices: map[string][]Notice{}, reviews: map[string]ViewReview{},
	}
}

// Next returns what has changed since the last call.
func (p *Patcher) Next() Patch {
	v := p.view
	v.refresh()
	c := *v.changes
	*v.changes = changes{members: map[*member]bool{}}

	patch := Patch{Room: v.room, Version: v.Version(), Unread: v.PendingCount(KindProvisional), Closed: v.Closing(), Summary: v.Summary()}
	patch.Unlooked = v.UnlookedCount(KindBuiltinLook)
	if notes := v.refreshNotes(); !same(notes, p.notes) {
		patch.Notes = notes
	}
	p.notes = v.notes
	patch.Messages = p.patchMessages(c.messages)
	patch.Nodes.Set = make([]PatchNode, 0, len(c.members)+len(c.nodes))
	changedNames, rejoined := p.patchMembers(&patch)
	for m := range c.members {
		p.patchNode(&patch, PersonID(m.id), m.shown)
	}
	if rejoined {
		// A notice goes to whoever its member is now shown as.
		c.edges = slices.AppendSeq(c.edges, maps.Keys(p.edges))
	}
	moved := map[string]bool{} // the copy sorts the outline's trees by their nodes' clocks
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
	p.patchNicks(&patch, changedNames)
	for _, id := range c.edges {
		p.patchEdge(&patch, id)
	}
	p.patchOutline(&patch, c.rewired, moved)
	if c.reviews {
		for _, r := range v.reviews {
			if shown := v.showReview(r); !reflect.DeepEqual(shown, p.reviews[r.id]) {
				p.reviews[r.id] = shown
				patch.Reviews = append(patch.Reviews, shown)
			}
		}
	}
	return patch
}

// patchMembers returns the names that have come or gone, and whether anyone is now joined to someone else.
func (p *Patcher) patchMembers(patch *Patch) (changedNames []string, rejoined bool) {
	before, after := cmp.Or(p.roster, &roster{}), p.view.refreshRoster()
	if before == after {
		return nil, false
	}
	p.roster = after
	for id, m := range after.members {
		if had := before.members[id]; had != m {
			patch.Members = append(patch.Members, m)
			rejoined = rejoined || had.JoinedTo != m.JoinedTo
		}
	}
	for _, names := range []map[string]bool{before.names, after.names} {
		for name := range names {
			if before.names[name] != after.names[name] {
				changedNames = append(changedNames, name)
			}
		}
	}
	return changedNames, rejoined
}

func (p *Patcher) patchMessages(changed []*message) []PatchMessage {
	v := p.view
	if closing := v.closingReview(); closing != p.closing {
		for _, m := range v.timeline.messages {
			if (closing != nil && closing.missed(m.source("", 0))) != (p.closing != nil && p.closing.missed(m.source("", 0))) {
				changed = append(changed, m)
			}
		}
		p.closing = closing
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
		patched[i] = PatchMessage{m.id, at, m.Author, m.SentAt, m.Text, m.ReplyTo, shown.State, shown.Late, m.Mentions, shown.Edited, shown.Withdrawn, shown.Redacted}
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
	node.Name = p.view.Wording(shown)
	for had != nil && node.Kept < min(len(had.Sources), len(shown.Sources)) && had.Sources[node.Kept] == shown.Sources[node.Kept] {
		node.Kept++
	}
	node.Sources = node.Sources[node.Kept:]
	patch.Nodes.Set = append(patch.Nodes.Set, node)
	return true
}

// patchNicks sends again the nodes whose first word has become a member's name,
// or has stopped being one, since their capitals depend on that.
func (p *Patcher) patchNicks(patch *Patch, names []string) {
	if len(names) == 0 {
		return
	}
	isName, sent := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		isName[name] = true
	}
	for _, n := range patch.Nodes.Set {
		sent[n.ID] = true
	}
	for id, n := range p.nodes {
		if !sent[id] && isName[firstWord(n.Name)] {
			node := PatchNode{ViewNode: *n}
			node.Name = p.view.Wording(n)
			patch.Nodes.Set = append(patch.Nodes.Set, node)
		}
	}
}

func (p *Patcher) patchEdge(patch *Patch, id string) {
	shown := p.view.Edge(id)
	exists := shown != nil && shown.ID == id
	patch.Edges.note(p.edges, id, shown, exists, p.edges[id] == shown)

	var notices []Notice
	if exists {
		notices = p.view.DetectContradiction(shown)
	}
	if slices.Equal(notices, p.notices[id]) {
		return
	}
	had := make(map[string]Notice, len(p.notices[id]))
	for _, notice := range p.notices[id] {
		had[notice.ID] = notice
	}
	for _, notice := range notices {
		if had[notice.ID] != notice {
			patch.Notices.Set = append(patch.Notices.Set, notice)
		}
		delete(had, notice.ID)
	}
	patch.Notices.Removed = slices.AppendSeq(patch.Notices.Removed, maps.Keys(had))
	if p.notices[id] = notices; len(notices) == 0 {
		delete(p.notices, id)
	}
}

// patchOutline outlines again the parts of the graph that are connected to the changed nodes.
func (p *Patcher) patchOutline(patch *Patch, changed []*node, moved map[string]bool) {
	reached := make(map[*node]bool, len(changed))
	part := slices.DeleteFunc(changed, func(n *node) bool { return !addNew(reached, n) })
	for i := 0; i < len(part); i++ {
		for _, b := range part[i].bundles {
			if other := b.otherEnd(part[i]); b.live() && addNew(reached, other) {
				part = append(part, other)
			}
		}
	}
	for _, tree := range p.view.outlineOf(part) {
		delete(reached, p.view.nodes[tree.ID])
		had, ok := p.outline[tree.ID]
		patch.Outline.note(p.outline, tree.ID, tree, true, ok && !moved[tree.ID] && reflect.DeepEqual(had, tree))
	}
	for n := range reached {
		patch.Outline.note(p.outline, n.id, OutlineItem{}, false, false)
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
