package catalog

import (
	"context"
	"time"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// listingState says whether a room is in the team's log. It is empty for a room
// whose owner has never chosen.
type listingState string

const (
	stateListed   listingState = "listed"
	stateUnlisted listingState = "unlisted"
)

// listing is the part of a room's row that its owner's choice is kept in.
type listing struct {
	State listingState `json:"state"`
	// ChangedAt is in Unix milliseconds.
	ChangedAt int64 `json:"changedAt"`
	// Generation counts the owner's choices, so that a restore can tell the later one.
	Generation int `json:"generation"`
}

// SetListed puts a room in the team's log, or takes it out.
func (c *Catalog) SetListed(ctx context.Context, id docid.ID, listed bool) error {
	state := stateUnlisted
	if listed {
		state = stateListed
	}
	return update(ctx, c.store, roomPrefix, string(id), func(r *roomRow, found bool) error {
		switch {
		case !found:
			return ErrNotFound
		case r.Deleted:
			return ErrDeleted
		case r.Listing.State == state:
			return errUnchanged
		}
		r.Listing = listing{State: state, ChangedAt: time.Now().UnixMilli(), Generation: r.Listing.Generation + 1}
		return nil
	})
}

// RenewListing has a listed room count as listed from now, so that nothing which it already holds is announced.
func RenewListing(ctx context.Context, s store.Values, id docid.ID) error {
	return update(ctx, s, roomPrefix, string(id), func(r *roomRow, _ bool) error {
		if r.Listing.State != stateListed {
			return errUnchanged
		}
		r.Listing.ChangedAt = time.Now().UnixMilli()
		return nil
	})
}

// merge returns what a restore makes of the destination's listing. It never lists a room that was unlisted here.
func (l listing) merge(theirs listing) listing {
	if l.State == stateUnlisted || l.State == theirs.State || theirs.Generation < l.Generation {
		return l
	}
	// The choice counts as of now, so that nothing from before is announced.
	theirs.ChangedAt = time.Now().UnixMilli()
	return theirs
}
