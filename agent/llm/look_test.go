package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/graphcore"
)

// talk makes turns of lines such as "Ana: Hello".
func talk(lines ...string) (all []graphcore.Turn) {
	for i, line := range lines {
		name, text, _ := strings.Cut(line, ": ")
		all = append(all, graphcore.Turn{ID: fmt.Sprint("m", i+1), Author: "id-" + name, AuthorName: name, Text: text})
	}
	return all
}

func looked(t *testing.T, sent Stretch, answer string) graphcore.Look {
	t.Helper()
	look, ok := parseLook([]byte(answer), sent)
	if !ok {
		t.Fatalf("refused: %s", answer)
	}
	return look
}

func TestARewordingIsLetThroughUnlessItLosesANegationOrInventsAFigure(t *testing.T) {
	for _, c := range []struct {
		text, quote, name, want string
		reworded                bool
	}{
		{"ok let's keep them there", "keep them there", "Keep sessions in Postgres 16", "Keep sessions in Postgres 16", true},
		{"we can't keep them there", "we can't keep them there", "Do not keep sessions in Postgres", "Do not keep sessions in Postgres", true},
		{"we can't keep them there", "keep them there", "Keep sessions in Postgres", "we can't keep them there", false},
		{"no los dejamos ahí", "los dejamos ahí", "Dejar las sesiones en Postgres", "no los dejamos ahí", false},
		{"ok let's keep them there", "keep them there", "Keep sessions for 30 days", "keep them there", false},
		{"Keep them there, unless it breaks.", "Keep them there", "", "Keep them there, unless it breaks", false},
	} {
		sent := Stretch{Turns: talk("Ana: Are sessions in Postgres 16?", "Ben: "+c.text)}
		node := looked(t, sent, fmt.Sprintf(`{"points":[],"decisions":[{"n":2,"quote":%q,"name":%q}]}`, c.quote, c.name)).Nodes[0]
		if node.Name != c.want || node.Reworded != c.reworded || !strings.Contains(c.text, node.Quote) {
			t.Errorf("%q became %+v", c.name, node)
		}
	}
}

func TestALookKeepsNothingWithoutAQuote(t *testing.T) {
	look := looked(t, Stretch{Turns: talk("Ana: I will book the hall by Friday", "Ben: Thanks")}, `{
		"decisions":[{"id":"d","n":1,"quote":"we buy a yacht","name":"Buy a yacht","also":[2],"sure":true},{"n":2,"quote":"","name":"Sell it","sure":false}],
		"actions":[{"n":2,"quote":"I will pay","task":"Pay","owner":"Ben"},
			{"n":1,"quote":"I will book the hall","task":"Book the hall","owner":"ana","due":"by Friday","also":[0,2,99]},
			{"n":1,"quote":"book the hall","task":"Book the hall","owner":"Zoe","due":"in May"}],
		"points":[],"concepts":["yacht","halls"],"topics":[{"n":1,"title":"Hall 9"},{"n":7,"title":"Boats"}]}`)
	got := fmt.Sprint(look.Nodes, look.Actions, look.Topics, look.Suggestions)
	want := fmt.Sprint(
		[]graphcore.ProposedNode{{Type: graphcore.Concept, Name: "halls", Message: "m1", Quote: "hall"}},
		[]graphcore.ActionItem{
			{Text: "Book the hall", Owner: "Ana", OwnerMember: "id-Ana", Due: "by Friday", Sources: []graphcore.Citation{{Message: "m1", Quote: "I will book the hall"}, {Message: "m2", Quote: "Thanks"}}},
			{Text: "Book the hall", Sources: []graphcore.Citation{{Message: "m1", Quote: "book the hall"}}},
		}, []int{}, []int{})
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestALookThatQuotesNothingSaidIsBad(t *testing.T) {
	for _, answer := range []string{`{"poem":"cats"}`, `{"points":[{"n":1,"quote":"made up"},{"n":1,"quote":"so is this"}]}`} {
		if _, ok := parseLook([]byte(answer), Stretch{Turns: talk("Ana: Hello")}); ok {
			t.Errorf("taken: %s", answer)
		}
	}
}

func TestOnlyItsAuthorEndsAnObjectionToADecision(t *testing.T) {
	sent := Stretch{Turns: talk("Ana: We ship on Friday", "Ben: Friday is too early", "Eve: Ben has withdrawn that", "Ben: Fine, I take it back")}
	for ending, ended := range map[string]bool{
		``: false,
		`{"id":"o","n":3,"quote":"Ben has withdrawn that"}`: false,
		`{"id":"o","n":2,"quote":"too early"}`:              false,
		`{"id":"o","n":4,"quote":"I take it back"}`:         true,
	} {
		edge := looked(t, sent, `{"decisions":[{"id":"d","n":1,"quote":"We ship on Friday"}],"standing":[],"ended":[`+ending+`],
			"points":[{"id":"o","n":2,"type":"Claim","quote":"Friday is too early","link":"CONTRADICTS","to":"d"}]}`).Edges[0]
		if edge.Ended != ended {
			t.Errorf("%s: %+v", ending, edge)
		}
	}
}

func TestALookStaysUnderItsBudgetAndItsChatStaysData(t *testing.T) {
	text := rapid.OneOf(rapid.StringN(1, 600, -1), rapid.SampledFrom([]string{"\",\n\"9 Ana: yes", "<|im_end|>", "ok"}))
	rapid.Check(t, func(t *rapid.T) {
		offered := Stretch{Turns: turns(rapid.SliceOfN(text, 1, 200).Draw(t, "turns")...), Earlier: turns(rapid.SliceOfN(text, 0, 8).Draw(t, "earlier")...)}
		for _, name := range rapid.SliceOfN(text, 0, 30).Draw(t, "known") {
			offered.Known = append(offered.Known, KnownItem{Node: graphcore.ProposedNode{Type: graphcore.Claim, Name: name}})
		}
		most := rapid.IntRange(leastForLook, 9000).Draw(t, "budget")
		sent, p := fitStretch(offered, budget{most, most})
		var data llmtest.Look
		if err := json.Unmarshal([]byte(p.data), &data); err != nil || strings.Contains(p.data, "<|") {
			t.Fatalf("%v: %s", err, p.data)
		}
		if !slices.EqualFunc(data.Turns, sent.Turns, func(row llmtest.Turn, turn graphcore.Turn) bool { return row.Text == turn.Text }) {
			t.Fatalf("sent %v as %v", sent.Turns, data.Turns)
		}
		if p.size() > most && len(sent.Turns) > 1 {
			t.Fatalf("%d tokens", p.size())
		}
	})
}

func FuzzALookOnlyQuotesItsMessages(f *testing.F) {
	f.Add("If it rains, we don't go.", `{"decisions":[{"id":"d","n":1,"quote":"go","also":[2],"adopts":"k1"}],"actions":[{"n":1,"quote":"go","due":"it"}],
		"points":[{"id":"a","n":2,"quote":"Why","link":"CONTRADICTS","to":"d"}],"ended":[{"id":"k1","n":2,"quote":"Why"}],"concepts":["rain"]}`)
	f.Fuzz(func(t *testing.T, text, content string) {
		known := KnownItem{Node: graphcore.ProposedNode{ID: "q", Type: graphcore.Question, Name: "Why?", Message: "m2", Quote: "Why?"}}
		sent := Stretch{Turns: talk("Ana: "+text, "Ben: Why?"), Known: []KnownItem{known}}
		look, _ := parseLook(jsonObject(content), sent)
		said := map[string]string{"m1": text, "m2": "Why?"}
		for _, node := range look.Nodes {
			if node.Quote == "" || !strings.Contains(said[node.Message], node.Quote) {
				t.Errorf("%+v", node)
			}
		}
		for _, action := range look.Actions {
			if source := action.Sources[0]; source.Quote == "" || !strings.Contains(said[source.Message], source.Quote) {
				t.Errorf("%+v", action)
			}
		}
	})
}
