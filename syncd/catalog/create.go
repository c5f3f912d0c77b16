package catalog

import (
	"bytes"
	"context"
	"strings"
	"time"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// AddRoom makes a room. It returns ErrExists or ErrDeleted for an id that is or
// was in use. storeChanges must append the room's first changes as one batch.
//
// The room exists from the moment when that batch is stored. So after a failure or
// a crash at any step the room is whole, or else it is absent and its id is free.
func (c *Catalog) AddRoom(ctx context.Context, id docid.ID, title, language string, storeChanges func() error) (tokens Tokens, err error) {
	if _, busy := c.creating.LoadOrStore(id, nil); busy {
		return Tokens{}, ErrExists
	}
	defer c.creating.Delete(id)

	err = update(ctx, c.store, roomPrefix, string(id), func(r *roomRow, found bool) error {
		if r.Deleted {
			return ErrDeleted
		}
		if found {
			if absent, err := r.absent(ctx, c.store, id); err != nil {
				return err
			} else if !absent {
				return ErrExists
			}
		}
		*r = roomRow{CreatedAt: time.Now().UnixMilli(), Creating: true}
		tokens = r.renewAll(id, newOwnerToken(id))
		// The label goes first, so that no room is ever without one.
		return label{Title: title, Language: language}.overwrite(ctx, c.store, id)
	})
	if err == nil {
		err = storeChanges()
	}
	if err == nil {
		err = update(ctx, c.store, roomPrefix, string(id), func(r *roomRow, _ bool) error {
			if !r.Owner.Digest.equals(digestOf(tokens.Owner)) {
				return ErrExists // Another node made the same room meanwhile.
			}
			r.Creating = false
			return nil
		})
	}
	if err != nil {
		return Tokens{}, err
	}
	return tokens, nil
}

// absent reports whether the row is of a room whose first changes were never stored.
func (r roomRow) absent(ctx context.Context, s store.Logs, id docid.ID) (bool, error) {
	if !r.Creating {
		return false, nil
	}
	end, err := s.End(ctx, id)
	return end == 0, err
}

// roomRows returns the rows of the rooms that exist or were deleted, by id.
func roomRows(ctx context.Context, s store.Store) (map[string]roomRow, error) {
	rows, err := loadAll[roomRow](ctx, s, roomPrefix)
	for id, row := range rows {
		if absent, err := row.absent(ctx, s, docid.ID(id)); err != nil {
			return nil, err
		} else if absent {
			delete(rows, id)
		}
	}
	return rows, err
}

// abandonedAfter is far longer than another node could take to make a room.
const abandonedAfter = time.Hour

// removeAbandoned deletes the rows and labels of rooms that were begun and never stored.
func (c *Catalog) removeAbandoned(ctx context.Context) error {
	values, err := c.store.List(ctx, roomPrefix)
	for _, v := range values {
		// Decoding every row would slow each start, and a damaged one must not stop it.
		if !bytes.Contains(v.Data, []byte(`"creating"`)) {
			continue
		}
		row, _ := decode[roomRow](v)
		id := docid.ID(strings.TrimPrefix(v.Key, roomPrefix))
		absent, err := row.absent(ctx, c.store, id)
		if err == nil && absent && time.Since(time.UnixMilli(row.CreatedAt)) > abandonedAfter {
			if err = c.store.Delete(ctx, store.LabelKey(id)); err == nil {
				err = c.store.Delete(ctx, v.Key)
			}
		}
		if err != nil {
			return err
		}
	}
	return err
}
