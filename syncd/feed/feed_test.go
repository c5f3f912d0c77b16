package feed

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a store that any number of feeds share, as a cluster's nodes do.
type site struct {
	store.Store
	t       testing.TB
	catalog *catalog.Catalog
	writes  atomic.Int32 // of marks
}

func newSite(t testing.TB) *site {
	engine, err := badgerstore.Open(t.TempDir(), badgerstore.Options{Logger: zap.NewNop()})
	check(t, err)
	t.Cleanup(func() { check(t, engine.Close()) })
	rooms, err := catalog.Open(t.Context(), engine, "key")
	check(t, err)
	t.Cleanup(rooms.Close)
	return &site{Store: engine, t: t, catalog: rooms}
}

func (s *site) Swap(ctx context.Context, key string, data []byte, revision uint64) (uint64, error) {
	s.writes.Add(1)
	return s.Store.Swap(ctx, key, data, revision)
}

func (s *site) node() *Feed {
	f, err := New(s.t.Context(), s, s.catalog, zap.NewNop())
	check(s.t, err)
	s.t.Cleanup(f.Close)
	return f
}

// testRoom is a room's log, with a chain of changes in it.
type testRoom struct {
	id     docid.ID
	log    store.Log
	stored chan store.Position
	last   *change.Change
}

func (r *testRoom) Stored(batch store.Batch) { r.stored <- batch.Position }
func (r *testRoom) Lost(error)               {}

func (s *site) room(node *Feed) *testRoom {
	r := &testRoom{id: docid.NewRoom(), stored: make(chan store.Position, 1)}
	_, err := s.catalog.AddRoom(s.t.Context(), r.id, "Title", "en", func() error { return nil })
	check(s.t, err)
	r.log, err = s.Follow(s.t.Context(), r.id, r, func([]byte) {})
	check(s.t, err)
	s.t.Cleanup(r.log.Close)
	r.write(node)
	return r
}

// write stores a change, and tells node unless that is nil.
func (r *testRoom) write(node *Feed) {
	draft := change.Draft{Actor: []byte("a"), Seq: 1, StartOp: 1}
	if r.last != nil {
		draft.Seq, draft.Deps = r.last.Seq+1, []change.Hash{r.last.Hash}
	}
	r.last = change.Encode(draft)
	r.log.Append([][]byte{r.last.Raw})
	if position := <-r.stored; node != nil {
		node.Changed(r.id, position)
	}
}

// await polls until it has been granted count rooms.
func await(t testing.TB, f *Feed, p api.Poll, count int) (granted []api.Lease) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); len(granted) < count; {
		if time.Now().After(deadline) {
			t.Fatalf("%d of %d rooms were granted", len(granted), count)
		}
		p.Want = count - len(granted)
		leases, err := f.poll(t.Context(), p)
		check(t, err)
		for _, lease := range leases.Granted {
			granted, p.Held = append(granted, lease), append(p.Held, lease.Room)
		}
	}
	return granted
}

// offersNothing checks that, even after a scan, the next room granted is a new one.
func (s *site) offersNothing(f *Feed, p api.Poll) {
	s.t.Helper()
	check(s.t, f.scan(s.t.Context()))
	r := s.room(f)
	p.Want = maxGrants
	leases, err := f.poll(s.t.Context(), p)
	check(s.t, err)
	if len(leases.Granted) != 1 || leases.Granted[0].Room != r.id || len(leases.Lost) > 0 {
		s.t.Fatalf("want only %s, got %+v", r.id, leases)
	}
	r.release(s.t, f, p.Agent, leases.Granted[0], api.OutcomeRead)
}

func (r *testRoom) release(t testing.TB, f *Feed, agent string, lease api.Lease, outcome api.Outcome) {
	t.Helper()
	check(t, f.release(t.Context(), api.Release{Agent: agent, Lease: lease, Outcome: outcome, Heads: []string{r.last.Hash.String()}}))
}

var one, two = api.Poll{Agent: "one"}, api.Poll{Agent: "two"}

func TestARoomIsOfferedAgainOnlyOnceItHasGrown(t *testing.T) {
	s := newSite(t)
	f := s.node()
	r := s.room(f)
	for range 2 {
		lease := await(t, f, one, 1)[0]
		before := s.writes.Load()
		for range 5 {
			r.write(f)
		}
		r.release(t, f, "one", lease, api.OutcomeRead)
		if writes := s.writes.Load() - before; writes != 1 || lease.Room != r.id {
			t.Fatalf("%d marks were written for %+v", writes, lease)
		}
		s.offersNothing(f, one)
		r.write(f)
	}
}

func TestAMessageThatTheAgentNeverSawIsOfferedAgain(t *testing.T) {
	s := newSite(t)
	f := s.node()
	r := s.room(f)
	lease := await(t, f, one, 1)[0]
	seen := *r
	r.write(f)
	seen.release(t, f, "one", lease, api.OutcomeRead)
	if again := await(t, f, one, 1)[0]; again.Position <= lease.Position {
		t.Errorf("first %+v, then %+v", lease, again)
	}
}

func TestAJoinBringsTheAgentToARoomThatHasNotGrown(t *testing.T) {
	s := newSite(t)
	f, other := s.node(), s.node()
	r := s.room(f)
	r.release(t, f, "one", await(t, f, one, 1)[0], api.OutcomeRead)
	other.Joined(r.id)
	if lease := await(t, f, one, 1)[0]; lease.Room != r.id || !lease.Live {
		t.Errorf("%+v", lease)
	}
}

func TestAfterARestartOnlyUnreadRoomsAreOffered(t *testing.T) {
	s := newSite(t)
	f := s.node()
	read := s.room(f)
	read.release(t, f, "one", await(t, f, one, 1)[0], api.OutcomeRead)
	held := s.room(f)
	await(t, f, one, 1)
	f.Close()
	unannounced := s.room(nil)

	f = s.node()
	leases := await(t, f, two, 2)
	rooms := []docid.ID{leases[0].Room, leases[1].Room}
	if !slices.Contains(rooms, held.id) || !slices.Contains(rooms, unannounced.id) {
		t.Errorf("%+v", leases)
	}
	s.offersNothing(f, api.Poll{Agent: "two", Held: rooms})
}

func TestAGrantWhoseReplyWasLostIsMadeAgain(t *testing.T) {
	s := newSite(t)
	f := s.node()
	s.room(f)
	if first, second := await(t, f, one, 1)[0], await(t, f, one, 1)[0]; first.Room != second.Room {
		t.Errorf("%+v, then %+v", first, second)
	}
}

func TestAgentsOnDifferentNodesNeverHoldTheSameRoom(t *testing.T) {
	s := newSite(t)
	nodes := []*Feed{s.node(), s.node(), s.node()}
	const each = 8
	for range 2 * each {
		s.room(nodes[2])
	}
	var granted [2][]api.Lease
	var agents sync.WaitGroup
	for i, p := range []api.Poll{one, two} {
		agents.Go(func() { granted[i] = await(t, nodes[i], p, each) })
	}
	agents.Wait()
	rooms := map[docid.ID]bool{}
	for _, lease := range slices.Concat(granted[:]...) {
		rooms[lease.Room] = true
	}
	if len(rooms) != 2*each {
		t.Errorf("%d different rooms were granted", len(rooms))
	}
}

func TestAnAgentTakesOverFromOneThatDiedOrLeft(t *testing.T) {
	for _, leaves := range []bool{false, true} {
		s := newSite(t)
		first, second := s.node(), s.node()
		r := s.room(first)
		lease := await(t, first, one, 1)[0]
		holding := api.Poll{Agent: "one", Held: []docid.ID{r.id}}
		s.offersNothing(second, two)

		if leaves {
			_, err := first.poll(t.Context(), api.Poll{Agent: "one", Leaving: true})
			check(t, err)
		} else {
			second.mu.Lock()
			second.agents["one"] = agent{until: time.Now()}
			second.mu.Unlock()
		}
		if taken := await(t, second, two, 1)[0]; taken.Room != r.id {
			t.Fatalf("%+v", taken)
		}
		r.release(t, first, "one", lease, api.OutcomeRead)
		leases, err := first.poll(t.Context(), holding)
		check(t, err)
		if !slices.Equal(leases.Lost, holding.Held) {
			t.Errorf("the first agent was announced %+v", leases)
		}
		s.offersNothing(second, api.Poll{Agent: "two", Held: holding.Held})
	}
}

func TestAModelIsOfferedRoomsThatAreOwedOrWereUsedLately(t *testing.T) {
	s := newSite(t)
	f := s.node()
	leave := func(outcome api.Outcome) docid.ID {
		r := s.room(f)
		r.release(t, f, "one", await(t, f, one, 1)[0], outcome)
		return r.id
	}
	leave(api.OutcomeRead)
	recent, old := leave(api.OutcomeBuiltin), leave(api.OutcomeBuiltin)
	m, err := f.load(t.Context(), old)
	check(t, err)
	m.At -= improvableFor.Milliseconds()
	check(t, f.save(t.Context(), old, m))
	s.offersNothing(f, api.Poll{Agent: "one", WantBacklog: 9})
	owed := leave(api.OutcomeOwed)
	s.offersNothing(f, api.Poll{Agent: "two", Model: true})

	model := api.Poll{Agent: "two", Model: true, WantBacklog: 9}
	leases := await(t, f, model, 2)
	if model.Held = []docid.ID{leases[0].Room, leases[1].Room}; !slices.Contains(model.Held, recent) || !slices.Contains(model.Held, owed) || !leases[0].Backlog {
		t.Errorf("%+v", leases)
	}
	s.offersNothing(f, model)
}

func TestWithNoAgentHintsExpireAndTheNextAgentStillGetsEveryRoom(t *testing.T) {
	s := newSite(t)
	f := s.node()
	// An agent has polled, so the next scan is minutes away.
	first := s.room(nil)
	first.release(t, f, "early", await(t, f, api.Poll{Agent: "early"}, 1)[0], api.OutcomeRead)
	const rooms = 20
	for range rooms {
		f.Joined(s.room(f).id)
	}
	f.expire(time.Now().Add(2 * liveFor))
	f.mu.Lock()
	left := len(f.announced) + len(f.written) + len(f.joined) + len(f.noticed) + len(f.agents)
	f.mu.Unlock()
	if left > 0 {
		t.Errorf("%d hints are left", left)
	}
	await(t, f, api.Poll{Agent: "late"}, rooms)
}

func TestADeletedRoomLeavesNoMark(t *testing.T) {
	s := newSite(t)
	f := s.node()
	r := s.room(f)
	await(t, f, one, 1)
	check(t, s.catalog.DeleteRoom(t.Context(), r.id))
	for lost := 0; lost == 0; {
		check(t, f.scan(t.Context()))
		leases, err := f.poll(t.Context(), api.Poll{Agent: "one", Held: []docid.ID{r.id}})
		check(t, err)
		lost = len(leases.Lost)
	}
	marks, err := s.List(t.Context(), markPrefix)
	check(t, err)
	if len(marks) != 0 {
		t.Errorf("%d marks are left", len(marks))
	}
}

func serve(f *Feed, method, path string, body []byte) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	f.ServeHTTP(w, httptest.NewRequest(method, path, bytes.NewReader(body)))
	return w
}

func TestEveryNodeReportsTheFiguresOfAllAgents(t *testing.T) {
	s := newSite(t)
	nodes := []*Feed{s.node(), s.node()}
	for i, p := range []api.Poll{one, two} {
		p.Figures = api.Figures{Model: api.Deltas{Count: 2, NonEmpty: 1 + i}, Batches: 5, FailedBatches: i, Tokens: 100, Backlog: 3}
		for ms := range int64(50) {
			p.Figures.Model.LatenciesMs = append(p.Figures.Model.LatenciesMs, 2*ms+int64(i)+1)
		}
		body, err := json.Marshal(p)
		check(t, err)
		serve(nodes[i], http.MethodPost, api.PollPath, body)
	}
	want := api.Report{
		Agents: 2, Model: api.ExtractorReport{Deltas: 4, NonEmptyShare: 0.75, Timed: 100, P50Ms: 50, P95Ms: 95},
		Batches: 10, FailedShare: 0.1, Backlog: 6, Tokens: 200,
	}
	for _, node := range nodes {
		var got api.Report
		check(t, json.NewDecoder(serve(node, http.MethodGet, api.ReportPath, nil).Body).Decode(&got))
		if got != want {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestMalformedRequestsAreRefused(t *testing.T) {
	f := newSite(t).node()
	for _, path := range []string{api.PollPath, api.ReleasePath} {
		for _, body := range []string{"", "null", "[]", `{"agent":1}`, fmt.Sprintf(`{"agent":%q}`, strings.Repeat("a", maxRequest))} {
			if w := serve(f, http.MethodPost, path, []byte(body)); w.Code != http.StatusBadRequest {
				t.Errorf("%s with %.20q: %d", path, body, w.Code)
			}
		}
	}
}

func BenchmarkChanged(b *testing.B) {
	f := newSite(b).node()
	for b.Loop() {
		f.Changed("room", 1)
	}
}

func BenchmarkFirstScanOf10000ReadRooms(b *testing.B) {
	s := newSite(b)
	f := s.node()
	var writers sync.WaitGroup
	for range 200 {
		writers.Go(func() {
			for range 50 {
				room := s.room(nil).id
				end, err := s.End(b.Context(), room)
				check(b, err)
				check(b, f.save(b.Context(), room, mark{Read: end, Outcome: api.OutcomeRead}))
			}
		})
	}
	writers.Wait()
	for b.Loop() {
		check(b, s.node().scan(b.Context()))
	}
}
