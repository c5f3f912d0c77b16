package roomtest

import (
	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Lively draws a room in which each entry made sense to its writer. Tangle seldom
// draws an edit, a mark or an answer that has any effect.
func Lively(t *rapid.T) *Room {
	r := New("Lively", "en")
	members := []string{r.Join("Ana"), r.Join("Ben"), "script"}
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "") }
	words := func() string { return pick("ship it", "use redis", "too soon", "ship it and use redis") }
	cite := func() graphcore.Citation { return r.Cite(rapid.IntRange(1, r.Len()).Draw(t, "")) }
	proposal := func(citations ...graphcore.Citation) (p graphcore.Proposal) {
		for _, c := range citations {
			n := graphcore.ProposedNode{Type: graphcore.NodeType(pick("Decision", "Claim", "Question", "Evidence")), Name: words(), Message: c.Message, Quote: c.Quote}
			p.Nodes = append(p.Nodes, n)
			p.Edges = append(p.Edges, graphcore.ProposedEdge{
				Type: graphcore.EdgeType(pick("CONTRADICTS", "ANSWERS", "SUPPORTS")), From: n.Ref(), To: p.Nodes[0].Ref(), Message: c.Message, Quote: c.Quote,
			})
		}
		return p
	}
	r.Say(members[0], words())
	reviews := []string{"none"}
	for range 30 {
		c, item := cite(), pick(append(graphcore.NodeIDs(r.NodesIn(0, r.Len())), "none")...)
		switch pick("say", "read", "look", "review", "review", "review") {
		case "say":
			r.Say(pick(members...), words())
		case "read":
			reading, _ := r.NewReading("test", graphcore.ReadingKind(pick("builtin", "model", "provisional")), r.Tick(), []string{c.Message}, proposal(c, c))
			r.Post(reading.Entry())
		case "look":
			r.Look(graphcore.ReadingKind(pick("builtin-look", "model-look")), graphcore.Look{
				Proposal: proposal(c, cite(), cite()), Actions: []graphcore.ActionItem{{Text: words(), Sources: []graphcore.Citation{c}}},
			})
		default:
			draft := rapid.SampledFrom([]graphcore.Review{
				{Action: graphcore.ActionEdit, Message: c.Message, Text: words()},
				{Action: graphcore.ActionWithdraw, Message: c.Message},
				{Action: graphcore.ActionMark, Message: c.Message, Type: pick("decision", "objection", "option", "action", "question")},
				{Action: graphcore.ActionJoin, Member: pick(members...), Into: pick(members...)},
				{Action: graphcore.ActionUndo, Review: pick(reviews...)},
				{Action: graphcore.ActionObject, Item: item, Reason: "because"},
				{Action: graphcore.ActionRequest, Item: item, Members: members[:2]},
				{Action: graphcore.ActionAnswer, Item: item, Type: pick("agree", "block"), Reason: "because"},
			}).Draw(t, "")
			if review, err := r.NewReview(pick(members...), r.Tick(), draft); err == nil {
				reviews = append(reviews, r.Post(review.Entry()))
			}
		}
	}
	return r
}
