package llm

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"net/http"
	"sync"
	"time"
)

const (
	// firstCeiling is the size of a call until headers give a limit: Groq's free
	// plan reserves no more in a minute.
	firstCeiling = 8000
	topCeiling   = 32768
	// freeCalls is how many calls at once Groq's free plan has tokens for. No more
	// start after a 429, or before Groq's first reply has shown the limits.
	freeCalls = 2
	// firstCalls may start before the first reply of any other provider.
	firstCalls = 8

	misconfiguredHold = 30 * time.Second
	unstatedHold      = 10 * time.Second
	longestHold       = 24 * time.Hour

	// A model keeps timing out once so many of its recent calls have, and until none has.
	manyTimeouts = 3
	recentCalls  = 10
)

// Hold is what keeps calls back.
type Hold struct {
	// Until is when the rate limit will next allow a call, if one is waiting.
	Until time.Time
	// Misconfigured tells the operator what to put right, if anything.
	Misconfigured *Failure
	// TimingOut says that the model keeps timing out.
	TimingOut bool
}

// queue admits calls in the order that they came, as the limits allow. A room
// has one batch and one look at a time, so that order is fair across rooms.
type queue struct {
	concurrency, atFirst, context int
	// front is held by the call that goes next. Backlogs line up for it one at
	// a time, through backlog, so a live room waits behind one of them at most.
	front, backlog chan struct{}

	mu               sync.Mutex
	tokens, requests allowance
	calls, reserved  int       // in flight
	limitsKnown      bool      // a call has ended since the start, or the last misconfiguration
	window           int       // the most calls in flight: few after a 429, and one more for each success
	windowed         bool      // a 429 has shown that steady refill cannot be counted on
	learned          int       // a ceiling from the last call that was too large; it creeps back up
	longestAnswer    int       // the most that the provider lets one answer reserve
	timeouts         uint      // one bit for each recent call, set if it timed out
	notBefore        time.Time // from a 429 or a misconfiguration
	current          Hold
	changed          chan struct{} // closed when current changes
	ended            chan struct{} // wakes the front call when another ends
}

func newQueue(concurrency, context int, groq bool) *queue {
	atFirst := firstCalls
	if groq {
		atFirst = freeCalls
	}
	return &queue{
		concurrency: concurrency, window: concurrency, atFirst: atFirst, context: context, longestAnswer: math.MaxInt,
		front: make(chan struct{}, 1), backlog: make(chan struct{}, 1),
		changed: make(chan struct{}), ended: make(chan struct{}, 1),
	}
}

// admit waits for a call's turn and reserves its tokens; end must follow. size
// is asked again after each wait, so that the call takes in what came meanwhile.
// If it gives zero there is nothing left to ask, and nothing is reserved.
func (q *queue) admit(ctx context.Context, backlog bool, size func(budget) int) error {
	gates := []chan struct{}{q.backlog, q.front}
	if !backlog {
		gates = gates[1:]
	}
	for _, gate := range gates {
		select {
		case gate <- struct{}{}:
			defer func() { <-gate }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer q.waitUntil(time.Time{})
	for {
		need := size(q.budget())
		if need == 0 {
			return nil
		}
		at, ok := q.reserve(need)
		if ok {
			return nil
		}
		var ready <-chan time.Time
		if !at.IsZero() {
			q.waitUntil(at)
			ready = time.After(time.Until(at))
		}
		select {
		case <-ready:
		case <-q.ended:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// reserve takes need tokens, or says when to ask again: at zero, once a call ends.
func (q *queue) reserve(need int) (at time.Time, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range []time.Time{q.notBefore, q.tokens.readyAt(need, !q.windowed), q.requests.readyAt(1, !q.windowed)} {
		if t.After(at) {
			at = t
		}
	}
	if time.Until(at) > 0 {
		return at, false
	}
	unsure := q.tokens.exhausted(need) || q.requests.exhausted(1)
	if q.calls >= q.window || (!q.limitsKnown && q.calls >= q.atFirst) || (unsure && q.calls > 0) {
		return time.Time{}, false
	}
	q.calls++
	q.reserved += need
	q.tokens.left -= need
	q.requests.left--
	return time.Time{}, true
}

// end learns from a call's reply. failure is nil if it succeeded.
func (q *queue) end(need int, start time.Time, header http.Header, failure *Failure) {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	countedOnRefill := q.tokens.limit != 0 && q.tokens.left < 0
	q.calls--
	q.reserved -= need
	q.limitsKnown = true
	q.tokens.update(header, "tokens", q.reserved, start)
	q.requests.update(header, "requests", q.calls, start)
	hold := q.current
	hold.TimingOut = q.countTimeout(failure != nil && failure.Code == CodeTimeout)
	switch {
	case failure == nil:
		hold.Misconfigured = nil
		q.window = min(q.window+1, q.concurrency)
		q.learned = min(q.learned+q.learned/100, max(q.context, topCeiling))
	case failure.Cause == rateLimited:
		q.notBefore = now.Add(retryAfter(header))
		q.windowed = q.windowed || countedOnRefill
		// No header gives the limit on requests a minute.
		q.window = min(freeCalls, q.concurrency)
		hold.Misconfigured = nil
	case failure.Cause == Misconfigured:
		q.notBefore, q.limitsKnown = now.Add(misconfiguredHold), false
		hold.Misconfigured = failure
	case failure.limit.answer > 0:
		q.longestAnswer = min(q.longestAnswer, max(failure.limit.answer, leastAnswer))
	case failure.limit.total > 0 && need <= q.ceiling():
		q.learned = max(failure.limit.total, MinContext)
	}
	q.publish(hold)
	select {
	case q.ended <- struct{}{}:
	default:
	}
}

// countTimeout notes how a call ended, and reports whether the model keeps timing out. It needs q.mu.
func (q *queue) countTimeout(timedOut bool) bool {
	q.timeouts = q.timeouts << 1 & (1<<recentCalls - 1)
	if timedOut {
		q.timeouts |= 1
	}
	return bits.OnesCount(q.timeouts) >= manyTimeouts || q.current.TimingOut && q.timeouts != 0
}

// budget is the most tokens that a call should reserve.
func (q *queue) budget() budget {
	q.mu.Lock()
	defer q.mu.Unlock()
	return budget{total: q.ceiling(), answer: q.longestAnswer}
}

// ceiling is the total of the budget. It needs q.mu.
func (q *queue) ceiling() int {
	ceiling := cmp.Or(q.context, firstCeiling)
	if q.tokens.limit != 0 {
		ceiling = min(cmp.Or(q.context, topCeiling), q.tokens.limit)
	}
	return min(ceiling, cmp.Or(q.learned, ceiling))
}

func (q *queue) hold() (Hold, <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.current, q.changed
}

func (q *queue) waitUntil(at time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	hold := q.current
	hold.Until = at
	q.publish(hold)
}

func (q *queue) publish(hold Hold) {
	if hold != q.current {
		q.current = hold
		close(q.changed)
		q.changed = make(chan struct{})
	}
}
