package natsstore

import (
	"context"
	"net"
	"strconv"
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
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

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

func (n *natsServer) open(o Options) *Store {
	n.t.Helper()
	s, err := Open(n.t.Context(), n.ClientURL(), o)
	st.Must(n.t, err)
	n.t.Cleanup(func() { st.Must(n.t, s.Close()) })
	return s
}

func TestContract(t *testing.T) {
	st.Run(t, st.Engine{Shared: true, New: func(t *testing.T) func() (store.Store, error) {
		n := startNATS(t, server.Options{})
		return func() (store.Store, error) { return Open(t.Context(), n.ClientURL(), Options{}) }
	}})
}

func TestBatchesFitALowPayloadLimit(t *testing.T) {
	s := startNATS(t, server.Options{MaxPayload: 8 << 10}).open(Options{})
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
	reader, writer := n.open(Options{}), st.Follow(t, n.open(Options{}), "a")
	slow := &gate{open: make(chan struct{})}
	followed, err := reader.Follow(t.Context(), "a", slow, nil)
	st.Must(t, err)
	defer followed.Close()
	texts := st.Numbered("", liveBuffer+50)
	for i, text := range texts {
		writer.Post(text)
		writer.Await(i + 1)
	}
	st.Eventually(t, "the subscription overflows", func() bool {
		dropped, _ := followed.(*log).cursor.subscription.Dropped()
		return dropped > 0
	})
	close(slow.open)
	slow.Await(t, texts[len(texts)-1])
	st.Equal(t, slow.Texts(), texts...)
}

func TestWhileNATSIsAwayNothingIsAcknowledged(t *testing.T) {
	n := startNATS(t, server.Options{})
	s := n.open(Options{})
	impatient := n.open(Options{Patience: time.Second})
	var watched st.Inbox
	st.Must(t, s.Watch(t.Context(), "room.", func(v store.Value) { watched.Add(v.Key) }))
	st.Write(t, s, "a", "before")
	writer, reader := st.Follow(t, impatient, "a"), st.Follow(t, impatient, "a")

	n.stop()
	st.Eventually(t, "the node is not ready", func() bool { return impatient.Ready() != nil })
	writer.Post("refused")
	for _, f := range []*st.Follower{writer, reader} {
		batches, lost := f.AwaitOutcome(2)
		st.WantError(t, lost, ErrUnavailable)
		st.Equal(t, st.Texts(batches), "before")
	}
	_, err := impatient.Get(t.Context(), "room.a")
	st.WantError(t, err, ErrUnavailable)

	// On another port, a room is written that the first nodes cannot hear of.
	port := n.options.Port
	n.options.Port = server.RANDOM_PORT
	n.start()
	elsewhere := n.open(Options{})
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

// forgetful loses the answer to every other publication.
type forgetful struct {
	jetstream.JetStream
	calls atomic.Int32
}

func (f *forgetful) PublishMsg(ctx context.Context, m *nats.Msg, options ...jetstream.PublishOpt) (*jetstream.PubAck, error) {
	ack, err := f.JetStream.PublishMsg(ctx, m, options...)
	if f.calls.Add(1)%2 == 1 {
		return nil, nats.ErrTimeout
	}
	return ack, err
}

func TestAWriteWhoseAnswerIsLostCountsOnce(t *testing.T) {
	n := startNATS(t, server.Options{})
	reader := n.open(Options{})
	// A store with no background work, so that its client can be replaced.
	s := &Store{conn: reader.conn, js: &forgetful{JetStream: reader.js}, patience: time.Minute, ctx: t.Context()}
	s.logs, s.values = stream{s: s, name: logStream}, stream{s: s, name: valueStream}

	revision := must(s.Swap(t.Context(), "k", []byte("once"), 0))
	st.Equal(t, []uint64{must(reader.Get(t.Context(), "k")).Revision}, revision)
	text := st.Noise(1 << 20)
	must(s.publishBody(t.Context(), &secret{s: s, doc: "a"}, partLog, nats.Header{}, packBatches([][][]byte{{[]byte(text)}})))
	st.Equal(t, st.Read(t, reader, "a"), text)
}

func TestAFullStreamRefusesAndKeepsWhatItHas(t *testing.T) {
	s := startNATS(t, server.Options{}).open(Options{})
	config := s.logs.handle.CachedInfo().Config
	config.MaxBytes = 600 << 10
	_, err := s.js.UpdateStream(t.Context(), config)
	st.Must(t, err)
	f := st.Follow(t, s, "a")
	f.Post("kept", st.Noise(1<<20), "depends on it")
	st.WantError(t, f.AwaitLoss(), store.ErrDiskFull)
	st.Write(t, s, "a", st.Noise(400<<10)) // fits only if the refused pieces are gone
	st.Equal(t, st.Read(t, s, "a"), "kept", st.Noise(400<<10))
}

func storedBytes(t *testing.T, s *Store) uint64 {
	info, err := s.logs.handle.Info(t.Context())
	st.Must(t, err)
	return info.State.Bytes
}

func TestReplacedSnapshotsAndErasedDocumentsLeaveTheStream(t *testing.T) {
	s := startNATS(t, server.Options{}).open(Options{})
	for range 3 {
		st.Must(t, s.PutSnapshot(t.Context(), "a", []byte(st.Noise(1<<20))))
	}
	if size := storedBytes(t, s); size > 1<<20+10<<10 {
		t.Fatalf("one snapshot of 1 MiB takes %d bytes", size)
	}
	st.Write(t, s, "a", "small", st.Noise(1<<20))
	st.Must(t, s.Erase(t.Context(), "a"))
	if size := storedBytes(t, s); size > 0 {
		t.Fatalf("%d bytes are left", size)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	n := startNATS(t, server.Options{})
	s := n.open(Options{})
	config := s.logs.handle.CachedInfo().Config
	config.Metadata[formatField] = strconv.Itoa(format + 1)
	_, err := s.js.UpdateStream(t.Context(), config)
	st.Must(t, err)
	_, err = Open(t.Context(), n.ClientURL(), Options{})
	st.WantError(t, err, store.ErrNewerFormat)
}

func TestANodeStopsWhenItsStreamsAreReplaced(t *testing.T) {
	n := startNATS(t, server.Options{})
	s := n.open(Options{})
	f := st.Follow(t, s, "a")
	for _, name := range []string{logStream, valueStream} {
		st.Must(t, s.js.DeleteStream(t.Context(), name))
	}
	n.open(Options{})
	st.WantError(t, f.AwaitLoss(), errReplaced)
	st.WantError(t, s.Ready(), errReplaced)
}

func TestTheFirstNodesMayStartTogether(t *testing.T) {
	n := startNATS(t, server.Options{})
	opened := make(chan error)
	for range 4 {
		go func() {
			s, err := Open(context.Background(), n.ClientURL(), Options{})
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
	_, err := Open(t.Context(), n.ClientURL(), Options{Patience: time.Second})
	if err == nil || !strings.Contains(err.Error(), "enable it") {
		t.Fatal(err)
	}
}

func TestOtherProgramsReadTheValuesAsABucket(t *testing.T) {
	s := startNATS(t, server.Options{}).open(Options{})
	revision, err := s.Swap(t.Context(), "room.a", []byte("batch"), 0)
	st.Must(t, err)
	values, err := s.js.KeyValue(t.Context(), bucket)
	st.Must(t, err)
	if entry, err := values.Get(t.Context(), "room.a"); err != nil || entry.Revision() != revision || string(entry.Value()) != "batch" {
		t.Fatal(entry, err)
	}
	st.Must(t, s.Delete(t.Context(), "room.a"))
	_, err = values.Get(t.Context(), "room.a")
	st.WantError(t, err, jetstream.ErrKeyNotFound)
}

func TestEraseLeavesNoTraceInTheFiles(t *testing.T) {
	n := startNATS(t, server.Options{SyncAlways: true})
	s := n.open(Options{})
	const title, said = "the-secret-title", "the-merger-is-off"
	for _, doc := range []docid.ID{"before", "doomed", "after"} {
		st.Write(t, s, doc, said)
	}
	must(s.Swap(t.Context(), store.LabelKey("doomed"), []byte(title), 0))
	key := must(s.Get(t.Context(), secretPrefix+"doomed")).Data
	onDisk := func() []bool {
		dir := n.options.StoreDir
		return []bool{st.OnDisk(t, dir, []byte(title)), st.OnDisk(t, dir, key), st.OnDisk(t, dir, []byte(said))}
	}
	st.Equal(t, onDisk(), true, true, false)
	st.Must(t, s.Erase(t.Context(), "doomed"))
	st.Equal(t, onDisk(), false, false, false)
	st.Equal(t, st.Read(t, s, "after"), said)
}
