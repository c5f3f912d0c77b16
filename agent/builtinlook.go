package agent

import (
	"context"

	"github.com/synapse-rooms/synapse/agent/builtin/look"
	"github.com/synapse-rooms/synapse/graphcore"
)

// lookBuiltin gives the next stretch the built-in look.
func (p *pipeline) lookBuiltin(ctx context.Context) error {
	p.mu.Lock()
	from, to := p.nextStretch(graphcore.KindBuiltinLook)
	p.mu.Unlock()
	p.startRun(graphcore.KindBuiltinLook, to)
	return p.lookBuiltinAt(ctx, from, min(to, from+look.Stretch))
}

// lookBuiltinAt looks at the positions from up to, but not including, to. It
// copies what it needs, so that the view is not locked while it waits and computes.
func (p *pipeline) lookBuiltinAt(ctx context.Context, from, to int) error {
	p.mu.Lock()
	start, end := max(from-look.Context, 0), to+look.Context
	language, turns, first := p.view.Room().Language, p.view.Turns(start, end), p.view.FirstFindings(start, end)
	p.mu.Unlock()

	select {
	case p.lookTurn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	found, err := look.Read(ctx, language, turns, from-start, to-start, first)
	<-p.lookTurn
	if err != nil {
		return err
	}
	return p.commitLook(ctx, builtinName, graphcore.KindBuiltinLook, turns[from-start:to-start], found)
}
