package check_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/room"
)

type op = change.Op

// first and rival name the ops of a draft's two other actors.
func first(counter uint32) change.ID { return change.ID{Counter: counter, Actor: 1} }
func rival(counter uint32) change.ID { return change.ID{Counter: counter, Actor: 2} }
func own(counter uint32) change.ID   { return change.ID{Counter: counter} }

var letter = change.StringValue("x")

func set(object change.ID, key string, preds ...change.ID) op {
	return op{Object: object, Key: []byte(key), Action: change.Set, Value: letter, Preds: preds}
}

func insert(object, after change.ID) op {
	return op{Object: object, Element: after, Insert: true, Action: change.Set, Value: letter}
}

func mark(text, after change.ID, name []byte) op {
	return op{Object: text, Element: after, Insert: true, Action: change.Mark, Mark: name}
}

func create(object change.ID, key string, action change.Action) op {
	return op{Object: object, Key: []byte(key), Action: action}
}

// after drafts a new actor's change that follows only base.
func after(base *change.Change, ops ...op) change.Draft {
	return change.Draft{
		Actor: []byte("new"), Seq: 1, StartOp: base.MaxOp() + 1, Deps: []change.Hash{base.Hash},
		Others: [][]byte{base.Actor, []byte("rival")}, Ops: ops,
	}
}

func opening(ops ...op) *change.Change {
	return change.Encode(change.Draft{Actor: []byte("first"), Seq: 1, StartOp: 1, Ops: ops})
}

var root change.ID

// plainHistory has a change to build on, and one that is concurrent with what is built.
func plainHistory() []*change.Change {
	base := opening(
		create(root, "list", change.MakeList), insert(own(1), root), // 1, 2
		create(root, "text", change.MakeText), insert(own(3), root), insert(own(3), own(4)), // 3 to 5
		set(root, "a"), // 6
		op{Key: []byte("n"), Action: change.Set, Value: change.Value{Type: change.Counter, Data: []byte{0}}}, // 7
		mark(own(3), root, []byte("b")), mark(own(3), own(4), nil), // 8, 9
		create(root, "map", change.MakeMap), // 10
	)
	other := after(base, create(root, "theirs", change.MakeMap), insert(first(1), root), set(root, "a")) // 11 to 13
	other.Actor = []byte("rival")
	return []*change.Change{base, change.Encode(other)}
}

// wantRefusedWithoutTrace also holds that the document then takes a valid change
// with the same actor, seq and op ids.
func wantRefusedWithoutTrace(t *testing.T, doc *check.Document, bad, good change.Draft, kind error, cause string) {
	t.Helper()
	changes := doc.Graph().Len()
	_, err := doc.Add(change.Encode(bad))
	wantRefusal(t, err, kind, cause)
	if doc.Graph().Len() != changes {
		t.Error("the refused change is in the graph")
	}
	if _, err := doc.Add(change.Encode(good)); err != nil {
		t.Errorf("after the refusal: %v", err)
	}
}

func TestOpsMustFitTheirOwnPast(t *testing.T) {
	changes := plainHistory()
	list, text, bold := first(1), first(3), []byte("bold")
	increment := func(key string, value change.Value, pred change.ID) op {
		return op{Key: []byte(key), Action: change.Increment, Value: value, Preds: []change.ID{pred}}
	}
	remove := func(object, element, pred change.ID) op {
		return op{Object: object, Element: element, Action: change.Delete, Preds: []change.ID{pred}}
	}
	good := after(changes[0],
		create(root, "b", change.MakeList), insert(own(11), root), remove(own(11), own(12), own(12)),
		set(root, "a", first(6)), increment("n", change.IntValue(1), first(7)), mark(text, first(4), bold), mark(text, first(5), nil))

	for name, bad := range map[string]struct {
		cause string
		ops   []op
	}{
		"a concurrent object":          {"no object in its past", []op{set(rival(11), "k")}},
		"a concurrent element":         {"no element", []op{insert(list, rival(12))}},
		"a concurrent predecessor":     {"no value in its past", []op{set(root, "a", rival(13))}},
		"a later op of its own":        {"no object", []op{set(own(12), "k"), create(root, "m", change.MakeMap)}},
		"itself as predecessor":        {"no value", []op{set(root, "a", own(11))}},
		"a scalar as object":           {"no object", []op{create(root, "m", change.MakeMap), set(first(6), "k")}},
		"another list's element":       {"no element", []op{insert(list, first(4))}},
		"an update of a list's start":  {"no element", []op{remove(list, root, first(2))}},
		"a predecessor at another key": {"another key", []op{set(root, "b", first(6))}},
		"that key in another map":      {"another key", []op{set(first(10), "a", first(6))}},
		"a neighbour as predecessor":   {"another key or element", []op{remove(text, first(4), first(5))}},
		"a delete as predecessor":      {"no value", []op{remove(list, first(2), first(2)), remove(list, first(2), own(11))}},
		"a deleted mark":               {"no value", []op{remove(text, first(8), first(8))}},
		"an incremented string":        {"not a counter", []op{increment("a", change.IntValue(1), first(6))}},
		"an increment by a string":     {"signed integer", []op{increment("n", letter, first(7))}},
		"a map with a value":           {"takes none", []op{{Key: bold, Value: letter}}},
		"an unknown type":              {"unknown type", []op{{Key: bold, Action: change.Set, Value: change.Value{Type: 12}}}},
		"a table":                      {"table", []op{create(root, "t", change.MakeTable)}},
		"an insert that overwrites":    {"inserts, and also", []op{{Object: list, Insert: true, Preds: []change.ID{first(2)}}}},
		"an expanding map":             {"no mark", []op{{Key: bold, Expand: true}}},
		"a mark in a list":             {"into a text", []op{mark(list, root, bold)}},
		"a mark with no beginning":     {"did not begin", []op{mark(text, first(4), nil)}},
		"a mark that runs backwards":   {"before its beginning", []op{mark(text, first(5), bold), mark(text, first(4), nil)}},
	} {
		t.Run(name, func(t *testing.T) {
			wantRefusedWithoutTrace(t, must(addAll(check.Plain, changes)), after(changes[0], bad.ops...), good, change.ErrInvalid, bad.cause)
		})
	}
}

func TestHeadersMustFitTheHistory(t *testing.T) {
	changes := plainHistory()
	for cause, spoil := range map[string]func(*change.Draft){
		"repeated":         func(d *change.Draft) { d.Deps = append(d.Deps, d.Deps[0]) },
		"empty":            func(d *change.Draft) { d.Actor = nil },
		"no date":          func(d *change.Draft) { d.Time = 1 << 60 },
		"next is 1":        func(d *change.Draft) { d.Seq = 2 },
		"not in its past":  func(d *change.Draft) { d.Actor, d.Seq = []byte("rival"), 2 },
		"not above":        func(d *change.Draft) { d.StartOp-- },
		"skips op numbers": func(d *change.Draft) { d.StartOp, d.Ops = d.StartOp+1, nil },
		"names an author":  func(d *change.Draft) { d.Actor, d.Seq, d.Extra = []byte("first"), 2, []byte{1, 1, 7} },
	} {
		t.Run(cause, func(t *testing.T) {
			good, bad := after(changes[0], set(root, "k")), after(changes[0], set(root, "k"))
			spoil(&bad)
			wantRefusedWithoutTrace(t, must(addAll(check.Plain, changes)), bad, good, change.ErrInvalid, cause)
		})
	}
}

// The model keeps a text as a flat list. Two actors with the same counters write
// concurrently, so that ties between siblings are decided by actor.
func TestMarkIsAcceptedExactlyWhenItEndsAfterItBegins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		order := []change.ID{root} // in the numbering of the last draft
		place := func(id, after change.ID) {
			at := slices.Index(order, after) + 1
			for at < len(order) && (order[at].Counter > id.Counter || order[at].Counter == id.Counter && order[at].Actor > id.Actor) {
				at++
			}
			order = slices.Insert(order, at, id)
		}
		actors := [][]byte{[]byte("a"), []byte("b"), []byte("c")}
		text := first(1)
		changes := []*change.Change{change.Encode(change.Draft{Actor: actors[0], Seq: 1, StartOp: 1, Ops: []op{create(root, "t", change.MakeText)}})}
		deps, start := []change.Hash{changes[0].Hash}, uint32(2)
		for round := range rapid.Uint64Range(1, 12).Draw(t, "rounds") {
			seen, length := slices.Clone(order), rapid.Uint32Range(1, 6).Draw(t, "length")
			var heads []change.Hash
			for _, actor := range []uint32{2, 3} {
				d := change.Draft{Actor: actors[actor-1], Seq: round + 1, StartOp: uint64(start), Deps: deps, Others: actors}
				anchor := rapid.SampledFrom(seen).Draw(t, "anchor")
				for i := range length {
					id := change.ID{Counter: start + i, Actor: actor}
					d.Ops = append(d.Ops, insert(text, anchor))
					place(id, anchor)
					anchor = rapid.SampledFrom([]change.ID{id, id, id, anchor}).Draw(t, "next")
				}
				changes = append(changes, change.Encode(d))
				heads = append(heads, changes[len(changes)-1].Hash)
			}
			deps, start = heads, start+length
		}
		for range 10 {
			begin, end := rapid.IntRange(0, len(order)-1).Draw(t, "begin"), rapid.IntRange(0, len(order)-1).Draw(t, "end")
			_, err := replayAll(check.Plain, changes).Add(change.Encode(change.Draft{
				Actor: []byte("z"), Seq: 1, StartOp: uint64(start), Deps: deps, Others: actors,
				Ops: []op{mark(text, order[begin], []byte("b")), mark(text, order[end], nil)},
			}))
			if (err == nil) != (begin < end) {
				t.Fatalf("a mark from %d to %d: %v", begin, end, err)
			}
		}
	})
}

func TestRoomTakesOnlyNewEntries(t *testing.T) {
	base := roomRoot()
	members, messages := first(3), first(4)
	said := []op{insert(messages, root), set(members, "ana")} // 7, 8
	good := after(base, append(said, set(members, "ana", own(8)), set(root, "room", first(2)), insert(messages, own(7)))...)
	huge := insert(messages, root)
	huge.Value = change.StringValue(strings.Repeat("x", check.MaxEntrySize+1))

	for name, bad := range map[string]struct {
		op    op
		kind  error
		cause string
	}{
		"erase a message":   {op{Object: messages, Element: own(7), Action: change.Delete, Preds: []change.ID{own(7)}}, change.ErrInvalid, "no deletions"},
		"rewrite a message": {op{Object: messages, Element: own(7), Action: change.Set, Value: letter, Preds: []change.ID{own(7)}}, change.ErrInvalid, "only inserts"},
		"erase a member":    {op{Object: members, Key: []byte("ana"), Action: change.Delete, Preds: []change.ID{own(8)}}, change.ErrInvalid, "no deletions"},
		"shadow a list":     {create(root, "messages", change.MakeList), change.ErrInvalid, "scalar strings"},
		"replace a list":    {set(root, "messages", messages), change.ErrInvalid, "other than"},
		"add a root key":    {set(root, "extra"), change.ErrInvalid, "other than"},
		"insert a text":     {op{Object: messages, Insert: true, Action: change.MakeText}, change.ErrInvalid, "ImmutableString"},
		"insert a number":   {op{Object: messages, Insert: true, Action: change.Set, Value: change.IntValue(1)}, change.ErrInvalid, "scalar strings"},
		"a huge entry":      {huge, change.ErrLimit, "entry"},
		"a huge member id":  {set(members, strings.Repeat("m", 257)), change.ErrLimit, "member id"},
	} {
		t.Run(name, func(t *testing.T) {
			doc := must(addAll(check.Room, []*change.Change{base}))
			wantRefusedWithoutTrace(t, doc, after(base, append(said, bad.op)...), good, bad.kind, bad.cause)
		})
	}
}

func TestRoomLetsOnlyTheLoserOfAConflictBeDeleted(t *testing.T) {
	base := roomRoot()
	naming := func(actor string) *change.Change {
		d := after(base, set(first(3), "ana"))
		d.Actor = []byte(actor)
		return change.Encode(d)
	}
	loser, winner := naming("a"), naming("b")
	deleting := func(value *change.Change, past ...change.Hash) change.Draft {
		d := after(base, op{Object: first(3), Key: []byte("ana"), Action: change.Delete, Preds: []change.ID{rival(7)}})
		d.StartOp, d.Deps, d.Others[1] = 8, past, value.Actor
		return d
	}
	changes, good := []*change.Change{base, loser, winner}, deleting(loser, loser.Hash, winner.Hash)
	for _, bad := range []change.Draft{deleting(winner, loser.Hash, winner.Hash), deleting(loser, loser.Hash)} {
		wantRefusedWithoutTrace(t, must(addAll(check.Room, changes)), bad, good, change.ErrInvalid, "no deletions")
	}
}

func TestRoomHasOneRoot(t *testing.T) {
	good := must(roomRoot().Draft())
	for cause, spoil := range map[string]func(ops []op) []op{
		"its first change": func(ops []op) []op { return ops[:5] },
		"nothing else":     func(ops []op) []op { return append(ops, set(root, "extra")) },
		"must make":        func(ops []op) []op { return append(ops[:5], ops[4]) },
		"not a room":       func(ops []op) []op { ops[3].Action = change.MakeText; return ops },
		"upgrade":          func(ops []op) []op { ops[0].Value = change.IntValue(2); return ops },
	} {
		bad := good
		bad.Ops = spoil(slices.Clone(good.Ops))
		wantRefusedWithoutTrace(t, check.New(check.Room, check.DefaultLimits), bad, good, change.ErrInvalid, cause)
	}

	second := good
	second.Actor = []byte("zzzz") // would win every key
	_, err := must(addAll(check.Room, []*change.Change{roomRoot()})).Add(change.Encode(second))
	wantRefusal(t, err, change.ErrInvalid, "room's first change")
}

// Nothing makes the check panic, and what it accepts automerge-go saves unchanged.
func FuzzAdd(f *testing.F) {
	changes := plainHistory()
	text := first(3)
	f.Add(bodyOf(changes[0].Raw))
	f.Add(bodyOf(change.Encode(after(changes[0], set(root, "a", first(6)), insert(first(1), first(2)))).Raw))
	f.Add(bodyOf(change.Encode(after(changes[0], mark(text, first(4), []byte("b")), mark(text, first(5), nil))).Raw))
	limits := check.DefaultLimits
	limits.ChangeOps = 500
	f.Fuzz(func(t *testing.T, body []byte) {
		c, err := change.Parse(seal(body))
		if err != nil {
			return
		}
		doc := check.New(check.Plain, limits)
		for _, c := range changes {
			must(doc.Replay(c))
		}
		if _, err := doc.Add(c); err == nil {
			if _, err := room.Save(append(changes[:2:2], c)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
