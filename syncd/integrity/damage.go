package integrity

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Damage describes what a log has lost. The zero value is no damage.
type Damage struct {
	// Lost is the least number of changes that are unreadable or missing.
	Lost int
	// Waiting counts the intact changes that cannot be used without those.
	Waiting int
	// Last is the last position that is affected.
	Last store.Position
}

// Found reports whether there is any damage.
func (d Damage) Found() bool { return d.Last > 0 }

func (d Damage) String() string {
	return fmt.Sprintf("at least %s lost, and %d more that cannot be used meanwhile", english.Plural(d.Lost, "change", ""), d.Waiting)
}

// Set is a [History] that takes every change, and keeps only its hash.
type Set struct {
	// Visit, if set, is called with each change once, in causal order.
	Visit func(Stored) error
	held  map[change.Hash]bool
}

// Has implements [History].
func (s *Set) Has(hash change.Hash) bool { return s.held[hash] }

// Hashes implements [History].
func (s *Set) Hashes() iter.Seq[change.Hash] { return maps.Keys(s.held) }

// Take implements [History].
func (s *Set) Take(c Stored) (bool, error) {
	if s.held == nil {
		s.held = map[change.Hash]bool{}
	}
	s.held[c.Hash] = true
	if s.Visit == nil {
		return true, nil
	}
	return true, s.Visit(c)
}

// Inspect reads a document's whole log, and returns its damage, accepted or not.
// If visit is not nil, it is called with each usable change once, in causal order.
func Inspect(ctx context.Context, s store.Logs, doc docid.ID, visit func(Stored) error) (Damage, error) {
	checker := NewChecker(&Set{Visit: visit})
	err := s.Read(ctx, doc, 1, math.MaxUint64, checker.Read)
	if errors.Is(err, store.ErrErased) {
		return Damage{}, nil
	}
	return checker.Damage(), err
}

// Report asks every node to inspect a document, now and at each start until it is whole.
func Report(ctx context.Context, s store.Values, doc docid.ID) error { return mark(ctx, s, doc, 0) }

// Accept gives up on what a document has lost so far. The rest of it is then served
// and backed up as if it were whole. The lost changes can still come back.
func Accept(ctx context.Context, s store.Values, doc docid.ID, d Damage) error {
	return mark(ctx, s, doc, d.Last)
}

// mark writes the document's value under store.DamageKey. It holds, in decimal, the
// position up to which damage is accepted.
func mark(ctx context.Context, s store.Values, doc docid.ID, accept store.Position) error {
	for {
		accepted, revision, err := loadMark(ctx, s, doc)
		if err != nil {
			return err
		}
		data := strconv.AppendUint(nil, uint64(max(accepted, accept)), 10)
		if _, err = s.Swap(ctx, store.DamageKey(doc), data, revision); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

func loadMark(ctx context.Context, s store.Values, doc docid.ID) (accepted store.Position, revision uint64, err error) {
	v, err := s.Get(ctx, store.DamageKey(doc))
	if errors.Is(err, store.ErrNotFound) {
		return 0, 0, nil
	}
	position, _ := strconv.ParseUint(string(v.Data), 10, 64) // Anything else accepts nothing.
	return store.Position(position), v.Revision, err
}

// Accepted returns the position up to which a document's damage has been accepted.
func Accepted(ctx context.Context, s store.Values, doc docid.ID) (store.Position, error) {
	accepted, _, err := loadMark(ctx, s, doc)
	return accepted, err
}

// Unaccepted is [Inspect], but it returns no damage that has been accepted.
func Unaccepted(ctx context.Context, s store.Store, doc docid.ID, visit func(Stored) error) (Damage, error) {
	damage, err := Inspect(ctx, s, doc, visit)
	if err != nil || !damage.Found() {
		return Damage{}, err
	}
	accepted, err := Accepted(ctx, s, doc)
	if err != nil || damage.Last <= accepted {
		return Damage{}, err
	}
	return damage, nil
}

// Damaged is a document with its damage.
type Damaged struct {
	Doc docid.ID
	Damage
}

func (d Damaged) String() string { return fmt.Sprintf("document %s (%v)", d.Doc, d.Damage) }

// Survey inspects every document, and lists those whose damage has not been accepted.
func Survey(ctx context.Context, s store.Store) (damaged []Damaged, err error) {
	docs, err := s.Docs(ctx)
	for _, doc := range docs {
		damage, err := Unaccepted(ctx, s, doc, nil)
		if err != nil {
			return nil, err
		}
		if damage.Found() {
			damaged = append(damaged, Damaged{doc, damage})
		}
	}
	return damaged, err
}
