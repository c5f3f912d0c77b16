package badgerstore

import (
	"bytes"
	"strings"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/synapse-rooms/synapse/syncd/store"
)

const rememberedRooms = 1024

// remembered holds the rooms' rows that were read last, since each connection reads
// its room's twice. Any write of a value makes it forget them all. It is safe for concurrent use.
type remembered struct {
	rows *lru.Cache[string, rememberedRow]
	// changedAt is the version of the last commit that may have written a value. It is
	// set before that version can be read.
	changedAt atomic.Uint64
}

type rememberedRow struct {
	store.Value
	// readAt is the version of the database that the value was read from.
	readAt uint64
}

func (r *remembered) get(key string) (store.Value, bool) {
	row, found := r.rows.Get(key)
	row.Data = bytes.Clone(row.Data)
	return row.Value, found && row.readAt >= r.changedAt.Load()
}

func (r *remembered) add(value store.Value, readAt uint64) {
	if strings.HasPrefix(value.Key, store.RoomPrefix) {
		value.Data = bytes.Clone(value.Data)
		r.rows.Add(value.Key, rememberedRow{value, readAt})
	}
}
