package peer_test

import (
	"context"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A program joins a room by its invite link, says something, and reads the chat.
func Example() {
	// In your program, a link such as http://127.0.0.1:3030/r/ROOM#token=TOKEN.
	invitation, stopServer := exampleRoom()
	defer stopServer()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	link, err := wire.ParseLink(invitation)
	if err != nil {
		log.Fatal(err)
	}
	p := peer.Connect(peer.Client{Server: link.Server, Token: link.Token}, peer.Options{})
	defer p.Close()

	// A view folds entries into the chat and the graph. They arrive on the peer's
	// goroutine for as long as the room is open, so it needs a lock.
	var mu sync.Mutex
	view := graphcore.NewView()
	add := func(entries []graphcore.Entry) {
		mu.Lock()
		defer mu.Unlock()
		view.Add(entries...)
	}
	room, err := p.OpenRoom(ctx, link.Room, peer.RoomEvents{Entries: add})
	if err != nil {
		log.Fatal(err)
	}

	mu.Lock()
	message, err := view.NewMessage("build-bot", time.Now().UnixMilli(), "The tests pass.", "")
	mu.Unlock()
	if err != nil {
		log.Fatal(err)
	}
	mine := []graphcore.Entry{graphcore.Member{Name: "Build bot"}.Entry("build-bot"), message.Entry()}
	add(mine)
	if err := room.Post(mine...); err != nil {
		log.Fatal(err)
	}
	if err := room.Saved(ctx); err != nil {
		log.Fatal(err)
	}

	mu.Lock()
	defer mu.Unlock()
	for _, turn := range view.Turns(0, view.Len()) {
		fmt.Printf("%s / %s: %s\n", view.Room().Title, turn.AuthorName, turn.Text)
	}
	// Output: Release / Build bot: The tests pass.
}
