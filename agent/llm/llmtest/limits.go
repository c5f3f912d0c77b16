package llmtest

import (
	"fmt"
	"net/http"
	"time"
)

// Plan is an account's rate limits. Zero is no limit.
type Plan struct {
	TokensPerMinute, TokensPerDay, RequestsPerMinute, RequestsPerDay int
	// Windows gives nothing back until a period ends. Groq refills steadily.
	Windows bool
}

// FreePlan is Groq's, for openai/gpt-oss-120b.
var FreePlan = Plan{TokensPerMinute: 8000, TokensPerDay: 200_000, RequestsPerMinute: 30, RequestsPerDay: 1000}

type limits struct{ minuteTokens, dayTokens, minuteRequests, dayRequests bucket }

func newLimits(plan Plan) *limits {
	full := func(size int, period time.Duration) bucket {
		return bucket{size: float64(size), left: float64(size), period: period, windows: plan.Windows, at: time.Now()}
	}
	return &limits{
		full(plan.TokensPerMinute, time.Minute), full(plan.TokensPerDay, 24*time.Hour),
		full(plan.RequestsPerMinute, time.Minute), full(plan.RequestsPerDay, 24*time.Hour),
	}
}

// reserve takes a request and its tokens up front, or gives the refusal. Either
// way it sets the headers.
func (l *limits) reserve(tokens int, header http.Header) Reply {
	defer l.minuteTokens.describe(header, "tokens")
	defer l.dayRequests.describe(header, "requests")
	needs := map[*bucket]int{&l.minuteTokens: tokens, &l.dayTokens: tokens, &l.minuteRequests: 1, &l.dayRequests: 1}
	var wait time.Duration
	for b, need := range needs {
		wait = max(wait, b.wait(float64(need)))
	}
	if size := int(l.minuteTokens.size); size > 0 && tokens > size {
		return Reply{Status: http.StatusRequestEntityTooLarge, Code: "rate_limit_exceeded", Message: fmt.Sprintf("Request too large: Limit %d, Requested %d", size, tokens)}
	}
	if wait > 0 {
		return Reply{Status: http.StatusTooManyRequests, Code: "rate_limit_exceeded", Message: "Rate limit reached", RetryAfter: wait}
	}
	for b, need := range needs {
		b.left -= float64(need)
	}
	return Reply{}
}

// refund gives the day back what was reserved and not used. The minute keeps it,
// which is the harder case for a client.
func (l *limits) refund(tokens int) { l.dayTokens.left += float64(tokens) }

type bucket struct {
	size, left float64
	period     time.Duration
	windows    bool
	at         time.Time
}

// wait refills the bucket, and says how long it is until it holds need.
func (b *bucket) wait(need float64) time.Duration {
	passed := time.Since(b.at)
	if !b.windows || passed >= b.period {
		b.left, b.at = min(b.size, b.left+b.size*passed.Seconds()/b.period.Seconds()), time.Now()
	}
	switch {
	case b.size == 0 || need <= b.left:
		return 0
	case b.windows:
		return b.period - time.Since(b.at)
	}
	return time.Duration((need - b.left) / b.size * float64(b.period))
}

func (b *bucket) describe(header http.Header, unit string) {
	if b.size > 0 {
		header.Set("x-ratelimit-limit-"+unit, fmt.Sprint(int(b.size)))
		header.Set("x-ratelimit-remaining-"+unit, fmt.Sprint(int(b.left)))
		header.Set("x-ratelimit-reset-"+unit, (b.wait(b.size) + time.Millisecond).Truncate(time.Millisecond).String())
	}
}
