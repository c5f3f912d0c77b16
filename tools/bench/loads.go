package main

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/automerge/automerge-go"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
)

// load is one way of using a server.
type load struct {
	name, title string
	// unit is what the costs are divided by.
	unit string
	// relays is set where a change has to be passed on, which a throttle delays.
	relays bool
	// paced is set where the load, and not the server, sets the throughput.
	paced bool
	// withAgent is set where the server runs its agent, so that only Synapse can take part.
	withAgent bool
	run       func(*trial)
}

// The loads that targets name.
const (
	history100    = "history-100"
	history10k    = "history-10k"
	history100k   = "history-100k"
	peers50       = "peers-50"
	rooms200      = "rooms-200"
	joinWarm      = "join-warm"
	joinCold      = "join-cold"
	cursorsLoad   = "cursors"
	offlineLoad   = "offline"
	reconnectLoad = "reconnect"
	idleLoad      = "idle"
)

const perMessage, perJoin = "message", "join"

var loads = []load{
	{name: history100, title: "5 peers, 100 earlier messages", unit: perMessage, relays: true, run: turns(1, 5, 100)},
	{name: history10k, title: "5 peers, 10,000 earlier messages", unit: perMessage, relays: true, run: turns(1, 5, 10_000)},
	{name: history100k, title: "5 peers, 100,000 earlier messages", unit: perMessage, relays: true, run: turns(1, 5, 100_000)},
	{name: peers50, title: "50 peers in a room", unit: perMessage, relays: true, run: turns(1, 50, 1000)},
	{name: "peers-500", title: "500 peers in a room", unit: perMessage, relays: true, run: turns(1, 500, 1000)},
	{name: rooms200, title: "200 rooms of 3", unit: perMessage, relays: true, run: turns(200, 3, 500)},
	{name: "rooms-2000", title: "2,000 rooms of 3", unit: perMessage, relays: true, run: turns(2000, 3, 10)},
	{name: "typing", title: "10 people typing in one text, 100 keys a second", unit: perMessage, relays: true, paced: true, run: typing(10, 10, 10_000)},
	{name: cursorsLoad, title: "50 peers moving cursors, 250 moves a second", unit: perMessage, paced: true, run: cursors(50, 5)},
	{name: joinWarm, title: "Late join, 10,000 messages, warm", unit: perJoin, run: lateJoin(10_000, 20, false)},
	{name: joinCold, title: "Late join, 10,000 messages, cold", unit: perJoin, run: lateJoin(10_000, 3, true)},
	{name: offlineLoad, title: "Return with 1,000 offline changes", unit: perMessage, relays: true, run: offline(10_000, 1000, 3)},
	{name: reconnectLoad, title: "1,000 peers reconnecting at once", unit: perJoin, run: reconnect(40, 25)},
	{name: idleLoad, title: "1,000 idle connections", unit: perJoin, run: idle(20, 50)},
	{name: "meetings", title: "20 meetings, signed, with the agent", unit: perMessage, paced: true, withAgent: true, run: meetings(20, 3, 5)},
}

const (
	// mostTurns stops a fast server before the room is much longer than its load says.
	mostTurns = 2000
	// A slow server gets up to three times as long to reach fewestTurns in all.
	fewestTurns = 40
)

// turns has the peers of each room write in turn, each as soon as everyone has
// the last message. Rooms do not wait for one another.
func turns(rooms, peers, earlier int) func(*trial) {
	return func(t *trial) {
		t.seed(rooms, earlier, false)
		t.populate(peers)
		// A compiler that works at run time gets a moment first.
		t.takeTurns(t.documents[:min(rooms, 20)], t.duration/4, 50)
		t.measure(func() ([]*delivery, int) {
			timed := t.takeTurns(t.documents, t.duration, mostTurns)
			return timed, len(timed)
		})
	}
}

func (t *trial) takeTurns(documents []*document, duration time.Duration, most int) (timed []*delivery) {
	var mu sync.Mutex
	started := time.Now()
	goOn := func(turns int) bool {
		took := time.Since(started)
		return turns == 0 || took < duration || turns*len(documents) < fewestTurns && took < 3*duration
	}
	each(t, documents, len(documents), func(doc *document) {
		var own []*delivery
		for n := 0; n < most && goOn(n) && t.ok(); n++ {
			own = append(own, doc.clients[n%len(doc.clients)].post(time.Now()))
			t.await(own[n])
		}
		mu.Lock()
		defer mu.Unlock()
		timed = append(timed, own...)
	})
	return timed
}

// atRate has each client act so many times a second, whether or not the server
// keeps up. Latency counts from when an act was due.
func (t *trial) atRate(clients []*client, perSecond int, duration time.Duration, act func(*client, time.Time) *delivery) []*delivery {
	gap := time.Second / time.Duration(perSecond*len(clients))
	timed, start := make([]*delivery, max(1, duration/gap)), time.Now()
	each(t, clients, len(clients), func(c *client) {
		for n := slices.Index(clients, c); n < len(timed) && t.ok(); n += len(clients) {
			due := start.Add(time.Duration(n) * gap)
			t.sleep(time.Until(due))
			timed[n] = act(c, due)
		}
	})
	return slices.DeleteFunc(timed, func(d *delivery) bool { return d == nil })
}

func (t *trial) measureAtRate(clients []*client, perSecond int, act func(*client, time.Time) *delivery) {
	t.await(t.atRate(clients, perSecond, t.duration/8, act)...)
	t.measure(func() ([]*delivery, int) {
		timed := t.atRate(clients, perSecond, t.duration, act)
		return timed, len(timed)
	})
}

func typing(people, perSecond, earlier int) func(*trial) {
	return func(t *trial) {
		t.seed(1, earlier, true)
		t.measureAtRate(t.populate(people), perSecond, (*client).post)
	}
}

func cursors(peers, perSecond int) func(*trial) {
	return func(t *trial) {
		t.seed(1, 100, false)
		t.measureAtRate(t.populate(peers), perSecond, (*client).moveCursor)
	}
}

// lateJoin times a peer with nothing, from dialling until it has all the bytes.
// A cold server has just started; a warm one has a peer in the room.
func lateJoin(earlier, joins int, cold bool) func(*trial) {
	return func(t *trial) {
		t.seed(1, earlier, false)
		doc := t.documents[0]
		var received []byte
		joinOnce := func() *delivery {
			joiner := t.newClient(doc, false)
			defer joiner.disconnect()
			received = received[:0]
			joiner.overhear = func(frame []byte) { received = append(received, chunksIn(frame)...) }
			return t.join(joiner)
		}
		if cold {
			for range joins {
				t.measure(func() ([]*delivery, int) { return []*delivery{joinOnce()}, 1 })
				t.restart()
			}
		} else {
			t.populate(1)
			joinOnce()
			t.measure(func() (timed []*delivery, _ int) {
				for end := time.Now().Add(t.duration); len(timed) < joins && t.ok() && (len(timed) == 0 || time.Now().Before(end)); {
					timed = append(timed, joinOnce())
				}
				return timed, len(timed)
			})
		}
		if t.ok() {
			t.enter("loading what was sent")
			t.check(t.verify(doc, received))
		}
	}
}

// chunksIn gives the Automerge data in a frame of either dialect.
func chunksIn(frame []byte) []byte {
	if frame[0] == 'c' {
		return frame[1:]
	}
	f, _ := wire.Decode(frame)
	m, _ := protocol.Decode(f.Data)
	return slices.Concat(m.Changes...)
}

// verify has Automerge itself load what a joiner was sent, which the generator
// only skims, and notes how large the saved document is.
func (t *trial) verify(doc *document, received []byte) error {
	loaded, err := automerge.Load(received)
	if err != nil {
		return err
	}
	heads, want := loaded.Heads(), doc.graph.Hash(doc.graph.AppendHeads(nil)[0])
	if len(heads) != 1 || change.Hash(heads[0]) != want {
		return fmt.Errorf("its heads are %v, not %s", heads, want)
	}
	t.result.SavedSize = len(loaded.Save())
	return nil
}

// offline times a peer that returns with changes to a room that has moved on,
// from dialling until all three peers have everything.
func offline(earlier, changes, returns int) func(*trial) {
	return func(t *trial) {
		t.seed(1, earlier, false)
		doc, clients := t.documents[0], t.populate(3)
		away, present := clients[0], clients[1]
		for n := 0; n < returns && t.ok(); n++ {
			away.disconnect()
			present.say(func() []byte {
				for range changes / 10 {
					present.copy.write(nil)
				}
				return present.dialect.next()
			})
			t.awaitConverged(doc)
			timed := newDelivery(time.Time{}, changes*(len(clients)-1))
			doc.mu.Lock()
			for range changes {
				away.copy.write(timed)
			}
			doc.mu.Unlock()
			t.measure(func() ([]*delivery, int) {
				timed.sentAt = time.Now()
				t.join(away)
				return []*delivery{timed}, changes
			})
		}
	}
}

// reconnect has every peer dial at the same moment, each having missed a message.
func reconnect(rooms, peers int) func(*trial) {
	return func(t *trial) {
		t.seed(rooms, 100, false)
		writers, clients := t.populate(1), t.newClients(peers)
		each(t, writers, setUpAtOnce, func(c *client) { c.post(time.Now()) })
		t.converge()
		t.measureJoins(clients, len(clients))
	}
}

func (t *trial) measureJoins(clients []*client, atOnce int) {
	t.measure(func() (timed []*delivery, _ int) {
		var mu sync.Mutex
		each(t, clients, atOnce, func(c *client) {
			joined := t.join(c)
			mu.Lock()
			defer mu.Unlock()
			timed = append(timed, joined)
		})
		return timed, len(timed)
	})
}

// idle finds what a connection adds to memory, with its room already open.
func idle(rooms, peers int) func(*trial) {
	return func(t *trial) {
		t.seed(rooms, 100, false)
		t.populate(1)
		clients := t.newClients(peers)
		t.awaitIdle()
		before := serverUsage().resident
		t.measureJoins(clients, setUpAtOnce)
		t.result.ConnectionMemory = (serverUsage().resident - before) / int64(len(clients))
	}
}

func chooseLoads(names []string) (chosen []load, err error) {
	for _, name := range names {
		i := slices.IndexFunc(loads, func(l load) bool { return l.name == name })
		if i < 0 {
			return nil, errors.New("there is no load " + name + ": see -help")
		}
		chosen = append(chosen, loads[i])
	}
	return chosen, nil
}
