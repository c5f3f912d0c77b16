package storetest

import (
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// patience is how long a test waits for what must happen. Only a failure uses it up.
const patience = 2 * time.Minute

// Eventually waits until condition holds.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for pause := 100 * time.Microsecond; !condition(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(pause)
	}
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Follower is a followed log that remembers what it was told.
type Follower struct {
	store.Log
	t testing.TB

	mu      sync.Mutex
	batches []store.Batch
	heard   []string
	lost    error
}

// Follow follows doc until the test ends.
func Follow(t testing.TB, s store.Store, doc docid.ID) *Follower {
	t.Helper()
	f, err := TryFollow(t, s, doc)
	Must(t, err)
	return f
}

// TryFollow is Follow for a store that may refuse.
func TryFollow(t testing.TB, s store.Store, doc docid.ID) (_ *Follower, err error) {
	f := &Follower{t: t}
	f.Log, err = s.Follow(t.Context(), doc, f, func(data []byte) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.heard = append(f.heard, string(data))
	})
	if err != nil {
		return nil, err
	}
	t.Cleanup(f.Close)
	return f, nil
}

// Stored implements store.Follower, and fails the test if calls are out of order.
func (f *Follower) Stored(r store.Batch) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if n := len(f.batches); f.lost != nil || r.Position == 0 || n > 0 && r.Position <= f.batches[n-1].Position {
		f.t.Errorf("position %d came out of order (lost: %v)", r.Position, f.lost)
	}
	f.batches = append(f.batches, r)
}

// Lost implements store.Follower.
func (f *Follower) Lost(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lost != nil {
		f.t.Errorf("lost twice: %v, then %v", f.lost, err)
	}
	f.lost = err
}

// Batches returns what has been stored so far, and why the log was lost, if it was.
func (f *Follower) Batches() ([]store.Batch, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clip(f.batches), f.lost
}

// AwaitOutcome waits for n batches in all, or for the loss of the log.
func (f *Follower) AwaitOutcome(n int) (batches []store.Batch, lost error) {
	f.t.Helper()
	Eventually(f.t, "the batches are stored", func() bool {
		batches, lost = f.Batches()
		return len(batches) >= n || lost != nil
	})
	return batches, lost
}

// Await waits for n batches in all.
func (f *Follower) Await(n int) []store.Batch {
	f.t.Helper()
	batches, lost := f.AwaitOutcome(n)
	Must(f.t, lost)
	return batches
}

// AwaitLoss waits for the log to be lost, and says why it was.
func (f *Follower) AwaitLoss() error {
	f.t.Helper()
	_, lost := f.AwaitOutcome(math.MaxInt)
	return lost
}

// Post appends a batch for each text, without waiting.
func (f *Follower) Post(texts ...string) {
	for _, text := range texts {
		f.Append([][]byte{[]byte(text)})
	}
}

// Write stores a batch for each text.
func Write(t testing.TB, s store.Store, doc docid.ID, texts ...string) {
	t.Helper()
	f := Follow(t, s, doc)
	defer f.Close()
	before := len(f.Await(0))
	f.Post(texts...)
	f.Await(before + len(texts))
}

// Texts lists the changes of batches.
func Texts(batches []store.Batch) (texts []string) {
	for _, r := range batches {
		for _, change := range r.Changes {
			texts = append(texts, string(change))
		}
	}
	return texts
}

// Read lists every change of a document.
func Read(t testing.TB, s store.Store, doc docid.ID) []string {
	t.Helper()
	return Texts(readRange(t, s, doc, 0, math.MaxUint64))
}

func readRange(t testing.TB, s store.Store, doc docid.ID, from, last store.Position) (batches []store.Batch) {
	t.Helper()
	Must(t, s.Read(t.Context(), doc, from, last, func(r store.Batch) error {
		batches = append(batches, r)
		return nil
	}))
	return batches
}

// Equal fails the test unless got and want hold the same items in the same order.
func Equal[Item comparable](t testing.TB, got []Item, want ...Item) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %d items, %.40v; want %d, %.40v", len(got), got[:min(len(got), 20)], len(want), want[:min(len(want), 20)])
	}
}
