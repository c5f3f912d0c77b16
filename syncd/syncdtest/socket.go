package syncdtest

import (
	"crypto/rand"
	"slices"
	"testing"

	"github.com/coder/websocket"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
)

// Socket is a connection that sends exactly the frames that a test gives it.
type Socket struct {
	*websocket.Conn
	ID string
	t  testing.TB
}

// Dial opens a socket that has not joined.
func Dial(t testing.TB, client api.Client) *Socket {
	t.Helper()
	conn, err := client.Dial(Context(t))
	check(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &Socket{Conn: conn, ID: "test-" + rand.Text(), t: t}
}

// Join opens a socket and joins.
func Join(t testing.TB, client api.Client) *Socket {
	t.Helper()
	return Dial(t, client).Join()
}

// Join does the protocol's handshake under the socket's ID.
func (s *Socket) Join() *Socket {
	s.t.Helper()
	s.Send(wire.Frame{Type: wire.TypeJoin, SupportedVersions: []string{wire.Version}})
	s.Expect(wire.TypePeer)
	return s
}

// Send writes a frame, under the socket's ID unless it has a sender.
func (s *Socket) Send(f wire.Frame) {
	s.t.Helper()
	if f.SenderID == "" {
		f.SenderID = s.ID
	}
	check(s.t, s.Write(Context(s.t), websocket.MessageBinary, f.Encode()))
}

// Next reads a frame. When the socket closes it returns one with no type.
func (s *Socket) Next() wire.Frame {
	s.t.Helper()
	ctx := Context(s.t)
	_, data, err := s.Read(ctx)
	if err != nil {
		check(s.t, ctx.Err())
		return wire.Frame{}
	}
	f, err := wire.Decode(data)
	check(s.t, err)
	return f
}

// Expect reads a frame that must be of a type.
func (s *Socket) Expect(kind string) wire.Frame {
	s.t.Helper()
	f := s.Next()
	if f.Type != kind {
		s.t.Fatalf("want a frame of type %q, got %q %s", kind, f.Type, f.Message)
	}
	return f
}

// Quiet checks that the server has dealt with every frame so far and sent nothing.
func (s *Socket) Quiet() {
	s.t.Helper()
	// Twice, since a pong may overtake a sync message that was due with it.
	for range 2 {
		s.Send(wire.Frame{Type: wire.TypePing})
		s.Expect(wire.TypePong)
	}
}

// Refused reads up to a refusal, which must have the code. It then reads the close,
// or for a refusal that keeps the connection, checks that the server still answers.
func (s *Socket) Refused(code wire.Code) wire.Refusal {
	s.t.Helper()
	f := s.Next()
	for f.Type == wire.TypeSync {
		f = s.Next()
	}
	if f.Type != wire.TypeError || f.Code != code || f.Message == "" {
		s.t.Fatalf("want a refusal of code %q, got a frame %q of code %q: %s", code, f.Type, f.Code, f.Message)
	}
	refusal := f.Refusal()
	if !refusal.KeepsConnection() {
		s.Expect("")
		return *refusal
	}
	for range 2 {
		s.Send(wire.Frame{Type: wire.TypePing})
		for f = s.Next(); f.Type != wire.TypePong; f = s.Next() {
			if f.Type == "" || f.Type == wire.TypeError {
				s.t.Fatalf("after the refusal of one document, got a frame %q %s", f.Type, f.Message)
			}
		}
	}
	return *refusal
}

// Sync sends a sync message.
func (s *Socket) Sync(doc docid.ID, m protocol.Message) {
	s.t.Helper()
	s.Send(wire.Frame{Type: wire.TypeSync, DocumentID: doc, Data: m.Encode()})
}

// Message reads a sync message.
func (s *Socket) Message() protocol.Message {
	s.t.Helper()
	m, err := protocol.Decode(s.Expect(wire.TypeSync).Data)
	check(s.t, err)
	return m
}

// Fetch opens a document as a peer with none of it, and returns its changes.
func (s *Socket) Fetch(doc docid.ID) []*change.Change {
	s.t.Helper()
	s.Sync(doc, protocol.Message{Have: []protocol.Have{{}}})
	return s.Changes()
}

// Changes reads a sync message and returns its changes.
func (s *Socket) Changes() (changes []*change.Change) {
	s.t.Helper()
	for _, raw := range s.Message().Changes {
		c, err := change.Parse(raw)
		check(s.t, err)
		changes = append(changes, c)
	}
	return changes
}

// Offer sends changes, with the last as the sender's head.
func (s *Socket) Offer(doc docid.ID, changes ...*change.Change) {
	s.t.Helper()
	m := protocol.Message{Heads: []change.Hash{changes[len(changes)-1].Hash}}
	for _, c := range changes {
		m.Changes = append(m.Changes, c.Raw)
	}
	s.Sync(doc, m)
}

// Save offers changes, and reads until the server announces the last as a head.
func (s *Socket) Save(doc docid.ID, changes ...*change.Change) {
	s.t.Helper()
	s.Offer(doc, changes...)
	for saved := false; !saved; {
		saved = slices.Contains(s.Message().Heads, changes[len(changes)-1].Hash)
	}
}

// Writer makes a plain document's changes, each following the one before.
type Writer struct {
	actor []byte
	seq   uint64
	heads []change.Hash
}

// Next returns a change that sets a key of its own to value.
func (w *Writer) Next(value string) *change.Change {
	if w.actor == nil {
		w.actor = []byte(rand.Text())
	}
	w.seq++
	c := change.Encode(change.Draft{Actor: w.actor, Seq: w.seq, StartOp: w.seq, Deps: w.heads, Ops: []change.Op{
		{Key: []byte(rand.Text()), Action: change.Set, Value: change.StringValue(value)},
	}})
	w.heads = []change.Hash{c.Hash}
	return c
}
