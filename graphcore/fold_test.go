package graphcore_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

// everything is all that can be read from a view.
func everything(v *gc.View) string {
	text, _ := json.MarshalIndent([]any{
		v.Export(), v.Nodes(), v.Edges(), v.Outline(), v.Inbox("ana"), v.Inbox("ben"), v.NextClock(0),
		v.Pending(gc.KindProvisional, 0), v.Pending(gc.KindBuiltin, 0), v.Pending(gc.KindModel, 0),
		slices.Collect(v.SettledNodes()), v.ReviewedNodes(), v.ReviewedEdges(),
	}, "", " ")
	return string(text)
}

func fold(entries []gc.Entry) *gc.View {
	v := gc.NewView()
	v.Add(entries...)
	return v
}

// anyRoom draws a room of entries that collide, or one that people and an agent could have written, perhaps with a redaction.
func anyRoom(t *rapid.T) []gc.Entry {
	if rapid.Bool().Draw(t, "tangled") {
		return roomtest.Tangle(t)
	}
	r := roomtest.Lively(t)
	if rapid.Bool().Draw(t, "redacted") {
		return gc.Redact(r.Entries, []string{r.Cite(1).Message})
	}
	return r.Entries
}

// shuffled draws the entries in any order, some of them twice, in batches.
func shuffled(t *rapid.T, entries []gc.Entry) [][]gc.Entry {
	repeats := rapid.SliceOfN(rapid.SampledFrom(entries), 0, 5).Draw(t, "repeats")
	order := rapid.Permutation(slices.Concat(entries, repeats)).Draw(t, "order")
	return slices.Collect(slices.Chunk(order, rapid.IntRange(1, 6).Draw(t, "batch")))
}

func TestEntriesInAnyOrderOrTwiceGiveTheSameView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries := anyRoom(t)
		v := gc.NewView()
		for _, batch := range shuffled(t, entries) {
			v.Add(batch...)
			v.Pending(gc.KindModel, 1)
			holdsTogether(t, v)
		}
		equal(t, everything(v), everything(fold(entries)))
	})
}

// holdsTogether checks what must be true of any view.
func holdsTogether(t interface{ Fatalf(string, ...any) }, v *gc.View) {
	export := v.Export()
	checkQuotes := func(id string, sources []gc.ExportSource, addedBy []string) {
		if len(sources)+len(addedBy) == 0 {
			t.Fatalf("%s has no source", id)
		}
		for i, s := range sources {
			m := export.Messages[s.Turn-1]
			if m.ID != s.Message || s.Quote == "" && !strings.HasPrefix(id, "person-") && m.Text != "" && !m.Withdrawn || !strings.Contains(m.Text, s.Quote) || i > 0 && sources[i-1].Turn >= s.Turn {
				t.Fatalf("%s has the source %+v", id, s)
			}
		}
	}
	places := map[string]int{}
	for _, n := range export.Nodes {
		checkQuotes(n.ID, n.Sources, n.AddedBy)
		if places[n.ID] = 0; n.Type == gc.Person {
			places[n.ID] = 1
		}
	}
	for _, e := range export.Edges {
		checkQuotes(e.ID, e.Sources, e.AddedBy)
		_, from := places[e.From]
		if _, to := places[e.To]; !from || !to || e.From == e.To {
			t.Fatalf("the edge %+v dangles", e)
		}
	}
	for items := v.Outline(); len(items) > 0; items = append(items[1:], items[0].Children...) {
		if !items[0].Repeat {
			places[items[0].ID]++
		}
	}
	for id, count := range places {
		if count != 1 {
			t.Fatalf("%s has %d places in the outline", id, count)
		}
	}
}

// replica applies patches as the browser does.
type replica struct {
	Last     gc.Patch
	Messages []gc.PatchMessage
	Members  map[string]gc.ViewMember
	Reviews  map[string]gc.ViewReview
	Nodes    map[string]gc.PatchNode
	Edges    map[string]*gc.ViewEdge
	Outline  map[string]gc.OutlineItem
	Notices  map[string]gc.Notice
}

func change[T any](values map[string]T, changed gc.Changed[T], id func(T) string) map[string]T {
	after := map[string]T{}
	maps.Copy(after, values)
	for _, removed := range changed.Removed {
		delete(after, removed)
	}
	for _, value := range changed.Set {
		after[id(value)] = value
	}
	return after
}

func (r *replica) apply(p gc.Patch) {
	for _, m := range p.Messages {
		r.Messages = slices.DeleteFunc(r.Messages, func(old gc.PatchMessage) bool { return old.ID == m.ID })
		at := m.Turn - 1
		m.Turn = 0
		r.Messages = slices.Insert(r.Messages, at, m)
	}
	for i, n := range p.Nodes.Set {
		p.Nodes.Set[i].Sources, p.Nodes.Set[i].Kept = slices.Concat(r.Nodes[n.ID].Sources[:n.Kept], n.Sources), 0
	}
	r.Members = change(r.Members, gc.Changed[gc.ViewMember]{Set: p.Members}, func(m gc.ViewMember) string { return m.ID })
	r.Reviews = change(r.Reviews, gc.Changed[gc.ViewReview]{Set: p.Reviews}, func(r gc.ViewReview) string { return r.ID })
	r.Nodes = change(r.Nodes, p.Nodes, func(n gc.PatchNode) string { return n.ID })
	r.Edges = change(r.Edges, p.Edges, func(e *gc.ViewEdge) string { return e.ID })
	r.Outline = change(r.Outline, p.Outline, func(item gc.OutlineItem) string { return item.ID })
	r.Notices = change(r.Notices, p.Notices, func(n gc.Notice) string { return n.ID })
	r.Last = gc.Patch{Room: p.Room, Version: p.Version, Unread: p.Unread, Unlooked: p.Unlooked, Closed: p.Closed, Summary: p.Summary, Notes: cmp.Or(p.Notes, r.Last.Notes)}
}

func replicate(t *rapid.T, batches ...[]gc.Entry) string {
	v, patcher := gc.NewPatcher()
	var r replica
	for _, batch := range batches {
		v.Add(batch...)
		r.apply(patcher.Next())
	}
	equal(t, []int{len(r.Messages), len(r.Nodes), len(r.Edges), len(r.Outline)}, []int{v.Len(), len(v.Nodes()), len(v.Edges()), len(v.Outline())})
	for _, n := range v.Nodes() {
		worded := *n
		worded.Name = v.Wording(n)
		equal(t, r.Nodes[n.ID].ViewNode, worded)
	}
	text, _ := json.MarshalIndent(r, "", " ")
	return string(text)
}

func TestPatchesAddUpToTheViewFoldedAtOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries := anyRoom(t)
		equal(t, replicate(t, shuffled(t, entries)...), replicate(t, entries))
	})
}

func TestAPatchFollowsTheChangeAndNotTheRoom(t *testing.T) {
	patchSize := func(messages int) int {
		r := roomtest.Long(messages)
		v, patcher := gc.NewPatcher()
		v.Add(r.Entries...)
		patcher.Next()
		known := len(r.Entries)
		r.Round(9999)
		v.Add(r.Entries[known:]...)
		return len(patcher.Next().JSON())
	}
	if small, large := patchSize(20), patchSize(2000); large > small+100 {
		t.Errorf("the same ten messages make a patch of %d bytes in a small room and %d in a large one", small, large)
	}
}

func FuzzAdd(f *testing.F) {
	r := roomtest.Long(10)
	decision := r.State("Ana", gc.Decision, "ship it")
	r.Review("Ben", gc.Review{Action: gc.ActionAccept, Item: decision})
	r.Review("Ben", gc.Review{Action: gc.ActionAdd, Node: &gc.Node{Type: gc.Claim, Name: "more"}})
	r.Review("Ben", gc.Review{Action: gc.ActionLink, Edge: &gc.Edge{Type: gc.Contradicts, From: gc.NodeID(gc.Claim, "more"), To: decision}})
	for _, entry := range r.Entries {
		f.Add(entry.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var strange []gc.Entry
		for _, section := range []gc.Section{gc.SectionMembers, gc.SectionMessages, gc.SectionReadings, gc.SectionReviews} {
			strange = append(strange, gc.Entry{Section: section, Key: "Ana", Text: text})
		}
		v := fold(r.Entries[len(r.Entries)-5:])
		v.Nodes()
		v.Add(strange...)
		holdsTogether(t, v)
		equal(t, everything(v), everything(fold(slices.Concat(strange, r.Entries[len(r.Entries)-5:]))))
	})
}

func BenchmarkOpen10000Messages(b *testing.B) {
	entries := roomtest.Long(10_000).Entries
	b.ReportAllocs()
	for b.Loop() {
		v, patcher := gc.NewPatcher()
		v.Add(entries...)
		patcher.Next().JSON()
	}
}

// BenchmarkOneMoreMessage is what the agent asks of the view for each message.
func BenchmarkOneMoreMessage(b *testing.B) {
	for name, size := range map[string]int{"100": 100, "100000": 100_000} {
		b.Run(name, func(b *testing.B) {
			r := roomtest.Long(size)
			r.NewReading("bench", gc.KindBuiltin, 0, nil, gc.Proposal{}) // the first one indexes the names
			for b.Loop() {
				r.Say("Ana", "The budget is spent")
				turn := r.Pending(gc.KindBuiltin, 0)[0]
				budget, spent := gc.ProposedNode{Type: gc.Concept, Name: "budget", Message: turn.ID, Quote: "budget"}, claim(turn.Text, turn.ID)
				reading, _ := r.NewReading("bench", gc.KindBuiltin, 0, []string{turn.ID}, gc.Proposal{
					Nodes: []gc.ProposedNode{budget, spent}, Edges: []gc.ProposedEdge{edge(spent, gc.Elaborates, budget)},
				})
				r.Add(reading.Entry())
			}
		})
	}
}
