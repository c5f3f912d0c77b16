package badgerstore

import (
	"context"
	"slices"
	"sync"
)

// Announce hands data to the topic's listeners before it returns.
func (s *Store) Announce(topic string, data []byte) {
	s.listeners.tell(data, func(wanted string) bool { return wanted == topic })
}

// Listen hears a topic until ctx ends.
func (s *Store) Listen(ctx context.Context, topic string, heard func(data []byte)) error {
	s.listeners.join(ctx, topic, heard)
	return nil
}

// audience is a set of callbacks, each with the subject that it asked for.
type audience[T any] struct {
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

func (a *audience[T]) join(ctx context.Context, subject string, hear func(T)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.members = append(slices.DeleteFunc(slices.Clone(a.members), member[T].gone), member[T]{ctx.Done(), subject, hear})
}

func (a *audience[T]) tell(news T, concerns func(subject string) bool) {
	a.mu.Lock()
	members := a.members
	a.mu.Unlock()
	for _, m := range members {
		if concerns(m.subject) && !m.gone() {
			m.hear(news)
		}
	}
}
