package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// More than this does not fit the width of a page.
const (
	minCoreNodes = 8 // ideas that stand apart fill the diagram up to this
	maxCoreNodes = 18
	maxCoreEdges = 30
	maxLabel     = 90 // characters
)

// core is the part of the graph that the diagram draws.
type core struct {
	nodes []*node
	edges []*graphcore.ViewEdge
}

// findCore takes the decisions with what bears on them most, then the disputes,
// then the main ideas. It takes no node without a neighbour.
func findCore(o Outcome) core {
	var c core
	view := o.graph.view
	take := func(n *node, groups ...[]branch) {
		for _, b := range slices.Concat(groups...) {
			missing := slices.DeleteFunc([]*node{n, b.Node}, func(n *node) bool { return slices.Contains(c.nodes, n) })
			if len(c.nodes)+len(missing) <= maxCoreNodes {
				c.nodes = append(c.nodes, missing...)
			}
		}
	}
	top := func(branches []branch, limit int) []branch {
		branches, _ = o.weightiest(branches, limit)
		return branches
	}
	decisions, _ := keep(o.Decisions, 4, o.weighDecision)
	for _, d := range decisions {
		take(d.Node, top(d.Settles, 1), top(d.Dissent, 2), top(d.Support, 2))
		if len(d.Dissent) > 0 {
			take(d.Node, top(slices.Concat(d.Taken, d.Echoes), 1)) // what the dissent may be aimed at
		}
	}
	for _, d := range decisions {
		if replaced, _ := first(d.Replaces, 1); len(replaced) > 0 {
			take(d.Node, []branch{{Node: replaced[0]}})
		}
		take(d.Node, top(d.Others, 2), top(d.Details, 1))
	}
	disputes, _ := first(o.Disputes, 3)
	for _, d := range disputes {
		take(d.Node, top(d.Against, 2))
	}
	ideas, _ := first(o.Ideas, maxIdeas)
	for _, n := range ideas {
		if len(c.nodes) < minCoreNodes || slices.Contains(c.nodes, n) {
			take(n, top(view.Branches(n.ID), 2))
		}
	}

	slices.SortFunc(c.nodes, graphcore.CompareNodes)
	joined := map[*node]bool{}
	for _, n := range c.nodes {
		if successor := view.Node(n.SupersededBy); slices.Contains(c.nodes, successor) {
			joined[n], joined[successor] = true, true
		}
		for _, b := range view.Stems(n.ID) {
			ended := b.Role == graphcore.RoleAgainst && !b.Edge.Stands
			if !ended && slices.Contains(c.nodes, b.Node) && len(c.edges) < maxCoreEdges {
				c.edges = append(c.edges, b.Edge)
				joined[n], joined[b.Node] = true, true
			}
		}
	}
	c.nodes = slices.DeleteFunc(c.nodes, func(n *node) bool { return !joined[n] })
	if len(c.nodes) == 0 {
		loose := slices.Concat(o.Open, o.Ideas, o.Concepts)
		for _, d := range decisions {
			c.nodes = append(c.nodes, d.Node)
		}
		c.nodes, _ = first(append(c.nodes, loose...), maxCoreNodes)
	}
	return c
}

// Diagram is what the record's Mermaid diagram draws, for a screen that draws it itself.
type Diagram struct {
	Nodes []string `json:"nodes"` // ids
	Edges []string `json:"edges"` // ids
}

// DiagramOf returns the core of a view's argument.
func DiagramOf(view *graphcore.View) Diagram {
	c := findCore(Analyze(view))
	diagram := Diagram{Nodes: graphcore.NodeIDs(c.nodes), Edges: []string{}}
	for _, e := range c.edges {
		diagram.Edges = append(diagram.Edges, e.ID)
	}
	return diagram
}

var (
	shapes = map[graphcore.NodeType][2]string{
		graphcore.Claim: {"[", "]"}, graphcore.Concept: {"([", "])"}, graphcore.Question: {"{{", "}}"},
		graphcore.Evidence: {"[/", "/]"}, graphcore.Decision: {"[[", "]]"},
	}
	arrows = map[graphcore.EdgeType]string{
		graphcore.Supports: "-->", graphcore.Contradicts: "-.->", graphcore.Elaborates: "-->",
		graphcore.Answers: "-->", graphcore.Resolves: "==>",
	}
)

// mermaidElsewhere draws the decisions in other rooms that the node with a key gave way to or cites.
func mermaidElsewhere(lang language, n *node, key string) []string {
	const maxDrawn = 2
	box := func(suffix string, other graphcore.Elsewhere) string {
		return key + suffix + `[["` + lang.say(inAnotherRoom) + ": " + escapeMermaid(graphcore.DecisionPath(other.Room, other.ID)) + `"]]`
	}
	var lines []string
	if other := n.SupersededElsewhere; other != nil {
		lines = append(lines, box("s", *other)+" -.->|"+lang.say(replacesVerb)+"| "+key)
	}
	cited, _ := first(n.Citations, maxDrawn)
	for i, c := range cited {
		verb := citesVerb
		if c.Supersedes {
			verb = replacesVerb
		}
		lines = append(lines, key+" -.->|"+lang.say(verb)+"| "+box("c"+strconv.Itoa(i+1), c.Elsewhere))
	}
	return lines
}

// mermaid names nodes by number, because ids come from peers and may be any text.
func (c core) mermaid(lang language) string {
	lines := []string{"flowchart RL"}
	keys := map[string]string{}
	for i, n := range c.nodes {
		keys[n.ID] = "n" + strconv.Itoa(i+1)
		// The type in front also keeps Mermaid from reading the name as a markdown list.
		kind := nodeTypeWords[n.Type]
		if n.Status == graphcore.StatusSuperseded {
			kind = supersededDecision
		} else if n.Open {
			kind = openQuestion
		}
		label := lang.say(kind) + ": " + escapeMermaid(graphcore.Shorten(n.Name, maxLabel))
		lines = append(lines, keys[n.ID]+shapes[n.Type][0]+`"`+label+`"`+shapes[n.Type][1])
	}
	for _, e := range c.edges {
		lines = append(lines, keys[e.From]+" "+arrows[e.Type]+"|"+lang.say(edgeWords[e.Type].active)+"| "+keys[e.To])
	}
	for _, n := range c.nodes {
		if successor := keys[n.SupersededBy]; successor != "" {
			lines = append(lines, successor+" -.->|"+lang.say(replacesVerb)+"| "+keys[n.ID])
		}
	}
	for _, n := range c.nodes {
		lines = append(lines, mermaidElsewhere(lang, n, keys[n.ID])...)
	}
	if len(c.nodes) == 0 {
		lines = append(lines, `n1["`+lang.say(nothingYet)+`"]`)
	}
	return strings.Join(lines, "\n  ") + "\n"
}
