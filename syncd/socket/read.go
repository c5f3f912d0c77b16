package socket

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
)

// frameBuffers hold frames up to smallFrame, and mediumBuffers those up to mediumFrame.
var (
	frameBuffers  = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	mediumBuffers = sync.Pool{New: func() any { return bytes.NewBuffer(make([]byte, 0, mediumFrame+1+bytes.MinRead)) }}
)

// readFrame reads one frame and gives it to handle. It fails only if the socket does.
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
	case c.closing.Load():
	case len(data) > limit:
		return c.refuseOversized(data, reader, limit)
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

// readLarge reads the rest of a frame, up to one byte past the limit. It takes one
// of the token's slots for each size that the frame outgrows, until release is called.
func (c *conn) readLarge(start []byte, reader io.Reader, limit int) (data []byte, release func(), err error) {
	taken := 0
	var medium *bytes.Buffer
	release = func() {
		if medium != nil {
			mediumBuffers.Put(medium)
		}
		for _, slots := range c.quota.frames[:taken] {
			slots.Release(1)
		}
	}
	data = start
	for i, most := range [...]int{min(limit, mediumFrame), limit} {
		if c.closing.Load() || len(data) > limit {
			break
		}
		if err = c.quota.frames[i].Acquire(c.ctx, 1); err != nil {
			break
		}
		taken++
		deadline := time.AfterFunc(frameTime, c.closeNow)
		whole := io.LimitReader(io.MultiReader(bytes.NewReader(data), reader), int64(most)+1)
		if i == 0 {
			medium = mediumBuffers.Get().(*bytes.Buffer)
			medium.Reset()
			_, err = medium.ReadFrom(whole)
			data = medium.Bytes()
		} else {
			data, err = io.ReadAll(whole)
		}
		if deadline.Stop(); err != nil || len(data) <= most {
			break
		}
	}
	return data, release, err
}

// refuseOversized discards the rest of a frame that is past the limit. A sync
// frame costs only its document, whose id a stock client puts after the data. Any
// other frame closes the connection. It fails only if the socket does.
func (c *conn) refuseOversized(start []byte, rest io.Reader, limit int) error {
	refusal := wire.Refuse(wire.CodeLimit, "the frame is larger than the limit of %d KiB", limit>>10)
	head := start[:min(len(start), frameEdge)]
	if c.remoteID == "" || wire.FindText(head, "type") != wire.TypeSync {
		c.refuse(refusal)
	}
	defer time.AfterFunc(frameTime, c.closeNow).Stop()
	var tail lastBytes
	if _, err := io.Copy(&tail, io.MultiReader(bytes.NewReader(start), rest)); err != nil || c.closing.Load() {
		return err
	}
	id, err := docid.Parse(wire.FindText(slices.Concat(head, tail), "documentId"))
	if err != nil {
		c.refuse(refusal)
	} else if err := c.refuseDocument(id, refusal); err != nil {
		c.refuseAbout(id, err)
	}
	return nil
}

// lastBytes keeps the last frameEdge bytes that were written to it.
type lastBytes []byte

func (l *lastBytes) Write(p []byte) (int, error) {
	*l = append(*l, p[max(len(p)-frameEdge, 0):]...)
	*l = (*l)[max(len(*l)-frameEdge, 0):]
	return len(p), nil
}
