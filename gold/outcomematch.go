package gold

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/synapse-rooms/synapse/graphcore"
)

// shortlistLength is how many decisions, stated or suggested, a person is asked to look through.
const shortlistLength = 8

// label is an outcome of any sort, as the gold has it.
type label struct {
	turns   []int
	text    string
	sure    bool
	opposes []string // for an objection, the speakers of what it opposes
	stands  bool
}

// finding is an outcome of any sort, as the graph has it. Its turns have the gold's numbers.
type finding struct {
	turns   []int
	text    string
	opposes string // for an objection, the author of what it points at
	stands  bool
}

// discussion is outcome gold beside the graph that was extracted from it.
type discussion struct {
	Debate
	graph    graphcore.Export
	numbers  turnNumbers
	position map[int]int // where each turn number is in Turns
}

func newDiscussion(d Debate, graph graphcore.Export) discussion {
	position := make(map[int]int, len(d.Turns))
	for i, t := range d.Turns {
		position[t.N] = i
	}
	return discussion{d, graph, numberTurns(d, graph), position}
}

// turn returns the turn with a number, or an empty one.
func (d discussion) turn(number int) Turn {
	if at, ok := d.position[number]; ok {
		return d.Turns[at]
	}
	return Turn{}
}

func (d discussion) labels(outcomes []Outcome) (labels []label) {
	for _, o := range outcomes {
		labels = append(labels, label{turns: o.Turns, text: cmp.Or(o.Text, d.turn(o.Turns[0]).Text), sure: o.Sure})
	}
	return labels
}

func (d discussion) objectionLabels() (labels []label) {
	for _, o := range d.Outcomes.Objections {
		l := label{turns: []int{o.Turn}, text: d.turn(o.Turn).Text, sure: o.Sure, stands: o.Stands, opposes: []string{}}
		for _, to := range o.To {
			l.opposes = append(l.opposes, d.turn(to).Speaker)
		}
		labels = append(labels, l)
	}
	return labels
}

func (d discussion) finding(text string, sources []graphcore.ExportSource) finding {
	f := finding{text: text}
	for _, s := range sources {
		f.turns = append(f.turns, d.numbers.of(s.Turn))
	}
	return f
}

func (d discussion) decisions() (found []finding) {
	for _, n := range d.graph.Nodes {
		if n.Type == graphcore.Decision && n.Status != graphcore.StatusSuperseded && n.SupersededBy == "" {
			found = append(found, d.finding(n.Name, n.Sources))
		}
	}
	return found
}

func (d discussion) shortlist() []finding {
	found := d.decisions()
	for _, s := range d.graph.Suggestions {
		if s.Kind == graphcore.SuggestDecision {
			found = append(found, d.finding(s.Text, s.Sources))
		}
	}
	return found[:min(len(found), shortlistLength)]
}

func (d discussion) actions() (found []finding) {
	for _, a := range d.graph.Actions {
		found = append(found, d.finding(a.Text, a.Sources))
	}
	return found
}

func (d discussion) openQuestions() (found []finding) {
	for _, n := range d.graph.Nodes {
		if n.Type == graphcore.Question && n.Open != nil && *n.Open {
			found = append(found, d.finding(n.Name, n.Sources))
		}
	}
	return found
}

func (d discussion) objections() (found []finding) {
	nodes := make(map[string]graphcore.ExportNode, len(d.graph.Nodes))
	for _, n := range d.graph.Nodes {
		nodes[n.ID] = n
	}
	for _, e := range d.graph.Edges {
		if e.Type == graphcore.Contradicts {
			target := nodes[e.To]
			f := d.finding(fmt.Sprintf("%q → %q", nodes[e.From].Name, target.Name), e.Sources)
			f.opposes, f.stands = d.turn(d.numbers.first(target.Sources)).Speaker, e.Stands != nil && *e.Stands
			found = append(found, f)
		}
	}
	return found
}

// substance lines up the turns that hold substance with those where a statement was first found.
func (d discussion) substance() comparison {
	distinct := func(turns []int) (items []item) {
		for _, n := range slices.Compact(slices.Sorted(slices.Values(turns))) {
			items = append(items, item{key: fmt.Sprint(n), turn: n})
		}
		return items
	}
	var found []int
	for _, n := range d.graph.Nodes {
		if n.Type != graphcore.Person && n.Type != graphcore.Concept && len(n.Sources) > 0 {
			found = append(found, d.numbers.first(n.Sources))
		}
	}
	return comparison{distinct(d.Outcomes.Substance), distinct(found)}
}

// matches reports whether a finding cites one of a label's turns, or the same speaker's turn next to one.
func (d discussion) matches(l label, f finding) bool {
	if l.opposes != nil && !slices.Contains(l.opposes, f.opposes) {
		return false
	}
	return slices.ContainsFunc(f.turns, func(cited int) bool {
		at, listed := d.position[cited]
		return listed && slices.ContainsFunc(l.turns, func(labelled int) bool {
			other := d.position[labelled]
			return max(at-other, other-at) <= 1 && d.Turns[at].Speaker == d.Turns[other].Speaker
		})
	})
}

// match gives the label that each finding stands for, by index. It uses each
// label once, and hits as many sure labels as it can before any unsure one.
func (d discussion) match(labels []label, found []finding) map[int]int {
	p := pairing{options: make([][]int, len(labels)), holder: map[int]int{}}
	for _, sure := range []bool{true, false} {
		for i, l := range labels {
			if l.sure != sure {
				continue
			}
			for j, f := range found {
				if d.matches(l, f) {
					p.options[i] = append(p.options[i], j)
				}
			}
			p.assign(i, map[int]bool{})
		}
	}
	return p.holder
}
