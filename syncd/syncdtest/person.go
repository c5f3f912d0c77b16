package syncdtest

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Person is a Go peer in one room, which signs what it posts.
type Person struct {
	*peer.Room
	Peer   *peer.Peer
	Signer graphcore.Signer

	t       testing.TB
	mu      sync.Mutex
	entries []graphcore.Entry
}

// Visit opens a room as a person, whose key follows from the name.
func Visit(t testing.TB, client api.Client, room docid.ID, name string) *Person {
	t.Helper()
	secret := sha256.Sum256([]byte(name))
	signer, err := graphcore.NewSigner(secret[:])
	check(t, err)
	p := &Person{Peer: peer.Connect(client, peer.Options{Signer: &signer}), Signer: signer, t: t}
	t.Cleanup(p.Peer.Close)
	p.Room, err = p.Peer.OpenRoom(Context(t), room, peer.RoomEvents{Entries: p.add, Replaced: func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.entries = nil
	}})
	check(t, err)
	return p
}

func (p *Person) add(entries []graphcore.Entry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entries = append(p.entries, entries...)
}

// Write posts an entry without waiting, and returns it as signed.
func (p *Person) Write(e graphcore.Entry) graphcore.Entry {
	e = p.Sign(e)
	p.add([]graphcore.Entry{e})
	if err := p.Post(e); err != nil {
		p.t.Error(err)
	}
	return e
}

// Say posts a message without waiting, and returns its id.
func (p *Person) Say(text string) string {
	return p.Write(graphcore.Message{Author: p.Signer.Member(), Clock: 1, SentAt: 1, Text: text}.Entry()).ID()
}

// Flush waits until all that was posted is saved.
func (p *Person) Flush() {
	p.t.Helper()
	check(p.t, p.Saved(Context(p.t)))
}

// Entries returns what the person holds.
func (p *Person) Entries() []graphcore.Entry {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.entries)
}

// Holds reports whether any of the person's entries has the text in it.
func (p *Person) Holds(text string) bool {
	return slices.ContainsFunc(p.Entries(), func(e graphcore.Entry) bool { return strings.Contains(e.Text, text) })
}

// Lacks returns those of the entries' ids that the person has neither whole nor as a stub.
func (p *Person) Lacks(ids []string) []string {
	held := map[string]bool{}
	for _, e := range p.Entries() {
		held[e.ID()] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return held[id] })
}
