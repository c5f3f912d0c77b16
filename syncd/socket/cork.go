package socket

import (
	"bufio"
	"crypto/tls"
	"encoding/binary"
	"math"
	"net"
	"net/http"
	"sync"
	"time"
)

// bufferSize is the most that goes to the kernel in one write.
const bufferSize = 64 << 10

// buffers start small: every peer of a large room may hold two at the same moment.
var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 2<<10)) }}

// largeBuffers are for the pieces of long messages.
var largeBuffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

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
	// direct is conn, unless that has a layer of its own, such as TLS.
	direct *direct

	mu       sync.Mutex
	held     *[]byte
	extended time.Time
}

// hold keeps what is written until release.
func (c *cork) hold() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held == nil {
		c.held = takeBuffer()
	}
}

// frameHeadSize is the room that a short message needs before it, to be made a frame.
const frameHeadSize = 4

// shortFrame makes a binary message into a server's frame, as RFC 6455 has it in section
// 5.2, and so spares the library's locks. The message follows frameHeadSize spare bytes.
// It returns nil if the message is too long. Such a frame must be written in one piece,
// and not while the library is in the middle of a message.
func shortFrame(spaceAndMessage []byte) []byte {
	const finalBinary, sizeInTwoBytes = 0x82, 126
	frame, size := spaceAndMessage, len(spaceAndMessage)-frameHeadSize
	switch {
	case size > math.MaxUint16:
		return nil
	case size < sizeInTwoBytes:
		frame = frame[2:]
		frame[0], frame[1] = finalBinary, byte(size)
	default:
		binary.BigEndian.AppendUint16(append(frame[:0], finalBinary, sizeInTwoBytes), uint16(size))
	}
	return frame
}

// writeNow sends a frame if that needs no waiting. Whatever the kernel does not take
// stays held: if the frame is taken but not sent, the caller must see to a release.
func (c *cork) writeNow(frame []byte) (taken, sent bool) {
	if c.direct == nil || frame == nil || !c.mu.TryLock() {
		return false, false
	}
	defer c.mu.Unlock()
	n := c.direct.writeSome(frame)
	if n < len(frame) {
		c.held = takeBuffer()
		*c.held = append(*c.held, frame[n:]...)
	}
	return true, n == len(frame)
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
	// Copying a long write would save no system call worth its cost.
	long := len(p) > bufferSize/2
	if long || len(*c.held)+len(p) > bufferSize {
		err := c.send(*c.held)
		if *c.held = (*c.held)[:0]; err != nil {
			return 0, err
		}
	}
	if long {
		return len(p), c.send(p)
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
	if socket, ok := conn.(*net.TCPConn); ok {
		c.cork.direct = newDirect(socket)
		conn = c.cork.direct
	}
	c.cork.conn = conn
	// A connection keeps these two for life. The first holds a usual frame, and larger
	// ones pass it by. The cork buffers writes, so the second need only hold a control frame.
	const usualFrame, controlFrame = 1 << 10, 256
	reader := buffered.Reader
	if reader.Buffered() == 0 {
		reader = bufio.NewReaderSize(conn, usualFrame)
	}
	return conn, bufio.NewReadWriter(reader, bufio.NewWriterSize(c.cork, controlFrame)), nil
}
