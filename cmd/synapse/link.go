package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
)

type linkCommand struct {
	dataFlags `embed:""`
	Team      bool `env:"-" help:"Print only the team link, which the server must be running for."`
}

// Run gives a script one link and nothing else. A person at a terminal gets both.
func (c linkCommand) Run(ctx context.Context) error {
	key, err := c.key()
	if err != nil {
		return err
	}
	if key == "" {
		return fmt.Errorf("%s has no server key: run `synapse serve` first, give its --data folder, or set %s", c.dir(), keyVariable)
	}
	address, err := c.read(addressFile)
	if err != nil {
		return err
	}
	operator := api.Client{Server: cmp.Or(address, defaultServer), Token: key}
	switch {
	case c.Team:
		link, err := startupLink(ctx, operator, operator.Server)
		if err != nil {
			return err
		}
		fmt.Println(link)
	case isTerminal(os.Stdout):
		printLinks(ctx, operator, operator.Server)
	default:
		fmt.Println(invite.KeyLink(operator.Server, key))
	}
	return nil
}

// greet is a server's start-up message. It shows links only to a terminal, so that no log holds one.
func (f dataFlags) greet(ctx context.Context, local api.Client, address string) error {
	fmt.Printf("Synapse is at %s\n", address)
	if isTerminal(os.Stdout) {
		printLinks(ctx, local, address)
	} else if _, err := startupLink(ctx, local, address); err == nil {
		fmt.Printf("Run `synapse link --team --data %q` for the team link, which creates rooms. Without --team it gives the operator's link.\n", f.dir())
	} else {
		fmt.Printf("Run `synapse link --data %q` for the operator's link, and `synapse team create NAME` for a team link, which creates rooms.\n", f.dir())
	}
	return nil
}

func printLinks(ctx context.Context, operator api.Client, address string) {
	if link, err := startupLink(ctx, operator, address); err == nil {
		fmt.Printf("Open this team link, and share it with your team. It creates rooms and reads the decision log:\n\n    %s\n\n", link)
	} else {
		fmt.Printf("There is no team link to show: %v\n\n", err)
	}
	fmt.Printf("The operator's link carries the server key, which opens every room, so keep it to yourself:\n\n    %s\n\n", invite.KeyLink(address, operator.Token))
}

// startupLink returns the team link that the server can show again, under the address that people use.
func startupLink(ctx context.Context, operator api.Client, address string) (string, error) {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	link, err := operator.StartupTeamLink(ctx)
	return invite.TeamLink{Server: address, Token: link.Token}.String(), err
}
