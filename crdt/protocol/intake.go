package protocol

import (
	"slices"
	"sync/atomic"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
)

const (
	// MaxInflated is the most that one message's changes may hold once inflated.
	MaxInflated = 256 << 20
	// waitingOverhead is what a waiting change costs in memory beside its bytes.
	waitingOverhead = 400
	// maxNeed is the most changes asked for by hash at a time. The rest are asked
	// for when these have come.
	maxNeed = 256
)

// Budget is the memory that changes may take while they wait for their
// dependencies. One false positive in a Bloom filter makes a whole honest
// backlog wait, so it should hold a full message. It is safe for concurrent use.
type Budget struct {
	Limit int64
	used  atomic.Int64
}

// intake puts one peer's changes in causal order. Changes wait with the peer that
// sent them, so nobody can fill a document's queue for the others.
type intake struct {
	graph  *history.Graph
	budget *Budget
	// waiting holds each change under one dependency that the graph lacks.
	waiting map[change.Hash][]*change.Change
	// sizes has what each waiting change took from the budget.
	sizes map[change.Hash]int64
}

func (in *intake) take(chunks [][]byte, add func(*change.Change) error) error {
	inflated := 0
	for _, joined := range chunks {
		parts, err := change.Split(joined)
		if err != nil {
			return err
		}
		for _, part := range parts {
			c, err := change.Parse(part)
			if err != nil {
				return err
			}
			if inflated += len(c.Raw); inflated > MaxInflated {
				return change.Limitf("the message's changes inflate past %d MiB", MaxInflated>>20)
			}
			if _, again := in.sizes[c.Hash]; again {
				continue
			}
			if err := in.admit([]*change.Change{c}, add); err != nil {
				return err
			}
		}
	}
	// Another peer may have brought what these wait for.
	var ready []*change.Change
	for dep := range in.waiting {
		if !in.lacks(dep) {
			ready = append(ready, in.release(dep)...)
		}
	}
	return in.admit(ready, add)
}

// admit adds the changes that can be added, and those that were waiting for them.
func (in *intake) admit(queue []*change.Change, add func(*change.Change) error) error {
	for ; len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		if at := slices.IndexFunc(c.Deps, in.lacks); at >= 0 {
			if err := in.postpone(c, c.Deps[at]); err != nil {
				return err
			}
			continue
		}
		if in.lacks(c.Hash) {
			if err := add(c); err != nil {
				return err
			}
		}
		queue = append(queue, in.release(c.Hash)...)
	}
	return nil
}

func (in *intake) lacks(hash change.Hash) bool {
	_, ok := in.graph.Find(hash)
	return !ok
}

func (in *intake) postpone(c *change.Change, dep change.Hash) error {
	if in.waiting == nil {
		in.waiting, in.sizes = map[change.Hash][]*change.Change{}, map[change.Hash]int64{}
	}
	// A copy, or a small change would keep its whole message in memory.
	c, err := change.Parse(slices.Clone(c.Raw))
	if err != nil {
		return err
	}
	size := int64(len(c.Raw) + waitingOverhead)
	in.waiting[dep], in.sizes[c.Hash] = append(in.waiting[dep], c), size
	if in.budget != nil && in.budget.used.Add(size) > in.budget.Limit {
		return change.Limitf("more than %d MiB of changes wait for dependencies that have not come", in.budget.Limit>>20)
	}
	return nil
}

func (in *intake) release(dep change.Hash) []*change.Change {
	freed := in.waiting[dep]
	delete(in.waiting, dep)
	for _, c := range freed {
		if in.budget != nil {
			in.budget.used.Add(-in.sizes[c.Hash])
		}
		delete(in.sizes, c.Hash)
	}
	return freed
}

func (in *intake) clear() {
	for dep := range in.waiting {
		in.release(dep)
	}
}

// missing returns, sorted, what to ask for in order to reach heads.
func (in *intake) missing(heads []change.Hash) []change.Hash {
	var need []change.Hash
	want := func(hash change.Hash) {
		if _, waits := in.sizes[hash]; !waits && in.lacks(hash) {
			need = append(need, hash)
		}
	}
	for _, head := range heads {
		want(head)
	}
	for dep := range in.waiting {
		want(dep)
	}
	sortHashes(need)
	need = slices.Compact(need)
	return slices.Clone(need[:min(len(need), maxNeed)])
}
