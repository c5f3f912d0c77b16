package llm

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// allowance is one rate limit as the provider's headers last gave it. Until
// they give one, limit is zero and everything is allowed.
type allowance struct {
	limit int
	// left was available at updated, less what has been reserved since. It goes
	// negative when calls spend what has refilled in the meantime.
	left int
	// refill is what comes back between updated and full.
	refill        int
	updated, full time.Time
}

// update takes the x-ratelimit-*-unit headers of the reply to a call that was sent
// at start. They may not yet count the other calls in flight, which reserve inFlight.
func (a *allowance) update(header http.Header, unit string, inFlight int, start time.Time) {
	limit, errLimit := strconv.Atoi(header.Get("x-ratelimit-limit-" + unit))
	left, errLeft := strconv.Atoi(header.Get("x-ratelimit-remaining-" + unit))
	reset, errReset := parseWait(header.Get("x-ratelimit-reset-" + unit))
	if errLimit != nil || errLeft != nil || errReset != nil || limit <= 0 {
		return
	}
	// Of two calls that overlapped, the one that shows less left was counted last.
	if !start.After(a.updated) && limit-left < a.refill {
		a.left = a.limit - a.refill - inFlight
		return
	}
	now := time.Now()
	*a = allowance{limit: limit, left: left - inFlight, refill: limit - left, updated: now, full: now.Add(min(reset, longestHold))}
}

// readyAt is when need will be available. Groq refills steadily; a provider
// that counts in windows gives nothing back before the reset.
func (a *allowance) readyAt(need int, steady bool) time.Time {
	short := need - a.left
	switch {
	case a.limit == 0 || short <= 0:
		return time.Time{}
	case !steady || short >= a.refill:
		return a.full
	default:
		return a.updated.Add(time.Duration(float64(a.full.Sub(a.updated)) * float64(short) / float64(a.refill)))
	}
}

// exhausted reports whether need exceeds even a full refill. Only a reply to a
// call in flight can then say when there is more.
func (a *allowance) exhausted(need int) bool {
	return a.limit != 0 && need-a.left > a.refill
}

// parseWait reads a header's duration, which Groq writes as "1m26.4s" and Azure in bare seconds.
func parseWait(text string) (time.Duration, error) {
	return time.ParseDuration(strings.TrimSuffix(text, "s") + "s")
}

// retryAfter is how long a 429 asks to wait.
func retryAfter(header http.Header) time.Duration {
	wait, err := parseWait(header.Get("Retry-After"))
	if err != nil {
		return unstatedHold
	}
	return min(max(wait, time.Second), longestHold)
}
