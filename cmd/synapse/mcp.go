package main

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synapse-rooms/synapse/mcp"
)

// mcpCommand has no data folder and reads no SYNAPSE_KEY or SYNAPSE_TEAM, so that an
// assistant has only the links that someone chose for it.
type mcpCommand struct {
	Links []string `arg:"" optional:"" name:"link" env:"SYNAPSE_LINK" help:"A team link, rooms' links, or both, each in quotes. Other users of this machine can read arguments, but not the variable, in which commas part them."`
	Name  string   `env:"SYNAPSE_ASSISTANT_NAME" help:"What rooms call the assistant. They show it with \"(assistant)\" after it."`
}

func (c mcpCommand) Run(ctx context.Context) error {
	server, err := mcp.NewServer(mcp.Options{Links: c.Links, Name: c.Name, Version: version()})
	if err != nil {
		return err
	}
	return server.Run(ctx, &sdk.StdioTransport{})
}
