package check

// A text is a tree in which each element hangs from the one that it was inserted
// after. It reads depth first, the sibling with the highest op id first. The
// check needs that order for one rule: a mark must end after it begins.

// treeNode places a run in its text's tree of runs.
type treeNode struct {
	depth uint32
	// jump is an ancestor, spaced as in a skew-binary random-access list, so that
	// any ancestor is O(log depth) steps away.
	jump runID
}

func (x *index) treeNode(id runID) treeNode { return x.nodes[x.runs.At(id).treeNode] }
func (x *index) anchor(id runID) opRef      { return x.runs.At(id).slot.opRef() }

func (x *index) addTreeNode(parent runID) uint32 {
	near := x.treeNode(parent)
	far := x.treeNode(near.jump)
	added := treeNode{depth: near.depth + 1, jump: parent}
	if near.depth-far.depth == far.depth-x.treeNode(far.jump).depth {
		added.jump = far.jump
	}
	x.nodes = append(x.nodes, added)
	return uint32(len(x.nodes) - 1)
}

func (x *index) ancestor(id runID, depth uint32) runID {
	for x.treeNode(id).depth > depth {
		if jump := x.treeNode(id).jump; x.treeNode(jump).depth >= depth {
			id = jump
		} else {
			id = x.anchor(id).run
		}
	}
	return id
}

// readsBefore reports whether one run's first element comes before another's in
// their text. The second must be a leaf. compare orders ops by id.
func (x *index) readsBefore(a, b runID, compare func(a, b opRef) int) bool {
	depth := min(x.treeNode(a).depth, x.treeNode(b).depth)
	a, b = x.ancestor(a, depth), x.ancestor(b, depth)
	if a == b {
		return true
	}
	for x.anchor(a).run != x.anchor(b).run {
		if jumpA, jumpB := x.treeNode(a).jump, x.treeNode(b).jump; jumpA != jumpB {
			a, b = jumpA, jumpB
		} else {
			a, b = x.anchor(a).run, x.anchor(b).run
		}
	}

	// Both hang from one run. The one that hangs from a later element is reached
	// through the run's own next element, which is the other's sibling.
	sibling := func(id, other runID) opRef {
		if own, fork := x.anchor(id), x.anchor(other); own.counter > fork.counter {
			return opRef{own.run, fork.counter + 1}
		}
		return opRef{id, x.runs.At(id).start}
	}
	return compare(sibling(a, b), sibling(b, a)) > 0
}
