package integrity_test

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// drawHistory draws changes that branch and merge, in causal order.
func drawHistory(t *rapid.T) (changes []*change.Change) {
	for i := range rapid.IntRange(1, 12).Draw(t, "changes") {
		draft := change.Draft{Actor: []byte{byte(i), byte(i)}, Seq: 1, StartOp: 1}
		for _, earlier := range changes {
			if rapid.IntRange(0, 2).Draw(t, "depends") == 0 {
				draft.Deps = append(draft.Deps, earlier.Hash)
			}
		}
		changes = append(changes, change.Encode(draft))
	}
	return changes
}

// logReader is a checker that fails the test if it passes a change twice, or too soon.
type logReader struct {
	*integrity.Checker
	taken []change.Hash
	end   store.Position
}

func newLogReader(t *rapid.T) *logReader {
	r := new(logReader)
	r.Checker = integrity.NewChecker(&integrity.Set{Visit: func(c integrity.Stored) error {
		if slices.Contains(r.taken, c.Hash) || slices.ContainsFunc(c.Deps, func(dep change.Hash) bool { return !slices.Contains(r.taken, dep) }) {
			t.Fatal("a change came twice, or before its dependencies")
		}
		r.taken = append(r.taken, c.Hash)
		return nil
	}})
	return r
}

func (r *logReader) read(packed []byte) {
	r.end++
	_ = r.Read(store.UnpackBatch(r.end, packed)) // Visit returns no error.
}

func pack(c *change.Change) []byte { return store.Pack(nil, [][]byte{c.Raw}) }

func TestAnyFlippedBitIsFoundAndOnlyTheLostChangeHealsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		changes, r := drawHistory(t), newLogReader(t)
		lost := rapid.IntRange(0, len(changes)-1).Draw(t, "lost")
		for i, c := range changes {
			packed := pack(c)
			if i == lost {
				packed[rapid.IntRange(0, len(packed)-1).Draw(t, "byte")] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
			}
			r.read(packed)
		}
		for i, c := range changes {
			if i != lost {
				r.read(pack(c))
			}
		}
		if r.Whole() || !r.Damage().Found() {
			t.Fatal("the damage was not found")
		}
		r.read(pack(changes[lost]))
		if !r.Whole() || len(r.taken) != len(changes) {
			t.Fatalf("%d of %d changes are taken, with %v", len(r.taken), len(changes), r.Damage())
		}
	})
}

func TestALogInAnyOrderIsWholeAtItsEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		changes, r := drawHistory(t), newLogReader(t)
		for _, c := range rapid.Permutation(slices.Concat(changes, changes)).Draw(t, "log") {
			r.read(pack(c))
		}
		// A damaged second copy is no loss.
		damaged := bytes.Clone(pack(changes[0]))
		damaged[len(damaged)-1] ^= 1
		r.read(damaged)
		if !r.Whole() || len(r.taken) != len(changes) {
			t.Fatalf("%d of %d changes are taken, with %v", len(r.taken), len(changes), r.Damage())
		}
	})
}
