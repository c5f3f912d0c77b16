package catalog

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Contents is a catalog as a backup holds it, in JSON. It has no token and no key.
type Contents struct {
	Rooms  map[string]roomRow `json:"rooms"`
	Labels map[string]label   `json:"labels"`
	Apps   map[string]appRow  `json:"apps"`
	Teams  map[string]teamRow `json:"teamLinks,omitempty"`
}

// ReadContents copies the catalog out of s.
func ReadContents(ctx context.Context, s store.Store) (c Contents, err error) {
	if c.Rooms, err = roomRows(ctx, s); err != nil {
		return c, err
	}
	if c.Labels, err = loadLabels(ctx, s, c.Rooms); err != nil {
		return c, err
	}
	if c.Apps, err = loadAll[appRow](ctx, s, appPrefix); err != nil {
		return c, err
	}
	c.Teams, err = loadAll[teamRow](ctx, s, teamPrefix)
	return c, err
}

// Deleted says whether id was a room that has been deleted.
func (c Contents) Deleted(id docid.ID) bool { return c.Rooms[string(id)].Deleted }

// LiveRooms counts the rooms that were not deleted.
func (c Contents) LiveRooms() (n int) {
	for _, r := range c.Rooms {
		if !r.Deleted {
			n++
		}
	}
	return n
}

// Merged says where a backup and its destination still disagree after a restore.
type Merged struct {
	// StayedDeleted exist in the backup, and were deleted at the destination.
	StayedDeleted []docid.ID
	// Stayed were deleted in the backup, and exist at the destination.
	Stayed []docid.ID
}

// rowsAtOnce is how many rows are written at once, so that they share disk syncs.
const rowsAtOnce = 64

// MergeInto adds the contents to the catalog in s, and gives s a new storage id.
// No token that s revoked works afterwards, no room that s unlisted is listed, and no room of s is lost.
func (c Contents) MergeInto(ctx context.Context, s store.Store) (merged Merged, err error) {
	if err := RenewStorageID(ctx, s); err != nil {
		return merged, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(rowsAtOnce)
	var mu sync.Mutex
	for id, theirs := range c.Rooms {
		group.Go(func() error {
			ours, err := c.mergeRoom(ctx, s, id)
			mu.Lock()
			defer mu.Unlock()
			if ours.Deleted && !theirs.Deleted {
				merged.StayedDeleted = append(merged.StayedDeleted, docid.ID(id))
			} else if !ours.Deleted && theirs.Deleted {
				merged.Stayed = append(merged.Stayed, docid.ID(id))
			}
			return err
		})
	}
	for id, theirs := range c.Apps {
		group.Go(func() error {
			return update(ctx, s, appPrefix, id, func(ours *appRow, found bool) error {
				if found && (ours.Revoked || !theirs.Revoked) {
					return errUnchanged
				}
				*ours = theirs
				return nil
			})
		})
	}
	for id, theirs := range c.Teams {
		group.Go(func() error {
			return update(ctx, s, teamPrefix, id, func(ours *teamRow, found bool) error { return ours.merge(theirs, found) })
		})
	}
	err = group.Wait()
	slices.Sort(merged.StayedDeleted)
	slices.Sort(merged.Stayed)
	return merged, err
}

// mergeRoom returns the row that s then holds.
func (c Contents) mergeRoom(ctx context.Context, s store.Store, id string) (merged roomRow, err error) {
	theirs := c.Rooms[id]
	theirs.Creating = false
	err = update(ctx, s, roomPrefix, id, func(ours *roomRow, found bool) error {
		absent, err := ours.absent(ctx, s, docid.ID(id))
		if err != nil {
			return err
		}
		outcome, before := error(nil), ours.Listing
		if found && !absent {
			outcome = ours.takeRenewals(theirs)
		} else {
			*ours = theirs
		}
		if !ours.Deleted {
			if ours.Listing = before.merge(theirs.Listing); ours.Listing != before {
				outcome = nil
			}
		}
		if merged = *ours; ours.Deleted || theirs.Deleted {
			return outcome
		}
		// The destination keeps its label, unless that is missing or damaged.
		kept, err := loadLabel(ctx, s, docid.ID(id))
		if err == nil && (kept == label{} || !found || absent) {
			err = c.Labels[id].overwrite(ctx, s, docid.ID(id))
		}
		return cmp.Or(err, outcome)
	})
	return merged, err
}

// takeRenewals takes the tokens that were renewed more often in theirs. The edit
// and view tokens follow from the owner's, so a new owner token brings all three.
func (r *roomRow) takeRenewals(theirs roomRow) error {
	if r.Deleted || theirs.Deleted {
		return errUnchanged
	}
	if theirs.Owner.Generation > r.Owner.Generation {
		*r = theirs
		return nil
	}
	outcome := errUnchanged
	for _, role := range []Role{RoleEdit, RoleView} {
		if theirs.Owner.Digest.equals(r.Owner.Digest) && theirs.token(role).Generation > r.token(role).Generation {
			*r.token(role), outcome = *theirs.token(role), nil
		}
	}
	return outcome
}
