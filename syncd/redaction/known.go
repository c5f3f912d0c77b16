package redaction

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// The server remembers each redaction outside its room too, so that a saved copy cannot
// bring the words back even once the room is deleted. The key is this prefix, then the
// room's first id, its id and the message's id, joined by dots. The value is empty.
const knownPrefix = "redacted."

var knownForm = regexp.MustCompile(`^[0-9A-Za-z]{1,96}\.[0-9A-Za-z]{1,96}\.[0-9a-f]{20}$`)

// Known is a list of redactions, as a backup holds it.
type Known []string

// Remember notes that messages of a room were redacted.
func Remember(ctx context.Context, s store.Values, firstID, room docid.ID, messages []string) error {
	var known Known
	for _, message := range messages {
		known = append(known, string(firstID)+"."+string(room)+"."+message)
	}
	return known.MergeInto(ctx, s)
}

// MergeInto adds the redactions to those that s knows of.
func (known Known) MergeInto(ctx context.Context, s store.Values) error {
	for _, name := range known {
		if !knownForm.MatchString(name) {
			continue
		}
		if _, err := s.Swap(ctx, knownPrefix+name, []byte{}, 0); err != nil && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	return nil
}

// ReadKnown lists the redactions that s knows of. It may be narrowed to the copies of
// one room by their first id, and then to one of those by its id.
func ReadKnown(ctx context.Context, s store.Values, narrow ...docid.ID) (known Known, err error) {
	prefix := knownPrefix
	for _, id := range narrow {
		prefix += string(id) + "."
	}
	values, err := s.List(ctx, prefix)
	for _, v := range values {
		known = append(known, strings.TrimPrefix(v.Key, knownPrefix))
	}
	return known, err
}

// Messages returns the ids of the messages that were redacted.
func (known Known) Messages() (ids []string) {
	for _, name := range known {
		ids = append(ids, name[strings.LastIndexByte(name, '.')+1:])
	}
	return ids
}
