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

// The catalog's keys. Their values are part of the store's format and of the
// backup's: add fields, but never change what one means.
const (
	roomPrefix    = "room."    // + room id: roomRecord
	appPrefix     = "app."     // + token id: appRecord
	erasingPrefix = "erasing." // + room id: its deletion has begun and not ended
	storagePrefix = "storage."
	storageIDKey  = storagePrefix + "id"
	clusterKeyKey = "cluster.key"
)

func decode[Record any](v store.Value) (record Record, err error) {
	if err := json.Unmarshal(v.Data, &record); err != nil {
		return record, fmt.Errorf("%s: %w", v.Key, store.ErrDamaged)
	}
	return record, nil
}

// load returns the record under prefix and id, or ErrNotFound.
func load[Record any](ctx context.Context, s store.Values, prefix, id string) (record Record, revision uint64, err error) {
	if !store.ValidID(docid.ID(id)) {
		return record, 0, ErrNotFound
	}
	v, err := s.Get(ctx, prefix+id)
	if errors.Is(err, store.ErrNotFound) {
		err = ErrNotFound
	}
	if err == nil {
		record, err = decode[Record](v)
	}
	return record, v.Revision, err
}

// loadAll returns the records under prefix, by id.
func loadAll[Record any](ctx context.Context, s store.Values, prefix string) (map[string]Record, error) {
	values, err := s.List(ctx, prefix)
	if err != nil {
		return nil, err
	}
	records := make(map[string]Record, len(values))
	for _, v := range values {
		if records[strings.TrimPrefix(v.Key, prefix)], err = decode[Record](v); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// errUnchanged, from an edit, ends an update that has nothing to write.
var errUnchanged = errors.New("unchanged")

// update stores what edit makes of a record, again if another writer came between.
func update[Record any](ctx context.Context, s store.Values, prefix, id string, edit func(r *Record, found bool) error) error {
	if !store.ValidID(docid.ID(id)) {
		return ErrNotFound
	}
	for {
		record, revision, err := load[Record](ctx, s, prefix, id)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		if err := edit(&record, err == nil); errors.Is(err, errUnchanged) {
			return nil
		} else if err != nil {
			return err
		}
		data, err := json.Marshal(record)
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
