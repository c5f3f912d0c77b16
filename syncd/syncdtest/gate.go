package syncdtest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
)

// Gate is a proxy to a server, with which a test takes peers offline.
type Gate struct {
	URL string

	mu   sync.Mutex
	open context.Context
	shut context.CancelFunc
}

// NewGate starts an open gate, which stops with the test.
func NewGate(t testing.TB, server string) *Gate {
	target, err := url.Parse(server)
	check(t, err)
	g, proxy := new(Gate), httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	g.Open()
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		open := g.open
		g.mu.Unlock()
		proxy.ServeHTTP(w, r.WithContext(open))
	}))
	t.Cleanup(listener.Close)
	t.Cleanup(g.Shut)
	g.URL = listener.URL
	return g
}

// Open lets requests through.
func (g *Gate) Open() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open, g.shut = context.WithCancel(context.Background())
}

// Shut cuts the connections, and fails requests from now on.
func (g *Gate) Shut() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.shut()
}
