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
	RefusedNotYours   RefusalCode = "notYours"  // only someone else may do that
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
	return Message{Author: author, Clock: clock, After: after, SentAt: now, Text: text, ReplyTo: replyTo, Mentions: v.mentionsIn(text)}, nil
}

// NewReview completes what author asks for at now (Unix ms) with its clock,
// seen, the wording that they saw and a new item's id. It refuses a review that
// could have no effect. The view does not change.
func (v *View) NewReview(author string, now int64, r Review) (Review, error) {
	r.Author, r.SentAt = author, now
	r.Clock, r.After = v.order.next(now)
	r.Name, r.Reason = oneLine(r.Name), strings.TrimSpace(r.Reason)
	r.Text, r.Due = strings.TrimSpace(r.Text), Shorten(r.Due, MaxNameLength)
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
	case r.Action == ActionAnswer:
		r.Name, r.Seen = cmp.Or(r.Name, name), v.seen()
		if n := v.Node(r.Item); n != nil && n.SignOff != nil {
			r.Review = n.SignOff.Request
		}
	case r.Action == ActionMark:
		if err := v.completeMark(&r); err != nil {
			return Review{}, err
		}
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
