package main

import (
	"context"
	"io"
	"os"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/agent"
)

type agentCommand struct {
	serverFlags `embed:""`
	agentFlags  `embed:""`
	logFlags    `embed:""`

	ExitWithStdin bool `hidden:"" help:"Stop when standard input closes, as it does when the parent process dies."`
}

func (c *agentCommand) Run(ctx context.Context) error {
	server, err := c.client()
	if err != nil {
		return err
	}
	model, err := c.model()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if c.ExitWithStdin {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin) // an error ends the input too
			stop()
		}()
	}
	logger := c.logger().Named("agent")
	if model == nil {
		logger.Info("reading with the built-in extractor; set GROQ_API_KEY or --llm-url to add a model")
	} else {
		logger.Info("reading with a model", zap.String("provider", model.Provider()), zap.String("model", model.Name()))
	}
	return agent.Run(ctx, agent.Config{Server: server, Model: model, Quiet: c.BatchQuiet, LongestWait: c.BatchWait, LookQuiet: c.LookQuiet, Logger: logger})
}
