package agent

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/agent/llm"
)

// followModel decides when the model reads: after a pause in the chat, one round
// at a time, and again after a failure whether or not anyone speaks. With no
// model, all that it does is the synthesis.
func (s *session) followModel(ctx context.Context) error {
	for pauses := newPauses(); ctx.Err() == nil; {
		if w := s.pipeline.work(); w.model == 0 && (w.builtin > 0 || !w.synthesis) {
			s.update(func() { s.setback = nil })
			select {
			case <-s.queued:
			case <-ctx.Done():
			}
			continue
		}
		if wait := s.batchWait(); wait > 0 {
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
			sleep(ctx, setback.pause)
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

func (s *session) finishRound(setback *setback) {
	drained := s.pipeline.work().model == 0
	s.update(func() {
		if setback != nil && (s.setback == nil || s.setback.Error() != setback.Error()) {
			level := zap.WarnLevel
			if setback.Cause == llm.Misconfigured {
				level = zap.ErrorLevel
			}
			s.Logger.Log(level, "the model has not read a batch; it will be tried again", zap.String("room", string(s.lease.Room)), zap.Error(setback.Failure))
		}
		if s.setback = setback; setback != nil {
			s.retryAt = time.Now().Add(setback.pause)
		}
		if drained {
			// Messages that came while the call queued went with it.
			s.batchStart = time.Time{}
		}
	})
	nudge(s.arrived)
}
