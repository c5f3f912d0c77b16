package agent

import (
	"fmt"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Progress is how far one extractor has got.
type Progress struct {
	// Extractor is "builtin" or the model's name.
	Extractor   string
	Read, Total int
	// Looking says that Read counts the messages that have had a second look.
	Looking bool
	// Note says what is holding the model up, if anything.
	Note string
}

func (p Progress) String() string {
	text := fmt.Sprintf("%s: %d of %d messages read", p.Extractor, p.Read, p.Total)
	if p.Looking {
		text = fmt.Sprintf("%s: second look, %d of %d messages", p.Extractor, p.Read, p.Total)
	}
	if p.Note != "" {
		text += "; " + p.Note
	}
	return text
}

// meter reports progress.
type meter struct {
	show func(Progress)
	mu   sync.Mutex
	last Progress
}

// step shows how far the extractor whose turn it is has got with what is left.
func (m *meter) step(model *llm.Model, w work, note string) {
	next := Progress{Extractor: builtinName, Read: w.total - w.builtin, Total: w.total, Note: note}
	switch {
	case w.builtin > 0:
	case w.batches():
		next.Extractor, next.Read = model.Name(), w.total-w.model
	case w.look == graphcore.KindModelLook:
		next.Extractor, next.Read, next.Looking = model.Name(), w.total-w.unlooked, true
	case w.look == graphcore.KindBuiltinLook:
		next.Read, next.Looking = w.total-w.unlooked, true
	case model != nil:
		next.Extractor = model.Name()
	}
	m.update(func(p *Progress) { *p = next })
}

func (m *meter) update(change func(*Progress)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.last
	if change(&m.last); m.show != nil && m.last != before {
		m.show(m.last)
	}
}

// timeAndDay adds the date to a time that is not today's.
func timeAndDay(at time.Time) string {
	if at.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return at.Format(time.TimeOnly)
	}
	return at.Format(time.DateTime)
}

// showWaits reports each wait for the rate limit, until the result is called.
func (m *meter) showWaits(model *llm.Model) (stop func()) {
	var watcher sync.WaitGroup
	done := make(chan struct{})
	watcher.Go(func() {
		for {
			hold, changed := model.Hold()
			if !hold.Until.IsZero() {
				m.update(func(p *Progress) { p.Note = "waiting for the rate limit until " + timeAndDay(hold.Until) })
			}
			select {
			case <-changed:
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		watcher.Wait()
	}
}
