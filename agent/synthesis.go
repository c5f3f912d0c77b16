package agent

import (
	"context"

	"golang.org/x/text/language"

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
	disputed = "unresolved dispute"
	open     = "open question"
	idea     = "main idea"
)

// synthesize writes the synthesis of a closed room, from its graph alone.
func (p *pipeline) synthesize(ctx context.Context) error {
	p.mu.Lock()
	closing, debate := p.view.Closing(), debateOf(p.view.Room(), pointsOf(record.Analyze(p.view)))
	p.mu.Unlock()
	if closing == nil {
		return nil
	}
	reading := graphcore.Reading{Extractor: builtinName, Kind: graphcore.KindSummary, Summary: plainSynthesis(debate)}
	if p.model != nil && len(debate.Points) > 0 && p.summaryFailures < summaryRounds {
		summary, err := p.model.Summarize(ctx, llm.Call{InFlight: p.inFlight}, debate)
		if worthRetrying(err) {
			summary, err = p.model.Summarize(ctx, llm.Call{InFlight: p.inFlight, Retry: true}, debate)
		}
		if err != nil {
			p.summaryFailures++
			return err
		}
		reading.Extractor, reading.Summary = p.model.Name(), summary
	}
	p.summaryFailures = 0

	p.mu.Lock()
	p.summarized = closing.Review
	// Meanwhile the room may have been reopened, or another agent may have written one.
	still := p.view.Closing()
	if still == nil || still.Review != closing.Review || p.view.Summary() != "" || reading.Summary == "" {
		p.mu.Unlock()
		return nil
	}
	reading.Clock = p.view.NextClock(p.now())
	p.view.Add(reading.Entry())
	p.mu.Unlock()
	return p.commit(ctx, written{entry: reading.Entry(), kind: reading.Kind})
}

func debateOf(room graphcore.Room, points []llm.Point) llm.Debate {
	base, _, _ := language.Make(room.Language).Raw()
	return llm.Debate{Title: room.Title, Points: points, Spanish: base.String() == "es"}
}

// pointsOf takes from an outcome what a synthesis needs.
func pointsOf(outcome record.Outcome) []llm.Point {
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
	for _, kind := range []string{accepted, proposed, disputed, open, idea} {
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
