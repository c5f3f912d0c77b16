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
)

// pipeline reads one room, live or offline. It keeps no queue of its own: what
// is left to do is whatever the view lacks, so nothing is lost with it.
//
// One goroutine may read with the built-in extractor while another reads with
// the model.
type pipeline struct {
	model *llm.Model // nil if there is none
	// now gives the time for readings' clocks, in Unix ms.
	now func() int64
	// save returns once the entries are safe.
	save    func(context.Context, []graphcore.Entry) error
	figures *figures
	// inFlight hears when a request to the model starts and ends.
	inFlight func(bool)

	// The model's goroutine alone uses these.
	isolation       isolation
	summaryFailures int

	mu      sync.Mutex
	view    *graphcore.View
	builtin builtinReader
	// reread has the model also read what has a final built-in reading, so long
	// as the room is open.
	reread bool
	// sent holds when each message that came live was sent, until its last reading.
	sent map[string]int64
	// summarized is the close for which a synthesis was written, or found needless.
	summarized string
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
	builtin, model int // messages
	synthesis      bool
}

func (w work) none() bool { return w == work{} }

func (p *pipeline) work() work {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := work{builtin: p.view.PendingCount(p.builtinKind())}
	if p.model != nil {
		w.model = p.view.PendingCount(p.modelKind())
	}
	closing := p.view.Closing()
	w.synthesis = closing != nil && closing.Review != p.summarized && p.view.Summary() == ""
	return w
}

// add takes in others' entries, and reports whether there may be new work. Once
// someone has visited the room, the model reads all that it has not.
func (p *pipeline) add(entries []graphcore.Entry, visited bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.view.Add(entries...)
	now := p.now()
	for _, entry := range entries {
		if entry.Section != graphcore.SectionMessages {
			continue
		}
		m, _ := p.view.Message(entry.ID())
		if m.State == graphcore.StateUnread && now-m.SentAt < freshFor.Milliseconds() {
			p.sent[m.ID] = m.SentAt
		}
	}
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
	if !p.work().none() {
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
	w := written{kind: kind}
	ids := make([]string, len(turns))
	for i, turn := range turns {
		ids[i] = turn.ID
		if at, live := p.sent[turn.ID]; live {
			w.sent = append(w.sent, at)
		}
		if kind != graphcore.KindProvisional {
			delete(p.sent, turn.ID)
		}
	}
	reading, delta := p.view.NewReading(extractor, kind, p.now(), ids, proposal)
	w.entry, w.empty = reading.Entry(), delta.Empty()
	// A reading that the server must refuse would stop the whole room from being read.
	for len(w.entry.Text) > check.MaxEntrySize {
		reading.Nodes, reading.Edges = reading.Nodes[:len(reading.Nodes)/2], reading.Edges[:len(reading.Edges)/2]
		w.entry = reading.Entry()
	}
	p.view.Add(w.entry)
	return w
}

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
