package socket

import (
	"errors"
	"strings"
	"sync/atomic"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/time/rate"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/hub"
)

// channel is one document on one connection: the hub's subscriber.
type channel struct {
	conn         *conn
	id           docid.ID
	envelope     wire.Envelope
	subscription *hub.Subscription
	deleted      atomic.Bool
	rates
}

// rates outlast a channel that is requested again. Each is made when first needed.
type rates struct{ ephemerals, requests *rate.Limiter }

func (ch *channel) Due()              { ch.conn.out.due(ch) }
func (ch *channel) Heard(data []byte) { ch.conn.out.relay(data) }

// Dropped spares the other documents of a key holder whose room was deleted.
func (ch *channel) Dropped(err error) {
	if errors.Is(err, hub.ErrDeleted) && ch.conn.grant.Role == catalog.RoleKey {
		if !ch.deleted.Swap(true) {
			ch.conn.unavailable(ch.id)
		}
		return
	}
	ch.conn.refuseAbout(ch.id, err)
}

func (c *conn) sync(f wire.Frame) error {
	m, err := protocol.Decode(f.Data)
	if err != nil {
		return err
	}
	ch := c.docs[f.DocumentID]
	requesting := f.Type == wire.TypeRequest
	if ch == nil {
		ch, err = c.subscribe(f.DocumentID, requesting)
	} else if requesting || ch.deleted.Load() {
		ch, err = c.resubscribe(ch, requesting)
	}
	if ch == nil {
		return err
	}
	if err = ch.subscription.Receive(c.ctx, m); errors.Is(err, hub.ErrDeleted) {
		ch.Dropped(err) // the hub has not, if the room went just before it subscribed
		return nil
	}
	return err
}

// subscribe returns no channel for a document that the token does not open. That
// is no fault: stock clients offer every document that they hold to every peer.
func (c *conn) subscribe(id docid.ID, requesting bool) (*channel, error) {
	if _, err := docid.Parse(string(id)); err != nil {
		return nil, wire.Refuse(wire.CodeProtocol, "%v", err)
	}
	if ok, err := c.opens(id); !ok {
		return nil, err
	}
	if most := c.config.Limits.Documents; len(c.docs) >= most {
		return nil, wire.Refuse(wire.CodeLimit, "a connection may have %d documents open: use another for the rest", most)
	}
	doc, err := c.config.Hub.Open(c.ctx, id)
	if errors.Is(err, hub.ErrDeleted) {
		c.unavailable(id)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	agent := strings.HasPrefix(c.remoteID, wire.AgentPrefix)
	ch := &channel{conn: c, id: id, envelope: wire.NewEnvelope(wire.Frame{
		Type: wire.TypeSync, SenderID: c.peerID, TargetID: c.remoteID, DocumentID: id,
	})}
	ch.subscription = doc.Subscribe(ch, hub.SubscribeOptions{
		Options:    protocol.Options{ReadOnly: c.grant.Role == catalog.RoleView, Budget: &c.holder.waiting},
		Requesting: requesting, Agent: agent,
	})
	c.docs[id] = ch
	if id.IsRoom() && !agent {
		c.config.Joined(docid.ID(id))
	}
	return ch, nil
}

// resubscribe is for a peer that has dropped its copy. Each time costs the whole document.
func (c *conn) resubscribe(old *channel, requesting bool) (*channel, error) {
	if old.requests == nil {
		old.requests = rate.NewLimiter(requestRate, requestBurst)
	}
	if err := old.requests.Wait(c.ctx); err != nil {
		return nil, err
	}
	c.unsubscribe(old.id)
	ch, err := c.subscribe(old.id, requesting)
	if ch != nil {
		ch.rates = old.rates
	}
	return ch, err
}

// opens reports whether the token opens a document, and tells the peer if not. An
// id of the rooms' form that the catalog lacks opens for nobody, so a room that
// was deleted or lost never comes back as a plain document.
func (c *conn) opens(id docid.ID) (bool, error) {
	role := c.grant.Role
	ok := role == catalog.RoleKey || role == catalog.RoleApp
	if id.IsRoom() {
		if ok = role == catalog.RoleKey || c.grant.Room == docid.ID(id); ok {
			_, err := c.config.Catalog.Room(c.ctx, docid.ID(id))
			if ok = err == nil; !ok && !errors.Is(err, catalog.ErrDeleted) && !errors.Is(err, catalog.ErrNotFound) {
				return false, hub.PublicError(err)
			}
		}
	}
	if !ok {
		c.unavailable(id)
	}
	return ok, nil
}

func (c *conn) unavailable(id docid.ID) {
	c.out.send(wire.Frame{Type: wire.TypeUnavailable, DocumentID: id})
}

func (c *conn) unsubscribe(id docid.ID) {
	if ch := c.docs[id]; ch != nil {
		delete(c.docs, id)
		ch.subscription.Close()
		c.out.forget(ch)
	}
}

// ephemeral relays a peer's own message within a document that it has open.
// Stock clients also echo what they hear, under the first sender's id.
func (c *conn) ephemeral(f wire.Frame) {
	ch := c.docs[f.DocumentID]
	if ch == nil || f.SenderID != c.remoteID {
		return
	}
	if ch.ephemerals == nil {
		perSecond := c.config.Limits.EphemeralRate
		ch.ephemerals = rate.NewLimiter(rate.Limit(perSecond), 2*perSecond)
	}
	switch {
	case len(f.Data) > maxEphemeral || len(f.SessionID) > maxPeerID:
		c.ephemerals.WithLabelValues("size").Inc()
	case !ch.ephemerals.Allow():
		c.ephemerals.WithLabelValues("rate").Inc()
	case f.Count == nil || cbor.Wellformed(f.Data) != nil:
		// A stock client throws on data that it cannot decode.
		c.ephemerals.WithLabelValues("malformed").Inc()
	default:
		ch.subscription.Broadcast(wire.Frame{
			Type: f.Type, SenderID: f.SenderID, DocumentID: f.DocumentID, SessionID: f.SessionID, Count: f.Count, Data: f.Data,
		}.Encode())
	}
}
