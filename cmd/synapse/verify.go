package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/dustin/go-humanize/english"

	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/job"
)

type verifyCommand struct {
	File string `arg:"" env:"-" help:"A saved .automerge file, or - for standard input."`
}

func (c verifyCommand) Run(ctx context.Context) error {
	file, err := readInput(ctx, c.File)
	if err != nil {
		return err
	}
	if !roomfile.IsSaved(file) {
		return aboutInput(c.File, errors.New("this is not a saved room: make one with synapse export --format automerge"))
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	report, err := job.Runner{Command: []string{self, "job"}}.Verify(ctx, file)
	if err != nil {
		return aboutInput(c.File, err)
	}
	fmt.Printf("Every signature holds, for the room that was made as %s.\n", report.FirstID)
	for _, author := range report.Authors {
		state := "unverified"
		if author.Verified {
			state = "signed"
		}
		fmt.Printf("%-10s  %q (%q): %s\n", state, author.Name, author.ID, english.Plural(author.Entries, "entry", "entries"))
	}
	if report.Stubs > 0 {
		fmt.Printf("Redacted: %s. That left %s, which no signature vouches for.\n",
			english.Plural(report.Redacted, "message", ""), english.Plural(report.Stubs, "stub", ""))
	}
	return nil
}
