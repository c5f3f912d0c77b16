package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	// builtinLookQuiet is the pause in the chat after which the built-in look reads.
	builtinLookQuiet = 3 * time.Second
	// The built-in look stands in for a model that must wait longer than longWait for its rate limit.
	longWait = 2 * time.Minute
)

// looker is the state of one extractor's looks at a room.
type looker struct {
	running bool
	// setback is the last look's, if that failed. The built-in look never has one.
	setback *setback
	pauses  *backoff.ExponentialBackOff
}

// startLooks starts the looks that are due. Each runs in a goroutine of its own,
// so that the room's first readings never wait for it.
func (s *session) startLooks(ctx context.Context, group *errgroup.Group) {
	s.mu.Lock()
	builtin, model, quietFor := s.builtinLook, s.modelLook, time.Since(s.spoke)
	batchesFail := s.setback != nil
	s.mu.Unlock()
	// This comes second, so that it is not older than a look that has just ended.
	w := s.pipeline.work()

	byModel := w.look == graphcore.KindModelLook
	due := w.lookNow || quietFor >= cmp.Or(s.LookQuiet, DefaultLookQuiet)
	// Batches go first, unless a person waits for the look. While they fail, it would only fail beside them.
	paused := w.batches() && !w.asked || batchesFail || model.setback != nil && time.Until(model.setback.until) > 0
	if byModel && due && !paused && !model.running {
		s.startLook(group, &s.modelLook, func() (*setback, error) {
			return setbackOf(s.pipeline.lookWithModel(ctx, model.pauses), model.pauses)
		})
	}
	standIn := byModel && w.builtinUnlooked > 0 && (batchesFail || model.setback != nil || s.modelIsHeldUp())
	if (w.look == graphcore.KindBuiltinLook || standIn) && !builtin.running && (w.lookNow || quietFor >= builtinLookQuiet) {
		s.startLook(group, &s.builtinLook, func() (*setback, error) { return nil, s.pipeline.lookBuiltin(ctx) })
	}
}

func (s *session) modelIsHeldUp() bool {
	hold, _ := s.Model.Hold()
	return hold.Misconfigured != nil || time.Until(hold.Until) > longWait
}

func (s *session) startLook(group *errgroup.Group, l *looker, look func() (*setback, error)) {
	s.update(func() { l.running = true })
	group.Go(func() error {
		setback, err := look()
		if errors.Is(err, context.Canceled) {
			return nil // The session has ended, and has its own reason.
		}
		s.update(func() {
			s.logSetback("the model has not taken a second look; the built-in look stands in", l.setback, setback)
			l.running, l.setback = false, setback
		})
		wake(s.arrived)
		wake(s.queued)
		return err
	})
}
