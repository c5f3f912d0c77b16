package syncd_test

import (
	"slices"
	"testing"
	"time"

	"github.com/automerge/automerge-go"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestAMessageIsRelayedOnceAndSurvivesARestart(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana, ben := s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, r.Tokens.View)
	said := ana.Say("Soup")
	if got := ben.Changes(); len(got) != 1 || got[0].Hash != said.Hash {
		t.Fatalf("relayed %d changes", len(got))
	}
	ana.Offer(r.ID, said)
	ana.Quiet()
	ben.Quiet()
	_, _ = ana.CloseNow(), ben.CloseNow()
	s.Restart()
	if n := s.CountChanges(r.ID); n != 2 {
		t.Errorf("%d changes after a restart", n)
	}
}

func TestAChangeSentAgainAfterACutIsThereOnce(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	for round := range 20 {
		ana := s.Enter(r.ID, r.Tokens.Edit)
		c := ana.Compose("Soup")
		ana.Offer(r.ID, c)
		_ = ana.CloseNow()
		syncdtest.Join(t, s.As(r.Tokens.Edit)).Save(r.ID, c)
		if n := s.CountChanges(r.ID); n != round+2 {
			t.Fatalf("round %d: %d changes", round, n)
		}
	}
}

func TestARoomTakesOnlyItsEntries(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana := syncdtest.Join(t, s.As(r.Tokens.Owner))
	root := ana.Fetch(r.ID)[0]
	ana.Offer(r.ID, change.Encode(change.Draft{
		Actor: []byte("a"), Seq: 1, StartOp: root.MaxOp() + 1, Deps: []change.Hash{root.Hash},
		Ops: []change.Op{{Key: []byte("messages"), Action: change.MakeList}},
	}))
	ana.Refused(wire.CodeInvalid)
	if n := s.CountChanges(r.ID); n != 1 {
		t.Errorf("%d changes", n)
	}
}

func TestIdleDocumentsLeaveMemoryAndAnEditThatRacesThatSurvives(t *testing.T) {
	s := syncdtest.Start(t, func(config *syncd.Config) { config.Linger = time.Millisecond })
	visitor := syncdtest.Join(t, s.Client)
	var writer syncdtest.Writer
	first := writer.Next("x")
	for range 10_000 {
		id := docid.New()
		visitor.Offer(id, first)
		visitor.Send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: id})
	}
	visitor.Send(wire.Frame{Type: wire.TypeLeave})
	for f := visitor.Next(); f.Type != ""; {
		f = visitor.Next()
	}

	r := s.NewRoom("Lunch")
	ana := s.Enter(r.ID, r.Tokens.Edit)
	for range 200 {
		ana.Send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: r.ID})
		time.Sleep(time.Millisecond) // This aims the edit at the moment of eviction, and waits for nothing.
		ana.Say("Again")
	}
	ben := s.Enter(r.ID, r.Tokens.Edit)
	ana.Send(syncdtest.Ephemeral(r.ID, 1))
	ben.Expect(wire.TypeEphemeral)
	_, _ = ana.CloseNow(), ben.CloseNow()
	syncdtest.Eventually(t, "no document is open", func() bool { return s.Metric("synapse_open_documents") == 0 })
	if n, stored := s.CountChanges(r.ID), len(must(s.Store.Docs(t.Context()))); n != 201 || stored != 10_001 {
		t.Errorf("%d changes in the room, %d documents", n, stored)
	}
}

func TestALateJoinerGetsASnapshotAndWhatFollowsIt(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana := s.Enter(r.ID, r.Tokens.Edit)
	var backlog []*change.Change
	for range 2000 {
		backlog = append(backlog, ana.Compose("The soup is the same as it was yesterday."))
	}
	ana.Save(r.ID, backlog...)
	ana.Send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: r.ID})
	syncdtest.Eventually(t, "there is a snapshot", func() bool { return s.Metric("synapse_snapshots_total") == 1 })
	last := ana.Say("One more")

	late := syncdtest.Join(t, s.As(r.Tokens.View))
	late.Sync(r.ID, protocol.Message{TakesV2: true})
	m := late.Message()
	if !m.V2 || m.TakesV2 || len(m.Changes) != 2 {
		t.Fatalf("V2 %v, advertised %v, %d chunks", m.V2, m.TakesV2, len(m.Changes))
	}
	doc := must(automerge.Load(slices.Concat(m.Changes...)))
	if heads := doc.Heads(); len(heads) != 1 || change.Hash(heads[0]) != last.Hash {
		t.Errorf("the snapshot and its tail have heads %v", heads)
	}
	if n := s.CountChanges(r.ID); n != 2002 {
		t.Errorf("a peer without V2 got %d changes", n)
	}
}
