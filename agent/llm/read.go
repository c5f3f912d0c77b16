package llm

import (
	"context"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Batch is what a room offers for one call. The call takes as much as its
// budget allows: New from the start, Earlier from the end, Known by relevance.
type Batch struct {
	Language     string
	New, Earlier []graphcore.Turn
	// Replied holds, by id, the text of messages that these reply to.
	Replied map[string]string
	// Known are the graph's nodes that are not provisional, newest first.
	Known []Known
	// Edges are the edges that people have reviewed.
	Edges []ReviewedEdge
}

// Known is a node that the graph has. Review is people's word on it, if any.
type Known struct {
	graphcore.NodeRef
	Review string
}

// ReviewedEdge is an edge, with people's word on it.
type ReviewedEdge struct {
	From   string             `json:"from"`
	Type   graphcore.EdgeType `json:"type"`
	To     string             `json:"to"`
	Review string             `json:"review"`
}

// Rejected is the Review of an item that people have thrown out.
const Rejected = string(graphcore.StatusRejected)

// Read has the model read the start of a batch, and returns the turns that it
// was given, also when it fails. batch is asked as late as can be, and maybe
// more than once. If it has no new turn, nothing is sent.
//
// The error is a *Failure or the context's.
func (m *Model) Read(ctx context.Context, how Call, batch func() Batch) ([]graphcore.Turn, graphcore.Proposal, error) {
	var sent Batch
	var proposal graphcore.Proposal
	err := m.call(ctx, how, func(most budget) (p *prompt) {
		sent, p = fit(batch(), most)
		return p
	}, func(text []byte) (ok bool) {
		proposal, ok = parseAnswer(text, sent)
		return ok
	})
	return sent.New, proposal, err
}

// Probe has the model read a harmless chat. If that works, a batch that keeps
// failing is at fault, and not the model.
func (m *Model) Probe(ctx context.Context, how Call) error {
	_, _, err := m.Read(ctx, how, func() Batch {
		return Batch{New: []graphcore.Turn{
			{ID: "1", AuthorName: "Noor", Text: "Should we repaint the fence this spring?"},
			{ID: "2", AuthorName: "Olle", Text: "Yes, the wood is starting to rot."},
		}}
	})
	return err
}
