package protocol

import (
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
)

// Rank is a change's place in a [Log], from zero.
type Rank = int

// Log is the part of a graph that peers may be told of, in the order in which
// it was published. A server publishes a change once it is durable, so its graph
// runs ahead of its log. A Log and its sessions are not safe for concurrent use.
type Log struct {
	graph *history.Graph
	order []history.Index // by rank
	ranks []uint32        // by index: the rank plus one, or zero if unpublished
	tips  map[history.Index]struct{}
	heads []change.Hash // the tips, sorted; nil when they have changed since
}

// NewLog returns a log with nothing of graph published.
func NewLog(graph *history.Graph) *Log {
	return &Log{graph: graph, tips: map[history.Index]struct{}{}}
}

// Len is the number of published changes.
func (l *Log) Len() int { return len(l.order) }

// Awaits reports whether a change is unpublished, and its dependencies are published.
func (l *Log) Awaits(i history.Index) bool {
	unpublished := func(i history.Index) bool {
		_, published := l.rank(i)
		return !published
	}
	return unpublished(i) && !slices.ContainsFunc(l.graph.Deps(i), unpublished)
}

// Publish appends a change that the log awaits.
func (l *Log) Publish(i history.Index) {
	for len(l.ranks) <= int(i) {
		l.ranks = append(l.ranks, 0)
	}
	l.order = append(l.order, i)
	l.ranks[i] = uint32(len(l.order))
	for _, dep := range l.graph.Deps(i) {
		delete(l.tips, dep)
	}
	l.tips[i] = struct{}{}
	l.heads = nil
}

// Find returns the rank of a published change.
func (l *Log) Find(hash change.Hash) (Rank, bool) {
	i, ok := l.graph.Find(hash)
	if !ok {
		return 0, false
	}
	return l.rank(i)
}

// Has reports whether all of the changes are published.
func (l *Log) Has(hashes []change.Hash) bool {
	for _, hash := range hashes {
		if _, ok := l.Find(hash); !ok {
			return false
		}
	}
	return true
}

// Hash returns the hash of the change at a rank.
func (l *Log) Hash(r Rank) change.Hash { return l.graph.Hash(l.order[r]) }

// Heads returns the published heads in sorted order. The slice never changes.
func (l *Log) Heads() []change.Hash {
	if l.heads == nil {
		l.heads = make([]change.Hash, 0, len(l.tips))
		for i := range l.tips {
			l.heads = append(l.heads, l.graph.Hash(i))
		}
		sortHashes(l.heads)
	}
	return l.heads
}

func (l *Log) rank(i history.Index) (Rank, bool) {
	if int(i) >= len(l.ranks) || l.ranks[i] == 0 {
		return 0, false
	}
	return Rank(l.ranks[i] - 1), true
}

// Since returns, in order, the published changes that are not in the past of
// heads. Heads that the graph lacks are ignored. It walks back from the newest
// change and stops once only their past is left, so it costs what is new.
func (l *Log) Since(heads []change.Hash) []Rank {
	if len(heads) == 0 {
		all := make([]Rank, l.Len())
		for r := range all {
			all[r] = r
		}
		return all
	}
	// theirs is the frontier of the walk, with true for the changes in the past of heads.
	theirs := make(map[history.Index]bool, len(l.tips))
	open := 0 // how many of the frontier are false
	reach := func(i history.Index, inPast bool) {
		was, seen := theirs[i]
		switch {
		case !seen && !inPast:
			open++
		case seen && !was && inPast:
			open--
		}
		theirs[i] = was || inPast
	}
	for i := range l.tips {
		reach(i, false)
	}
	for _, head := range heads {
		if i, ok := l.graph.Find(head); ok {
			reach(i, true)
		}
	}
	var ranks []Rank
	for i := history.Index(l.graph.Len()); open > 0; {
		i--
		inPast, seen := theirs[i]
		if !seen {
			continue
		}
		delete(theirs, i)
		if !inPast {
			open--
			r, _ := l.rank(i)
			ranks = append(ranks, r)
		}
		for _, dep := range l.graph.Deps(i) {
			reach(dep, inPast)
		}
	}
	slices.Sort(ranks)
	return ranks
}

func sortHashes(hashes []change.Hash) {
	slices.SortFunc(hashes, change.Hash.Compare)
}
