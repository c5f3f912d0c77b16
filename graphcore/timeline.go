package graphcore

import (
	"slices"
	"strings"
)

type message struct {
	Message
	id       string
	arrived  bool
	best     *reading // the first reading that counts
	look     *reading // the look that counts
	failed   bool
	readings []*reading // all that cover it, whichever text they read
	marked   bool       // true if any mark cites it

	// Its Text is that of its author's last edit, if there is one.
	original            string
	edits               []*review // the edits and withdrawals that name it
	edit                string    // the id of the last of those that counts
	withdrawn, redacted bool

	cited []*mention
	ends  []*mention // the mentions whose endings cite it
	noted bool       // true if a topic, an action or a suggestion cites it
}

func (m *message) stamp() stamp { return stamp{m.Clock, m.id} }

// quote returns a source for the words that a reading cites, if the message has arrived and still holds them.
func (m *message) quote(words string, by *reading) (Source, bool) {
	offset := strings.Index(m.Text, words)
	return m.source(words, offset), offset >= 0 && !isBlank(words) && m.isCurrentIn(by)
}

func (m *message) source(quote string, offset int) Source {
	return Source{Message: m.id, Author: m.Author, Clock: m.Clock, Quote: quote, offset: offset, replyTo: m.ReplyTo, device: m.Device}
}

func compareMessages(a, b *message) int { return a.stamp().compare(b.stamp()) }

// depth is how thoroughly a message has been read. It never falls.
type depth int

const (
	depthNone depth = iota
	depthProvisional
	depthBuiltin
	depthModel // or the model gave up
	depths
)

func (k ReadingKind) depth() depth {
	switch k {
	case KindProvisional:
		return depthProvisional
	case KindBuiltin:
		return depthBuiltin
	case KindModel, KindFailed:
		return depthModel
	}
	return depthNone
}

func (k ReadingKind) lookDepth() depth {
	if k == KindModelLook {
		return depthModel
	}
	return depthBuiltin
}

func (m *message) lookDepth() depth {
	if m.look == nil {
		return depthNone
	}
	return m.look.kind.lookDepth()
}

// lookProgress is lookDepth, but a message on which the model gave up needs no more than the built-in look.
func (m *message) lookProgress() depth {
	if m.redacted || m.failed && m.look != nil {
		return depthModel
	}
	return m.lookDepth()
}

// depth counts a model's look too, since that leaves a model nothing to read.
func (m *message) depth() depth {
	switch {
	case m.isGone() || m.failed || m.lookDepth() == depthModel:
		return depthModel
	case m.best == nil:
		return depthNone
	}
	return m.best.kind.depth()
}

func (m *message) state() MessageState {
	switch {
	case m.isGone() || m.lookDepth() == depthModel:
		return StateRead
	case m.best == nil:
		return StateUnread
	case m.failed && m.best.kind != KindModel:
		return StateFailed
	case m.best.kind == KindProvisional:
		return StateProvisional
	}
	return StateRead
}

// timeline is the messages in order. Turn numbers are positions in it, and are never stored.
type timeline struct {
	messages        []*message
	sorted          int // how many of them are in order
	readings, looks progress
}

// progress is how far first readings, or looks, have got through the messages.
type progress struct {
	atDepth  [depths]int // how many messages are at each depth
	doneUpTo [depths]int // all messages before this position are at least that deep
}

// below counts the messages that are less deep than wanted.
func (p *progress) below(wanted depth) int {
	count := 0
	for _, n := range p.atDepth[:wanted] {
		count += n
	}
	return count
}

// firstBelow returns the position of the first of those messages, or the end.
func (p *progress) firstBelow(wanted depth, messages []*message, depthOf func(*message) depth) int {
	at := &p.doneUpTo[wanted]
	for *at < len(messages) && depthOf(messages[*at]) >= wanted {
		*at++
	}
	return *at
}

// count adds a message to the totals by depth, or with -1 takes it out.
func (t *timeline) count(m *message, by int) {
	t.readings.atDepth[m.depth()] += by
	t.looks.atDepth[m.lookProgress()] += by
}

// between returns the messages at the positions from up to, but not including, to, as far as they exist.
func (t *timeline) between(from, to int) []*message {
	to = min(max(to, 0), len(t.messages))
	return t.messages[min(max(from, 0), to):to]
}

// sort merges the newcomers in from the end, where nearly all of them belong.
func (t *timeline) sort() {
	newcomers := slices.Clone(t.messages[t.sorted:])
	slices.SortFunc(newcomers, compareMessages)
	end := t.sorted
	for i, m := range slices.Backward(newcomers) {
		at, _ := slices.BinarySearchFunc(t.messages[:end], m, compareMessages)
		copy(t.messages[at+i+1:], t.messages[at:end])
		t.messages[at+i], end = m, at
	}
	for d := range depths {
		t.readings.doneUpTo[d], t.looks.doneUpTo[d] = min(t.readings.doneUpTo[d], end), min(t.looks.doneUpTo[d], end)
	}
	t.sorted = len(t.messages)
}

func (t *timeline) position(m *message) int {
	at, _ := slices.BinarySearchFunc(t.messages, m, compareMessages)
	return at
}

func (v *View) message(id string) *message {
	m := v.messages[id]
	if m == nil {
		m = &message{id: id}
		v.messages[id] = m
	}
	return m
}

// textOf returns "" for a message that has not arrived, or is withdrawn or redacted.
func (v *View) textOf(id string) string {
	if m := v.messages[id]; m != nil {
		return m.readable()
	}
	return ""
}

func (v *View) addMessage(entry Entry) {
	parsed, ok := parse(entry.Text, messageField)
	if !ok || parsed.Author == "" || isBlank(parsed.Text) && !entry.IsStub() {
		return
	}
	at, placed := v.order.place(entry, parsed.Clock, parsed.After)
	m := v.message(at.id)
	if !placed || m.arrived {
		return
	}
	v.tally(m, -1)
	m.Message, m.original, m.arrived = parsed, parsed.Text, true
	if m.Clock = at.clock; entry.IsStub() {
		m.Text, m.redacted, m.best, m.look = "", true, nil, nil
	}
	v.tally(m, +1)
	v.timeline.messages = append(v.timeline.messages, m)
	v.changes.message(m)
	if author := v.sawWriter(m.Author, m.Device, m.Clock); author.first == nil || compareMessages(m, author.first) < 0 {
		author.first = m
		v.touchMember(author)
	}
	if m.redacted {
		v.verifyAgain(m)
	}
	for _, cited := range m.cited {
		v.verify(cited)
	}
	for _, ended := range m.ends {
		v.touch(ended)
	}
	if len(m.edits) > 0 {
		v.applyEdits(m)
	}
	if m.noted {
		v.notes = nil
	}
	v.stale.reviews = v.stale.reviews || m.marked
}

// Len is the number of messages.
func (v *View) Len() int { return len(v.timeline.messages) }

// Position returns a message's place in the order, from 0. Its turn is one more.
func (v *View) Position(id string) (int, bool) {
	m := v.messages[id]
	if m == nil || !m.arrived {
		return 0, false
	}
	return v.timeline.position(m), true
}

// Message returns a message by id.
func (v *View) Message(id string) (ViewMessage, bool) {
	m := v.messages[id]
	if m == nil || !m.arrived {
		return ViewMessage{}, false
	}
	return v.showMessage(m), true
}

// Messages returns all messages in order.
func (v *View) Messages() []ViewMessage {
	shown := make([]ViewMessage, v.Len())
	for i, m := range v.timeline.messages {
		shown[i] = v.showMessage(m)
	}
	return shown
}

func (v *View) showMessage(m *message) ViewMessage {
	closing := v.closingReview()
	late := closing != nil && closing.missed(m.source("", 0))
	return ViewMessage{ID: m.id, Message: m.Message, State: m.state(), Late: late, Edited: m.Text != m.original && !m.redacted, Withdrawn: m.withdrawn, Redacted: m.redacted}
}

// Turns returns the messages at the positions from up to, but not including, to, as far as they exist.
func (v *View) Turns(from, to int) []Turn {
	var turns []Turn
	for _, m := range v.timeline.between(from, to) {
		turns = append(turns, v.turn(m))
	}
	return turns
}

func (v *View) turn(m *message) Turn {
	return Turn{ID: m.id, Author: m.Author, AuthorName: v.MemberName(m.Author), Text: m.extractable(), ReplyTo: m.ReplyTo}
}

// PendingCount is the number of messages that lack a reading of this kind or a
// better one. A message on which the model gave up lacks none.
func (v *View) PendingCount(kind ReadingKind) int { return v.timeline.readings.below(kind.depth()) }

// Pending returns an agent's queue: the messages that PendingCount counts, in
// order. A limit above 0 gives only the first so many.
func (v *View) Pending(kind ReadingKind, limit int) []Turn {
	count := v.PendingCount(kind)
	if limit > 0 {
		count = min(count, limit)
	}
	t, wanted := &v.timeline, kind.depth()
	var turns []Turn
	for at := t.readings.firstBelow(wanted, t.messages, (*message).depth); len(turns) < count; at++ {
		if m := t.messages[at]; m.depth() < wanted {
			turns = append(turns, v.turn(m))
		}
	}
	return turns
}
