package api

import (
	"context"
	"net/http"
	"net/url"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// TeamLink is a link that creates rooms and reads the decision log.
type TeamLink struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// CreatedAt is in Unix milliseconds.
	CreatedAt int64 `json:"createdAt"`
	// A list has neither Token nor Link.
	Token string `json:"token,omitempty"`
	Link  string `json:"link,omitempty"`
}

// TeamLinks answers GET /api/team-links.
type TeamLinks struct {
	Links []TeamLink `json:"links"`
}

// Team answers GET /api/team.
type Team struct {
	// Role is "team" or "key".
	Role string `json:"role"`
	// Name is the team link's, and is empty for the key.
	Name string `json:"name"`
	// Announces is true if webhooks hear of listed rooms.
	Announces bool `json:"announces"`
}

const teamLinksPath = "/api/team-links"

// CreateTeamLink makes a team link, which cannot be shown again. It needs the server key.
func (c Client) CreateTeamLink(ctx context.Context, name string) (TeamLink, error) {
	var link TeamLink
	err := c.Call(ctx, http.MethodPost, teamLinksPath, map[string]string{"name": name}, &link)
	return link, err
}

// StartupTeamLink returns the team link that the server shows when it starts. It
// needs the server key.
func (c Client) StartupTeamLink(ctx context.Context) (TeamLink, error) {
	var link TeamLink
	err := c.Call(ctx, http.MethodPost, teamLinksPath+"/startup", nil, &link)
	return link, err
}

// TeamLinks lists the team links that work, oldest first. It needs the server key.
func (c Client) TeamLinks(ctx context.Context) ([]TeamLink, error) {
	var list TeamLinks
	err := c.Call(ctx, http.MethodGet, teamLinksPath, nil, &list)
	return list.Links, err
}

// RevokeTeamLink ends a team link for good. It needs the server key.
func (c Client) RevokeTeamLink(ctx context.Context, id string) error {
	return c.Call(ctx, http.MethodDelete, teamLinksPath+"/"+url.PathEscape(id), nil, nil)
}

// SetListed puts a room in the team's log, or takes it out. It needs the owner's
// token or the server key.
func (c Client) SetListed(ctx context.Context, room docid.ID, listed bool) error {
	return c.Call(ctx, http.MethodPut, "/api/rooms/"+string(room)+"/listing", map[string]bool{"listed": listed}, nil)
}

// RoomInfo returns a room's title and listing, and the token's role in it.
func (c Client) RoomInfo(ctx context.Context, room docid.ID) (RoomInfo, error) {
	var info RoomInfo
	err := c.Call(ctx, http.MethodGet, "/api/rooms/"+string(room), nil, &info)
	return info, err
}
