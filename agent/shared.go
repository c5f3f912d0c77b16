package agent

import (
	"sync/atomic"
	"time"
)

// An open room costs memory, and opening one costs its next message time. These
// trade one for the other.
const (
	// linger is how long a room stays open after the last sign of a person.
	linger = 30 * time.Second
	// Past crowdedRooms, a room in which nobody shows their presence stays open
	// for crowdedLinger. At maxRooms none stays open once it has been read.
	crowdedRooms  = 256
	crowdedLinger = 2 * time.Second
	maxRooms      = 1024
	// Past lookingRooms, no room stays open just for its built-in look, so that
	// looks never fill the places that first readings need. It gets the look at
	// the next visit.
	lookingRooms = 512
	// maxBacklogs is how many rooms stay open for the model alone. Others go back
	// to the feed, which offers them again.
	maxBacklogs = 16
)

// shared is what all the sessions of an agent have in common.
type shared struct {
	Config
	figures figures
	// rooms is how many are held.
	rooms atomic.Int64
	// backlogs holds a token for each room that is open for the model alone.
	backlogs chan struct{}
	// bulk is held while the built-in extractor works on a backlog, so that any
	// number of imports take one core from the live rooms.
	bulk chan struct{}
	// lookTurn does the same for built-in looks. It is not bulk, so that no first
	// reading waits for a look.
	lookTurn chan struct{}
}

func newShared(config Config) *shared {
	return &shared{Config: config, backlogs: make(chan struct{}, maxBacklogs), bulk: make(chan struct{}, 1), lookTurn: make(chan struct{}, 1)}
}

// occupied reports whether a room should stay open for its people, given when
// someone last wrote or joined, and when someone last showed their presence.
func (s *shared) occupied(active, present time.Time) bool {
	switch rooms := s.rooms.Load(); {
	case rooms >= maxRooms:
		return false
	case rooms > crowdedRooms:
		return time.Since(active) < crowdedLinger || time.Since(present) < linger
	default:
		return time.Since(active) < linger || time.Since(present) < linger
	}
}
