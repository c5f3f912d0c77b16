package socket

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/hub"
)

// conn is one WebSocket. Connections are never looked up by peer id, so a peer
// that returns while its old socket is still open is simply a second connection.
type conn struct {
	*Sockets
	socket *websocket.Conn
	token  string
	grant  catalog.Grant
	holder *holder
	remote string
	ctx    context.Context
	cancel context.CancelFunc
	out    outbox

	// deaf discards frames while the connection closes.
	deaf atomic.Bool
	// revoked withholds sync messages: one that was due earlier is made only when
	// the peer reads, and would tell it of later changes.
	revoked atomic.Bool
	// alive is set by any sign of the peer; busy, while the reader cannot see one.
	alive, busy atomic.Bool

	// Only the reader uses these.
	remoteID string
	docs     map[docid.ID]*channel
	frames   *rate.Limiter
}

func newConn(s *Sockets, token string, grant catalog.Grant, h *holder, remote string) *conn {
	limits := s.config.Limits
	c := &conn{
		Sockets: s, token: token, grant: grant, remote: remote, docs: map[docid.ID]*channel{},
		holder: h, frames: rate.NewLimiter(rate.Limit(limits.FrameRate), limits.FrameRate),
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
	c.hangUp()
	_ = c.socket.CloseNow()
	c.out.wait()
	for _, ch := range c.docs {
		ch.subscription.Close()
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
		c.deaf.Store(true)
		c.out.finish(nil)
	case wire.TypeRemoteSubscription, wire.TypeRemoteHeads, wire.TypeError:
	default:
		return wire.Refuse(wire.CodeProtocol, "unexpected frame type %.32q", f.Type)
	}
	return nil
}

// watchIdle pings a silent peer, and hangs up if it stays silent.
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
				c.cut("idle")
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

func (c *conn) refuse(err error) { c.refuseAbout("", err) }

// refuseAbout tells the peer why, and closes. Only the first reason counts.
func (c *conn) refuseAbout(doc docid.ID, err error) {
	if c.deaf.Swap(true) || c.ctx.Err() != nil {
		return
	}
	refusal, ok := errors.AsType[*wire.Refusal](err)
	if !ok {
		refusal = &wire.Refusal{Code: codeOf(err), Message: err.Error()}
	}
	if doc.Bytes() != nil {
		refusal.Document = doc
	}
	c.refusals.WithLabelValues(string(refusal.Code)).Inc()
	// The message stays out of the log: it may quote a key that a user chose.
	c.config.Logger.Info("refused a peer", zap.String("code", string(refusal.Code)),
		zap.String("document", string(refusal.Document)), zap.String("remote", c.remote))
	c.out.finish(refusal)
}

func codeOf(err error) wire.Code {
	switch {
	case errors.Is(err, hub.ErrStorage):
		return wire.CodeStorage
	case errors.Is(err, hub.ErrDeleted):
		return wire.CodeDeleted
	case errors.Is(err, change.ErrLimit):
		return wire.CodeLimit
	case errors.Is(err, protocol.ErrMalformed):
		return wire.CodeProtocol
	}
	return wire.CodeInvalid
}

// cut hangs up on a peer that would not hear a refusal.
func (c *conn) cut(cause string) {
	if c.ctx.Err() == nil {
		c.refusals.WithLabelValues(cause).Inc()
		c.config.Logger.Info("disconnected a peer", zap.String("cause", cause), zap.String("remote", c.remote))
	}
	c.hangUp()
}

// hangUp closes the socket at once, which ends the reader and the writer.
func (c *conn) hangUp() {
	c.cancel()
	c.out.cork.close()
}
