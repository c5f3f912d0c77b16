package main

import (
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
)

// How many documents, or peers, are set up at a time.
const setUpAtOnce = 32

// compactionRest is how many pauses any server gets to start compacting what was seeded.
const compactionRest = 10

// seed stores rooms, or texts, of so many earlier changes each. It then restarts
// the server, so that what is measured is not the memory that seeding took, and
// what is served has come from the disk.
func (t *trial) seed(count, earlier int, texts bool) {
	t.enter("seeding")
	for n := range count {
		t.documents = append(t.documents, newDocument(docid.New(), t.server.key, n))
	}
	each(t, t.documents, setUpAtOnce, func(doc *document) {
		seeder := t.create(doc, texts)
		// Five people take turns. Their changes go up in frames of a few megabytes.
		const authors, batch = 5, 20_000
		var team []*replica
		for range authors {
			team = append(team, emptyReplica(doc))
		}
		for from := 0; from < earlier && t.ok(); from += batch {
			seeder.say(func() []byte {
				for n := from; n < min(earlier, from+batch); n++ {
					team[n%authors].catchUp()
					team[n%authors].write(nil)
				}
				seeder.copy.catchUp()
				return seeder.dialect.next()
			})
			t.awaitConverged(doc)
		}
		seeder.disconnect()
	})
	t.sleep(compactionRest * t.pause)
	t.awaitIdle()
	t.restart()
	t.enter("connecting")
}

// create gives a client that is connected to a new document.
func (t *trial) create(doc *document, text bool) *client {
	const title = "Benchmark"
	switch {
	case text:
		t.check(doc.setRoot(textRoot(doc.id)))
	case t.server.key != "":
		access, err := t.api().CreateRoom(t.ctx, title, "en")
		t.check(err)
		doc.id, doc.token = access.ID, access.Tokens.Edit
	default:
		root, err := room.Root(doc.id.Bytes(), graphcore.Room{Title: title, Language: "en", CreatedAt: time.Now().UnixMilli()})
		if err == nil {
			err = doc.setRoot(root)
		}
		t.check(err)
	}
	seeder := t.newClient(doc, false)
	seeder.copy.catchUp()
	t.join(seeder)
	return seeder
}

func (t *trial) api() api.Client {
	return api.Client{Server: "http://" + t.live.addresses[0], Token: t.server.key}
}

// populate connects more peers to each document. They hold its history already.
func (t *trial) populate(peers int) []*client {
	clients := t.newClients(peers)
	each(t, clients, setUpAtOnce, func(c *client) { t.join(c) })
	return clients
}

func (t *trial) newClients(peers int) (clients []*client) {
	for _, doc := range t.documents {
		for range peers {
			clients = append(clients, t.newClient(doc, true))
		}
	}
	return clients
}
