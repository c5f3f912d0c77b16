package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/synapse-rooms/synapse/syncd/catalog"
)

type tokenCommand struct {
	serverFlags `embed:""`
	Create      tokenCreate `cmd:"" help:"Make an app token and print it, once."`
	List        tokenList   `cmd:"" help:"List the app tokens."`
	Revoke      tokenRevoke `cmd:"" help:"Revoke an app token and close its sockets."`
}

func (c *tokenCommand) call(ctx context.Context, method, path string, in, out any) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	return client.Call(ctx, method, "/api/tokens"+path, in, out)
}

type tokenCreate struct {
	Name string `arg:"" help:"What the token is for."`
}

func (c tokenCreate) Run(ctx context.Context, tokens *tokenCommand) error {
	var made catalog.AppToken
	if err := tokens.call(ctx, http.MethodPost, "", c, &made); err != nil {
		return err
	}
	fmt.Println(made.Token)
	return nil
}

type tokenList struct{}

func (tokenList) Run(ctx context.Context, tokens *tokenCommand) error {
	var list struct{ Tokens []catalog.AppToken }
	if err := tokens.call(ctx, http.MethodGet, "", nil, &list); err != nil {
		return err
	}
	for _, token := range list.Tokens {
		printTokenLine(token.ID, token.CreatedAt, token.Name)
	}
	return nil
}

// printTokenLine lists an app token or a team link. createdAt is in Unix milliseconds.
func printTokenLine(id string, createdAt int64, name string) {
	fmt.Printf("%s  %s  %q\n", id, time.UnixMilli(createdAt).UTC().Format(time.DateOnly), name)
}

type tokenRevoke struct {
	ID string `arg:"" help:"The id that list shows."`
}

func (c tokenRevoke) Run(ctx context.Context, tokens *tokenCommand) error {
	return tokens.call(ctx, http.MethodDelete, "/"+url.PathEscape(c.ID), nil, nil)
}
