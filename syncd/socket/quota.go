package socket

import (
	"golang.org/x/sync/semaphore"

	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

// quota is the memory that the connections of one token share. A quota for each
// connection could be passed by opening more, and one for the whole server would
// let one room's peers use up everyone's.
type quota struct {
	conns   int // under the lock of Sockets
	waiting protocol.Budget
	// frames has the slots for reading medium frames, and those for large ones.
	frames [2]*semaphore.Weighted
	// streams is the bytes that histories may take on their way from the store.
	streams *semaphore.Weighted
}

// admit counts a connection of a token, or returns nil if the server takes no more.
func (s *Sockets) admit(grant catalog.Grant) *quota {
	s.mu.Lock()
	defer s.mu.Unlock()
	limits, q := s.config.Limits, s.quotas[grant]
	if s.draining || s.admitted >= limits.Connections || q != nil && grant.Room != "" && q.conns >= limits.RoomConnections {
		return nil
	}
	if q == nil {
		q = &quota{
			waiting: protocol.Budget{Limit: limits.Waiting},
			frames:  [2]*semaphore.Weighted{semaphore.NewWeighted(mediumFramesAtOnce), semaphore.NewWeighted(largeFramesAtOnce)},
			streams: semaphore.NewWeighted(streamMemory),
		}
		s.quotas[grant] = q
	}
	q.conns++
	s.admitted++
	s.workers.Add(1)
	return q
}

// release undoes admit.
func (s *Sockets) release(c *conn) {
	defer s.workers.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
	s.admitted--
	if c.quota.conns--; c.quota.conns == 0 {
		delete(s.quotas, c.grant)
	}
}
