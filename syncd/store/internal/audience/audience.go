// Package audience keeps an engine's watchers and listeners: callbacks, each with
// the subject that it asked for.
package audience

import (
	"context"
	"slices"
	"sync"
)

// Audience is safe for concurrent use. Its zero value is empty.
type Audience[T any] struct {
	mu sync.Mutex
	// members is replaced, never edited, so a copy can be walked with no lock.
	members []member[T]
}

type member[T any] struct {
	done    <-chan struct{}
	subject string
	hear    func(T)
}

func (m member[T]) gone() bool {
	select {
	case <-m.done:
		return true
	default:
		return false
	}
}

// Join adds a callback for the news on a subject, until ctx ends.
func (a *Audience[T]) Join(ctx context.Context, subject string, hear func(T)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.members = append(slices.DeleteFunc(slices.Clone(a.members), member[T].gone), member[T]{ctx.Done(), subject, hear})
}

// Tell calls the members whose subject the news concerns.
func (a *Audience[T]) Tell(news T, concerns func(subject string) bool) {
	a.mu.Lock()
	members := a.members
	a.mu.Unlock()
	for _, m := range members {
		if concerns(m.subject) && !m.gone() {
			m.hear(news)
		}
	}
}
