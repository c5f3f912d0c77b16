package graphcore_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func claim(name, message string) gc.ProposedNode {
	return gc.ProposedNode{Type: gc.Claim, Name: name, Message: message, Quote: name}
}

func edge(from gc.ProposedNode, edgeType gc.EdgeType, to gc.ProposedNode) gc.ProposedEdge {
	return gc.ProposedEdge{Type: edgeType, From: from.Ref(), To: to.Ref(), Message: from.Message, Quote: from.Quote}
}

func TestSanitizeDropsOnlyWhatIsWrong(t *testing.T) {
	texts := map[string]string{"m": "We  DON’T need\na cache. It is slow."}
	good, slow := claim("we don't need a cache", "m"), claim("It is slow", "m")
	clean := gc.SanitizeProposal(gc.Proposal{
		Nodes: []gc.ProposedNode{
			good, claim("It is fast", "m"), claim("It is slow", "another"),
			{Type: gc.Person, Name: "Ana", Message: "m", Quote: "We"},
			{Type: "Rumour", Name: "slow", Message: "m", Quote: "slow"},
			{Type: gc.Claim, Name: "?!", Message: "m", Quote: "slow"},
			{Type: gc.Claim, Name: "unquoted", Message: "m", Quote: " "},
			{Type: gc.Claim, Name: strings.Repeat("x", gc.MaxNodeNameLength+1), Message: "m", Quote: "slow"},
			slow,
		},
		Edges: []gc.ProposedEdge{
			edge(slow, gc.Supports, good), edge(slow, gc.Supports, slow), edge(slow, gc.Answers, good),
			edge(slow, gc.Resolves, good), edge(slow, gc.ProposedBy, good), edge(claim("invented", "m"), gc.Supports, good),
		},
	}, func(id string) string { return texts[id] })

	good.Quote = "We  DON’T need\na cache"
	equal(t, clean, gc.Proposal{Nodes: []gc.ProposedNode{good, slow}, Edges: []gc.ProposedEdge{edge(slow, gc.Supports, good)}})
}

func TestAFoundQuoteIsAlwaysInItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOf(rapid.SampledFrom([]rune("aAİıßſ’'  \n–-é日")))
		text, quote := words.Draw(t, "text"), words.Draw(t, "quote")
		if found := gc.FindQuote(text, quote); !strings.Contains(text, found) {
			t.Fatalf("found %q", found)
		}
	})
}

func TestMergeReusesStoredIDsAndDropsDanglingEdges(t *testing.T) {
	before := gc.Graph{Version: 3, Nodes: []gc.Node{{ID: "stored", Type: gc.Claim, Name: "The caches help"}}}
	known, fresh := claim("cache help", "m"), claim("reads are slow", "m")
	after, delta := gc.MergeProposal(before, gc.Proposal{
		Nodes: []gc.ProposedNode{known, fresh, fresh},
		Edges: []gc.ProposedEdge{edge(fresh, gc.Supports, known), edge(fresh, gc.Supports, claim("unheard of", "m"))},
	})
	id := gc.NodeID(gc.Claim, "reads are slow")
	equal(t, delta.AddedNodes, []gc.Node{{ID: id, Type: gc.Claim, Name: "reads are slow", Message: "m", Quote: "reads are slow"}})
	equal(t, delta.AddedEdges, []gc.Edge{{ID: gc.EdgeID(gc.Supports, id, "stored"), Type: gc.Supports, From: id, To: "stored", Message: "m", Quote: "reads are slow"}})
	equal(t, []int{len(before.Nodes), len(after.Nodes), after.Version}, []int{1, 2, 4})
	equal(t, gc.ApplyDelta(after, delta), after)
	equal(t, gc.ApplyDelta(before, delta), after)

	again, empty := gc.MergeProposal(after, gc.Proposal{Nodes: []gc.ProposedNode{fresh}})
	equal(t, []any{empty.Empty(), again.Version}, []any{true, 5})
}

func TestANewReadingFindsNodesByWhatPeopleCallThemNow(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Claim, "it is too slow")
	r.Review("ben", gc.Review{Action: gc.ActionRename, Item: id, Name: "The importer is too slow"})
	m := r.Say("ben", "importer is too slow, so batch it")
	renamed, batch := claim("importer is too slow", m), claim("batch it", m)

	reading, delta := r.NewReading("test", gc.KindModel, 0, []string{m}, gc.Proposal{
		Nodes: []gc.ProposedNode{renamed, batch}, Edges: []gc.ProposedEdge{edge(batch, gc.Elaborates, claim("it is too slow", m))},
	})
	equal(t, []string{reading.Nodes[0].ID, reading.Edges[0].To}, []string{id, id})
	equal(t, []int{len(delta.AddedNodes), len(delta.AddedEdges), delta.Version, r.Version()}, []int{1, 1, 2, 1})
	r.Post(reading.Entry())
	equal(t, len(r.Node(id).Sources), 2)
}

func TestAModelsDeltaCountsWhatWasOnlyProvisional(t *testing.T) {
	r := roomtest.New("", "en")
	m := r.Say("ana", "ship it")
	r.Read(gc.KindProvisional, m, gc.Claim, "ship it")
	for kind, empty := range map[gc.ReadingKind]bool{gc.KindProvisional: true, gc.KindModel: false} {
		_, delta := r.NewReading("test", kind, 0, []string{m}, gc.Proposal{Nodes: []gc.ProposedNode{claim("ship it", m)}})
		equal(t, delta.Empty(), empty)
	}
}

func TestAPromptGetsSettledNodesNewestFirstAndReviewedOnesToo(t *testing.T) {
	r := roomtest.New("", "en")
	r.State("ana", gc.Claim, "old")
	wrong := r.State("ana", gc.Claim, "wrong")
	r.State("ana", gc.Claim, "new")
	r.Read(gc.KindProvisional, r.Say("ana", "faint"), gc.Claim, "faint")
	r.Review("ben", gc.Review{Action: gc.ActionReject, Item: wrong})
	equal(t, names(slices.Collect(r.SettledNodes())), []string{"new", "old"})
	equal(t, names(r.ReviewedNodes()), []string{"wrong"})
}
