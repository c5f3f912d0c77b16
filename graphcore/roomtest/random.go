package roomtest

import (
	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Tangle draws the entries of a small room in which everything collides: few
// ids and clocks, false quotes, cycles, and references to what never arrives.
func Tangle(t *rapid.T) []graphcore.Entry {
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "") }
	upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "") }
	author := func() string { return pick("ana", "ben", Person("carla").Member(), Person("dev").Member()) }
	clock := func() int64 { return int64(1 + upTo(12)) }
	node := func() string { return pick("n1", "n2", "n3", "n4", "n5") }
	edge := func() string { return pick("e1", "e2", "e3", "e4", "e5", "e6") }
	action := func() string { return pick("a1", "a2") }
	name := func() string { return pick("red", "green", "blue", "ben agrees") }
	quote := func() string { return pick("red", "green", "red green", "blue", "never said") }
	nodeType := func() graphcore.NodeType { return rapid.SampledFrom(graphcore.NodeTypes).Draw(t, "") }
	edgeType := func() graphcore.EdgeType { return rapid.SampledFrom(graphcore.EdgeTypes).Draw(t, "") }

	entries := []graphcore.Entry{graphcore.Room{Title: "Tangle", Language: pick("en", "es")}.Entry(), graphcore.Member{Name: "Ana"}.Entry("ana")}
	post := func(entry graphcore.Entry) string {
		entries = append(entries, entry)
		return entry.ID()
	}
	var messages []string
	for range 5 - upTo(4) {
		messages = append(messages, post(graphcore.Message{Author: author(), Clock: clock(), Text: pick("red green blue", "blue red green")}.Entry()))
	}
	messages = append(messages, "never arrives")
	citation := func() graphcore.Citation { return graphcore.Citation{Message: pick(messages...), Quote: quote()} }
	ending := func() graphcore.Ending {
		return []graphcore.Ending{{}, {Ended: true}, {Ended: true, EndedBy: new(citation())}}[upTo(2)]
	}
	for range 10 - upTo(10) {
		reading := graphcore.Reading{Clock: clock(), Summary: name(), Kind: graphcore.ReadingKind(pick("builtin", "provisional", "model", "failed", "summary", "builtin-look", "model-look", "assistant"))}
		for range 1 + upTo(2) {
			reading.Messages = append(reading.Messages, pick(messages...))
		}
		for range 4 - upTo(4) {
			reading.Nodes = append(reading.Nodes, graphcore.Node{
				ID: node(), Type: graphcore.NodeType(pick("Decision", string(nodeType()))), Name: name(), Message: pick(messages...), Quote: quote(),
				Reworded: upTo(1) == 1, Ending: ending(),
			})
			reading.Edges = append(reading.Edges, graphcore.Edge{ID: edge(), Type: edgeType(), From: node(), To: node(), Message: pick(messages...), Quote: quote(), Ending: ending()})
		}
		if reading.Kind.IsLook() || reading.Kind == graphcore.KindAssistant {
			reading.Actions = []graphcore.ActionItem{{ID: action(), Text: name(), OwnerMember: author(), Sources: []graphcore.Citation{citation(), citation()}}}
			reading.Topics = []graphcore.TopicStart{{Title: name(), Message: pick(messages...)}}
			reading.Suggestions = []graphcore.Suggestion{{Kind: graphcore.SuggestDecision, Text: name(), Sources: []graphcore.Citation{citation()}}}
		}
		post(reading.Entry())
	}
	reviews := []string{"never arrives"}
	for range upTo(18) {
		review := graphcore.Review{
			Author: author(), Clock: clock(), Seen: map[string]int64{author(): clock()},
			Action: graphcore.Action(pick("merge", "undo", "accept", "object", "reject", "confirm", "rename", "retype", "add", "link", "supersede", "close", "reopen", "dismiss", "complete", "look",
				"mark", "decline", "assign", "describe", "request", "remove", "answer", "edit", "withdraw", "join", "cite")),
			Item: pick(node(), node(), edge(), action()), Name: name(), Reason: "because " + name(), Type: pick(string(nodeType()), string(edgeType()), "agree", "block", "context", "decision"),
			Into: pick(node(), author()), By: node(), Notice: edge(), Review: pick(reviews...),
			Message: pick(messages...), Text: pick("red", "green blue"), Member: author(), Members: []string{author()},
			Node: &graphcore.Node{ID: node(), Type: nodeType(), Name: name(), Quote: quote()},
			Edge: &graphcore.Edge{ID: edge(), Type: edgeType(), From: node(), To: node(), Quote: quote()},
		}
		if review.Action == graphcore.ActionCite {
			review.Type = pick("cites", "supersedes")
		}
		review.Room = pick("", OtherRoom, "no room's id")
		review.Node.Message, review.Edge.Message = review.Message, review.Message
		reviews = append(reviews, post(review.Entry()))
	}
	return entries
}
