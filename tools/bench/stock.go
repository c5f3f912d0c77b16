package main

import (
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
)

// stockFlags end each sync message of Automerge 3.5: it takes V2 and resets.
var stockFlags = []byte{2, 0x02, 0x84}

// stockDialect says what a stock automerge-repo client would. Package protocol's
// own sessions say less: they do not acknowledge, which would flatter any server.
type stockDialect struct {
	copy     *replica
	id       string
	serverID string
	envelope wire.Envelope
	// shared outlasts a connection, as the sync state in a browser's storage does.
	shared []history.Index
	counts map[string]uint32 // of ephemeral messages, by sender
	stockSession
}

type stockSession struct {
	heard, spoke, inFlight bool
	theirs                 protocol.Message
	sentHeads              []change.Hash
	sent                   map[history.Index]bool
}

func newStockDialect(held *replica) dialect {
	return &stockDialect{copy: held, id: fmt.Sprintf("peer-%.6x", held.actor), shared: slices.Clone(held.heads), counts: map[string]uint32{}}
}

func (s *stockDialect) connect() (url.Values, []byte) {
	s.serverID, s.stockSession = "", stockSession{sent: map[history.Index]bool{}}
	join := wire.Frame{
		Type: wire.TypeJoin, SenderID: s.id, SupportedVersions: []string{wire.Version},
		PeerMetadata: &wire.PeerMetadata{StorageID: "storage-" + s.id},
	}
	return url.Values{"token": {s.copy.doc.token}}, join.Encode()
}

func (s *stockDialect) frame(kind string) wire.Frame {
	return wire.Frame{Type: kind, SenderID: s.id, TargetID: s.serverID, DocumentID: s.copy.doc.id}
}

func (s *stockDialect) receive(data []byte) ([]byte, error) {
	f, err := wire.Decode(data)
	if err != nil {
		return nil, err
	}
	switch f.Type {
	case wire.TypePeer:
		s.serverID = f.SenderID
		s.envelope = wire.NewEnvelope(s.frame(wire.TypeSync))
		return s.next(), nil
	case wire.TypeSync, wire.TypeRequest:
		err := s.take(f.Data)
		return s.next(), err
	case wire.TypeEphemeral:
		if f.SenderID == s.id || f.Count == nil || *f.Count <= s.counts[f.SenderID] {
			return nil, nil
		}
		s.counts[f.SenderID] = *f.Count
		// A stock client passes it on to all its peers but the sender, so back to the server.
		f.TargetID = s.serverID
		return f.Encode(), s.copy.doc.sawCursor(f.Data)
	case wire.TypeError:
		return nil, f.Refusal()
	case wire.TypeUnavailable:
		if s.copy.count() == 0 {
			return nil, fmt.Errorf("the server has lost document %s", f.DocumentID)
		}
	}
	return nil, nil
}

func (s *stockDialect) take(data []byte) error {
	m, err := protocol.Decode(data)
	if err != nil {
		return err
	}
	before := slices.Clone(s.copy.heads)
	if len(m.Changes) > 0 {
		if err := s.copy.receive(slices.Concat(m.Changes...)); err != nil {
			return err
		}
		s.shared = slices.DeleteFunc(slices.Clone(s.copy.heads), func(head history.Index) bool {
			return slices.Contains(before, head) && !slices.Contains(s.shared, head)
		})
	} else if slices.Equal(m.Heads, s.copy.hashes(before)) {
		s.sentHeads = m.Heads
	}
	known := s.copy.held(m.Heads)
	maps.DeleteFunc(s.sent, func(i history.Index, _ bool) bool { return s.copy.covers(known, i) })
	if len(known) < len(m.Heads) {
		known = slices.Compact(slices.Sorted(slices.Values(append(known, s.shared...))))
	} else if len(known) == 0 {
		s.sentHeads = nil
		clear(s.sent)
	}
	m.Changes = nil
	s.shared, s.theirs, s.heard, s.inFlight = known, m, true, false
	return nil
}

func (s *stockDialect) next() []byte {
	if s.serverID == "" {
		return nil
	}
	m := protocol.Message{Heads: s.copy.hashes(s.copy.heads)}
	if have := s.theirs.Have; len(have) > 0 && len(s.copy.held(have[0].LastSync)) < len(have[0].LastSync) {
		m.Have = []protocol.Have{{}}
		return s.encode(m)
	}
	owed := s.owed()
	if s.spoke && slices.Equal(m.Heads, s.sentHeads) && (s.inFlight || len(owed) == 0 && s.agreed()) {
		return nil
	}
	var onlyHeads bool
	if m.Need, onlyHeads = s.missing(); onlyHeads {
		bloom := protocol.NewBloom(s.copy.hashes(s.copy.since(s.shared)))
		m.Have = []protocol.Have{{LastSync: s.copy.hashes(s.shared), Bloom: bloom}}
	}
	for _, i := range owed {
		s.sent[i], m.Changes = true, append(m.Changes, s.copy.doc.changes[i].raw)
	}
	s.spoke, s.inFlight, s.sentHeads = true, true, m.Heads
	return s.encode(m)
}

func (s *stockDialect) encode(m protocol.Message) []byte {
	data := append(m.Encode(), stockFlags...)
	if len(m.Heads) == 0 && !s.heard {
		request := s.frame(wire.TypeRequest)
		request.Data = data
		return request.Encode()
	}
	return append(s.envelope.Append(make([]byte, 0, len(s.envelope)+len(data)+8), len(data)), data...)
}

// owed is what the server asked for, and what its Bloom filters do not claim.
func (s *stockDialect) owed() []history.Index {
	owed := s.copy.held(s.theirs.Need)
	if len(s.theirs.Have) > 0 {
		var lastSync []history.Index
		for _, have := range s.theirs.Have {
			lastSync = append(lastSync, s.copy.held(have.LastSync)...)
		}
		graph, lacked := s.copy.doc.graph, map[history.Index]bool{}
		for _, i := range s.copy.since(lastSync) {
			claimed := slices.ContainsFunc(s.theirs.Have, func(have protocol.Have) bool { return have.Bloom.Contains(graph.Hash(i)) })
			if !claimed || slices.ContainsFunc(graph.Deps(i), func(dep history.Index) bool { return lacked[dep] }) {
				lacked[i], owed = true, append(owed, i)
			}
		}
	}
	slices.Sort(owed)
	return slices.DeleteFunc(slices.Compact(owed), func(i history.Index) bool { return s.sent[i] })
}

// missing gives what to ask for, and whether that is only heads of the server's.
func (s *stockDialect) missing() (need []change.Hash, onlyHeads bool) {
	graph := s.copy.doc.graph
	absent := func(i history.Index) bool {
		_, parked := slices.BinarySearch(s.copy.parked, i)
		return s.copy.lacks(i) && !parked
	}
	for _, head := range s.theirs.Heads {
		if i, found := graph.Find(head); !found || absent(i) {
			need = append(need, head)
		}
	}
	onlyHeads = true
	for _, i := range s.copy.parked {
		for _, dep := range graph.Deps(i) {
			if hash := graph.Hash(dep); absent(dep) && !slices.Contains(need, hash) {
				need, onlyHeads = append(need, hash), false
			}
		}
	}
	slices.SortFunc(need, change.Hash.Compare)
	return need, onlyHeads
}

func (s *stockDialect) agreed() bool {
	return s.heard && slices.Equal(s.theirs.Heads, s.copy.hashes(s.copy.heads))
}

func (s *stockDialect) cursor(payload []byte) []byte {
	s.counts[s.id]++
	f := s.frame(wire.TypeEphemeral)
	f.SessionID, f.Count, f.Data = s.id, new(s.counts[s.id]), payload
	return f.Encode()
}
