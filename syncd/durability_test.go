package syncd_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// faults is the real store, which a test can make fail or wait.
type faults struct {
	store.Store
	full, failing atomic.Bool
	// While these are locked, loads, appends and reads wait.
	loading, appending, reading sync.RWMutex
	reads                       atomic.Int64 // It counts the reads that have begun.
}

func startFaulty(t *testing.T) (*syncdtest.Server, *faults) {
	f := new(faults)
	return syncdtest.Start(t, func(config *syncd.Config) { f.Store, config.Store = config.Store, f }), f
}

func (f *faults) Ready() error {
	if f.full.Load() {
		return store.ErrDiskFull
	}
	return f.Store.Ready()
}

func (f *faults) Follow(ctx context.Context, doc docid.ID, follower store.Follower, heard func([]byte)) (store.Log, error) {
	f.loading.RLock()
	defer f.loading.RUnlock()
	log, err := f.Store.Follow(ctx, doc, follower, heard)
	return faultyLog{log, f, follower}, err
}

func (f *faults) Read(ctx context.Context, doc docid.ID, from, last store.Position, visit func(store.Batch) error) error {
	f.reads.Add(1)
	f.reading.RLock()
	defer f.reading.RUnlock()
	return f.Store.Read(ctx, doc, from, last, visit)
}

type faultyLog struct {
	store.Log
	*faults
	follower store.Follower
}

func (l faultyLog) Close() { l.Log.Close() }

func (l faultyLog) Append(changes [][]byte) {
	if l.failing.Load() {
		l.follower.Lost(errors.New("input/output error"))
		return
	}
	go func() {
		l.appending.RLock()
		defer l.appending.RUnlock()
		l.Log.Append(changes)
	}()
}

func TestNothingIsAcknowledgedOrRelayedBeforeItIsStored(t *testing.T) {
	s, f := startFaulty(t)
	r := s.NewRoom("Lunch")
	ana, ben := s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, r.Tokens.Edit)
	f.appending.Lock()
	c := ana.Compose("Soup")
	ana.Offer(r.ID, c)
	ana.Quiet()
	ben.Quiet()
	if n := s.CountChanges(r.ID); n != 1 {
		t.Errorf("a late joiner got %d changes", n)
	}
	f.appending.Unlock()
	if !slices.Contains(ana.Message().Heads, c.Hash) || len(ben.Changes()) != 1 {
		t.Error("the stored change was not announced")
	}
}

func TestAFailedWriteIsNeverAcknowledgedAndCanBeSentAgain(t *testing.T) {
	s, f := startFaulty(t)
	r := s.NewRoom("Lunch")
	ana := s.Enter(r.ID, r.Tokens.Edit)
	f.failing.Store(true)
	c := ana.Compose("Soup")
	ana.Offer(r.ID, c)
	if refusal := ana.Expect(wire.TypeError).Refusal(); refusal.Code != wire.CodeStorage || refusal.Permanent() {
		t.Errorf("refused with %+v", refusal)
	}
	f.failing.Store(false)
	if n := s.CountChanges(r.ID); n != 1 {
		t.Errorf("%d changes after the failure", n)
	}
	syncdtest.Join(t, s.As(r.Tokens.Edit)).Save(r.ID, c)
}

func TestALostRoomKeepsItsIDThroughAFailedImport(t *testing.T) {
	old := syncdtest.Start(t)
	r := old.NewRoom("Lunch")
	saved := must(old.As(r.Tokens.View).Export(t.Context(), r.ID, url.Values{"format": {"automerge"}}))

	s, f := startFaulty(t)
	f.failing.Store(true)
	if _, err := s.Client.Import(t.Context(), bytes.NewReader(saved), nil); err == nil {
		t.Fatal("an import that was not stored succeeded")
	}
	f.failing.Store(false)
	if again := must(s.Client.Import(t.Context(), bytes.NewReader(saved), nil)); again.ID != r.ID {
		t.Errorf("room %s came back as %s", r.ID, again.ID)
	}
}

func TestAFullDiskRefusesWritesSaysSoAndRecovers(t *testing.T) {
	s, f := startFaulty(t)
	r := s.NewRoom("Lunch")
	ana, ben := s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, r.Tokens.View)
	f.full.Store(true)
	c := ana.Compose("Soup")
	ana.Offer(r.ID, c)
	if refusal := ana.Refused(wire.CodeStorage); !strings.Contains(refusal.Message, "disk") {
		t.Errorf("refused with %q", refusal.Message)
	}
	ready, create := status(t, s.Client, "GET", "/readyz", nil), status(t, s.Client, "POST", "/api/rooms", api.NewRoom{Title: "Tea"})
	if ready != http.StatusServiceUnavailable || create != http.StatusInsufficientStorage {
		t.Errorf("readiness is %d, and a new room gets %d", ready, create)
	}
	must(s.Client.Export(t.Context(), r.ID, nil))
	f.full.Store(false)
	syncdtest.Join(t, s.As(r.Tokens.Edit)).Save(r.ID, c)
	if len(ben.Changes()) != 1 {
		t.Error("the reader, who stayed connected, missed the change")
	}
}

func TestAColdRoomOnSlowStorageIsWaitedForAndHoldsUpNoOther(t *testing.T) {
	s, f := startFaulty(t)
	cold, warm := s.NewRoom("Cold"), s.NewRoom("Warm")
	s.Restart()
	ana := s.Enter(warm.ID, warm.Tokens.Edit)
	f.loading.Lock()
	ben := syncdtest.Join(t, s.As(cold.Tokens.Edit))
	ben.Send(wire.Frame{Type: wire.TypeRequest, DocumentID: cold.ID, Data: protocol.Message{}.Encode()})
	syncdtest.Eventually(t, "the room is loading", func() bool { return s.Metric("synapse_open_documents") == 2 })
	ana.Say("Soup")
	f.loading.Unlock()
	if n := len(ben.Changes()); n != 1 {
		t.Errorf("%d changes", n)
	}
}

func TestAStoppingServerAcknowledgesWhatItHasTaken(t *testing.T) {
	s, f := startFaulty(t)
	r := s.NewRoom("Lunch")
	ana := s.Enter(r.ID, r.Tokens.Edit)
	f.appending.Lock()
	c := ana.Compose("Last words")
	ana.Offer(r.ID, c)
	ana.Quiet()
	var stopping sync.WaitGroup
	stopping.Go(s.Stop)
	syncdtest.Eventually(t, "it is stopping", func() bool { return s.Logs.FilterMessage("stopping").Len() == 1 })
	f.appending.Unlock()
	if !slices.Contains(ana.Message().Heads, c.Hash) {
		t.Error("the change was not acknowledged")
	}
	ana.Expect("")
	stopping.Wait()
}

func TestAPeerThatReconnectsHealsADamagedRoom(t *testing.T) {
	s := syncdtest.Start(t)
	r, ctx := s.NewRoom("Lunch"), syncdtest.Context(t)
	p := peer.Connect(s.As(r.Tokens.Edit), peer.Options{})
	defer p.Close()
	copied := must(p.OpenRoom(ctx, r.ID, peer.RoomEvents{Entries: func([]graphcore.Entry) {}}))
	for _, text := range []string{"Soup", "to be damaged", "Salad"} {
		st.Must(t, errors.Join(copied.Post(graphcore.Message{Author: "ana", Text: text}.Entry()), copied.Saved(ctx)))
	}
	s.Stop()
	st.FlipBit(t, s.Dir, ".sst", "to be damaged")
	s.Restart()
	syncdtest.Eventually(t, "the room is whole", func() bool {
		export, _ := s.Client.Export(ctx, r.ID, url.Values{"format": {"json"}})
		return bytes.Contains(export, []byte("to be damaged")) && bytes.Contains(export, []byte("Salad"))
	})
}

func TestAnEditorRenamesTheListedRoomAndAViewerCannot(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	rename := func(token, title string) int {
		return status(t, s.As(token), "PATCH", "/api/rooms/"+string(r.ID), map[string]string{"title": title})
	}
	got := []int{rename(r.Tokens.Edit, " Dinner "), rename(r.Tokens.View, "Tea"), rename(r.Tokens.Owner, " ")}
	st.Equal(t, got, http.StatusOK, http.StatusForbidden, http.StatusBadRequest)
	var info api.RoomInfo
	st.Must(t, s.Client.Call(t.Context(), "GET", "/api/rooms/"+string(r.ID), nil, &info))
	st.Equal(t, []string{info.Title}, "Dinner")
}
