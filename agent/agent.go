// Package agent reads chat. [Run] is a peer of a server that reads whichever
// rooms the server's feed leases to it; [Extract] reads one room with no server.
// Both go through the same pipeline: the built-in extractor at once, then the
// model when it can, and then a second look at each stretch as a whole.
package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
)

// Defaults of Config.
const (
	DefaultQuiet       = 300 * time.Millisecond
	DefaultLongestWait = 450 * time.Millisecond
	DefaultLookQuiet   = 20 * time.Second
)

const (
	// maxOpening is how many rooms may be loading at once.
	maxOpening = 32
	// callTimeout is for a request to a server that has stopped answering.
	callTimeout = api.PollWait + 8*time.Second
	// How long a room that could not be read is kept from being offered again:
	// one that the server did not have, and one that refuses what we write.
	unavailablePause = 10 * time.Second
	refusedPause     = 10 * time.Minute
)

// Config sets up a live agent.
type Config struct {
	// Server needs the server key.
	Server api.Client
	// Model is nil if the built-in extractor reads alone.
	Model *llm.Model
	// The model reads a batch once the chat has paused for Quiet, or once its
	// first message has waited for LongestWait.
	Quiet, LongestWait time.Duration
	// The model takes a second look once the chat has paused for LookQuiet. Zero is the default.
	LookQuiet time.Duration
	Logger    *zap.Logger
}

// agent is one run of Run.
type agent struct {
	*shared
	id      string
	peer    *peer.Peer
	workers sync.WaitGroup
	opening chan struct{} // holds a token for each room that is loading
	freed   chan struct{} // wakes the poll when there is room for more
	// refused ends the run, with what the server said.
	refused context.CancelCauseFunc
	tokens  int64 // the model's, as last reported

	mu   sync.Mutex
	held map[docid.ID]*heldRoom
}

// heldRoom is a lease that is being worked on.
type heldRoom struct {
	*session
	stop context.CancelFunc
	done chan struct{}
}

// Run reads rooms until ctx ends, and then returns nil. It outlasts a server that
// is down, and returns an error only if the server refuses it.
func Run(ctx context.Context, config Config) error {
	if config.Logger == nil {
		config.Logger = zap.NewNop()
	}
	a := &agent{
		shared: newShared(config), id: rand.Text(),
		peer:    peer.Connect(config.Server, peer.Options{Agent: true, Logger: config.Logger}),
		opening: make(chan struct{}, maxOpening), freed: make(chan struct{}, 1),
		held: map[docid.ID]*heldRoom{},
	}
	defer a.peer.Close()
	working, refused := context.WithCancelCause(ctx)
	defer refused(nil)
	a.refused = refused
	a.follow(working)
	a.workers.Wait()
	a.leave(ctx)
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("the server refuses this agent (check --server, and that SYNAPSE_KEY is its key): %w", context.Cause(working))
}

// follow polls the feed, and starts and stops the work on each room.
func (a *agent) follow(ctx context.Context) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, MaxInterval: api.PollWait, Multiplier: 2, RandomizationFactor: 0.2}
	for down := false; ctx.Err() == nil; {
		poll := a.nextPoll()
		var leases api.Leases
		err := a.call(ctx, api.PollPath, poll, &leases)
		if err != nil {
			a.stopIfRefused(err)
			if !down && ctx.Err() == nil {
				a.Logger.Warn("cannot ask the server for rooms; trying again", zap.Error(err))
			}
			down = true
			sleep(ctx, pauses.NextBackOff())
			continue
		}
		down = false
		pauses.Reset()
		a.drop(leases.Lost)
		for _, lease := range leases.Granted {
			a.start(ctx, lease)
		}
		if poll.Want == 0 {
			select {
			case <-a.freed:
			case <-time.After(api.PollWait):
			case <-ctx.Done():
			}
		}
	}
}

func (a *agent) stopIfRefused(err error) {
	if api.IsPermanent(err) {
		a.refused(err)
	}
}

func (a *agent) nextPoll() api.Poll {
	poll := api.Poll{Agent: a.id, Model: a.Model != nil, Figures: a.figures.take()}
	if a.Model != nil {
		used := a.Model.Tokens()
		poll.Figures.Tokens, a.tokens = used-a.tokens, used
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for room, h := range a.held {
		poll.Held = append(poll.Held, room)
		poll.Figures.Backlog += int(h.backlog.Load())
	}
	poll.Want = max(min(maxOpening-len(a.opening), maxRooms-len(a.held)), 0)
	poll.WantBacklog = maxBacklogs - len(a.backlogs)
	return poll
}

func (a *agent) call(ctx context.Context, path string, in, out any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return a.Server.Call(ctx, http.MethodPost, path, in, out)
}

// leave lets the next agent have the rooms now, and not when the leases run out.
func (a *agent) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	poll := a.nextPoll()
	poll.Leaving = true
	_ = a.call(ctx, api.PollPath, poll, nil) // the server may be gone already
}

func (a *agent) drop(rooms []docid.ID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, room := range rooms {
		if h := a.held[room]; h != nil {
			h.stop()
		}
	}
}

func (a *agent) start(ctx context.Context, lease api.Lease) {
	select {
	case a.opening <- struct{}{}:
	case <-ctx.Done():
		return
	}
	ctx, stop := context.WithCancel(ctx)
	h := &heldRoom{session: newSession(a.shared, lease), stop: stop, done: make(chan struct{})}
	a.mu.Lock()
	// The feed may grant a room again before its release has been answered.
	previous := a.held[lease.Room]
	a.held[lease.Room] = h
	a.rooms.Store(int64(len(a.held)))
	a.mu.Unlock()
	a.workers.Go(func() {
		if previous != nil {
			previous.stop()
			<-previous.done
		}
		a.work(ctx, h.session, lease)
		stop()
		a.mu.Lock()
		if a.held[lease.Room] == h {
			delete(a.held, lease.Room)
			a.rooms.Store(int64(len(a.held)))
		}
		a.mu.Unlock()
		close(h.done)
		wake(a.freed)
	})
}

// work opens a room, reads it until it goes quiet, and gives it back.
func (a *agent) work(ctx context.Context, s *session, lease api.Lease) {
	release := api.Release{Agent: a.id, Lease: lease}
	room, err := a.peer.OpenRoom(ctx, lease.Room, s.events())
	<-a.opening
	wake(a.freed)
	if err == nil {
		release.Outcome, release.Heads, err = s.run(ctx, room)
		room.Close()
	}
	s.freeBacklogSlot()
	a.stopIfRefused(err)
	if err != nil && ctx.Err() == nil {
		release.Outcome = api.OutcomeUnread
		pause, logger := refusedPause, a.Logger.With(zap.String("room", string(lease.Room)))
		switch {
		case errors.Is(err, peer.ErrRedacted):
			// The room is offered again, and is then read without the words.
			pause = 0
		case errors.Is(err, peer.ErrUnavailable):
			// The agent holds the server's key, so a room that it cannot get is gone.
			pause = unavailablePause
			logger.Debug("a room was deleted before it was read")
		default:
			logger.Warn("cannot read a room; leaving it for now", zap.Duration("for", pause), zap.Error(err))
		}
		sleep(ctx, pause)
	}
	if ctx.Err() == nil {
		// If this is lost, the feed sees that the room is not held and offers it again.
		_ = a.call(ctx, api.ReleasePath, release, nil)
	}
}

// wake signals whoever waits on a channel of capacity one, now or next.
func wake(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
