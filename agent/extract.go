package agent

import (
	"context"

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

// Extract reads a room with no server, as a live agent would: with the built-in
// extractor, then with the model, and last the synthesis if the room is closed. It
// adds the readings to view and returns them, also those made before an error.
// Without a model, the same room always gives the same readings.
func Extract(ctx context.Context, view *graphcore.View, options ExtractOptions) ([]graphcore.Entry, error) {
	var entries []graphcore.Entry
	p := &pipeline{
		model: options.Model, view: view, reread: true, figures: &figures{},
		now: func() int64 { return 0 },
		save: func(ctx context.Context, more []graphcore.Entry) error {
			entries = append(entries, more...)
			return ctx.Err()
		},
	}
	meter := &meter{show: options.Progress, total: view.Len()}
	for p.work().builtin > 0 {
		if err := p.commit(ctx, p.readBuiltin()...); err != nil {
			return entries, err
		}
		meter.step(builtinName, p.work().builtin, "")
	}
	if p.model != nil {
		meter.step(p.model.Name(), p.work().model, "")
		defer meter.showWaits(p.model)()
	}
	for pauses := newPauses(); !p.work().none(); {
		setback, err := p.round(ctx, pauses)
		switch {
		case err != nil:
			return entries, err
		case setback != nil && (setback.Cause == llm.Misconfigured || p.isolation.outage >= outageProbes):
			return entries, setback.Failure
		case setback != nil:
			meter.step(p.model.Name(), p.work().model, setback.Error()+"; trying again")
			if !sleep(ctx, setback.pause) {
				return entries, ctx.Err()
			}
		case p.model != nil:
			meter.step(p.model.Name(), p.work().model, "")
		}
	}
	return entries, nil
}
