package main

import (
	"errors"
	"net/http"
	"os"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/job"
	"github.com/synapse-rooms/synapse/transcript"
)

// jobCommand is the child process that does whole-document work.
type jobCommand struct{}

func (jobCommand) Run() error { return job.Serve(os.Stdin, os.Stdout, readTranscript) }

// readTranscript gives an ambiguous file's error in the form of the HTTP API's.
func readTranscript(file []byte, options job.ImportOptions) (graphcore.Room, []graphcore.Entry, error) {
	t, err := transcript.Read(file, transcript.Options(options))
	if choice, ok := errors.AsType[*transcript.ChoiceError](err); ok {
		err = &api.Problem{
			Status: http.StatusUnprocessableEntity, Message: choice.Cause,
			Code: api.CodeChoose, Option: choice.Option, Choices: choice.Choices,
		}
	}
	if err != nil {
		return graphcore.Room{}, nil, err
	}
	return t.Room(), t.Entries()[1:], nil
}
