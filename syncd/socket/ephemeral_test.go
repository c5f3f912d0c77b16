package socket_test

import (
	"bytes"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestEphemeralMessagesReachOthersOnceAndEchoesAreDropped(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana, ben, cy := s.Enter(r.ID, r.Tokens.View), s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, r.Tokens.Edit)
	broken := syncdtest.Ephemeral(r.ID, 1)
	broken.Data = []byte{0xa1}
	ana.Send(broken)
	ana.Send(syncdtest.Ephemeral(r.ID, 2))
	for _, m := range []syncdtest.Member{ben, cy} {
		f := m.Expect(wire.TypeEphemeral)
		if f.SenderID != ana.ID || f.TargetID != m.ID || *f.Count != 2 {
			t.Errorf("got %+v", f)
		}
		m.Send(f)
		m.Quiet()
	}
	ana.Quiet()
	ben.Quiet()
}

func TestAFloodOfEphemeralMessagesIsThinned(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.EphemeralRate = 1 }))
	r := s.NewRoom("Lunch")
	ana := s.Enter(r.ID, r.Tokens.Edit)
	for count := range uint32(500) {
		ana.Send(syncdtest.Ephemeral(r.ID, count))
	}
	ana.Say("Still connected")
	if dropped := s.Metric(`synapse_ephemeral_dropped_total{cause="rate"}`); dropped < 400 {
		t.Errorf("%d of 500 were dropped", dropped)
	}
}

func TestRequestingADocumentAgainGivesNoNewAllowance(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.EphemeralRate = 1 }))
	r := s.NewRoom("Lunch")
	ana := s.Enter(r.ID, r.Tokens.Edit)
	for count := range uint32(20) {
		ana.Send(syncdtest.Ephemeral(r.ID, count))
		ana.Send(wire.Frame{Type: wire.TypeRequest, DocumentID: r.ID, Data: protocol.Message{Have: []protocol.Have{{}}}.Encode()})
		ana.Changes()
	}
	if dropped := s.Metric(`synapse_ephemeral_dropped_total{cause="rate"}`); dropped == 0 {
		t.Error("none of 20 was dropped")
	}
}

func TestNobodySendsUnderAnotherPeersIDs(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana, witness := s.Enter(r.ID, r.Tokens.View), s.Enter(r.ID, r.Tokens.Edit)
	// sendAsAna sends a frame from a new socket with her peer id, and returns it as it is relayed.
	sendAsAna := func(token, session string) wire.Frame {
		socket := syncdtest.Dial(t, s.As(token))
		socket.ID = ana.ID
		socket.Join().Fetch(r.ID)
		frame := syncdtest.Ephemeral(r.ID, 1<<31)
		frame.SessionID = session
		socket.Send(frame)
		defer func() { _ = socket.CloseNow() }()
		return witness.Expect(wire.TypeEphemeral)
	}
	own := syncdtest.Ephemeral(r.ID, 1)
	ana.Send(own)
	seen := witness.Expect(wire.TypeEphemeral)

	for _, forged := range []wire.Frame{sendAsAna(r.Tokens.View, seen.SessionID), sendAsAna(r.Tokens.Edit, own.SessionID)} {
		if forged.SenderID == seen.SenderID || forged.SessionID == seen.SessionID {
			t.Errorf("a forged frame was relayed as %s in session %s", forged.SenderID, forged.SessionID)
		}
	}
	if f := sendAsAna(r.Tokens.View, own.SessionID); f.SenderID != ana.ID {
		t.Errorf("when she reconnects beside her old socket, she is relayed as %s", f.SenderID)
	}
	ana.Send(syncdtest.Ephemeral(r.ID, 2))
	if f := witness.Expect(wire.TypeEphemeral); f.SenderID != ana.ID || f.SessionID != seen.SessionID {
		t.Errorf("her next frame was relayed as %s in session %s", f.SenderID, f.SessionID)
	}

	_ = ana.CloseNow()
	syncdtest.Eventually(t, "only the witness is left", func() bool { return s.Metric("synapse_connections") == 1 })
	if f := sendAsAna(r.Tokens.View, "after a restart"); f.SenderID != ana.ID {
		t.Errorf("a peer id that nobody uses was relayed as %s", f.SenderID)
	}
}

func TestAPeerThatReadsLateGetsWholeEphemeralMessagesInOrder(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.EphemeralRate = 10_000 }))
	r := s.NewRoom("Lunch")
	ana, ben := s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, r.Tokens.Edit)
	// These are more than the kernel holds for Ben, so one is written only in part.
	const messages = 1500
	payload := func(count uint32) []byte { return must(cbor.Marshal(bytes.Repeat([]byte{byte(count)}, 10*int(count)))) }
	for count := range uint32(messages) {
		f := syncdtest.Ephemeral(r.ID, count)
		f.Data = payload(count)
		ana.Send(f)
	}
	ana.Quiet()
	next := uint32(0)
	for range messages - s.Metric(`synapse_ephemeral_dropped_total{cause="slow"}`) {
		f := ben.Expect(wire.TypeEphemeral)
		if *f.Count < next || !bytes.Equal(f.Data, payload(*f.Count)) {
			t.Fatalf("message %d is out of order or damaged", *f.Count)
		}
		next = *f.Count + 1
	}
	ben.Say("Still connected")
}
