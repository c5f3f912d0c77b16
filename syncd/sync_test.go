package syncd_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/automerge/automerge-go"
	"github.com/coder/websocket"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestAMessageIsRelayedOnceAndSurvivesARestart(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana, ben := enter(t, s, r.ID, r.Tokens.Edit), enter(t, s, r.ID, r.Tokens.View)
	said := ana.say("Soup")
	if got := ben.Changes(); len(got) != 1 || got[0].Hash != said.Hash {
		t.Fatalf("relayed %d changes", len(got))
	}
	ana.Offer(r.ID, said)
	ana.Quiet()
	ben.Quiet()
	_, _ = ana.CloseNow(), ben.CloseNow()
	s.Restart()
	if n := length(t, s, r.ID); n != 2 {
		t.Errorf("%d changes after a restart", n)
	}
}

func TestAPeerMayRejoinWhileItsOldSocketIsOpen(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	old, ben := enter(t, s, r.ID, r.Tokens.Edit), enter(t, s, r.ID, r.Tokens.Edit)
	again := syncdtest.Dial(t, s.As(r.Tokens.Edit))
	again.ID = old.ID
	again.Join().Fetch(r.ID)
	_ = old.CloseNow()
	syncdtest.Eventually(t, "the old socket is gone", func() bool { return metric(t, s, "synapse_connections") == 2 })
	if said := ben.say("Still there?"); again.Changes()[0].Hash != said.Hash {
		t.Error("the new socket got another change")
	}
}

func TestAChangeSentAgainAfterACutIsThereOnce(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	for round := range 20 {
		ana := enter(t, s, r.ID, r.Tokens.Edit)
		c := ana.write("Soup")
		ana.Offer(r.ID, c)
		_ = ana.CloseNow()
		syncdtest.Join(t, s.As(r.Tokens.Edit)).Save(r.ID, c)
		if n := length(t, s, r.ID); n != round+2 {
			t.Fatalf("round %d: %d changes", round, n)
		}
	}
}

func TestAnUnknownDocumentIsUnavailableUntilItTurnsUp(t *testing.T) {
	s := syncdtest.Start(t)
	id := docid.New()
	request := wire.Frame{Type: wire.TypeRequest, DocumentID: id, Data: protocol.Message{}.Encode()}
	early, late, maker := syncdtest.Join(t, s.Client), syncdtest.Join(t, s.Client), syncdtest.Join(t, s.Client)
	early.Send(request)
	early.Expect(wire.TypeUnavailable)

	// A document created empty is one change with no ops. Once its maker has named
	// it, whoever asks is kept waiting rather than turned away.
	empty := change.Encode(change.Draft{Actor: []byte("a"), Seq: 1, StartOp: 1})
	maker.Sync(id, protocol.Message{Heads: []change.Hash{empty.Hash}})
	if need := maker.Message().Need; !slices.Equal(need, []change.Hash{empty.Hash}) {
		t.Fatalf("the server needs %v", need)
	}
	late.Send(request)
	late.Quiet()
	maker.Save(id, empty)
	if len(early.Changes()) != 1 || len(late.Changes()) != 1 {
		t.Error("the document did not arrive")
	}
}

func TestABadFrameClosesOnlyItsOwnConnection(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana := enter(t, s, r.ID, r.Tokens.Edit)
	sync := wire.Frame{Type: wire.TypeSync, DocumentID: r.ID, Data: protocol.Message{}.Encode()}.Encode()
	for name, frame := range map[string][]byte{
		"null": {0xf6}, "empty": {}, "truncated": sync[:len(sync)-3], "array": {0x81, 1}, "no type": {0xa0},
		"numeric type": []byte("\xa1\x64type\x07"),
		"deep":         append([]byte("\xa1\x61x"), slices.Repeat([]byte{0x81}, 10_000)...),
		"unknown type": wire.Frame{Type: "shout"}.Encode(),
		"second join":  wire.Frame{Type: wire.TypeJoin, SenderID: "x"}.Encode(),
		"no data":      wire.Frame{Type: wire.TypeSync, DocumentID: r.ID}.Encode(),
		"bad id":       wire.Frame{Type: wire.TypeSync, DocumentID: "../x", Data: protocol.Message{}.Encode()}.Encode(),
	} {
		t.Run(name, func(t *testing.T) {
			bad := syncdtest.Join(t, s.As(r.Tokens.Edit))
			must(0, bad.Write(t.Context(), websocket.MessageBinary, frame))
			bad.Refused(wire.CodeProtocol)
		})
	}
	text := syncdtest.Join(t, s.As(r.Tokens.Edit))
	must(0, text.Write(t.Context(), websocket.MessageText, []byte("hello")))
	text.Refused(wire.CodeProtocol)
	for _, first := range []wire.Frame{
		{Type: wire.TypePing},
		{Type: wire.TypeJoin, SupportedVersions: []string{"2"}},
		{Type: wire.TypeJoin, SenderID: wire.AgentPrefix + "impostor"},
	} {
		bad := syncdtest.Dial(t, s.As(r.Tokens.Edit))
		bad.Send(first)
		bad.Refused(wire.CodeProtocol)
	}
	ana.say("Unharmed")
}

func TestABadSyncMessageLeavesTheDocumentAsItWas(t *testing.T) {
	const folder = "../crdt/testdata/bad-sync/"
	s := syncdtest.Start(t)
	base := must(room.Load(must(os.ReadFile(folder + "base.automerge"))))
	for _, file := range must(os.ReadDir(folder)) {
		name, ok := strings.CutSuffix(file.Name(), ".sync")
		if !ok || slices.Contains([]string{"proto", "hugetimestamp", "run1e4", "run1e6"}, name) {
			continue // well-formed but odd: the check's own tests say which it takes
		}
		t.Run(name, func(t *testing.T) {
			id := docid.New()
			witness, sender := syncdtest.Join(t, s.Client), syncdtest.Join(t, s.Client)
			witness.Save(id, base...)
			sender.Fetch(id)
			sender.Send(wire.Frame{Type: wire.TypeSync, DocumentID: id, Data: must(os.ReadFile(folder + file.Name()))})
			want := len(base)
			switch name {
			case "control", "run2":
				want += len(witness.Changes())
			case "missingdep":
				if len(sender.Message().Need) != 1 {
					t.Error("the dependency was not asked for")
				}
			default:
				if f := sender.Expect(wire.TypeError); !f.Refusal().Permanent() || f.DocumentID != id {
					t.Errorf("refused with %+v", f.Refusal())
				}
				sender.Expect("")
			}
			witness.Quiet()
			if n := length(t, s, id); n != want {
				t.Errorf("%d changes, want %d", n, want)
			}
		})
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
	if n := length(t, s, r.ID); n != 1 {
		t.Errorf("%d changes", n)
	}
}

func TestEphemeralMessagesReachOthersOnceAndEchoesAreDropped(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana, ben, cy := enter(t, s, r.ID, r.Tokens.View), enter(t, s, r.ID, r.Tokens.Edit), enter(t, s, r.ID, r.Tokens.Edit)
	broken := cursor(r.ID, 1)
	broken.Data = []byte{0xa1}
	ana.Send(broken)
	ana.Send(cursor(r.ID, 2))
	for _, m := range []member{ben, cy} {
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
	ana := enter(t, s, r.ID, r.Tokens.Edit)
	for range 200 {
		ana.Send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: r.ID})
		time.Sleep(time.Millisecond)
		ana.say("Again")
	}
	ben := enter(t, s, r.ID, r.Tokens.Edit)
	ana.Send(cursor(r.ID, 1))
	ben.Expect(wire.TypeEphemeral)
	_, _ = ana.CloseNow(), ben.CloseNow()
	syncdtest.Eventually(t, "no document is open", func() bool { return metric(t, s, "synapse_open_documents") == 0 })
	if n, stored := length(t, s, r.ID), len(must(s.Store.Docs(t.Context()))); n != 201 || stored != 10_001 {
		t.Errorf("%d changes in the room, %d documents", n, stored)
	}
}

func TestALateJoinerGetsASnapshotAndWhatFollowsIt(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana := enter(t, s, r.ID, r.Tokens.Edit)
	var backlog []*change.Change
	for range 2000 {
		backlog = append(backlog, ana.write("The soup is the same as it was yesterday."))
	}
	ana.Save(r.ID, backlog...)
	ana.Send(wire.Frame{Type: wire.TypeUnsubscribe, DocumentID: r.ID})
	syncdtest.Eventually(t, "there is a snapshot", func() bool { return metric(t, s, "synapse_snapshots_total") == 1 })
	last := ana.say("One more")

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
	if n := length(t, s, r.ID); n != 2002 {
		t.Errorf("a peer without V2 got %d changes", n)
	}
}
