package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// These are the catalog's keys. Their values are part of the store's format and of the
// backup's: add fields, but never change what one means.
const (
	roomPrefix    = store.RoomPrefix // + room id: roomRow
	appPrefix     = store.AppPrefix  // + token id: appRow
	teamPrefix    = store.TeamPrefix // + link id: teamRow
	erasingPrefix = "erasing."       // + room id: its deletion has begun and not ended
	storagePrefix = "storage."
	storageIDKey  = storagePrefix + "id"
	clusterKeyKey = "cluster.key"
)

func decode[Row any](v store.Value) (row Row, err error) {
	if err := json.Unmarshal(v.Data, &row); err != nil {
		return *new(Row), fmt.Errorf("%s: %w", v.Key, store.ErrDamaged)
	}
	return row, nil
}

// get returns the value under prefix and id, or ErrNotFound.
func get(ctx context.Context, s store.Values, prefix, id string) (store.Value, error) {
	if !store.ValidID(docid.ID(id)) {
		return store.Value{}, ErrNotFound
	}
	v, err := s.Get(ctx, prefix+id)
	if errors.Is(err, store.ErrNotFound) {
		err = ErrNotFound
	}
	return v, err
}

// load returns the row under prefix and id, or ErrNotFound.
func load[Row any](ctx context.Context, s store.Values, prefix, id string) (row Row, revision uint64, err error) {
	v, err := get(ctx, s, prefix, id)
	if err == nil {
		row, err = decode[Row](v)
	}
	return row, v.Revision, err
}

// loadAll returns the rows under prefix, by id.
func loadAll[Row any](ctx context.Context, s store.Values, prefix string) (map[string]Row, error) {
	values, err := s.List(ctx, prefix)
	if err != nil {
		return nil, err
	}
	rows := make(map[string]Row, len(values))
	for _, v := range values {
		if rows[strings.TrimPrefix(v.Key, prefix)], err = decode[Row](v); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// An edit returns errUnchanged to end an update that has nothing to write.
var errUnchanged = errors.New("unchanged")

// update stores what edit makes of a row. It starts again if another writer came between.
func update[Row any](ctx context.Context, s store.Values, prefix, id string, edit func(r *Row, found bool) error) error {
	if !store.ValidID(docid.ID(id)) {
		return ErrNotFound
	}
	for {
		row, revision, err := load[Row](ctx, s, prefix, id)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		if err := edit(&row, err == nil); errors.Is(err, errUnchanged) {
			return nil
		} else if err != nil {
			return err
		}
		data, err := json.Marshal(row)
		if err != nil {
			return err
		}
		if _, err = s.Swap(ctx, prefix+id, data, revision); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// setOnce sets key unless it is set, and returns what it then holds.
func setOnce(ctx context.Context, s store.Values, key string, data []byte) ([]byte, error) {
	for {
		v, err := s.Get(ctx, key)
		if !errors.Is(err, store.ErrNotFound) {
			return v.Data, err
		}
		if _, err = s.Swap(ctx, key, data, 0); !errors.Is(err, store.ErrConflict) {
			return data, err
		}
	}
}

// overwrite sets key whatever it holds.
func overwrite(ctx context.Context, s store.Values, key string, data []byte) error {
	for {
		v, err := s.Get(ctx, key)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if _, err = s.Swap(ctx, key, data, v.Revision); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}
