package protocol

import (
	"encoding/binary"
	"fmt"
	"iter"

	"github.com/synapse-rooms/synapse/crdt/change"
)

// Automerge's parameters give one false positive in a hundred. A peer may choose
// others, within limits that keep a look-up cheap and the arithmetic in range.
const (
	bloomBitsPerEntry    = 10
	bloomProbes          = 7
	maxBloomBitsPerEntry = 64
	maxBloomProbes       = 32
	maxBloomEntries      = 1 << 24
)

// Bloom is Automerge's Bloom filter of change hashes. The zero value is empty.
type Bloom struct {
	entries, bitsPerEntry, probes uint64
	bits                          []byte
}

// NewBloom returns a filter that holds the hashes.
func NewBloom(hashes []change.Hash) Bloom {
	b := Bloom{entries: uint64(len(hashes)), bitsPerEntry: bloomBitsPerEntry, probes: bloomProbes}
	b.bits = make([]byte, b.size())
	for _, hash := range hashes {
		for bit := range b.places(hash) {
			b.bits[bit/8] |= 1 << (bit % 8)
		}
	}
	return b
}

// Contains is false for a hash that is surely not in the filter.
func (b Bloom) Contains(hash change.Hash) bool {
	if b.entries == 0 {
		return false
	}
	for bit := range b.places(hash) {
		if b.bits[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

func (b Bloom) size() uint64 { return (b.entries*b.bitsPerEntry + 7) / 8 }

// places are the bits that stand for a hash: triple hashing on its first 12 bytes.
func (b Bloom) places(hash change.Hash) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		width := uint32(8 * len(b.bits))
		word := func(at int) uint32 { return binary.LittleEndian.Uint32(hash[at:]) % width }
		x, y, z := word(0), word(4), word(8)
		for range b.probes {
			if !yield(x) {
				return
			}
			x, y = (x+y)%width, (y+z)%width
		}
	}
}

func (b Bloom) encode() []byte {
	if b.entries == 0 {
		return nil
	}
	dst := binary.AppendUvarint(nil, b.entries)
	dst = binary.AppendUvarint(dst, b.bitsPerEntry)
	dst = binary.AppendUvarint(dst, b.probes)
	return append(dst, b.bits...)
}

func decodeBloom(data []byte) (Bloom, error) {
	if len(data) == 0 {
		return Bloom{}, nil
	}
	r := reader{rest: data}
	b := Bloom{entries: r.number("Bloom entries"), bitsPerEntry: r.number("Bloom bits"), probes: r.number("Bloom probes")}
	b.bits = r.rest
	switch {
	case r.err != nil:
		return Bloom{}, r.err
	case b.entries > maxBloomEntries:
		return Bloom{}, fmt.Errorf("a Bloom filter has %d entries, and the limit is %d", b.entries, maxBloomEntries)
	case b.bitsPerEntry == 0 || b.bitsPerEntry > maxBloomBitsPerEntry:
		return Bloom{}, fmt.Errorf("a Bloom filter has %d bits an entry, not 1 to %d", b.bitsPerEntry, maxBloomBitsPerEntry)
	case b.probes == 0 || b.probes > maxBloomProbes:
		return Bloom{}, fmt.Errorf("a Bloom filter has %d probes, not 1 to %d", b.probes, maxBloomProbes)
	case uint64(len(b.bits)) != b.size():
		return Bloom{}, fmt.Errorf("a Bloom filter needs %d bytes and has %d", b.size(), len(b.bits))
	}
	return b, nil
}
