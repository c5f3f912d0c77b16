package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/synapse-rooms/synapse/agent"
	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/transcript"
)

type evalCommand struct {
	Gold       []string `required:"" sep:"none" placeholder:"FILE" help:"Labelled discussions, one or several: outcome gold, graph gold or link gold. Repeat it to sum several files."`
	Graph      string   `placeholder:"FILE" help:"The graph to score, as --format json writes it; one for each debate. Without it the gold's turns are read first."`
	Types      []string `placeholder:"A,B" help:"Score only these node and edge types of graph gold or link gold."`
	Misses     bool     `help:"List what is missing from the graph, and what is extra."`
	JSON       bool     `help:"Print the scores, the verdict and the misses as JSON."`
	modelFlags `embed:""`
}

func (c *evalCommand) Run(ctx context.Context) error {
	filter, err := gold.ParseFilter(c.Types)
	if err != nil {
		return fmt.Errorf("--types: %w", err)
	}
	var debates []gold.Debate
	for _, path := range c.Gold {
		more, err := parseInput(ctx, path, gold.Parse)
		if err != nil {
			return err
		}
		debates = append(debates, more...)
	}
	if len(c.Types) > 0 && slices.ContainsFunc(debates, func(d gold.Debate) bool { return d.Format() == gold.OutcomeGold }) {
		return errors.New("--types does not apply to outcome gold, which scores each sort of outcome apart: leave it out")
	}
	graphs, err := c.graphs(ctx, debates)
	if err != nil {
		return err
	}
	var report gold.Report
	for i, debate := range debates {
		report.Add(debate, graphs[i], filter)
	}
	if c.JSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	} else {
		_, err = fmt.Print(report.Text(c.Misses))
	}
	if err != nil {
		return err
	}
	return report.Err()
}

func parseInput[T any](ctx context.Context, path string, parse func([]byte) ([]T, error)) ([]T, error) {
	file, err := readInput(ctx, path)
	if err != nil {
		return nil, err
	}
	values, err := parse(file)
	if err != nil {
		return nil, aboutInput(path, err)
	}
	return values, nil
}

// graphs gives a graph for each debate.
func (c *evalCommand) graphs(ctx context.Context, debates []gold.Debate) ([]graphcore.Export, error) {
	if c.Graph == "" {
		return c.extract(ctx, debates)
	}
	graphs, err := parseInput(ctx, c.Graph, gold.ParseGraphs)
	if err == nil && len(graphs) != len(debates) {
		err = aboutInput(c.Graph, fmt.Errorf("%d graphs for %d debates: give one for each, in the same order", len(graphs), len(debates)))
	}
	return graphs, err
}

func (c *evalCommand) extract(ctx context.Context, debates []gold.Debate) ([]graphcore.Export, error) {
	model, err := c.model()
	if err != nil {
		return nil, err
	}
	status := startProgress("reading the debates")
	defer status.stop()
	graphs := make([]graphcore.Export, len(debates))
	for i, debate := range debates {
		if len(debate.Turns) == 0 {
			return nil, errors.New(`the gold has no "turns" to read: give the graph with --graph`)
		}
		said := transcript.Transcript{Title: debate.Title, Language: debate.Language}
		for _, turn := range debate.Turns {
			said.Messages = append(said.Messages, transcript.Message{Speaker: turn.Speaker, Text: turn.Text})
		}
		view := graphcore.NewView()
		view.Add(said.Entries()...)
		progress := func(p agent.Progress) { status.set(fmt.Sprintf("debate %d of %d: %s", i+1, len(debates), p)) }
		if _, err := agent.Extract(ctx, view, agent.ExtractOptions{Model: model, Progress: progress}); err != nil {
			return nil, err
		}
		graphs[i] = view.Export()
	}
	return graphs, nil
}
