package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// label is what people wrote about a room. It is stored apart from the room's row,
// so that it is erased with the document. A label that is missing or damaged reads
// as empty: the room's own entries hold the title too, and the room must stay usable.
type label struct {
	Title    string `json:"title"`
	Language string `json:"language"`
}

func loadLabel(ctx context.Context, s store.Values, id docid.ID) (label, error) {
	l, _, err := load[label](ctx, s, store.LabelPrefix, string(id))
	if errors.Is(err, ErrNotFound) || errors.Is(err, store.ErrDamaged) {
		return label{}, nil
	}
	return l, err
}

// loadLabels returns the labels of the rooms that are in rows and were not deleted.
func loadLabels(ctx context.Context, s store.Values, rows map[string]roomRow) (map[string]label, error) {
	values, err := s.List(ctx, store.LabelPrefix)
	labels := make(map[string]label, len(values))
	for _, v := range values {
		id := strings.TrimPrefix(v.Key, store.LabelPrefix)
		if row, found := rows[id]; found && !row.Deleted {
			labels[id], _ = decode[label](v)
		}
	}
	return labels, err
}

func (l label) overwrite(ctx context.Context, s store.Values, id docid.ID) error {
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return overwrite(ctx, s, store.LabelKey(id), data)
}

// SetTitle changes the title under which lists show a room.
func (c *Catalog) SetTitle(ctx context.Context, id docid.ID, title string) error {
	return update(ctx, c.store, store.LabelPrefix, string(id), func(l *label, _ bool) error {
		// The room is looked up after the label was read. If it is erased from here
		// on, the write conflicts, so no title outlives its room.
		if _, err := c.liveRoom(ctx, id); err != nil {
			return err
		}
		if l.Title == title {
			return errUnchanged
		}
		l.Title = title
		return nil
	})
}
