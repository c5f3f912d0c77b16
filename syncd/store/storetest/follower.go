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
	records []store.Batch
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
	if n := len(f.records); f.lost != nil || r.Position == 0 || n > 0 && r.Position <= f.records[n-1].Position {
		f.t.Errorf("position %d came out of order (lost: %v)", r.Position, f.lost)
	}
	f.records = append(f.records, r)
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

// Records returns what has been stored so far, and why the log was lost, if it was.
func (f *Follower) Records() ([]store.Batch, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clip(f.records), f.lost
}

// Settle waits for n records in all, or for the loss of the log.
func (f *Follower) Settle(n int) (records []store.Batch, lost error) {
	f.t.Helper()
	Eventually(f.t, "the records are stored", func() bool {
		records, lost = f.Records()
		return len(records) >= n || lost != nil
	})
	return records, lost
}

// Await waits for n records in all.
func (f *Follower) Await(n int) []store.Batch {
	f.t.Helper()
	records, lost := f.Settle(n)
	Must(f.t, lost)
	return records
}

// AwaitLoss waits for the log to be lost, and says why it was.
func (f *Follower) AwaitLoss() error {
	f.t.Helper()
	_, lost := f.Settle(math.MaxInt)
	return lost
}

// Post appends a record for each text, without waiting.
func (f *Follower) Post(texts ...string) {
	for _, text := range texts {
		f.Append([][]byte{[]byte(text)})
	}
}

// Write stores a record for each text.
func Write(t testing.TB, s store.Store, doc docid.ID, texts ...string) {
	t.Helper()
	f := Follow(t, s, doc)
	defer f.Close()
	before := len(f.Await(0))
	f.Post(texts...)
	f.Await(before + len(texts))
}

// Texts lists the changes of records.
func Texts(records []store.Batch) (texts []string) {
	for _, r := range records {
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

func readRange(t testing.TB, s store.Store, doc docid.ID, from, last store.Position) (records []store.Batch) {
	t.Helper()
	Must(t, s.Read(t.Context(), doc, from, last, func(r store.Batch) error {
		records = append(records, r)
		return nil
	}))
	return records
}

// Equal fails the test unless got and want hold the same items in the same order.
func Equal[Item comparable](t testing.TB, got []Item, want ...Item) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %d items, %.40v; want %d, %.40v", len(got), got[:min(len(got), 20)], len(want), want[:min(len(want), 20)])
	}
}
