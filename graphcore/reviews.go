package graphcore

import "errors"

type review struct {
	Review
	stamp
	undone bool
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

// item is the id of what the review is about.
func (r *Review) item() string {
	switch r.Action {
	case ActionAdd:
		return r.Node.ID
	case ActionLink:
		return r.Edge.ID
	case ActionClose, ActionReopen, ActionDismiss, ActionUndo:
		return ""
	}
	return r.Item
}

// check returns why the review can have no effect in any room.
func (r *Review) check() error {
	complete := r.Item != ""
	switch r.Action {
	case ActionConfirm, ActionReject, ActionObject:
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
	case ActionClose, ActionReopen:
		complete = true
	case ActionDismiss:
		complete = r.Notice != ""
	case ActionUndo:
		complete = r.Review != ""
	default:
		return errors.New("there is no review action \"" + string(r.Action) + "\"")
	}
	if !complete || r.Author == "" {
		return errors.New("this " + string(r.Action) + " review lacks a field, or has one that is too long or out of the schema")
	}
	return nil
}

func (v *View) addReview(entry Entry) {
	parsed, ok := parse(entry.Text, reviewField)
	id := entry.ID()
	if !ok || parsed.Author == "" || v.reviewsByID[id] != nil {
		return
	}
	v.sawAuthor(parsed.Author, parsed.Clock)
	if parsed.check() != nil {
		return
	}
	r := &review{Review: parsed, stamp: stamp{parsed.Clock, id}}
	v.reviews = append(v.reviews, r)
	v.reviewsByID[id] = r
	v.awaited[r.item()], v.awaited[r.Into], v.awaited[r.By] = true, true, true
	if r.Action == ActionLink {
		v.awaited[r.Edge.From], v.awaited[r.Edge.To] = true, true
	}
	v.stale.reviews = true
}
