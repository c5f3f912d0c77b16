package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/pkg/browser"
	"go.uber.org/zap/zapcore"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
)

type demoCommand struct {
	Listen     string        `default:"127.0.0.1:0" placeholder:"ADDR" env:"-" help:"Address to listen on (default: a free port on this machine)."`
	Pace       time.Duration `default:"2s" help:"Time between messages."`
	Wait       time.Duration `default:"20s" help:"Longest wait for someone to join before the debate starts."`
	NoBrowser  bool          `help:"Print the link, and do not open it."`
	agentFlags `embed:""`
}

// Run serves a temporary folder, so it works beside a real server and leaves nothing behind.
func (c demoCommand) Run(ctx context.Context) (err error) {
	server := serveCommand{agentFlags: c.agentFlags}
	server.Listen, server.LogLevel = c.Listen, zapcore.WarnLevel
	if server.Data, err = os.MkdirTemp("", "synapse-demo"); err != nil {
		return err
	}
	defer os.RemoveAll(server.Data)
	return server.serve(ctx, func(ctx context.Context, client api.Client, _ string) error {
		if err := c.play(ctx, client); !errors.Is(err, context.Canceled) {
			return err
		}
		return nil
	})
}

func (c demoCommand) play(ctx context.Context, client api.Client) error {
	debates, err := gold.Parse(gold.Demo)
	if err != nil {
		return err
	}
	debate := debates[0]
	access, err := client.CreateRoom(ctx, debate.Title, debate.Language)
	if err != nil {
		return err
	}
	players := peer.Connect(client, peer.Options{})
	defer players.Close()
	audience, arrived := context.WithTimeout(ctx, c.Wait)
	defer arrived()
	room, err := players.OpenRoom(ctx, access.ID, peer.RoomEvents{Ephemeral: func(sender string, _ []byte) {
		if !strings.HasPrefix(sender, wire.AgentPrefix) {
			arrived()
		}
	}})
	if err != nil {
		return err
	}

	fmt.Printf("A made-up debate plays out in this room. Join in, then close the room for its record:\n\n    %s\n\nCtrl-C ends the demo and deletes the room.\n", access.Links.Owner)
	if !c.NoBrowser && isTerminal(os.Stdout) {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		// Some openers last as long as the browser. If there is none, the link is printed.
		go browser.OpenURL(access.Links.Owner) //nolint:errcheck // see above
	}
	<-audience.Done()

	var clock int64
	introduced := map[string]bool{}
	for _, turn := range debate.Turns {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(c.Pace):
		}
		var entries []graphcore.Entry
		author := "demo-" + turn.Speaker
		if !introduced[author] {
			introduced[author] = true
			entries = append(entries, graphcore.Member{Name: turn.Speaker}.Entry(author))
		}
		now := time.Now().UnixMilli()
		clock = max(now, clock+1)
		if err := room.Post(append(entries, graphcore.Message{Author: author, Clock: clock, SentAt: now, Text: turn.Text}.Entry())...); err != nil {
			return err
		}
	}
	if err := room.Saved(ctx); err != nil {
		return err
	}
	fmt.Println("The debate is over; the room stays open.")
	return nil
}
