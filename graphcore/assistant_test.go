package graphcore_test

import (
	"reflect"
	"strings"
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func propose(t *testing.T, r *roomtest.Room, items ...gc.AssistantItem) []string {
	t.Helper()
	reading, ids, err := r.NewAssistantReading("assistant", r.Tick(), items)
	if err != nil {
		t.Fatal(err)
	}
	r.Post(reading.Entry())
	return ids
}

func TestAnAssistantAddsToEveryReadingAndDisplacesNone(t *testing.T) {
	r := roomtest.New("Sessions", "en")
	question := r.State("ana", gc.Question, "Where do sessions go?")
	redis := r.State("ben", gc.Claim, "Redis is fast", roomtest.Answering(question))
	said := r.Say("ana", "Postgres can hold them, and Ben will try it")
	before := *r.Node(redis)

	ids := propose(t, r,
		gc.AssistantItem{Type: "Claim", Citation: gc.Citation{Message: said, Quote: "postgres CAN hold them"}, Relation: gc.Contradicts, To: redis},
		gc.AssistantItem{Type: "Claim", Name: "redis is fast", Citation: r.Cite(1)},
		gc.AssistantItem{Type: "Action", Name: "Try Postgres", Citation: gc.Citation{Message: said, Quote: "Ben will try it"}, Owner: "ben"},
	)
	postgres := ids[0]
	if n := r.Node(postgres); !n.Assistant || n.Reworded || n.ProposedBy != "ana" || n.Name != "Postgres can hold them" {
		t.Errorf("the proposal shows as %+v", n)
	}
	if ids[1] != redis || !reflect.DeepEqual(*r.Node(redis), before) || r.PendingCount(gc.KindBuiltin) != 1 {
		t.Errorf("the proposal changed %+v, or took a message from the agent's queue", r.Node(redis))
	}

	// A look that builds on the first readings does not take the proposals for its own, and leaves them.
	ben := r.Read(gc.KindBuiltin, said, gc.Claim, "Ben will try it")
	first := r.FirstFindings(0, r.Len())
	if len(first.Nodes) != 3 {
		t.Errorf("the first findings are %+v", first.Nodes)
	}
	r.Look(gc.KindBuiltinLook, gc.Look{Proposal: first})
	if !r.Node(postgres).Assistant || r.Node(redis).Assistant || !r.Node(ben).InRecord() || !r.Actions()[0].Assistant {
		t.Errorf("after a look: %+v", r.Export())
	}

	// What a look sets aside stays only as far as the assistant built on it, and then as the assistant's.
	r.Look(gc.KindModelLook, gc.Look{})
	if n := r.Node(redis); !n.InRecord() || !n.Assistant || !r.Node(postgres).InRecord() || r.Node(question).InRecord() {
		t.Errorf("after a look that keeps nothing: %+v", r.Export())
	}
	r.Review("ana", gc.Review{Action: gc.ActionConfirm, Item: postgres})
	if r.Node(postgres).Assistant {
		t.Error("a person's confirmation leaves the item a machine's")
	}

	left := gc.NewView()
	left.Add(gc.Redact(r.Entries, []string{said})...)
	if text := string(left.Export().JSON()); strings.Contains(text, "Postgres") {
		t.Errorf("a redaction left %s", text)
	}
}

func TestAnAssistantIsToldWhatIsWrongWithAnItem(t *testing.T) {
	r := roomtest.New("Sessions", "en")
	redis, rejected := r.State("ben", gc.Claim, "Redis is fast"), r.State("ben", gc.Claim, "Files will do")
	r.Review("ana", gc.Review{Action: gc.ActionReject, Item: rejected})
	good := gc.AssistantItem{Type: "Evidence", Citation: r.Cite(1)}
	for want, spoil := range map[string]func(*gc.AssistantItem){
		"not in its message": func(i *gc.AssistantItem) { i.Quote = "Redis is slow" },
		"the quote is not":   func(i *gc.AssistantItem) { i.Quote = " " },
		"no message":         func(i *gc.AssistantItem) { i.Message = "none" },
		"the type must":      func(i *gc.AssistantItem) { i.Type = "Person" },
		"no words":           func(i *gc.AssistantItem) { i.Name = "?" },
		"longer than":        func(i *gc.AssistantItem) { i.Name = strings.Repeat("long ", 300) },
		"has rejected":       func(i *gc.AssistantItem) { i.Type, i.Citation = "Claim", r.Cite(2) },
		`"to" must`:          func(i *gc.AssistantItem) { i.Relation, i.To = gc.Supports, rejected },
		"the relation must":  func(i *gc.AssistantItem) { i.Relation, i.To = gc.Resolves, redis },
		"only an action":     func(i *gc.AssistantItem) { i.Owner = "ben" },
	} {
		bad := good
		spoil(&bad)
		if _, _, err := r.NewAssistantReading("assistant", r.Tick(), []gc.AssistantItem{good, bad}); err == nil ||
			!strings.HasPrefix(err.Error(), "item 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
