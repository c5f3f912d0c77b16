package graphcore

import (
	"cmp"
	"slices"
	"strings"
)

// currentMentions returns an item's sources, earliest first: those that count, or if
// there are none and something holds the item in the view, those that once did or could.
func currentMentions(read, stated []*mention, held bool) []*mention {
	sources := make([]*mention, 0, len(read)+len(stated))
	for _, m := range read {
		if m.counts() {
			sources = append(sources, m)
		}
	}
	sources = yieldToOthers(sources, read)
	// A look that keeps an item also says where it was said. It need not list each mention of a concept.
	if slices.ContainsFunc(sources, func(m *mention) bool { return m.inLook() && m.nodeType != Concept }) {
		sources = slices.DeleteFunc(sources, (*mention).reread)
	}
	if len(sources) == 0 && held {
		sources = append(sources, read...)
	}
	sources = append(sources, stated...)
	slices.SortFunc(sources, compareMentions)
	return sources
}

func (m *mention) stamp() stamp {
	if m.review != nil {
		return m.review.stamp
	}
	return m.message.stamp()
}

// compareMentions puts the best mention of each message first.
func compareMentions(a, b *mention) int {
	if order := a.stamp().compare(b.stamp()); order != 0 || a.review != nil || b.review != nil {
		return order
	}
	return cmp.Or(compareReadings(a.reading, b.reading), a.index-b.index)
}

// showSources gives one source for each message or review. own is the node that
// is being shown, or nil for an edge.
func showSources(mentions []*mention, own *node) []Source {
	sources := make([]Source, 0, len(mentions))
	for i, m := range mentions {
		var source Source
		if m.review != nil {
			source = m.review.source(m.name)
		} else {
			source = m.message.source(m.quote, m.offset)
			source.provisional = m.provisional()
		}
		source.Merged = m.node != own
		if m.review != nil || i == 0 || mentions[i-1].message != m.message {
			sources = append(sources, source)
		} else if last := &sources[len(sources)-1]; last.Merged && !source.Merged {
			*last = source
		}
	}
	return sources
}

func isFirm(m *mention) bool { return m.counts() && !m.provisional() }

func (r *ruling) statedAs(isNode bool) []*mention {
	return slices.DeleteFunc(slices.Clone(r.stated), func(m *mention) bool { return (m.node != nil) != isNode })
}

func reviewIDs(reviews []*review) []string {
	var ids []string
	for _, r := range reviews {
		ids = append(ids, r.id)
	}
	return ids
}

// placeEdge finds an edge's sources, and what it says once merges and retypes are applied.
func (v *View) placeEdge(e *edge) (key bundleKey, shown bool) {
	rule := v.ruling(e.id)
	e.current = currentMentions(e.mentions, rule.statedAs(false), rule != unruled)
	if len(e.current) == 0 {
		return key, false
	}
	// One id can be stated with different ends; the earliest statement says which is meant.
	first := e.current[0]
	e.current = slices.DeleteFunc(e.current, func(m *mention) bool {
		return m.edgeType != first.edgeType || m.from != first.from || m.to != first.to
	})
	key = bundleKey{cmp.Or(rule.edgeType, first.edgeType), v.root(first.from), v.root(first.to)}
	return key, key.from != key.to && v.canBeEnd(key.from) && v.canBeEnd(key.to)
}

func (v *View) canBeEnd(n *node) bool {
	return v.hasSource(n) && statusOf(v.ruling(n.id).verdict) != StatusRejected
}

// showEdge gives a bundle the id of its earliest edge, and the last verdict on any of them.
func (v *View) showEdge(b *bundle) *ViewEdge {
	if len(b.edges) == 0 {
		return nil
	}
	slices.SortFunc(b.edges, func(x, y *edge) int {
		return cmp.Or(x.current[0].stamp().compare(y.current[0].stamp()), strings.Compare(x.id, y.id))
	})
	shown := &ViewEdge{ID: b.edges[0].id, Type: b.edgeType, From: b.from.id, To: b.to.id}
	var mentions []*mention
	var reviews []*review
	var verdict *review
	for _, e := range b.edges {
		rule := v.ruling(e.id)
		mentions, reviews = append(mentions, e.current...), append(reviews, rule.reviews...)
		if rule.verdict != nil && (verdict == nil || compareReviews(rule.verdict, verdict) > 0) {
			verdict = rule.verdict
		}
		shown.dismissals = append(shown.dismissals, v.rulings.dismissed[e.id]...)
	}
	slices.SortFunc(mentions, compareMentions)
	slices.SortFunc(reviews, compareReviews)
	shown.Status, shown.Sources, shown.Reviews = statusOf(verdict), showSources(mentions, nil), reviewIDs(reviews)
	shown.Provisional = len(reviews) == 0 && !slices.ContainsFunc(mentions, isFirm)
	shown.Aside = len(reviews) == 0 && (isSetAside(mentions) || v.ruling(b.from.id).isTask || v.ruling(b.to.id).isTask)
	shown.Assistant = isAssistants(shown.Status, mentions)
	if shown.Type == Contradicts {
		v.judgeObjection(shown, mentions)
	}
	return shown
}

// showNode returns nil for a node that is merged away, or that nothing keeps in the view.
func (v *View) showNode(n *node) *ViewNode {
	rule := v.ruling(n.id)
	held, firm := rule != unruled, rule != unruled
	hasKeptEdge := false
	for _, b := range n.bundles {
		if b.shown != nil {
			held, firm, hasKeptEdge = true, firm || !b.shown.Provisional, hasKeptEdge || !b.shown.Aside
		}
	}
	mentions := currentMentions(n.mentions, rule.statedAs(true), held)
	if rule.into != nil || len(mentions) == 0 {
		return nil
	}
	naming := namingMention(n, mentions, rule)
	shown := &ViewNode{
		ID:          n.id,
		Type:        cmp.Or(rule.nodeType, naming.nodeType),
		Name:        cmp.Or(rule.renamed, rule.accepted, naming.name),
		Aside:       !hasKeptEdge && (rule.isTask || rule == unruled && isSetAside(mentions)),
		Status:      statusOf(rule.verdict),
		Provisional: !firm && !slices.ContainsFunc(mentions, isFirm),
	}
	shown.Reworded = naming.reworded && rule.renamed == "" && shown.Name == naming.name
	// Accepting one wording confirms no other.
	if r := rule.verdict; r != nil && r.Action == ActionAccept && !rule.confirmed && !sameWording(r.Name, shown.Name) {
		shown.Status = StatusProposed
	}
	if shown.Type == Question {
		shown.Open = !shown.Aside && v.isOpen(n, mentions, rule)
	}
	shown.Assistant = isAssistants(shown.Status, mentions)
	reviews := slices.Clone(rule.reviews)
	for _, merged := range rule.merged {
		mentions = append(mentions, currentMentions(v.nodes[merged.id].mentions, merged.statedAs(true), true)...)
		reviews = append(reviews, merged.reviews...)
		shown.Merged = append(shown.Merged, merged.id)
	}
	if len(rule.merged) > 0 {
		slices.Sort(shown.Merged)
		slices.SortFunc(mentions, compareMentions)
		slices.SortFunc(reviews, compareReviews)
	}
	shown.Sources, shown.Reviews = showSources(mentions, n), reviewIDs(reviews)
	shown.Clock = shown.Sources[0].Clock
	if shown.Type != Concept {
		shown.ProposedBy = shown.Origin().Author
	}
	answers := v.currentAnswers(reviews)
	if shown.Type == Decision {
		showDecision(shown, rule, reviews, answers)
		shown.Assistant = shown.Assistant && shown.Status == StatusProposed
	}
	showObjections(shown, reviews, answers)
	return shown
}

// Node returns a node other than a Person, or nil. The id of a merged node gives the node that it went into.
func (v *View) Node(id string) *ViewNode {
	v.refresh()
	if n := v.nodes[id]; n != nil {
		return v.root(n).shown
	}
	return nil
}

// Edge returns an edge, or the one that shows it among its twins, or nil.
func (v *View) Edge(id string) *ViewEdge {
	v.refresh()
	if e := v.edges[id]; e != nil && e.bundle != nil {
		return e.bundle.shown
	}
	return nil
}

// Nodes returns all nodes in order, persons and rejected ones too.
func (v *View) Nodes() []*ViewNode {
	v.refresh()
	var nodes []*ViewNode
	for _, n := range v.nodes {
		if n.shown != nil {
			nodes = append(nodes, n.shown)
		}
	}
	for _, m := range v.members {
		if m.shown != nil {
			nodes = append(nodes, m.shown)
		}
	}
	slices.SortFunc(nodes, CompareNodes)
	return nodes
}

// Edges returns all edges in order, rejected ones too. A node's ProposedBy stands for its PROPOSED_BY edge.
func (v *View) Edges() []*ViewEdge {
	v.refresh()
	var edges []*ViewEdge
	for _, b := range v.bundles {
		if b.shown != nil {
			edges = append(edges, b.shown)
		}
	}
	slices.SortFunc(edges, compareEdges)
	return edges
}
