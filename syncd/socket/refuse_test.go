package socket_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/fxamacker/cbor/v2"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestABadFrameClosesOnlyItsOwnConnection(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana := s.Enter(r.ID, r.Tokens.Edit)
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
	ana.Say("Unharmed")
}

func TestABadSyncMessageLeavesTheDocumentAsItWas(t *testing.T) {
	const folder = "../../crdt/testdata/bad-sync/"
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
				if f := sender.Expect(wire.TypeError); !f.Refusal().KeepsConnection() || f.DocumentID != id {
					t.Errorf("refused with %+v", f.Refusal())
				}
				sender.Save(docid.New(), new(syncdtest.Writer).Next("another document"))
			}
			witness.Quiet()
			if n := s.CountChanges(id); n != want {
				t.Errorf("%d changes, want %d", n, want)
			}
		})
	}
}

func TestAPeerPastALimitIsToldWhich(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.Frame, l.Documents, l.Waiting = 2<<20, 3, 10_000 }))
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

// invalid follows a change, and sets a key in an object that does not exist.
func invalid(after *change.Change) *change.Change {
	return change.Encode(change.Draft{
		Actor: []byte("bad"), Seq: 1, StartOp: after.MaxOp() + 1, Deps: []change.Hash{after.Hash},
		Ops: []change.Op{{Object: change.ID{Counter: 99}, Key: []byte("k"), Action: change.Set}},
	})
}

func TestARefusedDocumentBecomesReadOnlyAndTheOthersGoOn(t *testing.T) {
	s := syncdtest.Start(t)
	app, other, id := syncdtest.Join(t, s.Client), syncdtest.Join(t, s.Client), docid.New()
	var writer syncdtest.Writer
	first := writer.Next("first")
	app.Save(id, first)
	app.Offer(id, invalid(first))
	if refusal := app.Refused(wire.CodeInvalid); refusal.Document != id {
		t.Errorf("the refusal names %q", refusal.Document)
	}
	logged := s.Logs.FilterMessage("refused a document").FilterField(zap.String("document", string(id))).All()
	if len(logged) != 1 || !strings.Contains(logged[0].ContextMap()["reason"].(string), "no object") {
		t.Errorf("the log has %v", logged)
	}

	app.Offer(id, invalid(first))
	app.Quiet()
	app.Save(docid.New(), new(syncdtest.Writer).Next("another document"))
	news := writer.Next("news")
	other.Save(id, news)
	if m := app.Message(); len(m.Changes) != 1 || len(m.Need)+len(m.Have) != 0 {
		t.Errorf("the refused peer got %+v", m)
	}

	app.Send(wire.Frame{Type: wire.TypeRequest, DocumentID: id, Data: protocol.Message{}.Encode()})
	app.Save(id, writer.Next("on a fresh copy"))
}

func TestAnOversizedFrameCostsOnlyTheDocumentThatItNames(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.Frame = 100_000 }))
	id, app := docid.New(), syncdtest.Join(t, s.Client)
	// This is the order of a stock client's fields.
	frame := struct {
		Type       string   `cbor:"type"`
		Data       []byte   `cbor:"data"`
		DocumentID docid.ID `cbor:"documentId"`
	}{wire.TypeSync, make([]byte, 300_000), id}
	must(0, app.Write(t.Context(), websocket.MessageBinary, must(cbor.Marshal(frame))))
	if refusal := app.Refused(wire.CodeLimit); refusal.Document != id {
		t.Errorf("the refusal names %q", refusal.Document)
	}
	app.Save(docid.New(), new(syncdtest.Writer).Next("small"))

	must(0, app.Write(t.Context(), websocket.MessageBinary, frame.Data))
	if refusal := app.Refused(wire.CodeLimit); refusal.KeepsConnection() {
		t.Error("a frame that names no document left the connection open")
	}
}

func TestADamagedDocumentCostsAnAppOnlyThatDocument(t *testing.T) {
	s := syncdtest.Start(t)
	r, id, app := s.NewRoom("Lunch"), docid.New(), syncdtest.Join(t, s.Client)
	var writer syncdtest.Writer
	changes := []*change.Change{writer.Next("first"), writer.Next("a damaged value"), writer.Next("third")}
	for _, c := range changes {
		app.Save(id, c)
	}
	ana := s.Enter(r.ID, r.Tokens.Edit)
	ana.Say("a damaged message")
	_, _ = app.CloseNow(), ana.CloseNow()
	s.Stop()
	storetest.FlipBit(t, s.Dir, ".sst", "a damaged value")
	storetest.FlipBit(t, s.Dir, ".sst", "a damaged message")
	s.Restart()

	app = syncdtest.Join(t, s.Client)
	app.Sync(id, protocol.Message{})
	if refusal := app.Expect(wire.TypeError).Refusal(); refusal.Code != wire.CodeDamaged || refusal.Permanent() {
		t.Errorf("refused with %+v", refusal)
	}
	app.Expect(wire.TypeUnavailable)
	syncdtest.Join(t, s.Client).Save(id, changes...)
	if healed := app.Fetch(id); len(healed) != len(changes) {
		t.Errorf("once it has healed, the same socket gets %d changes", len(healed))
	}

	browser := syncdtest.Join(t, s.As(r.Tokens.Edit))
	browser.Sync(r.ID, protocol.Message{})
	browser.Refused(wire.CodeStorage)
}
