package syncd

import (
	"cmp"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// Each token but the key, and each address whose tokens are bad, may make this
	// many API requests.
	requestsPerSecond = 50
	requestBurst      = 500
	// An export stays in memory until it is read, however slowly.
	exportsAtOnce  = 4
	trackedCallers = 10_000
)

// allowance is what one token or address may ask of the HTTP API.
type allowance struct {
	requests *rate.Limiter
	exports  *semaphore.Weighted
}

// callers holds the allowances of those who called last. It is safe for concurrent use.
type callers struct {
	recent *lru.Cache[string, *allowance]
}

func newCallers() callers {
	recent, _ := lru.New[string, *allowance](trackedCallers) // fails only for a size below one
	return callers{recent}
}

func (c callers) get(caller string) *allowance {
	if known, ok := c.recent.Get(caller); ok {
		return known
	}
	fresh := &allowance{requests: rate.NewLimiter(requestsPerSecond, requestBurst), exports: semaphore.NewWeighted(exportsAtOnce)}
	raced, _, _ := c.recent.PeekOrAdd(caller, fresh)
	return cmp.Or(raced, fresh)
}
