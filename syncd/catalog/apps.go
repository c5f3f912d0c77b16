package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"
)

// AppToken describes a token that syncs plain documents.
type AppToken struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// CreatedAt is in Unix milliseconds.
	CreatedAt int64 `json:"createdAt"`
	// Token is set only by CreateAppToken.
	Token string `json:"token,omitzero"`
}

// appRow outlives its token, so that no backup brings a revoked one back.
type appRow struct {
	Name      string `json:"name,omitzero"`
	CreatedAt int64  `json:"createdAt,omitzero"`
	Digest    digest `json:"digest,omitzero"`
	Revoked   bool   `json:"revoked,omitzero"`
}

// tokenIDLength is the length of the id of an app token or a team link.
const tokenIDLength = 12

// CreateAppToken makes a token. It cannot be shown again.
func (c *Catalog) CreateAppToken(ctx context.Context, name string) (app AppToken, err error) {
	app = AppToken{ID: strings.ToLower(rand.Text()[:tokenIDLength]), Name: name, CreatedAt: time.Now().UnixMilli()}
	app.Token = appPrefix + app.ID + "." + rand.Text()
	err = update(ctx, c.store, appPrefix, app.ID, func(r *appRow, _ bool) error {
		*r = appRow{Name: name, CreatedAt: app.CreatedAt, Digest: digestOf(app.Token)}
		return nil
	})
	if err != nil {
		return AppToken{}, err
	}
	return app, nil
}

// AppTokens lists the tokens that work, oldest first.
func (c *Catalog) AppTokens(ctx context.Context) ([]AppToken, error) {
	rows, err := loadAll[appRow](ctx, c.store, appPrefix)
	if err != nil {
		return nil, err
	}
	apps := make([]AppToken, 0, len(rows))
	for id, r := range rows {
		if !r.Revoked {
			apps = append(apps, AppToken{ID: id, Name: r.Name, CreatedAt: r.CreatedAt})
		}
	}
	slices.SortFunc(apps, func(a, b AppToken) int {
		return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return apps, nil
}

// RevokeAppToken returns ErrNotFound for an id that was never given out.
func (c *Catalog) RevokeAppToken(ctx context.Context, id string) error {
	return update(ctx, c.store, appPrefix, id, func(r *appRow, found bool) error {
		if !found {
			return ErrNotFound
		}
		*r = appRow{Revoked: true}
		return nil
	})
}
