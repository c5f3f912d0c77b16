package syncd_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestAPeerPastALimitIsToldWhich(t *testing.T) {
	s := syncdtest.Start(t, limits(func(l *socket.Limits) { l.Frame, l.Documents, l.Waiting = 2<<20, 3, 10_000 }))
	refused := func(socket *syncdtest.Socket, cause string) {
		t.Helper()
		if refusal := socket.Refused(wire.CodeLimit); !strings.Contains(refusal.Message, cause) {
			t.Errorf("refused with %q", refusal.Message)
		}
	}
	var writer syncdtest.Writer
	large := syncdtest.Join(t, s.Client)
	large.Save(docid.New(), writer.Next(strings.Repeat("x", 3<<19)))
	large.Offer(docid.New(), writer.Next(strings.Repeat("x", 3<<20)))
	refused(large, "frame")

	orphans := syncdtest.Join(t, s.Client)
	orphans.Offer(docid.New(), writer.Next(strings.Repeat("x", 6000)))
	orphans.Offer(docid.New(), writer.Next(strings.Repeat("x", 6000)))
	refused(orphans, "wait for dependencies")

	many := syncdtest.Join(t, s.Client)
	for range 4 {
		many.Sync(docid.New(), protocol.Message{})
	}
	refused(many, "documents")
}

func TestConnectionsAndRequestsAreBounded(t *testing.T) {
	s := syncdtest.Start(t, limits(func(l *socket.Limits) { l.Connections = 1 }))
	r, other := s.NewRoom("Lunch"), s.NewRoom("Dinner")
	syncdtest.Join(t, s.Client)
	if got := handshake(t, s.URL+"/sync?token="+s.Key, nil); got != http.StatusServiceUnavailable {
		t.Errorf("one connection too many got %d", got)
	}
	for _, token := range []string{r.Tokens.View, "guess"} {
		syncdtest.Eventually(t, "requests are refused", func() bool {
			for range 200 {
				if status(t, s.As(token), "GET", "/api/rooms/"+string(r.ID), nil) == http.StatusTooManyRequests {
					return true
				}
			}
			return false
		})
	}
	if got := status(t, s.As(other.Tokens.View), "GET", "/api/rooms/"+string(other.ID), nil); got != http.StatusOK {
		t.Errorf("another room's viewer got %d", got)
	}
}

func TestAFloodOfEphemeralMessagesIsThinned(t *testing.T) {
	s := syncdtest.Start(t, limits(func(l *socket.Limits) { l.EphemeralRate = 1 }))
	r := s.NewRoom("Lunch")
	ana := enter(t, s, r.ID, r.Tokens.Edit)
	for count := range uint32(500) {
		ana.Send(cursor(r.ID, count))
	}
	ana.say("Still connected")
	if dropped := metric(t, s, `synapse_ephemeral_dropped_total{cause="rate"}`); dropped < 400 {
		t.Errorf("%d of 500 were dropped", dropped)
	}
}

func TestRequestingADocumentAgainGivesNoNewAllowance(t *testing.T) {
	s := syncdtest.Start(t, limits(func(l *socket.Limits) { l.EphemeralRate = 1 }))
	r := s.NewRoom("Lunch")
	ana := enter(t, s, r.ID, r.Tokens.Edit)
	for count := range uint32(20) {
		ana.Send(cursor(r.ID, count))
		ana.Send(wire.Frame{Type: wire.TypeRequest, DocumentID: r.ID, Data: protocol.Message{Have: []protocol.Have{{}}}.Encode()})
		ana.Changes()
	}
	if dropped := metric(t, s, `synapse_ephemeral_dropped_total{cause="rate"}`); dropped == 0 {
		t.Error("none of 20 was dropped")
	}
}

func TestSilentPeersAreDisconnected(t *testing.T) {
	s := syncdtest.Start(t, limits(func(l *socket.Limits) { l.Handshake = 10 * time.Millisecond }))
	syncdtest.Dial(t, s.Client).Refused(wire.CodeProtocol)

	s = syncdtest.Start(t, limits(func(l *socket.Limits) { l.Idle = 100 * time.Millisecond }))
	mute := syncdtest.Dial(t, s.Client)
	mute.Send(wire.Frame{Type: wire.TypeJoin}) // and never reads, so answers no ping
	syncdtest.Eventually(t, "it is cut", func() bool {
		return metric(t, s, `synapse_refusals_total{code="idle"}`) == 1 && metric(t, s, "synapse_connections") == 0
	})
}

func TestAStalledReaderIsDisconnectedWhileOthersGoOn(t *testing.T) {
	s := syncdtest.Start(t, limits(func(l *socket.Limits) { l.Stall = time.Second }))
	id := docid.New()
	var writer syncdtest.Writer
	active, stalled := syncdtest.Join(t, s.Client), syncdtest.Join(t, s.Client)
	active.Save(id, writer.Next("first"))
	stalled.Fetch(id)
	var written []change.Hash
	for range 24 {
		c := writer.Next(strings.Repeat("x", 1<<20))
		active.Save(id, c)
		written = append(written, c.Hash)
	}
	syncdtest.Eventually(t, "it is cut", func() bool { return metric(t, s, `synapse_refusals_total{code="slow"}`) == 1 })
	for f := stalled.Next(); f.Type != ""; f = stalled.Next() {
		for _, raw := range must(protocol.Decode(f.Data)).Changes {
			if must(change.Parse(raw)).Hash != written[0] {
				t.Fatal("a change was skipped")
			}
			written = written[1:]
		}
	}
}

func TestWhatPeopleReallyBringPasses(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Crowd")
	ana := enter(t, s, r.ID, r.Tokens.Edit)
	root := syncdtest.Join(t, s.Client).Fetch(r.ID)[0]
	var actors, backlog []*change.Change
	for i := range 5000 {
		doc := room.New()
		must(doc.Apply(root))
		actors = append(actors, must(doc.Write(graphcore.Member{Name: "Visitor"}.Entry(fmt.Sprint(i))))...)
	}
	// A week offline, at a message every half minute, day and night.
	for range 7 * 24 * 120 {
		backlog = append(backlog, ana.write("Noted."))
	}
	ana.Save(r.ID, actors...)
	ana.Save(r.ID, backlog...)
	if n := length(t, s, r.ID); n != 1+len(actors)+len(backlog) {
		t.Errorf("%d changes", n)
	}
}

func TestAHugeChangePassesBesideASmallRoom(t *testing.T) {
	s := syncdtest.Start(t)
	r, id := s.NewRoom("Lunch"), docid.New()
	ops := make([]change.Op, 1_300_000)
	ops[0] = change.Op{Key: []byte("text"), Action: change.MakeText}
	letter := change.StringValue("a")
	for i := range ops[1:] {
		ops[i+1] = change.Op{Object: change.ID{Counter: 1}, Element: change.ID{Counter: uint32(i + 1)}, Insert: true, Action: change.Set, Value: letter}
	}
	ops[1].Element = change.ID{}
	huge := change.Encode(change.Draft{Actor: []byte("a"), Seq: 1, StartOp: 1, Ops: ops})
	ana, writer := enter(t, s, r.ID, r.Tokens.Edit), syncdtest.Join(t, s.Client)
	writer.Offer(id, huge)
	ana.say("Soup")
	writer.Save(id, huge)
	if n := length(t, s, id); n != 1 {
		t.Errorf("%d changes", n)
	}
}

func TestEmptyDocumentsDoNotLinger(t *testing.T) {
	s := syncdtest.Start(t, func(config *syncd.Config) { config.Linger = time.Hour })
	visitor, id := syncdtest.Join(t, s.Client), docid.New()
	visitor.Fetch(id)
	visitor.Send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: id})
	syncdtest.Eventually(t, "it has left memory", func() bool { return metric(t, s, "synapse_open_documents") == 0 })
}
