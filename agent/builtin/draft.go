package builtin

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// draft is the proposal for one message, as it grows.
type draft struct{ graphcore.Proposal }

func (d *draft) add(node graphcore.ProposedNode) {
	if !slices.Contains(d.Nodes, node) {
		d.Nodes = append(d.Nodes, node)
	}
}

// cite adds a message's words as another source of a point's node.
func (d *draft) cite(p *point, m *message, quote string) {
	d.add(graphcore.ProposedNode{Type: p.node.Type, Name: p.node.Name, Message: m.ID, Quote: quote})
}

// state makes a point a node. A paraphrase of a remembered node takes that node's name.
func (r *Reader) state(d *draft, p *point) {
	if !p.stated {
		p.kind = cmp.Or(p.kind, graphcore.Claim)
		p.stated, p.gist = true, string(p.kind)+" "+p.Gist()
		p.node = graphcore.ProposedNode{Type: p.kind, Name: graphcore.Shorten(p.Text, graphcore.MaxNodeNameLength-1), Message: p.message.ID, Quote: p.Sentence}
		if earlier, ok := r.gists[p.gist]; ok {
			p.node.Name = earlier.node.Name
		}
		if option := p.sameOption(); option != nil {
			p.node.Name = option.node.Name
		}
		if p.kind == graphcore.Question && (len(r.gists) < 4 && (r.opening == nil || p.asksWhatToDo()) || p.Opening.Has(clause.Ask) && p.message.isBrief()) {
			p.opensDebate, r.opening = true, p.message
		}
		r.gists[p.gist] = p
	}
	d.add(p.node)
}

// connect states both points and the edge between them. The later point is the edge's source.
func (r *Reader) connect(d *draft, from *point, kind graphcore.EdgeType, to *point) {
	if to.decision != nil {
		to = to.decision
	}
	r.state(d, to)
	r.state(d, from)
	if from.node.Ref() == to.node.Ref() {
		return
	}
	said := from
	if to.message.number > from.message.number {
		said = to
	}
	d.Edges = append(d.Edges, graphcore.ProposedEdge{
		Type: kind, From: from.node.Ref(), To: to.node.Ref(), Message: said.message.ID, Quote: said.Sentence,
	})
	to.responses = append(to.responses, response{kind, from})
	if from.target == nil || kind != graphcore.Answers {
		from.target, from.stance = to, kind
	}
}
