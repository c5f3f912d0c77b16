package agent

import (
	"fmt"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/agent/llm"
)

// Progress is how far one extractor has got.
type Progress struct {
	// Extractor is "builtin" or the model's name.
	Extractor   string
	Read, Total int
	// Note says what is holding the model up, if anything.
	Note string
}

func (p Progress) String() string {
	text := fmt.Sprintf("%s: %d of %d messages read", p.Extractor, p.Read, p.Total)
	if p.Note != "" {
		text += "; " + p.Note
	}
	return text
}

// meter reports progress.
type meter struct {
	show  func(Progress)
	total int
	mu    sync.Mutex
	last  Progress
}

func (m *meter) step(extractor string, left int, note string) {
	m.update(func(p *Progress) { *p = Progress{extractor, m.total - left, m.total, note} })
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
