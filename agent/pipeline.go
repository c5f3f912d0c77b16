package agent

import (
	"context"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/graphcore"
)

const builtinName = "builtin"

const (
	// chunk is how many messages get their built-in readings in one write.
	chunk = 128
	// A message that arrives longer than freshFor after its send was imported or
	// written offline, and its reading is not timed.
	freshFor = time.Minute
	// Up to fewStale such messages are still read in a batch. More are a backlog.
	fewStale = 8
)

// pipeline reads one room, live or offline. It keeps no queue of its own: what
// is left to do is whatever the view lacks, so nothing is lost with it.
//
// First readings and looks, by the built-in extractor and by the model, may each
// have a goroutine of their own.
type pipeline struct {
	model *llm.Model // It is nil if there is none.
	// now gives the time for readings' clocks, in Unix ms.
	now func() int64
	// save returns once the entries are safe.
	save    func(context.Context, []graphcore.Entry) error
	figures *figures
	// inFlight hears when a request to the model starts and ends.
	inFlight func(bool)
	// lookTurn is held while the built-in look computes.
	lookTurn chan struct{}

	// The goroutine of the model's batches alone uses these.
	isolation       isolation
	summaryFailures int
	// The goroutine of the model's looks alone uses this.
	lookIsolation isolation

	mu      sync.Mutex
	view    *graphcore.View
	builtin builtinReader
	// reread has the model also read what has a final built-in reading, so long
	// as the room is open.
	reread bool
	// sent holds when each message that came live was sent, until its last reading.
	sent  map[string]int64
	looks lookState
	// summarized is what a synthesis was last written for, or found needless for.
	summarized occasion
}

func newPipeline(model *llm.Model, view *graphcore.View, figures *figures) *pipeline {
	return &pipeline{
		model: model, view: view, figures: figures, sent: map[string]int64{}, lookIsolation: isolation{whole: true}, lookTurn: make(chan struct{}, 1),
		looks: lookState{asked: view.LookAsked(), runEnd: map[graphcore.ReadingKind]int{}},
	}
}

// written is a reading that is in the view but may not be saved yet.
type written struct {
	entry graphcore.Entry
	kind  graphcore.ReadingKind
	empty bool
	sent  []int64
}

// builtinKind is the kind of this agent's built-in readings.
func (p *pipeline) builtinKind() graphcore.ReadingKind {
	if p.model != nil {
		return graphcore.KindProvisional
	}
	return graphcore.KindBuiltin
}

// modelKind names the model's queue. It needs p.mu.
func (p *pipeline) modelKind() graphcore.ReadingKind {
	if p.reread && !p.view.Closed() {
		return graphcore.KindModel
	}
	return graphcore.KindBuiltin
}

// work is what a room still needs.
type work struct {
	// builtin and model count the messages that lack that extractor's first reading.
	builtin, model int
	// byLook says that the model's look will stand for its first reading.
	byLook bool
	// look is the kind of look that is needed, if any, and unlooked counts the
	// messages that lack it. lookNow says not to wait for the room to go quiet,
	// and asked that a person waits.
	look           graphcore.ReadingKind
	unlooked       int
	lookNow, asked bool
	// builtinUnlooked counts the messages that lack any look, if one is needed.
	builtinUnlooked int
	// rewrite says that the synthesis would replace one that is out of date.
	synthesis, rewrite bool
	total              int // all the room's messages
}

func (w work) none() bool { return w.builtin == 0 && w.model == 0 && w.look == "" && !w.synthesis }

// batches reports whether the model has a batch to read.
func (w work) batches() bool { return w.model > 0 && !w.byLook }

// synthesisDue reports whether the synthesis is all that is left.
func (w work) synthesisDue() bool {
	return w.synthesis && w.builtin == 0 && w.model == 0 && w.look == ""
}

func (p *pipeline) work() work {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := work{builtin: p.view.PendingCount(p.builtinKind()), total: p.view.Len()}
	if p.model != nil {
		w.model = p.view.PendingCount(p.modelKind())
	}
	p.looks.backlog = w.model > 0 && (p.looks.backlog || w.model > maxBatch || w.model-len(p.sent) > fewStale)
	if kind := p.lookKind(); kind != "" && (p.looks.asked || p.view.UnlookedCount(kind) > 0) {
		w.look, w.unlooked, w.builtinUnlooked = kind, p.view.UnlookedCount(kind), p.view.UnlookedCount(graphcore.KindBuiltinLook)
		w.asked = p.looks.asked
		w.byLook = kind == graphcore.KindModelLook && (p.looks.backlog || p.view.Closed())
		w.lookNow = w.byLook || w.asked || p.looks.topicEnded || p.view.Closed() || w.unlooked >= topicTurns || p.continues(kind)
	}
	w.synthesis = p.view.Closed() && p.occasion() != p.summarized && p.view.Summary() == ""
	w.rewrite = p.view.Summarized()
	return w
}

// add takes in others' entries, and reports whether there may be new work. Once
// someone has visited the room, the model reads all that it has not.
func (p *pipeline) add(entries []graphcore.Entry, visited bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.view.Add(entries...)
	now := p.now()
	reviewed := false
	for _, entry := range entries {
		reviewed = reviewed || entry.Section == graphcore.SectionReviews
		if entry.Section != graphcore.SectionMessages {
			continue
		}
		m, _ := p.view.Message(entry.ID())
		if m.State == graphcore.StateUnread && now-m.SentAt < freshFor.Milliseconds() {
			p.sent[m.ID] = m.SentAt
			p.looks.topicEnded = p.looks.topicEnded || newTopic.MatchString(m.Text)
		}
	}
	p.looks.asked = p.looks.asked || reviewed && p.view.LookAsked()
	first := visited && !p.reread
	p.reread = p.reread || visited
	return first || len(entries) > 0
}

// warm spares the room's next message the wait for its context to be read.
func (p *pipeline) warm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.builtin.warm(p.view)
}

// outcome is how far the room has been read.
func (p *pipeline) outcome() api.Outcome {
	if !p.work().none() && p.model != nil {
		return api.OutcomeOwed
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.model == nil && !p.view.Closed() && p.view.PendingCount(graphcore.KindModel) > 0 {
		return api.OutcomeBuiltin
	}
	return api.OutcomeRead
}

// readBuiltin gives the next messages a built-in reading each. Commit the result.
func (p *pipeline) readBuiltin() []written {
	p.mu.Lock()
	defer p.mu.Unlock()
	var readings []written
	for _, turn := range p.view.Pending(p.builtinKind(), chunk) {
		readings = append(readings, p.write(builtinName, p.builtinKind(), []graphcore.Turn{turn}, p.builtin.read(p.view, turn)))
	}
	return readings
}

// write adds a reading to the view. It needs p.mu.
func (p *pipeline) write(extractor string, kind graphcore.ReadingKind, turns []graphcore.Turn, proposal graphcore.Proposal) written {
	reading, delta := p.view.NewReading(extractor, kind, p.now(), idsOf(turns), proposal)
	w := written{entry: entryThatFits(reading), kind: kind, empty: delta.Empty(), sent: p.takeSent(turns, kind != graphcore.KindProvisional)}
	p.view.Add(w.entry)
	return w
}

// takeSent returns when those of the turns that came live were sent, and forgets
// it if this is their last reading to be timed. It needs p.mu.
func (p *pipeline) takeSent(turns []graphcore.Turn, last bool) (times []int64) {
	for _, turn := range turns {
		if at, live := p.sent[turn.ID]; live {
			times = append(times, at)
		}
		if last {
			delete(p.sent, turn.ID)
		}
	}
	return times
}

func idsOf(turns []graphcore.Turn) []string {
	ids := make([]string, len(turns))
	for i, turn := range turns {
		ids[i] = turn.ID
	}
	return ids
}

// entryThatFits drops a reading's last items until the server will take it. One
// that it must refuse would stop the whole room from being read.
func entryThatFits(r graphcore.Reading) graphcore.Entry {
	entry := r.Entry()
	for len(entry.Text) > check.MaxEntrySize {
		r.Nodes, r.Edges, r.Actions = firstHalf(r.Nodes), firstHalf(r.Edges), firstHalf(r.Actions)
		r.Topics, r.Suggestions = firstHalf(r.Topics), firstHalf(r.Suggestions)
		entry = r.Entry()
	}
	return entry
}

func firstHalf[T any](list []T) []T { return list[:len(list)/2] }

// commit saves readings, and counts them once they are safe.
func (p *pipeline) commit(ctx context.Context, readings ...written) error {
	entries := make([]graphcore.Entry, len(readings))
	for i, reading := range readings {
		entries[i] = reading.entry
	}
	if err := p.save(ctx, entries); err != nil {
		return err
	}
	p.figures.countReadings(readings, p.now())
	return nil
}
