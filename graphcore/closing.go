package graphcore

import "slices"

// Closing is the review that closed the room.
type Closing struct {
	Review string `json:"review"`
	Author string `json:"author"`
	SentAt int64  `json:"sentAt"`
}

// closingReview returns nil while the room is open.
func (v *View) closingReview() *review {
	v.refreshReviews()
	if r := v.rulings.lastCloseOrReopen; r != nil && r.Action == ActionClose {
		return r
	}
	return nil
}

// Closing returns the review that closed the room, or nil while it is open.
func (v *View) Closing() *Closing {
	if r := v.closingReview(); r != nil {
		return &Closing{Review: r.id, Author: r.Author, SentAt: r.SentAt}
	}
	return nil
}

// Closed reports whether the last close or reopen that is not undone is a close.
func (v *View) Closed() bool { return v.closingReview() != nil }

// changesRecord reports whether a review bears on what the record says of the debate.
func (v *View) changesRecord(r *review) bool {
	r = v.endOfUndos(r)
	if r != nil && (r.Action == ActionEdit || r.Action == ActionWithdraw) {
		return v.messages[r.Message].isEditedBy(r)
	}
	return r != nil && r.item() != ""
}

// LateReviews returns, in order, the reviews that change the record and that
// whoever closed the room had not seen.
func (v *View) LateReviews() []ViewReview {
	closing := v.closingReview()
	if closing == nil {
		return nil
	}
	isLate := func(r *review) bool { return closing.missed(r.source("")) }
	var late []ViewReview
	for _, r := range v.reviews {
		// A review that was made and undone after closing has left nothing to report.
		if !r.undone && isLate(r) && v.changesRecord(r) && (r.Action != ActionUndo || !isLate(v.reviewsByID[r.Review.Review])) {
			late = append(late, v.showReview(r))
		}
	}
	return late
}

// Revision starts at 1, and rises with each look, each assistant's reading and each review that changes the record.
func (v *View) Revision() int {
	v.refreshReviews()
	return 1 + len(v.looks) + len(v.assisted) + v.rulings.recordChanges
}

// NewSummary makes the reading for a synthesis that was written from the view at a revision.
func (v *View) NewSummary(extractor string, now int64, text string, revision int) Reading {
	reading := v.newReading(extractor, KindSummary, now, nil)
	reading.Summary, reading.Revision = text, revision
	return reading
}

// Summarized reports whether the room is closed and has had a synthesis since, up to date or not.
func (v *View) Summarized() bool {
	closing := v.closingReview()
	return closing != nil && v.summary != nil && v.summary.compare(closing.stamp) > 0
}

// Summary returns the machine-written synthesis, or "" if it is out of date: the
// room has been reopened or closed again, or its revision has risen.
func (v *View) Summary() string {
	v.refreshReviews()
	summary := v.summary
	if summary == nil || v.rulings.lastCloseOrReopen != nil && !v.Summarized() {
		return ""
	}
	outdated := summary.revision != v.Revision()
	if summary.revision == 0 {
		// A synthesis that gives no revision is taken to know all that sorts before it.
		outdated = summary.compare(v.lastLook) < 0 ||
			slices.ContainsFunc(v.reviews, func(r *review) bool { return summary.compare(r.stamp) < 0 && v.changesRecord(r) })
	}
	if outdated {
		return ""
	}
	return summary.summary
}
