package agent

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// startAgent runs an agent against a real server until the test ends or stop is called.
func startAgent(t testing.TB, server api.Client, model *llm.Model) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := Run(ctx, Config{Server: server, Model: model, Quiet: 10 * time.Millisecond, LongestWait: 20 * time.Millisecond}); err != nil {
			t.Error(err)
		}
	})
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

// member is someone in a room on a real server.
type member struct {
	t    testing.TB
	id   docid.ID
	room *peer.Room

	mu       sync.Mutex
	view     *graphcore.View
	statuses []Status
	// read holds, by kind and message, when each reading arrived.
	read map[graphcore.ReadingKind]map[string][]time.Time
}

func connect(t testing.TB, client api.Client) *peer.Peer {
	p := peer.Connect(client, peer.Options{})
	t.Cleanup(p.Close)
	return p
}

func join(t testing.TB, p *peer.Peer, id docid.ID) *member {
	m := &member{t: t, id: id, view: graphcore.NewView(), read: map[graphcore.ReadingKind]map[string][]time.Time{}}
	var err error
	m.room, err = p.OpenRoom(syncdtest.Context(t), id, peer.RoomEvents{Entries: m.hear, Ephemeral: func(sender string, data []byte) {
		var status Status
		if strings.HasPrefix(sender, wire.AgentPrefix) && cbor.Unmarshal(data, &status) == nil {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.statuses = append(m.statuses, status)
		}
	}})
	must(t, err)
	return m
}

func joinNew(t testing.TB, server *syncdtest.Server) *member {
	access := server.NewRoom("Release")
	return join(t, connect(t, server.As(access.Tokens.Edit)), access.ID)
}

func (m *member) hear(entries []graphcore.Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.view.Add(entries...)
	for _, entry := range entries {
		if entry.Section != graphcore.SectionReadings {
			continue
		}
		reading := readingOf(m.t, entry)
		if m.read[reading.Kind] == nil {
			m.read[reading.Kind] = map[string][]time.Time{}
		}
		for _, id := range reading.Messages {
			m.read[reading.Kind][id] = append(m.read[reading.Kind][id], time.Now())
		}
	}
}

func (m *member) chat(count int) {
	m.mu.Lock()
	entries := chat(m.t, m.view, count)
	m.mu.Unlock()
	must(m.t, m.room.Post(entries...))
}

func (m *member) await(what string, holds func() bool) {
	m.t.Helper()
	syncdtest.Eventually(m.t, what, func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return holds()
	})
}

// awaitReadOnce waits until each message has a reading of a kind, and checks that none has two.
func (m *member) awaitReadOnce(kind graphcore.ReadingKind) {
	m.t.Helper()
	doubled := 0
	m.await("every message has a "+string(kind)+" reading", func() bool {
		if len(m.read[kind]) < m.view.Len() {
			return false
		}
		for _, readings := range m.read[kind] {
			doubled += len(readings) - 1
		}
		return true
	})
	want(m.t, "doubled readings", doubled, 0)
}

func report(t testing.TB, server api.Client) (r api.Report) {
	must(t, server.Call(t.Context(), http.MethodGet, api.ReportPath, nil, &r))
	return r
}

func TestTheAgentJoinsARoomReadsItAndSumsItUp(t *testing.T) {
	t.Parallel()
	server := syncdtest.Start(t)
	startAgent(t, server.Client, modelOn(t, &llmtest.Groq{}))
	m := joinNew(t, server)
	m.await("the agent is in the roster before anyone speaks", func() bool {
		_ = m.room.Broadcast(map[string]string{"kind": "hello"})
		return slices.Contains(m.statuses, Status{Kind: "agent", Reader: "Groq", Model: llm.DefaultModel, State: Idle})
	})
	m.chat(3)
	m.awaitReadOnce(graphcore.KindProvisional)
	m.awaitReadOnce(graphcore.KindModel)
	must(t, m.room.Post(review(t, graphcore.NewView(), graphcore.Review{Action: graphcore.ActionClose})))
	m.await("the synthesis arrives", func() bool { return m.view.Summary() != "" })
	syncdtest.Eventually(t, "the report has it all", func() bool {
		r := report(t, server.Client)
		return r.Builtin.Deltas == 3 && r.Model.NonEmptyShare == 1 && r.Tokens > 0 && r.Backlog == 0
	})
}

func TestTheAgentReadsWhatWasSaidWhileItOrTheServerWasAway(t *testing.T) {
	t.Parallel()
	server := syncdtest.Start(t)
	m := joinNew(t, server)
	m.chat(2 * chunk)
	must(t, m.room.Saved(syncdtest.Context(t)))
	m.room.Close()
	server.Restart()

	startAgent(t, server.Client, nil)
	syncdtest.Eventually(t, "the room is read with nobody in it", func() bool { return report(t, server.Client).Builtin.Deltas == 2*chunk })
	m = join(t, connect(t, server.Client), m.id)
	server.Stop()
	m.chat(2)
	server.Restart()
	m.awaitReadOnce(graphcore.KindBuiltin)
}

func TestStoppingTheAgentAtAnyPointLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	server := syncdtest.Start(t)
	m := joinNew(t, server)
	model := modelOn(t, &llmtest.Groq{Latency: 5 * time.Millisecond})
	random := rand.New(rand.NewPCG(4, 2))
	for range 15 {
		stop := startAgent(t, server.Client, model)
		for range 3 {
			m.chat(1 + random.IntN(2))
			time.Sleep(time.Duration(random.IntN(25)) * time.Millisecond) // the point at which it stops
		}
		stop()
	}
	startAgent(t, server.Client, model)
	m.await("every message is read", func() bool { return m.view.PendingCount(graphcore.KindModel) == 0 })

	// A reading may be stored twice if its agent stops as it is saved. It counts once.
	m.mu.Lock()
	defer m.mu.Unlock()
	claims := slices.DeleteFunc(m.view.Nodes(), func(n *graphcore.ViewNode) bool { return n.Type != graphcore.Claim || len(n.Sources) != 1 })
	want(t, "claims with one source", len(claims), m.view.Len())
}

func TestTwoAgentsShareTheRoomsAndOneTakesOverFromTheOther(t *testing.T) {
	t.Parallel()
	server := syncdtest.Start(t)
	first, second := &llmtest.Groq{}, &llmtest.Groq{}
	stopFirst := startAgent(t, server.Client, modelOn(t, first))
	startAgent(t, server.Client, modelOn(t, second))
	syncdtest.Eventually(t, "both poll", func() bool { return report(t, server.Client).Agents == 2 })
	var members []*member
	for len(members) < 4 || len(first.Calls()) == 0 || len(second.Calls()) == 0 {
		m := joinNew(t, server)
		m.chat(3)
		m.awaitReadOnce(graphcore.KindModel)
		members = append(members, m)
	}
	paid := 0
	for _, call := range slices.Concat(first.Calls(), second.Calls()) {
		paid += len(call.Data.New)
	}
	want(t, "messages paid for", paid, 3*len(members))
	stopFirst()
	for _, m := range members {
		m.chat(1)
		m.awaitReadOnce(graphcore.KindModel)
	}
}

func TestRoomsThatWereGivenBackDuringAnOutageAreReadAfterIt(t *testing.T) {
	t.Parallel()
	server := syncdtest.Start(t)
	people := connect(t, server.Client)
	const rooms = maxBacklogs + 4
	for range rooms {
		m := join(t, people, server.NewRoom("Release").ID)
		m.chat(1)
		must(t, m.room.Saved(syncdtest.Context(t)))
		m.room.Close()
	}
	server.Restart() // forgets that the rooms were live
	stop := startAgent(t, server.Client, modelOn(t, &llmtest.Groq{}, func(s *llm.Settings) { s.GroqKey = "wrong" }))
	syncdtest.Eventually(t, "the rooms beyond the limit are given back", func() bool {
		r := report(t, server.Client)
		return r.Builtin.Deltas == rooms && r.WaitingRooms == rooms-maxBacklogs && r.Backlog == maxBacklogs
	})
	stop()
	startAgent(t, server.Client, modelOn(t, &llmtest.Groq{}))
	syncdtest.Eventually(t, "the model has read them all", func() bool { return report(t, server.Client).Model.Deltas == rooms })
}

func TestADeletedRoomDoesNotDisturbTheOthers(t *testing.T) {
	t.Parallel()
	server := syncdtest.Start(t)
	startAgent(t, server.Client, nil)
	doomed, kept := joinNew(t, server), joinNew(t, server)
	doomed.chat(1)
	doomed.awaitReadOnce(graphcore.KindBuiltin)
	doomed.chat(bulkSize)
	must(t, server.Client.DeleteRoom(t.Context(), doomed.id))
	kept.chat(2)
	kept.awaitReadOnce(graphcore.KindBuiltin)
}

func TestAnAgentWithTheWrongKeySaysSoAndStops(t *testing.T) {
	t.Parallel()
	server := syncdtest.Start(t)
	for _, token := range []string{"wrong", server.NewRoom("Release").Tokens.Owner} {
		err := Run(syncdtest.Context(t), Config{Server: server.As(token)})
		want(t, fmt.Sprint("error ", err), err != nil && strings.Contains(err.Error(), "SYNAPSE_KEY"), true)
	}
}
