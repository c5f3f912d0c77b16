package history

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
)

// past says which changes precede one change, without a vector clock.
//
// A server relays changes in the order that it added them, so what a writer has
// seen is nearly always everything up to some index (the floor) and then its own
// changes (its chain). The clock covers the rest, and is mostly empty.
type past struct {
	floor Index  // every lower index precedes the change
	chain uint32 // each change on a chain precedes the next
	// The clock is Graph.clocks[clockStart:clockEnd]: for each other chain, in
	// order, the last change that precedes this one, if not below the floor.
	clockStart, clockEnd uint32
}

type chain struct {
	tip Index
	// reach is one past the chain's last change in the past of Graph.placed, or
	// zero. It says nothing of changes below the floor.
	reach Index
}

// Precedes reports whether a is b or in b's past.
func (g *Graph) Precedes(a, b Index) bool {
	if a >= b {
		return a == b
	}
	past := g.nodes.At(b).past
	if a < past.floor || g.nodes.At(a).chain == past.chain {
		return true
	}
	clock := g.clock(b)
	at, found := slices.BinarySearchFunc(clock, a, g.compareChains)
	return found && a <= clock[at]
}

// Floor is the lowest index that is neither i nor in its past.
func (g *Graph) Floor(i Index) Index { return g.nodes.At(i).floor }

func (g *Graph) clock(i Index) []Index {
	return g.clocks[g.nodes.At(i).clockStart:g.nodes.At(i).clockEnd]
}

func (g *Graph) compareChains(a, b Index) int {
	return cmp.Compare(g.nodes.At(a).chain, g.nodes.At(b).chain)
}

// Placement is where a change would go. It holds until the next Place or Add.
type Placement struct {
	Index Index
	Actor Actor   // the next free number, if the actor is new
	Deps  []Index // lowest first

	graph   *Graph
	floor   Index
	reached []uint32 // the chains whose reach is set
}

// Follows reports whether a change of the graph is in the placed one's past.
func (p *Placement) Follows(i Index) bool {
	return i < p.floor || i < p.graph.chains[p.graph.nodes.At(i).chain].reach
}

// Place works out a change's past and leaves the graph as it is, so that the
// change can be checked before Commit. With ErrDuplicate, Index is the one that
// the change already has.
func (g *Graph) Place(c *change.Change) (*Placement, error) {
	p := &g.placed
	for _, chain := range p.reached {
		g.chains[chain].reach = 0
	}
	*p = Placement{Index: Index(g.nodes.Len()), Deps: p.Deps[:0], graph: g, reached: p.reached[:0]}

	if i, found := g.Find(c.Hash); found {
		p.Index = i
		return p, ErrDuplicate
	}
	for _, hash := range c.Deps {
		dep, found := g.Find(hash)
		if !found {
			return p, ErrMissingDependency
		}
		p.Deps = append(p.Deps, dep)
		p.floor = max(p.floor, g.nodes.At(dep).floor)
	}
	actor, known := g.FindActor(c.Actor)
	if !known {
		actor = Actor(len(g.latest))
	} else if c.Seq <= g.latest[actor].seq {
		return p, ErrExcluded
	}
	p.Actor = actor

	slices.Sort(p.Deps)
	for _, dep := range slices.Backward(p.Deps) {
		if !p.Follows(dep) {
			p.include(dep)
			for _, i := range g.clock(dep) {
				p.include(i)
			}
		}
	}
	for p.floor < p.Index && p.Follows(p.floor) {
		p.floor++
	}
	return p, nil
}

func (p *Placement) include(i Index) {
	if p.Follows(i) {
		return
	}
	number := p.graph.nodes.At(i).chain
	chain := &p.graph.chains[number]
	if chain.reach == 0 {
		p.reached = append(p.reached, number)
	}
	chain.reach = i + 1
}

func (g *Graph) commitPast(p *Placement) past {
	result := past{floor: p.floor, chain: g.chooseChain(p)}
	g.chains[result.chain].tip = p.Index
	if p.floor == p.Index {
		result.floor++
		return result
	}

	start := len(g.clocks)
	slices.Sort(p.reached)
	for _, number := range p.reached {
		if reach := g.chains[number].reach; reach > p.floor && number != result.chain {
			g.clocks = append(g.clocks, reach-1)
		}
	}
	// Along a branch the clock stays the same, and is stored once.
	if n := len(p.Deps); n > 0 && slices.Equal(g.clocks[start:], g.clock(p.Deps[n-1])) {
		g.clocks = g.clocks[:start]
		shared := g.nodes.At(p.Deps[n-1]).past
		result.clockStart, result.clockEnd = shared.clockStart, shared.clockEnd
	} else {
		result.clockStart, result.clockEnd = uint32(start), uint32(len(g.clocks))
	}
	return result
}

// chooseChain keeps an actor on its own chain. Only an actor's first change may
// take over another's, as a reloaded page does: writers who took each other's all
// the time would break their chains into a piece for each change.
func (g *Graph) chooseChain(p *Placement) uint32 {
	candidates := p.Deps
	if int(p.Actor) < len(g.latest) {
		candidates = []Index{g.latest[p.Actor].index}
	}
	for _, i := range slices.Backward(candidates) {
		if number := g.nodes.At(i).chain; g.chains[number].tip == i && p.Follows(i) {
			return number
		}
	}
	g.chains = append(g.chains, chain{})
	return uint32(len(g.chains) - 1)
}
