package graphcore

import (
	"reflect"
	"slices"
)

// node is all that was stated under one stored node id.
type node struct {
	id       string
	mentions []*mention // what readings say of it, with a true quote
	edges    []*edge    // the edges that readings state with it as an end
	bundles  []*bundle  // the bundles that it is an end of, once merges are applied
	shown    *ViewNode
	stale    bool
}

// edge is all that was stated under one stored edge id.
type edge struct {
	id       string
	mentions []*mention
	current  []*mention // the sources that it has now
	bundle   *bundle
	stale    bool
}

// bundle is the edges that people see as one. After a merge or a retype,
// several stored edges can say the same thing.
type bundle struct {
	bundleKey
	edges []*edge
	shown *ViewEdge
	stale bool
}

type bundleKey struct {
	edgeType EdgeType
	from, to *node
}

// stale lists what must be worked out again. Each stage marks only later ones:
// reviews, edges, bundles, nodes, members.
type stale struct {
	reviews bool
	edges   []*edge
	bundles []*bundle
	nodes   []*node
	members map[*member]bool
}

func (v *View) node(id string) *node {
	n := v.nodes[id]
	if n == nil {
		n = &node{id: id}
		v.nodes[id] = n
	}
	return n
}

func (v *View) edge(id string) *edge {
	e := v.edges[id]
	if e == nil {
		e = &edge{id: id}
		v.edges[id] = e
	}
	return e
}

// isKnown reports whether a node has any source, counting or not.
func (v *View) isKnown(id string) bool {
	n := v.nodes[id]
	return n != nil && v.hasSource(n)
}

func (v *View) hasSource(n *node) bool {
	return len(n.mentions) > 0 || slices.ContainsFunc(v.ruling(n.id).stated, func(m *mention) bool { return m.node != nil })
}

// root is the node that n has been merged into, or n.
func (v *View) root(n *node) *node {
	if r := v.ruling(n.id); r.into != nil {
		return v.nodes[r.root.id]
	}
	return n
}

func mark[T any](list *[]T, item T, marked *bool) {
	if !*marked {
		*marked = true
		*list = append(*list, item)
	}
}

func (v *View) touchNode(n *node)     { mark(&v.stale.nodes, n, &n.stale) }
func (v *View) touchEdge(e *edge)     { mark(&v.stale.edges, e, &e.stale) }
func (v *View) touchBundle(b *bundle) { mark(&v.stale.bundles, b, &b.stale) }

func (v *View) touch(m *mention) {
	if m.node != nil {
		v.touchNode(m.node)
	} else {
		v.touchEdge(m.edge)
	}
}

func (v *View) touchEdgesOf(n *node) {
	for _, e := range n.edges {
		v.touchEdge(e)
	}
}

// touchRuled marks everything on which the current rulings bear.
func (v *View) touchRuled() {
	for id := range v.rulings.items {
		if n := v.nodes[id]; n != nil {
			v.touchNode(n)
			v.touchEdgesOf(n)
		}
		if e := v.edges[id]; e != nil {
			v.touchEdge(e)
		}
	}
	for id := range v.rulings.dismissed {
		if e := v.edges[id]; e != nil {
			v.touchEdge(e)
		}
	}
	for author := range v.rulings.firstAdd {
		v.stale.members[v.members[author]] = true
	}
	for _, r := range v.rulings.joins {
		v.stale.members[v.members[r.Member]], v.stale.members[v.members[r.Into]] = true, true
	}
}

// refresh brings every shown value up to date. One that comes out the same keeps its pointer.
func (v *View) refresh() {
	v.refreshReviews()
	for _, e := range v.stale.edges {
		e.stale = false
		v.refreshEdge(e)
	}
	for _, b := range v.stale.bundles {
		b.stale = false
		v.refreshBundle(b)
	}
	var retyped []*node
	for i := 0; i < len(v.stale.nodes); i++ {
		n := v.stale.nodes[i]
		v.touchNode(v.root(n))
		before := n.shown
		if v.refreshNode(n); before != nil && n.shown != nil && before.Type != n.shown.Type {
			retyped = append(retyped, n)
		}
	}
	// Whether a question is open depends on the types of its answers.
	for _, n := range retyped {
		for _, b := range n.bundles {
			if b.from == n && b.edgeType == Answers && !b.to.stale {
				v.touchNode(b.to)
				v.refreshNode(b.to)
			}
		}
	}
	for _, n := range v.stale.nodes {
		n.stale = false
	}
	for m := range v.stale.members {
		for _, affected := range []*member{m, v.members[v.ShownAs(m.id)]} {
			affected.shown = v.showPerson(affected)
			v.changes.member(affected)
		}
	}
	v.stale.edges, v.stale.bundles, v.stale.nodes = nil, nil, nil
	if len(v.stale.members) > 0 {
		v.stale.members = map[*member]bool{}
	}
}

func (v *View) refreshNode(n *node) {
	if shown := v.showNode(n); !same(shown, n.shown) {
		n.shown = shown
		v.changes.node(n)
	}
}

func same[T any](a, b *T) bool { return a == b || a != nil && b != nil && reflect.DeepEqual(a, b) }

// refreshEdge moves an edge to the bundle where it now belongs, if any.
func (v *View) refreshEdge(e *edge) {
	key, shown := v.placeEdge(e)
	if old := e.bundle; old != nil {
		v.touchBundle(old)
		if shown && old.bundleKey == key {
			return
		}
		old.edges = slices.DeleteFunc(old.edges, func(other *edge) bool { return other == e })
		e.bundle = nil
	}
	if !shown {
		return
	}
	b := v.bundles[key]
	if b == nil {
		b = &bundle{bundleKey: key}
		v.bundles[key] = b
		key.from.bundles = append(key.from.bundles, b)
		key.to.bundles = append(key.to.bundles, b)
	}
	b.edges, e.bundle = append(b.edges, e), b
	v.touchBundle(b)
}

func (v *View) refreshBundle(b *bundle) {
	shown := v.showEdge(b)
	if same(shown, b.shown) {
		return
	}
	v.changes.edge(b, b.shown, shown)
	b.shown = shown
	v.touchNode(b.from)
	v.touchNode(b.to)
}
