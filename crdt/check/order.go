package check

// A text is a tree in which each element hangs from the one that it was inserted
// after. It reads depth first, the sibling with the highest op id first. The
// check needs that order for one rule: a mark must end after it begins.

// limb places a run in its text's tree of runs.
type limb struct {
	depth uint32
	// jump is an ancestor, spaced as in a skew-binary random-access list, so that
	// any ancestor is O(log depth) steps away.
	jump runID
}

func (x *index) limb(id runID) limb    { return x.limbs[x.runs[id].limb] }
func (x *index) anchor(id runID) opRef { return x.runs[id].slot.opRef() }

func (x *index) addLimb(parent runID) uint32 {
	near := x.limb(parent)
	far := x.limb(near.jump)
	added := limb{depth: near.depth + 1, jump: parent}
	if near.depth-far.depth == far.depth-x.limb(far.jump).depth {
		added.jump = far.jump
	}
	x.limbs = append(x.limbs, added)
	return uint32(len(x.limbs) - 1)
}

func (x *index) ancestor(id runID, depth uint32) runID {
	for x.limb(id).depth > depth {
		if jump := x.limb(id).jump; x.limb(jump).depth >= depth {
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
	depth := min(x.limb(a).depth, x.limb(b).depth)
	a, b = x.ancestor(a, depth), x.ancestor(b, depth)
	if a == b {
		return true
	}
	for x.anchor(a).run != x.anchor(b).run {
		if jumpA, jumpB := x.limb(a).jump, x.limb(b).jump; jumpA != jumpB {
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
		return opRef{id, x.runs[id].start}
	}
	return compare(sibling(a, b), sibling(b, a)) > 0
}
