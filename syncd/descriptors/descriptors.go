// Package descriptors keeps connections from using the file descriptors that the
// store needs. The store holds one for each of its files, and fails without more.
// So when the process nears its limit, connections are closed to make room: first
// those that have shown no token, oldest first.
package descriptors

import (
	"container/list"
	"context"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"net/http"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"
	"golang.org/x/time/rate"
)

const (
	// The reserve is 1/reserveShare of the limit, and at least minReserve. It covers
	// what the store and the jobs open between two counts.
	reserveShare = 8
	minReserve   = 96
	// forNewcomers is how many descriptors are kept from trusted connections, so that
	// health checks and new requests still get an answer.
	forNewcomers = 16
	// Counting takes 1/longRest of the time as a rule, and 1/shortRest at the ceiling.
	longRest, shortRest = 200, 10
)

// Guard tracks an HTTP server's connections. It is safe for concurrent use.
type Guard struct {
	logger  *zap.Logger
	shed    prometheus.Counter
	warning rate.Sometimes

	mu sync.Mutex
	// ceiling is the most descriptors that the process should hold.
	ceiling int
	// open is the last count of them, adjusted for the connections since.
	open int
	// A count takes time in proportion to its result, so counts are spaced by their cost.
	countedAt time.Time
	countCost time.Duration
	// Each connection is in one of these lists, which are oldest first.
	anonymous, trusted list.List
	places             map[net.Conn]place
}

type place struct {
	list    *list.List
	element *list.Element
}

// New returns a guard for the process's present limit.
func New(logger *zap.Logger, metrics prometheus.Registerer) *Guard {
	g := &Guard{logger: logger, warning: rate.Sometimes{Interval: time.Minute}, ceiling: math.MaxInt32, places: map[net.Conn]place{}}
	g.shed = promauto.With(metrics).NewCounter(prometheus.CounterOpts{
		Name: "synapse_connections_shed_total", Help: "Connections that were closed to keep file descriptors for the store.",
	})
	g.count()
	return g
}

// Capacity is about how many long-lived connections fit beside what is open now.
func (g *Guard) Capacity() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return max(g.ceiling-g.open-2*forNewcomers, 2)
}

type connKey struct{}

// Attach has the guard track the server's connections.
func (g *Guard) Attach(server *http.Server) {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	server.ConnState = g.stateChanged
}

// Trust says that a request has a good token. Its connection is then among the last
// to be closed, until the request has been answered.
func (g *Guard) Trust(r *http.Request) {
	if conn, ok := r.Context().Value(connKey{}).(net.Conn); ok {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.move(conn, &g.trusted)
	}
}

// stateChanged is called for a new connection before the next one is accepted.
func (g *Guard) stateChanged(conn net.Conn, state http.ConnState) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch state {
	case http.StateNew:
		g.places[conn] = place{&g.anonymous, g.anonymous.PushBack(conn)}
		if g.open++; g.open > g.ceiling {
			g.makeRoom(shortRest)
		}
	case http.StateIdle:
		g.move(conn, &g.anonymous)
	case http.StateHijacked: // Only a request with a good token becomes a WebSocket.
		g.move(conn, &g.trusted)
	case http.StateClosed:
		g.forget(conn)
	}
}

func (g *Guard) move(conn net.Conn, to *list.List) {
	if from, found := g.places[conn]; found {
		from.list.Remove(from.element)
		g.places[conn] = place{to, to.PushBack(conn)}
	}
}

func (g *Guard) forget(conn net.Conn) {
	if from, found := g.places[conn]; found {
		from.list.Remove(from.element)
		delete(g.places, conn)
		g.open--
	}
}

// Run makes room for a store that grows, until ctx ends.
func (g *Guard) Run(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			g.mu.Lock()
			g.makeRoom(longRest)
			g.mu.Unlock()
		}
	}
}

// makeRoom closes connections until the process is within its ceiling. It counts
// again if the last count was rest times its cost ago. The caller holds g.mu.
func (g *Guard) makeRoom(rest time.Duration) {
	fresh := time.Since(g.countedAt) > rest*g.countCost
	if fresh {
		g.count()
	}
	for g.open > g.ceiling && g.anonymous.Len() > 0 {
		g.close(g.anonymous.Front())
	}
	// An old count may include WebSockets that have closed since.
	for fresh && g.open-g.anonymous.Len() > g.ceiling-forNewcomers && g.trusted.Len() > 0 {
		g.close(g.trusted.Back())
	}
}

func (g *Guard) close(element *list.Element) {
	conn := element.Value.(net.Conn)
	g.forget(conn)
	if underlying(conn).Close() != nil {
		return // It was closed already.
	}
	g.shed.Inc()
	g.warning.Do(func() {
		g.logger.Warn("short of file descriptors: closing connections, those with no token first. If this is real use, raise the limit (ulimit -n)",
			zap.Int("open", g.open), zap.Int("connections", len(g.places)))
	})
}

// underlying is the connection beneath TLS, whose own Close may wait for the peer.
func underlying(conn net.Conn) net.Conn {
	if secure, ok := conn.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return conn
}

// count reads the process's limit and its open descriptors.
func (g *Guard) count() {
	started := time.Now()
	// The HTTP server does not say when a WebSocket closes.
	for conn, at := range g.places {
		if at.list == &g.trusted && isClosed(conn) {
			g.forget(conn)
		}
	}
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil {
		most := int(min(limit.Cur, math.MaxInt32))
		g.ceiling = most - min(max(most/reserveShare, minReserve), most/2)
		if n, err := countOpen(); err == nil {
			g.open = n
		} else if errors.Is(err, syscall.EMFILE) {
			g.open = most
		}
	}
	g.countedAt, g.countCost = time.Now(), min(time.Since(started), 50*time.Millisecond)
}

func countOpen() (int, error) {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return 0, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	return len(names), err
}

func isClosed(conn net.Conn) bool {
	socket, ok := underlying(conn).(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	return err != nil || raw.Control(func(uintptr) {}) != nil
}
