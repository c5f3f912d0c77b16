package peer

import (
	"context"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
)

// RoomEvents are a room's callbacks; any may be nil. They run one at a time for
// the whole peer, so a slow one holds up its other rooms. They may post and
// broadcast, but not wait for the server.
type RoomEvents struct {
	// Entries gets others' entries, first all that the room has and then each new
	// one. After a refusal it gets them all again, which a graphcore.View ignores.
	Entries func([]graphcore.Entry)
	// Ephemeral gets others' broadcasts, as CBOR.
	Ephemeral func(sender string, data []byte)
	// Reconnected is called when the room has caught up after a lost connection.
	Reconnected func()
	// Replaced is called when the server has another history of the room, as it does
	// after a redaction. Drop every entry and the view: Entries gets them afresh, your own too.
	Replaced func()
}

// Room is an open room.
type Room struct {
	peer   *Peer
	id     docid.ID
	events RoomEvents
	done   chan struct{}

	// The peer's lock guards the rest.
	copy    *replica
	session *protocol.Session // nil while disconnected
	shared  []change.Hash     // the server's heads when it was last heard
	synced  bool              // true once this session has caught up
	opened  bool              // true once any session has caught up
	// delivering is true while the Entries callback is yet to return.
	delivering bool
	unsaved    []post
	// refusal is set from a permanent refusal until the entries, posted again, are
	// saved. A second refusal in that time ends the room.
	refusal error
	// repost holds the entries that wait for a fresh copy.
	repost []graphcore.Entry
	// former is what the copy held before the server's history turned out to be another.
	former []graphcore.Entry
	// firstID is the id for which entries are signed.
	firstID docid.ID
	changed chan struct{} // closed and replaced when waiters should look again
	err     error
}

// post is entries that the server has not acknowledged, and the last change that holds them.
type post struct {
	entries []graphcore.Entry
	last    change.Hash
}

// OpenRoom returns once the room's entries have been delivered. It keeps trying
// until ctx ends; the room itself lasts until it is closed.
func (p *Peer) OpenRoom(ctx context.Context, id docid.ID, events RoomEvents) (*Room, error) {
	r := &Room{peer: p, id: id, events: events, copy: newReplica(), done: make(chan struct{}), changed: make(chan struct{})}
	p.mu.Lock()
	err := p.err
	if err == nil && p.rooms[id] != nil {
		err = fmt.Errorf("room %s is already open on this peer", id)
	}
	if err == nil {
		p.rooms[id] = r
		if p.serverID != "" {
			r.connect()
		}
	}
	p.mu.Unlock()
	if err != nil {
		return nil, err
	}
	if err := p.wait(ctx, r, func() bool { return r.opened }); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Sign returns an entry of the peer's [Options.Signer] with their signature, which
// gives it another id. So sign an entry before you add it to a view. Any other
// entry, and one that is signed already, comes back as it is.
func (r *Room) Sign(e graphcore.Entry) graphcore.Entry {
	// firstID does not change once the room is open.
	if r.peer.signer == nil || graphcore.Verify(string(r.firstID), e) == nil {
		return e
	}
	return r.peer.signer.Sign(string(r.firstID), e)
}

// Redact removes the words of a message for good, and returns when that is done.
// It needs the owner's token, or the [Options.Signer] who wrote the message.
func (r *Room) Redact(ctx context.Context, message string) error {
	request := api.Redaction{Message: message}
	if signer := r.peer.signer; signer != nil {
		request.Signature = signer.SignRedaction(string(r.firstID), message)
	}
	return r.peer.client.Redact(ctx, r.id, request)
}

// Post signs entries, appends them to the room and returns without waiting for the server.
func (r *Room) Post(entries ...graphcore.Entry) error {
	entries = slices.Clone(entries)
	for i, e := range entries {
		entries[i] = r.Sign(e)
	}
	r.peer.mu.Lock()
	defer r.peer.mu.Unlock()
	if r.err != nil {
		return r.err
	}
	if r.repost != nil {
		r.repost = append(r.repost, entries...)
		return nil
	}
	return r.write(entries)
}

func (r *Room) write(entries []graphcore.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	last, err := r.copy.write(entries)
	if err != nil {
		return err
	}
	r.unsaved = append(r.unsaved, post{entries: entries, last: last})
	r.peer.markDue(r)
	return nil
}

// Saved waits until all that was posted is on the server's disk, and all that
// [Room.Heads] covered has been delivered. A viewer's posts are never saved.
func (r *Room) Saved(ctx context.Context) error {
	return r.peer.wait(ctx, r, func() bool { return len(r.unsaved) == 0 && r.repost == nil && !r.delivering })
}

// Heads returns the heads of this peer's copy.
func (r *Room) Heads() []change.Hash {
	r.peer.mu.Lock()
	defer r.peer.mu.Unlock()
	return r.copy.log.Heads()
}

// Broadcast sends value, as CBOR, to whoever is in the room now. Nothing is sent
// while disconnected.
func (r *Room) Broadcast(value any) error {
	data, err := cbor.Marshal(value)
	if err != nil {
		return err
	}
	p := r.peer
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.err == nil {
		p.count++
		p.send(wire.Frame{Type: wire.TypeEphemeral, DocumentID: r.id, SessionID: p.sessionID, Count: new(p.count), Data: data})
	}
	return r.err
}

// Done is closed when the room has ended: closed, deleted, or refused for good.
func (r *Room) Done() <-chan struct{} { return r.done }

// Err says why the room has ended, and is nil until then.
func (r *Room) Err() error {
	r.peer.mu.Lock()
	defer r.peer.mu.Unlock()
	return r.err
}

// Close leaves the room. What is not yet saved may be lost.
func (r *Room) Close() {
	r.peer.mu.Lock()
	defer r.peer.mu.Unlock()
	r.end(ErrClosed)
}

func (r *Room) end(err error) {
	if r.err != nil {
		return
	}
	r.err, r.session = err, nil
	delete(r.peer.rooms, r.id)
	delete(r.peer.due, r)
	r.peer.send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: r.id})
	close(r.done)
	r.wakeWaiters()
}

func (r *Room) wakeWaiters() {
	close(r.changed)
	r.changed = make(chan struct{})
}
