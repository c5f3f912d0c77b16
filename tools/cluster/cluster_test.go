package cluster_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
	"github.com/synapse-rooms/synapse/tools/cluster"
)

func TestTheShippedConfigurationSyncsBeforeItAcknowledges(t *testing.T) {
	for name, value := range map[string]string{
		"NAME": "a", "PASSWORD": "secret", "DATA": "data", "LISTEN": "127.0.0.1:1", "ROUTE_LISTEN": "127.0.0.1:2", "ROUTES": "[]",
	} {
		t.Setenv("NATS_"+name, value)
	}
	if options := must(server.ProcessConfigFile("nats.conf")); !options.SyncAlways || options.Password == "" || options.Cluster.Password == "" {
		t.Fatal("nats.conf must sync always, and ask clients and routes for a password")
	}
}

func TestNATSServerStaysOutOfTheBinary(t *testing.T) {
	if modules := must(exec.Command("go", "version", "-m", synapse).Output()); strings.Contains(string(modules), "nats-server") {
		t.Fatalf("%s", modules)
	}
}

func TestNodesActAsOneServer(t *testing.T) {
	t.Parallel()
	c := start(t, cluster.Options{})
	t.Run("ChangesAndCursorsCrossNodes", func(t *testing.T) { crossing(t, c) })
	t.Run("OneOfTwoChangesWithTheSameActorAndSeqWins", func(t *testing.T) { excluding(t, c) })
	t.Run("RevocationAndDeletionCutSocketsOnEveryNode", func(t *testing.T) { revoking(t, c) })
	t.Run("ANodeWithAnotherKeyIsRefused", func(t *testing.T) { otherKey(t, c) })
	t.Run("ABackupMovesInFromASingleServerAndOutAgain", func(t *testing.T) { moving(t, c) })
	t.Run("NodesRedactAtOnceWhilePeersWrite", func(t *testing.T) { redacting(t, c) })
	t.Run("APersonsListOfRoomsIsOneOnEveryNode", func(t *testing.T) { listingRooms(t, c) })
	t.Run("TeamLinksAndListingsAreOneOnEveryNode", func(t *testing.T) { sharingATeam(t, c) })
	t.Run("AgentsShareRoomsAndTakeOver", func(t *testing.T) { reading(t, c) })
}

// nextBut reads the next frame that is of none of the types.
func nextBut(socket *syncdtest.Socket, types ...string) wire.Frame {
	for {
		if frame := socket.Next(); !slices.Contains(types, frame.Type) {
			return frame
		}
	}
}

// wantRefusal passes over what the agents say.
func wantRefusal(t *testing.T, socket *syncdtest.Socket, code wire.Code) {
	t.Helper()
	if frame := nextBut(socket, wire.TypeSync, wire.TypeEphemeral); frame.Code != code {
		t.Fatalf("want a refusal of code %q, got %+v", code, frame)
	}
	socket.Expect("")
}

func crossing(t *testing.T, c *cluster.Cluster) {
	doc, writer := docid.New(), &syncdtest.Writer{}
	here, there := syncdtest.Join(t, at(c.Nodes[0], key)), syncdtest.Join(t, at(c.Nodes[1], key))
	here.Save(doc, writer.Next("first"))
	there.Fetch(doc)
	large := writer.Next(strings.Repeat("larger than NATS's payload limit ", 100_000))
	here.Save(doc, large)
	for !slices.ContainsFunc(there.Changes(), func(c *change.Change) bool { return c.Hash == large.Hash }) {
		continue
	}
	here.Send(wire.Frame{Type: wire.TypeEphemeral, DocumentID: doc, SessionID: "s", Count: new(uint32(1)), Data: []byte{0xa0}})
	if frame := nextBut(there, wire.TypeSync); frame.Type != wire.TypeEphemeral || frame.SenderID != here.ID {
		t.Fatalf("got %+v", frame)
	}
}

// acknowledges reads until the server has c as a head, or has closed the socket.
func acknowledges(socket *syncdtest.Socket, c *change.Change) bool {
	for frame := socket.Next(); frame.Type == wire.TypeSync; frame = socket.Next() {
		if slices.Contains(must(protocol.Decode(frame.Data)).Heads, c.Hash) {
			return true
		}
	}
	return false
}

func excluding(t *testing.T, c *cluster.Cluster) {
	for range 10 {
		doc, base := docid.New(), (&syncdtest.Writer{}).Next("base")
		actor := []byte(rand.Text())
		var sockets []*syncdtest.Socket
		var rivals []*change.Change
		for i, node := range c.Nodes {
			sockets = append(sockets, syncdtest.Join(t, at(node, key)))
			sockets[i].Save(doc, base)
			rivals = append(rivals, change.Encode(change.Draft{Actor: actor, Seq: 1, StartOp: 2, Deps: []change.Hash{base.Hash}, Ops: []change.Op{
				{Key: []byte("winner"), Action: change.Set, Value: change.StringValue(fmt.Sprint(i))},
			}}))
		}
		for i, socket := range sockets {
			socket.Offer(doc, rivals[i])
		}
		var acknowledged []change.Hash
		for i, socket := range sockets {
			if acknowledges(socket, rivals[i]) {
				acknowledged = append(acknowledged, rivals[i].Hash)
			}
		}
		if len(acknowledged) != 1 {
			t.Fatalf("%d changes that exclude each other were acknowledged", len(acknowledged))
		}
		for i, node := range c.Nodes {
			syncdtest.Eventually(t, fmt.Sprint("node ", i+1, " has the winner alone"), func() bool {
				held := syncdtest.Join(t, at(node, key)).Fetch(doc)
				return len(held) == 2 && held[1].Hash == acknowledged[0]
			})
		}
	}
}

func renewEditLink(t *testing.T, node *cluster.Node, room api.RoomAccess) {
	t.Helper()
	path := fmt.Sprintf("/api/rooms/%s/links", room.ID)
	st.Must(t, at(node, room.Tokens.Owner).Call(syncdtest.Context(t), http.MethodPost, path, map[string]string{"role": "edit"}, nil))
}

func revoking(t *testing.T, c *cluster.Cluster) {
	room := newRoom(t, c.URL)
	var editors, viewers []*syncdtest.Socket
	for _, node := range c.Nodes {
		editor, viewer := syncdtest.Join(t, at(node, room.Tokens.Edit)), syncdtest.Join(t, at(node, room.Tokens.View))
		for _, socket := range []*syncdtest.Socket{editor, viewer} {
			socket.Sync(room.ID, protocol.Message{Have: []protocol.Have{{}}})
			nextBut(socket, wire.TypeEphemeral)
		}
		editors, viewers = append(editors, editor), append(viewers, viewer)
	}
	renewEditLink(t, c.Nodes[0], room)
	for _, editor := range editors {
		wantRefusal(t, editor, wire.CodeRevoked)
	}
	st.Must(t, at(c.Nodes[1], room.Tokens.Owner).DeleteRoom(syncdtest.Context(t), room.ID))
	for _, viewer := range viewers {
		wantRefusal(t, viewer, wire.CodeDeleted)
	}
}

func run(t *testing.T, environment []string, args ...string) (string, error) {
	command := exec.CommandContext(syncdtest.Context(t), synapse, args...)
	command.Env = append(os.Environ(), environment...)
	output, err := command.CombinedOutput()
	return string(output), err
}

func otherKey(t *testing.T, c *cluster.Cluster) {
	for given, want := range map[string]string{"": "share one server key", "the-key-of-another-cluster": "is not the cluster's"} {
		output, err := run(t, []string{"SYNAPSE_KEY=" + given}, "serve", "--listen", "127.0.0.1:0", "--data", t.TempDir(), "--nats", c.NATSURL())
		if err == nil || !strings.Contains(output, want) {
			t.Errorf("with key %q: %v: %s", given, err, output)
		}
	}
}

func moving(t *testing.T, c *cluster.Cluster) {
	file := filepath.Join(t.TempDir(), "rooms.backup")
	succeed := func(key string, args ...string) {
		if output, err := run(t, []string{"SYNAPSE_KEY=" + key}, args...); err != nil {
			t.Fatalf("%s: %v: %s", args[0], err, output)
		}
	}
	single := syncdtest.Start(t)
	room := single.NewRoom("Moving")
	var said []string
	visit := func(server string) {
		m := enter(t, api.Client{Server: server, Token: room.Tokens.Edit}, room.ID)
		defer m.peer.Close()
		if slices.ContainsFunc(said, func(id string) bool { return !m.has(id) }) {
			t.Fatal("a message was left behind")
		}
		said = append(said, must(m.say(fmt.Sprint("visit ", len(said)))))
		st.Must(t, m.Saved(syncdtest.Context(t)))
	}
	visit(single.URL)
	succeed(single.Key, "backup", file, "--server", single.URL)
	succeed("", "restore", file, "--nats", c.NATSURL())
	visit(c.URL)

	succeed(key, "backup", file, "--server", c.URL)
	data := t.TempDir()
	succeed("", "restore", file, "--data", data)
	single.Stop()
	single.Dir = filepath.Join(data, "store")
	single.Restart()
	visit(single.URL)
	single.Stop()
}

func reading(t *testing.T, c *cluster.Cluster) {
	last := c.Nodes[cluster.Size-1]
	var members []*member
	for range 6 {
		room := newRoom(t, c.URL)
		members = append(members, enter(t, at(last, room.Tokens.Edit), room.ID))
	}
	readOnce := func(text string, messages int) {
		for _, m := range members {
			must(m.say(text))
		}
		for _, m := range members {
			syncdtest.Eventually(t, "an agent reads the message", func() bool {
				m.mu.Lock()
				defer m.mu.Unlock()
				return m.view.Len() == messages && m.view.PendingCount(graphcore.KindBuiltin) == 0
			})
		}
	}
	syncdtest.Eventually(t, "three agents are at work", func() bool {
		var report api.Report
		return at(last, key).Call(t.Context(), http.MethodGet, api.ReportPath, nil, &report) == nil && report.Agents == cluster.Size
	})
	readOnce("We should move the orders to Postgres.", 1)
	readings := 0
	for _, m := range members {
		m.mu.Lock()
		readings += m.view.Version()
		m.mu.Unlock()
	}
	if readings >= cluster.Size*len(members) {
		t.Errorf("%d messages got %d readings: the agents do not share them", len(members), readings)
	}
	c.Nodes[0].Kill()
	c.Nodes[1].Kill()
	readOnce("Postgres is too slow for the orders.", 2)
}
