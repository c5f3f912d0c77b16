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
// message at the last moment, from all that is new by then. While there is no
// writer, a short frame that cannot wait is written by whoever brings it.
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
	stopped  bool // true once no writer may start
}

// pending is what the writer sends with one flush.
type pending struct {
	frames [][]byte // encoded with no target
	// made is an update that has been taken from its subscription already.
	made     *madeUpdate
	channels []*channel
	// corked is true if the cork holds the rest of a frame.
	corked bool
	// closing ends the connection, with the refusal if there is one.
	closing bool
	refusal *wire.Refusal
}

type madeUpdate struct {
	channel *channel
	hub.Update
}

func (p *pending) empty() bool {
	return len(p.frames) == 0 && len(p.channels) == 0 && p.made == nil && !p.corked && !p.closing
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
	fits := o.sendNow(encoded) || o.queue(encoded, 2*maxQueued)
	o.start()
	o.mu.Unlock()
	if !fits {
		o.conn.disconnect("slow")
	}
}

// relay sends another peer's ephemeral frame. A stream of those that are not urgent
// is paced, so that they share system calls.
func (o *outbox) relay(encoded []byte, urgent bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if urgent && o.sendNow(encoded) {
		return
	}
	if !o.queue(encoded, maxQueued) {
		o.conn.ephemerals.WithLabelValues("slow").Inc()
		return
	}
	if o.pacing {
		return
	}
	now := time.Now()
	if wait := ephemeralPace - now.Sub(o.relayed); wait > 0 && !urgent {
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

// idle reports whether a frame that is written now keeps its turn. The lock is held.
func (o *outbox) idle() bool { return !o.writing && !o.finished && o.next.empty() }

// sendNow reports whether it has sent a frame that has no target yet. The lock is held.
func (o *outbox) sendNow(encoded []byte) bool {
	if !o.idle() {
		return false
	}
	scratch := takeBuffer()
	defer giveBuffer(scratch)
	return o.writeNow(o.target.Append((*scratch)[:frameHeadSize], encoded))
}

// writeNow is the cork's, and leaves to the writer what the kernel does not take.
// The lock is held, and no writer runs.
func (o *outbox) writeNow(spaceAndMessage []byte) bool {
	taken, sent := o.cork.writeNow(shortFrame(spaceAndMessage))
	if taken && !sent {
		o.next.corked = true
		o.start()
	}
	return taken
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

// answer is due for the connection's reader, which sends a short answer itself.
func (o *outbox) answer(ch *channel) {
	if !o.reserve() {
		o.due(ch)
		return
	}
	update, ok := o.nextUpdate(ch)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.writing = false
	scratch := takeBuffer()
	defer giveBuffer(scratch)
	if ok && (update.Unavailable || update.Stored != nil || !o.writeNow(ch.appendSync((*scratch)[:frameHeadSize], update.Message))) {
		o.next.made = &madeUpdate{ch, update}
	}
	o.start()
}

// reserve keeps everyone else from writing, if the outbox is idle.
func (o *outbox) reserve() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.idle() {
		return false
	}
	o.writing = true
	return true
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
	o.finished, o.stopped = true, true
	o.mu.Unlock()
	o.writer.Wait()
}

// start runs the writer if there is work, unless it is running. The lock is held.
func (o *outbox) start() {
	if !o.writing && !o.stopped && !o.next.empty() {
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
		if b.empty() {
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
	if b.made != nil {
		if err := o.writeUpdate(b.made.channel, b.made.Update, target, (*scratch)[:frameHeadSize]); err != nil {
			return err
		}
	}
	for _, frame := range b.frames {
		if err := o.writeFrame(target.Append((*scratch)[:frameHeadSize], frame)); err != nil {
			return err
		}
	}
	for _, ch := range b.channels {
		if update, ok := o.nextUpdate(ch); ok {
			if err := o.writeUpdate(ch, update, target, (*scratch)[:frameHeadSize]); err != nil {
				return err
			}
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

// writeFrame takes a message after frameHeadSize spare bytes. It has no context, which
// would cost a timer for each write: the cork keeps the deadline.
func (o *outbox) writeFrame(spaceAndMessage []byte) error {
	if frame := shortFrame(spaceAndMessage); frame != nil {
		_, err := o.cork.Write(frame)
		return err
	}
	return o.conn.socket.Write(context.Background(), websocket.MessageBinary, spaceAndMessage[frameHeadSize:])
}

func (o *outbox) writeOwn(f wire.Frame, target wire.Target) error {
	f.SenderID = o.conn.peerID
	return o.writeFrame(target.Append(make([]byte, frameHeadSize), f.Encode()))
}

// nextUpdate returns what to send on a channel now, if anything.
func (o *outbox) nextUpdate(ch *channel) (hub.Update, bool) {
	update, ok := ch.subscription.Next()
	return update, ok && !o.conn.revoked.Load() && !ch.outdated.Load()
}

func (o *outbox) writeUpdate(ch *channel, update hub.Update, target wire.Target, scratch []byte) error {
	switch {
	case update.Unavailable:
		return o.writeOwn(wire.Frame{Type: wire.TypeUnavailable, DocumentID: ch.id}, target)
	case update.Stored != nil:
		return o.stream(ch, update.Message, update.Stored)
	}
	return o.writeFrame(ch.appendSync(scratch, update.Message))
}

// appendSync adds a sync frame to dst.
func (ch *channel) appendSync(dst []byte, m protocol.Message) []byte {
	// The envelope is written twice, the second time over itself with the size.
	frame := ch.envelope.Append(dst, 0)
	start := len(frame)
	frame = m.Append(frame)
	ch.envelope.Append(frame[:len(dst)], len(frame)-start)
	return frame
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
	buffer := largeBuffers.Get().(*[bufferSize]byte)
	defer largeBuffers.Put(buffer)
	piece := append(ch.envelope.Append(buffer[:0], size), head...)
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
