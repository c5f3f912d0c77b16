package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/webclient"
)

type serveCommand struct {
	listenFlags  `embed:""`
	PublicURL    string   `placeholder:"URL" help:"The address that people use, for links, where a proxy does not pass it on."`
	Origin       []string `placeholder:"HOST" help:"Also accept browsers from these origins, such as app.example.com or *.example.com."`
	NoAgent      bool     `help:"Do not run an agent."`
	webhookFlags `embed:""`
	nodeFlags    `embed:""`
	agentFlags   `embed:""`
	logFlags     `embed:""`
}

func (c *serveCommand) Run(ctx context.Context) error {
	paceCollector()
	return c.serve(ctx, c.greet)
}

// serve runs the server until ctx ends. Beside it, it runs ready with a client
// that holds the key, and the address that people use.
func (c *serveCommand) serve(ctx context.Context, ready func(ctx context.Context, local api.Client, address string) error) (err error) {
	logger := c.logger()
	// A mistake in these would otherwise show only as an agent that keeps stopping.
	if _, err := c.model(); err != nil {
		return err
	}
	// A cluster would keep a weak key, so it is refused before the store is opened.
	if err := c.checkKey(); err != nil {
		return err
	}
	listeners, err := c.listen()
	if err != nil {
		return err
	}
	defer listeners.close()
	store, err := c.open(ctx, logger)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	key, err := c.serverKey(ctx, store)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	address := cmp.Or(strings.TrimSuffix(c.PublicURL, "/"), listeners.public)
	server, err := syncd.New(ctx, syncd.Config{
		Store: store, Key: key, Web: webclient.Handler(), JobCommand: []string{self, "job"},
		PublicURL: c.PublicURL, Origins: c.Origin, Logger: logger,
		Webhooks: c.Webhook, WebhookSecret: c.WebhookSecret, WebhookAddress: address,
	})
	if err != nil {
		return err
	}
	defer server.Close()
	if err := c.write(addressFile, address); err != nil {
		return err
	}

	// The agent stops before the server does, so that its last readings are saved.
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(serving, listeners.all...) })
	group.Go(func() error {
		defer stopServing()
		if !c.NoAgent {
			supervisor{
				agent: server.NewOwnAgent(), environment: c.environ(), checkInterval: checkInterval, logger: logger,
				command: []string{self, "agent", "--server", listeners.local, "--exit-with-stdin", "--log-level", c.LogLevel.String()},
			}.run(ctx)
		}
		<-ctx.Done()
		return nil
	})
	group.Go(func() error { return ready(ctx, api.Client{Server: listeners.local, Token: key}, address) })
	return group.Wait()
}
