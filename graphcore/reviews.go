package graphcore

import "slices"

// ViewReview is a review as the list of reviews shows it. For add and link, its
// Item, Name and Type are those of the new item.
type ViewReview struct {
	ID string `json:"id"`
	Review
	Undone   bool `json:"undone,omitempty"`
	Personal bool `json:"personal,omitempty"` // only its author can undo it
}

type review struct {
	Review
	stamp
	stub      bool // true if redaction rewrote it, so that no signature vouches for it
	undone    bool
	asReading *reading // the items of a mark
	chainEnd  *review  // what endOfUndos found for an undo
}

func (r *review) source(quote string) Source {
	return Source{Review: r.id, Author: r.Author, Clock: r.Clock, Quote: quote, device: r.Device}
}

// missed reports whether the writer had not seen the entry that a source is from.
func (r *review) missed(s Source) bool {
	if r.Seen == nil {
		return s.Clock > r.Clock
	}
	seen, ok := r.Seen[writer(s.Author, s.device)]
	if !ok {
		// A writer that knows nothing of devices gives one clock for each author.
		seen, ok = r.Seen[s.Author]
	}
	return !ok || s.Clock > seen
}

// personal reviews can be undone only by their author, so that nobody drops another's position.
func (r *Review) personal() bool {
	return r.Action == ActionObject || r.Action == ActionDismiss || r.Action == ActionAnswer || r.Action == ActionRequest
}

// stated returns the items that a review makes.
func (r *Review) stated() Reading {
	var stated Reading
	if r.Node != nil {
		stated.Nodes = []Node{*r.Node}
	}
	if r.Edge != nil {
		stated.Edges = []Edge{*r.Edge}
	}
	if r.Task != nil {
		stated.Actions = []ActionItem{*r.Task}
	}
	return stated
}

// speaksForAuthor reports whether a review gives or takes back its author's own
// position. Our clients let nobody else undo such a review, and where its author is
// verified the fold holds every peer to that.
func (v *View) speaksForAuthor(r *review) bool {
	end := v.endOfUndos(r)
	if end == nil || end.Author != r.Author {
		return false
	}
	m := v.messages[end.Message]
	ownObjection := end.Action == ActionMark && end.Type == string(MarkObjection) && m.Author == end.Author
	// Anyone may part two members, but only a person can renew their consent to be joined.
	takesBackConsent := r != end && end.Action == ActionJoin && IsVerified(end.Member)
	return end.personal() || end.Action == ActionAccept || ownObjection || takesBackConsent
}

// FindReview returns a review by id.
func (v *View) FindReview(id string) (ViewReview, bool) {
	v.refreshReviews()
	if r := v.reviewsByID[id]; r != nil {
		return v.showReview(r), true
	}
	return ViewReview{}, false
}

func (v *View) showReview(r *review) ViewReview {
	shown := ViewReview{r.id, r.Review, r.undone, v.speaksForAuthor(r)}
	shown.Item, shown.Seen = r.item(), nil
	if r.Action == ActionEdit {
		shown.Text = "" // Only the message shows its text, since a later edit may have taken this one back.
	}
	switch r.Action {
	case ActionAdd:
		shown.Name, shown.Type = r.Node.Name, string(r.Node.Type)
	case ActionLink:
		shown.Type = string(r.Edge.Type)
	}
	return shown
}

// endOfUndos follows undos to the review that is no undo. It returns nil if that has not arrived.
func (v *View) endOfUndos(r *review) *review {
	if r.Action != ActionUndo {
		return r
	}
	var chain []*review
	for r != nil && r.Action == ActionUndo && r.chainEnd == nil {
		chain = append(chain, r)
		r = v.reviewsByID[r.Review.Review]
	}
	if r != nil && r.chainEnd != nil {
		r = r.chainEnd
	}
	for _, undo := range chain {
		undo.chainEnd = r
	}
	return r
}

// item is the id of what the review is about.
func (r *Review) item() string {
	switch {
	case r.Task != nil && r.Action == ActionMark:
		return r.Task.ID
	case r.Node != nil && (r.Action == ActionAdd || r.Action == ActionMark):
		return r.Node.ID
	case r.Edge != nil && r.Action == ActionLink:
		return r.Edge.ID
	case slices.Contains(aboutNoItem, r.Action):
		return ""
	}
	return r.Item
}

// aboutNoItem lists the actions that are about the room, a member, a message or another review.
var aboutNoItem = []Action{ActionClose, ActionReopen, ActionLook, ActionDismiss, ActionUndo, ActionDecline, ActionEdit, ActionWithdraw, ActionJoin}

// check returns why the review can have no effect in any room.
func (r *Review) check() error {
	complete := r.Item != ""
	switch r.Action {
	case ActionConfirm, ActionReject, ActionObject, ActionComplete, ActionAssign:
	case ActionRename, ActionAccept:
		complete = complete && isNodeName(r.Name)
	case ActionRetype:
		complete = complete && (NodeType(r.Type).Writable() || EdgeType(r.Type).Writable())
	case ActionMerge:
		complete = complete && r.Into != "" && r.Into != r.Item
	case ActionSupersede:
		if r.pointsElsewhere() {
			// The same words have the same id in every room, so By may equal Item.
			complete = complete && isForeignID(r.By)
		} else {
			complete = complete && r.By != "" && r.By != r.Item
		}
	case ActionCite:
		complete = complete && r.pointsElsewhere() && isForeignID(r.By) && (r.Type == string(CiteCites) || r.Type == string(CiteSupersedes))
	case ActionAdd:
		complete = r.Node != nil && r.Node.wellFormed()
	case ActionLink:
		complete = r.Edge != nil && r.Edge.wellFormed()
	case ActionClose, ActionReopen, ActionLook:
		complete = true
	case ActionMark:
		complete = r.Message != "" && (r.Task != nil && r.Task.ID != "" && r.Node == nil && r.Edge == nil ||
			r.Task == nil && r.Node != nil && r.Node.wellFormed() && r.Node.Message == r.Message && (r.Edge == nil || r.Edge.wellFormed()))
	case ActionDecline, ActionWithdraw:
		complete = r.Message != ""
	case ActionEdit:
		complete = r.Message != "" && !isBlank(r.Text)
	case ActionDescribe:
		complete = complete && slices.Contains(Aspects, Aspect(r.Type))
	case ActionRequest:
		complete = complete && len(r.Members) > 0 && len(r.Members) <= MaxDeciders
	case ActionRemove:
		complete = complete && r.Member != ""
	case ActionAnswer:
		complete = complete && r.Review != "" && slices.Contains(positions, Position(r.Type))
	case ActionJoin:
		complete = r.Member != "" && r.Into != "" && r.Member != r.Into
	case ActionDismiss:
		complete = r.Notice != ""
	case ActionUndo:
		complete = r.Review != ""
	default:
		return &Refusal{RefusedIncomplete, "there is no review action \"" + string(r.Action) + "\""}
	}
	if !complete || r.Author == "" {
		return &Refusal{RefusedIncomplete, "this " + string(r.Action) + " review lacks a field, or has one that is too long or out of the schema"}
	}
	return nil
}

func (v *View) addReview(entry Entry) {
	parsed, ok := parse(entry.Text, reviewField)
	if !ok || parsed.Author == "" {
		return
	}
	at, placed := v.order.place(entry, parsed.Clock, parsed.After)
	if !placed || v.reviewsByID[at.id] != nil {
		return
	}
	parsed.Clock = at.clock
	v.sawWriter(parsed.Author, parsed.Device, parsed.Clock)
	if parsed.check() != nil {
		return
	}
	r := &review{Review: parsed, stamp: at, stub: entry.IsStub()}
	v.reviews = append(v.reviews, r)
	v.reviewsByID[at.id] = r
	v.awaited[r.item()], v.awaited[r.Into], v.awaited[r.By] = true, true, true
	switch r.Action {
	case ActionLink:
		v.awaited[r.Edge.From], v.awaited[r.Edge.To] = true, true
	case ActionMark:
		v.addMark(r)
	case ActionEdit, ActionWithdraw:
		v.addEdit(r)
	case ActionJoin:
		v.member(r.Member)
		v.member(r.Into)
	}
	v.stale.reviews = true
}
