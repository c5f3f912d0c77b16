package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base32"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// TeamLink describes a token that creates rooms and reads the decision log.
type TeamLink struct {
	ID   string
	Name string
	// CreatedAt is in Unix milliseconds.
	CreatedAt int64
	// Token is set only by CreateTeamLink and StartupTeamLink.
	Token string
}

// teamRow outlives its token, so that no backup brings a revoked one back.
type teamRow struct {
	Name      string `json:"name,omitzero"`
	CreatedAt int64  `json:"createdAt,omitzero"`
	Digest    digest `json:"digest,omitzero"`
	// Salt is set for a start-up link, whose secret follows from it and the server key.
	Salt    string `json:"salt,omitzero"`
	Revoked bool   `json:"revoked,omitzero"`
}

func (r teamRow) link(id, token string) TeamLink {
	return TeamLink{ID: id, Name: r.Name, CreatedAt: r.CreatedAt, Token: token}
}

// ErrStartupLinkRevoked says that the operator wants no start-up link.
var ErrStartupLinkRevoked = errors.New("the team link that the server made was revoked: `synapse team create NAME` makes another")

const startupLinkName = "Start-up link"

// CreateTeamLink makes a team link. Its token cannot be shown again.
func (c *Catalog) CreateTeamLink(ctx context.Context, name string) (TeamLink, error) {
	id := strings.ToLower(rand.Text()[:tokenIDLength])
	token := teamPrefix + id + "." + rand.Text()
	row := teamRow{Name: name, CreatedAt: time.Now().UnixMilli(), Digest: digestOf(token)}
	return row.link(id, token), c.addTeamRow(ctx, id, row)
}

// addTeamRow leaves a row that exists as it is.
func (c *Catalog) addTeamRow(ctx context.Context, id string, row teamRow) error {
	return update(ctx, c.store, teamPrefix, id, func(r *teamRow, found bool) error {
		if found {
			return errUnchanged
		}
		*r = row
		return nil
	})
}

// StartupTeamLink returns the one team link that can be shown again, and makes it if
// this server key has none. Once such a link has been revoked, no other is made.
func (c *Catalog) StartupTeamLink(ctx context.Context) (TeamLink, error) {
	for {
		rows, err := loadAll[teamRow](ctx, c.store, teamPrefix)
		if err != nil {
			return TeamLink{}, err
		}
		var made int
		var revoked bool
		var found []TeamLink
		for id, row := range rows {
			if row.Salt == "" {
				continue
			}
			made, revoked = made+1, revoked || row.Revoked
			if token := c.startupToken(id, row.Salt); !row.Revoked && digestOf(token).equals(row.Digest) {
				found = append(found, row.link(id, token))
			}
		}
		if found != nil {
			return slices.MinFunc(found, compareTeamLinks), nil
		} else if revoked {
			return TeamLink{}, ErrStartupLinkRevoked
		}
		// Nodes that start together choose the same id, so only one of them makes the link.
		id := strings.ToLower(base32.StdEncoding.EncodeToString(digestOf(c.StorageID() + strconv.Itoa(made)))[:tokenIDLength])
		row := teamRow{Name: startupLinkName, CreatedAt: time.Now().UnixMilli(), Salt: rand.Text()}
		row.Digest = digestOf(c.startupToken(id, row.Salt))
		if err := c.addTeamRow(ctx, id, row); err != nil {
			return TeamLink{}, err
		}
	}
}

// startupToken needs the salt as well as the key. So the link's holders cannot test
// guesses at the key with it, and an empty store never makes the same link again.
func (c *Catalog) startupToken(id, salt string) string {
	return teamPrefix + id + "." + deriveSecret(c.key, salt)
}

func compareTeamLinks(a, b TeamLink) int {
	return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
}

// TeamLinks lists the team links that work, oldest first.
func (c *Catalog) TeamLinks(ctx context.Context) ([]TeamLink, error) {
	rows, err := loadAll[teamRow](ctx, c.store, teamPrefix)
	var links []TeamLink
	for id, row := range rows {
		if !row.Revoked {
			links = append(links, row.link(id, ""))
		}
	}
	slices.SortFunc(links, compareTeamLinks)
	return links, err
}

// TeamLink returns the team link that a grant names.
func (c *Catalog) TeamLink(ctx context.Context, id string) (TeamLink, error) {
	row, _, err := load[teamRow](ctx, c.store, teamPrefix, id)
	return row.link(id, ""), err
}

// RevokeTeamLink returns ErrNotFound for an id that was never given out.
func (c *Catalog) RevokeTeamLink(ctx context.Context, id string) error {
	return update(ctx, c.store, teamPrefix, id, func(r *teamRow, found bool) error {
		if !found {
			return ErrNotFound
		}
		*r = teamRow{Salt: r.Salt, Revoked: true}
		return nil
	})
}

func (c *Catalog) authorizeTeam(ctx context.Context, id string, given digest) (Grant, error) {
	row, _, err := load[teamRow](ctx, c.store, teamPrefix, id)
	if err != nil {
		return Grant{}, err
	}
	if row.Revoked || !given.equals(row.Digest) {
		return Grant{}, ErrBadToken
	}
	return Grant{Role: RoleTeam, Team: id}, nil
}

// merge takes in a backup's row. A link that either side has revoked stays revoked.
func (r *teamRow) merge(theirs teamRow, found bool) error {
	if found && (r.Revoked || !theirs.Revoked) {
		return errUnchanged
	}
	*r = theirs
	return nil
}
