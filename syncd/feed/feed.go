// Package feed tells agents which rooms to read. It leases each room whose log
// has grown, or that someone has just joined, to one agent at a time.
//
// What is stored is one mark for each room, written when a lease starts and when
// it ends. Everything else is a hint: a lost one is made good by the next scan,
// which compares each room's mark with the end of its log.
package feed

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	topic = "feed"
	// announceEvery is how often a busy room is announced to the other nodes.
	announceEvery = time.Second
	// liveFor is how long a join or a write makes a room live. It covers a
	// server's restart, after which browsers may be back before the agent.
	liveFor = 15 * time.Second
)

// Feed serves /api/extractor/. It leaves access control to its caller, and is
// safe for concurrent use.
type Feed struct {
	store   store.Store
	catalog *catalog.Catalog
	logger  *zap.Logger
	node    string

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	// polled starts a scan, so none runs while no agent asks. hintsDropped ends the
	// pause between two scans.
	polled, hintsDropped chan struct{}

	mu    sync.Mutex
	marks map[docid.ID]mark
	// These follow from marks. A room is leased if an agent holds it, owed if it waits
	// for a model, and improvable if a model could better its built-in readings.
	leased, owed, improvable roomSet
	// noticed has the rooms that may have grown just now, and behind those that a
	// scan found to have grown.
	noticed, behind roomSet
	// These say when this node last announced a room's growth, and when any node
	// last saw a write or a join.
	announced, written, joined map[docid.ID]time.Time
	agents                     map[string]agent
	totals                     totals
	lastPoll                   time.Time     // at this node
	wake                       chan struct{} // closed when there may be a room to grant
}

type roomSet map[docid.ID]struct{}

// notice is what nodes tell each other: of a room, or of an agent's poll.
type notice struct {
	Node   string     `json:"node"`
	Room   docid.ID   `json:"room,omitempty"`
	Joined bool       `json:"joined,omitempty"`
	Beat   *heartbeat `json:"beat,omitempty"`
}

// New starts a feed, which runs until ctx ends or Close is called.
func New(ctx context.Context, s store.Store, rooms *catalog.Catalog, logger *zap.Logger) (*Feed, error) {
	f := &Feed{
		store: s, catalog: rooms, logger: logger, node: rand.Text(),
		polled: make(chan struct{}, 1), hintsDropped: make(chan struct{}, 1), wake: make(chan struct{}),
		marks: map[docid.ID]mark{}, agents: map[string]agent{},
		leased: roomSet{}, owed: roomSet{}, improvable: roomSet{}, noticed: roomSet{}, behind: roomSet{},
		announced: map[docid.ID]time.Time{}, written: map[docid.ID]time.Time{}, joined: map[docid.ID]time.Time{},
	}
	f.ctx, f.stop = context.WithCancel(ctx)
	err := errors.Join(
		s.Watch(f.ctx, markPrefix, f.cacheMark),
		s.Listen(f.ctx, topic, func(data []byte) {
			var n notice
			if json.Unmarshal(data, &n) == nil && n.Node != f.node {
				f.apply(n)
			}
		}),
	)
	if err != nil {
		f.stop()
		return nil, fmt.Errorf("start the agents' feed: %w", err)
	}
	rooms.OnChange(func(id string) {
		if _, err := rooms.Room(f.ctx, docid.ID(id)); errors.Is(err, catalog.ErrDeleted) {
			f.forget(f.ctx, docid.ID(id))
		}
	})
	f.workers.Go(f.scanWhilePolled)
	f.workers.Go(f.keepExpiring)
	return f, nil
}

// Close ends the polls under way, and waits for the feed's own work.
func (f *Feed) Close() {
	f.stop()
	f.workers.Wait()
}

// Changed says that a batch was stored in a room's log. It does not block, and
// mostly costs two map lookups.
func (f *Feed) Changed(room docid.ID, position store.Position) {
	now := time.Now()
	f.mu.Lock()
	known := now.Sub(f.announced[room]) < announceEvery || f.marks[room].Read == position
	if !known {
		f.announced[room] = now
	}
	f.mu.Unlock()
	if !known {
		f.announce(notice{Room: room})
	}
}

// Joined says that someone other than an agent has opened a room.
func (f *Feed) Joined(room docid.ID) {
	f.announce(notice{Room: room, Joined: true})
}

func (f *Feed) announce(n notice) {
	n.Node = f.node
	f.apply(n)
	data, _ := json.Marshal(n) // strings and numbers always encode
	f.store.Announce(topic, data)
}

func (f *Feed) apply(n notice) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case n.Beat != nil:
		f.count(*n.Beat)
		return
	case n.Joined:
		f.joined[n.Room] = time.Now()
	default:
		f.written[n.Room] = time.Now()
	}
	// A leased room is noticed when its lease ends.
	if f.marks[n.Room].Agent == "" {
		f.noticed[n.Room] = struct{}{}
		f.wakePolls()
	}
}

func (f *Feed) wakePolls() {
	close(f.wake)
	f.wake = make(chan struct{})
}
