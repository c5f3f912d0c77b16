package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/synapse-rooms/synapse/graphcore"
)

// progress says on standard error what a long command is doing: in one line
// that a terminal redraws, and elsewhere in a line now and then. A command that
// ends quickly prints nothing.
type progress struct {
	mu     sync.Mutex
	text   string
	done   chan struct{}
	drawer sync.WaitGroup
}

func startProgress(text string) *progress {
	p := &progress{text: text, done: make(chan struct{})}
	p.drawer.Go(p.draw)
	return p
}

func (p *progress) set(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = text
}

// stop clears the line. Call it before anything else is printed.
func (p *progress) stop() {
	close(p.done)
	p.drawer.Wait()
}

func (p *progress) draw() {
	const clearLine = "\r\x1b[K"
	every, terminal := 2*time.Second, isTerminal(os.Stderr)
	if terminal {
		every = 250 * time.Millisecond
		defer fmt.Fprint(os.Stderr, clearLine)
	}
	started, shown := time.Now(), ""
	for {
		select {
		case <-p.done:
			return
		case <-time.After(every):
		}
		p.mu.Lock()
		text := p.text
		p.mu.Unlock()
		if terminal {
			// A line that wraps cannot be redrawn.
			width, _, _ := term.GetSize(int(os.Stderr.Fd()))
			line := fmt.Sprintf("[%s] %s", time.Since(started).Truncate(time.Second), text)
			fmt.Fprint(os.Stderr, clearLine+graphcore.Shorten(line, max(40, width-1)))
		} else if text != shown {
			fmt.Fprintln(os.Stderr, text)
		}
		shown = text
	}
}
