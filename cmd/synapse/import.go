package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/roomfile"
)

type importCommand struct {
	transcriptFlags `embed:""`
	teamFlags       `embed:""`
	Listed          bool `env:"-" help:"List the room, so that the team's log has its decisions."`
	JSON            bool `env:"-" help:"Print the room's id, tokens and links as JSON, in place of the owner's link."`
}

func (c *importCommand) Run(ctx context.Context) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	file, err := readInput(ctx, c.File)
	if err != nil {
		return err
	}
	options := c.options()
	status := startProgress("making the room")
	var room roomfile.Imported
	err = client.ImportInto(ctx, bytes.NewReader(file), &room, url.Values{
		"name": {options.Name}, "title": {options.Title}, "language": {options.Language},
		"channel": {options.Channel}, "dates": {options.Dates},
		"join": options.Join, "speaker": options.Speakers, "not-speaker": options.NotSpeakers,
		"listed": {strconv.FormatBool(c.Listed)},
	})
	status.stop()
	if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Status == http.StatusUnprocessableEntity {
		return aboutInput(c.File, err)
	} else if err != nil {
		return err
	}
	if room.Summary != nil {
		fmt.Fprint(os.Stderr, room.Summary)
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(room.RoomAccess)
	}
	if isTerminal(os.Stdout) {
		fmt.Fprintf(os.Stderr, "Made the room %q. This is the owner's link; invite others from the room.\n", room.Title)
	}
	_, err = fmt.Println(room.Links.Owner)
	return err
}
