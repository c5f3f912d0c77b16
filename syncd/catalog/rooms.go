package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// Room is what the catalog knows of a room.
type Room struct {
	ID       docid.ID `json:"id"`
	Title    string   `json:"title"`
	Language string   `json:"language"`
	// CreatedAt is in Unix milliseconds.
	CreatedAt int64 `json:"createdAt"`
	// Listed is true while the room is in the team's log.
	Listed bool `json:"listed"`
	// ListedAt is when it was last put there, in Unix milliseconds. It is zero unless Listed.
	ListedAt int64 `json:"-"`
}

// roomRow says who may enter a room. A deleted room keeps only Deleted.
type roomRow struct {
	CreatedAt int64    `json:"createdAt,omitzero"`
	Owner     tokenRow `json:"owner,omitzero"`
	Edit      tokenRow `json:"edit,omitzero"`
	View      tokenRow `json:"view,omitzero"`
	Listing   listing  `json:"listing,omitzero"`
	Deleted   bool     `json:"deleted,omitzero"`
	// Creating is true until AddRoom has seen the room's first changes stored.
	Creating bool `json:"creating,omitzero"`
}

func (r roomRow) room(id docid.ID, l label) Room {
	room := Room{ID: id, Title: l.Title, Language: l.Language, CreatedAt: r.CreatedAt}
	if r.Listing.State == stateListed {
		room.Listed, room.ListedAt = true, r.Listing.ChangedAt
	}
	return room
}

// Room returns ErrDeleted or ErrNotFound where there is no such room.
func (c *Catalog) Room(ctx context.Context, id docid.ID) (Room, error) {
	// The label is read first, so that if a deletion has removed it, the row says so.
	l, err := loadLabel(ctx, c.store, id)
	if err != nil {
		return Room{}, err
	}
	row, err := c.liveRoom(ctx, id)
	if err != nil {
		return Room{}, err
	}
	return row.room(id, l), nil
}

// Rooms lists the rooms that exist, newest first.
func (c *Catalog) Rooms(ctx context.Context) ([]Room, error) {
	rows, err := roomRows(ctx, c.store)
	if err != nil {
		return nil, err
	}
	labels, err := loadLabels(ctx, c.store, rows)
	if err != nil {
		return nil, err
	}
	rooms := make([]Room, 0, len(rows))
	for id, row := range rows {
		if !row.Deleted {
			rooms = append(rooms, row.room(docid.ID(id), labels[id]))
		}
	}
	slices.SortFunc(rooms, func(a, b Room) int {
		return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return rooms, nil
}

// mostDecodedRooms bounds Catalog.decodedRooms.
const mostDecodedRooms = 1024

// readRoom returns a row that the caller must not edit. It always asks the store.
func (c *Catalog) readRoom(ctx context.Context, id docid.ID) (roomRow, error) {
	v, err := get(ctx, c.store, roomPrefix, string(id))
	if err != nil {
		return roomRow{}, err
	}
	row, known := c.decodedRooms.Get(string(v.Data))
	if !known {
		if row, err = decode[roomRow](v); err == nil {
			c.decodedRooms.Add(string(v.Data), row)
		}
	}
	return row, err
}

func (c *Catalog) liveRoom(ctx context.Context, id docid.ID) (roomRow, error) {
	row, err := c.readRoom(ctx, id)
	if err != nil {
		return row, err
	}
	if row.Deleted {
		return row, ErrDeleted
	}
	absent, err := row.absent(ctx, c.store, id)
	if err == nil && absent {
		err = ErrNotFound
	}
	return row, err
}

// DeleteRoom marks a room as deleted for good, and erases its data. If the erasure
// fails, the next deletion or the next Open finishes it.
func (c *Catalog) DeleteRoom(ctx context.Context, id docid.ID) error {
	if _, err := c.liveRoom(ctx, id); err != nil && !errors.Is(err, ErrDeleted) {
		return err
	}
	// The caller may go away when its own sockets are cut.
	ctx = context.WithoutCancel(ctx)
	if _, err := setOnce(ctx, c.store, erasingPrefix+string(id), nil); err != nil {
		return err
	}
	if c.unfinished.Swap(false) {
		return c.finishDeletions(ctx)
	}
	return c.finishDeletion(ctx, string(id))
}

// finishDeletions is safe to repeat, and to run on several nodes at once.
func (c *Catalog) finishDeletions(ctx context.Context) error {
	begun, err := c.store.List(ctx, erasingPrefix)
	if err != nil {
		c.unfinished.Store(true)
	}
	for _, v := range begun {
		id := strings.TrimPrefix(v.Key, erasingPrefix)
		if failure := c.finishDeletion(ctx, id); failure != nil {
			err = errors.Join(err, fmt.Errorf("delete room %s: %w", id, failure))
		}
	}
	return err
}

func (c *Catalog) finishDeletion(ctx context.Context, id string) (err error) {
	defer func() {
		if err != nil {
			c.unfinished.Store(true)
		}
	}()
	err = update(ctx, c.store, roomPrefix, id, func(r *roomRow, _ bool) error {
		if r.Deleted {
			return errUnchanged
		}
		*r = roomRow{Deleted: true}
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.store.Erase(ctx, docid.ID(id)); err != nil {
		return err
	}
	return c.store.Delete(ctx, erasingPrefix+id)
}
