package badgerstore

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/synapse-rooms/synapse/syncd/store"
)

const revisionSize = 8

// Get returns a key's value, or store.ErrNotFound.
func (s *Store) Get(ctx context.Context, key string) (value store.Value, err error) {
	err = s.view(ctx, func(txn *badger.Txn) error {
		var found bool
		if value, found = s.remembered.get(key); found {
			return nil
		}
		if value, err = getValue(txn, key); err == nil {
			s.remembered.add(value, txn.ReadTs())
		}
		return err
	})
	return value, err
}

// Swap sets key if its revision is still the one given. It works on a nearly
// full disk, so that links can be revoked and rooms deleted.
func (s *Store) Swap(_ context.Context, key string, data []byte, revision uint64) (uint64, error) {
	if len(data) > store.MaxValueSize {
		return 0, store.ErrTooLarge
	}
	value := store.Value{Key: key, Data: bytes.Clone(data)}
	err := s.perform(len(key)+len(data), task{
		urgent: true,
		stage: func(txn *badger.Txn, next uint64) error {
			current, err := getValue(txn, key)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			if current.Revision != revision {
				return store.ErrConflict
			}
			value.Revision = next
			if err := setValue(txn, value); err != nil {
				return err
			}
			s.copyAccess(value)
			return nil
		},
		committed: func() error {
			s.watchers.Tell(value, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
			return nil
		},
	})
	if err != nil {
		return 0, err
	}
	return value.Revision, nil
}

// Delete removes a key, set or not.
func (s *Store) Delete(_ context.Context, key string) error {
	return s.perform(len(key), task{
		urgent: true,
		stage: func(txn *badger.Txn, _ uint64) error {
			s.copyAccess(store.Value{Key: key})
			return txn.Delete(named(kindValue, key))
		},
	})
}

// List returns the values under a prefix.
func (s *Store) List(ctx context.Context, prefix string) (values []store.Value, err error) {
	err = s.view(ctx, func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.IteratorOptions{Prefix: append([]byte{kindValue}, prefix...)})
		defer it.Close()
		for it.Rewind(); it.Valid(); it.Next() {
			value, err := valueOf(it.Item())
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		return nil
	})
	return values, err
}

// Watch reports each later Swap under a prefix until ctx ends.
func (s *Store) Watch(ctx context.Context, prefix string, changed func(store.Value)) error {
	s.watchers.Join(ctx, prefix, changed)
	return nil
}

// Announce hands data to the topic's listeners before it returns.
func (s *Store) Announce(topic string, data []byte) {
	s.listeners.Tell(data, func(wanted string) bool { return wanted == topic })
}

// Listen hears a topic until ctx ends.
func (s *Store) Listen(ctx context.Context, topic string, heard func(data []byte)) error {
	s.listeners.Join(ctx, topic, heard)
	return nil
}

func get(txn *badger.Txn, key []byte) (*badger.Item, error) {
	item, err := txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, store.ErrNotFound
	}
	return item, err
}

func getValue(txn *badger.Txn, key string) (store.Value, error) {
	item, err := get(txn, named(kindValue, key))
	if err != nil {
		return store.Value{}, err
	}
	return valueOf(item)
}

func setValue(txn *badger.Txn, v store.Value) error {
	return txn.Set(named(kindValue, v.Key), append(binary.BigEndian.AppendUint64(nil, v.Revision), v.Data...))
}

func valueOf(item *badger.Item) (store.Value, error) {
	stored, err := item.ValueCopy(nil)
	if err != nil || len(stored) < revisionSize {
		return store.Value{}, errors.Join(store.ErrDamaged, err)
	}
	key := item.Key()
	return store.Value{Key: string(key[1 : len(key)-1]), Data: stored[revisionSize:], Revision: binary.BigEndian.Uint64(stored)}, nil
}
