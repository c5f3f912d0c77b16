package gold

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/graphcore"
)

// meeting returns outcome gold whose turn numbers 1 to 8 are spoken by a, a, b, c, b, a, c and c.
func meeting(t testing.TB, kind, outcomes string) Debate {
	t.Helper()
	var turns []string
	for i, speaker := range "aabcbacc" {
		turns = append(turns, fmt.Sprintf(`{"n": %d, "speaker": "%c", "text": "turn %d"}`, i+1, speaker, i+1))
	}
	return parseOne(t, fmt.Sprintf(`{"kind": %q, "turns": [%s], "outcomes": {%s}}`, kind, strings.Join(turns, ","), outcomes))
}

func cite(turns ...int) []graphcore.ExportSource { return node("", "", "", turns...).Sources }

func decisionsAt(turns ...[]int) (graph graphcore.Export) {
	for i, cited := range turns {
		graph.Nodes = append(graph.Nodes, node(fmt.Sprint(i), graphcore.Decision, "", cited...))
	}
	return graph
}

func TestADecisionMatchesByItsTurns(t *testing.T) {
	for name, c := range map[string]struct {
		labels            string
		cited             [][]int
		hits, found, gold int
	}{
		"any source counts":                    {`{"turns": [4], "sure": true}`, [][]int{{1, 4}}, 1, 1, 1},
		"the same speaker's next turn":         {`{"turns": [1], "sure": true}`, [][]int{{2}}, 1, 1, 1},
		"another speaker's next turn":          {`{"turns": [2], "sure": true}`, [][]int{{3}}, 0, 1, 1},
		"the same speaker two turns on":        {`{"turns": [3], "sure": true}`, [][]int{{5}}, 0, 1, 1},
		"an unsure label is no gain or loss":   {`{"turns": [3]}, {"turns": [6]}`, [][]int{{3}}, 0, 0, 0},
		"a sure label is used first":           {`{"turns": [3]}, {"turns": [3], "sure": true}`, [][]int{{3}}, 1, 1, 1},
		"a label is used once":                 {`{"turns": [3, 6], "sure": true}`, [][]int{{3}, {6}}, 1, 2, 1},
		"the order of findings does not count": {`{"turns": [3, 6], "sure": true}, {"turns": [3], "sure": true}`, [][]int{{3}, {6}}, 2, 2, 2},
		"an empty list is scored":              {``, [][]int{{3}}, 0, 1, 0},
	} {
		r := scored(meeting(t, "chat", `"decisions": [`+c.labels+`]`), decisionsAt(c.cited...), Filter{})
		expectCounts(t, name, r.Outcomes.Decisions, c.hits, c.found, c.gold)
	}
}

func TestWhatIsSetAsideSupersededClosedOrNotLabelledIsNotCounted(t *testing.T) {
	graph := decisionsAt([]int{1}, []int{3})
	graph.Nodes[0].Aside, graph.Nodes[1].Status = true, graphcore.StatusSuperseded
	open, closed := node("open", graphcore.Question, "", 4), node("closed", graphcore.Question, "", 5)
	open.Open, closed.Open = new(true), new(false)
	graph.Nodes = append(graph.Nodes, open, closed, node("concept", graphcore.Concept, "", 8))
	graph.Actions = []graphcore.ExportAction{{Sources: cite(6)}}
	r := scored(meeting(t, "chat", `"decisions": [], "openQuestions": [{"turns": [4], "sure": true}], "substance": [1, 3, 4]`), graph, Filter{})
	expectCounts(t, "decisions", r.Outcomes.Decisions, 0, 0, 0)
	expectCounts(t, "actions", r.Outcomes.Actions, 0, 0, 0)
	expectCounts(t, "open questions", r.Outcomes.OpenQuestions, 1, 1, 1)
	expectCounts(t, "substance", r.Outcomes.Substance, 2, 3, 3)
}

func TestGraphGoldSkipsWhatIsSetAside(t *testing.T) {
	graph := graphcore.Export{Nodes: slices.Clone(sampleGraph.Nodes), Edges: slices.Clone(sampleGraph.Edges)}
	graph.Nodes[2].Aside, graph.Edges[0].Aside = true, true
	r := scored(parseOne(t, graphGold), graph, Filter{})
	expectCounts(t, "entities", r.Entities.Typed, 3, 4, 4)
	expectCounts(t, "relations", r.Relations.Typed, 1, 1, 2)
}

func TestAnObjectionMustPointAtTheRightSpeakerAndStandOnlyIfItDoes(t *testing.T) {
	d := meeting(t, "chat", `"objections": [{"turn": 3, "to": [2], "stands": true, "sure": true},
	  {"turn": 4, "to": [1], "sure": true}, {"turn": 5, "to": [4], "stands": true, "sure": true}, {"turn": 7, "to": [6]}]`)
	graph := graphcore.Export{Nodes: []graphcore.ExportNode{node("by a", graphcore.Claim, "", 1)}}
	for _, turn := range []int{3, 4, 5, 7} {
		graph.Edges = append(graph.Edges, graphcore.ExportEdge{Type: graphcore.Contradicts, To: "by a", Sources: cite(turn), Stands: new(true)})
	}
	r := scored(d, graph, Filter{})
	expectCounts(t, "objections", r.Outcomes.Objections, 2, 3, 3)
	if got := r.Outcomes.Standing; got.Hits != 1 || got.Of != 3 {
		t.Errorf("standing: %+v, want 1 of 3", got)
	}
	if text := r.Text(true); !strings.Contains(text, "missing  turn 5   objection   turn 5") || !strings.Contains(text, "extra    turn 4   standing") {
		t.Errorf("the misses are wrong:\n%s", text)
	}
}

func TestTheShortlistIsDecisionsThenSuggestionsCutAtEight(t *testing.T) {
	graph := decisionsAt(slices.Repeat([][]int{{1}}, 7)...)
	graph.Suggestions = []graphcore.ExportSuggestion{
		{Kind: graphcore.SuggestAction, Sources: cite(6)}, {Kind: graphcore.SuggestDecision, Sources: cite(4)}, {Kind: graphcore.SuggestDecision, Sources: cite(6)},
	}
	r := scored(meeting(t, "chat", `"decisions": [{"turns": [1], "sure": true}, {"turns": [4], "sure": true}, {"turns": [6], "sure": true}]`), graph, Filter{})
	expectCounts(t, "decisions", r.Outcomes.Decisions, 1, 7, 3)
	if got := r.Outcomes.Shortlist; got.Hits != 2 || got.Of != 3 {
		t.Errorf("shortlist: %+v, want 2 of 3", got)
	}
}

func TestOutcomesAreSummedByKindAndHaveNoVerdict(t *testing.T) {
	var r Report
	for _, kind := range []string{"speech", "minutes", "speech"} {
		r.Add(meeting(t, kind, `"actions": [{"turns": [6], "sure": true}]`), graphcore.Export{Actions: []graphcore.ExportAction{{Sources: cite(6)}}}, Filter{})
	}
	expectCounts(t, "speech", r.ByKind["speech"].Actions, 2, 2, 2)
	expectCounts(t, "all", r.Outcomes.Actions, 3, 3, 3)
	if text := r.Text(false); r.Err() != nil || !strings.Contains(text, "speech (2)") || !strings.Contains(text, "all kinds (3)") {
		t.Errorf("%v:\n%s", r.Err(), text)
	}
}
