package catalog

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// Role is what a token may do.
type Role string

// These are the roles. The last three belong to one room.
const (
	RoleKey   Role = "key"
	RoleApp   Role = "app"
	RoleTeam  Role = "team"
	RoleOwner Role = "owner"
	RoleEdit  Role = "edit"
	RoleView  Role = "view"
)

// Grant is what a token opens.
type Grant struct {
	Role Role
	// Room is set for a room's token.
	Room docid.ID
	// App is an app token's id.
	App string
	// Team is a team link's id.
	Team string
}

// digest is a token as stored. Tokens are random and long, so a fast hash will do.
type digest []byte

func digestOf(token string) digest {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func (d digest) equals(other digest) bool { return subtle.ConstantTimeCompare(d, other) == 1 }

// Authorize says what token opens, at the cost of a hash and at most one read.
// Tokens read ROOM.SECRET, app.ID.SECRET or team.ID.SECRET. It returns ErrBadToken
// or ErrDeleted for one that opens nothing.
func (c *Catalog) Authorize(ctx context.Context, token string) (Grant, error) {
	given := digestOf(token)
	if given.equals(c.key) {
		return Grant{Role: RoleKey}, nil
	}
	authorize, rest := c.authorizeRoom, token
	if after, isApp := strings.CutPrefix(token, appPrefix); isApp {
		authorize, rest = c.authorizeApp, after
	} else if after, isTeam := strings.CutPrefix(token, teamPrefix); isTeam {
		authorize, rest = c.authorizeTeam, after
	}
	id, _, ok := strings.Cut(rest, ".")
	if !ok {
		return Grant{}, ErrBadToken
	}
	grant, err := authorize(ctx, id, given)
	if errors.Is(err, ErrNotFound) {
		err = ErrBadToken
	}
	return grant, err
}

func (c *Catalog) authorizeRoom(ctx context.Context, id string, given digest) (Grant, error) {
	row, err := c.liveRoom(ctx, docid.ID(id))
	if err != nil {
		return Grant{}, err
	}
	for _, role := range [...]Role{RoleOwner, RoleEdit, RoleView} {
		if given.equals(row.token(role).Digest) {
			return Grant{Role: role, Room: docid.ID(id)}, nil
		}
	}
	return Grant{}, ErrBadToken
}

func (c *Catalog) authorizeApp(ctx context.Context, id string, given digest) (Grant, error) {
	row, _, err := load[appRow](ctx, c.store, appPrefix, id)
	if err != nil {
		return Grant{}, err
	}
	if row.Revoked || !given.equals(row.Digest) {
		return Grant{}, ErrBadToken
	}
	return Grant{Role: RoleApp, App: id}, nil
}
