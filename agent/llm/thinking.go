package llm

import "sync/atomic"

const (
	// thinkingTokens is what a prompt leaves for reasoning, which counts as answer.
	thinkingTokens = 1500
	// retryTokens is what a retry leaves on top, since an answer that ran out of
	// room looks like any other bad one.
	retryTokens = 2000
	// mostExtra bounds what a model that never stops can make each call reserve.
	mostExtra = 3 * retryTokens
)

// thinking learns how much more than thinkingTokens a model reasons. Without
// that, one that reasons at length would be paid twice for every batch.
type thinking struct {
	// counted follows the provider's counts of tokens.
	counted atomic.Int64
	// needed is what answers that ran out of room have shown. It never shrinks,
	// since some servers leave the reasoning out of their counts.
	needed atomic.Int64
}

// update takes what one answer spent on reasoning. The room grows at once, and
// shrinks slowly.
func (t *thinking) update(spent int) {
	t.counted.Store(max(int64(spent*5/4-thinkingTokens), t.counted.Load()*9/10))
}

// ranOut leaves more room from now on.
func (t *thinking) ranOut() { t.needed.Store(min(t.needed.Load()+retryTokens, mostExtra)) }

// makeRoom sets the extra room aside before compose fills the call with context.
func (t *thinking) makeRoom(compose func(budget) *prompt, retry bool) func(budget) *prompt {
	return func(most budget) *prompt {
		extra := int(t.counted.Load())
		if retry {
			extra += retryTokens
		}
		extra = max(extra, int(t.needed.Load()))
		p := compose(budget{most.total - min(extra, max(most.total-MinContext, 0)/2), most.answer})
		if p != nil {
			p.answerTokens = min(p.answerTokens+min(extra, max(most.total-p.size(), 0)), most.answer)
		}
		return p
	}
}
