// Package protocol is Automerge's sync protocol as a state machine with no I/O.
// It works on the graph of changes alone and never sees their contents.
//
// A [Log] is what one side may tell of a document, and a [Session] is its
// conversation with one peer. The connection must be reliable and ordered; when it
// breaks, both sides start new sessions. That is what makes the steady state
// cheap: a session is then a cursor into the log, with no Bloom filter to build.
package protocol

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/synapse-rooms/synapse/crdt/change"
)

const (
	tagV1 = 0x42
	tagV2 = 0x43

	hashSize = len(change.Hash{})
	// minChunk is a chunk's header: magic, checksum, type and length.
	minChunk = 10
	// Automerge sends one have; the format allows a list.
	maxHaves = 16
	// MaxChanges is the most changes in one message.
	MaxChanges = 1_000_000
)

// ErrMalformed marks a message that cannot be read.
var ErrMalformed = errors.New("malformed sync message")

// Message is one sync message.
type Message struct {
	// Heads are the sender's. A server's are on its disk.
	Heads []change.Hash
	// Need asks for changes by hash.
	Need []change.Hash
	// Have asks for every change that it does not cover. With none, the
	// receiver sends only what Need names.
	Have []Have
	// Changes holds chunks of Automerge's storage format.
	Changes [][]byte
	// V2 lets Changes hold a whole saved document.
	V2 bool
	// TakesV2 says that the sender accepts V2 messages.
	TakesV2 bool
}

// Have describes the sender's changes: all up to LastSync, and those in Bloom.
type Have struct {
	LastSync []change.Hash
	Bloom    Bloom
}

// startsOver recognises Automerge's answer to a last sync that it does not hold:
// it names heads, and yet claims to have nothing.
func (m Message) startsOver() bool {
	return len(m.Heads) > 0 && len(m.Have) == 1 && len(m.Have[0].LastSync) == 0 && m.Have[0].Bloom.entries == 0
}

// Encode returns the message's bytes.
func (m Message) Encode() []byte { return m.Append(nil) }

// Append adds the message's bytes to dst.
func (m Message) Append(dst []byte) []byte {
	dst = m.AppendHead(dst, len(m.Changes))
	for _, chunk := range m.Changes {
		dst = AppendChunk(dst, chunk)
	}
	if m.TakesV2 {
		const capabilityV2 = 0x02
		dst = append(dst, 1, capabilityV2)
	}
	return dst
}

// AppendHead encodes the message up to its changes. That many calls of
// [AppendChunk] complete it.
func (m Message) AppendHead(dst []byte, chunks int) []byte {
	tag := byte(tagV1)
	if m.V2 {
		tag = tagV2
	}
	dst = appendHashes(append(dst, tag), m.Heads)
	dst = appendHashes(dst, m.Need)
	dst = binary.AppendUvarint(dst, uint64(len(m.Have)))
	for _, have := range m.Have {
		dst = AppendChunk(appendHashes(dst, have.LastSync), have.Bloom.encode())
	}
	return binary.AppendUvarint(dst, uint64(chunks))
}

// AppendChunk encodes one element of a message's changes.
func AppendChunk(dst, chunk []byte) []byte {
	return append(AppendChunkHead(dst, len(chunk)), chunk...)
}

// AppendChunkHead encodes what comes before a chunk of n bytes.
func AppendChunkHead(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

// ChunkSize is how many bytes [AppendChunk] adds for a chunk of n.
func ChunkSize(n int) int { return (bits.Len(uint(n)|1)+6)/7 + n }

func appendHashes(dst []byte, hashes []change.Hash) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(hashes)))
	for i := range hashes {
		dst = append(dst, hashes[i][:]...)
	}
	return dst
}

// Decode reads a message, which keeps slices of data. No count in it is trusted
// beyond the bytes that are there.
func Decode(data []byte) (Message, error) {
	if len(data) == 0 || data[0] != tagV1 && data[0] != tagV2 {
		return Message{}, fmt.Errorf("%w: it does not start with 0x42 or 0x43", ErrMalformed)
	}
	r := reader{rest: data[1:]}
	m := Message{V2: data[0] == tagV2, Heads: r.hashes("heads"), Need: r.hashes("needed changes")}
	for range r.count("haves", 2, maxHaves) {
		have := Have{LastSync: r.hashes("last synced heads")}
		if encoded := r.bytes("Bloom filter bytes"); r.err == nil {
			have.Bloom, r.err = decodeBloom(encoded)
		}
		m.Have = append(m.Have, have)
	}
	for range r.count("changes", minChunk, MaxChanges) {
		m.Changes = append(m.Changes, r.bytes("bytes of a change"))
	}
	// Automerge takes any flags section, whatever it holds, for support of V2.
	if m.TakesV2 = len(r.rest) > 0; m.TakesV2 {
		r.bytes("flags")
	}
	if r.err != nil {
		return Message{}, fmt.Errorf("%w: %w", ErrMalformed, r.err)
	}
	return m, nil
}

// reader keeps its first error, after which every count is zero.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) number(what string) uint64 {
	if r.err != nil {
		return 0
	}
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.err = fmt.Errorf("the number of %s is cut short or too large", what)
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// count reads how many items follow, each of at least size bytes.
func (r *reader) count(what string, size, most int) int {
	n := r.number(what)
	switch {
	case n > uint64(len(r.rest)/size):
		r.err = fmt.Errorf("it claims %d %s, and %d bytes follow", n, what, len(r.rest))
	case n > uint64(most):
		r.err = fmt.Errorf("it has %d %s, and the limit is %d", n, what, most)
	default:
		return int(n)
	}
	return 0
}

func (r *reader) bytes(what string) []byte {
	n := r.count(what, 1, len(r.rest))
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) hashes(what string) []change.Hash {
	n := r.count(what, hashSize, MaxChanges)
	if n == 0 {
		return nil
	}
	hashes := make([]change.Hash, n)
	for i := range hashes {
		hashes[i], r.rest = change.Hash(r.rest), r.rest[hashSize:]
	}
	return hashes
}
