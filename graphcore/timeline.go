package graphcore

import "slices"

type message struct {
	Message
	id      string
	arrived bool
	best    *reading // the one that counts
	failed  bool
	cited   []*mention
}

func (m *message) stamp() stamp { return stamp{m.Clock, m.id} }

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

func (m *message) depth() depth {
	switch {
	case m.failed:
		return depthModel
	case m.best == nil:
		return depthNone
	}
	return m.best.kind.depth()
}

func (m *message) state() MessageState {
	switch {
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
	messages []*message
	sorted   int         // how many of them are in order
	atDepth  [depths]int // how many are at each depth
	readUpTo [depths]int // all before this position are at least that deep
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
	for d := range t.readUpTo {
		t.readUpTo[d] = min(t.readUpTo[d], end)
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

func (v *View) addMessage(entry Entry) {
	parsed, ok := parse(entry.Text, messageField)
	if !ok || parsed.Author == "" || isBlank(parsed.Text) {
		return
	}
	m := v.message(entry.ID())
	if m.arrived {
		return
	}
	m.Message, m.arrived = parsed, true
	v.timeline.messages = append(v.timeline.messages, m)
	v.timeline.atDepth[m.depth()]++
	v.changes.message(m)
	if author := v.sawAuthor(m.Author, m.Clock); author.first == nil || compareMessages(m, author.first) < 0 {
		author.first = m
		v.stale.members[author] = true
	}
	for _, cited := range m.cited {
		v.verify(cited)
	}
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
	late := v.Closed() && v.rulings.door.missed(m.Author, m.Clock)
	return ViewMessage{ID: m.id, Message: m.Message, State: m.state(), Late: late}
}

// Turns returns the messages at the positions from up to, but not including, to, as far as they exist.
func (v *View) Turns(from, to int) []Turn {
	var turns []Turn
	for at := max(from, 0); at < min(to, v.Len()); at++ {
		turns = append(turns, v.turn(v.timeline.messages[at]))
	}
	return turns
}

func (v *View) turn(m *message) Turn {
	return Turn{ID: m.id, Author: m.Author, AuthorName: v.MemberName(m.Author), Text: m.Text, ReplyTo: m.ReplyTo}
}

// PendingCount is the number of messages that lack a reading of this kind or a
// better one. A message on which the model gave up lacks none.
func (v *View) PendingCount(kind ReadingKind) int {
	count := 0
	for _, n := range v.timeline.atDepth[:kind.depth()] {
		count += n
	}
	return count
}

// Pending returns an agent's queue: the messages that PendingCount counts, in
// order. A limit above 0 gives only the first so many.
func (v *View) Pending(kind ReadingKind, limit int) []Turn {
	count := v.PendingCount(kind)
	if limit > 0 {
		count = min(count, limit)
	}
	t, wanted := &v.timeline, kind.depth()
	var turns []Turn
	for at := t.readUpTo[wanted]; len(turns) < count; at++ {
		if m := t.messages[at]; m.depth() < wanted {
			turns = append(turns, v.turn(m))
		} else if len(turns) == 0 {
			t.readUpTo[wanted] = at + 1
		}
	}
	return turns
}
