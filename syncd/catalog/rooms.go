package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Room is what the catalog knows of a room.
type Room struct {
	ID       docid.ID `json:"id"`
	Title    string   `json:"title"`
	Language string   `json:"language"`
	// CreatedAt is in Unix milliseconds.
	CreatedAt int64 `json:"createdAt"`
}

// roomRow says who may enter a room. A deleted room keeps only Deleted.
type roomRow struct {
	CreatedAt int64    `json:"createdAt,omitzero"`
	Owner     tokenRow `json:"owner,omitzero"`
	Edit      tokenRow `json:"edit,omitzero"`
	View      tokenRow `json:"view,omitzero"`
	Deleted   bool     `json:"deleted,omitzero"`
}

// label is stored apart from the row, to be erased with the document.
type label struct {
	Title    string `json:"title"`
	Language string `json:"language"`
}

// CreateRoom adds a new room. It returns ErrExists or ErrDeleted for an id
// that is or was in use.
func (c *Catalog) CreateRoom(ctx context.Context, id docid.ID, title, language string) (tokens Tokens, err error) {
	data, err := json.Marshal(label{Title: title, Language: language})
	if err != nil {
		return Tokens{}, err
	}
	err = update(ctx, c.store, roomPrefix, string(id), func(r *roomRow, found bool) error {
		if r.Deleted {
			return ErrDeleted
		}
		if found {
			return ErrExists
		}
		r.CreatedAt = time.Now().UnixMilli()
		tokens = r.renewAll(id)
		// The label goes first, so that no room is ever without one.
		return overwrite(ctx, c.store, store.LabelKey(id), data)
	})
	if err != nil {
		return Tokens{}, err
	}
	return tokens, nil
}

// AbandonRoom takes back a [Catalog.CreateRoom] whose tokens nobody was given.
// Unlike a deletion, it leaves the id free for another try.
func (c *Catalog) AbandonRoom(ctx context.Context, id docid.ID) error {
	if err := c.store.Delete(ctx, roomPrefix+string(id)); err != nil {
		return err
	}
	return c.store.Delete(ctx, store.LabelKey(id))
}

// Room returns ErrDeleted or ErrNotFound where there is no such room.
func (c *Catalog) Room(ctx context.Context, id docid.ID) (Room, error) {
	// Read in this order, a label is missing only if the row then says why.
	l, _, err := load[label](ctx, c.store, store.LabelPrefix, string(id))
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Room{}, err
	}
	row, err := c.liveRoom(ctx, id)
	if err != nil {
		return Room{}, err
	}
	return Room{ID: id, Title: l.Title, Language: l.Language, CreatedAt: row.CreatedAt}, nil
}

// Rooms lists the rooms that exist, newest first.
func (c *Catalog) Rooms(ctx context.Context) ([]Room, error) {
	rows, err := loadAll[roomRow](ctx, c.store, roomPrefix)
	if err != nil {
		return nil, err
	}
	labels, err := loadAll[label](ctx, c.store, store.LabelPrefix)
	if err != nil {
		return nil, err
	}
	rooms := make([]Room, 0, len(rows))
	for id, row := range rows {
		if l := labels[id]; !row.Deleted {
			rooms = append(rooms, Room{ID: docid.ID(id), Title: l.Title, Language: l.Language, CreatedAt: row.CreatedAt})
		}
	}
	slices.SortFunc(rooms, func(a, b Room) int {
		return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return rooms, nil
}

func (c *Catalog) liveRoom(ctx context.Context, id docid.ID) (roomRow, error) {
	row, _, err := load[roomRow](ctx, c.store, roomPrefix, string(id))
	if row.Deleted {
		err = ErrDeleted
	}
	return row, err
}

// DeleteRoom shuts a room for good and erases its data. Once the room is shut,
// an erasure that fails is finished by the next deletion or the next Open.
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
