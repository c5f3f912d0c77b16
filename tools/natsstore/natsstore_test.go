package natsstore_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/natsstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// These names are part of the stored format, so the tests spell them out.
const (
	logStream   = "SYNAPSE"
	valueStream = "KV_synapse"
)

// natsServer is a lone nats-server inside the test. Package cluster tests three.
type natsServer struct {
	*server.Server
	t       *testing.T
	options server.Options
}

func startNATS(t *testing.T, options server.Options) *natsServer {
	options.Host, options.Port, options.NoSigs = "127.0.0.1", server.RANDOM_PORT, true
	options.JetStream, options.StoreDir = true, t.TempDir()
	n := &natsServer{t: t, options: options}
	n.start()
	t.Cleanup(n.stop)
	return n
}

func (n *natsServer) start() {
	var err error
	n.Server, err = server.NewServer(n.options.Clone())
	st.Must(n.t, err)
	n.Start()
	st.Eventually(n.t, "NATS is up", func() bool { return n.ReadyForConnections(time.Second) })
	n.options.Port = n.Addr().(*net.TCPAddr).Port
}

func (n *natsServer) stop() {
	n.Shutdown()
	n.WaitForShutdown()
}

func (n *natsServer) open(o natsstore.Options) *natsstore.Store {
	n.t.Helper()
	s, err := natsstore.Open(n.t.Context(), n.ClientURL(), o)
	st.Must(n.t, err)
	n.t.Cleanup(func() { st.Must(n.t, s.Close()) })
	return s
}

// operator is a client of the server that is not a Synapse node.
func (n *natsServer) operator() jetstream.JetStream {
	conn := must(nats.Connect(n.ClientURL()))
	n.t.Cleanup(conn.Close)
	return must(jetstream.New(conn))
}

func (n *natsServer) logInfo() *jetstream.StreamInfo {
	return must(n.operator().Stream(n.t.Context(), logStream)).CachedInfo()
}

func (n *natsServer) reconfigureLog(edit func(*jetstream.StreamConfig)) {
	config := n.logInfo().Config
	edit(&config)
	must(n.operator().UpdateStream(n.t.Context(), config))
}

func TestContract(t *testing.T) {
	st.Run(t, st.Engine{Shared: true, New: func(t *testing.T) func() (store.Store, error) {
		n := startNATS(t, server.Options{})
		return func() (store.Store, error) { return natsstore.Open(t.Context(), n.ClientURL(), natsstore.Options{}) }
	}})
}

func TestBatchesFitALowPayloadLimit(t *testing.T) {
	s := startNATS(t, server.Options{MaxPayload: 8 << 10}).open(natsstore.Options{})
	texts := append(st.Numbered(st.Noise(1000), 20), st.Noise(4090), st.Noise(100<<10))
	st.Write(t, s, "a", texts...)
	st.Equal(t, st.Read(t, s, "a"), texts...)
}

// gate holds up a follower's first batch until it is opened.
type gate struct {
	st.Inbox
	open chan struct{}
}

func (g *gate) Lost(err error) { g.Add(err.Error()) }

func (g *gate) Stored(r store.Batch) {
	<-g.open
	g.Add(string(r.Changes[0]))
}

func TestMessagesThatCoreNATSDropsAreReadFromTheStream(t *testing.T) {
	n := startNATS(t, server.Options{})
	reader, writer := n.open(natsstore.Options{}), st.Follow(t, n.open(natsstore.Options{}), "a")
	slow := &gate{open: make(chan struct{})}
	followed, err := reader.Follow(t.Context(), "a", slow, nil)
	st.Must(t, err)
	defer followed.Close()
	// A node lets 256 messages wait for one document.
	texts := st.Numbered("", 300)
	for i, text := range texts {
		writer.Post(text)
		writer.Await(i + 1)
	}
	// The answer comes behind all of those messages, so the excess has been dropped.
	must(reader.End(t.Context(), "a"))
	close(slow.open)
	slow.Await(t, texts[len(texts)-1])
	st.Equal(t, slow.Texts(), texts...)
}

func TestWhileNATSIsAwayNothingIsAcknowledged(t *testing.T) {
	n := startNATS(t, server.Options{})
	s := n.open(natsstore.Options{})
	impatient := n.open(natsstore.Options{Patience: time.Second})
	var watched st.Inbox
	st.Must(t, s.Watch(t.Context(), "room.", func(v store.Value) { watched.Add(v.Key) }))
	st.Write(t, s, "a", "before")
	writer, reader := st.Follow(t, impatient, "a"), st.Follow(t, impatient, "a")

	n.stop()
	st.Eventually(t, "the node is not ready", func() bool { return impatient.Ready() != nil })
	writer.Post("refused")
	for _, f := range []*st.Follower{writer, reader} {
		batches, lost := f.AwaitOutcome(2)
		st.WantError(t, lost, natsstore.ErrUnavailable)
		st.Equal(t, st.Texts(batches), "before")
	}
	_, err := impatient.Get(t.Context(), "room.a")
	st.WantError(t, err, natsstore.ErrUnavailable)

	// On another port, a room is written that the first nodes cannot hear of.
	port := n.options.Port
	n.options.Port = server.RANDOM_PORT
	n.start()
	elsewhere := n.open(natsstore.Options{})
	_, err = elsewhere.Swap(t.Context(), "room.a", nil, 0)
	st.Must(t, err)
	st.Must(t, elsewhere.Close())
	n.stop()
	n.options.Port = port
	n.start()

	watched.Await(t, "room.a")
	st.Eventually(t, "the node is ready", func() bool { return s.Ready() == nil })
	st.Write(t, s, "a", "after")
	st.Equal(t, st.Read(t, s, "a"), "before", "after")
}

// garbler is a connection to NATS that spoils the answer to every other publication.
type garbler struct {
	net.Conn
	answers *atomic.Int32
}

func (g garbler) Read(buffer []byte) (int, error) {
	n, err := g.Conn.Read(buffer)
	if at := bytes.Index(buffer[:n], []byte(`{"stream":"`)); at >= 0 && g.answers.Add(1)%2 == 1 {
		buffer[at] = '?'
	}
	return n, err
}

func TestAWriteWhoseAnswerIsLostCountsOnce(t *testing.T) {
	n := startNATS(t, server.Options{})
	proxy := must(net.Listen("tcp", "127.0.0.1:0"))
	defer proxy.Close()
	var answers atomic.Int32
	go func() {
		near, err := proxy.Accept()
		if err != nil {
			return
		}
		defer near.Close()
		far := must(net.Dial("tcp", n.Addr().String()))
		defer far.Close()
		go func() { _, _ = io.Copy(near, garbler{far, &answers}) }()
		_, _ = io.Copy(far, near)
	}()
	reader, s := n.open(natsstore.Options{}), must(natsstore.Open(t.Context(), proxy.Addr().String(), natsstore.Options{}))

	revision := must(s.Swap(t.Context(), "k", []byte("once"), 0))
	st.Equal(t, []uint64{must(reader.Get(t.Context(), "k")).Revision}, revision)
	text := st.Noise(1 << 20)
	st.Write(t, s, "a", text)
	st.Must(t, s.Close())
	st.Equal(t, st.Read(t, reader, "a"), text)
	if answers.Load() < 4 {
		t.Errorf("only %d answers passed the proxy", answers.Load())
	}
}

func TestAFullStreamRefusesAndKeepsWhatItHas(t *testing.T) {
	n := startNATS(t, server.Options{})
	s := n.open(natsstore.Options{})
	n.reconfigureLog(func(config *jetstream.StreamConfig) { config.MaxBytes = 600 << 10 })
	f := st.Follow(t, s, "a")
	f.Post("kept", st.Noise(1<<20), "depends on it")
	st.WantError(t, f.AwaitLoss(), store.ErrDiskFull)
	st.Write(t, s, "a", st.Noise(400<<10)) // fits only if the refused pieces are gone
	st.Equal(t, st.Read(t, s, "a"), "kept", st.Noise(400<<10))
}

func TestReplacedSnapshotsAndErasedDocumentsLeaveTheStream(t *testing.T) {
	n := startNATS(t, server.Options{})
	s := n.open(natsstore.Options{})
	for range 3 {
		st.Must(t, s.PutSnapshot(t.Context(), "a", []byte(st.Noise(1<<20))))
	}
	if size := n.logInfo().State.Bytes; size > 1<<20+10<<10 {
		t.Fatalf("one snapshot of 1 MiB takes %d bytes", size)
	}
	st.Write(t, s, "a", "small", st.Noise(1<<20))
	st.Must(t, s.Erase(t.Context(), "a"))
	if size := n.logInfo().State.Bytes; size > 0 {
		t.Fatalf("%d bytes are left", size)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	n := startNATS(t, server.Options{})
	n.open(natsstore.Options{})
	n.reconfigureLog(func(config *jetstream.StreamConfig) { config.Metadata["synapse.format"] = "1000" })
	_, err := natsstore.Open(t.Context(), n.ClientURL(), natsstore.Options{})
	st.WantError(t, err, store.ErrNewerFormat)
}

func TestANodeStopsWhenItsStreamsAreReplaced(t *testing.T) {
	n := startNATS(t, server.Options{})
	s := n.open(natsstore.Options{})
	f := st.Follow(t, s, "a")
	for _, name := range []string{logStream, valueStream} {
		st.Must(t, n.operator().DeleteStream(t.Context(), name))
	}
	n.open(natsstore.Options{})
	for _, err := range []error{f.AwaitLoss(), s.Ready()} {
		if !strings.Contains(fmt.Sprint(err), "was replaced") {
			t.Error(err)
		}
	}
}

func TestTheFirstNodesMayStartTogether(t *testing.T) {
	n := startNATS(t, server.Options{})
	opened := make(chan error)
	for range 4 {
		go func() {
			s, err := natsstore.Open(context.Background(), n.ClientURL(), natsstore.Options{})
			if err == nil {
				err = s.Close()
			}
			opened <- err
		}()
	}
	for range 4 {
		st.Must(t, <-opened)
	}
}

func TestAServerWithoutJetStreamIsNamedAsTheCause(t *testing.T) {
	n := startNATS(t, server.Options{})
	n.stop()
	n.options.JetStream = false
	n.start()
	_, err := natsstore.Open(t.Context(), n.ClientURL(), natsstore.Options{Patience: time.Second})
	if err == nil || !strings.Contains(err.Error(), "enable it") {
		t.Fatal(err)
	}
}

func TestOtherProgramsReadTheValuesAsABucket(t *testing.T) {
	n := startNATS(t, server.Options{})
	s := n.open(natsstore.Options{})
	revision, err := s.Swap(t.Context(), "room.a", []byte("row"), 0)
	st.Must(t, err)
	values, err := n.operator().KeyValue(t.Context(), "synapse")
	st.Must(t, err)
	if entry, err := values.Get(t.Context(), "room.a"); err != nil || entry.Revision() != revision || string(entry.Value()) != "row" {
		t.Fatal(entry, err)
	}
	st.Must(t, s.Delete(t.Context(), "room.a"))
	_, err = values.Get(t.Context(), "room.a")
	st.WantError(t, err, jetstream.ErrKeyNotFound)
}

func TestEraseLeavesNoTraceInTheFiles(t *testing.T) {
	n := startNATS(t, server.Options{SyncAlways: true})
	s := n.open(natsstore.Options{})
	const title, said = "the-secret-title", "the-merger-is-off"
	for _, doc := range []docid.ID{"before", "doomed", "after"} {
		st.Write(t, s, doc, said)
	}
	must(s.Swap(t.Context(), store.LabelKey("doomed"), []byte(title), 0))
	key := must(s.Get(t.Context(), "secret.doomed")).Data
	onDisk := func() []bool {
		dir := n.options.StoreDir
		return []bool{st.OnDisk(t, dir, []byte(title)), st.OnDisk(t, dir, key), st.OnDisk(t, dir, []byte(said))}
	}
	st.Equal(t, onDisk(), true, true, false)
	st.Must(t, s.Erase(t.Context(), "doomed"))
	st.Equal(t, onDisk(), false, false, false)
	st.Equal(t, st.Read(t, s, "after"), said)
}
