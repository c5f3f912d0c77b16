// Package cluster runs a whole cluster on one machine, to try, test and measure
// it: three NATS servers with the configuration that we ship, three nodes, and a
// load balancer. Servers and nodes are processes of their own, so they can be killed.
package cluster

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Size is the number of NATS servers, and of nodes.
const Size = 3

// Options say how to run a cluster.
type Options struct {
	// Dir holds the data, and a log file for each process.
	Dir string
	// Synapse is the path of the synapse binary.
	Synapse string
	// Key is the server key.
	Key string
	// ServeArgs are added to each node's `synapse serve`.
	ServeArgs []string
	// Listen is the load balancer's address. Empty means any port on loopback.
	Listen string
	// Via, if set, gives the address by which a node reaches a NATS server.
	Via func(node int, address string) string
}

// Cluster is a running cluster.
type Cluster struct {
	// URL is the load balancer's address.
	URL   string
	NATS  []*NATSServer
	Nodes []*Node

	password string
	balancer io.Closer
}

// Node is one `synapse serve`.
type Node struct {
	*Process
	url atomic.Pointer[url.URL]
}

// URL is the node's own address, which changes when it is started again.
func (n *Node) URL() string { return n.url.Load().String() }

// Start runs the node, and returns once it serves.
func (n *Node) Start() error {
	output, err := n.start()
	if err != nil {
		return err
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "Synapse is at ")
	if !ok {
		return n.failure()
	}
	parsed, err := url.Parse(address)
	n.url.Store(parsed)
	return err
}

// Start runs a cluster until it is closed. On the data of an earlier one, it
// carries on from there.
func Start(ctx context.Context, o Options) (_ *Cluster, err error) {
	listener, err := net.Listen("tcp", cmp.Or(o.Listen, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	c := &Cluster{URL: "http://" + listener.Addr().String(), balancer: listener}
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	if err := errors.Join(os.MkdirAll(o.Dir, 0o700), c.startNATS(ctx, o.Dir)); err != nil {
		return nil, err
	}
	var starting errgroup.Group
	for i := range Size {
		name := fmt.Sprint("node", i+1)
		urls := c.natsURLs(func(address string) string {
			if o.Via != nil {
				return o.Via(i, address)
			}
			return address
		})
		node := &Node{Process: &Process{
			command:     append([]string{o.Synapse, "serve", "--listen", "127.0.0.1:0", "--data", filepath.Join(o.Dir, name)}, o.ServeArgs...),
			environment: []string{"SYNAPSE_KEY=" + o.Key, "SYNAPSE_NATS=" + urls},
			logPath:     filepath.Join(o.Dir, name+".log"),
		}}
		c.Nodes = append(c.Nodes, node)
		starting.Go(node.Start)
	}
	if err := starting.Wait(); err != nil {
		return nil, err
	}
	c.balancer = startBalancer(listener, c.Nodes)
	return c, nil
}

// Close kills every process. What was acknowledged is on disk.
func (c *Cluster) Close() {
	c.balancer.Close()
	for _, node := range c.Nodes {
		node.Kill()
	}
	for _, server := range c.NATS {
		server.Kill()
	}
}
