// Package integrity finds damage in a document's log, and knows when it has healed.
//
// Every change carries a checksum, and names the changes that it depends on. So a
// log shows its own damage, in either engine: it holds bytes that are not a change,
// or a change that depends on one that the log lacks. A log is never edited. It
// heals when a peer or a restore appends the lost changes again.
package integrity

import (
	"bytes"
	"crypto/sha256"
	"iter"
	"maps"
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Stored is an intact change, with the position and size of the batch that holds it.
type Stored struct {
	*change.Change
	Batch     store.Position
	BatchSize int
}

// History is what a [Checker] builds from a log.
type History interface {
	// Has reports whether the history holds a change.
	Has(change.Hash) bool
	// Hashes lists the changes that it holds.
	Hashes() iter.Seq[change.Hash]
	// Take is offered a change whose dependencies the history holds. It returns
	// false for one that conflicts with an earlier change.
	Take(Stored) (taken bool, err error)
}

// Checker reads a log, and passes its intact changes to a history in causal order.
// It is not safe for concurrent use.
type Checker struct {
	history History
	// waiting holds each change that cannot be taken yet, under a dependency that it lacks.
	waiting map[change.Hash][]Stored
	// waitingAt gives the position of each waiting change, by its own hash.
	waitingAt map[change.Hash]store.Position
	// rejected holds the changes that lost a conflict, and those that depend on them.
	rejected map[change.Hash]bool
	// unreadable holds the damaged places that no later change has depended on.
	unreadable []unreadable
}

// unreadable is a place in the log that held a change.
type unreadable struct {
	at store.Position
	// clues are what the lost change's hash may start with.
	clues [][]byte
}

func (u unreadable) was(hash change.Hash) bool {
	return slices.ContainsFunc(u.clues, func(clue []byte) bool { return bytes.HasPrefix(hash[:], clue) })
}

// NewChecker returns a checker that has read nothing.
func NewChecker(history History) *Checker { return &Checker{history: history} }

// Whole reports whether nothing is lost of what has been read.
func (c *Checker) Whole() bool { return len(c.waiting) == 0 && len(c.unreadable) == 0 }

// Damage describes what is lost of what has been read.
func (c *Checker) Damage() (d Damage) {
	d.Lost, d.Waiting = len(c.unreadable), len(c.waitingAt)
	for dep := range c.waiting {
		if _, found := c.waitingAt[dep]; !found {
			d.Lost++
		}
	}
	for _, at := range c.waitingAt {
		d.Last = max(d.Last, at)
	}
	for _, u := range c.unreadable {
		d.Last = max(d.Last, u.at)
	}
	return d
}

// Read reads the log's next batch. It fails only if the history does.
func (c *Checker) Read(batch store.Batch) error {
	if batch.Damaged && len(batch.Changes) == 0 {
		c.unreadable = append(c.unreadable, unreadable{at: batch.Position})
	}
	size := batch.Size()
	var damaged [][]byte
	for _, raw := range batch.Changes {
		parsed, err := change.Parse(raw)
		if err != nil {
			damaged = append(damaged, raw)
		} else if err := c.readChange(Stored{parsed, batch.Position, size}); err != nil {
			return err
		}
	}
	if len(damaged) > 1 {
		// A damaged length may have cut one change into several parts.
		c.noteUnreadable(store.Pack(nil, damaged), batch.Position)
	} else if len(damaged) == 1 {
		c.noteUnreadable(damaged[0], batch.Position)
	}
	return nil
}

func (c *Checker) readChange(parsed Stored) error {
	c.unreadable = slices.DeleteFunc(c.unreadable, func(u unreadable) bool { return u.was(parsed.Hash) })
	if _, waits := c.waitingAt[parsed.Hash]; waits || c.history.Has(parsed.Hash) {
		return nil // It is in the log twice.
	}
	for queue := []Stored{parsed}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if at := slices.IndexFunc(next.Deps, c.lacks); at >= 0 {
			c.wait(next, next.Deps[at])
			continue
		}
		if err := c.offer(next); err != nil {
			return err
		}
		queue = append(queue, c.waiting[next.Hash]...)
		delete(c.waiting, next.Hash)
		delete(c.waitingAt, next.Hash)
	}
	return nil
}

func (c *Checker) lacks(hash change.Hash) bool { return !c.history.Has(hash) && !c.rejected[hash] }

func (c *Checker) offer(s Stored) (err error) {
	taken := false
	if !slices.ContainsFunc(s.Deps, func(dep change.Hash) bool { return c.rejected[dep] }) {
		taken, err = c.history.Take(s)
	}
	if !taken {
		if c.rejected == nil {
			c.rejected = map[change.Hash]bool{}
		}
		c.rejected[s.Hash] = true
	}
	return err
}

func (c *Checker) wait(s Stored, dep change.Hash) {
	if c.waiting == nil {
		c.waiting, c.waitingAt = map[change.Hash][]Stored{}, map[change.Hash]store.Position{}
	}
	if _, found := c.waitingAt[dep]; !found && c.waiting[dep] == nil {
		// The damage before this change now has a name. Whoever supplies dep must
		// supply its past too, so the unreadable places need no longer be tracked.
		c.unreadable = slices.DeleteFunc(c.unreadable, func(u unreadable) bool { return u.at <= s.Batch })
	}
	c.waiting[dep], c.waitingAt[s.Hash] = append(c.waiting[dep], s), s.Batch
}

// A change starts with these bytes. The first four bytes of its hash follow, and
// then the bytes that are hashed.
const (
	magic        = "\x85\x6f\x4a\x83"
	checksumSize = 4
)

// noteUnreadable remembers damaged bytes by two clues, of which one flipped bit
// spoils only one: the checksum that they state, and the hash that they have.
func (c *Checker) noteUnreadable(raw []byte, at store.Position) {
	bodies := [][]byte{raw[min(len(raw), len(magic)):]}
	if bytes.Index(raw, []byte(magic)) > 0 {
		// These bytes are packed, and their lengths cannot be trusted.
		bodies = bytes.Split(raw, []byte(magic))[1:]
	}
	for _, body := range bodies {
		u := unreadable{at: at}
		if len(body) >= checksumSize {
			sum := sha256.Sum256(body[checksumSize:])
			u.clues = [][]byte{bytes.Clone(body[:checksumSize]), sum[:]}
		}
		if !u.wasAny(c.history.Hashes()) && !u.wasAny(maps.Keys(c.waitingAt)) {
			c.unreadable = append(c.unreadable, u)
		}
	}
}

// wasAny reports whether the damaged bytes were a second copy of one of the changes.
func (u unreadable) wasAny(hashes iter.Seq[change.Hash]) bool {
	for hash := range hashes {
		if u.was(hash) {
			return true
		}
	}
	return false
}
