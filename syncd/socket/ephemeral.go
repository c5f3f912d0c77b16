package socket

import (
	"crypto/rand"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/time/rate"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

// ephemeral relays a peer's own message within a document that it has open. Stock
// clients also echo what they hear, under the first sender's id, and that is dropped.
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
		relayed := wire.Frame{Type: f.Type, SenderID: f.SenderID, DocumentID: f.DocumentID, SessionID: f.SessionID, Count: f.Count, Data: f.Data}
		// A plain document's peers all have the same rights. Their frames keep their
		// ids, by which a client drops one that reaches it by two routes.
		if ch.isRoom {
			if ch.sender == nil || ch.sender.ownSession != f.SessionID {
				c.claims.release(ch)
				c.claims.take(ch, f.SessionID)
			}
			relayed.SenderID, relayed.SessionID = ch.sender.peerID, ch.sender.sessionID
		}
		ch.subscription.Broadcast(relayed.Encode())
	}
}

// sender is how the others in a room see one channel's ephemeral messages.
//
// Clients keep presence by peer id, and drop a message whose count does not rise
// within its session. A peer that could send under another's ids could silence
// her. So the server gives each channel a session id of its own, and a peer id
// that is in use in the room goes only to the peer that is using it.
type sender struct {
	peerID, sessionID string
	// ownSession is the session id that the peer sent. Nobody else learns it.
	ownSession string
}

// claims says who is using each peer id in each room, on this node. It is safe
// for concurrent use.
type claims struct {
	mu     sync.Mutex
	byPeer map[peerInRoom]claim
}

type peerInRoom struct {
	room docid.ID
	peer string
}

// claim recognises a peer that reconnects while its old socket is still open: it
// has the same role and session id.
type claim struct {
	role       catalog.Role
	ownSession string
	channels   int
}

// take sets the channel's sender. A peer whose id is taken gets a suffix and is
// still heard, so that taking an absent peer's id does not silence her either.
func (cs *claims) take(ch *channel, ownSession string) {
	const sessionIDLength = 12
	c := ch.conn
	ch.sender = &sender{peerID: c.remoteID, sessionID: rand.Text()[:sessionIDLength], ownSession: ownSession}
	key := peerInRoom{ch.id, c.remoteID}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	held, taken := cs.byPeer[key]
	if taken && (held.role != c.grant.Role || held.ownSession != ownSession) {
		ch.sender.peerID += "~" + ch.sender.sessionID
		key.peer, held = ch.sender.peerID, claim{}
	}
	cs.byPeer[key] = claim{c.grant.Role, ownSession, held.channels + 1}
}

// release undoes take, if the channel has a sender.
func (cs *claims) release(ch *channel) {
	if ch.sender == nil {
		return
	}
	key := peerInRoom{ch.id, ch.sender.peerID}
	ch.sender = nil
	cs.mu.Lock()
	defer cs.mu.Unlock()
	held := cs.byPeer[key]
	if held.channels--; held.channels > 0 {
		cs.byPeer[key] = held
	} else {
		delete(cs.byPeer, key)
	}
}
