package graphcore

import (
	"cmp"
	"maps"
	"slices"
)

// Role is what a node is to the one that its edge points at.
type Role string

// The roles. A root has no parent.
const (
	RoleRoot     Role = "root"
	RoleOption   Role = "option"
	RoleFor      Role = "for"
	RoleAgainst  Role = "against"
	RoleDetail   Role = "detail"
	RoleDecision Role = "decision"
)

var (
	roleOrder = []Role{RoleOption, RoleFor, RoleAgainst, RoleDetail, RoleDecision}
	roleOf    = map[EdgeType]Role{
		Answers: RoleOption, Supports: RoleFor, Contradicts: RoleAgainst, Elaborates: RoleDetail, Resolves: RoleDecision,
	}
)

// Branch is one step through the argument: an edge, and the node at its other end.
type Branch struct {
	Role Role
	Edge *ViewEdge
	Node *ViewNode
}

// Branches returns what bears on a node: its options, what is for it, against
// it and adds detail to it, and then what decides it. Nothing rejected or set aside
// is among them. The outline and the record are both made of these.
func (v *View) Branches(id string) []Branch {
	v.refresh()
	return v.nodes[id].branches(true)
}

// Stems returns what a node bears on, each with the role that the node has there.
func (v *View) Stems(id string) []Branch {
	v.refresh()
	return v.nodes[id].branches(false)
}

func (b *bundle) live() bool {
	return b.shown != nil && b.shown.Status != StatusRejected && !b.shown.Aside
}

func (b *bundle) otherEnd(n *node) *node {
	if b.from == n {
		return b.to
	}
	return b.from
}

func (n *node) branches(incoming bool) []Branch {
	if n == nil {
		return nil
	}
	var branches []Branch
	for _, b := range n.bundles {
		if b.live() && (b.to == n) == incoming {
			branches = append(branches, Branch{roleOf[b.edgeType], b.shown, b.otherEnd(n).shown})
		}
	}
	slices.SortFunc(branches, func(a, b Branch) int {
		return cmp.Or(slices.Index(roleOrder, a.Role)-slices.Index(roleOrder, b.Role), CompareNodes(a.Node, b.Node))
	})
	return branches
}

// OutlineItem is a node's place in the outline.
type OutlineItem struct {
	ID       string        `json:"id"`
	Role     Role          `json:"role"`
	Edge     string        `json:"edge,omitempty"`
	Repeat   bool          `json:"repeat,omitempty"` // the node's children are at its other place
	Children []OutlineItem `json:"children,omitempty"`
}

// A chain that goes deeper than this carries on as a tree of its own.
const outlineDepth = 6

// Outline returns the graph as trees, the oldest first: question, options,
// for and against, decision. Each node that is not a person or rejected has
// exactly one place that is not a repeat.
func (v *View) Outline() []OutlineItem {
	v.refresh()
	trees := v.outlineOf(slices.Collect(maps.Values(v.nodes)))
	slices.SortFunc(trees, func(a, b OutlineItem) int {
		return stamp{v.nodes[a.ID].shown.Clock, a.ID}.compare(stamp{v.nodes[b.ID].shown.Clock, b.ID})
	})
	return trees
}

// outlineOf needs every node that is connected to one that it is given.
func (v *View) outlineOf(nodes []*node) []OutlineItem {
	var heads, rest []*node
	for _, n := range nodes {
		switch {
		case n.shown == nil || n.shown.Status == StatusRejected:
		case n.shown.Type == Question || !n.bearsAs(Supports, Contradicts, Elaborates, Answers, Resolves):
			heads = append(heads, n)
		default:
			rest = append(rest, n)
		}
	}
	placed := make(map[*node]bool, len(nodes))
	var trees []OutlineItem
	// What the heads leave of the rest is in a cycle, or too deep.
	for _, candidates := range [][]*node{heads, rest} {
		candidates = slices.DeleteFunc(candidates, func(n *node) bool { return placed[n] })
		slices.SortFunc(candidates, func(a, b *node) int { return CompareNodes(a.shown, b.shown) })
		for _, n := range candidates {
			if addNew(placed, n) {
				trees = append(trees, v.growTree(n, placed))
			}
		}
	}
	return trees
}

func (n *node) bearsAs(types ...EdgeType) bool {
	return slices.ContainsFunc(n.bundles, func(b *bundle) bool {
		return b.from == n && b.live() && slices.Contains(types, b.edgeType)
	})
}

// growTree goes level by level, so that a node gets its shallowest place.
func (v *View) growTree(head *node, placed map[*node]bool) OutlineItem {
	tree := OutlineItem{ID: head.id, Role: RoleRoot}
	level := []*OutlineItem{&tree}
	for depth := 1; len(level) > 0; depth++ {
		var next []*OutlineItem
		for _, item := range level {
			branches := v.nodes[item.ID].branches(true)
			item.Children = slices.Grow(item.Children, len(branches))
			for i, b := range branches {
				child := v.nodes[b.Node.ID]
				// An option or a decision belongs under its question, whatever else it bears on.
				belongs := b.Role == RoleOption || b.Role == RoleDecision || !child.bearsAs(Answers, Resolves)
				here := belongs && b.Node.Type != Question && depth < outlineDepth && addNew(placed, child)
				item.Children = append(item.Children, OutlineItem{ID: child.id, Role: b.Role, Edge: b.Edge.ID, Repeat: !here})
				if here {
					next = append(next, &item.Children[i])
				}
			}
		}
		level = next
	}
	return tree
}
