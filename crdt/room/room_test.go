package room_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/automerge/automerge-go"
	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var meta = graphcore.Room{Title: "Release date", Language: "en", CreatedAt: 1_800_000_000_000}

func newRoot() *change.Change { return must(room.Root([]byte("0123456789abcdef"), meta)) }

func join(changes ...*change.Change) (*room.Doc, []graphcore.Entry) {
	doc := room.New()
	var entries []graphcore.Entry
	for _, c := range changes {
		entries = append(entries, must(doc.Apply(c))...)
	}
	return doc, entries
}

func said(text string) graphcore.Entry {
	return graphcore.Entry{Section: graphcore.SectionMessages, Text: text}
}

// content is what a reader is left with: the lists' entries, and the last of each other.
func content(entries []graphcore.Entry) map[string]string {
	held := map[string]string{}
	for _, e := range entries {
		if e.Section == graphcore.SectionRoom || e.Section == graphcore.SectionMembers {
			held[string(e.Section)+e.Key] = e.Text
		} else {
			held[e.Text] = string(e.Section)
		}
	}
	return held
}

func contentByAutomerge(file []byte) map[string]string {
	doc := must(automerge.Load(file))
	held := map[string]string{"room": must(doc.Path("room").Get()).Str()}
	for id, text := range must(automerge.As[map[string]string](doc.Path("members").Get())) {
		held["members"+id] = text
	}
	for _, list := range []string{"messages", "readings", "reviews"} {
		for _, text := range must(automerge.As[[]string](doc.Path(list).Get())) {
			held[text] = list
		}
	}
	return held
}

func TestWritersSeeWhatAutomergeSees(t *testing.T) {
	root := newRoot()
	rapid.Check(t, func(t *rapid.T) {
		type writer struct {
			doc     *room.Doc
			entries []graphcore.Entry
			has     map[change.Hash]bool
		}
		log := []*change.Change{root}
		catchUp := func(w *writer, to int) {
			for _, c := range log[:to] {
				if !w.has[c.Hash] {
					w.entries, w.has[c.Hash] = append(w.entries, must(w.doc.Apply(c))...), true
				}
			}
		}
		writers := make([]*writer, 3)
		for i := range writers {
			writers[i] = &writer{doc: room.New(), has: map[change.Hash]bool{}}
		}
		places := []graphcore.Entry{
			{Section: "room"}, {Section: "members", Key: "ana"}, {Section: "members", Key: "room"},
			{Section: "messages"}, {Section: "readings"}, {Section: "reviews"},
		}
		for step := range rapid.IntRange(1, 25).Draw(t, "steps") {
			w := rapid.SampledFrom(writers).Draw(t, "writer")
			catchUp(w, rapid.IntRange(1, len(log)).Draw(t, "heard"))
			entries := rapid.SliceOfN(rapid.SampledFrom(places), 1, 4).Draw(t, "entries")
			for i := range entries {
				entries[i].Text = fmt.Sprint("é", step, i)
			}
			c := must(w.doc.Write(entries...))[0]
			log, w.entries, w.has[c.Hash] = append(log, c), append(w.entries, entries...), true
		}

		server := check.New(check.Room, check.DefaultLimits)
		for _, c := range log {
			must(server.Add(c))
		}
		want := contentByAutomerge(must(room.Save(log)))
		for _, w := range writers {
			catchUp(w, len(log))
			if got := content(w.entries); !maps.Equal(got, want) {
				t.Fatalf("a writer holds %v, and Automerge %v", got, want)
			}
			if heads := w.doc.Heads(); len(heads) != len(server.Graph().AppendHeads(nil)) || !slices.Equal(heads, writers[0].doc.Heads()) {
				t.Fatalf("a writer has the heads %v", heads)
			}
		}
	})
}

func TestLargeWriteIsSplitUnderTheLimitsAndKeepsItsOrder(t *testing.T) {
	root := newRoot()
	var texts []string
	var entries []graphcore.Entry
	for i := range 2500 {
		texts = append(texts, fmt.Sprint(i))
	}
	for _, text := range append(texts, slices.Repeat([]string{strings.Repeat("x", check.MaxEntrySize)}, 3)...) {
		entries = append(entries, said(text))
	}
	doc, _ := join(root)
	changes := append([]*change.Change{root}, must(doc.Write(entries...))...)

	limits := check.DefaultLimits
	limits.ChangeOps, limits.ChangeBytes = 1000, 2<<20
	server := check.New(check.Room, limits)
	for _, c := range changes {
		must(server.Add(c))
	}
	saved := must(automerge.Load(must(room.Save(changes))))
	if list := must(automerge.As[[]string](saved.Path("messages").Get())); len(list) != len(entries) || !slices.Equal(list[:len(texts)], texts) {
		t.Error("the list is not in the order written")
	}
}

func TestBadEntryWritesNothing(t *testing.T) {
	if _, err := room.New().Write(said("early")); err == nil {
		t.Error("wrote before the root")
	}
	root := newRoot()
	doc, _ := join(root)
	for name, bad := range map[string]graphcore.Entry{
		"too large":       said(strings.Repeat("x", check.MaxEntrySize+1)),
		"not UTF-8":       said("\xff"),
		"unknown section": {Section: "schema"},
		"no member id":    {Section: graphcore.SectionMembers},
		"__proto__":       {Section: graphcore.SectionMembers, Key: "__proto__"},
	} {
		if _, err := doc.Write(said("fine"), bad); err == nil || !slices.Equal(doc.Heads(), []change.Hash{root.Hash}) {
			t.Errorf("%s: %v, with heads %v", name, err, doc.Heads())
		}
	}
}

func TestPlainDocumentIsNoRoom(t *testing.T) {
	changes := must(room.Load(must(os.ReadFile("../testdata/bad-sync/base.automerge"))))
	if _, err := room.New().Apply(changes[0]); !errors.Is(err, change.ErrInvalid) {
		t.Errorf("as a first change: %v", err)
	}
	doc, _ := join(newRoot())
	if _, err := doc.Apply(changes[0]); !errors.Is(err, change.ErrInvalid) {
		t.Errorf("as a later change: %v", err)
	}
}

func TestDamagedInputIsRefusedWhole(t *testing.T) {
	root := newRoot()
	doc, _ := join(root)
	later := must(doc.Write(said("hello")))
	if _, err := room.Save(later); err == nil {
		t.Error("saved a change without its past")
	}
	file := must(room.Save([]*change.Change{root}))
	flipped := slices.Clone(file)
	flipped[len(file)/2] ^= 1
	spoiltTail := slices.Concat(file, later[0].Raw)
	spoiltTail[len(spoiltTail)-3] ^= 1
	for name, bad := range map[string][]byte{
		"empty": nil, "text": []byte("Ana: hello"), "cut": file[:len(file)-1], "flipped": flipped, "a spoilt last change": spoiltTail,
	} {
		if changes, err := room.Load(bad); err == nil {
			t.Errorf("%s: loaded %d changes", name, len(changes))
		}
	}
}

var rewrite = flag.Bool("write-fixture", false, "write the room file of the current schema")

// A fixture is never rewritten: every later release must open it.
func TestRoomFileOfSchema1Opens(t *testing.T) {
	want := []graphcore.Entry{
		meta.Entry(),
		{Section: "members", Key: "m1", Text: `{"name":"Ana"}`},
		{Section: "messages", Text: `{"author":"m1","clock":1800000001000,"sentAt":1800000001000,"text":"¿Viernes?"}`},
		{Section: "readings", Text: `{"extractor":"builtin","kind":"builtin","clock":1800000001001,"messages":[],"nodes":[],"edges":[]}`},
		{Section: "reviews", Text: `{"author":"m1","clock":1800000002000,"sentAt":1800000002000,"action":"close","seen":{}}`},
	}
	want[0].Text = `{"title":"Release date","language":"en","createdAt":1800000000000}`
	if *rewrite {
		doc, _ := join(newRoot())
		file := must(room.Save(append([]*change.Change{newRoot()}, must(doc.Write(want[1:]...))...)))
		must(0, os.WriteFile(fmt.Sprintf("testdata/schema-%d.automerge", graphcore.Schema), file, 0o644))
	}
	changes := must(room.Load(must(os.ReadFile("testdata/schema-1.automerge"))))
	server := check.New(check.Room, check.DefaultLimits)
	for _, c := range changes {
		must(server.Add(c))
	}
	if _, got := join(changes...); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// BenchmarkWrite compares one more message through Doc and through automerge-go.
func BenchmarkWrite(b *testing.B) {
	entry := said(`{"author":"m1","clock":1800000001000,"sentAt":1800000001000,"text":"Ship on Friday"}`)
	for _, earlier := range []int{100, 10_000} {
		changes := []*change.Change{newRoot()}
		doc, _ := join(changes...)
		for range earlier {
			changes = append(changes, must(doc.Write(entry))...)
		}
		file := must(room.Save(changes))

		b.Run(fmt.Sprint("Doc/", earlier), func(b *testing.B) {
			for b.Loop() {
				must(doc.Write(entry))
			}
		})
		b.Run(fmt.Sprint("automerge-go/", earlier), func(b *testing.B) {
			doc := must(automerge.Load(file))
			list := doc.Path("messages").List()
			for b.Loop() {
				must(0, list.Append(entry.Text))
				must(doc.Change(must(doc.Commit("")))).Save()
			}
		})
	}
}
