package agent

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/agent/llm"
)

// reviewQuiet is the pause in the reviews after which a model writes a synthesis again.
const reviewQuiet = 3 * time.Second

// followModel decides when the model reads: after a pause in the chat, one round
// at a time, and again after a failure whether or not anyone speaks. With no
// model, all that it does is the synthesis.
func (s *session) followModel(ctx context.Context) error {
	for pauses := newPauses(); ctx.Err() == nil; {
		w := s.pipeline.work()
		if !w.batches() && !w.synthesisDue() {
			s.update(func() { s.setback = nil })
			select {
			case <-s.queued:
			case <-ctx.Done():
			}
			continue
		}
		if wait := max(s.batchWait(), s.synthesisWait(w)); wait > 0 {
			sleep(ctx, wait)
			continue
		}
		setback, err := s.pipeline.round(ctx, pauses)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		s.finishRound(setback)
		if setback != nil {
			sleep(ctx, time.Until(setback.until))
		}
	}
	return nil
}

// batchWait is how much longer the next batch should gather. At zero it is closed.
func (s *session) batchWait() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	wait := max(min(time.Until(s.batchEnd.Add(s.Quiet)), time.Until(s.batchStart.Add(s.LongestWait))), 0)
	if wait == 0 {
		s.batchStart = time.Time{}
	}
	return wait
}

// synthesisWait lets someone finish a series of reviews in a closed room, since
// each would outdate a synthesis that was paid for.
func (s *session) synthesisWait(w work) time.Duration {
	if s.Model == nil || !w.synthesisDue() || !w.rewrite {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Until(s.reviewed.Add(reviewQuiet))
}

// logSetback logs a failure unless it only repeats the last.
func (s *session) logSetback(message string, last, next *setback) {
	if next == nil || last != nil && last.Error() == next.Error() {
		return
	}
	level := zap.WarnLevel
	if next.Cause == llm.Misconfigured {
		level = zap.ErrorLevel
	}
	s.Logger.Log(level, message, zap.String("room", string(s.lease.Room)), zap.Error(next.Failure))
}

func (s *session) finishRound(setback *setback) {
	drained := s.pipeline.work().model == 0
	s.update(func() {
		s.logSetback("the model has not read a batch; it will be tried again", s.setback, setback)
		s.setback = setback
		if drained {
			// Messages that came while the call queued went with it.
			s.batchStart = time.Time{}
		}
	})
	wake(s.arrived)
}
