// Command synapse is the sync server, the agent and the tools around them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// commands lists the subcommands. Each has a file of its own, with a Run method
// that may take a context.Context.
type commands struct {
	Demo          demoCommand          `cmd:"" help:"Watch a made-up team go from a question to an ADR, and sign off with them."`
	Serve         serveCommand         `cmd:"" help:"Run the server, the web client and an agent."`
	Agent         agentCommand         `cmd:"" help:"Run an agent alone, for a server anywhere."`
	Extract       extractCommand       `cmd:"" help:"Write the record of a transcript, with no server."`
	Import        importCommand        `cmd:"" help:"Make a room of a transcript or a saved room, and print its link."`
	Export        exportCommand        `cmd:"" help:"Write the record of a room, or of a saved .automerge file."`
	Decisions     decisionsCommand     `cmd:"" help:"List or search the team's decisions or open actions, or write them all as a folder of ADRs."`
	Verify        verifyCommand        `cmd:"" help:"Check the signatures in a saved .automerge file, with no server."`
	Eval          evalCommand          `cmd:"" help:"Score a graph against labelled debates."`
	Link          linkCommand          `cmd:"" help:"Print the team link, and the operator's link, which carries the server key."`
	Team          teamCommand          `cmd:"" help:"Make, list and revoke team links, which create rooms and read the decision log."`
	MCP           mcpCommand           `cmd:"" name:"mcp" help:"Let an assistant search decisions and take part in rooms, over the Model Context Protocol."`
	Token         tokenCommand         `cmd:"" help:"Make, list and revoke app tokens, with which stock clients sync plain documents."`
	WebhookSecret webhookSecretCommand `cmd:"" help:"Print the secret with which a receiver checks this server's webhooks."`
	Check         checkCommand         `cmd:"" help:"Drive a deployment end to end and report latency."`
	Backup        backupCommand        `cmd:"" help:"Copy everything that a running server holds to one verified file."`
	Restore       restoreCommand       `cmd:"" help:"Add a backup to a data folder or a cluster, once its checksum holds."`
	Version       kong.VersionFlag     `help:"Print the version and exit." env:"-"`

	Job jobCommand `cmd:"" hidden:""`
}

// exitInterrupted is what shells report for a program that Ctrl-C stopped.
const exitInterrupted = 130

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	err := run(ctx, os.Args[1:])
	switch {
	case err == nil:
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "synapse: interrupted")
		os.Exit(exitInterrupted)
	default:
		fmt.Fprintln(os.Stderr, "synapse:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	parser := kong.Must(&commands{},
		kong.Name("synapse"),
		kong.Description("Argue a decision in a chat room, watch its graph grow, and keep the record."),
		kong.DefaultEnvars("SYNAPSE"),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Vars{"version": version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see synapse --help)", err)
	}
	return command.Run()
}
