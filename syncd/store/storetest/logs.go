package storetest

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

func wantDocs(t *testing.T, s store.Store, want ...docid.ID) {
	t.Helper()
	docs, err := s.Docs(t.Context())
	Must(t, err)
	slices.Sort(docs)
	Equal(t, docs, want...)
}

func wantEnd(t *testing.T, s store.Store, doc docid.ID, want store.Position) {
	t.Helper()
	if end, err := s.End(t.Context(), doc); err != nil || end != want {
		t.Fatalf("%s ends at %d (%v), want %d", doc, end, err, want)
	}
}

func unwritten(t *testing.T, s *site) {
	Must(t, s.Ready())
	Equal(t, Texts(Follow(t, s, "a").Await(0)))
	Equal(t, Read(t, s, "a"))
	wantEnd(t, s, "a", 0)
	wantDocs(t, s)
	_, err := s.Snapshot(t.Context(), "a")
	WantError(t, err, store.ErrNotFound)
}

func inOrder(t *testing.T, s *site) {
	f := Follow(t, s, "a")
	f.Append([][]byte{[]byte("one"), {}, []byte("two")})
	f.Await(1)
	Write(t, s, "ab", "other")
	f.Post(Numbered("", 2000)...)
	want := append([]string{"one", "", "two"}, Numbered("", 2000)...)
	batches := f.Await(2001)
	Equal(t, Texts(batches), want...)

	s.restart()
	again, _ := Follow(t, s, "a").Batches()
	Equal(t, Texts(again), want...)
	if !slices.EqualFunc(batches, again, func(a, b store.Batch) bool { return a.Position == b.Position }) {
		t.Fatal("positions changed across a restart")
	}
	wantEnd(t, s, "a", batches[2000].Position)
	wantDocs(t, s, "a", "ab")
	Write(t, s, "a", "three")
	Equal(t, Read(t, s, "a"), append(want, "three")...)
}

func ranges(t *testing.T, s *site) {
	f := Follow(t, s, "a")
	texts := Numbered(Noise(9000), 100)
	f.Post(texts[:50]...)
	f.Await(50)
	Write(t, s, "b", "between")
	f.Post(texts[50:]...)
	batches := f.Await(100)
	for _, span := range [][2]int{{0, 0}, {0, 99}, {1, 2}, {49, 50}, {7, 83}, {99, 99}} {
		got := readRange(t, s, "a", batches[span[0]].Position, batches[span[1]].Position)
		Equal(t, Texts(got), texts[span[0]:span[1]+1]...)
	}
	end := batches[99].Position
	Equal(t, Texts(readRange(t, s, "a", end+1, end+1<<20)))
	Equal(t, Texts(readRange(t, s, "a", end, end-1)))
	stop := errors.New("stop")
	WantError(t, s.Read(t.Context(), "a", 0, end, func(store.Batch) error { return stop }), stop)
}

func oneOrder(t *testing.T, s *site) {
	writers := map[string]*Follower{"x": Follow(t, s, "a"), "y": Follow(t, s.another(), "a")}
	var writing sync.WaitGroup
	for name, f := range writers {
		writing.Go(func() { f.Post(Numbered(name, 300)...) })
	}
	writing.Wait()
	order := Texts(writers["x"].Await(600))
	Equal(t, Texts(writers["y"].Await(600)), order...)
	Equal(t, Read(t, s, "a"), order...)
	for name := range writers {
		own := slices.DeleteFunc(slices.Clone(order), func(text string) bool { return !strings.HasPrefix(text, name) })
		Equal(t, own, Numbered(name, 300)...)
	}
}

func midStream(t *testing.T, s *site) {
	writer, other := Follow(t, s, "a"), s.another()
	texts := Numbered("", 600)
	var joiners []*Follower
	for some := range slices.Chunk(texts, 30) {
		writer.Post(some...)
		joiners = append(joiners, Follow(t, other, "a"))
	}
	for _, f := range joiners {
		Equal(t, Texts(f.Await(len(texts))), texts...)
	}
}

func queuedAtClose(t *testing.T, s *site) {
	texts := append(Numbered("", 200), Noise(1<<20), "last")
	f := Follow(t, s, "a")
	f.Post(texts...)
	f.Close()
	s.restart()
	Equal(t, Read(t, s, "a"), texts...)
}

func largeBatches(t *testing.T, s *site) {
	f, other := Follow(t, s, "a"), Follow(t, s.another(), "a")
	// The sizes lie on both sides of the engines' limits.
	texts := []string{"first", Noise(127 << 10), Noise(129 << 10), Noise(9 << 20), "behind", Noise(1<<20 - 3)}
	f.Post(texts...)
	var many [][]byte
	for _, text := range Numbered(Noise(200), 8000) {
		many = append(many, []byte(text))
		texts = append(texts, text)
	}
	f.Append(many)
	batches := f.Await(7)
	Equal(t, Texts(batches), texts...)
	Equal(t, Texts(other.Await(7)), texts...)
	s.restart()
	Equal(t, Texts(readRange(t, s, "a", batches[3].Position, batches[3].Position)), texts[3])
	Equal(t, Texts(Follow(t, s, "a").Await(7)), texts...)
}

func snapshots(t *testing.T, s *site) {
	other := s.another()
	for _, size := range []int{10, 3 << 20, 200 << 10, 20} {
		Must(t, s.PutSnapshot(t.Context(), "a", []byte(Noise(size))))
		got, err := other.Snapshot(t.Context(), "a")
		Must(t, err)
		Equal(t, []string{string(got)}, Noise(size))
	}
	wantDocs(t, s)
}

func erase(t *testing.T, s *site) {
	ctx := t.Context()
	for _, doc := range []docid.ID{"a", "ab"} {
		Write(t, s, doc, "small", Noise(1<<20))
		Must(t, s.PutSnapshot(ctx, doc, []byte("snapshot")))
		_, err := s.Swap(ctx, store.LabelKey(doc), []byte("title"), 0)
		Must(t, err)
	}
	f := Follow(t, s.another(), "a")
	Must(t, s.Erase(ctx, "a"))
	WantError(t, f.AwaitLoss(), store.ErrErased)
	Must(t, s.Erase(ctx, "a"))
	Must(t, s.Erase(ctx, "neverWritten"))

	s.restart()
	_, err := TryFollow(t, s, "a")
	WantError(t, err, store.ErrErased)
	WantError(t, s.PutSnapshot(ctx, "a", []byte("late")), store.ErrErased)
	_, err = s.Snapshot(ctx, "a")
	WantError(t, err, store.ErrNotFound)
	_, err = s.Get(ctx, store.LabelKey("a"))
	WantError(t, err, store.ErrNotFound)
	Equal(t, Read(t, s, "a"))
	wantEnd(t, s, "a", 0)

	wantDocs(t, s, "ab")
	Equal(t, Read(t, s, "ab"), "small", Noise(1<<20))
	_, err = s.Snapshot(ctx, "ab")
	Must(t, err)
	_, err = s.Get(ctx, store.LabelKey("ab"))
	Must(t, err)
}

func eraseLog(t *testing.T, s *site) {
	ctx := t.Context()
	Write(t, s, "a", "small", Noise(1<<20))
	_, err := s.Swap(ctx, store.LabelKey("a"), []byte("title"), 0)
	Must(t, err)
	f := Follow(t, s.another(), "a")
	Must(t, s.EraseLog(ctx, "a"))
	WantError(t, f.AwaitLoss(), store.ErrErased)
	WantError(t, s.PutSnapshot(ctx, "a", []byte("late")), store.ErrErased)

	s.restart()
	Equal(t, Read(t, s, "a"))
	_, err = s.Get(ctx, store.LabelKey("a"))
	Must(t, err)
	Must(t, s.Erase(ctx, "a"))
	_, err = s.Get(ctx, store.LabelKey("a"))
	WantError(t, err, store.ErrNotFound)
}

func eraseUnderLoad(t *testing.T, s *site) {
	other := s.another()
	f, bystander := Follow(t, other, "a"), Follow(t, other, "b")
	f.Post(Noise(2 << 20))
	posted := 0
	erased := make(chan error, 1)
	go func() { erased <- s.Erase(t.Context(), "a") }()
	for len(erased) == 0 {
		f.Post("late")
		bystander.Post("unharmed")
		posted++
		bystander.Await(posted)
	}
	Must(t, <-erased)
	f.Post("later", Noise(1<<20))
	WantError(t, f.AwaitLoss(), store.ErrErased)
	Write(t, other, "b", "last")
	Must(t, other.Close())
	s.restart()
	Equal(t, Read(t, s, "a"))
	wantEnd(t, s, "a", 0)
	wantDocs(t, s, "b")
}

func broadcasts(t *testing.T, s *site) {
	if !s.shared {
		t.Skip("a single server has no other nodes")
	}
	other := s.another()
	sender, listener, stranger := Follow(t, s, "a"), Follow(t, other, "a"), Follow(t, other, "b")
	heard := func(f *Follower) []string {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.heard
	}
	Eventually(t, "the broadcast is heard", func() bool {
		sender.Broadcast([]byte("cursor"))
		return slices.Contains(heard(listener), "cursor")
	})
	Equal(t, heard(sender))
	Equal(t, heard(stranger))
}
