package protocol_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/protocol"
)

// node is one copy of a document. A server's changes are published only when its
// disk is flushed; a client's, at once.
type node struct {
	graph   *history.Graph
	log     *protocol.Log
	all     []*change.Change // by index, which here is the rank too
	delayed bool
	actor   []byte
	seq     uint64
}

func newNode(delayed bool, changes ...*change.Change) *node {
	n := &node{graph: history.New(), delayed: delayed}
	n.log = protocol.NewLog(n.graph)
	for _, c := range changes {
		if _, err := n.add(c); err != nil {
			panic(err)
		}
	}
	n.flush()
	return n
}

func (n *node) add(c *change.Change) (history.Index, error) {
	i, err := n.graph.Add(c)
	if err == nil {
		if n.all = append(n.all, c); !n.delayed {
			n.flush()
		}
	}
	return i, err
}

func (n *node) flush() {
	for n.log.Len() < len(n.all) {
		n.log.Publish(history.Index(n.log.Len()))
	}
}

func (n *node) write() *change.Change {
	n.seq++
	c := change.Encode(change.Draft{Actor: n.actor, Seq: n.seq, StartOp: 1, Deps: n.log.Heads()})
	if _, err := n.add(c); err != nil {
		panic(err)
	}
	return c
}

// end is one side of a connection.
type end struct {
	node    *node
	session *protocol.Session
	inbox   [][]byte
	heard   bool
	heads   []change.Hash // the other side's
}

func (e *end) speak(to *end) bool {
	if !e.session.Due() {
		return false
	}
	m, ranks := e.session.Next()
	for _, r := range ranks {
		m.Changes = append(m.Changes, e.node.all[r].Raw)
	}
	to.inbox = append(to.inbox, m.Encode())
	return true
}

func (e *end) listen(t *testing.T) bool {
	if len(e.inbox) == 0 {
		return false
	}
	m, err := protocol.Decode(e.inbox[0])
	if err == nil {
		err = e.session.Receive(m, e.node.add)
	}
	if err != nil {
		t.Fatal(err)
	}
	e.inbox, e.heard, e.heads = e.inbox[1:], true, m.Heads
	return true
}

type client struct {
	*node
	viewer    bool
	near, far *end // nil while the connection is cut
	shared    []change.Hash
}

func (c *client) connect(server *node) {
	c.near = &end{node: c.node, session: protocol.NewSession(c.log, protocol.Options{Shared: c.shared})}
	c.far = &end{node: server, session: protocol.NewSession(server.log, protocol.Options{ReadOnly: c.viewer})}
}

func (c *client) step(t *testing.T, which int) bool {
	switch {
	case c.near == nil:
		return false
	case which == 0:
		return c.near.speak(c.far)
	case which == 1:
		return c.far.listen(t)
	case which == 2:
		return c.far.heard && c.far.speak(c.near)
	}
	if !c.near.listen(t) {
		return false
	}
	c.shared = c.near.heads
	if !c.far.node.log.Has(c.shared) {
		t.Fatal("the server announced heads that are not on its disk")
	}
	return true
}

// runUntilQuiet runs until nobody has anything to say, and returns the steps taken.
func runUntilQuiet(t *testing.T, server *node, clients ...*client) int {
	steps := 0
	for moved := true; moved; {
		moved = server.log.Len() < len(server.all)
		server.flush()
		for _, c := range clients {
			for which := range 4 {
				if c.step(t, which) {
					moved = true
					steps++
				}
			}
		}
		if steps > 5000 {
			t.Fatal("the exchange does not end")
		}
	}
	return steps
}

func TestPeersConvergeAndGoQuietThroughCutsCrashesAndRestores(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		server := newNode(true)
		clients := make([]*client, 2+random.IntN(4))
		for i := range clients {
			clients[i] = &client{node: newNode(false), viewer: i == 2}
			clients[i].actor = fmt.Appendf(nil, "%d-%d", seed, i)
		}
		restart := func(keep int) {
			server = newNode(true, server.all[:keep]...)
			for _, c := range clients {
				c.near, c.far = nil, nil
			}
		}
		var written []change.Hash
		for range 600 {
			c := clients[random.IntN(len(clients))]
			switch roll := random.IntN(200); {
			case roll < 30:
				// Bursts make Bloom filters large enough to err.
				for range 1 + random.IntN(2)*random.IntN(12) {
					if hash := c.write().Hash; !c.viewer {
						written = append(written, hash)
					}
				}
			case roll < 36:
				c.near, c.far = nil, nil
			case roll < 48:
				if random.IntN(2) == 0 {
					c.shared = nil
				}
				c.connect(server)
			case roll < 68:
				server.flush()
			case roll == 68:
				restart(server.log.Len())
			case roll == 69:
				restart(random.IntN(server.log.Len() + 1))
			default:
				c.step(t, random.IntN(4))
			}
		}
		for _, c := range clients {
			if c.near == nil {
				c.connect(server)
			}
		}
		runUntilQuiet(t, server, clients...)
		if !server.log.Has(written) || server.log.Len() != len(written) {
			t.Fatalf("seed %d: the server has %d changes, and editors wrote %d", seed, server.log.Len(), len(written))
		}
		for i, c := range clients {
			if !c.log.Has(written) || !c.viewer && !slices.Equal(c.log.Heads(), server.log.Heads()) {
				t.Fatalf("seed %d: client %d has not converged", seed, i)
			}
		}
	}
}

func TestOneChangeCostsFourSmallMessagesAtAnyLength(t *testing.T) {
	server, writer, reader := newNode(true), &client{node: newNode(false)}, &client{node: newNode(false)}
	writer.actor = []byte("writer")
	for range 5000 {
		writer.write()
	}
	writer.connect(server)
	reader.connect(server)
	runUntilQuiet(t, server, writer, reader)

	writer.write()
	writer.step(t, 0)
	if size := len(writer.far.inbox[0]); size > 200 {
		t.Errorf("one change took a message of %d bytes", size)
	}
	// Heard by the server, then acknowledged, relayed and acknowledged: each sent and heard.
	if steps := runUntilQuiet(t, server, writer, reader); steps != 7 {
		t.Errorf("took %d steps, want 7", steps)
	}
}
