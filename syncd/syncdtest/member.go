package syncdtest

import (
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Member is a socket with a room open, and a copy of the room to write on.
type Member struct {
	*Socket
	room docid.ID
	doc  *room.Doc
}

// Enter opens a room on a new socket.
func (s *Server) Enter(id docid.ID, token string) Member {
	s.t.Helper()
	m := Member{Socket: Join(s.t, s.As(token)), room: id, doc: room.New()}
	for _, c := range m.Fetch(id) {
		_, err := m.doc.Apply(c)
		check(s.t, err)
	}
	return m
}

// Compose returns a change that adds a message, and does not send it.
func (m Member) Compose(text string) *change.Change {
	m.t.Helper()
	changes, err := m.doc.Write(graphcore.Message{Author: "ana", Clock: 1, SentAt: 1, Text: text}.Entry())
	check(m.t, err)
	return changes[0]
}

// Say sends a message, and returns its change once that is saved.
func (m Member) Say(text string) *change.Change {
	m.t.Helper()
	c := m.Compose(text)
	m.Save(m.room, c)
	return c
}

// Ephemeral returns an ephemeral frame with an empty payload.
func Ephemeral(id docid.ID, count uint32) wire.Frame {
	return wire.Frame{Type: wire.TypeEphemeral, DocumentID: id, SessionID: "s", Count: &count, Data: []byte{0xa0}}
}
