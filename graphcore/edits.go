package graphcore

import "slices"

// This file says what happens when an author edits or withdraws a message.

// goneText stands in, for extractors, for a message that is withdrawn or redacted.
const goneText = "[…]"

// isGone reports whether the message has no words that count.
func (m *message) isGone() bool { return m.withdrawn || m.redacted }

// readable is the text that items may quote.
func (m *message) readable() string {
	if m.isGone() {
		return ""
	}
	return m.Text
}

// isUnchangedSince reports whether a reading was made after the message's last edit or withdrawal.
func (m *message) isUnchangedSince(r *reading) bool { return !m.redacted && r.edits[m.id] == m.edit }

// isCurrentIn reports whether what a reading says of the message can count.
func (m *message) isCurrentIn(r *reading) bool { return !m.withdrawn && m.isUnchangedSince(r) }

// isEditedBy reports whether an edit or a withdrawal counts, which it does if the message's author signed it.
func (m *message) isEditedBy(r *review) bool {
	return r.Author == m.Author && IsVerified(r.Author) && !r.stub
}

// addEdit files an edit or a withdrawal with its message. Neither can be undone:
// the author edits the message again instead.
func (v *View) addEdit(r *review) {
	m := v.message(r.Message)
	m.edits = append(m.edits, r)
	if m.arrived {
		v.applyEdits(m)
	}
}

// applyEdits gives a message the text of its author's last edit. Whatever was read
// from another text stops counting, so the message goes back to the agent's queue.
func (v *View) applyEdits(m *message) {
	signed := where(m.edits, m.isEditedBy)
	slices.SortFunc(signed, compareReviews)
	text, edit, withdrawn := m.original, "", false
	for _, r := range signed {
		if edit, withdrawn = r.id, r.Action == ActionWithdraw; !withdrawn && !m.redacted {
			text = r.Text
		}
	}
	v.stale.reviews = true
	if edit == m.edit && text == m.Text {
		return
	}
	v.tally(m, -1)
	m.Text, m.edit, m.withdrawn = text, edit, withdrawn
	m.best, m.look, m.failed = nil, nil, false
	v.tally(m, +1)
	for _, r := range m.readings {
		v.cover(m, r)
	}
	v.verifyAgain(m)
	v.timeline.readings.doneUpTo, v.timeline.looks.doneUpTo = [depths]int{}, [depths]int{}
	v.changes.message(m)
	v.touchMember(v.members[m.Author])
}

// verifyAgain checks each item that rests on a message, after its text has changed.
func (v *View) verifyAgain(m *message) {
	looks := map[*reading]bool{}
	for _, cited := range m.cited {
		if !cited.inLook() {
			v.verify(cited)
		} else if addNew(looks, cited.reading) {
			v.verifyLook(cited.reading)
		}
	}
	for _, ended := range m.ends {
		v.touch(ended)
	}
}

// verifyLook checks all of a look's items. A node is out of date once its first
// source is. A decision also rests on the turns that settle it, so any of those will do.
func (v *View) verifyLook(look *reading) {
	look.outdated = nil
	listed := map[*node]bool{}
	for i := range look.mentions {
		m := &look.mentions[i]
		if m.node != nil && m.nodeType != Concept && (addNew(listed, m.node) || m.nodeType == Decision) && !m.message.isCurrentIn(look) {
			if look.outdated == nil {
				look.outdated = map[*node]bool{}
			}
			look.outdated[m.node] = true
		}
	}
	for i := range look.mentions {
		v.verify(&look.mentions[i])
	}
}

// noteEdits records which edit of each message a new reading was made from.
func (v *View) noteEdits(r *Reading) {
	note := func(id string) {
		if m := v.messages[id]; m != nil && m.edit != "" {
			r.Edits = append(r.Edits, Edit{id, m.edit})
		}
	}
	cited := map[string]bool{}
	for _, id := range slices.Concat(r.Messages, r.citedMessages()) {
		if addNew(cited, id) {
			note(id)
		}
	}
}

// citedMessages returns the id of the message behind each quote in the reading.
func (r *Reading) citedMessages() []string {
	var ids []string
	add := func(id string, ending Ending) {
		if ids = append(ids, id); ending.EndedBy != nil {
			ids = append(ids, ending.EndedBy.Message)
		}
	}
	for _, n := range r.Nodes {
		add(n.Message, n.Ending)
	}
	for _, e := range r.Edges {
		add(e.Message, e.Ending)
	}
	return append(ids, r.notedMessages()...)
}
