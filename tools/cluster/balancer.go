package cluster

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"sync/atomic"
	"time"
)

const (
	checkEvery   = 500 * time.Millisecond
	checkTimeout = 5 * time.Second
)

// balancer is the plainest load balancer: each request goes to the next node whose
// /readyz last said yes.
type balancer struct {
	nodes     []*Node
	unready   []atomic.Bool
	turn      atomic.Uint32
	transport http.Transport
	server    http.Server
	stop      context.CancelFunc
	running   sync.WaitGroup
}

func startBalancer(listener net.Listener, nodes []*Node) *balancer {
	ctx, stop := context.WithCancel(context.Background())
	b := &balancer{nodes: nodes, unready: make([]atomic.Bool, len(nodes)), stop: stop}
	b.server.BaseContext = func(net.Listener) context.Context { return ctx }
	b.server.Handler = &httputil.ReverseProxy{
		Transport: &b.transport,
		ErrorLog:  log.New(io.Discard, "", 0), // Killed nodes are expected here.
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(b.next().url.Load())
			r.SetXForwarded()
			r.Out.Host = r.In.Host
		},
	}
	b.running.Go(func() { _ = b.server.Serve(listener) }) // Close ends it.
	for i := range nodes {
		b.running.Go(func() { b.watch(ctx, i) })
	}
	return b
}

// next returns a node that is not ready only if none is. That node's refusal says why.
func (b *balancer) next() *Node {
	var i uint32
	for range b.nodes {
		if i = b.turn.Add(1) % uint32(len(b.nodes)); !b.unready[i].Load() {
			break
		}
	}
	return b.nodes[i]
}

func (b *balancer) watch(ctx context.Context, i int) {
	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			b.unready[i].Store(!b.nodes[i].Ready(ctx))
		case <-ctx.Done():
			return
		}
	}
}

func (b *balancer) Close() error {
	b.stop()
	err := b.server.Close()
	b.running.Wait()
	b.transport.CloseIdleConnections()
	return err
}

// Ready asks the node's /readyz.
func (n *Node) Ready(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, n.URL()+"/readyz", nil)
	if err != nil {
		return false
	}
	request.Close = true
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	answer.Body.Close()
	return answer.StatusCode == http.StatusOK
}
