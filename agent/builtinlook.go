package agent

import (
	"context"

	"github.com/synapse-rooms/synapse/graphcore"
)

const builtinStretch = 128

// lookBuiltin gives the next stretch the built-in look.
func (p *pipeline) lookBuiltin(ctx context.Context) error {
	p.mu.Lock()
	from, to := p.nextStretch(graphcore.KindBuiltinLook)
	p.mu.Unlock()
	p.startRun(graphcore.KindBuiltinLook, to)
	return p.lookBuiltinAt(ctx, from, min(to, from+builtinStretch))
}

// lookBuiltinAt looks at the positions from up to, but not including, to.
func (p *pipeline) lookBuiltinAt(ctx context.Context, from, to int) error {
	select {
	case p.lookTurn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	<-p.lookTurn
	p.mu.Lock()
	turns, first := p.view.Turns(from, to), p.view.FirstFindings(from, to)
	p.mu.Unlock()
	return p.commitLook(ctx, builtinName, graphcore.KindBuiltinLook, turns, graphcore.Look{Proposal: first})
}
