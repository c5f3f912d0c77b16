package llm

import "sync/atomic"

const (
	// thinkingTokens is what a prompt leaves for reasoning, which counts as answer.
	thinkingTokens = 1500
	// retryTokens is what a retry leaves on top, since an answer that ran out of
	// room looks like any other bad one.
	retryTokens = 2000
)

// thinking learns how much more than thinkingTokens a model reasons. Without
// that, one that reasons at length would be paid twice for every batch.
type thinking struct{ extra atomic.Int64 }

// hear takes what one answer spent on reasoning. The room grows at once, and
// shrinks slowly.
func (t *thinking) hear(spent int) {
	t.extra.Store(max(int64(spent*5/4-thinkingTokens), t.extra.Load()*9/10))
}

// makeRoom sets the extra room aside before compose fills the call with context.
func (t *thinking) makeRoom(compose func(ceiling int) *prompt, retry bool) func(ceiling int) *prompt {
	return func(ceiling int) *prompt {
		extra := int(t.extra.Load())
		if retry {
			extra += retryTokens
		}
		p := compose(ceiling - min(extra, max(ceiling-MinContext, 0)/2))
		if p != nil {
			p.answerTokens += min(extra, max(ceiling-p.size(), 0))
		}
		return p
	}
}
