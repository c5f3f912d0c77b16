package agent

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
)

// More unread messages than bulkSize make a backlog.
const bulkSize = 32

// openRoom is a room that has been opened: a *peer.Room, or its stand-in under a simulated clock.
type openRoom interface {
	Post(entries ...graphcore.Entry) error
	Saved(ctx context.Context) error
	Heads() []change.Hash
	Broadcast(value any) error
	Done() <-chan struct{}
	Err() error
}

// session is the agent's stay in one room. One goroutine takes in entries and
// reads them with the built-in extractor, one calls the model, and one tells the
// room how things stand. The first also starts a goroutine for each look.
type session struct {
	*shared
	lease    api.Lease
	pipeline *pipeline
	room     openRoom
	// backlog is how many messages wait.
	backlog atomic.Int64
	// hasBacklogSlot is set while the session holds a token of shared.backlogs.
	hasBacklogSlot bool
	// These wake the three goroutines.
	arrived, queued, statusChanged chan struct{}

	mu    sync.Mutex
	inbox []graphcore.Entry
	// When someone last wrote or joined, and when someone last showed their presence.
	active, present time.Time
	statusWanted    bool // true while someone waits to hear the status
	// When the first message of the next batch came, and the last.
	batchStart, batchEnd time.Time
	// When someone last wrote a message, and last made a review.
	spoke, reviewed time.Time
	inFlight        int // calls to the model
	// setback is the last batch's or the synthesis's, if that failed.
	setback                *setback
	builtinLook, modelLook looker
}

func newSession(shared *shared, lease api.Lease) *session {
	s := &session{
		shared: shared, lease: lease,
		arrived: make(chan struct{}, 1), queued: make(chan struct{}, 1), statusChanged: make(chan struct{}, 1),
	}
	s.modelLook.pauses = newPauses()
	p := newPipeline(shared.Model, graphcore.NewView(), &shared.figures)
	p.now = func() int64 { return time.Now().UnixMilli() }
	p.save, p.inFlight, p.reread, p.lookTurn = s.save, s.countInFlight, lease.Backlog, shared.lookTurn
	s.pipeline = p
	if lease.Live {
		s.active, s.spoke = time.Now(), time.Now()
	}
	if lease.Backlog {
		s.takeBacklogSlot()
	}
	return s
}

func (s *session) countInFlight(started bool) {
	s.update(func() {
		if started {
			s.inFlight++
		} else {
			s.inFlight--
		}
	})
}

// events only take note, since they hold up the peer's other rooms.
func (s *session) events() peer.RoomEvents {
	return peer.RoomEvents{
		Entries: func(entries []graphcore.Entry) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.inbox = append(s.inbox, entries...)
			wake(s.arrived)
		},
		Ephemeral: func(sender string, data []byte) {
			var said struct {
				Kind string `cbor:"kind"`
			}
			if strings.HasPrefix(sender, wire.AgentPrefix) || cbor.Unmarshal(data, &said) != nil {
				return
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.present = time.Now()
			if said.Kind == "hello" {
				s.statusWanted = true
				wake(s.statusChanged)
			}
		},
		Reconnected: func() { s.update(func() { s.statusWanted = true }) },
	}
}

// update changes what the room's status depends on.
func (s *session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	wake(s.statusChanged)
}

func (s *session) save(ctx context.Context, entries []graphcore.Entry) error {
	if err := s.room.Post(entries...); err != nil {
		return err
	}
	return s.room.Saved(ctx)
}

// run reads the room until it can be given back, and says how far it got, and
// with which heads.
func (s *session) run(ctx context.Context, room openRoom) (outcome api.Outcome, heads []string, err error) {
	s.room = room
	s.takeIn(true)
	ctx, stop := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.followModel(ctx) })
	group.Go(func() error { s.showStatus(ctx); return nil })
	group.Go(func() (err error) {
		defer stop()
		outcome, heads, err = s.followChat(ctx, group)
		return err
	})
	err = group.Wait()
	stop()
	return outcome, heads, err
}

func (s *session) followChat(ctx context.Context, group *errgroup.Group) (api.Outcome, []string, error) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for warm := false; ; {
		s.takeIn(false)
		w := s.pipeline.work()
		s.backlog.Store(int64(max(w.builtin, w.model)))
		if w.builtin > 0 {
			if err := s.readBuiltin(ctx, w.builtin > bulkSize); err != nil {
				return "", nil, err
			}
			continue
		}
		s.startLooks(ctx, group)
		if s.canLeave(w) {
			outcome, heads, err := s.finish(ctx)
			if outcome != "" || err != nil {
				return outcome, heads, err
			}
			continue
		}
		if !warm && s.lease.Live {
			warm = true
			s.pipeline.warm()
		}
		select {
		case <-s.arrived:
		case <-tick.C:
		case <-s.room.Done():
			return "", nil, s.room.Err()
		case <-ctx.Done():
			return "", nil, ctx.Err()
		}
	}
}

// takeIn moves the inbox into the view. history says that it holds the room as
// it was found, and nobody has just written it.
func (s *session) takeIn(history bool) {
	now := time.Now()
	s.mu.Lock()
	entries := s.inbox
	s.inbox = nil
	if !history && slices.ContainsFunc(entries, func(e graphcore.Entry) bool { return e.Section != graphcore.SectionReadings }) {
		s.active = now
	}
	has := func(section graphcore.Section) bool {
		return slices.ContainsFunc(entries, func(e graphcore.Entry) bool { return e.Section == section })
	}
	if has(graphcore.SectionMessages) {
		if s.batchEnd = now; s.batchStart.IsZero() {
			s.batchStart = now
		}
		if !history {
			s.spoke = now
		}
	}
	if !history && has(graphcore.SectionReviews) {
		s.reviewed = now
	}
	visited := !s.active.IsZero() || !s.present.IsZero()
	s.mu.Unlock()

	if s.pipeline.add(entries, visited) {
		wake(s.queued)
		wake(s.statusChanged)
	}
}

func (s *session) readBuiltin(ctx context.Context, bulk bool) error {
	if bulk {
		select {
		case s.bulk <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	readings := s.pipeline.readBuiltin()
	if bulk {
		<-s.bulk
	}
	defer wake(s.statusChanged)
	defer wake(s.queued)
	return s.pipeline.commit(ctx, readings...)
}

// canLeave reports whether nobody needs the room open. A model's backlog keeps
// it open if there is a place for it, and a call that is being paid for always does.
// The built-in look keeps it open unless the agent holds many rooms.
func (s *session) canLeave(w work) bool {
	s.mu.Lock()
	stay := s.inFlight > 0 || s.occupied(s.active, s.present)
	looking := s.builtinLook.running || s.modelLook.running
	s.mu.Unlock()
	switch {
	case w.none():
		s.freeBacklogSlot()
		return !stay && !looking
	case s.Model == nil:
		return !stay && !w.synthesis && s.rooms.Load() > lookingRooms
	default:
		return !stay && !s.takeBacklogSlot()
	}
}

// finish gives the outcome, or none if more has come in after all.
func (s *session) finish(ctx context.Context) (api.Outcome, []string, error) {
	outcome := s.pipeline.outcome()
	var heads []string
	for _, head := range s.room.Heads() {
		heads = append(heads, head.String())
	}
	// After Saved, all that those heads hold has reached the inbox.
	if err := s.room.Saved(ctx); err != nil {
		return "", nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.inbox) > 0 {
		return "", nil, nil
	}
	return outcome, heads, nil
}

func (s *session) takeBacklogSlot() bool {
	if !s.hasBacklogSlot {
		select {
		case s.backlogs <- struct{}{}:
			s.hasBacklogSlot = true
		default:
		}
	}
	return s.hasBacklogSlot
}

func (s *session) freeBacklogSlot() {
	if s.hasBacklogSlot {
		<-s.backlogs
		s.hasBacklogSlot = false
	}
}
