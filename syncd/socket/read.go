package socket

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/synapse-rooms/synapse/crdt/wire"
)

var frameBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readFrame reads one frame and hands it on. It fails only if the socket does.
func (c *conn) readFrame(limit int, handle func(wire.Frame) error) error {
	kind, reader, err := c.socket.Reader(context.Background())
	if err != nil {
		return err
	}
	c.alive.Store(true)
	buffer := frameBuffers.Get().(*bytes.Buffer)
	defer func() {
		if buffer.Reset(); buffer.Cap() <= 2*smallFrame {
			frameBuffers.Put(buffer)
		}
	}()
	if err := fill(buffer, reader, min(limit, smallFrame)); err != nil {
		return err
	}
	c.busy.Store(true)
	defer c.busy.Store(false)
	if buffer.Len() > smallFrame {
		release, err := c.readLarge(buffer, reader, limit)
		defer release()
		if err != nil {
			return err
		}
	}
	switch {
	case c.deaf.Load():
	case buffer.Len() > limit:
		c.refuse(wire.Refuse(wire.CodeLimit, "the frame is larger than the limit of %d KiB", limit>>10))
	case kind != websocket.MessageBinary:
		c.refuse(wire.Refuse(wire.CodeProtocol, "frames are binary CBOR, and this one is text"))
	default:
		f, err := wire.Decode(buffer.Bytes())
		if err != nil {
			c.refuse(wire.Refuse(wire.CodeProtocol, "%v", err))
		} else if err := handle(f); err != nil {
			c.refuseAbout(f.DocumentID, err)
		}
		return nil
	}
	_, err = io.Copy(io.Discard, reader)
	return err
}

// fill reads until the frame ends, or the buffer holds one byte more than most.
func fill(buffer *bytes.Buffer, reader io.Reader, most int) error {
	_, err := buffer.ReadFrom(io.LimitReader(reader, int64(most+1-buffer.Len())))
	return err
}

// readLarge reads the rest of a frame, taking a place for each size that it
// outgrows. The places are held until release.
func (c *conn) readLarge(buffer *bytes.Buffer, reader io.Reader, limit int) (release func(), err error) {
	taken := 0
	release = func() {
		for _, places := range c.holder.frames[:taken] {
			places.Release(1)
		}
	}
	for i, most := range [...]int{min(limit, mediumFrame), limit} {
		if c.deaf.Load() || buffer.Len() > limit {
			break
		}
		if err := c.holder.frames[i].Acquire(c.ctx, 1); err != nil {
			return release, err
		}
		taken++
		deadline := time.AfterFunc(frameTime, c.hangUp)
		err := fill(buffer, reader, most)
		if deadline.Stop(); err != nil || buffer.Len() <= most {
			return release, err
		}
	}
	return release, nil
}
