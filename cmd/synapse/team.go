package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
)

// teamFlags are shared by the commands for which a team link will do in place of the server key.
type teamFlags struct {
	Team        string `placeholder:"LINK" help:"A team link, to use in place of the server key. Other users of this machine can read a flag, but not the variable."`
	serverFlags `embed:""`
}

// client holds the team link if one was given, and then never the key.
func (f teamFlags) client() (api.Client, error) {
	if f.Team == "" {
		client, err := f.serverFlags.client()
		if errors.Is(err, errNoKey) {
			err = fmt.Errorf("%w. A team link will do too: set SYNAPSE_TEAM to it", err)
		}
		return client, err
	}
	link, err := invite.ParseTeamLink(f.Team)
	if err != nil {
		return api.Client{}, err
	}
	if f.Server != "" && !sameServer(f.Server, link.Server) {
		return api.Client{}, fmt.Errorf("the team link is for %s: leave out --server, or --team and SYNAPSE_TEAM", link.Server)
	}
	return api.Client{Server: link.Server, Token: link.Token}, nil
}

type teamCommand struct {
	serverFlags `embed:""`
	Create      teamCreate `cmd:"" help:"Make a team link and print it, once."`
	List        teamList   `cmd:"" help:"List the team links that work."`
	Revoke      teamRevoke `cmd:"" help:"Revoke a team link. The rooms that it made stay."`
}

type teamCreate struct {
	Name string `arg:"" env:"-" help:"Whom the link is for."`
}

func (c teamCreate) Run(ctx context.Context, team *teamCommand) error {
	client, err := team.client()
	if err != nil {
		return err
	}
	made, err := client.CreateTeamLink(ctx, c.Name)
	if err != nil {
		return err
	}
	if isTerminal(os.Stdout) {
		fmt.Fprintf(os.Stderr, "This link creates rooms and reads the decision log. It cannot be shown again; `synapse team revoke %s` ends it.\n", made.ID)
	}
	_, err = fmt.Println(made.Link)
	return err
}

type teamList struct{}

func (teamList) Run(ctx context.Context, team *teamCommand) error {
	client, err := team.client()
	if err != nil {
		return err
	}
	links, err := client.TeamLinks(ctx)
	for _, link := range links {
		printTokenLine(link.ID, link.CreatedAt, link.Name)
	}
	return err
}

type teamRevoke struct {
	ID string `arg:"" env:"-" help:"The id that list shows, or the link itself."`
}

func (c teamRevoke) Run(ctx context.Context, team *teamCommand) error {
	client, err := team.client()
	if err != nil {
		return err
	}
	// A token reads team.ID.SECRET, and only the id may go into an address.
	id := c.ID
	if at := strings.LastIndex(id, "team."); at >= 0 {
		id, _, _ = strings.Cut(id[at+len("team."):], ".")
	}
	return client.RevokeTeamLink(ctx, id)
}
