package hub

import (
	"sync"
	"time"
)

// An ephemeral message costs a system call for each peer that hears it. The server
// pays that for as long as such relays take no more than 1/relayShare of the time,
// after a burst of relayBurst. Past that, it sends each peer's messages together.
const (
	relayShare = 2
	relayBurst = 50 * time.Millisecond
)

// pressure measures the time that the server spends relaying ephemeral messages
// one by one. It is elapsed time, so it also rises when other work takes the CPU.
// It is safe for concurrent use.
type pressure struct {
	mu sync.Mutex
	// paidUntil is when the time spent so far will be within its share.
	paidUntil time.Time
}

// high reports whether messages should wait, to be sent together.
func (p *pressure) high(now time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.paidUntil.Sub(now) > relayShare*relayBurst
}

// add counts a relay.
func (p *pressure) add(started time.Time, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.paidUntil.Before(started) {
		p.paidUntil = started
	}
	p.paidUntil = p.paidUntil.Add(relayShare * took)
}
