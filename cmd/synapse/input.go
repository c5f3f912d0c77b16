package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/transcript"
)

// standardStream, given for a file, means standard input or output.
const standardStream = "-"

// transcriptFlags are shared by the commands that read a transcript.
type transcriptFlags struct {
	File       string   `arg:"" optional:"" default:"-" env:"-" help:"\"Name: text\", captions, a Word transcript, a chat's export, log or copied text, a GitHub thread, mbox or CSV. Standard input if absent or -."`
	Title      string   `help:"The room's title (default: the file's heading, or its name)."`
	Language   string   `placeholder:"en|es" help:"The conversation's language (default: detected)."`
	Channel    string   `placeholder:"NAME" help:"The channel to read from a Slack or Telegram export."`
	Dates      string   `placeholder:"dmy|mdy" help:"Whether 01/02/2024 has the day or the month first, where the file leaves it open."`
	Join       []string `sep:"none" placeholder:"NAME=OTHER" env:"-" help:"Give NAME's messages to OTHER, who may be a new name. May be repeated."`
	NotSpeaker []string `sep:"none" placeholder:"NAME" env:"-" help:"Read NAME's lines as part of the message above them. May be repeated."`
	Speaker    []string `sep:"none" placeholder:"NAME" env:"-" help:"Take NAME for a speaker, though it looks like a label. May be repeated."`
}

func (f transcriptFlags) options() transcript.Options {
	return transcript.Options{
		Name: filepath.Base(f.File), Title: f.Title, Language: f.Language, Channel: f.Channel, Dates: f.Dates,
		Join: f.Join, Speakers: f.Speaker, NotSpeakers: f.NotSpeaker,
	}
}

// readInput reads a whole file, or standard input.
func readInput(ctx context.Context, path string) ([]byte, error) {
	return untilInterrupted(ctx, func() ([]byte, error) {
		file := os.Stdin
		if path != standardStream {
			var err error
			if file, err = os.Open(path); err != nil {
				return nil, err
			}
			defer file.Close()
		} else if isTerminal(file) {
			return nil, errors.New("give a file, or send one to standard input")
		}
		data, err := io.ReadAll(io.LimitReader(file, transcript.MaxBytes+1))
		if len(data) > transcript.MaxBytes {
			return nil, aboutInput(path, transcript.ErrTooLarge)
		}
		return data, err
	})
}

// aboutInput names the file in an error, and the flag that makes a choice.
func aboutInput(path string, err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	name := path
	if path == standardStream {
		name = "standard input"
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Code == api.CodeChoose {
		if problem.Option == transcript.OptionSpeaker {
			return fmt.Errorf("%s: %w; or give --speaker or --not-speaker with that name", name, err)
		}
		return fmt.Errorf("%s: %w: give --%s with one of %s", name, err, problem.Option, strings.Join(problem.Choices, ", "))
	}
	return fmt.Errorf("%s: %w", name, err)
}

// untilInterrupted gives up on work that cannot watch ctx itself. The work goes
// on until the process ends, so it must change nothing outside the process.
func untilInterrupted[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
