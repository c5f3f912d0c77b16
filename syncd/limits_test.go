package syncd_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestConnectionsAndRequestsAreBounded(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.Connections = 1 }))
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

func TestWhatPeopleReallyBringPasses(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Crowd")
	ana := s.Enter(r.ID, r.Tokens.Edit)
	root := syncdtest.Join(t, s.Client).Fetch(r.ID)[0]
	var actors, backlog []*change.Change
	for i := range 5000 {
		doc := room.New()
		must(doc.Apply(root))
		actors = append(actors, must(doc.Write(graphcore.Member{Name: "Visitor"}.Entry(fmt.Sprint(i))))...)
	}
	// A week offline, at a message every half minute, day and night.
	for range 7 * 24 * 120 {
		backlog = append(backlog, ana.Compose("Noted."))
	}
	ana.Save(r.ID, actors...)
	ana.Save(r.ID, backlog...)
	if n := s.CountChanges(r.ID); n != 1+len(actors)+len(backlog) {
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
	ana, writer := s.Enter(r.ID, r.Tokens.Edit), syncdtest.Join(t, s.Client)
	writer.Offer(id, huge)
	ana.Say("Soup")
	writer.Save(id, huge)
	if n := s.CountChanges(id); n != 1 {
		t.Errorf("%d changes", n)
	}
}

func TestEmptyDocumentsDoNotLinger(t *testing.T) {
	s := syncdtest.Start(t, func(config *syncd.Config) { config.Linger = time.Hour })
	visitor, id := syncdtest.Join(t, s.Client), docid.New()
	visitor.Fetch(id)
	visitor.Send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: id})
	syncdtest.Eventually(t, "it has left memory", func() bool { return s.Metric("synapse_open_documents") == 0 })
}
