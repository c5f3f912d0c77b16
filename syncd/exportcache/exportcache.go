// Package exportcache keeps the rooms' latest exports in memory, so that one which
// is asked for again, with no change to its room, costs no work.
//
// An export holds people's words. So the cache forgets a room's exports as soon as any
// node begins to redact it or deletes it, and then refuses those that were under way.
package exportcache

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	// The cache holds at most this many bytes and exports. Those used longest ago go first.
	maxBytes   = 256 << 20
	maxExports = 256
	// lifetime is how long an export stays after its last use.
	lifetime = 5 * time.Minute
)

// Key names one form of a room.
type Key struct {
	Room docid.ID
	// Form is the same for requests that give the same file.
	Form string
}

// Export is a file, and the state of the room that it was made from.
type Export struct {
	roomfile.File
	// End is the end of the room's log, which says both its history and its heads.
	End  store.Position
	ETag string
}

// Cache is safe for concurrent use.
type Cache struct {
	stop context.CancelFunc

	mu sync.Mutex
	// entries has the one that was used last at its end.
	entries []*entry
	// making has the room of each export under way, until that room is forgotten.
	making map[*Key]struct{}
}

type entry struct {
	Export
	key    Key
	expiry *time.Timer
}

// New returns an empty cache for the rooms in values. The caller closes it.
func New(ctx context.Context, values store.Values) (*Cache, error) {
	ctx, stop := context.WithCancel(ctx)
	c := &Cache{stop: stop, making: map[*Key]struct{}{}}
	// A redaction writes the first of these at its start and at its end, and a deletion writes the second.
	forget := func(v store.Value) {
		_, room, _ := strings.Cut(v.Key, ".")
		c.forget(docid.ID(room))
	}
	if err := errors.Join(values.Watch(ctx, store.HistoryPrefix, forget), values.Watch(ctx, store.RoomPrefix, forget)); err != nil {
		stop()
		return nil, err
	}
	return c, nil
}

// Close empties the cache.
func (c *Cache) Close() {
	c.stop()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(func(*entry) bool { return true })
}

// Get returns an export that was made when the room's log had this end.
func (c *Cache) Get(key Key, end store.Position) (Export, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.entries, func(e *entry) bool { return e.key == key && e.End == end })
	if at < 0 {
		return Export{}, false
	}
	found := c.entries[at]
	found.expiry.Reset(lifetime)
	c.entries = append(slices.Delete(c.entries, at, at+1), found)
	return found.Export, true
}

// Make keeps the export that render makes, unless it has no data. render must do all
// its reading of the room itself.
func (c *Cache) Make(key Key, render func() (Export, error)) (Export, error) {
	c.mu.Lock()
	c.making[&key] = struct{}{}
	c.mu.Unlock()
	export, err := render()

	c.mu.Lock()
	defer c.mu.Unlock()
	if _, current := c.making[&key]; current && err == nil && export.Data != nil && len(export.Data) <= maxBytes {
		c.add(key, export)
	}
	delete(c.making, &key)
	return export, err
}

// add takes the place of the key's older export. The caller holds c.mu.
func (c *Cache) add(key Key, export Export) {
	c.remove(func(e *entry) bool { return e.key == key })
	added := &entry{Export: export, key: key}
	added.expiry = time.AfterFunc(lifetime, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.remove(func(e *entry) bool { return e == added })
	})
	c.entries = append(c.entries, added)

	size, count := 0, len(c.entries)
	for _, e := range c.entries {
		size += len(e.Data)
	}
	c.remove(func(e *entry) bool {
		over := size > maxBytes || count > maxExports
		size, count = size-len(e.Data), count-1
		return over
	})
}

func (c *Cache) forget(room docid.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(func(e *entry) bool { return e.key.Room == room })
	for key := range c.making {
		if key.Room == room {
			delete(c.making, key)
		}
	}
}

// remove asks about each entry once, in order. The caller holds c.mu.
func (c *Cache) remove(unwanted func(*entry) bool) {
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool {
		if !unwanted(e) {
			return false
		}
		e.expiry.Stop()
		e.Export = Export{} // The runtime may hold a stopped timer for a while, and with it the entry.
		return true
	})
}
