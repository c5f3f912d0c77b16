package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
)

func times(n int, each func(i uint32) op) []op {
	ops := make([]op, n)
	for i := range ops {
		ops[i] = each(uint32(i))
	}
	return ops
}

func TestEachLimitRefusesButNeverStopsAReplay(t *testing.T) {
	base := opening(create(root, "text", change.MakeText))
	keys := times(20, func(i uint32) op { return set(root, fmt.Sprint(i)) })
	nested := times(40, func(i uint32) op { return create(own(i+1), "m", change.MakeMap) })
	nested[0].Object = root
	skipping := after(base, keys[0])
	skipping.StartOp = 100

	for name, c := range map[string]struct {
		lower func(*check.Limits)
		draft change.Draft
		cause string
	}{
		"ops":            {func(l *check.Limits) { l.ChangeOps = 19 }, after(base, keys...), "19 ops"},
		"skipped ops":    {func(l *check.Limits) { l.ChangeOps = 50 }, skipping, "50 ops"},
		"deep ops":       {func(l *check.Limits) { l.ChangeOps = 50 }, after(base, nested...), "50 ops"},
		"a repeated key": {func(l *check.Limits) { l.ChangeBytes = 1000 }, after(base, slices.Repeat([]op{set(root, strings.Repeat("k", 100))}, 20)...), "unfolds"},
		"document ops":   {func(l *check.Limits) { l.DocumentOps = 20 }, after(base, keys...), "20 ops"},
		"document bytes": {func(l *check.Limits) { l.DocumentBytes = 100 }, after(base, keys...), "100 bytes"},
		"changes":        {func(l *check.Limits) { l.Changes = 1 }, after(base), "1 changes"},
		"actors":         {func(l *check.Limits) { l.Actors = 1 }, after(base), "1 actors"},
		"memory":         {func(l *check.Limits) { l.Memory = 200 }, after(base), "memory"},
		"nesting":        {func(l *check.Limits) { l.Nesting = 39 }, after(base, nested...), "39 deep"},
		"mark names": {func(l *check.Limits) { l.MarkNames = 4 },
			after(base, times(5, func(i uint32) op { return mark(first(1), root, fmt.Append(nil, i)) })...), "4 different"},
	} {
		t.Run(name, func(t *testing.T) {
			over := change.Encode(c.draft)
			must(addAll(check.Plain, []*change.Change{base, over}))

			limits := check.DefaultLimits
			c.lower(&limits)
			doc := check.New(check.Plain, limits)
			must(doc.Replay(base))
			_, err := doc.Add(over)
			wantRefusal(t, err, change.ErrLimit, c.cause)
			if _, err := doc.Replay(over); err != nil {
				t.Errorf("replay: %v", err)
			}
		})
	}
}

func TestOneChangeCannotTakeTheIndexFarPastItsMemory(t *testing.T) {
	limits := check.DefaultLimits
	limits.Memory = 100_000
	doc := check.New(check.Plain, limits)
	_, err := doc.Add(opening(times(20_000, func(i uint32) op { return set(root, fmt.Sprint(i)) })...))
	wantRefusal(t, err, change.ErrLimit, "memory")
}

// Each edit of the past skips the numbers of all the ops that were written since.
func TestManyEditsAtTheSameOldHeadsAreAccepted(t *testing.T) {
	changes := []*change.Change{opening(set(root, "n"))}
	for i := range uint64(120) {
		edit := after(changes[0], set(root, "n", first(1)))
		edit.Actor, edit.StartOp = fmt.Append(nil, i), 250_000+i
		changes = append(changes, change.Encode(edit))
	}
	if _, err := addAll(check.Plain, changes); err != nil {
		t.Error(err)
	}
}

func TestRefusedChangeUsesUpNothing(t *testing.T) {
	base := opening(create(root, "text", change.MakeText))
	limits := check.DefaultLimits
	limits.MarkNames, limits.DocumentOps = 1, 3
	doc := check.New(check.Plain, limits)
	must(doc.Add(base))
	bad := after(base, mark(first(1), root, []byte("old")), set(own(9), "k"))
	good := after(base, mark(first(1), root, []byte("new")), mark(first(1), own(2), nil))
	wantRefusedWithoutTrace(t, doc, bad, good, change.ErrInvalid, "no object")
}

// paste is one change that makes a text of n letters.
func paste(n int) *change.Change {
	ops := times(n+1, func(i uint32) op { return insert(own(1), own(i)) })
	ops[0], ops[1].Element = create(root, "text", change.MakeText), root
	return opening(ops...)
}

func TestHugePasteIsAcceptedAndHeldAsOneRun(t *testing.T) {
	if size := must(addAll(check.Plain, []*change.Change{paste(2_300_000)})).Size(); size > 1000 {
		t.Errorf("it takes %d bytes", size)
	}
}

var message = graphcore.Message{Author: "ana", Clock: 1, SentAt: 1, Text: "I think that we should ship on Friday."}.Entry()

// chat is a room of n messages. Each writer posts perActor of them, and then the
// next takes over, as after a page load.
func chat(n, perActor int) []*change.Change {
	changes := []*change.Change{roomRoot()}
	for i := range n {
		last := changes[i]
		d := after(last, insert(rival(4), first(uint32(last.MaxOp()))))
		d.Actor, d.Seq, d.Others[1] = fmt.Appendf(nil, "%016d", i/perActor), uint64(i%perActor+1), changes[0].Actor
		d.Ops[0].Value = change.StringValue(message.Text)
		if i == 0 {
			d.Ops[0].Element = root
		}
		changes = append(changes, change.Encode(d))
	}
	return changes
}

func TestRoomOfManyActorsTakesALongOfflineBranch(t *testing.T) {
	changes := chat(5000, 1)
	offline := room.New()
	for _, c := range changes[:100] {
		must(offline.Apply(c))
	}
	for range 1000 {
		changes = append(changes, must(offline.Write(message))...)
	}
	doc, err := addAll(check.Room, changes)
	if err != nil {
		t.Fatal(err)
	}
	if each := doc.Size() / len(changes); each > 250 {
		t.Errorf("%d bytes a change", each)
	}
}
