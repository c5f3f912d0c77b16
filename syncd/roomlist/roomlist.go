// Package roomlist keeps each person's list of room tokens, which their devices
// encrypt. A list is found by a token that comes from the person's key. The server
// keeps only that token's hash, so it cannot tell whose list it is.
package roomlist

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	// MaxSize is the most bytes in a list.
	MaxSize = 40 << 10
	// MaxPerSponsor is how many lists the holders of one link may start.
	MaxPerSponsor = 1000

	listPrefix    = "roomlist."         // + the token's hash: a List
	sponsorPrefix = "roomlist-sponsor." // + the sponsor: how many lists it has started
)

// ErrTooMany says that a sponsor has started all the lists that it may.
var ErrTooMany = fmt.Errorf("this link has already started %d lists of rooms: give the token of another room", MaxPerSponsor)

// List is a person's list. Version is zero until it has been written.
type List struct {
	Version uint64 `json:"version"`
	Data    []byte `json:"data"`
}

// ValidToken reports whether a token has the form of a list's: 64 hex digits.
func ValidToken(token string) bool {
	raw, err := hex.DecodeString(token)
	return err == nil && len(raw) == sha256.Size
}

func hashOf(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

// load reads a damaged list as absent: the person's devices then write it again.
func load(ctx context.Context, s store.Values, hash string) (list List, revision uint64, err error) {
	v, err := s.Get(ctx, listPrefix+hash)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	if json.Unmarshal(v.Data, &list) != nil {
		list = List{Data: []byte{}}
	}
	return list, v.Revision, err
}

func (l List) save(ctx context.Context, s store.Values, hash string, revision uint64) error {
	data, err := json.Marshal(l)
	if err == nil {
		_, err = s.Swap(ctx, listPrefix+hash, data, revision)
	}
	return err
}

// Get returns the list that a token opens.
func Get(ctx context.Context, s store.Values, token string) (List, error) {
	list, _, err := load(ctx, s, hashOf(token))
	return list, err
}

// Put replaces a list if it still has next's version, and returns it with its new one.
// Otherwise it returns the list as it is, and store.ErrConflict. To start a list it
// calls sponsor, which names who is charged with it, in the form of a store's key.
func Put(ctx context.Context, s store.Values, token string, next List, sponsor func() (string, error)) (List, error) {
	hash := hashOf(token)
	current, revision, err := load(ctx, s, hash)
	if err != nil {
		return List{}, err
	}
	if current.Version != next.Version {
		return current, store.ErrConflict
	}
	if revision == 0 {
		name, err := sponsor()
		if err == nil {
			err = charge(ctx, s, name)
		}
		if err != nil {
			return List{}, err
		}
	}
	next.Version++
	if err = next.save(ctx, s, hash, revision); !errors.Is(err, store.ErrConflict) {
		return next, err
	}
	if current, _, err = load(ctx, s, hash); err != nil {
		return List{}, err
	}
	return current, store.ErrConflict
}

func charge(ctx context.Context, s store.Values, sponsor string) error {
	for {
		v, err := s.Get(ctx, sponsorPrefix+sponsor)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		started, _ := strconv.Atoi(string(v.Data)) // A count that is absent is zero.
		if started >= MaxPerSponsor {
			return ErrTooMany
		}
		if _, err = s.Swap(ctx, sponsorPrefix+sponsor, []byte(strconv.Itoa(started+1)), v.Revision); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// All is every list, by its token's hash, as a backup holds them.
type All map[string]List

// ReadAll copies the lists out of s.
func ReadAll(ctx context.Context, s store.Values) (All, error) {
	values, err := s.List(ctx, listPrefix)
	all := All{}
	for _, v := range values {
		var list List
		if json.Unmarshal(v.Data, &list) == nil {
			all[strings.TrimPrefix(v.Key, listPrefix)] = list
		}
	}
	return all, err
}

// MergeInto stores each list that s lacks, or has in an earlier version.
func (all All) MergeInto(ctx context.Context, s store.Values) error {
	for hash, list := range all {
		if !ValidToken(hash) {
			continue
		}
		current, revision, err := load(ctx, s, hash)
		if err == nil && current.Version < list.Version {
			err = list.save(ctx, s, hash, revision)
		}
		// After a conflict the list is one that a device has just written.
		if err != nil && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	return nil
}
