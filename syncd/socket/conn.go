package socket

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/catalog"
)

// conn is one WebSocket. Connections are never looked up by peer id, so a peer
// that returns while its old socket is still open is simply a second connection.
type conn struct {
	*Sockets
	socket *websocket.Conn
	token  string
	grant  catalog.Grant
	quota  *quota
	remote string
	ctx    context.Context
	cancel context.CancelFunc
	out    outbox

	// closing is true once the connection has begun to close. Frames are then discarded.
	closing atomic.Bool
	// revoked is true once the token no longer holds. No sync message is then sent:
	// each is made only when the peer reads, and would tell it of later changes.
	revoked atomic.Bool
	// alive is set by any sign of the peer. busy is true while the reader is at work
	// on a frame, and so cannot see a pong.
	alive, busy atomic.Bool

	// Only the reader uses these.
	remoteID string
	docs     map[docid.ID]*channel
	frames   *rate.Limiter
}

func newConn(s *Sockets, token string, grant catalog.Grant, q *quota, remote string) *conn {
	limits := s.config.Limits
	c := &conn{
		Sockets: s, token: token, grant: grant, remote: remote, docs: map[docid.ID]*channel{},
		quota: q, frames: rate.NewLimiter(rate.Limit(limits.FrameRate), limits.FrameRate),
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.out.conn, c.out.cork.stall = c, limits.Stall
	return c
}

// serve reads frames until the socket closes.
func (c *conn) serve() {
	c.socket.SetReadLimit(-1) // readFrame keeps the limit, and says why
	watch := time.AfterFunc(c.config.Limits.Handshake, func() {
		c.refuse(wire.Refuse(wire.CodeProtocol, "no join frame came within %v", c.config.Limits.Handshake))
	})
	err := c.readFrame(maxJoinFrame, c.join)
	watch.Stop()
	stopWatching := c.watchIdle()

	limit := c.config.Limits.Frame
	if c.grant.Role == catalog.RoleView {
		limit = min(limit, maxViewerFrame)
	}
	// After a refusal, reading goes on until the close: unread bytes would make
	// the kernel reset the connection, and the refusal could be lost.
	for err == nil {
		err = c.readFrame(limit, c.handle)
	}
	stopWatching()
	c.closeNow()
	_ = c.socket.CloseNow()
	c.out.wait()
	for _, ch := range c.docs {
		ch.close()
	}
}

func (c *conn) join(f wire.Frame) error {
	switch {
	case f.Type != wire.TypeJoin || f.SenderID == "" || len(f.SenderID) > maxPeerID:
		return wire.Refuse(wire.CodeProtocol, "the first frame must be a join, with a senderId of 1 to %d bytes", maxPeerID)
	case f.SupportedVersions != nil && !slices.Contains(f.SupportedVersions, wire.Version):
		return wire.Refuse(wire.CodeProtocol, "unsupported protocol version: this server speaks %q", wire.Version)
	case strings.HasPrefix(f.SenderID, wire.AgentPrefix) && c.grant.Role != catalog.RoleKey:
		return wire.Refuse(wire.CodeProtocol, "peer ids that start with %q need the server key", wire.AgentPrefix)
	}
	c.remoteID = f.SenderID
	c.out.address(f.SenderID)
	c.out.send(wire.Frame{
		Type: wire.TypePeer, SelectedVersion: wire.Version,
		PeerMetadata: &wire.PeerMetadata{StorageID: c.config.Catalog.StorageID()},
	})
	return nil
}

func (c *conn) handle(f wire.Frame) error {
	if !c.frames.Allow() {
		if err := c.frames.Wait(c.ctx); err != nil {
			return err
		}
	}
	switch f.Type {
	case wire.TypeSync, wire.TypeRequest:
		return c.sync(f)
	case wire.TypeEphemeral:
		c.ephemeral(f)
	case wire.TypeUnsubscribe, wire.TypeUnavailable:
		c.unsubscribe(f.DocumentID)
	case wire.TypePing:
		c.out.send(wire.Frame{Type: wire.TypePong})
	case wire.TypeLeave:
		c.closing.Store(true)
		c.out.finish(nil)
	case wire.TypeRemoteSubscription, wire.TypeRemoteHeads, wire.TypeError:
	default:
		return wire.Refuse(wire.CodeProtocol, "unexpected frame type %.32q", f.Type)
	}
	return nil
}

// watchIdle pings a silent peer, and disconnects it if it stays silent.
func (c *conn) watchIdle() (stop func()) {
	idle := c.config.Limits.Idle
	var mu sync.Mutex // held through a check, so that stop can wait for one
	var timer *time.Timer
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(idle, func() {
		mu.Lock()
		defer mu.Unlock()
		// A blocked writer has its own limit, and would block the ping too.
		if !c.alive.Swap(false) && !c.out.active() {
			ctx, cancel := context.WithTimeout(c.ctx, idle)
			defer cancel()
			if c.socket.Ping(ctx) != nil && !c.alive.Load() && !c.busy.Load() {
				c.disconnect("idle")
			}
		}
		if c.ctx.Err() == nil {
			timer.Reset(idle)
		}
	})
	return func() {
		c.cancel()
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
	}
}
