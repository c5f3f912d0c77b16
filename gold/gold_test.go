package gold

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/graphcore"
)

const graphGold = `{
  "turns": [{"n": 1, "speaker": "Ana", "text": "Which store?"}, {"n": 2, "speaker": "Ben", "text": "Use Postgres."}],
  "entities": [
    {"id": "q", "type": "Question", "name": "Which store?", "firstTurn": 1},
    {"id": "c", "type": "Claim", "name": "Use Postgres", "aliases": ["Postgres is best"], "firstTurn": 2},
    {"id": "k", "type": "Concept", "name": "the read replicas", "firstTurn": 2},
    {"id": "p", "type": "Person", "name": "Ben", "firstTurn": 2}],
  "relations": [{"type": "ANSWERS", "from": "c", "to": "q", "turn": 2}, {"type": "PROPOSED_BY", "from": "c", "to": "p", "turn": 2}]}`

func parseOne(t testing.TB, file string) Debate {
	t.Helper()
	debates, err := Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return debates[0]
}

func node(id string, kind graphcore.NodeType, name string, turns ...int) graphcore.ExportNode {
	n := graphcore.ExportNode{ID: id, Type: kind, Name: name}
	for _, turn := range turns {
		n.Sources = append(n.Sources, graphcore.ExportSource{Turn: turn})
	}
	return n
}

func edge(from string, kind graphcore.EdgeType, to string) graphcore.ExportEdge {
	return graphcore.ExportEdge{Type: kind, From: from, To: to}
}

func scored(d Debate, graph graphcore.Export, filter Filter) *Report {
	var r Report
	r.Add(d, graph, filter)
	return &r
}

func expectCounts(t *testing.T, what string, s Score, hits, found, gold int) {
	t.Helper()
	if s.Hits != hits || s.Found != found || s.Gold != gold {
		t.Errorf("%s: %d hits of %d found and %d gold, want %d, %d and %d", what, s.Hits, s.Found, s.Gold, hits, found, gold)
	}
}

var sampleGraph = graphcore.Export{
	Nodes: []graphcore.ExportNode{
		node("1", graphcore.Question, "which STORE", 1), node("2", graphcore.Claim, "Postgres is best.", 2),
		node("3", graphcore.Claim, "use postgres", 2), node("4", graphcore.Evidence, "Read replica", 2), node("5", graphcore.Person, "Ben"),
	},
	Edges: []graphcore.ExportEdge{edge("2", graphcore.Supports, "1"), edge("2", graphcore.ProposedBy, "5"), edge("3", graphcore.ProposedBy, "5")},
}

func TestNamesAndAliasesHitOnceEachWithAndWithoutTypes(t *testing.T) {
	r := scored(parseOne(t, graphGold), sampleGraph, Filter{})
	expectCounts(t, "entities", r.Entities.Typed, 3, 5, 4)
	expectCounts(t, "entities, untyped", r.Entities.Untyped, 4, 5, 4)
	expectCounts(t, "claims", *r.Entities.ByType["Claim"], 1, 2, 1)
	expectCounts(t, "relations", r.Relations.Typed, 1, 3, 2)
	expectCounts(t, "relations, untyped", r.Relations.Untyped, 2, 3, 2)
	expectCounts(t, "argument relations", r.Arguments.Typed, 0, 1, 1)
	if s := r.Entities.Typed; s.Precision != 0.6 || s.Recall != 0.75 || s.F1 != 6.0/9 {
		t.Errorf("got %+v", s)
	}
	if !slices.Contains(r.Misses, Miss{InGold: true, Type: "Concept", Text: "the read replicas", Turn: 2}) || len(r.Misses) != 6 {
		t.Errorf("misses: %+v", r.Misses)
	}
	if err := r.Err(); r.Passed || err == nil || err.Error() != "below the target for relation precision" {
		t.Errorf("the verdict is %v, %v", r.Passed, err)
	}
}

func TestOverlappingAliasesGiveTheMostHits(t *testing.T) {
	d := parseOne(t, `{"entities": [
	  {"id": "a", "type": "Concept", "name": "cache", "aliases": ["Redis"]}, {"id": "b", "type": "Concept", "name": "caching", "aliases": ["cache"]}]}`)
	graph := graphcore.Export{Nodes: []graphcore.ExportNode{node("1", graphcore.Concept, "cache"), node("2", graphcore.Concept, "Redis")}}
	expectCounts(t, "entities", scored(d, graph, Filter{}).Entities.Typed, 2, 2, 2)
}

func TestTypesFilterBothSides(t *testing.T) {
	filter, err := ParseFilter([]string{"claim", " Question"})
	if err != nil {
		t.Fatal(err)
	}
	r := scored(parseOne(t, graphGold), sampleGraph, filter)
	expectCounts(t, "entities", r.Entities.Typed, 2, 3, 2)
	expectCounts(t, "relations", r.Relations.Typed, 0, 1, 1)

	r = scored(parseOne(t, graphGold), sampleGraph, Filter{Edges: []graphcore.EdgeType{graphcore.ProposedBy}})
	expectCounts(t, "entities", r.Entities.Typed, 3, 5, 4)
	expectCounts(t, "relations", r.Relations.Typed, 1, 2, 1)

	if _, err := ParseFilter([]string{"Opinion"}); err == nil || !strings.Contains(err.Error(), "Claim") {
		t.Errorf("an unknown type gave %v", err)
	}
}

func TestAnEmptyGraphOrAnEmptyComparisonFails(t *testing.T) {
	d := parseOne(t, graphGold)
	for _, r := range []*Report{scored(d, graphcore.Export{}, Filter{}), scored(d, sampleGraph, Filter{Nodes: []graphcore.NodeType{graphcore.Decision}})} {
		if r.Passed || r.Err() == nil {
			t.Errorf("passed:\n%s", r.Text(true))
		}
	}
}

const linkGold = `{"relationTypes": ["ANSWERS", "SUPPORTS"],
  "turns": [{"n": 10, "text": "a"}, {"n": 11, "text": " "}, {"n": 12, "text": "b c"}, {"n": 13, "text": "d"}],
  "links": [{"type": "ANSWERS", "from": 12, "to": 10}, {"type": "SUPPORTS", "from": 13, "to": 12}]}`

func TestAnEdgeStandsForTheLinkBetweenTheFirstSourcesOfItsEnds(t *testing.T) {
	graph := graphcore.Export{
		Nodes: []graphcore.ExportNode{node("q", graphcore.Question, "", 1), node("a", graphcore.Claim, "", 4, 3), node("b", graphcore.Claim, "", 3), node("c", graphcore.Claim, "", 4)},
		Edges: []graphcore.ExportEdge{
			edge("a", graphcore.Answers, "q"), edge("b", graphcore.Answers, "q"), // one link
			edge("c", graphcore.Answers, "b"), edge("c", graphcore.Contradicts, "q"), // the wrong type; a type that is not labelled
		},
	}
	r := scored(parseOne(t, linkGold), graph, Filter{})
	expectCounts(t, "links", r.Links.Typed, 1, 2, 2)
	expectCounts(t, "links, untyped", r.Links.Untyped, 2, 2, 2)
	if r.Err() != nil {
		t.Errorf("link gold has no verdict, but gave %v", r.Err())
	}
}

func TestTurnsLineUpWhereARoomDroppedOrSplitOne(t *testing.T) {
	graph := graphcore.Export{Messages: []graphcore.ExportMessage{{Text: "a"}, {Text: "b"}, {Text: "c"}, {Text: "d"}}}
	if got := numberTurns(parseOne(t, linkGold), graph); !slices.Equal(got, turnNumbers{10, 12, 12, 13}) {
		t.Errorf("got %v", got)
	}
}

func TestABadFileIsRefusedWithItsLineAndCause(t *testing.T) {
	const good = `{"links": []}` + "\n"
	for file, want := range map[string]string{
		" \n":                    "the file is empty",
		good + "\nAna: hello":    "line 3: not the JSON of a debate",
		good + `{"entities":[]}`: "line 2: link gold and graph gold are mixed",
		`{"turns": []}`:          "no labels",
		`{"schemaVersion": 2}`:   "upgrade Synapse",
		`{"entities": [{"id": "a", "type": "Idea"}]}`:                       `the type "Idea"`,
		`{"entities": [], "relations": [{"type": "ANSWERS", "from": "a"}]}`: "an entity that is not listed",
		`{"outcomes": {"substance": [3]}}`:                                  "turn 3, which is not listed",
		`{"outcomes": {"actions": [{"text": "Ship"}]}}`:                     `"Ship" has no "turns"`,
		`{"links": [{"type": "ANSWERS", "from": 2, "to": 1}]}`:              "a turn that is not listed",
	} {
		if _, err := Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}

func ownGraph(d Debate) (graph graphcore.Export) {
	for _, e := range d.Entities {
		graph.Nodes = append(graph.Nodes, node(e.ID, e.Type, e.Name, e.FirstTurn))
	}
	for _, r := range d.Relations {
		graph.Edges = append(graph.Edges, edge(r.From, r.Type, r.To))
	}
	return graph
}

func TestEachDebateFollowsTheConventionsAndScoresFullMarksAgainstItself(t *testing.T) {
	paths, _ := filepath.Glob("debates/*/*.json")
	if len(paths) < 6 {
		t.Fatalf("found only %v", paths)
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		d := parseOne(t, string(file))
		if r := scored(d, ownGraph(d), Filter{}); len(r.Misses) > 0 || !r.Passed {
			t.Errorf("%s:\n%s", path, r.Text(true))
		}
		for _, e := range d.Entities {
			if e.Type == graphcore.Person || e.Type == graphcore.Concept {
				continue
			}
			proposed := slices.ContainsFunc(d.Relations, func(r Relation) bool { return r.From == e.ID && r.Type == graphcore.ProposedBy })
			if !proposed || !strings.Contains(d.Turns[e.FirstTurn-1].Text, e.Name) {
				t.Errorf("%s: %q needs a PROPOSED_BY edge, and its speaker's own words", path, e.Name)
			}
		}
	}
}

func TestPartOfTheGoldInAnyOrderIsAllHits(t *testing.T) {
	d := parseOne(t, string(Demo))
	rapid.Check(t, func(t *rapid.T) {
		graph := ownGraph(d)
		graph.Nodes = rapid.Permutation(graph.Nodes).Draw(t, "nodes")[:rapid.IntRange(1, len(graph.Nodes)).Draw(t, "kept")]
		r := scored(d, graph, Filter{})
		if r.Entities.Typed.Hits != len(graph.Nodes) || r.Relations.Typed.Hits != r.Relations.Typed.Found || !reflect.DeepEqual(r.Entities.Typed, r.Entities.Untyped) {
			t.Fatalf("\n%s", r.Text(true))
		}
	})
}

func FuzzScore(f *testing.F) {
	f.Add([]byte(graphGold), sampleGraph.JSON())
	f.Add([]byte(linkGold), []byte(`{"nodes": [{"id": "a", "sources": [{"turn": 99}]}], "edges": [{"type": "ANSWERS", "from": "a", "to": "a"}]}`))
	f.Add([]byte(`{"turns": [{"n": 1}], "outcomes": {"decisions": [{"turns": [1], "sure": true}], "objections": [{"turn": 1, "to": [1]}]}}`), sampleGraph.JSON())
	f.Fuzz(func(t *testing.T, goldFile, graphFile []byte) {
		debates, goldErr := Parse(goldFile)
		graphs, graphErr := ParseGraphs(graphFile)
		if goldErr != nil || graphErr != nil {
			return
		}
		r := scored(debates[0], graphs[0], Filter{})
		for _, s := range []Scores{r.Entities, r.Relations, r.Arguments, r.Links} {
			if s.Typed.Hits > min(s.Typed.Found, s.Typed.Gold) {
				t.Fatalf("more hits than items:\n%s", r.Text(true))
			}
		}
	})
}
