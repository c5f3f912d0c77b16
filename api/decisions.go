package api

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// Decision is one line of the team's decision log.
type Decision struct {
	Room docid.ID `json:"room"`
	ID   string   `json:"id"`
	Name string   `json:"name"`
	// Status is "proposed", "accepted" or "superseded".
	Status string `json:"status"`
	// Date is when it was accepted, or else proposed, in Unix milliseconds. Zero means unknown.
	Date int64 `json:"date"`
	// Deciders are those who were asked to sign it off, or else those who accepted it.
	Deciders   []string `json:"deciders"`
	ProposedBy string   `json:"proposedBy"`
	// Assistant is true if an assistant proposed it from ProposedBy's words, and no person has ruled on it.
	Assistant bool `json:"assistant,omitempty"`
	// Awaited are the deciders who have still to answer, by the day Due if one was set.
	Awaited   []string `json:"awaited,omitempty"`
	Due       string   `json:"due,omitempty"`
	RoomTitle string   `json:"roomTitle"`
	Listed    bool     `json:"listed"`
	// Context is what people wrote as its context, or else the question that it settles.
	Context string   `json:"context,omitempty"`
	Options []string `json:"options,omitempty"`
	// Path is its permanent address on the server.
	Path string `json:"path"`
}

// Action is a task that nobody has ticked off.
type Action struct {
	Room  docid.ID `json:"room"`
	ID    string   `json:"id"`
	Text  string   `json:"text"`
	Owner string   `json:"owner,omitempty"`
	Due   string   `json:"due,omitempty"`
	// Assistant is as for a decision.
	Assistant bool `json:"assistant,omitempty"`
	// Date is when it was taken on, in Unix milliseconds. Zero means unknown.
	Date      int64  `json:"date"`
	RoomTitle string `json:"roomTitle"`
	Listed    bool   `json:"listed"`
}

// Page says where one page of the log stands among all that match.
type Page struct {
	Total int `json:"total"`
	// Next is the query's "page" for the next page. It is empty on the last.
	Next string `json:"next,omitempty"`
	// Unread counts the rooms that the log has still to read, so the answer may lack theirs.
	Unread int `json:"unread,omitempty"`
}

// Decisions answers GET /api/decisions.
type Decisions struct {
	Decisions []Decision `json:"decisions"`
	Page
}

// Actions answers GET /api/actions.
type Actions struct {
	Actions []Action `json:"actions"`
	Page
}

// Relation is how a decision bears on one in another room.
type Relation string

// The first three relations come from a decision's own room, and the last two from the other room.
const (
	Cites        Relation = "cites"
	Supersedes   Relation = "supersedes"
	SupersededBy Relation = "superseded-by"
	CitedBy      Relation = "cited-by"
	// SuccessorClaimed is a claim to supersede that no editor of the decision's own room has agreed to.
	SuccessorClaimed Relation = "successor-claimed"
)

// Reference points from the decision Item to one in another room. Name, RoomTitle
// and Status are empty unless the caller may see that one.
type Reference struct {
	Item      string   `json:"item"`
	Relation  Relation `json:"relation"`
	Room      docid.ID `json:"room"`
	ID        string   `json:"id"`
	Path      string   `json:"path"`
	Name      string   `json:"name,omitempty"`
	RoomTitle string   `json:"roomTitle,omitempty"`
	Status    string   `json:"status,omitempty"`
}

// References answers GET /api/decisions/{room}.
type References struct {
	Links []Reference `json:"links"`
}

// DecisionRecord answers GET /api/decisions/{room}/{id}.
type DecisionRecord struct {
	Decision
	// Markdown holds quotes, and never a message as such.
	Markdown string `json:"markdown"`
	References
}

// Decisions returns one page of the log. The query takes q, like, status, person,
// from, to, room, limit and page. It needs a team link or the server key.
func (c Client) Decisions(ctx context.Context, query url.Values) (Decisions, error) {
	var page Decisions
	err := c.Call(ctx, http.MethodGet, "/api/decisions?"+query.Encode(), nil, &page)
	return page, err
}

// Actions returns one page of the open actions. The query is that of Decisions, without like and status.
func (c Client) Actions(ctx context.Context, query url.Values) (Actions, error) {
	var page Actions
	err := c.Call(ctx, http.MethodGet, "/api/actions?"+query.Encode(), nil, &page)
	return page, err
}

// DecisionFiles returns a zip file with a madr file for every decision that matches the query.
func (c Client) DecisionFiles(ctx context.Context, query url.Values) ([]byte, error) {
	body, err := c.Stream(ctx, http.MethodGet, "/api/decisions?format=madr&"+query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

// DecisionRecord returns one decision's record. A token of its room will do too.
func (c Client) DecisionRecord(ctx context.Context, room docid.ID, id string) (DecisionRecord, error) {
	var record DecisionRecord
	err := c.Call(ctx, http.MethodGet, "/api/decisions/"+url.PathEscape(string(room))+"/"+url.PathEscape(id), nil, &record)
	return record, err
}
