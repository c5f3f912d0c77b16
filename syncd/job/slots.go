package job

import (
	"context"
	"runtime"
	"time"
)

// slots bound the jobs that run at once, and so their memory.
//
// A job's length is not known beforehand, and long jobs must not hold up short
// ones. So a job that finds every ordinary slot taken runs in the trial slot, and
// is stopped if it has not ended within trialTime. It then waits for an ordinary
// slot and starts again. Both queues are served in order of arrival, and a room
// has one export at a time, so rooms take turns.
type slots struct {
	ordinary, trial chan struct{}
	trialTime       time.Duration
}

// processSlots are shared by all the jobs of this process.
var processSlots = slots{
	ordinary:  make(chan struct{}, max(2, runtime.NumCPU()/2)),
	trial:     make(chan struct{}, 1),
	trialTime: 5 * time.Second,
}

// run calls job once or twice. The job must stop when its context ends.
func (s slots) run(ctx context.Context, job func(context.Context) error) error {
	trial := s.trial
	for {
		// A select chooses at random, and the trial slot is only for when no other is free.
		select {
		case s.ordinary <- struct{}{}:
			return s.runOrdinary(ctx, job)
		default:
		}
		select {
		case s.ordinary <- struct{}{}:
			return s.runOrdinary(ctx, job)
		case trial <- struct{}{}:
			if tooLong, err := s.runTrial(ctx, job); !tooLong {
				return err
			}
			trial = nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s slots) runOrdinary(ctx context.Context, job func(context.Context) error) error {
	defer func() { <-s.ordinary }()
	return job(ctx)
}

func (s slots) runTrial(ctx context.Context, job func(context.Context) error) (tooLong bool, err error) {
	defer func() { <-s.trial }()
	limited, cancel := context.WithTimeout(ctx, s.trialTime)
	defer cancel()
	err = job(limited)
	return err != nil && limited.Err() != nil && ctx.Err() == nil, err
}
