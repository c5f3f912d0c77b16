package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pkg/browser"
	"go.uber.org/zap/zapcore"

	"github.com/synapse-rooms/synapse/adr"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
)

type demoCommand struct {
	Listen     string        `default:"127.0.0.1:0" placeholder:"ADDR" env:"-" help:"Address to listen on (default: a free port on this machine)."`
	Pace       time.Duration `default:"2s" help:"Time between messages."`
	Wait       time.Duration `default:"20s" help:"Longest wait for someone to join before the debate starts."`
	AnswerWait time.Duration `default:"1m" help:"Longest wait for those who have joined to sign off."`
	Language   string        `default:"en" enum:"en,es" env:"-" help:"Language of the debate: one of ${enum}."`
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
		if err := c.play(ctx, client, filepath.Join(server.Data, "decisions")); !errors.Is(err, context.Canceled) {
			return err
		}
		return nil
	})
}

func (c demoCommand) play(ctx context.Context, client api.Client, folder string) error {
	script := demoScripts[c.Language]
	access, err := client.CreateRoom(ctx, script.title, c.Language)
	if err != nil {
		return err
	}
	if err := client.SetListed(ctx, access.ID, true); err != nil {
		return err
	}
	cast, err := newDemoCast(ctx, api.Client{Server: client.Server, Token: access.Tokens.Edit}, access.ID, script.debate, c.Pace)
	defer cast.close()
	if err != nil {
		return err
	}

	fmt.Printf("A made-up team goes from a question to an ADR in this room. Join, and you are one of its deciders:\n\n    %s\n\nCtrl-C ends the demo and deletes the room.\n", access.Links.Owner)
	if !c.NoBrowser && isTerminal(os.Stdout) {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		// Some openers last as long as the browser. If there is none, the link is printed.
		go browser.OpenURL(access.Links.Owner) //nolint:errcheck // see above
	}
	cast.await(ctx, c.Wait, func(v *graphcore.View) bool { return len(cast.visitors(v)) > 0 })

	err = (&demoPlay{demoCast: cast, script: script, answerWait: c.AnswerWait}).run(ctx)
	if refusal, refused := errors.AsType[*graphcore.Refusal](err); refused {
		fmt.Printf("The debate is over early, since the room has left the script: %s. The room stays open.\n", refusal)
		return nil
	} else if err != nil {
		return err
	}
	return showDemoOutcome(ctx, client, access, folder)
}

// showDemoOutcome writes the ADR as `synapse export` does, prints it, and says where else the decision now is.
func showDemoOutcome(ctx context.Context, client api.Client, access api.RoomAccess, folder string) error {
	export, err := client.Export(ctx, access.ID, url.Values{"format": {formatMADR}})
	if err != nil {
		return err
	}
	written, err := adr.Update(folder, export, adr.Options{AcceptedOnly: true})
	if err != nil {
		return err
	}
	for _, path := range written.Paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		fmt.Printf("\n%s:\n\n%s", filepath.Base(path), text)
	}
	team, err := client.CreateTeamLink(ctx, "Demo")
	if err != nil {
		return err
	}
	fmt.Printf(`
The debate is over and the room is closed. Its ADR is above. To keep it, while the demo runs:

    synapse export '%s' -f madr -o docs/decisions

The decision is in the team's log, where you can also start a room of your own:

    %s
`, access.Links.View, strings.Replace(team.Link, "/#", "/log#", 1))
	return nil
}
