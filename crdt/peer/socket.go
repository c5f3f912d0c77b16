package peer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/crdt/wire"
)

const (
	handshakeTimeout = 15 * time.Second
	pingInterval     = 20 * time.Second
	// maxFrame holds the largest document that a server keeps, in one message.
	maxFrame = 1 << 30
)

// runSocket runs one socket until it fails.
func (p *Peer) runSocket(ctx context.Context) error {
	socket, serverID, err := p.dial(ctx)
	if err != nil {
		return err
	}
	defer socket.CloseNow() //nolint:errcheck // the connection is over either way
	p.connected(serverID)

	// The reader's error is the one to report: when the server refuses and
	// closes, a write may fail before the refusal is read.
	ctx, cancel := context.WithCancel(ctx)
	var others errgroup.Group
	others.Go(func() error { return p.write(ctx, socket) })
	others.Go(func() error { return heartbeat(ctx, socket) })
	err = p.read(ctx, socket)
	cancel()
	_ = others.Wait()
	return err
}

func (p *Peer) dial(ctx context.Context) (socket *websocket.Conn, serverID string, err error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	if socket, err = p.client.Dial(ctx); err != nil {
		return nil, "", err
	}
	socket.SetReadLimit(maxFrame)
	join := wire.Frame{
		Type: wire.TypeJoin, SenderID: p.id, SupportedVersions: []string{wire.Version},
		PeerMetadata: &wire.PeerMetadata{IsEphemeral: true},
	}
	var answer wire.Frame
	if err = socket.Write(ctx, websocket.MessageBinary, join.Encode()); err == nil {
		answer, err = readFrame(ctx, socket)
	}
	if err == nil && (answer.Type != wire.TypePeer || answer.SenderID == "") {
		err = fmt.Errorf("the server answered a join with %q", answer.Type)
	}
	if err != nil {
		_ = socket.CloseNow()
		return nil, "", err
	}
	return socket, answer.SenderID, nil
}

func (p *Peer) connected(serverID string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.serverID, p.lastError = serverID, nil
	for _, r := range p.rooms {
		r.connect()
	}
}

// readFrame returns a refusal that ends the connection as an error.
func readFrame(ctx context.Context, socket *websocket.Conn) (wire.Frame, error) {
	_, data, err := socket.Read(ctx)
	if err != nil {
		return wire.Frame{}, err
	}
	f, err := wire.Decode(data)
	if err == nil && f.Type == wire.TypeError && !f.Refusal().KeepsConnection() {
		err = f.Refusal()
	}
	return f, err
}

func (p *Peer) read(ctx context.Context, socket *websocket.Conn) error {
	for {
		f, err := readFrame(ctx, socket)
		if err != nil {
			return err
		}
		p.mu.Lock()
		r := p.rooms[f.DocumentID]
		replaced := false
		switch {
		case r == nil:
		case f.Type == wire.TypeUnavailable:
			r.end(cmp.Or(r.refusal, ErrUnavailable))
		case f.Type == wire.TypeError && f.History != "":
			replaced = r.replaced(f.Refusal())
		case f.Type == wire.TypeError:
			r.refused(f.Refusal())
		}
		p.mu.Unlock()
		switch {
		case r == nil:
		case replaced && r.events.Replaced != nil:
			r.events.Replaced()
		case f.Type == wire.TypeSync:
			if err := r.receive(f.Data); err != nil {
				return err
			}
		case f.Type == wire.TypeEphemeral && r.events.Ephemeral != nil:
			r.events.Ephemeral(f.SenderID, f.Data)
		}
	}
}

func (p *Peer) write(ctx context.Context, socket *websocket.Conn) error {
	for {
		for _, f := range p.outgoing() {
			if err := socket.Write(ctx, websocket.MessageBinary, f.Encode()); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-p.wake:
		}
	}
}

// outgoing takes the queued frames, then a sync message for each due room.
func (p *Peer) outgoing() []wire.Frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	frames := p.queue
	p.queue = nil
	for r := range p.due {
		frames = r.next(frames)
	}
	clear(p.due)
	for i := range frames {
		frames[i].SenderID, frames[i].TargetID = p.id, p.serverID
	}
	return frames
}

// heartbeat closes a socket whose other end has gone silent.
func heartbeat(ctx context.Context, socket *websocket.Conn) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pingInterval):
		}
		within, cancel := context.WithTimeout(ctx, 2*pingInterval)
		err := socket.Ping(within)
		silent := within.Err() != nil
		cancel()
		if err != nil && silent {
			return socket.CloseNow()
		}
	}
}
