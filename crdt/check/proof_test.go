package check_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
)

var (
	mutants   = flag.Int("mutants", 1500, "how many mutated changes to try")
	histories = flag.Int("histories", 20, "how many valid histories to try")
	firstSeed = flag.Int("seed", 0, "the seed of the first history")
	documents = flag.String("documents", "", "a folder of .automerge files, all of which must be accepted")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func roomRoot() *change.Change {
	return must(room.Root([]byte("root"), graphcore.Room{Title: "Test", Language: "en"}))
}

// write has Automerge write a history. Every fifth is a room's.
func (o *oracle) write(seed, actors, steps int) (check.Kind, []*change.Change) {
	kind, r := check.Plain, request{Seed: seed, Actors: actors, Steps: steps}
	if seed%5 == 4 {
		kind, r.Room, r.Past = check.Room, true, [][]byte{roomRoot().Raw}
	}
	changes, broke := o.ask(r)
	if broke != "" {
		o.t.Errorf("seed %d: Automerge broke on its own edits: %s", seed, broke)
	}
	return kind, changes
}

// shuffled puts changes in some other causal order.
func shuffled(random *rand.Rand, changes []*change.Change) []*change.Change {
	rank := map[change.Hash]int{}
	for _, c := range changes {
		for _, dep := range c.Deps {
			rank[c.Hash] = max(rank[c.Hash], rank[dep])
		}
		rank[c.Hash] += 1 + random.IntN(1<<random.IntN(10))
	}
	return slices.SortedStableFunc(slices.Values(changes), func(a, b *change.Change) int { return rank[a.Hash] - rank[b.Hash] })
}

func addAll(kind check.Kind, changes []*change.Change) (*check.Document, error) {
	doc := check.New(kind, check.DefaultLimits)
	for i, c := range changes {
		if _, err := doc.Add(c); err != nil {
			return nil, fmt.Errorf("change %d: %w\n%x", i, err, c.Raw)
		}
	}
	return doc, nil
}

func replayAll(kind check.Kind, changes []*change.Change) *check.Document {
	doc := check.New(kind, check.DefaultLimits)
	for _, c := range changes {
		must(doc.Replay(c))
	}
	return doc
}

func TestProofNoValidHistoryIsRefused(t *testing.T) {
	o := newOracle(t)
	var total, mostActors int
	actions := map[change.Action]int{}
	for seed := *firstSeed; seed < *firstSeed+*histories; seed++ {
		actors, steps := 2+seed%6, 60
		if seed%19 == 0 {
			actors, steps = 100, 250
		}
		kind, changes := o.write(seed, actors, steps)
		for _, order := range [][]*change.Change{changes, shuffled(rand.New(rand.NewPCG(uint64(seed), 0)), changes)} {
			doc, err := addAll(kind, order)
			if err != nil {
				t.Errorf("seed %d: %v", seed, err)
				break
			}
			mostActors = max(mostActors, doc.Graph().Actors())
		}
		if _, err := room.Save(changes); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		if kind == check.Room {
			reader := room.New()
			for _, c := range changes {
				if _, err := reader.Apply(c); err != nil {
					t.Errorf("seed %d: %v", seed, err)
				}
			}
		}
		total += len(changes)
		for _, c := range changes {
			draft := must(c.Draft())
			if change.Encode(draft).Hash != c.Hash {
				t.Errorf("seed %d: Encode writes other bytes than Automerge: %x", seed, c.Raw)
			}
			for _, op := range draft.Ops {
				actions[op.Action]++
			}
		}
		runtime.GC() // frees automerge-go's documents
	}
	if len(actions) != 7 {
		t.Errorf("the histories use only the actions %v", actions)
	}
	t.Logf("%d histories, %d changes, up to %d actors, ops by action %v", *histories, total, mostActors, actions)
}

// rest is a history without one change and all that follows from it.
func rest(changes []*change.Change, without change.Hash) []*change.Change {
	gone := map[change.Hash]bool{without: true}
	return slices.DeleteFunc(slices.Clone(changes), func(c *change.Change) bool {
		gone[c.Hash] = gone[c.Hash] || slices.ContainsFunc(c.Deps, func(dep change.Hash) bool { return gone[dep] })
		return gone[c.Hash]
	})
}

// try says how a change that doc has just accepted, after base, does harm.
func (o *oracle) try(seed int, kind check.Kind, doc *check.Document, base []*change.Change, suspect *change.Change) error {
	r := request{Seed: seed, Room: kind == check.Room, Suspect: suspect.Raw}
	graph := doc.Graph()
	last, _ := graph.Find(suspect.Hash)
	for _, c := range base {
		if i, _ := graph.Find(c.Hash); graph.Precedes(i, last) {
			r.Past = append(r.Past, c.Raw)
		} else {
			r.Concurrent = append(r.Concurrent, c.Raw)
		}
	}
	var err error
	if r.Snapshot, err = room.Save(append(slices.Clip(base), suspect)); err != nil {
		return err
	}
	next, broke := o.ask(r)
	if broke != "" {
		return errors.New(broke)
	}
	for _, c := range next {
		if _, err := doc.Add(c); err != nil {
			return fmt.Errorf("an honest change on top of it is refused: %w", err)
		}
	}
	return nil
}

func TestProofNoAcceptedMutantBreaksAutomerge(t *testing.T) {
	const perChange = 20
	o := newOracle(t)
	var tried, accepted [2]int // by bytes, by structure
	failures := 0
	for seed := *firstSeed; tried[0]+tried[1] < *mutants && failures < 10; seed++ {
		kind, changes := o.write(seed, 3, 14)
		m := mutator{rand.New(rand.NewPCG(uint64(seed), 1)), changes}
		seen := map[string]bool{}
		for _, c := range changes {
			seen[string(c.Raw)] = true
		}
		for _, original := range changes {
			base := rest(changes, original.Hash)
			doc := replayAll(kind, base)
			for n := range perChange {
				how := n % 2
				raw := []func(*change.Change) []byte{m.bytes, m.structure}[how](original)
				if seen[string(raw)] {
					continue
				}
				seen[string(raw)] = true
				tried[how]++
				mutant, err := change.Parse(raw)
				if err == nil {
					_, err = doc.Add(mutant)
				}
				if err != nil {
					continue
				}
				accepted[how]++
				if err := o.try(seed*perChange+n, kind, doc, base, mutant); err != nil {
					failures++
					t.Errorf("seed %d: accepted a harmful change: %v\n     %s\nfrom %s", seed, err, describe(mutant), describe(original))
				}
				doc = replayAll(kind, base)
			}
		}
		runtime.GC()
	}
	if accepted[0] == 0 || accepted[1] == 0 {
		t.Error("too few mutants were accepted to prove anything")
	}
	t.Logf("by bytes: %d mutants, %d accepted; by structure: %d mutants, %d accepted; %d failures to patch a counter",
		tried[0], accepted[0], tried[1], accepted[1], o.patchFailures)
}

func describe(c *change.Change) string {
	d := must(c.Draft())
	text := fmt.Sprintf("actor %x, seq %d, start %d, time %d, %d deps, extra %x, others %x", d.Actor, d.Seq, d.StartOp, d.Time, len(d.Deps), d.Extra, d.Others)
	for _, op := range d.Ops {
		text += fmt.Sprintf("\n\t%v key %q", op, op.Key)
	}
	return text
}

// The proof is worth something only if the oracle notices harm.
func TestProofOracleBreaksOnRefusedChanges(t *testing.T) {
	o := newOracle(t)
	past := raws(badSyncBase())
	for name, harmful := range map[string]bool{"control": false, "missingelem": true, "missingpred": true, "delnopred": true, "seqgap": true} {
		if _, broke := o.ask(request{Past: past, Suspect: badSyncChunk(name)}); (broke != "") != harmful {
			t.Errorf("%s: harmful is %t, but the oracle said %q", name, harmful, broke)
		}
	}
}

// Automerge's own changeAt writes the first two of these, and loads them in the
// order in which it wrote them. Their dependencies also allow another order, in
// which a peer may get them, and there Automerge breaks. So the check refuses them.
func TestProofEditsOfThePastAreRefusedOnlyWhereTheyBreakAutomerge(t *testing.T) {
	o := newOracle(t)
	for edit, want := range map[string]struct {
		kind  error
		cause string
	}{
		"after an empty change":    {change.ErrInvalid, "previous change is not in its past"},
		"beside a mark":            {change.ErrInvalid, "no element"},
		"beside an expanding mark": {},
	} {
		changes, broke := o.ask(request{Edit: edit})
		if broke != "" {
			t.Fatalf("%s: %s", edit, broke)
		}
		base, since, suspect := changes[0], changes[1], changes[2]
		_, err := addAll(check.Plain, changes)
		wantRefusal(t, err, want.kind, want.cause)
		if _, broke := o.ask(request{Past: [][]byte{base.Raw, since.Raw}, Suspect: suspect.Raw}); broke != "" {
			t.Errorf("%s: in the order of writing, Automerge broke: %s", edit, broke)
		}
		_, broke = o.ask(request{Past: [][]byte{base.Raw}, Suspect: suspect.Raw, Concurrent: [][]byte{since.Raw}})
		if (broke != "") != (want.kind != nil) {
			t.Errorf("%s: the check said %v, and in the other order Automerge said %q", edit, err, broke)
		}
	}
}

func TestProofTooManySkippedOpNumbersStopAutomergeLoading(t *testing.T) {
	base := opening(set(root, "n"))
	skipping := after(base, set(root, "n", first(1)))
	skipping.StartOp = 2 * check.DefaultLimits.DocumentOps
	suspect := change.Encode(skipping)
	_, err := addAll(check.Plain, []*change.Change{base, suspect})
	wantRefusal(t, err, change.ErrLimit, "ops")
	if _, broke := newOracle(t).ask(request{Past: [][]byte{base.Raw}, Suspect: suspect.Raw}); broke == "" {
		t.Error("Automerge loads the document, so the limit could be higher")
	}
}

func TestProofRealDocumentsAreAccepted(t *testing.T) {
	if *documents == "" {
		t.Skip("name a folder of .automerge files with -documents")
	}
	files := must(filepath.Glob(filepath.Join(*documents, "*.automerge")))
	if len(files) == 0 {
		t.Fatalf("%s has no .automerge file", *documents)
	}
	for _, file := range files {
		changes := must(room.Load(must(os.ReadFile(file))))
		doc, err := addAll(check.Plain, changes)
		if err != nil {
			t.Fatalf("%s: %.300v", file, err)
		}
		var ops, most uint64
		for _, c := range changes {
			ops, most = ops+c.NumOps, max(most, c.NumOps)
		}
		t.Logf("%s: %d changes, %d ops, %d in one change, %d bytes held", filepath.Base(file), len(changes), ops, most, doc.Size())
	}
}
