package change

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"io"
)

// MaxSize is the most bytes that a change may hold, once inflated.
const MaxSize = 32 << 20

// A chunk is the magic bytes, a checksum, a type, a length and a body.
const (
	magic      = "\x85\x6f\x4a\x83"
	checksumAt = 4
	typeAt     = 8

	typeChange     = 1
	typeCompressed = 2
)

// Split cuts concatenated chunks apart. The parts point into chunks.
func Split(chunks []byte) ([][]byte, error) {
	var parts [][]byte
	for len(chunks) > 0 {
		_, rest, err := cutChunk(chunks)
		if err != nil {
			return nil, err
		}
		end := len(chunks) - len(rest)
		parts = append(parts, chunks[:end:end])
		chunks = rest
	}
	return parts, nil
}

func cutChunk(chunks []byte) (body, rest []byte, err error) {
	if len(chunks) <= typeAt || string(chunks[:checksumAt]) != magic {
		return nil, nil, Invalidf("it does not start as Automerge data does")
	}
	r := reader{rest: chunks[typeAt+1:]}
	body = r.prefixed()
	if r.problem != "" {
		return nil, nil, Invalidf("its chunk has %s", r.problem)
	}
	return body, r.rest, nil
}

// openChunk returns a change's plain chunk, the body of that, and its hash.
func openChunk(chunk []byte) (raw, body []byte, hash Hash, err error) {
	body, rest, err := cutChunk(chunk)
	if err != nil {
		return nil, nil, hash, err
	}
	if len(rest) > 0 {
		return nil, nil, hash, Invalidf("%d bytes follow its chunk", len(rest))
	}
	switch chunk[typeAt] {
	case typeChange:
		raw, hash = chunk, sha256.Sum256(chunk[typeAt:])
	case typeCompressed:
		body, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(body)), MaxSize+1))
		if err != nil {
			return nil, nil, hash, Invalidf("it does not inflate (%v)", err)
		}
		if len(body) <= MaxSize {
			raw, hash = seal(body)
		}
	default:
		return nil, nil, hash, Invalidf("its chunk is of type %d, not a single change", chunk[typeAt])
	}
	if len(body) > MaxSize {
		return nil, nil, hash, Limitf("the change holds more than %d bytes: write it as several", MaxSize)
	}
	if !bytes.HasPrefix(hash[:], chunk[checksumAt:typeAt]) {
		return nil, nil, hash, Invalidf("its checksum is wrong")
	}
	return raw, raw[len(raw)-len(body):], hash, nil
}

// HasHash reports whether a chunk is the change with that hash, and is intact.
func HasHash(chunk []byte, want Hash) bool {
	_, _, hash, err := openChunk(chunk)
	return err == nil && hash == want
}

// seal wraps a change's body in a plain chunk.
func seal(body []byte) ([]byte, Hash) {
	raw := make([]byte, typeAt, typeAt+1+binary.MaxVarintLen32+len(body))
	copy(raw, magic)
	raw = appendPrefixed(append(raw, typeChange), body)
	hash := Hash(sha256.Sum256(raw[typeAt:]))
	copy(raw[checksumAt:typeAt], hash[:])
	return raw, hash
}
