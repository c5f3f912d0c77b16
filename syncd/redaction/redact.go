package redaction

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// ErrDamaged refuses to rewrite a damaged room, which could then never heal.
var ErrDamaged = errors.New("the server's copy of the room is damaged, and must heal before anything in it can be redacted")

// seal ends a log, and says how the next history differs.
type seal struct {
	Messages []string `json:"messages"`
	// Added has the entries that a restore brings from another history.
	Added []graphcore.Entry `json:"added,omitempty"`
}

// sealMark starts a seal, which is JSON and a batch of its own. No change starts like it.
const sealMark = "synapse seal\n"

func sealIn(batch store.Batch) *seal {
	if len(batch.Changes) != 1 || !bytes.HasPrefix(batch.Changes[0], []byte(sealMark)) {
		return nil
	}
	found := new(seal)
	if json.Unmarshal(batch.Changes[0][len(sealMark):], found) != nil {
		return nil
	}
	return found
}

// Redact removes the words of those messages that the room has. It first gives the
// room to allow, whose error it returns. When it returns nil, the words are off the disk.
func (s *Store) Redact(ctx context.Context, id docid.ID, messages []string, allow func(*room.Contents) error) error {
	return s.rewrite(ctx, id, func(contents *room.Contents) (seal, error) {
		return seal{Messages: contents.Unredacted(messages)}, allow(contents)
	})
}

// Merge gives a room the entries and the redactions of another of its histories. It
// returns how many entries the room lacked.
func (s *Store) Merge(ctx context.Context, id docid.ID, other *room.Contents) (added int, err error) {
	err = s.rewrite(ctx, id, func(contents *room.Contents) (seal, error) {
		if room.FirstID(contents.Root) != room.FirstID(other.Root) {
			return seal{}, errors.New("another room has this id here")
		}
		missing := contents.Missing(other.Entries)
		if added > 0 && len(missing) >= added {
			return seal{}, errors.New("some of its entries cannot be written again")
		}
		added = cmp.Or(added, len(missing))
		return seal{Messages: contents.Unredacted(graphcore.Redacted(other.Entries)), Added: missing}, nil
	})
	return added, err
}

// rewrite seals the room's log until plan has nothing left to change. That takes more
// than one seal only if another node's came first.
func (s *Store) rewrite(ctx context.Context, id docid.ID, plan func(*room.Contents) (seal, error)) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	log := new(roomLog)
	for {
		if err := s.finish(ctx, id, log); err != nil {
			return err
		}
		if err := s.checkWhole(ctx, id, log); err != nil {
			return err
		}
		planned, err := plan(&log.contents)
		if err != nil || len(planned.Messages)+len(planned.Added) == 0 {
			return err
		}
		if log.pointer.Number+1 >= maxHistories {
			return errors.New("the room has been redacted too often: export it, and import it as a new room")
		}
		if err := s.Ready(); err != nil {
			return err
		}
		// From here on the work is finished even if the caller goes away.
		ctx = context.WithoutCancel(ctx)
		log.pointer.Unfinished = true
		if err = s.setPointer(ctx, id, log.pointer); err == nil {
			encoded, _ := json.Marshal(planned) // Strings always encode.
			isSeal := func(batch store.Batch) bool { return sealIn(batch) != nil }
			err = s.appendUnless(ctx, logName(id, log.pointer.Number), isSeal, [][]byte{append([]byte(sealMark), encoded...)})
		}
		if errors.Is(err, store.ErrErased) {
			log = new(roomLog) // What was read is gone.
		} else if err != nil && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

func (s *Store) checkWhole(ctx context.Context, id docid.ID, log *roomLog) error {
	if log.contents.Root == nil {
		// The log of a deleted room is empty too, and only following it tells.
		return cmp.Or(s.appendUnless(ctx, logName(id, log.pointer.Number), nil, nil), ErrDamaged)
	}
	if !log.damage.Found() {
		return nil
	}
	accepted, err := integrity.Accepted(ctx, s, id)
	if err == nil && base(log.pointer.Number)+log.damage.Last > accepted {
		return ErrDamaged
	}
	return err
}

// Resume finishes the redactions that a crash interrupted.
func (s *Store) Resume(ctx context.Context) error {
	values, err := s.List(ctx, store.HistoryPrefix)
	for _, v := range values {
		id := docid.ID(strings.TrimPrefix(v.Key, store.HistoryPrefix))
		if p, _ := decodePointer(v); p.Unfinished {
			if failure := s.finishSealed(ctx, id); !errors.Is(failure, ErrRewritten) {
				err = errors.Join(err, fmt.Errorf("room %s: %w", id, failure))
			}
		}
	}
	return err
}

// finishSealed is for whoever has met a seal. It returns ErrRewritten if all went well.
func (s *Store) finishSealed(ctx context.Context, id docid.ID) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	return cmp.Or(s.finish(ctx, id, new(roomLog)), ErrRewritten)
}

// finish takes the steps that are left of any redaction, and brings log up to date.
func (s *Store) finish(ctx context.Context, id docid.ID, log *roomLog) error {
	for {
		err := s.readLog(ctx, id, log)
		if err == nil && log.pointer.Unfinished && log.pointer.Number > 0 {
			err = s.EraseLog(ctx, logName(id, log.pointer.Number-1))
		}
		switch {
		case err != nil:
		case log.seal != nil:
			err = s.switchHistory(ctx, id, log)
		case log.pointer.Unfinished:
			log.pointer.Unfinished = false
			err = s.setPointer(ctx, id, log.pointer)
		default:
			return nil
		}
		if err != nil && !errors.Is(err, store.ErrConflict) && !errors.Is(err, ErrRewritten) {
			return err
		}
	}
}

// switchHistory stores the history that follows a sealed log, and points the room at it.
func (s *Store) switchHistory(ctx context.Context, id docid.ID, log *roomLog) error {
	if log.contents.Root == nil {
		return ErrDamaged
	}
	changes, err := log.contents.Rewrite(log.seal.Messages, log.seal.Added)
	if err != nil {
		return err
	}
	if err := Remember(ctx, s, room.FirstID(log.contents.Root), id, slices.Concat(log.seal.Messages, graphcore.Redacted(log.seal.Added))); err != nil {
		return err
	}
	next := pointer{Number: log.pointer.Number + 1, Unfinished: true, revision: log.pointer.revision}
	if err := s.appendUnless(ctx, logName(id, next.Number), func(store.Batch) bool { return true }, changes); err != nil {
		return s.unlessRewritten(ctx, id, log.pointer.Number, err)
	}
	return s.setPointer(ctx, id, next)
}

// roomLog is a room's present log, up to its seal if it has one.
type roomLog struct {
	pointer  pointer
	contents room.Contents
	damage   integrity.Damage
	seal     *seal
	// checker has read the batches up to end. It is nil if nothing has been read.
	checker *integrity.Checker
	end     store.Position
}

var errSealed = errors.New("the log is sealed")

// readLog reads what log lacks. It starts afresh if the room has another history by now.
func (s *Store) readLog(ctx context.Context, id docid.ID, log *roomLog) error {
	present, err := s.pointer(ctx, id)
	if err != nil {
		return err
	}
	if log.checker == nil || present.Number != log.pointer.Number {
		*log = roomLog{}
		log.checker = integrity.NewChecker(&firstWins{graph: history.New(), contents: &log.contents})
	}
	log.pointer, log.seal = present, nil
	err = s.Store.Read(ctx, logName(id, present.Number), log.end+1, unbounded, func(batch store.Batch) error {
		if log.seal = sealIn(batch); log.seal != nil {
			return errSealed
		}
		log.end = batch.Position
		return log.checker.Read(batch)
	})
	if errors.Is(err, errSealed) {
		err = nil
	}
	log.damage = log.checker.Damage()
	return s.unlessRewritten(ctx, id, present.Number, err)
}

// firstWins reads a log as the hub does: of two changes that conflict, it takes the first.
type firstWins struct {
	integrity.Set
	graph    *history.Graph
	contents *room.Contents
}

func (h *firstWins) Take(c integrity.Stored) (bool, error) {
	if _, err := h.graph.Add(c.Change); err != nil {
		return false, nil
	}
	// A change that is not a room's holds no entries to carry over.
	_ = h.contents.Apply(c.Change)
	return h.Set.Take(c)
}

// appendUnless appends a batch to one of the engine's logs, unless that holds a batch
// which is wanted. It returns once the log does. With no changes it only follows the log.
func (s *Store) appendUnless(ctx context.Context, name docid.ID, wanted func(store.Batch) bool, changes [][]byte) error {
	w := waiter{wanted: wanted, outcome: make(chan error, 1)}
	log, err := s.Store.Follow(ctx, name, w, func([]byte) {})
	if err != nil {
		return err
	}
	defer log.Close()
	if changes == nil {
		return nil
	}
	if len(w.outcome) == 0 {
		log.Append(changes)
	}
	select {
	case err := <-w.outcome:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// waiter follows a log until a wanted batch is stored, or the log is lost.
type waiter struct {
	wanted  func(store.Batch) bool
	outcome chan error
}

func (w waiter) Stored(batch store.Batch) {
	if w.wanted != nil && w.wanted(batch) {
		w.Lost(nil)
	}
}

func (w waiter) Lost(err error) {
	select {
	case w.outcome <- err:
	default:
	}
}
