package syncd

import (
	"cmp"
	"sync/atomic"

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
	exportsAtOnce = 4
	// Each team link may create or import this many rooms. An import stays in memory
	// while it arrives and is read.
	roomsPerSecond = 1
	roomBurst      = 300
	importsAtOnce  = 4
	trackedCallers = 10_000
)

// allowance is what one token or address may ask of the HTTP API.
type allowance struct {
	requests *rate.Limiter
	exports  *semaphore.Weighted
	// rooms and imports are for a team link.
	rooms   *rate.Limiter
	imports *semaphore.Weighted
	// guesses is for an address's wrong server keys, and forwardedGuesses for those
	// of all the clients that it forwards.
	guesses, forwardedGuesses *rate.Limiter
}

// callers holds the allowances of the most recent callers. It is safe for concurrent use.
type callers struct {
	recent   *lru.Cache[string, *allowance]
	ownAgent *atomic.Pointer[OwnAgent]
}

func newCallers() callers {
	recent, _ := lru.New[string, *allowance](trackedCallers) // fails only for a size below one
	return callers{recent, new(atomic.Pointer[OwnAgent])}
}

func (c callers) get(caller string) *allowance {
	if known, ok := c.recent.Get(caller); ok {
		return known
	}
	fresh := &allowance{
		requests: rate.NewLimiter(requestsPerSecond, requestBurst), exports: semaphore.NewWeighted(exportsAtOnce),
		rooms: rate.NewLimiter(roomsPerSecond, roomBurst), imports: semaphore.NewWeighted(importsAtOnce),
		guesses:          rate.NewLimiter(guessesPerSecond, guessBurst),
		forwardedGuesses: rate.NewLimiter(proxyGuessFactor*guessesPerSecond, proxyGuessFactor*guessBurst),
	}
	raced, _, _ := c.recent.PeekOrAdd(caller, fresh)
	return cmp.Or(raced, fresh)
}
