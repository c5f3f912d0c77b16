// Package catalog knows which rooms exist, which are listed, which were deleted, and
// which tokens open them. It stores one row for each room, app token and team link, and
// keeps none in memory, so every node of a cluster gives the same answer.
package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// Callers tell these errors apart. Any other means that storage did not answer.
var (
	ErrBadToken      = errors.New("this token is wrong or was revoked: ask for a new link")
	ErrDeleted       = errors.New("this room was deleted")
	ErrNotFound      = errors.New("not known to this server")
	ErrExists        = errors.New("this room already exists on this server")
	ErrNotOwner      = errors.New("only the owner link can show a room's links: renew them to get new ones")
	ErrBadOwnerToken = errors.New(`"ownerToken" must be new, and read ROOM.SECRET, where SECRET is 26 to 64 random characters from A-Z and 2-7`)
	ErrBadRole       = errors.New(`the role must be "owner", "edit" or "view"`)
)

// Catalog is safe for concurrent use.
type Catalog struct {
	store     store.Store
	key       digest
	storageID atomic.Pointer[string]
	// unfinished is set when a deletion has failed part way.
	unfinished atomic.Bool
	// creating holds the ids of the rooms that this node is making now.
	creating sync.Map
	// decodedRooms spares each connection the decoding of its room's row. Its keys are
	// the stored bytes, so it is never out of date.
	decodedRooms *lru.Cache[string, roomRow]

	stop      context.CancelFunc
	mu        sync.Mutex
	observers []func(id string)
	closed    bool
	notifying sync.WaitGroup
}

// Open reads the catalog in s, which it watches until ctx ends or Close is
// called. It finishes any deletion that a crash interrupted.
func Open(ctx context.Context, s store.Store, serverKey string) (*Catalog, error) {
	if serverKey == "" {
		return nil, errors.New("the server key is empty")
	}
	ctx, stop := context.WithCancel(ctx)
	c := &Catalog{store: s, key: digestOf(serverKey), stop: stop}
	c.decodedRooms, _ = lru.New[string, roomRow](mostDecodedRooms) // It fails only for a size below one.
	if err := c.start(ctx); err != nil {
		c.Close()
		return nil, fmt.Errorf("open the list of rooms: %w", err)
	}
	return c, nil
}

func (c *Catalog) start(ctx context.Context) error {
	err := errors.Join(
		c.store.Watch(ctx, roomPrefix, c.notify),
		c.store.Watch(ctx, appPrefix, c.notify),
		c.store.Watch(ctx, storagePrefix, func(v store.Value) { c.storageID.Store(new(string(v.Data))) }),
	)
	if err != nil {
		return err
	}
	id, err := setOnce(ctx, c.store, storageIDKey, []byte(rand.Text()))
	if err != nil {
		return err
	}
	c.storageID.CompareAndSwap(nil, new(string(id)))
	// A server must start on a full disk too.
	if err := cmp.Or(c.finishDeletions(ctx), c.removeAbandoned(ctx)); !errors.Is(err, store.ErrDiskFull) {
		return err
	}
	return nil
}

// Close stops the calls to OnChange's observers, and waits for those under way.
func (c *Catalog) Close() {
	c.stop()
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.notifying.Wait()
}

// StorageID names this server's data to clients, which remember under it what
// they have sent. It lasts across restarts and is the same on every node. A
// restore changes it, so that clients take nothing for granted.
func (c *Catalog) StorageID() string { return *c.storageID.Load() }

// RenewStorageID gives s a new storage id. It is for a store that may lack changes
// that it once acknowledged.
func RenewStorageID(ctx context.Context, s store.Values) error {
	return overwrite(ctx, s, storageIDKey, []byte(rand.Text()))
}

// OnChange calls changed with the id of each room or app token whose row any node
// writes. Each call has a goroutine of its own, and Authorize already gives
// the new answer.
func (c *Catalog) OnChange(changed func(id string)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.observers = append(c.observers, changed)
}

func (c *Catalog) notify(v store.Value) {
	_, id, _ := strings.Cut(v.Key, ".")
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return
	}
	for _, changed := range c.observers {
		c.notifying.Go(func() { changed(id) })
	}
}
