package agent

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/graphcore"
)

// stage is an agent without a server, for tests on synctest's clock.
type stage struct {
	*shared
	t *testing.T
}

func onStage(t *testing.T, groq *llmtest.Groq, play func(*testing.T, *stage), changes ...func(*llm.Settings)) {
	synctest.Test(t, func(t *testing.T) {
		play(t, &stage{t: t, shared: newShared(Config{
			Model: modelOn(t, groq, changes...), Quiet: DefaultQuiet, LongestWait: DefaultLongestWait, Logger: zap.NewNop(),
		})})
	})
}

// stageRoom is a room as its members see it, and as the agent has it open.
type stageRoom struct {
	t      *testing.T
	events peer.RoomEvents

	mu       sync.Mutex
	view     *graphcore.View
	readings []graphcore.Reading
	statuses []Status
	outcome  api.Outcome
}

// open leases a room to the agent, after fill has written its history.
func (s *stage) open(lease api.Lease, fill func(*graphcore.View) []graphcore.Entry) *stageRoom {
	session := newSession(s.shared, lease)
	r := &stageRoom{t: s.t, events: session.events(), view: graphcore.NewView()}
	if fill != nil {
		history := fill(r.view)
		r.view.Add(history...)
		r.events.Entries(history)
	}
	var running sync.WaitGroup
	running.Go(func() {
		outcome, _, _ := session.run(s.t.Context(), r)
		session.freeBacklogSlot()
		r.with(func() { r.outcome = outcome })
	})
	s.t.Cleanup(running.Wait)
	synctest.Wait()
	return r
}

func (s *stage) live() *stageRoom { return s.open(api.Lease{Live: true}, nil) }

func (s *stage) imported(messages int) *stageRoom {
	return s.open(api.Lease{}, func(view *graphcore.View) []graphcore.Entry { return chat(s.t, view, messages) })
}

func (r *stageRoom) with(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *stageRoom) Post(entries ...graphcore.Entry) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.view.Add(entries...)
	for _, entry := range entries {
		r.readings = append(r.readings, readingOf(r.t, entry))
	}
	return nil
}

func readingOf(t testing.TB, entry graphcore.Entry) (reading graphcore.Reading) {
	if err := json.Unmarshal([]byte(entry.Text), &reading); err != nil {
		t.Error(err)
	}
	return reading
}

func (r *stageRoom) Broadcast(value any) error {
	r.with(func() { r.statuses = append(r.statuses, value.(Status)) })
	return nil
}

func (r *stageRoom) Saved(ctx context.Context) error { return ctx.Err() }
func (r *stageRoom) Heads() []change.Hash            { return nil }
func (r *stageRoom) Done() <-chan struct{}           { return nil }
func (r *stageRoom) Err() error                      { return nil }

// send has a member write an entry, and lets the agent do what it does at once.
func (r *stageRoom) send(write func() graphcore.Entry) graphcore.Entry {
	var entry graphcore.Entry
	r.with(func() {
		entry = write()
		r.view.Add(entry)
	})
	r.events.Entries([]graphcore.Entry{entry})
	synctest.Wait()
	return entry
}

func (r *stageRoom) say(text string) string {
	return r.send(func() graphcore.Entry { return say(r.t, r.view, "ana", text) }).ID()
}

func (r *stageRoom) review(action graphcore.Review) {
	r.send(func() graphcore.Entry { return review(r.t, r.view, action) })
}

func (r *stageRoom) state(message string) (state graphcore.MessageState) {
	r.with(func() {
		m, _ := r.view.Message(message)
		state = m.State
	})
	return state
}

func (r *stageRoom) count(state graphcore.MessageState) (n int) {
	r.with(func() { n = states(r.view)[state] })
	return n
}

func (r *stageRoom) heard() (statuses []Status) {
	r.with(func() { statuses = slices.Clone(r.statuses) })
	return statuses
}

func (r *stageRoom) status() Status {
	heard := r.heard()
	return heard[len(heard)-1]
}

func (r *stageRoom) saw(state State) bool {
	return slices.ContainsFunc(r.heard(), func(s Status) bool { return s.State == state })
}

func (r *stageRoom) written() (readings []graphcore.Reading) {
	r.with(func() { readings = slices.Clone(r.readings) })
	return readings
}

func (r *stageRoom) nodes() (nodes []*graphcore.ViewNode) {
	r.with(func() { nodes = r.view.Nodes() })
	return nodes
}

func (r *stageRoom) summary() (text string) {
	r.with(func() { text = r.view.Summary() })
	return text
}

func (r *stageRoom) left() (outcome api.Outcome) {
	r.with(func() { outcome = r.outcome })
	return outcome
}

// pass moves the simulated clock on.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Fatalf("%s: got %v, want %v", what, got, wanted)
	}
}
