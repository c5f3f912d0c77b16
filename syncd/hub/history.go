package hub

import (
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/room"
)

// History says which history of a room the server has.
type History struct {
	ID string
	// Redacted lists the messages that are redacted in it.
	Redacted []string
}

// History returns the room's history. It is empty for any other document.
func (d *Document) History() History {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.history()
}

func (d *Document) history() History {
	if d.guard.Root() == nil {
		return History{}
	}
	return History{ID: room.HistoryID(d.guard.Root()), Redacted: d.guard.Redacted()}
}

// OtherHistory reports whether a peer holds another history of the room than the
// server, whose own it then returns. Such a peer's message must not be received.
// claimed is the history that the peer names, which stock clients do not.
func (s *Subscription) OtherHistory(claimed string, m protocol.Message) (History, bool) {
	d := s.doc
	if !d.isRoom {
		return History{}, false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	root := d.guard.Root()
	switch {
	case root == nil:
	case claimed != "":
		if claimed != room.HistoryID(root) {
			return d.history(), true
		}
	case !s.hasSpoken && room.IsRewritten(root) && len(m.Heads) > 0 && !d.sharesChanges(m):
		return d.history(), true
	}
	return History{}, false
}

// sharesChanges reports whether a peer's first message shows that it has the start
// of a rewritten history. A Bloom filter lists all its opening changes by chance
// about once in a million. The caller holds d.mu.
func (d *Document) sharesChanges(m protocol.Message) bool {
	isKnown := func(hash change.Hash) bool {
		_, found := d.checked.Graph().Find(hash)
		return found
	}
	return slices.ContainsFunc(m.Heads, isKnown) || slices.ContainsFunc(m.Have, func(have protocol.Have) bool {
		listed := true
		for r := range min(room.OpeningChanges, d.log.Len()) {
			listed = listed && have.Bloom.Contains(d.log.Hash(r))
		}
		return listed || slices.ContainsFunc(have.LastSync, isKnown)
	})
}
