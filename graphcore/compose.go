package graphcore

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// RefusalCode says why an entry could not be composed, so that a screen can say it in its own language.
type RefusalCode string

// The causes of a refusal.
const (
	RefusedIncomplete RefusalCode = "incomplete" // a field is missing or blank
	RefusedTooLong    RefusalCode = "tooLong"
	RefusedGone       RefusalCode = "gone"      // what it names is not in the room, or was rejected
	RefusedWrongType  RefusalCode = "wrongType" // the action or the edge does not apply to that type of item
	RefusedSameItem   RefusalCode = "sameItem"  // it needs two different items
	RefusedNotYours   RefusalCode = "notYours"  // only the author can undo that review
)

// Refusal is the error of NewMessage and NewReview.
type Refusal struct {
	Code    RefusalCode `json:"code"`
	Message string      `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

// NewMessage makes the message that author sends at now (Unix ms). The view does not change.
func (v *View) NewMessage(author string, now int64, text, replyTo string) (Message, error) {
	switch {
	case author == "" || isBlank(text):
		return Message{}, &Refusal{RefusedIncomplete, "a message needs an author and some text"}
	case utf8.RuneCountInString(text) > MaxMessageLength:
		return Message{}, &Refusal{RefusedTooLong, "the message is too long: send it in parts"}
	}
	clock, after := v.order.next(now)
	return Message{Author: author, Clock: clock, After: after, SentAt: now, Text: text, ReplyTo: replyTo}, nil
}

// NewReview completes what author asks for at now (Unix ms) with its clock,
// seen, the wording that they saw and a new item's id. It refuses a review that
// could have no effect. The view does not change.
func (v *View) NewReview(author string, now int64, r Review) (Review, error) {
	r.Author, r.SentAt = author, now
	r.Clock, r.After = v.order.next(now)
	r.Name, r.Reason = oneLine(r.Name), strings.TrimSpace(r.Reason)
	name := ""
	if n := v.Node(r.Item); n != nil {
		name = n.Name
	} else if a := v.action(r.Item); a != nil {
		name = a.Text
	} else if r.Item != "" && v.Edge(r.Item) == nil {
		return Review{}, &Refusal{RefusedGone, "that item is no longer in the graph"}
	}
	// An id made from content can be in use by an item that has since been changed.
	// Stating that id again would show nothing new, so the new item gets another.
	freshID := func(id string) string { return EntryID(id + "\n" + strconv.FormatInt(r.Clock, 10) + r.After) }
	switch {
	case r.Action == ActionClose:
		r.Seen = v.seen()
	case r.Action == ActionAccept:
		r.Name, r.Seen = cmp.Or(r.Name, name), v.seen()
	case r.Action == ActionRename:
		r.Was = name
	case r.Action == ActionAdd && r.Node != nil:
		ref := NodeRef{r.Node.Type, oneLine(r.Node.Name)}
		v.indexNames()
		id := NodeID(ref.Type, ref.Name)
		if n := v.Node(v.lookUp(id)); n != nil && NodeID(n.Type, n.Name) == id {
			id = n.ID
		} else if n != nil {
			id = freshID(id)
		}
		r.Node = &Node{ID: id, Type: ref.Type, Name: ref.Name}
	case r.Action == ActionLink && r.Edge != nil:
		id := EdgeID(r.Edge.Type, r.Edge.From, r.Edge.To)
		if e := v.Edge(id); e != nil && e.Type != r.Edge.Type {
			id = freshID(id)
		}
		r.Edge = &Edge{ID: id, Type: r.Edge.Type, From: r.Edge.From, To: r.Edge.To}
	default:
		r.Name = name
	}
	if err := v.validateInRoom(r); err != nil {
		return Review{}, err
	}
	return r, nil
}

// validateInRoom says why a review does not fit this room. It is stricter than
// the fold, which must go on showing stored rooms as they were.
func (v *View) validateInRoom(r Review) error {
	item, edge := v.Node(r.Item), v.Edge(r.Item)
	isDecision := func(n *ViewNode) bool { return n != nil && n.Type == Decision }
	switch {
	case utf8.RuneCountInString(r.Reason) > MaxReasonLength:
		return &Refusal{RefusedTooLong, "the reason is too long: give the details in a message"}
	case utf8.RuneCountInString(r.Name) > MaxNodeNameLength || r.Node != nil && utf8.RuneCountInString(r.Node.Name) > MaxNodeNameLength:
		return &Refusal{RefusedTooLong, "the name is too long: give the details in a message"}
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
	case ActionAccept:
		if !isDecision(item) {
			return &Refusal{RefusedWrongType, "only a decision can be accepted: change its type first"}
		}
	case ActionSupersede:
		if !isDecision(item) || !isDecision(v.Node(r.By)) {
			return &Refusal{RefusedWrongType, "only a decision can supersede a decision"}
		}
	case ActionComplete:
		if v.action(r.Item) == nil {
			return &Refusal{RefusedWrongType, "only a task can be completed"}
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

// seen is each author's highest clock.
func (v *View) seen() map[string]int64 {
	seen := map[string]int64{}
	for id, m := range v.members {
		if m.highest > 0 || m.first != nil {
			seen[id] = m.highest
		}
	}
	return seen
}
