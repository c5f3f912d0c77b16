package storetest

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// Inbox collects texts from callbacks.
type Inbox struct {
	mu    sync.Mutex
	texts []string
}

// Add is safe for concurrent use.
func (i *Inbox) Add(text string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.texts = append(i.texts, text)
}

// Texts returns what has come so far.
func (i *Inbox) Texts() []string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Clip(i.texts)
}

// Await waits for text to come.
func (i *Inbox) Await(t testing.TB, text string) {
	t.Helper()
	Eventually(t, text+" is reported", func() bool { return slices.Contains(i.Texts(), text) })
}

func swaps(t *testing.T, s *site) {
	ctx := t.Context()
	_, err := s.Get(ctx, "k.a")
	WantError(t, err, store.ErrNotFound)
	_, err = s.Swap(ctx, "k.a", []byte("none"), 7)
	WantError(t, err, store.ErrConflict)
	first, err := s.Swap(ctx, "k.a", []byte("one"), 0)
	Must(t, err)
	_, err = s.Swap(ctx, "k.a", []byte("again"), 0)
	WantError(t, err, store.ErrConflict)
	second, err := s.Swap(ctx, "k.a", []byte("two"), first)
	Must(t, err)
	_, err = s.Swap(ctx, "k.a", []byte("stale"), first)
	WantError(t, err, store.ErrConflict)
	_, err = s.Swap(ctx, "k.a", make([]byte, store.MaxValueSize+1), second)
	WantError(t, err, store.ErrTooLarge)

	s.restart()
	if v, err := s.Get(ctx, "k.a"); err != nil || v.Key != "k.a" || string(v.Data) != "two" || v.Revision != second {
		t.Fatalf("got %+v, %v", v, err)
	}
	if third, err := s.Swap(ctx, "k.a", []byte("three"), second); err != nil || first >= second || second >= third {
		t.Fatalf("revisions went %d, %d, %d (%v)", first, second, third, err)
	}
	Must(t, s.Delete(ctx, "k.a"))
	Must(t, s.Delete(ctx, "k.unset"))
	_, err = s.Get(ctx, "k.a")
	WantError(t, err, store.ErrNotFound)
	_, err = s.Swap(ctx, "k.a", nil, second)
	WantError(t, err, store.ErrConflict)
	_, err = s.Swap(ctx, "k.a", nil, 0)
	Must(t, err)
	if v, err := s.Get(ctx, "k.a"); err != nil || len(v.Data) != 0 || v.Revision == second {
		t.Fatalf("got %+v, %v for an empty value", v, err)
	}
}

func counter(t *testing.T, s *site) {
	const rounds = 10
	other := s.another()
	nodes := []store.Store{s, s, other, other}
	var writers sync.WaitGroup
	for _, node := range nodes {
		writers.Go(func() {
			for done := 0; done < rounds; {
				v, err := node.Get(t.Context(), "count")
				if err == nil || errors.Is(err, store.ErrNotFound) {
					_, err = node.Swap(t.Context(), "count", append(v.Data, '|'), v.Revision)
				}
				if err == nil {
					done++
				} else if !errors.Is(err, store.ErrConflict) {
					t.Error(err)
					return
				}
			}
		})
	}
	writers.Wait()
	if v, err := s.Get(t.Context(), "count"); err != nil || len(v.Data) != rounds*len(nodes) {
		t.Fatalf("counted %d (%v)", len(v.Data), err)
	}
}

func prefixes(t *testing.T, s *site) {
	ctx := t.Context()
	set := func(key string) {
		_, err := s.Swap(ctx, key, []byte("="+key), 0)
		Must(t, err)
	}
	set("room.before")
	var seen Inbox
	Must(t, s.another().Watch(ctx, "room.", func(v store.Value) { seen.Add(v.Key + string(v.Data)) }))
	set("rooms.a")
	set("room.x.y")
	Must(t, s.Delete(ctx, "room.before"))
	set("room.a")
	seen.Await(t, "room.a=room.a")
	Equal(t, seen.Texts(), "room.x.y=room.x.y", "room.a=room.a")

	for prefix, want := range map[string][]string{"room.": {"room.a=room.a", "room.x.y=room.x.y"}, "none.": nil} {
		values, err := s.List(ctx, prefix)
		Must(t, err)
		var got []string
		for _, v := range values {
			got = append(got, v.Key+string(v.Data))
		}
		Equal(t, got, want...)
	}
}

func announcements(t *testing.T, s *site) {
	var here, there Inbox
	Must(t, s.Listen(t.Context(), "news", func(data []byte) { here.Add(string(data)) }))
	Must(t, s.another().Listen(t.Context(), "news", func(data []byte) { there.Add(string(data)) }))
	s.Announce("gossip", []byte("other topic"))
	s.Announce("news", []byte("hello"))
	for _, inbox := range []*Inbox{&here, &there} {
		inbox.Await(t, "hello")
		Equal(t, inbox.Texts(), "hello")
	}
}

func closed(t *testing.T, s *site) {
	f := Follow(t, s, "a")
	Must(t, s.Close())
	f.Post("too late")
	_, followed := TryFollow(t, s, "a")
	_, got := s.Get(t.Context(), "k")
	_, swapped := s.Swap(t.Context(), "k", nil, 0)
	if slices.Contains([]error{s.Ready(), followed, got, swapped, s.Erase(t.Context(), "a")}, nil) {
		t.Fatal("a call succeeded after Close")
	}
}
