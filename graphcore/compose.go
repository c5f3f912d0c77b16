package graphcore

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"
)

// NewMessage makes the message that author sends at now (Unix ms). The view does not change.
func (v *View) NewMessage(author string, now int64, text, replyTo string) (Message, error) {
	switch {
	case author == "" || isBlank(text):
		return Message{}, errors.New("a message needs an author and some text")
	case utf8.RuneCountInString(text) > MaxMessageLength:
		return Message{}, errors.New("the message is too long: send it in parts")
	}
	return Message{Author: author, Clock: v.NextClock(now), SentAt: now, Text: text, ReplyTo: replyTo}, nil
}

// NewReview completes what author asks for at now (Unix ms) with its clock,
// seen, the accepted wording and a new item's id. It refuses a review that
// could have no effect. The view does not change.
func (v *View) NewReview(author string, now int64, r Review) (Review, error) {
	r.Author, r.Clock, r.SentAt = author, v.NextClock(now), now
	r.Name, r.Reason = oneLine(r.Name), strings.TrimSpace(r.Reason)
	item := v.Node(r.Item)
	switch {
	case r.Action == ActionClose:
		r.Seen = v.seen()
	case r.Action == ActionAccept && item != nil:
		r.Name, r.Seen = cmp.Or(r.Name, item.Name), v.seen()
	case r.Action == ActionMerge && item != nil:
		r.Name = item.Name // for the list of reviews: the view will no longer show it
	case r.Action == ActionAdd && r.Node != nil:
		ref := NodeRef{r.Node.Type, oneLine(r.Node.Name)}
		v.indexNames()
		id := NodeID(ref.Type, ref.Name)
		if n := v.Node(v.lookUp(id)); n != nil && NodeID(n.Type, n.Name) == id {
			id = n.ID
		} else if n != nil {
			// That id's node has been renamed or merged, and adding to it would show nothing new.
			id = EntryID(id + "\n" + strconv.FormatInt(r.Clock, 10))
		}
		r.Node = &Node{ID: id, Type: ref.Type, Name: ref.Name}
	case r.Action == ActionLink && r.Edge != nil:
		e := r.Edge
		r.Edge = &Edge{ID: EdgeID(e.Type, e.From, e.To), Type: e.Type, From: e.From, To: e.To}
	}
	if r.Item != "" && item == nil && v.Edge(r.Item) == nil {
		return Review{}, errors.New("that item is no longer in the graph")
	}
	if err := r.check(); err != nil {
		return Review{}, err
	}
	if problem := v.misfit(r, item); problem != "" {
		return Review{}, errors.New(problem)
	}
	return r, nil
}

// misfit says why a well-formed review does not fit this room, or "".
func (v *View) misfit(r Review, item *ViewNode) string {
	isDecision := func(n *ViewNode) bool { return n != nil && n.Type == Decision }
	switch r.Action {
	case ActionRename, ActionObject:
		if item == nil {
			return "only a node can be renamed or objected to"
		}
		if utf8.RuneCountInString(r.Reason) > MaxReasonLength {
			return "the reason is too long: give the details in a message"
		}
	case ActionRetype:
		if (item != nil) != NodeType(r.Type).Writable() {
			return "a node takes a node type, and an edge an edge type"
		}
	case ActionMerge:
		if into := v.Node(r.Into); item == nil || into == nil || into == item {
			return "a merge needs two different nodes"
		}
	case ActionAccept:
		if !isDecision(item) {
			return "only a decision can be accepted: change its type first"
		}
	case ActionSupersede:
		if !isDecision(item) || !isDecision(v.Node(r.By)) {
			return "only a decision can supersede a decision"
		}
	case ActionLink:
		from, to := v.Node(r.Edge.From), v.Node(r.Edge.To)
		if from == nil || to == nil || from == to || from.Status == StatusRejected || to.Status == StatusRejected {
			return "a link needs two different nodes, neither of them rejected"
		}
	case ActionUndo:
		if target := v.reviewsByID[r.Review]; target == nil {
			return "this room has no such review"
		} else if target.personal() && target.Author != r.Author {
			return "only its author can undo that"
		}
	}
	return ""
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
