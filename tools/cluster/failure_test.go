package cluster_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
	"github.com/synapse-rooms/synapse/tools/cluster"
)

// load keeps a cluster busy through its balancer. Residents stay in one room, and
// must converge. Visitors each have a room to themselves and leave after one
// message, so that nothing but the cluster can have kept it.
type load struct {
	t         *testing.T
	client    api.Client
	residents []*member
	stop      context.CancelFunc
	running   sync.WaitGroup

	mu      sync.Mutex
	writers []*writer
}

type writer struct {
	room         docid.ID
	acknowledged []string
	last         time.Time
	longestWait  time.Duration
}

func startLoad(t *testing.T, c *cluster.Cluster) *load {
	ctx, stop := context.WithCancel(t.Context())
	l := &load{t: t, client: api.Client{Server: c.URL, Token: key}, stop: stop}
	t.Cleanup(func() { stop(); l.running.Wait() })
	shared := newRoom(t, c.URL).ID
	for range cluster.Size {
		l.residents = append(l.residents, enter(t, l.client, shared))
	}
	for _, m := range l.residents {
		l.write(ctx, shared, func() (*member, error) { return m, nil }, func(*member) {})
		own := newRoom(t, c.URL).ID
		l.write(ctx, own, func() (*member, error) { return tryEnter(t, l.client, own) }, func(m *member) { m.peer.Close() })
	}
	return l
}

func (l *load) write(ctx context.Context, room docid.ID, arrive func() (*member, error), leave func(*member)) {
	l.mu.Lock()
	w, name := &writer{room: room, last: time.Now()}, len(l.writers)
	l.writers = append(l.writers, w)
	l.mu.Unlock()
	l.running.Go(func() {
		pace := time.NewTicker(100 * time.Millisecond)
		defer pace.Stop()
		for n := 0; ctx.Err() == nil; n++ {
			var id string
			m, err := arrive()
			if err == nil {
				id, err = m.say(fmt.Sprint(name, " says ", n))
			}
			if err == nil {
				err = m.Saved(syncdtest.Context(l.t))
			}
			leave(m)
			if err != nil {
				if ctx.Err() == nil || l.t.Context().Err() == nil {
					l.t.Errorf("writer %d: %v", name, err)
				}
				return
			}
			l.mu.Lock()
			w.acknowledged = append(w.acknowledged, id)
			w.longestWait, w.last = max(w.longestWait, time.Since(w.last)), time.Now()
			l.mu.Unlock()
			<-pace.C
		}
	})
}

// goesOn waits until every writer has had several more messages acknowledged.
func (l *load) goesOn(when string) {
	l.t.Helper()
	l.mu.Lock()
	var before []int
	for _, w := range l.writers {
		before = append(before, len(w.acknowledged))
	}
	l.mu.Unlock()
	var longest time.Duration
	for i, w := range l.writers {
		syncdtest.Eventually(l.t, "writing goes on "+when, func() bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			longest, w.longestWait = max(longest, w.longestWait), 0
			return len(w.acknowledged) >= before[i]+3
		})
	}
	l.t.Logf("%s: the longest wait to be saved was %v", when, longest.Round(10*time.Millisecond))
}

// verify ends the load, and looks for all that was acknowledged on every node.
func (l *load) verify(c *cluster.Cluster) {
	l.stop()
	l.running.Wait()
	total := 0
	for _, w := range l.writers {
		total += len(w.acknowledged)
		for i, node := range c.Nodes {
			m := enter(l.t, at(node, key), w.room)
			syncdtest.Eventually(l.t, fmt.Sprint("node ", i+1, " has every acknowledged message"), func() bool {
				return !slices.ContainsFunc(w.acknowledged, func(id string) bool { return !m.has(id) })
			})
		}
	}
	witness := enter(l.t, l.client, l.writers[0].room)
	syncdtest.Eventually(l.t, "all peers converge", func() bool {
		return !slices.ContainsFunc(l.residents, func(m *member) bool { return !slices.Equal(m.Heads(), witness.Heads()) })
	})
	l.t.Logf("all %d acknowledged messages survived", total)
}

// leader finds the NATS server that leads the stream of changes.
func leader(t *testing.T, c *cluster.Cluster) (found *cluster.NATSServer) {
	conn := must(nats.Connect(c.NATSURL(), nats.Timeout(syncdtest.Patience)))
	defer conn.Close()
	syncdtest.Eventually(t, "the stream has a leader and current replicas", func() bool {
		stream, err := must(jetstream.New(conn)).Stream(t.Context(), "SYNAPSE")
		if err != nil {
			return false
		}
		info := stream.CachedInfo().Cluster
		i := slices.IndexFunc(c.NATS, func(s *cluster.NATSServer) bool { return s.Name == info.Leader })
		if i < 0 || len(info.Replicas) != cluster.Size-1 || slices.ContainsFunc(info.Replicas, func(p *jetstream.PeerInfo) bool { return !p.Current }) {
			return false
		}
		found = c.NATS[i]
		return true
	})
	return found
}

func TestAcknowledgedChangesSurviveEachFailureUnderLoad(t *testing.T) {
	t.Parallel()
	link := &cable{t: t}
	c := start(t, cluster.Options{ServeArgs: []string{"--no-agent"}, Via: func(node int, address string) string {
		if node == 1 {
			return link.to(address)
		}
		return address
	}})
	l := startLoad(t, c)
	l.goesOn("at first")

	c.Nodes[0].Kill()
	l.goesOn("with a node killed")
	st.Must(t, c.Nodes[0].Start())

	dead := leader(t, c)
	dead.Kill()
	l.goesOn("with the stream's leader killed")
	st.Must(t, dead.Start(syncdtest.Context(t)))

	// A frozen leader closes no connection, and wakes believing that it still leads.
	frozen := leader(t, c)
	st.Must(t, syscall.Kill(frozen.PID(), syscall.SIGSTOP))
	l.goesOn("with the stream's leader cut off")
	st.Must(t, syscall.Kill(frozen.PID(), syscall.SIGCONT))
	leader(t, c)

	cutOff(t, c, link, l)
	l.goesOn("in the end")
	l.verify(c)
}

// cutOff parts the second node from NATS, while people are still connected to it.
func cutOff(t *testing.T, c *cluster.Cluster, link *cable, l *load) {
	node, room, renewed := c.Nodes[1], newRoom(t, c.URL), newRoom(t, c.URL)
	stranded, elsewhere := enter(t, at(node, room.Tokens.Edit), room.ID), enter(t, at(c.Nodes[2], room.Tokens.Edit), room.ID)
	revoked := enter(t, at(node, renewed.Tokens.Edit), renewed.ID)
	link.cut.Lock()
	mend := sync.OnceFunc(link.cut.Unlock)
	defer mend()

	unsent, missed := must(stranded.say("said while cut off")), must(elsewhere.say("said meanwhile"))
	saved := make(chan error, 1)
	go func() { saved <- stranded.Saved(t.Context()) }()
	renewEditLink(t, c.Nodes[2], renewed)
	syncdtest.Eventually(t, "the node says that it is not ready", func() bool { return !node.Ready(t.Context()) })
	l.goesOn("with a node cut off")
	if len(saved) > 0 {
		t.Fatal("a node that was cut off acknowledged a change:", <-saved)
	}

	mend()
	syncdtest.Eventually(t, "both sides catch up", func() bool { return len(saved) > 0 && stranded.has(missed) && elsewhere.has(unsent) })
	st.Must(t, <-saved)
	syncdtest.Eventually(t, "the revocation arrives", func() bool { return revoked.Err() != nil })
}

func TestEverythingSurvivesKillingTheWholeCluster(t *testing.T) {
	t.Parallel()
	o := cluster.Options{Dir: t.TempDir(), Synapse: synapse, Key: key, ServeArgs: []string{"--no-agent"}}
	first := must(cluster.Start(syncdtest.Context(t), o))
	defer first.Close()
	room := newRoom(t, first.URL)
	m := enter(t, at(first.Nodes[0], room.Tokens.Edit), room.ID)
	id := must(m.say("the last word"))
	st.Must(t, m.Saved(syncdtest.Context(t)))
	m.peer.Close()
	first.Close()

	second := must(cluster.Start(syncdtest.Context(t), o))
	defer second.Close()
	if !enter(t, at(second.Nodes[1], room.Tokens.View), room.ID).has(id) {
		t.Fatal("the message is gone")
	}
}
