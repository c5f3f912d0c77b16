package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/synapse-rooms/synapse/adr"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore/record"
)

type decisionsCommand struct {
	Words        []string `arg:"" optional:"" env:"-" help:"Words to look for in a decision's wording, context and options."`
	Status       string   `env:"-" help:"Only those that are proposed, accepted or superseded."`
	Person       string   `placeholder:"NAME" env:"-" help:"Only those that this person proposed or decides, or the actions that they own."`
	From         string   `placeholder:"YYYY-MM-DD" env:"-" help:"Only from this day on."`
	To           string   `placeholder:"YYYY-MM-DD" env:"-" help:"Only up to this day."`
	Actions      bool     `env:"-" help:"List the open actions instead."`
	JSON         bool     `env:"-" help:"Print JSON, as the API gives it."`
	Output       string   `short:"o" placeholder:"FOLDER" env:"-" help:"Write the decisions to a folder of ADRs, with an index."`
	Force        bool     `env:"-" help:"Replace files in the folder that someone has edited."`
	AcceptedOnly bool     `env:"-" help:"Add to the folder only the decisions that people have accepted."`
	teamFlags    `embed:""`
}

func (c *decisionsCommand) Run(ctx context.Context) error {
	switch {
	case c.Output != "" && (c.Actions || c.JSON || c.Output == standardStream):
		return errors.New("--output is a folder for decisions, and does not go with --actions or --json")
	case c.Output == "" && (c.Force || c.AcceptedOnly):
		return errors.New("--force and --accepted-only are for a folder, as in --output docs/decisions")
	case c.Actions && c.Status != "":
		return errors.New("--status is for decisions: --actions lists only those that are open")
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	query := url.Values{"q": {strings.Join(c.Words, " ")}, "status": {c.Status}, "person": {c.Person}, "from": {c.From}, "to": {c.To}}
	if c.Output != "" {
		return c.writeFolder(ctx, client, query)
	}
	if c.Actions {
		return list(ctx, query, "actions", c.JSON, printAction, func() ([]api.Action, api.Page, error) {
			page, err := client.Actions(ctx, query)
			return page.Actions, page.Page, err
		})
	}
	printOne := func(w io.Writer, d api.Decision) { printDecision(w, client.Server, d) }
	return list(ctx, query, "decisions", c.JSON, printOne, func() ([]api.Decision, api.Page, error) {
		page, err := client.Decisions(ctx, query)
		return page.Decisions, page.Page, err
	})
}

func (c *decisionsCommand) writeFolder(ctx context.Context, client api.Client, query url.Values) error {
	status := startProgress("writing the decisions")
	// A server that has just started is still reading its rooms, and refuses the export until it has.
	_, _, err := firstPage(ctx, func() ([]api.Decision, api.Page, error) {
		page, err := client.Decisions(ctx, query)
		return nil, page.Page, err
	})
	var export []byte
	if err == nil {
		export, err = client.DecisionFiles(ctx, query)
	}
	if status.stop(); err != nil {
		return err
	}
	return updateFolder(c.Output, export, adr.Options{
		AcceptedOnly: c.AcceptedOnly, Force: c.Force, Server: client.Server, Index: true,
		WholeLog: len(c.Words) == 0 && c.Status+c.Person+c.From+c.To == "",
	})
}

// firstPage asks again for as long as the number of unread rooms goes down. Each answer waits for them.
func firstPage[T any](ctx context.Context, fetch func() ([]T, api.Page, error)) ([]T, api.Page, error) {
	for before := -1; ; {
		lines, page, err := fetch()
		if err != nil || page.Unread == 0 || page.Unread == before || ctx.Err() != nil {
			return lines, page, err
		}
		before = page.Unread
	}
}

// list prints all the pages that fetch gives for a query, whose page it sets.
func list[T any](ctx context.Context, query url.Values, what string, asJSON bool, printOne func(io.Writer, T), fetch func() ([]T, api.Page, error)) error {
	query.Set("limit", "200")
	all, page, err := firstPage(ctx, fetch)
	for err == nil && page.Next != "" {
		var more []T
		query.Set("page", page.Next)
		more, page, err = fetch()
		all = append(all, more...)
	}
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	if asJSON {
		_ = json.NewEncoder(out).Encode(map[string][]T{what: all}) // Flush returns any error.
	} else if len(all) == 0 {
		fmt.Fprintf(os.Stderr, "The log has no such %s.\n", what)
	} else {
		for _, line := range all {
			printOne(out, line)
		}
	}
	if err := out.Flush(); err != nil || page.Unread == 0 {
		return err
	}
	return fmt.Errorf("the list may lack some %s, since the server cannot read %d of the rooms: see its log", what, page.Unread)
}

func printDecision(w io.Writer, server string, d api.Decision) {
	people := "proposed by " + d.ProposedBy
	if d.Assistant {
		people = "proposed by an assistant, from the words of " + d.ProposedBy
	} else if len(d.Deciders) > 0 {
		people = "deciders: " + strings.Join(d.Deciders, ", ")
	}
	if len(d.Awaited) > 0 {
		people += " · waiting for " + strings.Join(d.Awaited, ", ")
	}
	fmt.Fprintf(w, "%s  %-10s  %s\n    %s\n    %s\n", day(d.Date), record.Plain(d.Status), record.Plain(d.Name), record.Plain(d.RoomTitle+" · "+people), record.Plain(server+d.Path))
}

func printAction(w io.Writer, a api.Action) {
	details := a.RoomTitle + " · " + cmp.Or(a.Owner, "no owner")
	if a.Assistant {
		details += " · proposed by an assistant"
	}
	if a.Due != "" {
		details += " · due " + a.Due
	}
	fmt.Fprintf(w, "%s  %s\n    %s\n", day(a.Date), record.Plain(a.Text), record.Plain(details))
}

func day(unixMs int64) string {
	if unixMs == 0 {
		return "no date   "
	}
	return time.UnixMilli(unixMs).UTC().Format(time.DateOnly)
}
