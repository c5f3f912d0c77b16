package syncdtest

import (
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Debate is a room in which named people write, one after another. Each call returns once its entries are saved.
type Debate struct {
	api.RoomAccess
	// View holds all that was written through this Debate.
	View *graphcore.View

	t      testing.TB
	server string
	people map[string]*Person
}

// NewDebate creates a room with a client that may do so.
func NewDebate(t testing.TB, client api.Client, wanted api.NewRoom) *Debate {
	t.Helper()
	d := &Debate{View: graphcore.NewView(), t: t, server: client.Server, people: map[string]*Person{}}
	check(t, client.Call(Context(t), "POST", "/api/rooms", wanted, &d.RoomAccess))
	return d
}

// Owner returns a client with the owner's token.
func (d *Debate) Owner() api.Client { return api.Client{Server: d.server, Token: d.Tokens.Owner} }

// Member returns the id of the person with a name, who joins if they have not yet.
func (d *Debate) Member(name string) string {
	d.t.Helper()
	if d.people[name] == nil {
		d.people[name] = Visit(d.t, d.Owner(), d.ID, name)
		d.post(name, graphcore.Member{Name: name}.Entry(d.people[name].Signer.Member()))
	}
	return d.people[name].Signer.Member()
}

func (d *Debate) post(name string, entry graphcore.Entry) string {
	d.t.Helper()
	entry = d.people[name].Write(entry)
	d.people[name].Flush()
	d.View.Add(entry)
	return entry.ID()
}

// Say posts a message, and returns its id.
func (d *Debate) Say(name, text string) string {
	d.t.Helper()
	message, err := d.View.NewMessage(d.Member(name), time.Now().UnixMilli(), text, "")
	check(d.t, err)
	return d.post(name, message.Entry())
}

// Review posts a review, and returns its id.
func (d *Debate) Review(name string, review graphcore.Review) string {
	d.t.Helper()
	review, err := d.View.NewReview(d.Member(name), time.Now().UnixMilli(), review)
	check(d.t, err)
	return d.post(name, review.Entry())
}

// State posts a message that holds some words among others, and a reading that makes a node of
// those words, with an edge of one type to each of the other nodes. It returns the ids of the node and the message.
func (d *Debate) State(name string, nodeType graphcore.NodeType, words string, edgeType graphcore.EdgeType, to ...string) (node, message string) {
	d.t.Helper()
	node, message = graphcore.NodeID(nodeType, words), d.Say(name, words+". Between ourselves, this is chat.")
	reading := graphcore.Reading{
		Kind: graphcore.KindBuiltin, Messages: []string{message},
		Nodes: []graphcore.Node{{ID: node, Type: nodeType, Name: words, Message: message, Quote: words}},
	}
	for _, other := range to {
		reading.Edges = append(reading.Edges, graphcore.Edge{
			ID: graphcore.EdgeID(edgeType, node, other), Type: edgeType, From: node, To: other, Message: message, Quote: words,
		})
	}
	d.Read(name, reading)
	return node, message
}

// Read posts a reading, as an agent would, through a person's connection.
func (d *Debate) Read(name string, reading graphcore.Reading) {
	d.t.Helper()
	reading.Extractor, reading.Clock = "test", d.View.NextClock(time.Now().UnixMilli())
	d.post(name, reading.Entry())
}

// Decide is State for a decision that settles some questions.
func (d *Debate) Decide(name, words string, questions ...string) (decision, message string) {
	d.t.Helper()
	return d.State(name, graphcore.Decision, words, graphcore.Resolves, questions...)
}

// Accept posts a person's acceptance of a decision.
func (d *Debate) Accept(name, decision string) {
	d.t.Helper()
	d.Review(name, graphcore.Review{Action: graphcore.ActionAccept, Item: decision})
}

// Task posts a message that is marked as a task for its author, and returns the task's id.
func (d *Debate) Task(name, words, due string) string {
	d.t.Helper()
	mark := graphcore.Review{Action: graphcore.ActionMark, Type: string(graphcore.MarkAction), Message: d.Say(name, words), Member: d.Member(name), Due: due}
	marked, _ := d.View.FindReview(d.Review(name, mark))
	return marked.Task.ID
}
