// Package docid names Automerge documents as automerge-repo does.
package docid

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"

	"github.com/mr-tron/base58"
)

// ID names a document: some bytes, usually 16, in base58check.
type ID string

const (
	idSize       = 16
	checksumSize = 4
	maxIDLength  = 96
)

// roomMark ends the id of every room. Stock clients choose ids at random, so
// they do not meet it, and a room that a server lacks is still known for one.
var roomMark = []byte("synaps")

// New returns a random id for a plain document.
func New() ID { return FromBytes(randomUUID()) }

// NewRoom returns a random id of the form reserved for rooms.
func NewRoom() ID {
	id := randomUUID()
	copy(id[idSize-len(roomMark):], roomMark)
	return FromBytes(id)
}

// randomUUID sets the bits of a version 4 UUID, which some clients insist on.
func randomUUID() []byte {
	id := make([]byte, idSize)
	_, _ = rand.Read(id) // documented never to fail
	id[6] = id[6]&0x0f | 0x40
	id[8] = id[8]&0x3f | 0x80
	return id
}

// FromBytes is the inverse of [ID.Bytes].
func FromBytes(id []byte) ID {
	return ID(base58.Encode(append(bytes.Clone(id), checksum(id)...)))
}

// Parse checks that text is a document id.
func Parse(text string) (ID, error) {
	if ID(text).Bytes() == nil {
		return "", errors.New("the document id is not valid base58check: it may be mistyped or cut short")
	}
	return ID(text), nil
}

// Bytes returns the id's bytes, or nil if it is malformed.
func (id ID) Bytes() []byte {
	if len(id) > maxIDLength {
		return nil
	}
	raw, err := base58.Decode(string(id))
	n := len(raw) - checksumSize
	if err != nil || n <= 0 || !bytes.Equal(raw[n:], checksum(raw[:n])) {
		return nil
	}
	return raw[:n]
}

// IsRoom reports whether the id has the form reserved for rooms.
func (id ID) IsRoom() bool {
	raw := id.Bytes()
	return len(raw) == idSize && bytes.HasSuffix(raw, roomMark)
}

// URL is the id as automerge-repo's find takes it.
func (id ID) URL() string { return "automerge:" + string(id) }

func checksum(payload []byte) []byte {
	once := sha256.Sum256(payload)
	twice := sha256.Sum256(once[:])
	return twice[:checksumSize]
}
