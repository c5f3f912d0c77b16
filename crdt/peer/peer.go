// Package peer lets a Go program take part in rooms, as the agent does.
//
// A [Client] calls the HTTP API. [Connect] keeps one WebSocket to the server,
// reconnecting as needed, and any number of rooms are opened on it. What is
// posted while it is disconnected is kept in memory and sent later.
//
// A room is a set of entries. Add those that [RoomEvents] delivers, and your own,
// to a graphcore.View, which gives the chat and the graph and makes new messages
// and reviews. Building this package needs a C compiler.
package peer

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 5 * time.Second
)

// Errors that end a room's use.
var (
	ErrClosed      = errors.New("closed by this program")
	ErrUnavailable = errors.New("the server does not have this room, or the token does not open it")
	// ErrRedacted ends an agent's room, since what it has yet to post may rest on the words.
	ErrRedacted = errors.New("a message was redacted: open the room again, and read it afresh")
)

// Client is the server's address with a token, as [Connect] takes them.
type Client = api.Client

// Options sets up a [Peer]. The zero value will do.
type Options struct {
	// Agent marks the peer as an agent, which needs the server key.
	Agent bool
	// Signer is a person's key, from [graphcore.NewSigner]. Whatever is posted under
	// its member id is signed. Without one, post under an id of any other form.
	Signer *graphcore.Signer
	// Logger is told of lost connections and refusals.
	Logger *zap.Logger
}

// Peer is a connection to a server that reconnects by itself. It and its rooms
// are safe for concurrent use.
type Peer struct {
	client  Client
	id      string
	signer  *graphcore.Signer
	isAgent bool
	// sessionID is that of its ephemeral frames. It differs from id, which others
	// see, because the server recognises a peer that reconnects by it.
	sessionID string
	log       *zap.Logger
	stop      context.CancelFunc
	done      chan struct{}
	// wake tells the socket's writer to look at the queue and the due rooms.
	wake chan struct{}

	// mu guards what follows, and the state of every room.
	mu        sync.Mutex
	rooms     map[docid.ID]*Room
	due       map[*Room]struct{}
	queue     []wire.Frame
	serverID  string // empty while disconnected
	count     uint32 // of ephemeral frames
	lastError error  // why the peer is disconnected
	err       error  // why it has ended for good
}

// Connect starts a peer, which runs until it is closed or its token is refused.
func Connect(client Client, options Options) *Peer {
	ctx, stop := context.WithCancel(context.Background())
	p := &Peer{
		client: client, id: "synapse-go-" + rand.Text(), sessionID: rand.Text(), log: options.Logger, stop: stop,
		signer: options.Signer, isAgent: options.Agent,
		done: make(chan struct{}), wake: make(chan struct{}, 1),
		rooms: map[docid.ID]*Room{}, due: map[*Room]struct{}{},
	}
	if options.Agent {
		p.id = wire.AgentPrefix + rand.Text()
	}
	if p.log == nil {
		p.log = zap.NewNop()
	}
	go p.run(ctx)
	return p
}

// ID is the peer's id, which others see as the sender of its broadcasts.
func (p *Peer) ID() string { return p.id }

// Close ends the connection and every room. Use [Room.Saved] first to lose nothing.
// It waits for running callbacks, so they must not call it.
func (p *Peer) Close() {
	p.stop()
	<-p.done
}

func (p *Peer) run(ctx context.Context) {
	defer close(p.done)
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = firstRetry, longestRetry
	for {
		started := time.Now()
		err := p.runSocket(ctx)
		if ctx.Err() != nil {
			err = ErrClosed
		}
		if p.disconnected(err) {
			return
		}
		if time.Since(started) > longestRetry {
			pause.Reset()
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause.NextBackOff()):
		}
	}
}

// disconnected ends every session, and reports whether the peer has ended too.
func (p *Peer) disconnected(err error) (final bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if final = isFinal(err); !final && (p.serverID != "" || p.lastError == nil) {
		p.log.Warn("no connection to the server; retrying", zap.Error(err))
	}
	p.serverID, p.queue, p.lastError = "", nil, err
	clear(p.due)
	for _, r := range p.rooms {
		r.disconnect()
	}
	if final {
		p.err = err
		for _, r := range p.rooms {
			r.end(err)
		}
	}
	return final
}

func isFinal(err error) bool {
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok {
		return refusal.Code == wire.CodeRevoked || refusal.Code == wire.CodeDeleted
	}
	return api.IsPermanent(err) || errors.Is(err, ErrClosed)
}

// wait blocks until ready, which it calls under the lock whenever the state of r changes.
func (p *Peer) wait(ctx context.Context, r *Room, ready func() bool) error {
	for {
		p.mu.Lock()
		ok, err, changed := ready(), r.err, r.changed
		p.mu.Unlock()
		if ok {
			return nil
		}
		if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return p.explain(ctx.Err())
		}
	}
}

// explain adds to err why the peer is disconnected, if it is.
func (p *Peer) explain(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lastError != nil {
		return fmt.Errorf("%w: %w", err, p.lastError)
	}
	return err
}

// send queues a frame, or drops it while disconnected. The lock is held.
func (p *Peer) send(f wire.Frame) {
	if p.serverID != "" {
		p.queue = append(p.queue, f)
		p.wakeWriter()
	}
}

// markDue has r's next sync message sent, if it has one. The lock is held.
func (p *Peer) markDue(r *Room) {
	if r.session != nil && r.session.Due() {
		p.due[r] = struct{}{}
		p.wakeWriter()
	}
}

func (p *Peer) wakeWriter() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}
