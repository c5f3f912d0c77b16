package record

import (
	"slices"

	"github.com/synapse-rooms/synapse/graphcore"
)

// keep returns the limit weightiest items, in their order, and how many it left out.
func keep[T any](items []T, limit int, weigh func(T) int) ([]T, int) {
	if len(items) <= limit {
		return items, 0
	}
	ranks := make([]int, len(items))
	for i := range ranks {
		ranks[i] = i
	}
	slices.SortStableFunc(ranks, func(a, b int) int { return weigh(items[b]) - weigh(items[a]) })
	slices.Sort(ranks[:limit])
	kept := make([]T, limit)
	for i := range kept {
		kept[i] = items[ranks[i]]
	}
	return kept, len(items) - limit
}

// first returns up to limit items, and how many it left out.
func first[T any](items []T, limit int) ([]T, int) {
	return items[:min(limit, len(items))], max(len(items)-limit, 0)
}

// where returns the items that meet a condition, as a new list.
func where[T any](items []T, meets func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if meets(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func withRole(branches []branch, roles ...graphcore.Role) []branch {
	return where(branches, func(b branch) bool { return slices.Contains(roles, b.Role) })
}

// distinct keeps the first item with each key.
func distinct[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	var kept []T
	for _, item := range items {
		if k := key(item); !seen[k] {
			seen[k] = true
			kept = append(kept, item)
		}
	}
	return kept
}

func nodeOf(b branch) *node { return b.Node }

func withoutDecisions(branches []branch) []branch {
	return where(branches, func(b branch) bool { return b.Node.Type != graphcore.Decision })
}

func withoutConcepts(branches []branch) []branch {
	return where(branches, func(b branch) bool { return b.Node.Type != graphcore.Concept })
}

func among(branches, others []branch) []branch   { return filter(branches, others, true) }
func without(branches, others []branch) []branch { return filter(branches, others, false) }

func filter(branches, others []branch, wanted bool) []branch {
	isOther := nodeSet(others)
	return where(branches, func(b branch) bool { return isOther[b.Node] == wanted })
}

func nodeSet(branches []branch) map[*node]bool {
	set := make(map[*node]bool, len(branches))
	for _, b := range branches {
		set[b.Node] = true
	}
	return set
}

// standing keeps the contradictions that have not ended.
func standing(branches []branch) []branch {
	return where(branches, func(b branch) bool { return b.Edge.Stands })
}

// isObjector reports whether a contradiction comes from the branch's node, and does not point at it.
func isObjector(b branch) bool { return b.Edge.From == b.Node.ID }
