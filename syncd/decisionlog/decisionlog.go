// Package decisionlog lists and searches the decisions and open actions of all rooms.
//
// The log is derived from the rooms and is kept only in memory, so a redaction or a
// deletion leaves nothing of it on disk, and a restore needs nothing from it. It reads
// the store on its own, after a change has gone to the other peers. It keeps up with
// listed rooms always, and with the others only while the server key is asking.
package decisionlog

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// topic is where nodes tell each other which rooms have grown.
const topic = "decisionlog"

// Config is what a [Log] needs.
type Config struct {
	Store   *redaction.Store
	Catalog *catalog.Catalog
	Logger  *zap.Logger
	// Read is given each listed room that the log has just read in the background.
	// If it fails, the room is read again later.
	Read func(ctx context.Context, room Room) error
}

// Room is a room as it stands at one position of its log. The view must not be kept.
type Room struct {
	catalog.Room
	End  store.Position
	View *graphcore.View
}

// Log is safe for concurrent use.
type Log struct {
	config  Config
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	// wake starts a round of reading before its time.
	wake chan struct{}
	// slots has a place for each room that may be read at once in the background,
	// and requestSlots for each that may be read for a request.
	slots, requestSlots chan struct{}

	// grown has the rooms that this node saw grow since the last round, and heard
	// those that any node has told of.
	grown, heard roomSet

	mu    sync.RWMutex
	rooms map[docid.ID]*room
	// stale has the rooms that must be read, and open those that have a reader.
	stale, open map[docid.ID]*room
	// scanned is true once rooms has all that the catalog had at the start.
	scanned bool
	// keyAsked is when the server key last asked, which is when unlisted rooms were last wanted.
	keyAsked time.Time
}

// room is what the log holds of one room. Log.mu guards all but reader.
type room struct {
	id docid.ID
	// listed is what the catalog said when it was asked at the time checked.
	listed  bool
	checked time.Time
	// digest is nil until the room has been read. It is replaced, and never changed.
	digest *digest
	// due is when a stale room may next be read. The zero time means at once.
	due time.Time
	// restUntil keeps a busy room from being read all the time.
	restUntil time.Time
	// busy is true while the background reads it, and changedAgain if it must then be read once more.
	busy, changedAgain bool
	// failed is true if its last reading failed.
	failed   bool
	lastUsed time.Time

	// turn is held while reader is in use.
	turn   sync.Mutex
	reader *reader
}

// New starts a log, and returns before it has read anything.
func New(ctx context.Context, config Config) (*Log, error) {
	l := &Log{
		config: config, wake: make(chan struct{}, 1),
		slots: make(chan struct{}, roomsAtOnce), requestSlots: make(chan struct{}, roomsAtOnce),
		rooms: map[docid.ID]*room{}, stale: map[docid.ID]*room{}, open: map[docid.ID]*room{},
	}
	l.ctx, l.stop = context.WithCancel(ctx)
	err := errors.Join(
		config.Store.Listen(l.ctx, topic, func(data []byte) {
			for id := range strings.FieldsSeq(string(data)) {
				l.heard.add(docid.ID(id))
			}
		}),
		// A redaction writes this value.
		config.Store.Watch(l.ctx, store.HistoryPrefix, func(v store.Value) {
			l.heard.add(docid.ID(strings.TrimPrefix(v.Key, store.HistoryPrefix)))
		}),
	)
	if err != nil {
		l.stop()
		return nil, fmt.Errorf("start the decision log: %w", err)
	}
	config.Catalog.OnChange(func(id string) {
		if room := docid.ID(id); room.IsRoom() {
			_, _ = l.check(l.ctx, room) // The next scan makes good a failure.
			l.wakeUp()
		}
	})
	l.workers.Go(l.keepScanning)
	l.workers.Go(l.keepReading)
	return l, nil
}

// Close waits for the log's own work.
func (l *Log) Close() {
	l.stop()
	l.workers.Wait()
}

// Changed says that a batch was stored in a room. It costs one write to a map.
func (l *Log) Changed(id docid.ID) { l.grown.add(id) }

// ReadAgain has a room read in the background, though it has not changed.
func (l *Log) ReadAgain(id docid.ID) { l.heard.add(id) }

func (l *Log) wakeUp() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// roomSet has a lock of its own, so that a message never waits for a search.
type roomSet struct {
	mu  sync.Mutex
	ids map[docid.ID]struct{}
}

func (s *roomSet) add(id docid.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ids == nil {
		s.ids = map[docid.ID]struct{}{}
	}
	s.ids[id] = struct{}{}
}

func (s *roomSet) takeAll() map[docid.ID]struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := s.ids
	s.ids = nil
	return ids
}
