package peer

import (
	"fmt"
	"slices"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
)

// frameChanges is the bytes of changes in one frame, unless a single one is larger.
const frameChanges = 512 << 10

// replica is this peer's copy of a room. It keeps every change, so that it can
// refill a server that was restored from an old backup.
type replica struct {
	graph   *history.Graph
	log     *protocol.Log
	changes [][]byte // by rank
	doc     *room.Doc
	// history is empty until the first change has come.
	history string
}

func newReplica() *replica {
	graph := history.New()
	return &replica{graph: graph, log: protocol.NewLog(graph), doc: room.New()}
}

func (c *replica) keep(next *change.Change) (history.Index, error) {
	i, err := c.graph.Add(next)
	if err == nil {
		c.log.Publish(i)
		c.changes = append(c.changes, next.Raw)
	}
	return i, err
}

// write returns the hash of the last change that it made.
func (c *replica) write(entries []graphcore.Entry) (last change.Hash, err error) {
	changes, err := c.doc.Write(entries...)
	if err != nil {
		return last, err
	}
	for _, next := range changes {
		if _, err := c.keep(next); err != nil {
			return last, err
		}
		last = next.Hash
	}
	return last, nil
}

// covers reports whether a change is in the past of heads.
func (c *replica) covers(heads []change.Hash, hash change.Hash) bool {
	i, _ := c.graph.Find(hash)
	for _, head := range heads {
		if j, ok := c.graph.Find(head); ok && c.graph.Precedes(i, j) {
			return true
		}
	}
	return false
}

// Except for receive, the methods below are called with the peer's lock held.

func (r *Room) connect() {
	r.session = protocol.NewSession(r.copy.log, protocol.Options{Shared: r.shared})
	r.peer.markDue(r)
}

func (r *Room) disconnect() { r.session, r.synced = nil, false }

// refused starts again from a fresh copy, since every later change would depend
// on the refused one. If a fresh copy cannot help, it ends the room.
func (r *Room) refused(refusal *wire.Refusal) {
	r.peer.log.Warn("the server refused a room", zap.String("room", string(r.id)), zap.Error(refusal))
	if r.refusal != nil || !refusal.Permanent() {
		r.end(refusal)
		return
	}
	for _, p := range r.unsaved {
		r.repost = append(r.repost, p.entries...)
	}
	r.refusal = refusal
	r.startAfresh()
}

// replaced gives up a copy whose history is not the server's, and reports whether it did.
func (r *Room) replaced(refusal *wire.Refusal) bool {
	if r.copy.history == refusal.History {
		r.reopen() // The copy is newer than the one that was refused.
		return false
	}
	if r.peer.isAgent {
		r.end(ErrRedacted)
		return false
	}
	contents, err := room.Read(r.copy.changes)
	if err != nil {
		r.end(err)
		return false
	}
	r.former = append(append([]graphcore.Entry{}, r.former...), contents.Entries...)
	r.startAfresh()
	return true
}

// carryOver returns the entries of the former copy, and those that wait to be posted,
// that the fresh copy lacks. It leaves out all that redacted words were in.
func (r *Room) carryOver() ([]graphcore.Entry, error) {
	fresh, err := room.Read(r.copy.changes)
	if err != nil {
		return nil, err
	}
	var guard room.Guard
	for _, raw := range r.copy.changes {
		c, err := change.Parse(raw)
		if err != nil {
			return nil, err
		}
		guard.Note(c)
	}
	missing := fresh.Missing(append(r.former, r.repost...))
	return slices.DeleteFunc(missing, func(e graphcore.Entry) bool { return e.IsStub() || guard.Restates(e) }), nil
}

func (r *Room) startAfresh() {
	r.copy, r.shared, r.unsaved = newReplica(), nil, nil
	if r.repost == nil {
		r.repost = []graphcore.Entry{}
	}
	r.reopen()
}

// reopen follows each refusal, since the server drops the room's changes until then.
func (r *Room) reopen() {
	r.peer.send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: r.id})
	r.disconnect()
	r.connect()
}

// next appends the room's sync message to frames, as several if it is long: a
// frame past the server's limit would be refused at every attempt.
func (r *Room) next(frames []wire.Frame) []wire.Frame {
	m, ranks := r.session.Next()
	kind := wire.TypeSync
	if len(m.Heads) == 0 {
		kind = wire.TypeRequest
	}
	size := 0
	flush := func() {
		frames = append(frames, wire.Frame{Type: kind, DocumentID: r.id, History: r.copy.history, Data: m.Encode()})
		m.Changes, size = nil, 0
	}
	for _, rank := range ranks {
		raw := r.copy.changes[rank]
		if size > 0 && size+len(raw) > frameChanges {
			flush()
		}
		m.Changes, size = append(m.Changes, raw), size+len(raw)
	}
	flush()
	return frames
}

// receive takes a sync message and runs the callbacks, outside the lock.
func (r *Room) receive(data []byte) error {
	m, err := protocol.Decode(data)
	if err != nil {
		return err
	}
	r.peer.mu.Lock()
	entries, caughtUp, err := r.apply(m)
	if err != nil {
		// Reconnecting would bring the same change, and would interrupt the other rooms.
		r.end(fmt.Errorf("cannot go on with room %s: %w", r.id, err))
	}
	reconnected := caughtUp && r.opened
	r.delivering = len(entries) > 0
	r.peer.mu.Unlock()

	if len(entries) > 0 && r.events.Entries != nil {
		r.events.Entries(entries)
	}
	if reconnected && r.events.Reconnected != nil {
		r.events.Reconnected()
	}

	r.peer.mu.Lock()
	defer r.peer.mu.Unlock()
	r.opened, r.delivering = r.opened || caughtUp, false
	r.wakeWaiters()
	return nil
}

func (r *Room) apply(m protocol.Message) (entries []graphcore.Entry, caughtUp bool, err error) {
	if r.session == nil {
		return nil, false, nil
	}
	err = r.session.Receive(m, func(c *change.Change) (history.Index, error) {
		found, err := r.copy.doc.Apply(c)
		if err != nil {
			return 0, err
		}
		if r.copy.history == "" {
			r.copy.history = room.HistoryID(c)
		}
		if r.firstID == "" {
			r.firstID = room.FirstID(c)
		}
		entries = append(entries, found...)
		return r.copy.keep(c)
	})
	if err != nil {
		return entries, false, err
	}
	r.shared = m.Heads
	for len(r.unsaved) > 0 && r.copy.covers(m.Heads, r.unsaved[0].last) {
		r.unsaved = r.unsaved[1:]
	}
	if caughtUp = !r.synced && !r.session.Expecting() && r.copy.log.Len() > 0; caughtUp {
		r.synced = true
		if r.former != nil {
			if r.repost, err = r.carryOver(); err != nil {
				return entries, false, err
			}
			r.former, entries = nil, append(entries, r.repost...)
		}
		if err := r.write(r.repost); err != nil {
			return entries, false, err
		}
		r.repost = nil
	}
	if len(r.unsaved) == 0 && r.repost == nil {
		r.refusal = nil
	}
	r.peer.markDue(r)
	return entries, caughtUp, nil
}
