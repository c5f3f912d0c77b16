package main

import (
	"net/url"
	"strconv"

	"github.com/synapse-rooms/synapse/crdt/change"
)

// bareDialect talks to the floor, whose package comment gives the protocol. It
// answers each delivery as a stock client does, with a frame that the floor
// reads and drops.
type bareDialect struct {
	copy *replica
	// offset is how much of the floor's file this client has had.
	offset int
	heard  bool
}

func newBareDialect(held *replica) dialect {
	b := &bareDialect{copy: held}
	if held.count() > 0 {
		b.offset = held.doc.relayedSize
	}
	return b
}

func (b *bareDialect) connect() (url.Values, []byte) {
	b.heard = false
	return url.Values{"document": {string(b.copy.doc.id)}, "from": {strconv.Itoa(b.offset)}}, nil
}

func (b *bareDialect) receive(frame []byte) ([]byte, error) {
	doc := b.copy.doc
	if frame[0] == 'e' {
		return append([]byte{'a'}, frame[1:]...), doc.sawCursor(frame[1:])
	}
	before := b.copy.count()
	if err := b.copy.receive(frame[1:]); err != nil {
		return nil, err
	}
	b.heard, b.offset = true, b.offset+len(frame)-1
	doc.relayedSize = max(doc.relayedSize, b.offset)
	if unsent := b.next(); unsent != nil || b.copy.count() == before {
		return unsent, nil
	}
	return append([]byte{'a'}, make([]byte, len(change.Hash{}))...), nil
}

func (b *bareDialect) next() []byte {
	if !b.heard {
		return nil
	}
	doc, frame := b.copy.doc, []byte{'c'}
	for i := doc.unrelayed; int(i) < len(doc.changes); i++ {
		if made := &doc.changes[i]; b.copy.holds(i) && !made.relayed {
			made.relayed, frame = true, append(frame, made.raw...)
		}
	}
	for int(doc.unrelayed) < len(doc.changes) && doc.changes[doc.unrelayed].relayed {
		doc.unrelayed++
	}
	if len(frame) == 1 {
		return nil
	}
	return frame
}

func (b *bareDialect) agreed() bool { return b.heard && b.offset == b.copy.doc.size }

func (b *bareDialect) cursor(payload []byte) []byte { return append([]byte{'e'}, payload...) }
