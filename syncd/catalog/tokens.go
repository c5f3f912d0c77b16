package catalog

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// Tokens are a room's three tokens.
type Tokens struct {
	Owner string `json:"owner"`
	Edit  string `json:"edit"`
	View  string `json:"view"`
}

// tokenRow checks a token but cannot give it back. The edit and view tokens
// follow from the owner's and their salt, so an owner can be shown them again.
type tokenRow struct {
	Digest digest `json:"digest"`
	Salt   string `json:"salt,omitzero"`
	// Generation counts renewals. A restore keeps the higher.
	Generation int `json:"generation"`
}

func (r *roomRow) token(role Role) *tokenRow {
	switch role {
	case RoleOwner:
		return &r.Owner
	case RoleEdit:
		return &r.Edit
	case RoleView:
		return &r.View
	default:
		return nil
	}
}

// secretLength is in base32 digits: 130 bits.
const secretLength = 26

func deriveSecret(from []byte, salt string) string {
	mac := hmac.New(sha256.New, from)
	mac.Write([]byte(salt))
	return base32.StdEncoding.EncodeToString(mac.Sum(nil))[:secretLength]
}

func (t *tokenRow) derive(id docid.ID, owner string) string {
	return string(id) + "." + deriveSecret([]byte(owner), t.Salt)
}

func (t *tokenRow) renew(id docid.ID, owner string) {
	t.Salt = rand.Text()
	t.Digest = digestOf(t.derive(id, owner))
	t.Generation++
}

func newOwnerToken(id docid.ID) string { return string(id) + "." + rand.Text() }

// chosenSecret is the form of the secret in an owner token that a caller has made.
var chosenSecret = regexp.MustCompile(`^[A-Z2-7]{26,64}$`)

func (r *roomRow) renewAll(id docid.ID, owner string) Tokens {
	r.Owner = tokenRow{Digest: digestOf(owner), Generation: r.Owner.Generation + 1}
	r.Edit.renew(id, owner)
	r.View.renew(id, owner)
	return r.tokens(id, owner)
}

func (r *roomRow) tokens(id docid.ID, owner string) Tokens {
	return Tokens{Owner: owner, Edit: r.Edit.derive(id, owner), View: r.View.derive(id, owner)}
}

// Links gives a room's tokens to the holder of its owner token. For any other
// token, the server key too, it returns ErrNotOwner.
func (c *Catalog) Links(ctx context.Context, id docid.ID, ownerToken string) (Tokens, error) {
	row, err := c.liveRoom(ctx, id)
	if err != nil {
		return Tokens{}, err
	}
	if !digestOf(ownerToken).equals(row.Owner.Digest) {
		return Tokens{}, ErrNotOwner
	}
	return row.tokens(id, ownerToken), nil
}

// Renew revokes a role's token and makes a new one. token is the room's owner
// token or the server key. Renewing the owner's, or renewing with the key,
// renews all three. The new owner token is then newOwner, if that is not empty: a
// caller that chooses it beforehand is not locked out when the answer is lost.
func (c *Catalog) Renew(ctx context.Context, id docid.ID, role Role, token, newOwner string) (tokens Tokens, err error) {
	given := digestOf(token)
	err = update(ctx, c.store, roomPrefix, string(id), func(r *roomRow, found bool) error {
		switch isKey := given.equals(c.key); {
		case !found:
			return ErrNotFound
		case r.Deleted:
			return ErrDeleted
		case !isKey && !given.equals(r.Owner.Digest):
			return ErrBadToken
		case r.token(role) == nil:
			return ErrBadRole
		case isKey || role == RoleOwner:
			owner := cmp.Or(newOwner, newOwnerToken(id))
			secret, ofThisRoom := strings.CutPrefix(owner, string(id)+".")
			if !ofThisRoom || !chosenSecret.MatchString(secret) || digestOf(owner).equals(r.Owner.Digest) {
				return ErrBadOwnerToken
			}
			tokens = r.renewAll(id, owner)
		default:
			r.token(role).renew(id, token)
			tokens = r.tokens(id, token)
		}
		return nil
	})
	if err != nil {
		return Tokens{}, err
	}
	return tokens, nil
}
