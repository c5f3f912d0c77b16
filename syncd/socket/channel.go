package socket

import (
	"errors"
	"strings"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/hub"
	"github.com/synapse-rooms/synapse/syncd/redaction"
)

// channel is one document on one connection. It is the hub's subscriber.
type channel struct {
	conn         *conn
	id           docid.ID
	isRoom       bool
	envelope     wire.Envelope
	subscription *hub.Subscription
	deleted      atomic.Bool
	// outdated is true once the peer's history is known not to be the room's.
	outdated atomic.Bool

	// Only the connection's reader uses these.
	readOnly bool
	sender   *sender // nil until the peer sends an ephemeral message in a room
	rates
}

// rates are kept when a channel is opened again. Each is made when first needed.
type rates struct{ ephemerals, requests *rate.Limiter }

// mode says how to open a channel.
type mode struct {
	// requesting is true if the peer has no copy of the document.
	requesting bool
	// readOnly drops the peer's changes, whatever its token allows.
	readOnly bool
}

func (ch *channel) Due()                           { ch.conn.out.due(ch) }
func (ch *channel) Answer()                        { ch.conn.out.answer(ch) }
func (ch *channel) Heard(data []byte, urgent bool) { ch.conn.out.relay(data, urgent) }

// Dropped closes the connection, unless it holds the server key and a room was
// deleted, or a room has a new history: its other documents then go on.
func (ch *channel) Dropped(err error) {
	if errors.Is(err, redaction.ErrRewritten) {
		if !ch.outdated.Swap(true) {
			go ch.announceNewHistory()
		}
		return
	}
	if errors.Is(err, hub.ErrDeleted) && ch.conn.grant.Role == catalog.RoleKey {
		if !ch.deleted.Swap(true) {
			ch.conn.unavailable(ch.id)
		}
		return
	}
	ch.conn.refuseAbout(ch.id, err)
}

// announceNewHistory waits until the redaction is done, and tells the peer.
func (ch *channel) announceNewHistory() {
	c := ch.conn
	doc, err := c.config.Hub.Open(c.ctx, ch.id)
	if err != nil {
		ch.Dropped(err)
		return
	}
	defer doc.Release()
	ch.refuseHistory(doc.History())
}

// refuseHistory tells the peer to take a fresh copy. Its code is one that every
// client answers by doing so. The channel then ignores the peer until it requests the room.
func (ch *channel) refuseHistory(history hub.History) {
	refusal := wire.Refuse(wire.CodeInvalid, "this copy has another history than the server's, as after a redaction: take a fresh copy")
	refusal.Document, refusal.History, refusal.Redacted = ch.id, history.ID, history.Redacted
	ch.conn.refusals.WithLabelValues("history").Inc()
	ch.conn.out.send(refusal.Frame())
}

// sync passes a sync message to its document. An error closes the connection.
func (c *conn) sync(f wire.Frame) error {
	id, ch := f.DocumentID, c.docs[f.DocumentID]
	if ch == nil {
		if _, err := docid.Parse(string(id)); err != nil {
			return wire.Refuse(wire.CodeProtocol, "%v", err)
		}
	}
	if len(f.Data) == 0 {
		return wire.Refuse(wire.CodeProtocol, "the frame has no data")
	}
	m, err := protocol.Decode(f.Data)
	if err != nil {
		return c.refuseDocument(id, err)
	}
	if requesting := f.Type == wire.TypeRequest; ch == nil || requesting || ch.deleted.Load() {
		if ch, err = c.reopen(id, mode{requesting: requesting}); ch == nil {
			return err
		}
	}
	if ch.outdated.Load() {
		return nil
	}
	if history, other := ch.subscription.OtherHistory(f.History, m); other {
		if !ch.outdated.Swap(true) {
			ch.refuseHistory(history)
		}
		return nil
	}
	if err = ch.receive(m); err == nil {
		return nil
	}
	if err := c.refuseDocument(id, err); err != nil || c.docs[id] == nil {
		return err
	}
	// The channel is now read-only. It learns from the message what the peer lacks.
	return c.docs[id].receive(m)
}

func (ch *channel) receive(m protocol.Message) error {
	err := ch.subscription.Receive(ch.conn.ctx, m)
	if errors.Is(err, hub.ErrDeleted) || errors.Is(err, redaction.ErrRewritten) {
		ch.Dropped(err) // The hub has not called it if that happened just before the subscription.
		return nil
	}
	return err
}

// reopen is open for a document that may be open already. Each time can cost the
// whole document, so its rate is limited.
func (c *conn) reopen(id docid.ID, how mode) (*channel, error) {
	old := c.docs[id]
	if old == nil {
		return c.open(id, how)
	}
	if old.requests == nil {
		old.requests = rate.NewLimiter(requestRate, requestBurst)
	}
	if err := old.requests.Wait(c.ctx); err != nil {
		return nil, err
	}
	c.unsubscribe(id)
	ch, err := c.open(id, how)
	if ch != nil {
		ch.rates = old.rates
	}
	return ch, err
}

// open subscribes to a document. If the peer cannot have it, open tells the peer
// so and returns neither a channel nor an error: stock clients offer every
// document that they hold to every server.
func (c *conn) open(id docid.ID, how mode) (*channel, error) {
	if ok, err := c.mayOpen(id); err != nil {
		return nil, err
	} else if !ok {
		c.unavailable(id)
		return nil, nil
	}
	if most := c.config.Limits.Documents; len(c.docs) >= most {
		c.refuseToOpen(refusalFor(id, wire.Refuse(wire.CodeLimit, "a connection may have %d documents open: use another for the rest", most)))
		return nil, nil
	}
	doc, err := c.config.Hub.Open(c.ctx, id)
	if errors.Is(err, hub.ErrDeleted) {
		c.unavailable(id)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	agent := strings.HasPrefix(c.remoteID, wire.AgentPrefix)
	ch := &channel{
		conn: c, id: id, isRoom: id.IsRoom(), readOnly: how.readOnly || c.grant.Role == catalog.RoleView,
		envelope: wire.NewEnvelope(wire.Frame{Type: wire.TypeSync, SenderID: c.peerID, TargetID: c.remoteID, DocumentID: id}),
	}
	ch.subscription = doc.Subscribe(ch, hub.SubscribeOptions{
		Options:    protocol.Options{ReadOnly: ch.readOnly, Budget: &c.quota.waiting},
		Requesting: how.requesting, Agent: agent,
	})
	c.docs[id] = ch
	if ch.isRoom && !agent {
		c.config.Joined(id)
	}
	return ch, nil
}

// mayOpen reports whether the token opens a document. An id of the rooms' form
// that the catalog lacks opens for nobody, so a room that was deleted or lost
// never comes back as a plain document.
func (c *conn) mayOpen(id docid.ID) (bool, error) {
	role := c.grant.Role
	if !id.IsRoom() {
		return role == catalog.RoleKey || role == catalog.RoleApp, nil
	}
	// A room's token holds only while its room exists.
	if role != catalog.RoleKey {
		return c.grant.Room == id, nil
	}
	_, err := c.config.Catalog.Room(c.ctx, id)
	if err != nil && !errors.Is(err, catalog.ErrDeleted) && !errors.Is(err, catalog.ErrNotFound) {
		return false, hub.PublicError(err)
	}
	return err == nil, nil
}

func (c *conn) unavailable(id docid.ID) {
	c.out.send(wire.Frame{Type: wire.TypeUnavailable, DocumentID: id})
}

func (c *conn) unsubscribe(id docid.ID) {
	if ch := c.docs[id]; ch != nil {
		delete(c.docs, id)
		ch.close()
		c.out.forget(ch)
	}
}

func (ch *channel) close() {
	ch.subscription.Close()
	ch.conn.claims.release(ch)
}
