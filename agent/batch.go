package agent

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	earlierTurns = 8
	// maxKnown is more nodes than the largest prompt holds.
	maxKnown = 2000
)

// batch offers the model the head of its queue, with its context.
//
// A message on which the model gave up stays out of the context, and so do its
// nodes: whatever is wrong with it would fail the messages after it too.
func (p *pipeline) batch() llm.Batch {
	p.mu.Lock()
	defer p.mu.Unlock()
	batch := llm.Batch{Language: p.view.Room().Language, New: p.view.Pending(p.modelKind(), p.isolation.limit())}
	if len(batch.New) == 0 || p.isolation.lastChance() {
		return batch
	}
	first, _ := p.view.Message(batch.New[0].ID)
	at, _ := p.view.Position(first.ID)
	batch.Earlier = slices.DeleteFunc(p.view.Turns(at-earlierTurns, at), func(t graphcore.Turn) bool { return p.failed(t.ID) })
	batch.Replied = map[string]string{}
	for _, turn := range slices.Concat(batch.Earlier, batch.New) {
		if message, ok := p.view.Message(turn.ReplyTo); ok && !p.failed(message.ID) {
			batch.Replied[message.ID] = message.Text
		}
	}

	reviewed := map[string]bool{}
	for _, node := range slices.Backward(p.view.ReviewedNodes()) {
		if reviewed[node.ID] = true; node.Type.Writable() && len(batch.Known) < maxKnown {
			batch.Known = append(batch.Known, known(node, verdict(node.Status)))
		}
	}
	// Built-in nodes of messages that are yet to be reread are about to be replaced.
	rereading := p.view.PendingCount(p.modelKind()) > p.view.PendingCount(graphcore.KindBuiltin)
	for node := range p.view.SettledNodes() {
		if len(batch.Known) >= maxKnown {
			break
		}
		if !reviewed[node.ID] && (!rereading || node.Clock < first.Clock) && !p.onlyInUnread(node) {
			batch.Known = append(batch.Known, known(node, ""))
		}
	}
	for _, edge := range slices.Backward(p.view.ReviewedEdges()) {
		batch.Edges = append(batch.Edges, llm.ReviewedEdge{
			From: p.view.Node(edge.From).Name, Type: edge.Type, To: p.view.Node(edge.To).Name, Review: verdict(edge.Status),
		})
	}
	return batch
}

func known(node *graphcore.ViewNode, review string) llm.Known {
	return llm.Known{NodeRef: graphcore.NodeRef{Type: node.Type, Name: node.Name}, Review: review}
}

// verdict is people's word on an item that a review names.
func verdict(status graphcore.Status) string {
	if status == graphcore.StatusProposed {
		return "reviewed"
	}
	return string(status)
}

func (p *pipeline) failed(id string) bool {
	message, _ := p.view.Message(id)
	return message.State == graphcore.StateFailed
}

// onlyInUnread reports whether all of a node's messages still wait for the model,
// or have been given up. The built-in look may have kept such a node.
func (p *pipeline) onlyInUnread(node *graphcore.ViewNode) bool {
	return !slices.ContainsFunc(node.Sources, func(s graphcore.Source) bool {
		message, _ := p.view.Message(s.Message)
		return message.State != graphcore.StateFailed && message.State != graphcore.StateProvisional
	})
}
