package agent

import (
	"cmp"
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

// setback is a round that failed, and when the next is due.
type setback struct {
	*llm.Failure
	until time.Time
}

func newPauses() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: firstPause, MaxInterval: longestPause, Multiplier: 2, RandomizationFactor: 0.2}
}

// round does the model's next piece of work: a batch or, after the last, the
// synthesis. What the model fails at stays in the queue, and gives a setback. An
// error ends the reading of the room.
func (p *pipeline) round(ctx context.Context, pauses *backoff.ExponentialBackOff) (*setback, error) {
	var err error
	if w := p.work(); w.batches() {
		err = p.readBatch(ctx, llm.Call{Backlog: w.model > maxBatch, InFlight: p.inFlight}, pauses)
	} else if w.synthesisDue() {
		err = p.synthesize(ctx)
	}
	return setbackOf(err, pauses)
}

// setbackOf tells a failure of the model from an error that ends the reading of the room.
func setbackOf(err error, pauses *backoff.ExponentialBackOff) (*setback, error) {
	if failure, ok := errors.AsType[*llm.Failure](err); ok {
		return &setback{failure, time.Now().Add(pauses.NextBackOff())}, nil
	}
	pauses.Reset()
	return nil, err
}

func (p *pipeline) readBatch(ctx context.Context, how llm.Call, pauses *backoff.ExponentialBackOff) error {
	if hopeless := p.probe(ctx, &p.isolation, how, pauses); hopeless != nil {
		return p.commitModel(ctx, graphcore.KindFailed, hopeless, graphcore.Proposal{})
	}
	var proposal graphcore.Proposal
	turns, err := p.tryTwice(ctx, &p.isolation, how, func(how llm.Call) (turns []graphcore.Turn, err error) {
		turns, proposal, err = p.model.Read(ctx, how, p.batch)
		return turns, err
	})
	if err != nil || len(turns) == 0 {
		return err
	}
	return p.commitModel(ctx, graphcore.KindModel, turns, proposal)
}

// probe finds out, after failures, whether the model or the messages are at
// fault. It returns the messages to give up, if any.
func (p *pipeline) probe(ctx context.Context, trouble *isolation, how llm.Call, pauses *backoff.ExponentialBackOff) []graphcore.Turn {
	if !trouble.needsProbe() {
		return nil
	}
	if err := p.model.Probe(ctx, how); err != nil {
		trouble.probeFailed()
		return nil
	}
	pauses.Reset()
	return trouble.probePassed()
}

// tryTwice makes a call, and again at once if that may help. It notes how that went.
func (p *pipeline) tryTwice(ctx context.Context, trouble *isolation, how llm.Call, call func(llm.Call) ([]graphcore.Turn, error)) ([]graphcore.Turn, error) {
	turns, err := call(how)
	if worthRetrying(err) && trouble.outage == 0 {
		how.Retry = true
		turns, err = call(how)
	}
	if len(turns) == 0 || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	failure, failed := errors.AsType[*llm.Failure](err)
	p.figures.countBatch(failed)
	if !failed {
		trouble.succeeded(len(turns))
	} else if failure.Cause != llm.Misconfigured {
		trouble.roundFailed(turns, failure.Cause)
	}
	return turns, err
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
