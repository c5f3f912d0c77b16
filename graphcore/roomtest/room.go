// Package roomtest writes rooms for the tests of graphcore and its record.
package roomtest

import (
	"crypto/sha256"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Start is when a test room is created: 2027-03-01 09:00 UTC.
const Start = 1_803_891_600_000

// OtherRoom has the form of a room's id, for a review that points into another room.
const OtherRoom = "3xTnq8WbK2mVfGhJ7pLcRzYd4sAe"

// Room is a debate being written. Members are named by their ids, and each entry is a minute after the last.
type Room struct {
	*graphcore.View
	Entries []graphcore.Entry
	now     int64
}

// New starts a room.
func New(title, language string) *Room {
	r := &Room{View: graphcore.NewView(), now: Start}
	r.Post(graphcore.Room{Title: title, Language: language, CreatedAt: Start}.Entry())
	return r
}

// Post adds an entry and returns its id.
func (r *Room) Post(entry graphcore.Entry) string {
	r.Entries = append(r.Entries, entry)
	r.Add(entry)
	return entry.ID()
}

// Tick returns the time for the next entry.
func (r *Room) Tick() int64 {
	r.now += 60_000
	return r.now
}

// Say posts a message and returns its id.
func (r *Room) Say(author, text string) string {
	now := r.Tick()
	return r.Post(graphcore.Message{Author: author, Clock: now, SentAt: now, Text: text}.Entry())
}

// Person returns the same key for the same name.
func Person(name string) graphcore.Signer {
	secret := sha256.Sum256([]byte(name))
	signer, _ := graphcore.NewSigner(secret[:]) // Only a secret of another size fails.
	return signer
}

// Join adds a verified member with a name, and returns their id.
func (r *Room) Join(name string) string {
	id := Person(name).Member()
	r.Post(graphcore.Member{Name: name}.Entry(id))
	return id
}

// Link is an edge from the node being stated to another.
type Link struct {
	Type graphcore.EdgeType
	To   string
}

// Read posts a reading that finds one node in a message, and returns the node's id.
func (r *Room) Read(kind graphcore.ReadingKind, message string, nodeType graphcore.NodeType, name string, links ...Link) string {
	id := graphcore.NodeID(nodeType, name)
	reading := graphcore.Reading{
		Extractor: "test", Kind: kind, Clock: r.NextClock(r.now), Messages: []string{message},
		Nodes: []graphcore.Node{{ID: id, Type: nodeType, Name: name, Message: message, Quote: name}},
	}
	for _, link := range links {
		reading.Edges = append(reading.Edges, graphcore.Edge{
			ID: graphcore.EdgeID(link.Type, id, link.To), Type: link.Type, From: id, To: link.To, Message: message, Quote: name,
		})
	}
	r.Post(reading.Entry())
	return id
}

// State posts a message that is one node, with its built-in reading, and returns the node's id.
func (r *Room) State(author string, nodeType graphcore.NodeType, text string, links ...Link) string {
	return r.Read(graphcore.KindBuiltin, r.Say(author, text), nodeType, text, links...)
}

// Look posts a look of a kind at every message.
func (r *Room) Look(kind graphcore.ReadingKind, look graphcore.Look) {
	var messages []string
	for _, m := range r.Messages() {
		messages = append(messages, m.ID)
	}
	r.Post(r.NewLook("test", kind, r.Tick(), messages, look).Entry())
}

// Cite quotes the whole message at a turn.
func (r *Room) Cite(turn int) graphcore.Citation {
	m := r.Turns(turn-1, turn)[0]
	return graphcore.Citation{Message: m.ID, Quote: m.Text}
}

// Draft completes a review without posting it, as a device that is offline would. It panics on a refusal.
func (r *Room) Draft(author string, review graphcore.Review) graphcore.Entry {
	complete, err := r.NewReview(author, r.Tick(), review)
	if err != nil {
		panic(err)
	}
	return complete.Entry()
}

// Review posts a review and returns its id.
func (r *Room) Review(author string, review graphcore.Review) string {
	return r.Post(r.Draft(author, review))
}

// For is a SUPPORTS link.
func For(id string) Link { return Link{graphcore.Supports, id} }

// Against is a CONTRADICTS link.
func Against(id string) Link { return Link{graphcore.Contradicts, id} }

// Answering is an ANSWERS link.
func Answering(id string) Link { return Link{graphcore.Answers, id} }

// Resolving is a RESOLVES link.
func Resolving(id string) Link { return Link{graphcore.Resolves, id} }

// Long is a room of about that many messages: a debate of ten turns, over and over, on a new subject each time.
func Long(messages int) *Room {
	r := New("A long room", "en")
	for round := range messages / 10 {
		r.Round(round)
	}
	return r
}

// Round adds ten messages and their readings. Every round returns to the same concept.
func (r *Room) Round(round int) {
	on := func(text string) string { return strings.ReplaceAll(text, "#", strconv.Itoa(round)) }
	question := r.State("Ana", graphcore.Question, on("Where should service # keep its data?"))
	own := r.State("Ben", graphcore.Claim, on("Service # needs a database of its own"), Answering(question))
	shared := r.State("Carla", graphcore.Claim, on("Service # can share the main database"), Answering(question))
	r.State("Dev", graphcore.Evidence, on("Service # wrote 40 GB last month"), For(own))
	r.State("Ana", graphcore.Claim, on("The main database has no room for service #"), Against(shared))
	r.Read(graphcore.KindBuiltin, r.Say("Ben", on("That brings us back to the budget, for service #")), graphcore.Concept, "the budget")
	r.State("Ana", graphcore.Decision, on("Service # gets its own database"), Resolving(question), For(own))
	r.State("Carla", graphcore.Question, on("Who is on call for service #?"))
	claim := r.State("Dev", graphcore.Claim, on("Service # could be retired next year"))
	r.State("Ben", graphcore.Claim, on("Two customers still depend on service #"), Against(claim))
}
