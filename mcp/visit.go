package mcp

import (
	"context"
	"fmt"
	"sync"

	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/graphcore"
)

// visit opens a room, and gives use the room as it is now. It returns once the entries
// that use returns are on the server's disk.
func (l roomLink) visit(ctx context.Context, use func(*graphcore.View) ([]graphcore.Entry, error)) error {
	connection := peer.Connect(l.client, peer.Options{})
	defer connection.Close()
	var mu sync.Mutex
	view := graphcore.NewView()
	room, err := connection.OpenRoom(ctx, l.id, peer.RoomEvents{
		Entries: func(entries []graphcore.Entry) {
			mu.Lock()
			defer mu.Unlock()
			view.Add(entries...)
		},
		Replaced: func() {
			mu.Lock()
			defer mu.Unlock()
			view = graphcore.NewView()
		},
	})
	if err != nil {
		return err
	}
	mu.Lock()
	entries, err := use(view)
	mu.Unlock()
	if err != nil || len(entries) == 0 {
		return err
	}
	if err := room.Post(entries...); err != nil {
		return err
	}
	if err := room.Saved(ctx); err != nil {
		return fmt.Errorf("the server has not said that it saved this, so read the room before you try again: %w", err)
	}
	return nil
}
