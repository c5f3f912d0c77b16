package agent

import (
	"context"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
)

const (
	// summaryRounds is how often the model may fail at the synthesis before the
	// built-in one stands in.
	summaryRounds = 3
	// The most points of one kind that a model is shown, and that the built-in
	// synthesis names.
	shownPoints = 8
	namedPoints = 2
	pointLength = 200
)

// The kinds of point, in the order that a synthesis takes them.
const (
	accepted = "accepted decision"
	proposed = "proposed decision"
	action   = "action"
	disputed = "unresolved dispute"
	open     = "open question"
	idea     = "main idea"
)

// occasion is what a synthesis is written for: one closing of the room, and one
// revision of its record.
type occasion struct {
	closing  string
	revision int
}

// occasion is zero while the room is open. It needs p.mu.
func (p *pipeline) occasion() occasion {
	if closing := p.view.Closing(); closing != nil {
		return occasion{closing.Review, p.view.Revision()}
	}
	return occasion{}
}

// synthesize writes the synthesis of a closed room, from its graph alone.
func (p *pipeline) synthesize(ctx context.Context) error {
	p.mu.Lock()
	wanted, debate := p.occasion(), debateOf(p.view.Room(), pointsOf(record.Analyze(p.view), p.view.Actions()))
	p.mu.Unlock()
	if wanted == (occasion{}) {
		return nil
	}
	extractor, text := builtinName, plainSynthesis(debate)
	if p.model != nil && len(debate.Points) > 0 && p.summaryFailures < summaryRounds {
		summary, err := p.model.Summarize(ctx, llm.Call{InFlight: p.inFlight}, debate)
		if worthRetrying(err) {
			summary, err = p.model.Summarize(ctx, llm.Call{InFlight: p.inFlight, Retry: true}, debate)
		}
		if err != nil {
			p.summaryFailures++
			return err
		}
		extractor, text = p.model.Name(), summary
	}
	p.summaryFailures = 0

	p.mu.Lock()
	p.summarized = wanted
	// Meanwhile the room may have been reopened or reviewed, or another agent may have written one.
	if p.occasion() != wanted || p.view.Summary() != "" || text == "" {
		p.mu.Unlock()
		return nil
	}
	reading := p.view.NewSummary(extractor, p.now(), text, wanted.revision)
	p.view.Add(reading.Entry())
	p.mu.Unlock()
	return p.commit(ctx, written{entry: reading.Entry(), kind: reading.Kind})
}

func debateOf(room graphcore.Room, points []llm.Point) llm.Debate {
	return llm.Debate{Title: room.Title, Points: points, Language: graphcore.LanguageOf(room.Language)}
}

// pointsOf takes from an outcome what a synthesis needs.
func pointsOf(outcome record.Outcome, actions []graphcore.ViewAction) []llm.Point {
	byKind := map[string][]llm.Point{}
	add := func(kind string, node *graphcore.ViewNode, support, dissent []graphcore.Branch) {
		point := llm.Point{Kind: kind, Text: graphcore.Shorten(node.Name, pointLength), For: names(support), Against: names(dissent)}
		for _, objection := range node.Objections[:min(len(node.Objections), namedPoints)] {
			point.Against = append(point.Against, graphcore.Shorten(objection.Reason, pointLength))
		}
		byKind[kind] = append(byKind[kind], point)
	}
	for _, d := range outcome.Decisions {
		switch d.Node.Status {
		case graphcore.StatusSuperseded:
		case graphcore.StatusAccepted:
			add(accepted, d.Node, d.Support, d.Dissent)
		default:
			add(proposed, d.Node, d.Support, d.Dissent)
		}
	}
	for _, a := range actions {
		if a.Status != graphcore.StatusRejected && !a.Done {
			byKind[action] = append(byKind[action], llm.Point{Kind: action, Text: graphcore.Shorten(a.Text, pointLength), Owner: a.Owner, Due: a.Due})
		}
	}
	for _, dispute := range outcome.Disputes {
		add(disputed, dispute.Node, nil, dispute.Against)
	}
	for _, node := range outcome.Open {
		add(open, node, nil, nil)
	}
	for _, node := range outcome.Ideas[:min(len(outcome.Ideas), shownPoints)] {
		add(idea, node, nil, nil)
	}
	var points []llm.Point
	for _, kind := range []string{accepted, proposed, action, disputed, open, idea} {
		if all := byKind[kind]; len(all) > 0 {
			shown := all[:min(len(all), shownPoints)]
			shown[0].Others = len(all) - len(shown)
			points = append(points, shown...)
		}
	}
	return points
}

func names(branches []graphcore.Branch) []string {
	var names []string
	for _, branch := range branches[:min(len(branches), namedPoints)] {
		names = append(names, graphcore.Shorten(branch.Node.Name, pointLength))
	}
	return names
}
