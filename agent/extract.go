package agent

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
)

// outageProbes is how many failed probes in a row end an offline run. A live
// agent waits for as long as it takes; someone at a terminal wants to be told.
const outageProbes = 3

// ExtractOptions set up Extract. The zero value reads with the built-in extractor.
type ExtractOptions struct {
	Model *llm.Model
	// Progress, if set, hears of each step, one call at a time.
	Progress func(Progress)
}

// Extract reads a room with no server, as a live agent reads a backlog: first with
// the built-in extractor, then with a second look, and last the synthesis if the
// room is closed. The look is the model's if there is one, and is then its only
// reading. Extract adds the readings to view and returns them, also those made
// before an error. Without a model, the same room always gives the same readings.
func Extract(ctx context.Context, view *graphcore.View, options ExtractOptions) ([]graphcore.Entry, error) {
	var entries []graphcore.Entry
	p := newPipeline(options.Model, view, &figures{})
	p.reread, p.looks.backlog = true, true
	p.now = func() int64 { return 0 }
	p.save = func(ctx context.Context, more []graphcore.Entry) error {
		entries = append(entries, more...)
		return ctx.Err()
	}
	meter := &meter{show: options.Progress}
	if p.model != nil {
		defer meter.showWaits(p.model)()
	}
	pauses := newPauses()
	for w := p.work(); !w.none(); w = p.work() {
		meter.step(p.model, w, "")
		setback, err := p.nextStep(ctx, w, pauses)
		if err != nil {
			return entries, err
		}
		if setback == nil {
			continue
		}
		if setback.Cause == llm.Misconfigured || max(p.isolation.outage, p.lookIsolation.outage) >= outageProbes {
			return entries, setback.Failure
		}
		meter.step(p.model, w, setback.Error()+"; trying again")
		if !sleep(ctx, time.Until(setback.until)) {
			return entries, ctx.Err()
		}
	}
	meter.step(p.model, p.work(), "")
	return entries, nil
}

// nextStep does the first piece of the work that is left.
func (p *pipeline) nextStep(ctx context.Context, w work, pauses *backoff.ExponentialBackOff) (*setback, error) {
	switch {
	case w.builtin > 0:
		return nil, p.commit(ctx, p.readBuiltin()...)
	case w.batches() || w.synthesisDue():
		return p.round(ctx, pauses)
	case w.look == graphcore.KindModelLook:
		return setbackOf(p.lookWithModel(ctx, pauses), pauses)
	default:
		return nil, p.lookBuiltin(ctx)
	}
}
