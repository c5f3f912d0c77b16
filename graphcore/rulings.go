package graphcore

import (
	"cmp"
	"slices"
)

// rulings is what the standing reviews add up to. Reviews are few beside
// messages, so it is made afresh whenever one arrives.
type rulings struct {
	items             map[string]*ruling
	lastCloseOrReopen *review
	lastAsk           *review                // the last request for a look
	recordChanges     int                    // how many reviews change the record, undone ones too
	dismissed         map[string][]dismissal // by edge id
	joins             map[string]*review     // by the member that is joined
	joinAsked         map[[3]string]bool     // by member, target and who asked
	checked           map[[2]string]bool     // the messages, with a kind, on which a person has answered a suggestion
	firstAdd          map[string]*review     // each author's first add
}

// ruling is what people have said of one stored id. An item that has one stays in the view.
type ruling struct {
	reviews    []*review  // the reviews of it; empty if they only name it, as a merge names its target
	stated     []*mention // the add and link reviews that state it
	verdict    *review    // the last review that confirms or rejects it
	confirmed  bool       // true if someone confirmed it, and nobody has rejected it since
	assignment *review    // the last that gives a task its owner and date
	isTask     bool       // true for an extractor's claim whose words a person has marked as a task
	completed  bool
	seenName   string // its wording when it was last reviewed
	renamed    string
	accepted   string // the wording last accepted
	nodeType   NodeType
	edgeType   EdgeType
	into       *ruling // where it was merged
	root       *ruling // the end of that chain
	merged     []*ruling
	superseder *ruling
	// supersededElsewhere is the review that gave it a successor in another room, in place of superseder.
	supersededElsewhere *review
	id                  string
}

// unruled stands in for an item that no review names. Nothing writes to it.
var unruled = &ruling{}

func (v *View) ruling(id string) *ruling {
	if r := v.rulings.items[id]; r != nil {
		return r
	}
	return unruled
}

func (v *View) rule(id string) *ruling {
	r := v.rulings.items[id]
	if r == nil {
		r = &ruling{id: id}
		v.rulings.items[id] = r
	}
	return r
}

func (v *View) refreshReviews() {
	if !v.stale.reviews {
		return
	}
	v.stale.reviews = false
	v.touchRuled()
	slices.SortFunc(v.reviews, compareReviews)
	v.markUndone()
	v.rulings = rulings{
		items: map[string]*ruling{}, dismissed: map[string][]dismissal{}, firstAdd: map[string]*review{},
		joins: map[string]*review{}, joinAsked: map[[3]string]bool{}, checked: map[[2]string]bool{},
	}
	// Additions go first: whether a merge has both its nodes must not depend on the order.
	for _, r := range v.reviews {
		if !r.undone {
			v.addStatement(r)
		}
	}
	undoneNames := map[[2]string]bool{}
	for _, r := range v.reviews {
		if v.changesRecord(r) {
			v.rulings.recordChanges++
		}
		if !r.undone {
			v.apply(r)
		} else if r.Action == ActionRename {
			undoneNames[[2]string{r.Item, r.Name}] = true
		}
	}
	v.absorbIntoMarks()
	for _, r := range v.rulings.items {
		// An acceptance keeps a decision's wording, but not against the undoing of the rename that gave it.
		if undoneNames[[2]string{r.id, r.accepted}] {
			r.accepted = ""
		}
		if root := r.findRoot(); root != r {
			root.merged = append(root.merged, r)
		}
	}
	v.touchRuled()
	v.names.reviewed, v.notes, v.roster = nil, nil, nil
	v.changes.review()
}

func compareReviews(a, b *review) int { return a.compare(b.stamp) }

// markUndone starts from the reviews that nothing undoes, so that undoing an
// undo restores its target whatever the clocks say. Ids are hashes, so there are no cycles.
func (v *View) markUndone() {
	target := func(r *review) *review {
		t := v.reviewsByID[r.Review.Review]
		if r.Action != ActionUndo || t == nil || t.Action == ActionEdit || t.Action == ActionWithdraw {
			return nil
		}
		if t.Author != r.Author && (t.personal() || IsVerified(t.Author) && v.speaksForAuthor(t)) {
			return nil
		}
		return t
	}
	undecided := map[*review]int{}
	for _, r := range v.reviews {
		r.undone = false
		if t := target(r); t != nil {
			undecided[t]++
		}
	}
	decided := slices.DeleteFunc(slices.Clone(v.reviews), func(r *review) bool { return undecided[r] > 0 })
	for i := 0; i < len(decided); i++ {
		if t := target(decided[i]); t != nil {
			t.undone = t.undone || !decided[i].undone
			if undecided[t]--; undecided[t] == 0 {
				decided = append(decided, t)
			}
		}
	}
}

func (v *View) addStatement(r *review) {
	var m mention
	switch r.Action {
	case ActionAdd:
		m = v.nodeMention(*r.Node)
		if v.rulings.firstAdd[r.Author] == nil {
			v.rulings.firstAdd[r.Author] = r
		}
	case ActionLink:
		m = v.edgeMention(*r.Edge)
	default:
		return
	}
	m.review = r
	item := v.rule(r.item())
	item.stated = append(item.stated, &m)
}

func (v *View) apply(r *review) {
	switch r.Action {
	case ActionClose, ActionReopen:
		v.rulings.lastCloseOrReopen = r
		return
	case ActionDismiss:
		edge, suffix := splitNoticeID(r.Notice)
		v.rulings.dismissed[edge] = append(v.rulings.dismissed[edge], dismissal{suffix, r.Author})
		return
	case ActionLook:
		v.rulings.lastAsk = r
		return
	case ActionDecline:
		v.rulings.checked[[2]string{r.Message, r.Type}] = true
		return
	case ActionJoin:
		v.rulings.join(r)
		return
	case ActionUndo, ActionEdit, ActionWithdraw:
		return
	}
	item := v.rule(r.item())
	item.reviews = append(item.reviews, r)
	if r.Action == ActionRename {
		item.seenName = cmp.Or(item.seenName, r.Was)
	} else if item.renamed == "" {
		item.seenName = cmp.Or(r.Name, item.seenName)
	}
	switch r.Action {
	case ActionConfirm, ActionReject, ActionAdd, ActionLink:
		item.verdict, item.confirmed = r, r.Action != ActionReject
	case ActionMark:
		v.applyMark(r, item)
	case ActionAssign:
		item.assignment = r
	case ActionComplete:
		item.completed = true
	case ActionAccept:
		item.verdict, item.accepted = r, r.Name
	case ActionRename:
		item.renamed = r.Name
	case ActionRetype:
		if NodeType(r.Type).Writable() {
			item.nodeType = NodeType(r.Type)
		} else {
			item.edgeType = EdgeType(r.Type)
		}
	case ActionMerge:
		if v.isKnown(r.Item) && v.isKnown(r.Into) {
			item.mergeInto(v.rule(r.Into))
		}
	case ActionSupersede, ActionCite:
		if r.pointsElsewhere() {
			item.applyElsewhere(r)
		} else if v.isKnown(r.By) {
			item.supersedeBy(v.rule(r.By))
		}
	}
}

// mergeInto does nothing where the merge would make a cycle.
func (r *ruling) mergeInto(target *ruling) {
	for next := target; next != nil; next = next.into {
		if next == r {
			return
		}
	}
	r.into = target
}

// supersedeBy restores the successor if it had itself given way to r: people have gone back to it.
func (r *ruling) supersedeBy(successor *ruling) {
	for next := successor; next != nil; next = next.superseder {
		if next == r {
			successor.superseder = nil
			break
		}
	}
	r.superseder, r.supersededElsewhere = successor, nil
}

func (r *ruling) findRoot() *ruling {
	top := r
	for top.root == nil && top.into != nil {
		top = top.into
	}
	if top.root == nil {
		top.root = top
	}
	for next := r; next != top; next = next.into {
		next.root = top.root
	}
	return top.root
}

func statusOf(verdict *review) Status {
	switch {
	case verdict == nil:
		return StatusProposed
	case verdict.Action == ActionReject:
		return StatusRejected
	}
	return StatusConfirmed
}
