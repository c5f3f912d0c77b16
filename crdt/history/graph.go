// Package history keeps the graph of a document's changes: their hashes,
// dependencies and actors, and none of their contents.
package history

import (
	"errors"
	"hash/maphash"
	"slices"
	"unsafe"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/paged"
)

// The reasons why a change cannot join a graph.
var (
	ErrDuplicate         = errors.New("the document already has this change")
	ErrMissingDependency = errors.New("the change depends on one that the document lacks")
	ErrExcluded          = errors.New("the document has another change with this actor and seq: two writers share an actor id")
)

// Index numbers changes from 0 in the order added, so a change's past has lower ones.
type Index uint32

// Actor numbers actors from 0 in the order of their first changes.
type Actor uint32

// Graph is the history of one document. Add, Place and Commit need exclusive
// use; the other methods only read.
type Graph struct {
	nodes  paged.List[Index, node]
	deps   []Index // the dependencies of every node, one after another
	clocks []Index // the clocks of every node, with equal ones stored once
	chains []chain

	seed  maphash.Seed
	slots []Index // an open-addressed table by hash, of each index plus one

	heads     []Index // every head, and some changes that no longer are heads
	headCount int

	actors map[string]Actor
	latest []latest // by Actor

	placed Placement
}

type node struct {
	hash     change.Hash
	depsEnd  uint32
	hasChild bool
	past
}

// latest is an actor's last change.
type latest struct {
	actor string
	seq   uint64
	index Index
}

// New returns an empty graph.
func New() *Graph {
	return &Graph{seed: maphash.MakeSeed(), slots: make([]Index, 8), actors: map[string]Actor{}}
}

// Len is the number of changes.
func (g *Graph) Len() int { return g.nodes.Len() }

// Hash gives a change's hash.
func (g *Graph) Hash(i Index) change.Hash { return g.nodes.At(i).hash }

// Deps gives a change's dependencies, lowest first. They must not be written to.
func (g *Graph) Deps(i Index) []Index {
	var start uint32
	if i > 0 {
		start = g.nodes.At(i - 1).depsEnd
	}
	return slices.Clip(g.deps[start:g.nodes.At(i).depsEnd])
}

// AppendHeads appends the changes that nothing depends on, lowest first.
func (g *Graph) AppendHeads(out []Index) []Index {
	for _, i := range g.heads {
		if !g.nodes.At(i).hasChild {
			out = append(out, i)
		}
	}
	return out
}

// Find looks a change up by its hash.
func (g *Graph) Find(hash change.Hash) (Index, bool) {
	slot := *g.slot(&hash)
	return slot - 1, slot != 0
}

// FindActor looks up an actor that has made a change.
func (g *Graph) FindActor(id []byte) (Actor, bool) {
	actor, found := g.actors[string(id)]
	return actor, found
}

// Actors is the number of actors.
func (g *Graph) Actors() int { return len(g.latest) }

// ActorID gives an actor's id: bytes, not text.
func (g *Graph) ActorID(actor Actor) string { return g.latest[actor].actor }

// Latest gives an actor's last change, and the seq of that.
func (g *Graph) Latest(actor Actor) (Index, uint64) {
	return g.latest[actor].index, g.latest[actor].seq
}

// Size is about how many bytes the graph holds.
func (g *Graph) Size() int {
	const perActor = 96 // its id, its place in the map and its latest change
	return g.nodes.Len()*int(unsafe.Sizeof(node{})) + len(g.chains)*int(unsafe.Sizeof(chain{})) +
		(len(g.deps)+len(g.clocks)+len(g.slots))*int(unsafe.Sizeof(Index(0))) + len(g.latest)*perActor
}

// Add puts a change in the graph. With ErrDuplicate it returns the index that
// the change already has.
func (g *Graph) Add(c *change.Change) (Index, error) {
	p, err := g.Place(c)
	if err != nil {
		return p.Index, err
	}
	g.Commit(c)
	return p.Index, nil
}

// Commit adds the change for which Place last succeeded.
func (g *Graph) Commit(c *change.Change) {
	p := &g.placed
	g.deps = append(g.deps, p.Deps...)
	g.nodes.Append(node{hash: c.Hash, depsEnd: uint32(len(g.deps)), past: g.commitPast(p)})
	if int(p.Actor) == len(g.latest) {
		id := string(c.Actor)
		g.actors[id] = p.Actor
		g.latest = append(g.latest, latest{actor: id})
	}
	g.latest[p.Actor].seq, g.latest[p.Actor].index = c.Seq, p.Index
	g.updateHeads(p)

	first := p.Index
	if 2*g.nodes.Len() > len(g.slots) {
		g.slots, first = make([]Index, 2*len(g.slots)), 0
	}
	for i := first; i <= p.Index; i++ {
		*g.slot(&g.nodes.At(i).hash) = i + 1
	}
}

func (g *Graph) updateHeads(p *Placement) {
	for _, dep := range p.Deps {
		if !g.nodes.At(dep).hasChild {
			g.nodes.At(dep).hasChild = true
			g.headCount--
		}
	}
	g.heads = append(g.heads, p.Index)
	g.headCount++
	if len(g.heads) > 2*g.headCount {
		g.heads = g.AppendHeads(g.heads[:0])
	}
}

// slot finds where a hash is, or would go. A writer can choose a few bits of a
// change's hash, so those alone must not decide the place.
func (g *Graph) slot(hash *change.Hash) *Index {
	mask := uint64(len(g.slots) - 1)
	for at := maphash.Bytes(g.seed, hash[:16]); ; at++ {
		if slot := &g.slots[at&mask]; *slot == 0 || g.nodes.At(*slot-1).hash == *hash {
			return slot
		}
	}
}
