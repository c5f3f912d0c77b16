// Package redaction takes words out of a room for good. Changes are hash-chained, so
// it gives the room a new history, in a log of its own, and erases the old log.
//
// A redaction has these steps:
//
//  1. A seal, which names the messages, is appended to the room's log. That one write
//     decides: no node takes or acknowledges what the log holds after its first seal.
//  2. The new history is made from the log up to the seal, and stored as one batch.
//  3. One conditional write points the room at the new log.
//  4. The old log is erased.
//
// Steps 2 to 4 follow from the seal, and are safe to repeat and to run on several
// nodes at once. Whoever next meets the seal finishes them, as a starting server does.
package redaction

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// ErrRewritten says that a room got a new history while it was being followed or read.
var ErrRewritten = errors.New("a message of the room was redacted meanwhile")

// Store is a storage engine in which a room's id stands for its present log.
// Positions go on rising from one history to the next. Snapshots belong to one
// history, so they are stored under [LogAt].
type Store struct {
	store.Store
	// turn is held during a redaction, which has a whole room in memory.
	turn sync.Mutex
}

// NewStore wraps an engine, unless it is wrapped already.
func NewStore(engine store.Store) *Store {
	if s, wrapped := engine.(*Store); wrapped {
		return s
	}
	return &Store{Store: engine}
}

// A position holds the number of its history above these bits, and the engine's position in them.
const (
	positionBits = 44
	maxHistories = 1<<(64-positionBits) - 1
	unbounded    = math.MaxUint64
)

func base(number uint64) store.Position { return store.Position(number << positionBits) }
func numberAt(at store.Position) uint64 { return uint64(at) >> positionBits }

// separator is no digit of base58, so no document has the name of a later log.
const separator = "0"

func logName(room docid.ID, number uint64) docid.ID {
	if number == 0 {
		return room
	}
	return room + separator + docid.ID(strconv.FormatUint(number, 10))
}

// LogAt is the engine's name for the log that holds a document's position.
func LogAt(doc docid.ID, at store.Position) docid.ID { return logName(doc, numberAt(at)) }

// DocumentOf returns the document that one of the engine's logs belongs to.
func DocumentOf(log docid.ID) docid.ID {
	if room, _, later := strings.Cut(string(log), separator); later && docid.ID(room).IsRoom() {
		return docid.ID(room)
	}
	return log
}

// pointer says which log is a room's. A room that was never redacted has none stored.
type pointer struct {
	Number uint64 `json:"number"`
	// Unfinished is true while the log may hold a seal, or the log before it may not be erased.
	Unfinished bool `json:"unfinished,omitzero"`
	revision   uint64
}

func (s *Store) pointer(ctx context.Context, room docid.ID) (pointer, error) {
	v, err := s.Get(ctx, store.HistoryPrefix+string(room))
	if errors.Is(err, store.ErrNotFound) {
		return pointer{}, nil
	} else if err != nil {
		return pointer{}, err
	}
	return decodePointer(v)
}

func decodePointer(v store.Value) (pointer, error) {
	p := pointer{revision: v.Revision}
	if json.Unmarshal(v.Data, &p) != nil {
		return p, fmt.Errorf("%s: %w", v.Key, store.ErrDamaged)
	}
	return p, nil
}

// setPointer returns store.ErrConflict if the pointer has been written since p was read.
func (s *Store) setPointer(ctx context.Context, room docid.ID, p pointer) error {
	data, _ := json.Marshal(p) // A number and a flag always encode.
	_, err := s.Swap(ctx, store.HistoryPrefix+string(room), data, p.revision)
	return err
}

// unlessRewritten returns ErrRewritten if the room has left a history, and otherwise err.
func (s *Store) unlessRewritten(ctx context.Context, room docid.ID, number uint64, err error) error {
	p, failure := s.pointer(ctx, room)
	if failure != nil {
		return failure
	} else if p.Number != number {
		return ErrRewritten
	}
	return err
}

// Follow follows a document's present log. If it returns ErrRewritten, or the
// follower is lost with it, drop what was delivered and follow the room again.
func (s *Store) Follow(ctx context.Context, doc docid.ID, f store.Follower, heard func([]byte)) (store.Log, error) {
	if !doc.IsRoom() {
		return s.Store.Follow(ctx, doc, f, heard)
	}
	p, err := s.pointer(ctx, doc)
	if err != nil {
		return nil, err
	}
	own := &follower{s: s, room: doc, number: p.Number, next: f}
	log, err := s.Store.Follow(ctx, logName(doc, p.Number), own, heard)
	if errors.Is(err, store.ErrErased) {
		return nil, s.unlessRewritten(ctx, doc, p.Number, err)
	} else if err != nil {
		return nil, err
	}
	own.mu.Lock()
	sealed := own.sealed
	own.live = true
	own.mu.Unlock()
	if sealed {
		log.Close()
		return nil, s.finishSealed(ctx, doc)
	}
	return log, nil
}

// follower passes a log on, up to its seal.
type follower struct {
	s      *Store
	room   docid.ID
	number uint64
	next   store.Follower

	mu sync.Mutex
	// live is true once Follow has returned.
	live, sealed bool
}

func (f *follower) Stored(batch store.Batch) {
	// Only these calls, which come one at a time, write to sealed.
	if f.sealed {
		return
	}
	if sealIn(batch) == nil {
		batch.Position += base(f.number)
		f.next.Stored(batch)
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sealed = true; f.live {
		f.next.Lost(ErrRewritten)
	}
}

func (f *follower) Lost(err error) {
	switch {
	case f.sealed:
	case errors.Is(err, store.ErrErased):
		// A node that lags may hear of the erasure before it sees the seal.
		go func() { f.next.Lost(f.s.unlessRewritten(context.Background(), f.room, f.number, err)) }()
	default:
		f.next.Lost(err)
	}
}

// Read visits the batches of one history: that of last, or the present one if last
// is the highest position of all. After ErrRewritten, what it visited is of no use.
func (s *Store) Read(ctx context.Context, doc docid.ID, from, last store.Position, visit func(store.Batch) error) error {
	if !doc.IsRoom() {
		return s.Store.Read(ctx, doc, from, last, visit)
	}
	number := numberAt(last)
	if last == unbounded {
		p, err := s.pointer(ctx, doc)
		if err == nil && p.Unfinished {
			// If this fails before the switch, the seal stops the read below.
			_ = s.finishSealed(ctx, doc)
			p, err = s.pointer(ctx, doc)
		}
		if err != nil {
			return err
		}
		number = p.Number
	}
	offset := base(number)
	err := s.Store.Read(ctx, logName(doc, number), max(from, offset+1)-offset, last-offset, func(batch store.Batch) error {
		if sealIn(batch) != nil {
			return s.finishSealed(ctx, doc)
		}
		batch.Position += offset
		return visit(batch)
	})
	if err != nil && !errors.Is(err, store.ErrErased) {
		return err
	}
	// An erasure cuts a read short with no error.
	return s.unlessRewritten(ctx, doc, number, err)
}

// End is the position of the last batch in a document's present log.
func (s *Store) End(ctx context.Context, doc docid.ID) (store.Position, error) {
	if !doc.IsRoom() {
		return s.Store.End(ctx, doc)
	}
	p, err := s.pointer(ctx, doc)
	if err != nil {
		return 0, err
	}
	end, err := s.Store.End(ctx, logName(doc, p.Number))
	if end == 0 {
		return 0, err
	}
	return base(p.Number) + end, err
}

// Docs lists the documents that have a batch.
func (s *Store) Docs(ctx context.Context) ([]docid.ID, error) {
	docs, err := s.Store.Docs(ctx)
	for i, log := range docs {
		docs[i] = DocumentOf(log)
	}
	slices.Sort(docs)
	return slices.Compact(docs), err
}

// Erase erases a document, with any history that a redaction has begun or has yet to erase.
func (s *Store) Erase(ctx context.Context, doc docid.ID) error {
	if err := s.Store.Erase(ctx, doc); err != nil || !doc.IsRoom() {
		return err
	}
	for {
		p, err := s.pointer(ctx, doc)
		if err != nil || p.revision == 0 {
			return err
		}
		for number := max(p.Number, 2) - 1; number <= p.Number+1; number++ {
			if err := s.EraseLog(ctx, logName(doc, number)); err != nil {
				return err
			}
		}
		if err := s.unlessRewritten(ctx, doc, p.Number, nil); !errors.Is(err, ErrRewritten) {
			return err
		}
	}
}
