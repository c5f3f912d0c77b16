package llm

import (
	"slices"

	"github.com/synapse-rooms/synapse/graphcore"
)

// This file has the edges of a model's look, and its judgement of what is still open.

// end returns the node for an id that an edge names. Its type is empty if there is none.
func (b *lookBuilder) end(id string) graphcore.ProposedNode {
	if node, ok := b.stated[id]; ok {
		return node
	}
	if item := b.known[id]; item.Review != Rejected {
		return item.Node
	}
	return graphcore.ProposedNode{}
}

// addEdges adds the edges, once all the nodes that they may name are there.
func (b *lookBuilder) addEdges(a lookAnswer) {
	add := func(from graphcore.ProposedNode, t graphcore.EdgeType, to, shownBy graphcore.ProposedNode) {
		if t.Joins(from.Type, to.Type) {
			b.look.Edges = append(b.look.Edges, graphcore.ProposedEdge{Type: t, From: from.Ref(), To: to.Ref(), Message: shownBy.Message, Quote: shownBy.Quote})
		}
	}
	for _, d := range a.Decisions {
		if decision := b.stated[d.ID]; decision.Type == graphcore.Decision {
			add(decision, graphcore.Resolves, b.end(d.Resolves), decision)
			add(b.end(d.Adopts), graphcore.Supports, decision, decision)
		}
	}
	for _, point := range a.Points {
		// Both ends of an objection may have one author: a scribe writes for everyone.
		add(b.stated[point.ID], point.Link, b.end(point.To), b.stated[point.ID])
	}
}

func (b *lookBuilder) speaker(id string) string {
	if node, ok := b.stated[id]; ok {
		return b.turn(node.Message).AuthorName
	}
	return b.known[id].Speaker
}

// judge ends the answer's own questions and objections unless it lists them as
// standing. A known one ends only with later words that show it.
func (b *lookBuilder) judge(a lookAnswer) {
	endings := map[graphcore.NodeRef]graphcore.Ending{}
	speakers := map[graphcore.NodeRef]string{}
	for _, point := range a.Points {
		if node, ok := b.stated[point.ID]; ok {
			endings[node.Ref()] = graphcore.Ending{Ended: node.ID == "" && !slices.Contains(a.Standing, point.ID)}
			speakers[node.Ref()] = b.speaker(point.ID)
		}
	}
	for _, ended := range a.Ended {
		node := b.end(ended.ID)
		turn, quote := locate(b.turns, ended.N, ended.Quote)
		if quote == "" || !node.Type.Writable() || b.number(turn.ID) <= b.number(node.Message) {
			continue
		}
		endings[node.Ref()] = graphcore.Ending{Ended: true, EndedBy: &graphcore.Citation{Message: turn.ID, Quote: widen(quote, turn.Text)}}
		speakers[node.Ref()] = b.speaker(ended.ID)
		if item, ok := b.known[ended.ID]; ok {
			b.look.Nodes = append(b.look.Nodes, item.Node)
			b.look.Edges = append(b.look.Edges, item.Objections...)
		}
	}
	for i, node := range b.look.Nodes {
		if node.Type == graphcore.Question {
			b.look.Nodes[i].Ending = endings[node.Ref()]
		}
	}
	for i, edge := range b.look.Edges {
		if edge.Type != graphcore.Contradicts {
			continue
		}
		// Only its author can take back dissent from a decision. Otherwise anyone could
		// talk it out of the record, or plant an order to that end.
		ending := endings[edge.From]
		byAuthor := ending.EndedBy != nil && b.turn(ending.EndedBy.Message).AuthorName == speakers[edge.From]
		if byAuthor || edge.To.Type != graphcore.Decision {
			b.look.Edges[i].Ending = ending
		}
	}
}
