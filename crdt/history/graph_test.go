package history_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
)

// author makes headers, which is all that a graph reads.
type author struct {
	*history.Graph
	seqs map[int]uint64
}

func newAuthor() author { return author{history.New(), map[int]uint64{}} }

func (a author) next(actor int, deps ...history.Index) *change.Change {
	c := &change.Change{Actor: fmt.Append(nil, actor), Seq: a.seqs[actor] + 1}
	binary.BigEndian.PutUint32(c.Hash[:], uint32(a.Len()+1))
	for _, dep := range deps {
		c.Deps = append(c.Deps, a.Hash(dep))
	}
	return c
}

func (a author) add(actor int, deps ...history.Index) history.Index {
	i, err := a.Add(a.next(actor, deps...))
	if err != nil {
		panic(err)
	}
	a.seqs[actor]++
	return i
}

func TestGraphAgreesWithTheTransitiveClosure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newAuthor()
		var pasts []*big.Int
		var heads []history.Index
		for i := range rapid.IntRange(1, 80).Draw(t, "changes") {
			var deps []history.Index
			if i > 0 {
				for _, back := range rapid.SliceOfNDistinct(rapid.IntRange(1, i), 0, 3, rapid.ID).Draw(t, "deps") {
					deps = append(deps, history.Index(i-back))
				}
				// A change that is placed and then refused leaves no trace.
				_, _ = g.Place(g.next(99, history.Index(i-1)))
			}
			past := new(big.Int).SetBit(new(big.Int), i, 1)
			for _, dep := range deps {
				past.Or(past, pasts[dep])
			}
			pasts = append(pasts, past)

			actor := rapid.IntRange(0, 12).Draw(t, "actor")
			place, _ := g.Place(g.next(actor, deps...))
			for a := range i {
				if place.Follows(history.Index(a)) != (past.Bit(a) == 1) {
					t.Fatalf("Follows(%d) is wrong for change %d", a, i)
				}
			}
			added := g.add(actor, deps...)
			heads = append(slices.DeleteFunc(heads, func(h history.Index) bool { return slices.Contains(deps, h) }), added)
			slices.Sort(deps)
			if !slices.Equal(g.Deps(added), deps) || !slices.Equal(g.AppendHeads(nil), heads) {
				t.Fatalf("deps %v and heads %v, want %v and %v", g.Deps(added), g.AppendHeads(nil), deps, heads)
			}
		}
		for b, past := range pasts {
			if found, _ := g.Find(g.Hash(history.Index(b))); int(found) != b {
				t.Fatalf("change %d is found at %d", b, found)
			}
			if floor := new(big.Int).Not(past).TrailingZeroBits(); uint(g.Floor(history.Index(b))) != floor {
				t.Fatalf("the floor of %d is not %d", b, floor)
			}
			for a := range pasts {
				if g.Precedes(history.Index(a), history.Index(b)) != (past.Bit(a) == 1) {
					t.Fatalf("Precedes(%d, %d) is wrong", a, b)
				}
			}
		}
	})
}

func TestAddRefusesWhatCannotJoin(t *testing.T) {
	g := newAuthor()
	g.add(0)
	second := g.next(1, 0)
	g.add(1, 0)
	rival, orphan := g.next(1, 0), g.next(2)
	rival.Seq, orphan.Deps = 1, []change.Hash{{0xff}}

	if i, err := g.Add(second); i != 1 || !errors.Is(err, history.ErrDuplicate) {
		t.Errorf("the same change again: %d, %v", i, err)
	}
	if _, err := g.Add(rival); !errors.Is(err, history.ErrExcluded) {
		t.Errorf("a taken seq: %v", err)
	}
	if _, err := g.Add(orphan); !errors.Is(err, history.ErrMissingDependency) {
		t.Errorf("an unknown dependency: %v", err)
	}
	if g.Len() != 2 || g.Actors() != 2 {
		t.Errorf("the graph grew to %d changes of %d actors", g.Len(), g.Actors())
	}
}

// Each shape would make vector clocks, bit sets or greedy chains quadratic.
func TestMemoryFollowsTheNumberOfChanges(t *testing.T) {
	const steps = 5000
	for name, step := range map[string]func(g author, i int, a, b *history.Index){
		"a new actor each time, beside a change that none has seen": func(g author, i int, a, _ *history.Index) {
			*a = g.add(2+i, *a)
		},
		"two branches that never meet": func(g author, _ int, a, b *history.Index) {
			*a, *b = g.add(0, *a), g.add(1, *b)
		},
		"one writer hears the other, who hears nothing": func(g author, _ int, a, b *history.Index) {
			*a = g.add(0, *a)
			*b = g.add(1, *a, *b)
		},
	} {
		g := newAuthor()
		b, a := g.add(1), g.add(0)
		for i := range steps {
			step(g, i, &a, &b)
		}
		if each := g.Size() / g.Len(); each > 200 {
			t.Errorf("%s: %d bytes a change", name, each)
		}
	}
}
