package syncd_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/backup"
	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

const (
	secret = "hunter2xyzzy"
	leak   = "Use the password " + secret
)

func backUp(t testing.TB, s *syncdtest.Server) []byte {
	body := must(s.Client.Stream(t.Context(), http.MethodGet, "/api/backup", nil))
	defer body.Close()
	return must(io.ReadAll(body))
}

// restore adds a backup to a server while it runs, as on a cluster.
func restore(t testing.TB, s *syncdtest.Server, file []byte) backup.Restored {
	return must(must(backup.Verify(bytes.NewReader(file))).Restore(t.Context(), bytes.NewReader(file), s.Store))
}

// leakyRoom has a message with the secret, which was edited, read and reviewed.
type leakyRoom struct {
	api.RoomAccess
	ana *syncdtest.Person
	// message holds the secret, and node was made from it.
	message, node string
	// entries are all that Ana posted.
	entries []graphcore.Entry
}

func newLeakyRoom(t testing.TB, s *syncdtest.Server) leakyRoom {
	r := leakyRoom{RoomAccess: s.NewRoom("Leaky"), node: graphcore.EntryID("Decision\n" + leak)}
	r.ana = syncdtest.Visit(t, s.As(r.Tokens.Edit), r.ID, "Ana")
	ana := r.ana.Signer.Member()
	r.ana.Write(graphcore.Member{Name: "Ana"}.Entry(ana))
	r.ana.Say("How do we log in?")
	r.message = r.ana.Say(leak)
	r.ana.Write(r.reading(2))
	r.ana.Write(graphcore.Review{Author: ana, Clock: 3, Action: graphcore.ActionAccept, Item: r.node, Name: leak}.Entry())
	r.ana.Write(graphcore.Review{Author: ana, Clock: 4, Action: graphcore.ActionEdit, Message: r.message, Text: leak + " please"}.Entry())
	r.ana.Write(graphcore.Reading{Kind: graphcore.KindSummary, Clock: 5, Summary: "They chose " + secret}.Entry())
	r.ana.Flush()
	r.entries = r.ana.Entries()
	return r
}

func (r leakyRoom) reading(clock int64) graphcore.Entry {
	node := graphcore.Node{ID: r.node, Type: graphcore.Decision, Name: leak, Message: r.message, Quote: leak}
	return graphcore.Reading{Kind: graphcore.KindBuiltin, Clock: clock, Messages: []string{r.message}, Nodes: []graphcore.Node{node}}.Entry()
}

func (r leakyRoom) ids() (ids []string) {
	for _, e := range r.entries {
		ids = append(ids, e.ID())
	}
	return ids
}

func (r leakyRoom) redact(t testing.TB, s *syncdtest.Server, message string) {
	t.Helper()
	st.Must(t, s.As(r.Tokens.Owner).Redact(t.Context(), r.ID, api.Redaction{Message: message}))
}

// wantGone looks for texts in the server's files and in a new backup.
func wantGone(t testing.TB, s *syncdtest.Server, texts ...string) {
	t.Helper()
	file := backUp(t, s)
	for _, text := range texts {
		if inFiles, inBackup := st.OnDisk(t, s.Dir, []byte(text)), bytes.Contains(file, []byte(text)); inFiles || inBackup {
			t.Fatalf("%q is in the files: %v, and in a backup: %v", text, inFiles, inBackup)
		}
	}
}

func TestARedactionTakesTheWordsAndNothingElse(t *testing.T) {
	s := syncdtest.Start(t)
	r := newLeakyRoom(t, s)
	viewer := syncdtest.Visit(t, s.As(r.Tokens.View), r.ID, "Vera")
	agent := peer.Connect(s.Client, peer.Options{Agent: true})
	defer agent.Close()
	held := must(agent.OpenRoom(t.Context(), r.ID, peer.RoomEvents{}))
	heads := r.ana.Heads()
	// The room is large enough for a snapshot, and for batches that are stored in pieces.
	for i := range 30 {
		r.ana.Say(fmt.Sprint(i, strings.Repeat(" filler", 2000)))
	}
	syncdtest.Eventually(t, "a snapshot is made", func() bool { return s.Metric("synapse_snapshots_total") > 0 })
	if !st.OnDisk(t, s.Dir, []byte(secret)) {
		t.Fatal("the search does not find the words before the redaction")
	}

	ben := syncdtest.Visit(t, s.As(r.Tokens.Edit), r.ID, "Ben")
	path := "/api/rooms/" + string(r.ID) + "/redactions"
	signed := api.Redaction{Message: r.message, Signature: r.ana.Signer.SignRedaction(string(r.ID), r.message)}
	st.Equal(t, []int{
		status(t, s.As(r.Tokens.Edit), http.MethodPost, path, api.Redaction{Message: r.message}),
		status(t, s.As(r.Tokens.Edit), http.MethodPost, path, api.Redaction{Message: r.message, Signature: ben.Signer.SignRedaction(string(r.ID), r.message)}),
		status(t, s.As(r.Tokens.View), http.MethodPost, path, signed),
		status(t, s.As(s.NewRoom("Other").Tokens.Owner), http.MethodPost, path, signed),
		status(t, s.Client, http.MethodPost, path, api.Redaction{Message: "unknown"}),
		status(t, s.Client, http.MethodPost, path, nil),
	}, 403, 403, 403, 401, 404, 400)
	st.Must(t, r.ana.Redact(t.Context(), r.message))
	wantGone(t, s, secret, r.node)
	_, err := s.Store.Snapshot(t.Context(), r.ID)
	st.WantError(t, err, store.ErrNotFound)

	for _, p := range []*syncdtest.Person{r.ana, ben, viewer} {
		syncdtest.Eventually(t, "an open peer has the new history", func() bool { return len(p.Lacks(r.ids())) == 0 && !p.Holds(secret) })
	}
	<-held.Done()
	st.WantError(t, held.Err(), peer.ErrRedacted)
	for _, format := range []string{"md", "json"} {
		record := string(must(s.As(r.Tokens.View).Export(t.Context(), r.ID, url.Values{"format": {format}, "transcript": {"true"}})))
		if strings.Contains(record, secret) || !strings.Contains(record, "How do we log in?") {
			t.Errorf("the %s export reads %.2000s", format, record)
		}
	}
	if _, err := s.Client.Export(t.Context(), r.ID, url.Values{"at": {heads[0].String()}}); err == nil || !strings.Contains(err.Error(), "a redaction") {
		t.Errorf("an export at old heads gave %v", err)
	}
	st.Equal(t, []int{must(roomfile.Verify(saved(t, s.Client, r.ID))).Redacted}, 1)

	// Asking again changes nothing, and the room goes on through a restart and a second redaction.
	before := must(s.Client.Export(t.Context(), r.ID, url.Values{"format": {"json"}}))
	r.redact(t, s, r.message)
	s.Restart()
	st.Equal(t, []string{string(must(s.Client.Export(t.Context(), r.ID, url.Values{"format": {"json"}})))}, string(before))
	second := ben.Say("And my PIN is 4711zzz")
	ben.Flush()
	r.redact(t, s, second)
	wantGone(t, s, secret, "4711zzz")
	var info api.RoomInfo
	st.Must(t, s.As(r.Tokens.Edit).Call(t.Context(), http.MethodGet, "/api/rooms/"+string(r.ID), nil, &info))
	st.Equal(t, []string{info.Title, info.Role}, "Leaky", "edit")

	st.Must(t, s.Client.DeleteRoom(t.Context(), r.ID))
	wantGone(t, s, "How do we log in?", "Leaky")
}

func TestNothingLateBringsTheWordsBack(t *testing.T) {
	s := syncdtest.Start(t)
	r := newLeakyRoom(t, s)
	open := syncdtest.Join(t, s.As(r.Tokens.Edit))
	old := open.Fetch(r.ID)
	r.redact(t, s, r.message)
	r.redact(t, s, r.entries[2].ID())
	history := open.Refused(wire.CodeInvalid).History
	if history == "" || history == room.HistoryID(old[0]) {
		t.Fatalf("an open socket was told of history %q", history)
	}

	// A stock client names no history, and is judged by what it says that it has.
	hashes := func(changes []*change.Change) (all []change.Hash) {
		for _, c := range changes {
			all = append(all, c.Hash)
		}
		return all
	}
	for _, token := range []string{r.Tokens.Edit, r.Tokens.View} {
		for _, have := range []protocol.Have{{Bloom: protocol.NewBloom(hashes(old))}, {LastSync: hashes(old[:2])}} {
			returning := syncdtest.Join(t, s.As(token))
			returning.Sync(r.ID, protocol.Message{Heads: hashes(old[len(old)-1:]), Have: []protocol.Have{have}})
			if f := returning.Expect(wire.TypeError); !slices.Contains(f.Redacted, r.message) || !*f.Permanent {
				t.Fatalf("an old copy got %+v", f)
			}
			returning.Offer(r.ID, old...)
			returning.Quiet()
		}
	}
	current, ahead := syncdtest.Join(t, s.Client).Fetch(r.ID), syncdtest.Join(t, s.As(r.Tokens.Edit))
	ahead.Sync(r.ID, protocol.Message{Heads: []change.Hash{{1}}, Have: []protocol.Have{{Bloom: protocol.NewBloom(hashes(current))}}})
	st.Equal(t, ahead.Message().Need, change.Hash{1})
	ahead.Offer(r.ID, old...)
	ahead.Refused(wire.CodeInvalid)

	late := graphcore.Review{Author: "ben", Clock: 9, Action: graphcore.ActionAccept, Item: r.node, Name: leak}.Entry()
	for _, e := range append(r.entries[3:], r.reading(9), late) {
		wantRefused(t, s, r.RoomAccess, e, "redacted")
	}
	wantGone(t, s, secret)

	// Once someone says the same again, its item can be reviewed.
	r.message = r.ana.Say(leak + " ")
	r.ana.Write(r.reading(10))
	r.ana.Flush()
	socket, c := offer(t, s, r.RoomAccess, late)
	socket.Save(r.ID, c)
}

func TestPeersThatWriteOrAreAwayDuringARedactionLoseNothing(t *testing.T) {
	s := syncdtest.Start(t)
	r := newLeakyRoom(t, s)
	gate := syncdtest.NewGate(t, s.URL)
	away := syncdtest.Visit(t, api.Client{Server: gate.URL, Token: r.Tokens.Edit}, r.ID, "Otto")
	gate.Shut()
	said := append(r.ids(), away.Say("Written on a train"))
	away.Write(graphcore.Review{Author: away.Signer.Member(), Clock: 9, Action: graphcore.ActionAccept, Item: r.node, Name: leak}.Entry())

	var writers sync.WaitGroup
	var mu sync.Mutex
	var stop atomic.Bool
	for _, name := range []string{"Ben", "Carla", "Dev"} {
		writer := syncdtest.Visit(t, s.As(r.Tokens.Edit), r.ID, name)
		writers.Go(func() {
			for i := 0; !stop.Load(); i++ {
				ids := []string{writer.Say(fmt.Sprint("Point ", i)), writer.Say(fmt.Sprint("Counterpoint ", i))}
				if err := writer.Saved(syncdtest.Context(t)); err != nil {
					t.Error(err)
					return
				}
				mu.Lock()
				said = append(said, ids...)
				mu.Unlock()
			}
		})
	}
	r.redact(t, s, r.message)
	r.redact(t, s, r.entries[2].ID())
	stop.Store(true)
	writers.Wait()
	gate.Open()
	away.Flush()

	if lost := syncdtest.Visit(t, s.Client, r.ID, "New").Lacks(said); len(lost) > 0 || away.Holds(secret) {
		t.Fatalf("%d of %d entries were lost; the returning peer holds the words: %v", len(lost), len(said), away.Holds(secret))
	}
	wantGone(t, s, secret)
}

func TestRestoresAndImportsApplyTheUnionOfRedactions(t *testing.T) {
	here := syncdtest.Start(t)
	r := newLeakyRoom(t, here)
	const pin = "4711zzz"
	second := r.ana.Say("My PIN is " + pin)
	r.ana.Flush()
	oldBackup, oldFile := backUp(t, here), saved(t, here.Client, r.ID)

	// Two servers part, and each redacts another message.
	there := syncdtest.Start(t)
	restore(t, there, oldBackup)
	ben := syncdtest.Visit(t, there.As(r.Tokens.Edit), r.ID, "Ben")
	said := append(r.ids(), second, ben.Say("Said only there"), r.ana.Say("Said only here"))
	ben.Flush()
	r.ana.Flush()
	r.redact(t, here, r.message)
	r.redact(t, there, second)
	thereFile := saved(t, there.Client, r.ID)

	st.Equal(t, []int{restore(t, here, oldBackup).Added}, 0)
	wantGone(t, here, secret)
	restore(t, there, backUp(t, here))
	wantGone(t, there, secret, pin)
	st.Equal(t, []int{restore(t, there, backUp(t, here)).Added}, 0)
	st.Equal(t, syncdtest.Visit(t, there.Client, r.ID, "New").Lacks(said))

	// An import makes a copy without what was redacted here, and the original loses what the file has redacted.
	copied := must(here.Client.Import(t.Context(), bytes.NewReader(thereFile), nil))
	wantGone(t, here, secret, pin)
	st.Equal(t, syncdtest.Visit(t, here.Client, copied.ID, "New").Lacks(said), said[len(said)-1])

	// The server knows of a redaction even once the room is deleted, and so does its backup.
	st.Must(t, errors.Join(here.Client.DeleteRoom(t.Context(), r.ID), here.Client.DeleteRoom(t.Context(), copied.ID)))
	moved := syncdtest.Start(t)
	restore(t, moved, backUp(t, here))
	must(moved.Client.Import(t.Context(), bytes.NewReader(oldFile), nil))
	wantGone(t, moved, secret, pin)
}

func TestAPeerRefillsAServerThatWasRestoredFromBeforeARedaction(t *testing.T) {
	s := syncdtest.Start(t)
	r := newLeakyRoom(t, s)
	file := backUp(t, s)
	r.redact(t, s, r.message)
	later := r.ana.Say("Said after the backup")
	r.ana.Flush()

	empty := syncdtest.Start(t)
	restore(t, empty, file)
	empty.Stop()
	s.Stop()
	s.Dir = empty.Dir
	s.Restart()
	reader := syncdtest.Visit(t, s.Client, r.ID, "New")
	syncdtest.Eventually(t, "the server is refilled", func() bool { return len(reader.Lacks([]string{later})) == 0 })
}

// dying stands for a crash: once it has made some writes, it makes no more.
type dying struct {
	store.Store
	writes *atomic.Int64
}

var errDead = errors.New("the server has died")

func (d dying) Swap(ctx context.Context, key string, data []byte, revision uint64) (uint64, error) {
	if d.writes.Add(-1) < 0 {
		return 0, errDead
	}
	return d.Store.Swap(ctx, key, data, revision)
}

func (d dying) EraseLog(ctx context.Context, doc docid.ID) error {
	if d.writes.Add(-1) < 0 {
		return errDead
	}
	return d.Store.EraseLog(ctx, doc)
}

func TestARedactionThatStopsAtAnyStepIsDoneOrNotDone(t *testing.T) {
	var writes atomic.Int64
	const plenty = 1 << 40
	writes.Store(plenty)
	s := syncdtest.Start(t, func(config *syncd.Config) { config.Store = dying{config.Store, &writes} })
	for allowed, done := int64(0), false; !done; allowed++ {
		r := newLeakyRoom(t, s)
		r.ana.Peer.Close()
		writes.Store(allowed)
		done = s.Client.Redact(t.Context(), r.ID, api.Redaction{Message: r.message}) == nil
		s.Stop()
		writes.Store(plenty)
		s.Restart()

		// The files are searched before anyone opens the room.
		onDisk := st.OnDisk(t, s.Dir, []byte(secret))
		reader := syncdtest.Visit(t, s.Client, r.ID, "New")
		st.Equal(t, reader.Lacks(r.ids()))
		st.Equal(t, []bool{onDisk, reader.Holds(secret)}, allowed == 0, allowed == 0)
		reader.Peer.Close()
		st.Must(t, s.Client.DeleteRoom(t.Context(), r.ID))
	}
}

// BenchmarkRedact times the request that redacts one of 10,000 messages, each of which is a change and has a reading.
func BenchmarkRedact(b *testing.B) {
	s, entries := syncdtest.Start(b), roomtest.Long(10_000).Entries
	for b.Loop() {
		b.StopTimer()
		r := newLeakyRoom(b, s)
		for _, e := range entries {
			st.Must(b, r.ana.Post(e))
		}
		r.ana.Flush()
		r.ana.Peer.Close()
		b.StartTimer()
		r.redact(b, s, r.message)
	}
}
