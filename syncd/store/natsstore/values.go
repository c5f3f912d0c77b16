package natsstore

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// The bucket is used through its stream. nats.go's client for it reads from any
// replica, which could accept a token that has been revoked.
const operationHeader = "KV-Operation"

// valueOf returns false if m is no message, or marks its key as deleted.
func valueOf(m message) (store.Value, bool) {
	value := store.Value{Key: strings.TrimPrefix(m.subject, valueSubjects), Data: m.data, Revision: m.sequence}
	return value, m.sequence != 0 && m.header.Get(operationHeader) == ""
}

// Get returns a key's value, or store.ErrNotFound.
func (s *Store) Get(ctx context.Context, key string) (store.Value, error) {
	m, err := s.values.last(ctx, valueSubjects+key)
	if value, set := valueOf(m); set {
		return value, nil
	}
	return store.Value{}, cmp.Or(err, store.ErrNotFound)
}

// Swap sets key if its revision is still the one given.
func (s *Store) Swap(ctx context.Context, key string, data []byte, revision uint64) (uint64, error) {
	if len(data) > store.MaxValueSize {
		return 0, store.ErrTooLarge
	}
	if revision == 0 {
		// A deleted key still has a last message.
		last, err := s.values.last(ctx, valueSubjects+key)
		if _, set := valueOf(last); set || err != nil {
			return 0, cmp.Or(err, store.ErrConflict)
		}
		revision = last.sequence
	}
	m := newMsg(valueSubjects+key, data)
	m.Header.Set(jetstream.ExpectedLastSubjSeqHeader, strconv.FormatUint(revision, 10))
	revision, err := s.values.publish(ctx, m)
	if errors.Is(err, store.ErrConflict) {
		// A lone server checks the revision before the id, so a retry after a lost
		// answer conflicts with its own first try.
		last, _ := s.values.last(ctx, m.Subject)
		if last.header.Get(jetstream.MsgIDHeader) == m.Header.Get(jetstream.MsgIDHeader) {
			return last.sequence, nil
		}
	}
	return revision, err
}

// Delete removes a key, set or not.
func (s *Store) Delete(ctx context.Context, key string) error {
	m := newMsg(valueSubjects+key, nil)
	m.Header.Set(operationHeader, "DEL")
	_, err := s.values.publish(ctx, m)
	return err
}

// List returns the values under a prefix.
func (s *Store) List(ctx context.Context, prefix string) ([]store.Value, error) {
	values := map[string]store.Value{}
	sp := span{filter: valueSubjects + prefix + ">", last: unbounded}
	// A key that is written between two pages moves to the end of the stream, which
	// the next replica may not have yet. So the last pass is one of a single page.
	for pages := 2; pages > 1; {
		last, err := s.values.last(ctx, sp.filter)
		if err != nil {
			return nil, err
		}
		if sp.known = last.sequence; sp.known < max(sp.from, 1) {
			break
		}
		pages, err = s.values.read(ctx, sp, func(m message) error {
			if value, set := valueOf(m); set {
				values[value.Key] = value
			} else {
				delete(values, value.Key)
			}
			sp.from = m.sequence + 1
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.SortedFunc(maps.Values(values), func(a, b store.Value) int { return cmp.Compare(a.Key, b.Key) }), nil
}

// Watch reports each later Swap under a prefix until ctx ends.
func (s *Store) Watch(ctx context.Context, prefix string, changed func(store.Value)) error {
	s.watchers.Join(ctx, prefix, changed)
	return nil
}

// followValues follows the whole bucket for as long as the store is open.
func (s *Store) followValues(ctx context.Context) error {
	c := &cursor{
		stream:   &s.values,
		filter:   valueSubjects + ">",
		previous: func(m *nats.Msg) (uint64, bool) { return number(m, jetstream.SequenceHeader) - 1, true },
		deliver: func(m message) error {
			if value, set := valueOf(m); set {
				if doc, ok := strings.CutPrefix(value.Key, erasedPrefix); ok {
					s.onErased(docid.ID(doc), string(value.Data))
				}
				s.watchers.Tell(value, func(prefix string) bool { return strings.HasPrefix(value.Key, prefix) })
			}
			return nil
		},
	}
	if err := c.subscribe(liveValueSubjects + ">"); err != nil {
		return err
	}
	last, err := s.values.last(ctx, c.filter)
	if err != nil {
		return err
	}
	c.at, s.valueCursor = last.sequence, c
	s.background.Go(func() {
		// A failed read is an outage, after which the health check wakes the cursor.
		for s.ctx.Err() == nil {
			_ = c.run(s.ctx)
		}
	})
	return nil
}

// Announce hands data to the topic's listeners on every node.
func (s *Store) Announce(topic string, data []byte) {
	_ = s.conn.Publish(topicSubjects+topic, data) // Delivery is not promised.
	s.listeners.Tell(data, func(wanted string) bool { return wanted == topic })
}

// Listen hears a topic until ctx ends.
func (s *Store) Listen(ctx context.Context, topic string, heard func(data []byte)) error {
	subscription, err := s.conn.Subscribe(topicSubjects+topic, func(m *nats.Msg) { heard(m.Data) })
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() }) // It fails only on a closed connection.
	s.listeners.Join(ctx, topic, heard)
	return s.retry(ctx, s.conn.FlushWithContext)
}
