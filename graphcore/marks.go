package graphcore

import (
	"cmp"
	"slices"
	"strings"
)

// MarkKind is what a person says that some words of a message are.
type MarkKind string

// The kinds of mark.
const (
	MarkQuestion  MarkKind = "question"
	MarkOption    MarkKind = "option"
	MarkReason    MarkKind = "reason"
	MarkObjection MarkKind = "objection"
	MarkDecision  MarkKind = "decision"
	MarkAction    MarkKind = "action"
)

// markShapes has the node that each kind of mark makes, and its edge to a target.
var markShapes = map[MarkKind]struct {
	node NodeType
	edge EdgeType
}{
	MarkQuestion: {Question, ""}, MarkOption: {Claim, Answers}, MarkReason: {Claim, Supports},
	MarkObjection: {Claim, Contradicts}, MarkDecision: {Decision, Resolves},
}

// targetReach is how many messages back a mark looks for what its words respond to.
const targetReach = 100

// completeMark turns a request to mark into the items that the review states. The
// request has a Message and a Type. It may have Text (the words, if not the whole
// message), Name (another wording), Item (the target) and, for an action, Member and Due.
func (v *View) completeMark(r *Review) error {
	quote := FindQuote(v.textOf(r.Message), cmp.Or(strings.TrimSpace(r.Text), v.textOf(r.Message)))
	if quote == "" {
		return &Refusal{RefusedGone, "those words are not in the message"}
	}
	m, target := v.messages[r.Message], v.Node(r.Item)
	r.Review = m.edit
	r.Name, r.Text, r.Item = cmp.Or(r.Name, Shorten(quote, MaxNodeNameLength)), "", ""
	if MarkKind(r.Type) == MarkAction {
		r.Task = &ActionItem{
			ID: EntryID("Mark\n" + m.id + m.edit + "\n" + quote), Text: r.Name, OwnerMember: r.Member, Due: r.Due, Sources: []Citation{{m.id, quote}},
		}
		r.Member, r.Due = "", ""
		return nil
	}
	shape, known := markShapes[MarkKind(r.Type)]
	if !known {
		return &Refusal{RefusedWrongType, "a mark is a question, option, reason, objection, decision or action"}
	}
	r.Node = &Node{ID: EntryID("Mark\n" + m.id + m.edit + "\n" + quote + "\nnode"), Type: shape.node, Name: r.Name, Message: m.id, Quote: quote}
	if found := v.foundIn(m, *r.Node); found != nil {
		r.Node.ID = found.ID
		if found.Type == Evidence && shape.node == Claim {
			r.Node.Type = Evidence
		}
	}
	if shape.edge != "" {
		r.Edge = v.markedEdge(m, *r.Node, shape.edge, target)
	}
	return nil
}

// isSameStatement reports whether a mention states the words that a mark states,
// and does not merely back some other node with them.
func isSameStatement(cited *mention, marked Node) bool {
	start := strings.Index(cited.message.Text, marked.Quote)
	if cited.node == nil || cited.offset < 0 || start < 0 || cited.nodeType == Concept {
		return false
	}
	// Marking a part of a statement leaves that statement as it is, and so does
	// marking a whole message that also asks a question.
	shared := sharedWith(cited, start, marked.Quote)
	if 2*shared <= len(cited.quote) || (cited.nodeType == Question) != (marked.Type == Question) && 2*shared <= len(marked.Quote) {
		return false
	}
	return cited.reworded && cited.nodeType == marked.Type || FindQuote(cited.message.Text, cited.name) != ""
}

// foundIn returns the node that already stands for the marked words, or nil.
func (v *View) foundIn(m *message, marked Node) *ViewNode {
	var found []*ViewNode
	for _, cited := range m.cited {
		if isSameStatement(cited, marked) {
			if n := v.Node(cited.node.id); n != nil && n.Origin().Message == m.id && (marked.Type == Decision || n.SignOff == nil && len(n.Acceptances) == 0) {
				found = append(found, n)
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	slices.SortFunc(found, CompareNodes)
	return found[max(slices.IndexFunc(found, func(n *ViewNode) bool { return n.Type == marked.Type }), 0)]
}

// markedEdge joins a marked node to its target, and corrects the edge that joins them
// if there is one. With no target given, it takes what the message replies to, else
// what an extractor joined the node to, else the latest thing that fits. It may find none.
func (v *View) markedEdge(m *message, marked Node, edgeType EdgeType, target *ViewNode) *Edge {
	fits := func(n *ViewNode) bool {
		if n.ID == marked.ID || !n.InRecord() || n.Type == Concept || n.Status == StatusSuperseded {
			return false
		}
		return (n.Type == Question) == (edgeType == Answers || edgeType == Resolves) &&
			(edgeType != Contradicts || v.ShownAs(n.ProposedBy) != v.ShownAs(m.Author))
	}
	stems := v.Stems(marked.ID)
	var candidates []*ViewNode
	if at, replies := v.Position(m.ReplyTo); replies {
		candidates = v.NodesIn(at, at+1)
	}
	for _, stem := range stems {
		candidates = append(candidates, stem.Node)
	}
	at := v.timeline.position(m)
	for _, n := range slices.Backward(v.NodesIn(at-targetReach, at)) {
		// A guess must not pin an objection on a passing remark, or a decision on a question that is closed.
		if n.Open || n.Type == Decision || slices.ContainsFunc(v.Stems(n.ID), func(b Branch) bool { return b.Role == RoleOption }) {
			candidates = append(candidates, n)
		}
	}
	if first := slices.IndexFunc(candidates, fits); target == nil && first >= 0 {
		target = candidates[first]
	}
	if target == nil || target.ID == marked.ID || !edgeType.Joins(marked.Type, target.Type) {
		return nil
	}
	edge := &Edge{ID: EdgeID(edgeType, marked.ID, target.ID), Type: edgeType, From: marked.ID, To: target.ID, Message: m.id, Quote: marked.Quote}
	if at := slices.IndexFunc(stems, func(b Branch) bool { return b.Node == target }); at >= 0 {
		edge.ID = stems[at].Edge.ID
	}
	return edge
}

// addMark files a mark's items as a reading that counts while the review is not
// undone. So they keep their message's author and quote, as an extractor's do.
func (v *View) addMark(r *review) {
	stated := r.stated()
	mark := &reading{stamp: r.stamp, mark: r, edits: map[string]string{r.Message: r.Review.Review}, actions: stated.Actions}
	v.marks, r.asReading = append(v.marks, mark), mark
	v.message(r.Message).marked = true
	v.awaitNotes(&stated)
	v.addMentions(mark, &stated)
}

// applyMark has a mark confirm its items and give them their types.
func (v *View) applyMark(r *review, item *ruling) {
	item.verdict, item.confirmed = r, true
	v.rulings.checked[[2]string{r.Message, r.Type}] = true
	if r.Task != nil {
		return
	}
	item.nodeType, item.renamed, item.seenName = r.Node.Type, "", r.Node.Name
	if r.Edge != nil {
		edge := v.rule(r.Edge.ID)
		edge.reviews, edge.verdict, edge.edgeType = append(edge.reviews, r), r, r.Edge.Type
	}
}

// absorbIntoMarks deals with whatever an extractor made of marked words, unless a
// person has reviewed that too. It is merged into the marked node, which so gains
// its edges. A claim that turns out to be a task is set aside.
func (v *View) absorbIntoMarks() {
	for _, r := range v.reviews {
		if r.Action != ActionMark || r.undone || !v.messages[r.Message].isCurrentIn(r.asReading) {
			continue
		}
		marked := r.Node
		if r.Task != nil && len(r.Task.Sources) > 0 {
			marked = &Node{Type: Claim, Quote: r.Task.Sources[0].Quote}
		} else if marked == nil || !v.isKnown(marked.ID) {
			continue
		}
		for _, cited := range v.messages[r.Message].cited {
			if cited.reading.mark != nil || !isSameStatement(cited, *marked) || r.Task != nil && cited.nodeType == Decision {
				continue
			}
			switch rule := v.rule(cited.node.id); {
			case len(rule.reviews) > 0 || rule.into != nil:
			case r.Task != nil:
				rule.isTask = true
			default:
				rule.mergeInto(v.rule(marked.ID))
			}
		}
	}
}
