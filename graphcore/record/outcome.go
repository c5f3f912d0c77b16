// Package record turns a room's view into the record, in each of its formats.
// The same view and options always give the same bytes.
package record

import (
	"slices"
	"sort"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

type (
	node   = graphcore.ViewNode
	branch = graphcore.Branch
)

// Outcome is where a debate stands. It is complete: each format decides how much of it to show.
type Outcome struct {
	Decisions []Decision             // in order
	Actions   []graphcore.ViewAction // in order
	Disputes  []Dispute              // those that still stand and that no decision accounts for, weightiest first
	Open      []*graphcore.ViewNode  // the questions that are still open, weightiest first
	Ideas     []*graphcore.ViewNode  // claims and evidence, weightiest first
	Concepts  []*graphcore.ViewNode  // weightiest first
	Objected  []*graphcore.ViewNode  // nodes with objections that are not among the decisions
	Topics    []graphcore.Topic
	Rejected  int

	actionsIn    map[string][]graphcore.ViewAction // by the id of each message that they cite
	someVerified bool                              // true if any member is
	graph        *graph
	nodes        []*node // all but persons and what is rejected or set aside, in order
	weights      map[*node]int
	placed       map[*node]bool // those that have their place under a decision
}

// Dispute is a node and what contradicts it.
type Dispute struct {
	Node      *graphcore.ViewNode
	Against   []graphcore.Branch
	Rebuttals []Dispute // of nodes among Against
}

// Analyze works out a view's outcome.
func Analyze(view *graphcore.View) Outcome {
	g := newGraph(view)
	decider := newDecider(g)
	o := Outcome{graph: g, weights: map[*node]int{}, placed: decider.placed, Topics: view.Topics()}
	o.Actions = where(view.Actions(), func(a graphcore.ViewAction) bool { return a.Status != graphcore.StatusRejected })
	o.someVerified = slices.ContainsFunc(view.Members(), func(m graphcore.ViewMember) bool { return m.Verified })
	o.actionsIn = map[string][]graphcore.ViewAction{}
	for _, a := range o.Actions {
		for _, s := range a.Sources {
			o.actionsIn[s.Message] = append(o.actionsIn[s.Message], a)
		}
	}
	o.Rejected = len(view.Actions()) - len(o.Actions)
	var answered []*node
	for _, n := range view.Nodes() {
		rejected := n.Status == graphcore.StatusRejected
		if len(n.Objections) > 0 && (rejected || n.Type != graphcore.Decision) {
			o.Objected = append(o.Objected, n)
		}
		if rejected {
			o.Rejected++
		}
		if n.Type == graphcore.Person || !n.InRecord() {
			continue
		}
		o.nodes = append(o.nodes, n)
		branches, stems := view.Branches(n.ID), view.Stems(n.ID)
		o.weights[n] = weigh(n, branches, stems)
		// Nobody holds a point that its author has withdrawn, so nothing can be in dispute with it.
		if slices.ContainsFunc(stems, func(b branch) bool { return b.Edge.Withdrawn }) && len(standing(stems)) == 0 {
			o.placed[n] = true
		}
		switch {
		case n.Type == graphcore.Decision:
			o.Decisions = append(o.Decisions, decider.decide(n))
		case n.Type == graphcore.Concept:
			o.Concepts = append(o.Concepts, n)
		case n.Type != graphcore.Question:
			o.Ideas = append(o.Ideas, n)
		case n.Open:
			o.Open = append(o.Open, n)
		case len(withRole(branches, graphcore.RoleOption)) > 0 && len(withRole(branches, graphcore.RoleDecision)) == 0:
			answered = append(answered, n)
		}
	}
	for _, question := range answered {
		o.liftAnswer(question, withRole(view.Branches(question.ID), graphcore.RoleOption))
	}
	superseded := graphcore.Superseded(o.nodes)
	for i, d := range o.Decisions {
		o.Decisions[i].Replaces = superseded[d.Node.ID]
		decider.reconcile(&o.Decisions[i])
	}
	o.Ideas = slices.DeleteFunc(o.Ideas, func(n *node) bool { return decider.echoes[n] })
	o.Disputes = findDisputes(view, o.nodes, decider.placed)
	for _, nodes := range [][]*node{o.Open, o.Ideas, o.Concepts} {
		slices.SortStableFunc(nodes, o.weightiestFirst)
	}
	slices.SortStableFunc(o.Disputes, func(a, b Dispute) int { return o.weighDispute(b) - o.weighDispute(a) })
	return o
}

// isOnlyATask reports whether a decision says no more than an action does, and no person has taken it for a decision.
func (o Outcome) isOnlyATask(d Decision) bool {
	if len(d.Node.Reviews)+len(d.Settles)+len(d.Replaces) > 0 {
		return false
	}
	origin := d.Node.Origin()
	return slices.ContainsFunc(o.actionsIn[origin.Message], func(a graphcore.ViewAction) bool {
		return graphcore.NormalizeName(a.Text) == graphcore.NormalizeName(d.Node.Name) || slices.ContainsFunc(a.Sources, func(s graphcore.Source) bool {
			return s.Message == origin.Message && !d.Node.Reworded && strings.Contains(s.Quote, origin.Quote)
		})
	})
}

// topicOf returns the place in Topics of the topic in which a source was said, or -1.
func (o Outcome) topicOf(source graphcore.Source) int {
	at, ok := o.graph.view.Position(source.Message)
	if !ok {
		return -1
	}
	return sort.Search(len(o.Topics), func(i int) bool { return o.Topics[i].From > at+1 }) - 1
}

// liftAnswer lets an answered question rank through its best answer, if people
// answered it in different ways or confirmed it.
func (o Outcome) liftAnswer(question *node, answers []branch) {
	answerers := distinct(answers, func(b branch) string { return b.Node.ProposedBy })
	if len(answerers) > 1 || question.Status == graphcore.StatusConfirmed {
		best, _ := o.weightiest(answers, 1)
		o.weights[best[0].Node] = max(o.weights[best[0].Node], o.weights[question])
	}
}

// A longer exchange of rebuttals carries on as a dispute of its own.
const rebuttalDepth = 3

// findDisputes leaves out what the decisions account for. Two nodes that contradict each other are one dispute.
func findDisputes(view *graphcore.View, nodes []*node, placed map[*node]bool) []Dispute {
	opened, paired := map[*node]bool{}, map[[2]*node]bool{}
	var open func(n *node, depth int) Dispute
	open = func(n *node, depth int) Dispute {
		dispute := Dispute{Node: n}
		if opened[n] || placed[n] || depth == rebuttalDepth {
			return dispute
		}
		opened[n] = true
		for _, b := range standing(withRole(view.Branches(n.ID), graphcore.RoleAgainst)) {
			if !placed[b.Node] && !paired[[2]*node{b.Node, n}] {
				paired[[2]*node{n, b.Node}] = true
				dispute.Against = append(dispute.Against, b)
			}
		}
		for _, b := range dispute.Against {
			if rebuttal := open(b.Node, depth+1); len(rebuttal.Against) > 0 {
				dispute.Rebuttals = append(dispute.Rebuttals, rebuttal)
			}
		}
		return dispute
	}
	var disputes []Dispute
	for _, n := range nodes {
		if dispute := open(n, 0); len(dispute.Against) > 0 {
			disputes = append(disputes, dispute)
		}
	}
	return disputes
}

// weigh scores how much the debate turned on a node. A person's confirmation
// counts most, then how many people took it up, then how much hangs on it.
func weigh(n *node, branches, stems []branch) int {
	const perConfirmation, perVoice, perBranch, maxRepeats = 12, 3, 2, 8
	voices := map[string]bool{}
	for _, s := range n.Sources {
		voices[s.Author] = true
	}
	weight := min(len(n.Sources), maxRepeats) + len(stems)
	for _, b := range branches {
		voices[b.Node.Sources[0].Author] = true
		weight++
		if b.Role != graphcore.RoleDetail {
			weight += perBranch - 1
		}
	}
	if n.Status != graphcore.StatusProposed {
		weight += perConfirmation
	}
	return weight + perVoice*len(voices)
}

func (o Outcome) weightiestFirst(a, b *node) int { return o.weights[b] - o.weights[a] }

func (o Outcome) weighDispute(d Dispute) int {
	weight := o.weights[d.Node]
	for _, b := range d.Against {
		weight += o.weights[b.Node]
	}
	return weight
}

// weightiest keeps the limit weightiest branches, in their order, and counts the rest.
func (o Outcome) weightiest(branches []branch, limit int) ([]branch, int) {
	return keep(branches, limit, func(b branch) int { return o.weights[b.Node] })
}
