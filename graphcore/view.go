package graphcore

// View is the fold of a room's entries. The same entries give the same view in
// any order and however often they are added.
//
// Add only files entries and marks what they touch. Nodes and edges are worked
// out when someone asks for them, and only the marked ones, so reading a View
// also writes to it: it is not safe for concurrent use.
type View struct {
	room    Room
	members map[string]*member
	roster  *roster          // nil when it must be made again
	highest map[string]int64 // the highest clock of each writer
	order   order

	messages map[string]*message // also those only named by a reading so far
	timeline timeline
	readings map[string]bool
	summary  *reading // the last in order
	looks    []*reading
	marks    []*reading
	assisted []*reading // the readings of assistants
	lastLook stamp
	notes    *Notes // nil when they must be made again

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

// NewView returns the view of a room with no entries.
func NewView() *View {
	return &View{
		members:     map[string]*member{},
		highest:     map[string]int64{},
		order:       order{high: map[string]int64{}, waiting: map[string][]Entry{}},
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
	for len(entries) > 0 {
		for _, entry := range entries {
			v.add(entry)
		}
		entries, v.order.ready = v.order.ready, nil
	}
	v.timeline.sort()
}

func (v *View) add(entry Entry) {
	switch entry.Section {
	case SectionRoom:
		v.room = parseOrZero(entry.Text, roomField)
		v.room.Title = Shorten(v.room.Title, MaxTitleLength)
	case SectionMembers:
		m := v.member(entry.Key)
		m.name = Shorten(parseOrZero(entry.Text, memberField).Name, MaxNameLength)
		v.touchMember(m)
	case SectionMessages:
		v.addMessage(entry)
	case SectionReadings:
		v.addReading(entry)
	case SectionReviews:
		v.addReview(entry)
	}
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

// Room returns the room's own entry.
func (v *View) Room() Room { return v.room }

// Version is the number of readings.
func (v *View) Version() int { return len(v.readings) }
