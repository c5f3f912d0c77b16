// Package socket serves automerge-repo's protocol over WebSockets, on top of the hub.
package socket

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/hub"
)

// ErrFull says that the server takes no more connections for now.
var ErrFull = errors.New("the server or the room has as many connections as it takes, or the server is stopping: try again shortly")

// Config is what [Sockets] needs.
type Config struct {
	Hub     *hub.Hub
	Catalog *catalog.Catalog
	Limits  Limits
	// Joined is called when a peer other than an agent has opened a room.
	Joined  func(room docid.ID)
	Logger  *zap.Logger
	Metrics prometheus.Registerer
}

// Sockets is the server's live connections. It is safe for concurrent use.
type Sockets struct {
	config     Config
	peerID     string
	refusals   *prometheus.CounterVec
	ephemerals *prometheus.CounterVec
	workers    sync.WaitGroup
	claims     claims

	mu       sync.Mutex
	conns    map[*conn]struct{}
	quotas   map[catalog.Grant]*quota
	admitted int // conns, and handshakes under way
	draining bool
}

// New returns a set with no connections.
func New(config Config) *Sockets {
	s := &Sockets{
		config: config, peerID: "synapse-" + config.Catalog.StorageID(),
		claims: claims{byPeer: map[peerInRoom]claim{}},
		quotas: map[catalog.Grant]*quota{}, conns: map[*conn]struct{}{},
	}
	with := promauto.With(config.Metrics)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "synapse_connections", Help: "Open WebSockets."},
		func() float64 { return float64(len(s.all())) })
	s.refusals = with.NewCounterVec(prometheus.CounterOpts{Name: "synapse_refusals_total", Help: "Documents and connections that the server refused, by cause."}, []string{"code"})
	s.ephemerals = with.NewCounterVec(prometheus.CounterOpts{Name: "synapse_ephemeral_dropped_total", Help: "Ephemeral messages dropped, by cause."}, []string{"cause"})
	return s
}

// Accept takes over a request whose origin the caller has checked and whose token
// gave grant. It returns ErrFull with the request unanswered; otherwise nil.
func (s *Sockets) Accept(w http.ResponseWriter, r *http.Request, token string, grant catalog.Grant) error {
	q := s.admit(grant)
	if q == nil {
		return ErrFull
	}
	c := newConn(s, token, grant, q, r.RemoteAddr)
	var err error
	c.socket, err = websocket.Accept(corking{w, &c.out.cork}, r, &websocket.AcceptOptions{
		Subprotocols: []string{wire.Subprotocol}, InsecureSkipVerify: true,
	})
	if err != nil {
		s.release(c)
		return nil // the library has answered
	}
	s.mu.Lock()
	s.conns[c] = struct{}{}
	late := s.draining
	s.mu.Unlock()
	if late {
		c.closeNow()
	}
	// A new goroutine frees the request and the handler's deep stack.
	go func() {
		growStack()
		defer s.release(c)
		// A revocation may have come since the caller looked.
		c.reauthorize()
		c.serve()
	}()
	return nil
}

// growStack gives a new goroutine the 8 KiB of stack that a reader will need. Go would
// otherwise grow it twice, from deep in a call, and have every frame to adjust.
//
//go:noinline
func growStack() {
	var frame [5 << 10]byte
	runtime.KeepAlive(&frame)
}

func (s *Sockets) all() []*conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.conns))
}

// Reauthorize closes the connections whose tokens no longer hold, after a change
// to the room or app token with this id.
func (s *Sockets) Reauthorize(id string) {
	for _, c := range s.all() {
		if string(c.grant.Room) == id || c.grant.App == id {
			c.reauthorize()
		}
	}
}

func (c *conn) reauthorize() {
	_, err := c.config.Catalog.Authorize(c.ctx, c.token)
	if err != nil {
		c.revoked.Store(true)
	}
	switch {
	case errors.Is(err, catalog.ErrDeleted):
		c.refuse(wire.Refuse(wire.CodeDeleted, "%v", hub.ErrDeleted))
	case errors.Is(err, catalog.ErrBadToken):
		c.refuse(wire.Refuse(wire.CodeRevoked, "the token was revoked: ask for a new link"))
	case err != nil:
		c.refuse(hub.PublicError(err))
	}
}

// Drain takes no more frames, acknowledges what it has taken, and closes every
// connection. If ctx ends first, it closes them without waiting.
func (s *Sockets) Drain(ctx context.Context) {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	conns := s.all()
	for _, c := range conns {
		c.closing.Store(true)
	}
	s.config.Hub.Flush(ctx)
	for _, c := range conns {
		c.out.finish(nil)
	}
	// Peers that do not return the close are not worth the whole grace period.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		for _, c := range conns {
			c.closeNow()
		}
	})()
	s.workers.Wait()
}
