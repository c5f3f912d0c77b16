package socket

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/hub"
	"github.com/synapse-rooms/synapse/syncd/redaction"
)

// outbox is a connection's sending side. Its methods never block. A writer
// goroutine exists only while there is something to send, and makes each sync
// message at the last moment, from all that is new by then.
type outbox struct {
	conn   *conn
	cork   cork
	writer sync.WaitGroup

	mu       sync.Mutex
	target   wire.Target
	next     pending
	spare    pending
	queued   int // bytes of next.frames
	writing  bool
	pacing   bool // true while a timer is set to start the writer
	relayed  time.Time
	finished bool // true once nothing more is queued
}

// pending is what the writer sends with one flush.
type pending struct {
	frames   [][]byte // encoded with no target
	channels []*channel
	// closing ends the connection, with the refusal if there is one.
	closing bool
	refusal *wire.Refusal
}

func (o *outbox) address(peer string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.target = wire.NewTarget(peer)
}

// send queues one of the server's own frames.
func (o *outbox) send(f wire.Frame) {
	f.SenderID = o.conn.peerID
	encoded := f.Encode()
	o.mu.Lock()
	// These get twice the space of ephemeral messages, which so cannot crowd them out.
	fits := o.queue(encoded, 2*maxQueued)
	o.start()
	o.mu.Unlock()
	if !fits {
		o.conn.disconnect("slow")
	}
}

// relay queues another peer's ephemeral frame. A lone one leaves at once; a
// stream of them is paced, so that they share system calls.
func (o *outbox) relay(encoded []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.queue(encoded, maxQueued) {
		o.conn.ephemerals.WithLabelValues("slow").Inc()
		return
	}
	if o.pacing {
		return
	}
	now := time.Now()
	if wait := ephemeralPace - now.Sub(o.relayed); wait > 0 {
		o.pacing = true
		time.AfterFunc(wait, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.pacing, o.relayed = false, time.Now()
			o.start()
		})
		return
	}
	o.relayed = now
	o.start()
}

func (o *outbox) queue(encoded []byte, most int) bool {
	if o.finished {
		return true
	}
	if o.queued+len(encoded) > most {
		return false
	}
	o.next.frames, o.queued = append(o.next.frames, encoded), o.queued+len(encoded)
	return true
}

func (o *outbox) due(ch *channel) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.finished {
		o.next.channels = append(o.next.channels, ch)
		o.start()
	}
}

// forget drops a closed channel, so that closed channels cannot pile up behind a slow write.
func (o *outbox) forget(ch *channel) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.next.channels = slices.DeleteFunc(o.next.channels, func(other *channel) bool { return other == ch })
}

// finish sends what is queued, then the refusal if there is one, and closes.
func (o *outbox) finish(refusal *wire.Refusal) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.finished {
		o.next.closing, o.next.refusal = true, refusal
		o.start()
		o.finished = true
	}
}

func (o *outbox) active() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.writing
}

// wait returns once the writer has gone for good. The socket must be closed.
func (o *outbox) wait() {
	o.mu.Lock()
	o.finished = true
	o.mu.Unlock()
	o.writer.Wait()
}

// start runs the writer unless it is running. The lock is held.
func (o *outbox) start() {
	if !o.writing && !o.finished {
		o.writing = true
		o.writer.Add(1)
		go o.run()
	}
}

func (o *outbox) run() {
	defer o.writer.Done()
	for {
		o.mu.Lock()
		b, target := o.next, o.target
		if len(b.frames) == 0 && len(b.channels) == 0 && !b.closing {
			o.writing = false
			o.mu.Unlock()
			return
		}
		o.next, o.queued = o.spare, 0
		o.mu.Unlock()

		if err := o.write(b, target); errors.Is(err, os.ErrDeadlineExceeded) {
			o.conn.disconnect("slow")
			return
		} else if err != nil || b.closing {
			o.conn.closeNow()
			return
		}
		clear(b.frames)
		clear(b.channels)
		o.spare = pending{frames: b.frames[:0], channels: b.channels[:0]}
	}
}

func (o *outbox) write(b pending, target wire.Target) error {
	scratch := takeBuffer()
	defer giveBuffer(scratch)
	o.cork.hold()
	for _, frame := range b.frames {
		if err := o.writeFrame(target.Append((*scratch)[:0], frame)); err != nil {
			return err
		}
	}
	for _, ch := range b.channels {
		if err := o.writeUpdate(ch, target, (*scratch)[:0]); err != nil {
			return err
		}
	}
	if b.refusal != nil {
		if err := o.writeOwn(b.refusal.Frame(), target); err != nil {
			return err
		}
	}
	if err := o.cork.release(); err != nil || !b.closing {
		return err
	}
	if b.refusal == nil {
		return o.conn.socket.Close(websocket.StatusGoingAway, "")
	} else if b.refusal.Permanent() {
		return o.conn.socket.Close(websocket.StatusPolicyViolation, string(b.refusal.Code))
	}
	return o.conn.socket.Close(websocket.StatusTryAgainLater, string(b.refusal.Code))
}

// writeFrame has no context, which would cost a timer for each write: the cork
// keeps the deadline.
func (o *outbox) writeFrame(encoded []byte) error {
	return o.conn.socket.Write(context.Background(), websocket.MessageBinary, encoded)
}

func (o *outbox) writeOwn(f wire.Frame, target wire.Target) error {
	f.SenderID = o.conn.peerID
	return o.writeFrame(target.Append(nil, f.Encode()))
}

func (o *outbox) writeUpdate(ch *channel, target wire.Target, scratch []byte) error {
	update, ok := ch.subscription.Next()
	switch {
	case !ok || o.conn.revoked.Load() || ch.outdated.Load():
		return nil
	case update.Unavailable:
		return o.writeOwn(wire.Frame{Type: wire.TypeUnavailable, DocumentID: ch.id}, target)
	case update.Stored != nil:
		return o.stream(ch, update.Message, update.Stored)
	}
	// The envelope is written twice, the second time over itself with the size.
	frame := ch.envelope.Append(scratch, 0)
	start := len(frame)
	frame = update.Message.Append(frame)
	ch.envelope.Append(frame[:0], len(frame)-start)
	return o.writeFrame(frame)
}

// stream sends one sync message as it reads the changes from the store. It is
// one message however long, since a stock client takes the first for the document.
func (o *outbox) stream(ch *channel, m protocol.Message, changes *hub.Changes) error {
	c := o.conn
	m.V2 = changes.UseSnapshot(c.ctx)
	memory := min(int64(changes.Memory()), streamMemory)
	if err := c.quota.streams.Acquire(c.ctx, memory); err != nil {
		return err
	}
	defer c.quota.streams.Release(memory)
	head := m.AppendHead(nil, changes.Len())
	size := len(head) + changes.Size(protocol.ChunkSize)
	piece := slices.Grow(append(ch.envelope.Append(nil, size), head...), min(size, bufferSize))
	w, err := c.socket.Writer(context.Background(), websocket.MessageBinary)
	if err != nil {
		return err
	}
	var writeErr error
	err = changes.Each(c.ctx, func(chunk []byte) error {
		if len(piece)+protocol.ChunkSize(len(chunk)) <= bufferSize {
			piece = protocol.AppendChunk(piece, chunk)
			return nil
		}
		// What does not fit goes out from where it is: it may be a whole snapshot.
		if _, writeErr = w.Write(protocol.AppendChunkHead(piece, len(chunk))); writeErr == nil {
			_, writeErr = w.Write(chunk)
		}
		piece = piece[:0]
		c.alive.Store(true)
		return writeErr
	})
	if err != nil {
		// The hub logs damage itself, and a deletion or a redaction is no fault.
		expected := errors.Is(err, hub.ErrDamaged) || errors.Is(err, hub.ErrDeleted) || errors.Is(err, redaction.ErrRewritten)
		if writeErr == nil && c.ctx.Err() == nil && !expected {
			c.config.Logger.Error("cannot read a document for a peer", zap.Error(err))
		}
		return err
	}
	if _, err := w.Write(piece); err != nil {
		return err
	}
	return w.Close()
}
