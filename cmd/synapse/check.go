package main

import (
	"context"
	"errors"
	"os"

	"github.com/synapse-rooms/synapse/api/probe"
)

type checkCommand struct {
	serverFlags `embed:""`
	Messages    int  `default:"20" help:"How many messages to time."`
	NeedAgent   bool `help:"Fail if no agent reads the room."`
}

func (c checkCommand) Run(ctx context.Context) error {
	if c.Messages < 1 {
		return errors.New("--messages must be at least 1")
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	return probe.Run(ctx, client, probe.Options{Messages: c.Messages, NeedAgent: c.NeedAgent}, os.Stdout)
}
