package cluster_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/graphcore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
	"github.com/synapse-rooms/synapse/tools/cluster"
)

const key = "the-key-of-the-test-cluster"

// synapse is the path of the real binary.
var synapse string

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "synapse-bin-"))
	defer os.RemoveAll(dir)
	synapse = filepath.Join(dir, "synapse")
	if output, err := exec.Command("go", "-C", "../..", "build", "-o", synapse, "./cmd/synapse").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	// No agent here may reach a model.
	for _, name := range []string{"GROQ_API_KEY", "SYNAPSE_LLM_URL", "SYNAPSE_NATS"} {
		os.Unsetenv(name)
	}
	os.Setenv("SYNAPSE_KEY", key)
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, o cluster.Options) *cluster.Cluster {
	o.Dir, o.Synapse, o.Key = t.TempDir(), synapse, key
	c, err := cluster.Start(syncdtest.Context(t), o)
	st.Must(t, err)
	t.Cleanup(func() {
		c.Close()
		if !t.Failed() {
			return
		}
		for _, path := range must(filepath.Glob(filepath.Join(o.Dir, "*.log"))) {
			log := must(os.ReadFile(path))
			t.Logf("%s ends:\n%s", filepath.Base(path), log[max(0, len(log)-3000):])
		}
	})
	return c
}

func at(node *cluster.Node, token string) api.Client {
	return api.Client{Server: node.URL(), Token: token}
}

// newRoom tries again, since a node may still be finding its way back to NATS.
func newRoom(t *testing.T, server string) (room api.RoomAccess) {
	t.Helper()
	syncdtest.Eventually(t, "a room is created", func() bool {
		var err error
		room, err = api.Client{Server: server, Token: key}.CreateRoom(syncdtest.Context(t), "Cluster", "en")
		return err == nil
	})
	return room
}

// member is a peer in one room, with its view of it.
type member struct {
	*peer.Room
	peer *peer.Peer
	mu   sync.Mutex
	view *graphcore.View
}

func tryEnter(t *testing.T, client api.Client, room docid.ID) (_ *member, err error) {
	m := &member{peer: peer.Connect(client, peer.Options{}), view: graphcore.NewView()}
	t.Cleanup(m.peer.Close)
	m.Room, err = m.peer.OpenRoom(syncdtest.Context(t), room, peer.RoomEvents{Entries: m.add})
	return m, err
}

func enter(t *testing.T, client api.Client, room docid.ID) *member {
	t.Helper()
	m, err := tryEnter(t, client, room)
	st.Must(t, err)
	return m
}

func (m *member) add(entries []graphcore.Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.view.Add(entries...)
}

// say posts a message, and returns its id.
func (m *member) say(text string) (string, error) {
	entry := graphcore.Message{Author: "ana", Clock: 1, SentAt: 1, Text: text}.Entry()
	m.add([]graphcore.Entry{entry})
	return entry.ID(), m.Post(entry)
}

func (m *member) has(id string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, found := m.view.Position(id)
	return found
}

// cable carries a node's connections to NATS. While it is cut they stay open, and
// nothing passes.
type cable struct {
	t   *testing.T
	cut sync.RWMutex
}

func (c *cable) to(address string) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	c.t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", address)
			if err != nil {
				near.Close()
				continue
			}
			go c.carry(near, far)
			go c.carry(far, near)
		}
	}()
	return listener.Addr().String()
}

func (c *cable) carry(from io.Reader, to io.WriteCloser) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		c.cut.RLock()
		data := buffer[:n]
		c.cut.RUnlock()
		if _, failed := to.Write(data); err != nil || failed != nil {
			return
		}
	}
}
