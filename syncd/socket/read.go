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
	defer frameBuffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(io.LimitReader(reader, int64(min(limit, smallFrame))+1)); err != nil {
		return err
	}
	c.busy.Store(true)
	defer c.busy.Store(false)
	data := buffer.Bytes()
	if len(data) > smallFrame {
		var release func()
		data, release, err = c.readLarge(data, reader, limit)
		defer release()
		if err != nil {
			return err
		}
	}
	switch {
	case c.deaf.Load():
	case len(data) > limit:
		c.refuse(wire.Refuse(wire.CodeLimit, "the frame is larger than the limit of %d KiB", limit>>10))
	case kind != websocket.MessageBinary:
		c.refuse(wire.Refuse(wire.CodeProtocol, "frames are binary CBOR, and this one is text"))
	default:
		f, err := wire.Decode(data)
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

// readLarge reads the rest of a frame, up to one byte past the limit, taking a
// place for each size that it outgrows. The places are held until release.
func (c *conn) readLarge(start []byte, reader io.Reader, limit int) (data []byte, release func(), err error) {
	taken := 0
	release = func() {
		for _, places := range c.holder.frames[:taken] {
			places.Release(1)
		}
	}
	data = start
	for i, most := range [...]int{min(limit, mediumFrame), limit} {
		if c.deaf.Load() || len(data) > limit {
			break
		}
		if err = c.holder.frames[i].Acquire(c.ctx, 1); err != nil {
			break
		}
		taken++
		deadline := time.AfterFunc(frameTime, c.hangUp)
		data, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(data), reader), int64(most)+1))
		if deadline.Stop(); err != nil || len(data) <= most {
			break
		}
	}
	return data, release, err
}
