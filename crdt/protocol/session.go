package protocol

import (
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
)

// Options sets up a [Session].
type Options struct {
	// ReadOnly drops the peer's changes, and never asks for them. Asking, and
	// then dropping, would keep a stock peer sending for ever.
	ReadOnly bool
	// Shared is the peer's heads when it was last heard, if known. It keeps the
	// opening message small, and does no harm if it is wrong.
	Shared []change.Hash
	// Budget bounds the changes that wait for their dependencies. Sessions may
	// share one. Without it there is no bound.
	Budget *Budget
}

// Session is one side's state for one peer and one document.
type Session struct {
	log     *Log
	options Options
	intake  intake

	// These are true once a message has been received, and once one has been sent.
	received, sent bool
	takesV2        bool
	// reach is the furthest that the peer's heads have been in the graph: see locate.
	reach int

	// The peer holds, or has been sent, every change below the cursor, except for
	// those in owed, which go with the next message, and those in doubted.
	cursor Rank
	owed   []Rank
	// doubted are left out because the peer's Bloom filter lists them, which may be false.
	doubted []Rank
	// held are changes that came from the peer and that the cursor has not passed.
	held map[history.Index]struct{}

	// have is what to claim while the peer may not know all our heads. Naming
	// an unknown head as the last sync would make it start over.
	have []Have
	need []change.Hash
	// asked is false while need has something that the peer was not told.
	asked bool
}

// NewSession starts a conversation about log.
func NewSession(log *Log, options Options) *Session {
	return &Session{log: log, options: options, intake: intake{graph: log.graph, budget: options.Budget}, asked: true}
}

// Receive takes the peer's message. It calls add for each change that is new,
// dependencies first; add puts the change in the graph, or refuses it. After an
// error the session is over, and the changes added before it stay.
func (s *Session) Receive(m Message, add func(*change.Change) (history.Index, error)) error {
	if !s.options.ReadOnly {
		err := s.intake.take(m.Changes, func(c *change.Change) error {
			i, err := add(c)
			if err == nil {
				s.hold(i)
			}
			return err
		})
		if err != nil {
			return err
		}
		need := s.intake.missing(m.Heads)
		if !slices.Equal(need, s.need) {
			s.need, s.asked = need, len(need) == 0
		}
	}
	s.takesV2 = s.takesV2 || m.TakesV2
	// A peer may load an older copy of the document and keep its socket.
	reach, known := s.locate(m.Heads)
	if fellBack := known && reach < s.reach || m.startsOver(); !s.received || fellBack {
		s.reach = reach
		s.compare(m, known)
	} else if len(s.doubted) > 0 && known {
		s.resolveDoubts(m.Heads)
	}
	s.received, s.reach = true, max(s.reach, reach)
	for _, hash := range m.Need {
		if r, ok := s.log.Find(hash); ok && r < s.cursor {
			s.owed = append(s.owed, r)
		}
	}
	if len(s.owed) > 2*s.cursor {
		// Asking again and again, without reading, must not make it grow.
		slices.Sort(s.owed)
		s.owed = slices.Clone(slices.Compact(s.owed))
	}
	return nil
}

func (s *Session) hold(i history.Index) {
	if s.held == nil {
		s.held = map[history.Index]struct{}{}
	}
	s.held[i] = struct{}{}
}

// locate reports whether the graph has all of the heads, and how far into it they
// reach: zero for no heads, else one past the highest index. While a peer only
// gains changes, the reach of heads that are all known never falls.
func (s *Session) locate(heads []change.Hash) (reach int, known bool) {
	reach, known = min(len(heads), 1), true
	for _, head := range heads {
		if i, ok := s.log.graph.Find(head); ok {
			reach = max(reach, int(i)+1)
		} else {
			known = false
		}
	}
	return reach, known
}

// compare works out afresh what the peer lacks. If its heads are known the answer
// is exact. If it is ahead, its Bloom filter tells.
func (s *Session) compare(m Message, known bool) {
	s.cursor, s.doubted, s.have = s.log.Len(), nil, nil
	for i := range s.held {
		if _, published := s.log.rank(i); published {
			delete(s.held, i)
		}
	}
	if known {
		s.owed = s.log.Since(m.Heads)
		return
	}
	shared := slices.Clone(m.Heads)
	for _, have := range m.Have {
		shared = append(shared, have.LastSync...)
	}
	s.owed = nil
	lacked := map[history.Index]bool{}
	for _, r := range s.log.Since(shared) {
		i, hash := s.log.order[r], s.log.Hash(r)
		listed := slices.ContainsFunc(m.Have, func(have Have) bool { return have.Bloom.Contains(hash) })
		if listed && !slices.ContainsFunc(s.log.graph.Deps(i), func(dep history.Index) bool { return lacked[dep] }) {
			s.doubted = append(s.doubted, r)
		} else {
			lacked[i] = true
			s.owed = append(s.owed, r)
		}
	}
	if len(s.doubted) > 0 && !s.options.ReadOnly {
		s.have = s.describe(shared)
	}
}

// resolveDoubts marks as owed the changes that the peer's Bloom filter claimed falsely.
func (s *Session) resolveDoubts(heads []change.Hash) {
	for _, r := range s.log.Since(heads) {
		if _, doubted := slices.BinarySearch(s.doubted, r); doubted {
			s.owed = append(s.owed, r)
		}
	}
	s.doubted, s.have = nil, nil
}

// describe lists our changes for a peer that is believed to hold shared.
func (s *Session) describe(shared []change.Hash) []Have {
	shared = slices.DeleteFunc(slices.Clone(shared), func(hash change.Hash) bool {
		_, ok := s.log.Find(hash)
		return !ok
	})
	sortHashes(shared)
	var hashes []change.Hash
	for _, r := range s.log.Since(shared) {
		hashes = append(hashes, s.log.Hash(r))
	}
	return []Have{{LastSync: slices.Compact(shared), Bloom: NewBloom(hashes)}}
}

// Due reports whether [Session.Next] has something to say. A session speaks
// first or answers the first message, and after that only when it has news, so
// every exchange ends.
func (s *Session) Due() bool {
	return !s.sent || s.received && (s.cursor < s.log.Len() || len(s.owed) > 0 || !s.asked)
}

// Next returns the message to send now, and the ranks, in order, of the changes
// that the caller must put in it. The session counts them as delivered.
func (s *Session) Next() (Message, []Rank) {
	m := Message{Heads: s.log.Heads(), Need: s.need}
	s.sent, s.asked = true, true
	switch {
	case s.options.ReadOnly:
	case !s.received:
		m.Have = s.describe(s.options.Shared)
	case s.have != nil:
		m.Have = s.have
	default:
		// With this message the peer has all that we have.
		m.Have = []Have{{LastSync: m.Heads}}
	}
	if !s.received {
		return m, nil
	}
	slices.Sort(s.owed)
	ranks := slices.Compact(s.owed)
	s.owed = nil
	for ; s.cursor < s.log.Len(); s.cursor++ {
		i := s.log.order[s.cursor]
		if _, theirs := s.held[i]; theirs {
			delete(s.held, i)
		} else {
			ranks = append(ranks, s.cursor)
		}
	}
	return m, ranks
}

// TakesV2 reports whether the peer accepts a saved document in place of changes.
func (s *Session) TakesV2() bool { return s.takesV2 }

// Expecting reports whether the peer has named changes that have not come yet.
func (s *Session) Expecting() bool { return len(s.need) > 0 }

// Close gives back the session's share of its budget.
func (s *Session) Close() { s.intake.clear() }
