package socket_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/fxamacker/cbor/v2"
	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAJoinMayNameItsVersionInAListOrAsAString(t *testing.T) {
	s := syncdtest.Start(t)
	join := func(versions any) *syncdtest.Socket {
		peer := syncdtest.Dial(t, s.Client)
		frame := must(cbor.Marshal(map[string]any{"type": "join", "senderId": "swift", "supportedProtocolVersions": versions}))
		must(0, peer.Write(t.Context(), websocket.MessageBinary, frame))
		return peer
	}
	for _, versions := range []any{"1", []string{"2", "1"}, nil} {
		if f := join(versions).Expect(wire.TypePeer); f.SelectedVersion != "1" {
			t.Errorf("%v: selected %q", versions, f.SelectedVersion)
		}
	}
	for _, versions := range []any{"2", "", []string{"2"}, 1} {
		join(versions).Refused(wire.CodeProtocol)
	}
}

func TestAPeerMayRejoinWhileItsOldSocketIsOpen(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	old, ben := s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, r.Tokens.Edit)
	again := syncdtest.Dial(t, s.As(r.Tokens.Edit))
	again.ID = old.ID
	again.Join().Fetch(r.ID)
	_ = old.CloseNow()
	syncdtest.Eventually(t, "the old socket is gone", func() bool { return s.Metric("synapse_connections") == 2 })
	if said := ben.Say("Still there?"); again.Changes()[0].Hash != said.Hash {
		t.Error("the new socket got another change")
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

func TestSilentPeersAreDisconnected(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.Handshake = 10 * time.Millisecond }))
	syncdtest.Dial(t, s.Client).Refused(wire.CodeProtocol)

	s = syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.Idle = 100 * time.Millisecond }))
	mute := syncdtest.Dial(t, s.Client)
	mute.Send(wire.Frame{Type: wire.TypeJoin}) // and never reads, so answers no ping
	syncdtest.Eventually(t, "it is cut", func() bool {
		return s.Metric(`synapse_refusals_total{code="idle"}`) == 1 && s.Metric("synapse_connections") == 0
	})
}

func TestAStalledReaderIsDisconnectedWhileOthersGoOn(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.Stall = time.Second }))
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
	syncdtest.Eventually(t, "it is cut", func() bool { return s.Metric(`synapse_refusals_total{code="slow"}`) == 1 })
	for f := stalled.Next(); f.Type != ""; f = stalled.Next() {
		for _, raw := range must(protocol.Decode(f.Data)).Changes {
			if must(change.Parse(raw)).Hash != written[0] {
				t.Fatal("a change was skipped")
			}
			written = written[1:]
		}
	}
}
