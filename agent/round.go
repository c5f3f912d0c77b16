package agent

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
)

// The pauses between failed rounds, before jitter.
const (
	firstPause   = 500 * time.Millisecond
	longestPause = 30 * time.Second
)

// setback is a round that failed, and the pause before the next.
type setback struct {
	*llm.Failure
	pause time.Duration
}

func newPauses() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: firstPause, MaxInterval: longestPause, Multiplier: 2, RandomizationFactor: 0.2}
}

// round does the model's next piece of work: a batch or, after the last, the
// synthesis. What the model fails at stays in the queue, and gives a setback. An
// error ends the reading of the room.
func (p *pipeline) round(ctx context.Context, pauses *backoff.ExponentialBackOff) (*setback, error) {
	var err error
	if w := p.work(); w.model > 0 {
		err = p.readBatch(ctx, llm.Call{Backlog: w.model > maxBatch, InFlight: p.inFlight}, pauses)
	} else if w.synthesis {
		err = p.synthesize(ctx)
	}
	if failure, ok := errors.AsType[*llm.Failure](err); ok {
		return &setback{failure, pauses.NextBackOff()}, nil
	}
	pauses.Reset()
	return nil, err
}

func (p *pipeline) readBatch(ctx context.Context, how llm.Call, pauses *backoff.ExponentialBackOff) error {
	if p.isolation.needsProbe() {
		if err := p.model.Probe(ctx, how); err != nil {
			p.isolation.probeFailed()
		} else if hopeless := p.isolation.probePassed(); hopeless != nil {
			return p.commitModel(ctx, graphcore.KindFailed, hopeless, graphcore.Proposal{})
		} else {
			pauses.Reset()
		}
	}
	turns, proposal, err := p.model.Read(ctx, how, p.batch)
	if worthRetrying(err) && p.isolation.outage == 0 {
		how.Retry = true
		turns, proposal, err = p.model.Read(ctx, how, p.batch)
	}
	failure, failed := errors.AsType[*llm.Failure](err)
	if failed && failure.Cause != llm.Misconfigured {
		p.isolation.roundFailed(turns, failure.Cause)
	}
	if len(turns) > 0 && ctx.Err() == nil {
		p.figures.countBatch(failed)
	}
	if err != nil || len(turns) == 0 {
		return err
	}
	p.isolation.succeeded(len(turns))
	return p.commitModel(ctx, graphcore.KindModel, turns, proposal)
}

func worthRetrying(err error) bool {
	failure, ok := errors.AsType[*llm.Failure](err)
	return ok && failure.Cause != llm.Misconfigured
}

func (p *pipeline) commitModel(ctx context.Context, kind graphcore.ReadingKind, turns []graphcore.Turn, proposal graphcore.Proposal) error {
	p.mu.Lock()
	reading := p.write(p.model.Name(), kind, turns, proposal)
	p.mu.Unlock()
	return p.commit(ctx, reading)
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
