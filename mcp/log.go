package mcp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"strconv"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
)

// This file has the tools that read the team's decision log.

const defaultResults = 20

type search struct {
	Query  string `json:"query,omitempty" jsonschema:"Words to find, in any order, in English or Spanish."`
	Person string `json:"person,omitempty" jsonschema:"Words of a person's name."`
	From   string `json:"from,omitempty" jsonschema:"The first day, as YYYY-MM-DD."`
	To     string `json:"to,omitempty" jsonschema:"The last day, as YYYY-MM-DD."`
	Room   string `json:"room,omitempty" jsonschema:"A room's id."`
	Limit  int    `json:"limit,omitempty" jsonschema:"How many results a page has. The default is 20."`
	Page   string `json:"page,omitempty" jsonschema:"The value of next in the page before."`
}

type decisionSearch struct {
	search
	Status string `json:"status,omitempty" jsonschema:"One of proposed, accepted and superseded."`
}

func (s search) values(status string) url.Values {
	query := url.Values{
		"q": {s.Query}, "person": {s.Person}, "from": {s.From}, "to": {s.To}, "room": {s.Room},
		"limit": {strconv.Itoa(cmp.Or(s.Limit, defaultResults))}, "page": {s.Page}, "status": {status},
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return query
}

type foundDecisions struct {
	Decisions []api.Decision `json:"decisions"`
	api.Page
	Server string `json:"server" jsonschema:"With a decision's path after it, this is an address to give to people."`
}

func (t *tools) searchDecisions(ctx context.Context, in decisionSearch) (foundDecisions, error) {
	team, err := t.teamClient()
	if err != nil {
		return foundDecisions{}, err
	}
	page, err := team.Decisions(ctx, in.values(in.Status))
	return foundDecisions{page.Decisions, page.Page, team.Server}, err
}

func (t *tools) searchActions(ctx context.Context, in search) (api.Actions, error) {
	team, err := t.teamClient()
	if err != nil {
		return api.Actions{}, err
	}
	return team.Actions(ctx, in.values(""))
}

type decisionName struct {
	Room string `json:"room" jsonschema:"The id of the decision's room."`
	ID   string `json:"id" jsonschema:"The decision's id, from search_decisions or read_room."`
}

func (t *tools) readDecision(ctx context.Context, in decisionName) (api.DecisionRecord, error) {
	room, err := docid.Parse(in.Room)
	if err != nil || in.ID == "" {
		return api.DecisionRecord{}, errors.New(`"room" and "id" must be ids, as search_decisions gives them`)
	}
	if link, known := t.find(string(room)); known {
		return link.client.DecisionRecord(ctx, room, in.ID)
	}
	team, err := t.teamClient()
	if err != nil {
		return api.DecisionRecord{}, err
	}
	return team.DecisionRecord(ctx, room, in.ID)
}
