package agent

import (
	"cmp"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
)

// maxBatch is more messages than one answer has room for.
const maxBatch = 128

// isolation tells a message that the model cannot read from a model that cannot
// read. A batch that fails is blamed only if the model then passes a probe. It is
// halved until one message is left, and that is given up after several strikes in
// a row. A failed probe wipes them out, so an outage marks nothing.
type isolation struct {
	// whole gives up all of what failed, and never halves it. A look is of little
	// use on a few messages, and the built-in look can stand in.
	whole bool
	// size is the largest batch to try; zero is maxBatch.
	size int
	// A smaller size grows back after as many successes as there have been
	// halvings, so that a slow model is not tried on a large batch time and again.
	halvings, successes int
	// suspects is how many messages at the head of the queue hold the trouble.
	suspects int
	// failed is the batch of the last round, if that failed; rounds counts such
	// rounds since the last success.
	failed  []graphcore.Turn
	cause   llm.Cause
	rounds  int
	strikes int
	// outage counts the probes that have failed in a row.
	outage int
}

// limit is the most messages for the next batch.
func (s *isolation) limit() int {
	size := cmp.Or(s.size, maxBatch)
	return min(size, cmp.Or(s.suspects, size))
}

// strikesAllowed is higher for timeouts and server errors, which are seldom a
// message's fault.
func (s *isolation) strikesAllowed() int {
	if s.cause == llm.Unavailable {
		return 3
	}
	return 2
}

// lastChance says to send the message with no context, in case that is at fault.
func (s *isolation) lastChance() bool { return s.strikes > 0 && s.strikes >= s.strikesAllowed()-1 }

// needsProbe lets one round of timeouts or server errors pass as a blip.
func (s *isolation) needsProbe() bool {
	return s.failed != nil && (s.rounds > 1 || s.cause != llm.Unavailable)
}

func (s *isolation) succeeded(read int) {
	s.failed, s.rounds, s.strikes, s.outage = nil, 0, 0, 0
	s.suspects = max(s.suspects-read, 0)
	if s.suspects > 0 || s.size == 0 {
		return
	}
	if read < s.size {
		s.halvings = max(s.halvings-1, 0)
	} else if s.successes++; s.successes >= s.halvings {
		s.size, s.successes = min(s.size+s.size/2+1, maxBatch), 0
	}
}

func (s *isolation) roundFailed(turns []graphcore.Turn, cause llm.Cause) {
	if len(s.failed) > 0 && s.failed[0].ID != turns[0].ID {
		s.strikes = 0
	}
	s.failed, s.cause = turns, cause
	s.rounds++
}

func (s *isolation) probeFailed() {
	s.strikes = 0
	s.outage++
}

// probePassed blames the failed batch, and returns the message to give up, if any.
func (s *isolation) probePassed() []graphcore.Turn {
	// The batch failed while the model was down, so that says nothing of it.
	if s.outage > 0 {
		s.outage = 0
		return nil
	}
	failed := s.failed
	if s.suspects = len(failed); len(failed) > 1 && !s.whole {
		s.size, s.halvings, s.successes = (len(failed)+1)/2, s.halvings+1, 0
		return nil
	}
	if s.strikes++; s.strikes < s.strikesAllowed() {
		return nil
	}
	*s = isolation{whole: s.whole}
	return failed
}
