package socket

import (
	"bufio"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"time"
)

// bufferSize is the most that goes to the kernel in one write.
const bufferSize = 64 << 10

// buffers start small: every peer of a large room may hold two at the same moment.
var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 2<<10)) }}

func takeBuffer() *[]byte { return buffers.Get().(*[]byte) }

func giveBuffer(buffer *[]byte) {
	*buffer = (*buffer)[:0]
	buffers.Put(buffer)
}

// cork sits under the WebSocket library, which flushes after every frame, and
// joins a batch of frames into one system call. It also disconnects a stalled
// reader. It is safe for concurrent use, as pongs are written from the reader.
type cork struct {
	conn  net.Conn
	stall time.Duration

	mu       sync.Mutex
	held     *[]byte
	extended time.Time
}

// hold keeps what is written until release.
func (c *cork) hold() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held = takeBuffer()
}

func (c *cork) release() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.send(*c.held)
	giveBuffer(c.held)
	c.held = nil
	return err
}

func (c *cork) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held == nil {
		return len(p), c.send(p)
	}
	if len(*c.held)+len(p) > bufferSize {
		err := c.send(*c.held)
		if *c.held = (*c.held)[:0]; err != nil {
			return 0, err
		}
		if len(p) > bufferSize {
			return len(p), c.send(p)
		}
	}
	*c.held = append(*c.held, p...)
	return len(p), nil
}

// send gives each piece its own deadline, so that a slow network is not taken for a stalled reader.
func (c *cork) send(p []byte) error {
	for len(p) > 0 {
		if now := time.Now(); now.Sub(c.extended) > c.stall/16 {
			c.extended = now
			if err := c.conn.SetWriteDeadline(now.Add(c.stall)); err != nil {
				return err
			}
		}
		n, err := c.conn.Write(p[:min(len(p), bufferSize)])
		if err != nil {
			return err
		}
		p = p[n:]
	}
	return nil
}

// close never blocks, as closing a TLS connection politely can.
func (c *cork) close() {
	conn := c.conn
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	_ = conn.Close()
}

// corking hands the WebSocket library a connection that writes through a cork.
type corking struct {
	http.ResponseWriter
	cork *cork
}

func (c corking) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(c.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	c.cork.conn = conn
	// The cork buffers; this one only has to hold a control frame whole.
	const controlFrame = 256
	return conn, bufio.NewReadWriter(buffered.Reader, bufio.NewWriterSize(c.cork, controlFrame)), nil
}
