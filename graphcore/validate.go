package graphcore

import (
	"slices"
	"unicode/utf8"
)

// validateInRoom says why a review does not fit this room. It is stricter than
// the fold, which must go on showing stored rooms as they were.
func (v *View) validateInRoom(r Review) error {
	item, edge := v.Node(r.Item), v.Edge(r.Item)
	isDecision := func(n *ViewNode) bool { return n != nil && n.Type == Decision }
	switch {
	case utf8.RuneCountInString(r.Reason) > MaxReasonLength:
		return &Refusal{RefusedTooLong, "the reason is too long: give the details in a message"}
	case utf8.RuneCountInString(r.Text) > MaxMessageLength:
		return &Refusal{RefusedTooLong, "the text is too long"}
	case utf8.RuneCountInString(r.Name) > MaxNodeNameLength || r.Node != nil && utf8.RuneCountInString(r.Node.Name) > MaxNodeNameLength:
		return &Refusal{RefusedTooLong, "the name is too long: give the details in a message"}
	case r.Room != "" || r.Action == ActionCite:
		return validateElsewhere(r, item)
	case item != nil && (item == v.Node(r.Into) || item == v.Node(r.By)) || r.Edge != nil && r.Edge.From == r.Edge.To:
		return &Refusal{RefusedSameItem, "that needs two different nodes"}
	}
	if err := r.check(); err != nil {
		return err
	}
	switch r.Action {
	case ActionRename:
		if edge != nil {
			return &Refusal{RefusedWrongType, "an edge has no name"}
		}
	case ActionObject:
		if item == nil {
			return &Refusal{RefusedWrongType, "only a node can be objected to"}
		} else if r.Reason == "" {
			return &Refusal{RefusedIncomplete, "an objection needs a reason"}
		}
	case ActionRetype:
		if edge != nil {
			return v.validateEdge(EdgeType(r.Type), edge.From, edge.To)
		} else if item == nil || !NodeType(r.Type).Writable() {
			return &Refusal{RefusedWrongType, "a node takes a node type, and an edge an edge type"}
		}
	case ActionMerge:
		if item == nil || v.Node(r.Into) == nil {
			return &Refusal{RefusedGone, "a merge needs two nodes that are in the graph"}
		}
	case ActionAccept, ActionDescribe, ActionRequest, ActionRemove, ActionAnswer:
		if !isDecision(item) {
			return &Refusal{RefusedWrongType, "that applies only to a decision: change its type first"}
		}
		return validateSignOff(r, item.SignOff)
	case ActionEdit, ActionWithdraw:
		if m := v.messages[r.Message]; m == nil || !m.arrived || m.redacted {
			return &Refusal{RefusedGone, "this room has no such message"}
		} else if m.Author != r.Author || !IsVerified(r.Author) {
			return &Refusal{RefusedNotYours, "only the person who signed a message can edit or withdraw it"}
		}
	case ActionJoin:
		if IsVerified(r.Member) && (!IsVerified(r.Into) || r.Author != r.Member && r.Author != r.Into) {
			return &Refusal{RefusedNotYours, "a verified person is joined only to another, and only if both ask for it"}
		} else if v.ShownAs(r.Member) == v.ShownAs(r.Into) {
			return &Refusal{RefusedSameItem, "those two are already shown as one"}
		}
	case ActionSupersede:
		if !isDecision(item) || !isDecision(v.Node(r.By)) {
			return &Refusal{RefusedWrongType, "only a decision can supersede a decision"}
		}
	case ActionComplete, ActionAssign:
		if v.action(r.Item) == nil {
			return &Refusal{RefusedWrongType, "that applies only to a task"}
		}
	case ActionLink:
		return v.validateEdge(r.Edge.Type, r.Edge.From, r.Edge.To)
	case ActionUndo:
		if target := v.reviewsByID[r.Review]; target == nil {
			return &Refusal{RefusedGone, "this room has no such review"}
		} else if v.speaksForAuthor(target) && target.Author != r.Author {
			return &Refusal{RefusedNotYours, "only its author can undo that"}
		}
	}
	return nil
}

func validateSignOff(r Review, s *SignOff) error {
	var deciders []string
	if s != nil {
		deciders = s.Deciders
	}
	switch {
	case r.Action == ActionAccept && len(deciders) > 0:
		return &Refusal{RefusedWrongType, "this decision has deciders, and only their answers accept it"}
	case r.Action == ActionRequest && slices.ContainsFunc(r.Members, func(member string) bool { return !IsVerified(member) }):
		return &Refusal{RefusedWrongType, "only a verified person can be a decider"}
	case r.Action == ActionRemove && !slices.Contains(deciders, r.Member):
		return &Refusal{RefusedGone, "that person is not a decider"}
	case r.Action == ActionAnswer && !slices.Contains(deciders, r.Author):
		return &Refusal{RefusedNotYours, "only a decider can answer"}
	case r.Action == ActionAnswer && r.Type == string(PositionBlock) && r.Reason == "":
		return &Refusal{RefusedIncomplete, "a block needs a reason"}
	}
	return nil
}

func (v *View) validateEdge(t EdgeType, fromID, toID string) error {
	from, to := v.Node(fromID), v.Node(toID)
	switch {
	case from == nil || to == nil || from.Status == StatusRejected || to.Status == StatusRejected:
		return &Refusal{RefusedGone, "an edge needs two nodes that are in the graph, neither of them rejected"}
	case from == to:
		return &Refusal{RefusedSameItem, "an edge needs two different nodes"}
	case !t.Joins(from.Type, to.Type):
		return &Refusal{RefusedWrongType, "no such edge joins those nodes: only a question is answered, and only a decision resolves"}
	}
	return nil
}
