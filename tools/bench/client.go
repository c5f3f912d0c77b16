package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

// dialect is how a client talks to a kind of server. Its methods run under the
// document's lock, and give the frame to send, or nil.
type dialect interface {
	// connect starts a conversation, with the query of its URL.
	connect() (url.Values, []byte)
	receive(frame []byte) ([]byte, error)
	// next follows a change of the client's own.
	next() []byte
	cursor(payload []byte) []byte
	// agreed reports whether the server has said that it holds what the client does.
	agreed() bool
}

// client is one peer, with one document open on a socket of its own.
type client struct {
	trial   *trial
	address string
	copy    *replica
	dialect dialect

	// sending keeps frames in the order in which the dialect made them.
	sending sync.Mutex
	socket  *websocket.Conn
	reader  sync.WaitGroup
	leaving atomic.Bool

	// These are under the document's lock.
	online bool
	// joined ends when the client first holds everything and the server agrees.
	joined *delivery
	// overhear, if set, is given each frame.
	overhear func(frame []byte)
}

// connect returns once the socket is open, with a delivery that times the whole join.
func (c *client) connect() (*delivery, error) {
	doc, joined := c.copy.doc, newDelivery(time.Now(), 1)
	doc.mu.Lock()
	query, hello := c.dialect.connect()
	c.joined, c.online = joined, true
	doc.mu.Unlock()
	//nolint:bodyclose // the library closes the body
	socket, _, err := websocket.Dial(c.trial.ctx, "ws://"+c.address+"/sync?"+query.Encode(), &websocket.DialOptions{HTTPClient: c.trial.dialer})
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	c.socket = socket
	c.leaving.Store(false)
	c.say(func() []byte { return hello })
	c.reader.Go(c.read)
	return joined, nil
}

func (c *client) disconnect() {
	if c.socket == nil {
		return
	}
	c.leaving.Store(true)
	_ = c.socket.CloseNow()
	c.reader.Wait()
	c.copy.doc.mu.Lock()
	defer c.copy.doc.mu.Unlock()
	c.socket, c.online = nil, false
}

func (c *client) fail(err error) {
	if err != nil && !c.leaving.Load() {
		c.trial.fail(fmt.Errorf("a peer lost its connection: %w", err))
	}
}

// Reads and writes take no context, which would cost more than they do. The
// trial ends them by closing the socket.
func (c *client) read() {
	socket := c.socket
	defer context.AfterFunc(c.trial.ctx, func() { _ = socket.CloseNow() })()
	var buffer bytes.Buffer
	for {
		_, frame, err := socket.Reader(context.Background())
		if buffer.Reset(); err == nil {
			_, err = buffer.ReadFrom(frame)
		}
		if err == nil {
			c.say(func() (answer []byte) {
				answer, err = c.take(buffer.Bytes())
				return answer
			})
		}
		if err != nil {
			c.fail(err)
			return
		}
	}
}

func (c *client) take(frame []byte) ([]byte, error) {
	if c.overhear != nil {
		c.overhear(frame)
	}
	answer, err := c.dialect.receive(frame)
	if c.joined != nil && c.converged() {
		c.joined.arrive()
		c.joined = nil
	}
	return answer, err
}

func (c *client) converged() bool {
	return c.copy.count() == c.copy.doc.graph.Len() && c.copy.count() > 0 && c.dialect.agreed()
}

// say sends the frame that speak gives, and runs it under the document's lock.
func (c *client) say(speak func() []byte) {
	c.sending.Lock()
	defer c.sending.Unlock()
	c.copy.doc.mu.Lock()
	frame := speak()
	c.copy.doc.mu.Unlock()
	if frame != nil && c.socket != nil {
		c.fail(c.socket.Write(context.Background(), websocket.MessageBinary, frame))
	}
}

// post writes a change, and times it from sentAt to all the document's other clients.
func (c *client) post(sentAt time.Time) *delivery {
	timed := newDelivery(sentAt, len(c.copy.doc.clients)-1)
	c.say(func() []byte {
		c.copy.write(timed)
		return c.dialect.next()
	})
	return timed
}

func (c *client) moveCursor(sentAt time.Time) *delivery {
	timed := newDelivery(sentAt, len(c.copy.doc.clients)-1)
	c.say(func() []byte { return c.dialect.cursor(c.copy.doc.moveCursor(c.copy.actor, timed)) })
	return timed
}

// countingDialer adds the bytes of every connection, both ways, to total.
func countingDialer(total *atomic.Int64) *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return countingConn{conn, total}, nil
	}}}
}

type countingConn struct {
	net.Conn
	total *atomic.Int64
}

func (c countingConn) Read(data []byte) (int, error) {
	n, err := c.Conn.Read(data)
	c.total.Add(int64(n))
	return n, err
}

func (c countingConn) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	c.total.Add(int64(n))
	return n, err
}
