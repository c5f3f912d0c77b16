package main

import (
	"os"

	"github.com/synapse-rooms/synapse/syncd/job"
)

// jobCommand is the child process that does whole-document work.
type jobCommand struct{}

func (jobCommand) Run() error { return job.Serve(os.Stdin, os.Stdout) }
