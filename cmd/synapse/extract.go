package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/synapse-rooms/synapse/agent"
	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/transcript"
)

type extractCommand struct {
	transcriptFlags `embed:""`
	recordFlags     `embed:""`
	modelFlags      `embed:""`
}

func (c *extractCommand) Run(ctx context.Context) error {
	model, err := c.model()
	if err != nil {
		return err
	}
	if err := c.checkOutput(c.File); err != nil {
		return err
	}
	file, err := readInput(ctx, c.File)
	if err != nil {
		return err
	}
	if roomfile.IsSaved(file) {
		return aboutInput(c.File, errors.New("this is a saved room, not a transcript: use synapse export"))
	}
	status := startProgress("reading the transcript")
	said, err := untilInterrupted(ctx, func() (*transcript.Transcript, error) { return roomfile.ReadTranscript(file, c.options()) })
	if status.stop(); err != nil {
		return aboutInput(c.File, err)
	}
	// The summary comes before the slow part, so that a misread file can be stopped.
	fmt.Fprint(os.Stderr, said.Summary())
	status = startProgress("reading the messages")
	export, err := untilInterrupted(ctx, func() ([]byte, error) { return c.extract(ctx, said, model, status) })
	if status.stop(); err != nil {
		return err
	}
	return c.write(export, "")
}

func (c *extractCommand) extract(ctx context.Context, said *transcript.Transcript, model *llm.Model, status *progress) ([]byte, error) {
	view, entries := graphcore.NewView(), said.Entries()
	view.Add(entries...)
	readings, err := agent.Extract(ctx, view, agent.ExtractOptions{
		Model: model, Progress: func(p agent.Progress) { status.set(p.String()) },
	})
	if err != nil {
		return nil, err
	}
	status.set("writing the record")
	export, err := roomfile.ExportView(view, append(entries[1:], readings...), roomfile.ExportOptions{Format: c.Format, Transcript: c.Transcript})
	return export.Data, err
}
