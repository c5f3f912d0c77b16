package peer_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A program joins a room by its invite link, says something, and reads the chat.
func Example() {
	invitation, stopServer := exampleRoom() // such as http://127.0.0.1:3030/r/ROOM#token=TOKEN
	defer stopServer()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	link, err := wire.ParseLink(invitation)
	if err != nil {
		log.Fatal(err)
	}
	p := peer.Connect(peer.Client{Server: link.Server, Token: link.Token}, peer.Options{})
	defer p.Close()

	// A view folds entries into the chat and the graph. Entries arrive on the peer's
	// goroutine, so here they pass through a channel.
	view, arrived := graphcore.NewView(), make(chan []graphcore.Entry, 64)
	room, err := p.OpenRoom(ctx, link.Room, peer.RoomEvents{Entries: func(entries []graphcore.Entry) { arrived <- entries }})
	if err != nil {
		log.Fatal(err)
	}
	view.Add(<-arrived...)

	now := time.Now().UnixMilli()
	mine := []graphcore.Entry{
		graphcore.Member{Name: "Build bot"}.Entry("build-bot"),
		graphcore.Message{Author: "build-bot", Clock: view.NextClock(now), SentAt: now, Text: "The tests pass."}.Entry(),
	}
	view.Add(mine...)
	if err := room.Post(mine...); err != nil {
		log.Fatal(err)
	}
	if err := room.Saved(ctx); err != nil {
		log.Fatal(err)
	}

	for _, turn := range view.Turns(0, view.Len()) {
		fmt.Printf("%s / %s: %s\n", view.Room().Title, turn.AuthorName, turn.Text)
	}
	// Output: Release / Build bot: The tests pass.
}
