package graphcore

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
	undone   bool
	chainEnd *review // what endOfUndos found for an undo
}

// missed reports whether the writer had not seen what author wrote at clock.
func (r *review) missed(author string, clock int64) bool {
	if r.Seen == nil {
		return clock > r.Clock
	}
	seen, ok := r.Seen[author]
	return !ok || clock > seen
}

// personal reviews can be undone only by their author, so that nobody drops another's dissent.
func (r *Review) personal() bool { return r.Action == ActionObject || r.Action == ActionDismiss }

// speaksForAuthor reports whether a review gives or takes back its author's own
// position. Our clients let nobody else undo such a review.
func (v *View) speaksForAuthor(r *review) bool {
	r = v.endOfUndos(r)
	return r != nil && (r.personal() || r.Action == ActionAccept)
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
	switch r.Action {
	case ActionAdd:
		return r.Node.ID
	case ActionLink:
		return r.Edge.ID
	case ActionClose, ActionReopen, ActionLook, ActionDismiss, ActionUndo:
		return ""
	}
	return r.Item
}

// check returns why the review can have no effect in any room.
func (r *Review) check() error {
	complete := r.Item != ""
	switch r.Action {
	case ActionConfirm, ActionReject, ActionObject, ActionComplete:
	case ActionRename, ActionAccept:
		complete = complete && isNodeName(r.Name)
	case ActionRetype:
		complete = complete && (NodeType(r.Type).Writable() || EdgeType(r.Type).Writable())
	case ActionMerge:
		complete = complete && r.Into != "" && r.Into != r.Item
	case ActionSupersede:
		complete = complete && r.By != "" && r.By != r.Item
	case ActionAdd:
		complete = r.Node != nil && r.Node.wellFormed()
	case ActionLink:
		complete = r.Edge != nil && r.Edge.wellFormed()
	case ActionClose, ActionReopen, ActionLook:
		complete = true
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
	v.sawAuthor(parsed.Author, parsed.Clock)
	if parsed.check() != nil {
		return
	}
	r := &review{Review: parsed, stamp: at}
	v.reviews = append(v.reviews, r)
	v.reviewsByID[at.id] = r
	v.awaited[r.item()], v.awaited[r.Into], v.awaited[r.By] = true, true, true
	if r.Action == ActionLink {
		v.awaited[r.Edge.From], v.awaited[r.Edge.To] = true, true
	}
	v.stale.reviews = true
}
