package graphcore

import (
	"cmp"
	"strings"
)

// View is the fold of a room's entries. The same entries give the same view in
// any order and however often they are added.
//
// Add only files entries and marks what they touch. Nodes and edges are worked
// out when someone asks for them, and only the marked ones, so reading a View
// also writes to it: it is not safe for concurrent use.
type View struct {
	room    Room
	members map[string]*member
	highest int64 // the highest clock that is not absurd

	messages map[string]*message // also those only named by a reading so far
	timeline timeline
	readings map[string]bool
	summary  *reading // the last in order

	reviews     []*review
	reviewsByID map[string]*review
	awaited     map[string]bool // item ids that any review names
	rulings     rulings

	nodes   map[string]*node
	edges   map[string]*edge
	bundles map[bundleKey]*bundle
	stale   stale
	names   nameIndex
	changes *changes // nil until a Patcher follows the view
}

type member struct {
	id, name string
	person   string
	highest  int64
	first    *message
	shown    *ViewNode
}

// stamp is an entry's place in the order: by clock, then id.
type stamp struct {
	clock int64
	id    string
}

func (a stamp) compare(b stamp) int {
	if a.clock != b.clock {
		return cmp.Compare(a.clock, b.clock)
	}
	return strings.Compare(a.id, b.id)
}

// A clock above this still orders its entry, but no writer follows it.
const maxClock = 1 << 52

// NewView returns the view of a room with no entries.
func NewView() *View {
	return &View{
		members:     map[string]*member{},
		messages:    map[string]*message{},
		readings:    map[string]bool{},
		reviewsByID: map[string]*review{},
		awaited:     map[string]bool{},
		nodes:       map[string]*node{},
		edges:       map[string]*edge{},
		bundles:     map[bundleKey]*bundle{},
		names:       nameIndex{stated: map[string]string{}},
		stale:       stale{members: map[*member]bool{}},
	}
}

// Add folds entries in, skipping any that it cannot parse. For the room and for
// each member the last one added wins, so pass Automerge's winner last.
func (v *View) Add(entries ...Entry) {
	for _, entry := range entries {
		switch entry.Section {
		case SectionRoom:
			v.room = parseOrZero(entry.Text, roomField)
			v.room.Title = Shorten(v.room.Title, MaxTitleLength)
		case SectionMembers:
			m := v.member(entry.Key)
			m.name = Shorten(parseOrZero(entry.Text, memberField).Name, MaxNameLength)
			v.stale.members[m] = true
		case SectionMessages:
			v.addMessage(entry)
		case SectionReadings:
			v.addReading(entry)
		case SectionReviews:
			v.addReview(entry)
		}
	}
	v.timeline.sort()
}

// parseOrZero is for entries that replace each other. Keeping the value before
// an unreadable one would set this view apart from one that never saw that value.
func parseOrZero[T any](text string, field func(*parser, *T, string)) T {
	value, ok := parse(text, field)
	if !ok {
		var zero T
		return zero
	}
	return value
}

// Shorten puts text on one line of at most limit characters, ending in "…" if it was cut.
func Shorten(text string, limit int) string {
	text = oneLine(text)
	kept := Prefix(text, limit-1)
	if Prefix(text, limit) == text {
		return text
	}
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)*2/3 {
		kept = kept[:space]
	}
	return kept + "…"
}

// Prefix returns up to so many characters from the start of text.
func Prefix(text string, characters int) string {
	for at := range text {
		if characters--; characters < 0 {
			return text[:at]
		}
	}
	return text
}

func (v *View) member(id string) *member {
	m := v.members[id]
	if m == nil {
		m = &member{id: id, person: PersonID(id)}
		v.members[id] = m
		v.stale.members[m] = true
	}
	return m
}

func (v *View) sawClock(clock int64) {
	if clock <= maxClock {
		v.highest = max(v.highest, clock)
	}
}

func (v *View) sawAuthor(author string, clock int64) *member {
	v.sawClock(clock)
	m := v.member(author)
	if clock <= maxClock {
		m.highest = max(m.highest, clock)
	}
	return m
}

// Room returns the room's own entry.
func (v *View) Room() Room { return v.room }

// Version is the number of readings.
func (v *View) Version() int { return len(v.readings) }

// MemberName returns a member's name, or their id while no entry names them.
func (v *View) MemberName(id string) string {
	if m := v.members[id]; m != nil && m.name != "" {
		return m.name
	}
	return Shorten(id, MaxNameLength)
}

// NextClock is the clock for an entry written at now (Unix ms): it sorts after all that the view has.
func (v *View) NextClock(now int64) int64 { return max(now, v.highest+1) }

// Closing returns the review that closed the room, or nil while it is open.
func (v *View) Closing() *Closing {
	if !v.Closed() {
		return nil
	}
	r := v.rulings.door
	return &Closing{Review: r.id, Author: r.Author, SentAt: r.SentAt}
}

// Closed reports whether the last standing close or reopen is a close.
func (v *View) Closed() bool {
	v.settleReviews()
	return v.rulings.door != nil && v.rulings.door.Action == ActionClose
}

// Summary returns the machine-written synthesis. Reopening the room, or closing it again, outdates it.
func (v *View) Summary() string {
	closed := v.Closed()
	door := v.rulings.door
	if v.summary == nil || door != nil && (!closed || v.summary.compare(door.stamp) < 0) {
		return ""
	}
	return v.summary.summary
}
