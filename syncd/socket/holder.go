package socket

import (
	"golang.org/x/sync/semaphore"

	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

// holder is what the connections of one token share. Memory is rationed by token:
// by connection, more sockets would get round it, and by server, one room's peers
// could use up every other's share.
type holder struct {
	conns   int // under the lock of Sockets
	waiting protocol.Budget
	// frames has the places for medium frames, and for large ones.
	frames [2]*semaphore.Weighted
	// streams is the bytes that histories may take on their way from the store.
	streams *semaphore.Weighted
}

// admit counts a connection of a token, or returns nil if there is no room for it.
func (s *Sockets) admit(grant catalog.Grant) *holder {
	s.mu.Lock()
	defer s.mu.Unlock()
	limits, h := s.config.Limits, s.holders[grant]
	if s.draining || s.admitted >= limits.Connections || h != nil && grant.Room != "" && h.conns >= limits.RoomConnections {
		return nil
	}
	if h == nil {
		h = &holder{
			waiting: protocol.Budget{Limit: limits.Waiting},
			frames:  [2]*semaphore.Weighted{semaphore.NewWeighted(mediumFramesAtOnce), semaphore.NewWeighted(largeFramesAtOnce)},
			streams: semaphore.NewWeighted(streamMemory),
		}
		s.holders[grant] = h
	}
	h.conns++
	s.admitted++
	s.workers.Add(1)
	return h
}

// dismiss undoes admit.
func (s *Sockets) dismiss(c *conn) {
	defer s.workers.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
	s.admitted--
	if c.holder.conns--; c.holder.conns == 0 {
		delete(s.holders, c.grant)
	}
}
