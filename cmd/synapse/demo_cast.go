package main

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/graphcore"
)

// demoCast is the made-up team in its room. Each player has a key and a connection of their own, as a person does.
type demoCast struct {
	players map[string]*demoPlayer // by name
	// pace is the wait before each thing that a player does.
	pace time.Duration

	mu   sync.Mutex
	view *graphcore.View
}

type demoPlayer struct {
	member string
	peer   *peer.Peer
	room   *peer.Room
}

// newDemoCast brings the speakers of some lines into a room. Close the cast even if it fails.
func newDemoCast(ctx context.Context, client api.Client, room docid.ID, lines []demoLine, pace time.Duration) (*demoCast, error) {
	c := &demoCast{players: map[string]*demoPlayer{}, pace: pace, view: graphcore.NewView()}
	// One view serves the whole cast, so only the first player listens.
	events := peer.RoomEvents{
		Entries:  func(entries []graphcore.Entry) { c.look(func(v *graphcore.View) { v.Add(entries...) }) },
		Replaced: func() { c.look(func(*graphcore.View) { c.view = graphcore.NewView() }) },
	}
	for _, line := range lines {
		if c.players[line.speaker] != nil {
			continue
		}
		secret := make([]byte, 32)
		_, _ = rand.Read(secret) // documented never to fail
		signer, err := graphcore.NewSigner(secret)
		if err != nil {
			return c, err
		}
		player := &demoPlayer{member: signer.Member(), peer: peer.Connect(client, peer.Options{Signer: &signer})}
		c.players[line.speaker] = player
		if player.room, err = player.peer.OpenRoom(ctx, room, events); err != nil {
			return c, err
		}
		events = peer.RoomEvents{}
		if _, err := c.post(ctx, line.speaker, graphcore.Member{Name: line.speaker}.Entry(player.member)); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (c *demoCast) close() {
	for _, player := range c.players {
		player.peer.Close()
	}
}

// look gives a function the room as the cast knows it.
func (c *demoCast) look(see func(*graphcore.View)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	see(c.view)
}

// await reports whether something came to hold of the room, before the time was up or ctx ended.
func (c *demoCast) await(ctx context.Context, longest time.Duration, holds func(*graphcore.View) bool) (held bool) {
	const lookEvery = 20 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	for {
		if c.look(func(v *graphcore.View) { held = holds(v) }); held || pause(ctx, lookEvery) != nil {
			return held
		}
	}
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// visitors returns the people in the room who are not of the cast.
func (c *demoCast) visitors(v *graphcore.View) []graphcore.ViewMember {
	return slices.DeleteFunc(slices.Clone(v.Members()), func(m graphcore.ViewMember) bool {
		for _, player := range c.players {
			if player.member == m.ID {
				return true
			}
		}
		return !m.Verified
	})
}

// post returns the entry's id once the server has saved it.
func (c *demoCast) post(ctx context.Context, name string, entry graphcore.Entry) (string, error) {
	room := c.players[name].room
	entry = room.Sign(entry)
	c.look(func(v *graphcore.View) { v.Add(entry) })
	if err := room.Post(entry); err != nil {
		return "", err
	}
	return entry.ID(), room.Saved(ctx)
}

// prepare lets the pace pass, while the room shows a player as present, and perhaps as typing.
func (c *demoCast) prepare(ctx context.Context, name string, typing bool) error {
	player := c.players[name]
	show := func(typing bool) error {
		return player.room.Broadcast(map[string]any{"kind": "presence", "member": player.member, "name": name, "typing": typing})
	}
	if err := show(typing); err != nil {
		return err
	}
	if err := pause(ctx, c.pace); err != nil {
		return err
	}
	return show(false)
}

// say posts a line, and returns the message's id.
func (c *demoCast) say(ctx context.Context, line demoLine) (string, error) {
	err := c.prepare(ctx, line.speaker, true)
	if err != nil {
		return "", err
	}
	var message graphcore.Message
	c.look(func(v *graphcore.View) {
		message, err = v.NewMessage(c.players[line.speaker].member, time.Now().UnixMilli(), line.text, "")
	})
	if err != nil {
		return "", err
	}
	return c.post(ctx, line.speaker, message.Entry())
}

// review posts some reviews by one player. The room refuses one with a *graphcore.Refusal.
func (c *demoCast) review(ctx context.Context, name string, reviews ...graphcore.Review) error {
	err := c.prepare(ctx, name, false)
	for _, review := range reviews {
		if err == nil {
			c.look(func(v *graphcore.View) {
				review, err = v.NewReview(c.players[name].member, time.Now().UnixMilli(), review)
			})
		}
		if err == nil {
			_, err = c.post(ctx, name, review.Entry())
		}
	}
	return err
}
