package agent

import (
	"context"
	"slices"

	"github.com/cenkalti/backoff/v5"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	// offeredTurns is more than several of the largest calls hold.
	offeredTurns = 1200
	// A look is offered the items of the carriedTurns before it, and the text of the last contextTurns.
	carriedTurns = 400
	contextTurns = 16
)

// lookWithModel has the model look at as much of the next stretch as one call holds.
func (p *pipeline) lookWithModel(ctx context.Context, pauses *backoff.ExponentialBackOff) error {
	how := llm.Call{Backlog: true, InFlight: p.inFlight}
	if hopeless := p.probe(ctx, &p.lookIsolation, how, pauses); hopeless != nil {
		return p.giveUpLook(ctx, hopeless)
	}
	if failed := p.failedAtHead(); failed != nil {
		return p.giveUpLook(ctx, failed)
	}
	var look graphcore.Look
	end := 0
	turns, err := p.tryTwice(ctx, &p.lookIsolation, how, func(how llm.Call) (turns []graphcore.Turn, err error) {
		turns, look, err = p.model.Look(ctx, how, func() (stretch llm.Stretch) {
			stretch, end = p.stretch()
			return stretch
		})
		return turns, err
	})
	p.startRun(graphcore.KindModelLook, end)
	if err != nil {
		return err
	}
	// With no turn to send, the look is empty. It still answers whoever asked.
	return p.commitLook(ctx, p.model.Name(), graphcore.KindModelLook, turns, look)
}

// failedAtHead returns the next message to be looked at, if the model has given up on it.
func (p *pipeline) failedAtHead() []graphcore.Turn {
	p.mu.Lock()
	defer p.mu.Unlock()
	from, to := p.view.Unlooked(graphcore.KindModelLook)
	if head := p.view.Turns(from, min(from+1, to)); len(head) > 0 && p.failed(head[0].ID) {
		return head
	}
	return nil
}

// giveUpLook makes the built-in look final for turns that the model cannot look at.
func (p *pipeline) giveUpLook(ctx context.Context, turns []graphcore.Turn) error {
	p.mu.Lock()
	from, _ := p.view.Position(turns[0].ID)
	last, _ := p.view.Position(turns[len(turns)-1].ID)
	p.mu.Unlock()
	if err := p.lookBuiltinAt(ctx, from, last+1); err != nil {
		return err
	}
	if err := p.commitModel(ctx, graphcore.KindFailed, turns, graphcore.Proposal{}); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.noteLooked()
	return nil
}

// stretch offers the model the next messages to look at, with what earlier looks
// have left. It also returns the position at which those messages end.
func (p *pipeline) stretch() (llm.Stretch, int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	from, to := p.nextStretch(graphcore.KindModelLook)
	readable := func(from, to int) []graphcore.Turn {
		return slices.DeleteFunc(p.view.Turns(from, to), func(t graphcore.Turn) bool { return p.failed(t.ID) })
	}
	stretch := llm.Stretch{
		Language: p.view.Room().Language, Turns: readable(from, min(to, from+offeredTurns)),
		Continues: p.continues(graphcore.KindModelLook),
	}
	if p.lookIsolation.lastChance() {
		return stretch, to
	}
	stretch.Earlier, stretch.Known = readable(from-contextTurns, from), p.carryOver(from, min(to, from+carriedTurns))
	for _, topic := range p.view.Topics() {
		if topic.From <= from {
			stretch.Topic = topic.Title
		}
	}
	return stretch, to
}

// carryOver lists, in order, what still stands from before a stretch, and what
// people have reviewed before it or in it. It needs p.mu.
func (p *pipeline) carryOver(from, to int) []llm.KnownItem {
	type placed struct {
		llm.KnownItem
		at int
	}
	var items []placed
	for _, node := range p.view.NodesIn(from-carriedTurns, to) {
		at, _ := p.view.Position(node.Origin().Message)
		stands := at < from && !node.Aside && !node.Provisional && !p.onlyInUnread(node) && (node.Open || node.Type != graphcore.Question)
		if node.Type.Writable() && (stands || len(node.Reviews) > 0) {
			items = append(items, placed{p.knownItem(node), at})
		}
	}
	for _, action := range p.view.Actions() {
		// An action belongs to the look at its last source, so one that ends in the stretch must be found again.
		if at, _ := p.view.Position(action.Sources[len(action.Sources)-1].Message); at < from && at >= from-carriedTurns {
			items = append(items, placed{llm.KnownItem{Node: graphcore.ProposedNode{Name: action.Text}, Speaker: action.Owner}, at})
		}
	}
	slices.SortStableFunc(items, func(a, b placed) int { return a.at - b.at })
	known := make([]llm.KnownItem, len(items))
	for i, item := range items {
		known[i] = item.KnownItem
	}
	return known
}

func (p *pipeline) knownItem(node *graphcore.ViewNode) llm.KnownItem {
	origin := node.Origin()
	item := llm.KnownItem{Node: graphcore.ProposedNode{
		ID: node.ID, Type: node.Type, Name: node.Name, Reworded: node.Reworded, Message: origin.Message, Quote: origin.Quote,
	}}
	if node.Type != graphcore.Concept {
		item.Speaker = p.view.MemberName(origin.Author)
	}
	if len(node.Reviews) > 0 {
		item.Review = verdict(node.Status)
	}
	for _, stem := range p.view.Stems(node.ID) {
		if edge := stem.Edge; edge.Stands {
			item.Objections = append(item.Objections, graphcore.ProposedEdge{
				Type: edge.Type, From: item.Node.Ref(), To: graphcore.NodeRef{Type: stem.Node.Type, Name: stem.Node.Name},
				Message: edge.Sources[0].Message, Quote: edge.Sources[0].Quote,
			})
		}
	}
	return item
}
