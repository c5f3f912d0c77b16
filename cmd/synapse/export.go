package main

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/job"
)

type exportCommand struct {
	Link        string   `arg:"" env:"-" help:"Any of a room's links, in quotes; or a saved .automerge file; or - to read either from standard input."`
	At          []string `placeholder:"HEAD" env:"-" help:"Give the room as it was at these heads, which each record lists."`
	recordFlags `embed:""`
}

func (c *exportCommand) Run(ctx context.Context) error {
	if err := c.checkOutput(c.Link); err != nil {
		return err
	}
	source := []byte(c.Link)
	if !isLink(source) {
		var err error
		if source, err = readInput(ctx, c.Link); err != nil {
			return err
		}
	}
	from := c.fromFile
	if isLink(source) {
		from = c.fromServer
	}
	status := startProgress("writing the record")
	export, err := from(ctx, source, roomfile.ExportOptions{
		Format: c.Format, Transcript: c.Transcript, At: strings.Fields(strings.Join(c.At, " ")),
	})
	if status.stop(); err != nil {
		return err
	}
	roomAddress := ""
	if link, err := invite.ParseLink(string(source)); err == nil && isLink(source) {
		roomAddress, _, _ = strings.Cut(link.String(), "#")
	}
	return c.write(export, roomAddress)
}

// isLink also holds for a link that lacks its scheme, so that an error about a
// missing file never repeats a token.
func isLink(source []byte) bool {
	start := strings.TrimSpace(string(source[:min(len(source), 1000)]))
	return !roomfile.IsSaved(source) && !strings.Contains(start, " ") && (strings.Contains(start, "://") || strings.Contains(start, "#token=") || strings.Contains(start, "#team="))
}

func (c *exportCommand) fromServer(ctx context.Context, text []byte, options roomfile.ExportOptions) ([]byte, error) {
	if _, err := invite.ParseTeamLink(string(text)); err == nil {
		return nil, errors.New("a team link opens no room: give a room's link, or export the team's log with `synapse decisions --team LINK -o FOLDER`")
	}
	link, err := invite.ParseLink(string(text))
	if err != nil {
		return nil, err
	}
	return api.Client{Server: link.Server, Token: link.Token}.Export(ctx, link.Room, url.Values{
		"format": {options.Format}, "transcript": {strconv.FormatBool(options.Transcript)}, "at": {strings.Join(options.At, ",")},
	})
}

func (c *exportCommand) fromFile(ctx context.Context, file []byte, options roomfile.ExportOptions) ([]byte, error) {
	if !roomfile.IsSaved(file) {
		return nil, aboutInput(c.Link, errors.New("this is not a saved room: for a transcript, use synapse extract"))
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	export, err := job.Runner{Command: []string{self, "job"}}.ExportSaved(ctx, file, options)
	if err != nil {
		return nil, aboutInput(c.Link, err)
	}
	return export.Data, nil
}
