// Package wire is what Synapse's peers say to each other: the CBOR frames of
// automerge-repo's protocol "1", and the refusals that they carry.
package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/fxamacker/cbor/v2"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// Version is the one version of automerge-repo's protocol.
const Version = "1"

// Frame types of automerge-repo.
const (
	TypeJoin        = "join"
	TypePeer        = "peer"
	TypeLeave       = "leave"
	TypeSync        = "sync"
	TypeRequest     = "request"
	TypeUnavailable = "doc-unavailable"
	TypeEphemeral   = "ephemeral"
	TypeError       = "error"
	// These two gossip about third parties' heads; the server ignores them.
	TypeRemoteSubscription = "remote-subscription-change"
	TypeRemoteHeads        = "remote-heads-changed"
)

// Frame types that Synapse adds.
const (
	// TypePing is answered by TypePong. Browsers cannot see WebSocket pings.
	TypePing = "ping"
	TypePong = "pong"
	// TypeUnsubscribe closes one document and keeps the socket.
	TypeUnsubscribe = "unsubscribe"
)

// AgentPrefix starts the peer id of an agent. Only the server key may use it.
const AgentPrefix = "synapse-agent-"

// Frame is one WebSocket message. Its type says which fields it uses.
type Frame struct {
	Type       string   `cbor:"type"`
	SenderID   string   `cbor:"senderId,omitempty"`
	TargetID   string   `cbor:"targetId,omitempty"`
	DocumentID docid.ID `cbor:"documentId,omitempty"`

	PeerMetadata      *PeerMetadata `cbor:"peerMetadata,omitempty"`
	SupportedVersions Versions      `cbor:"supportedProtocolVersions,omitempty"`
	SelectedVersion   string        `cbor:"selectedProtocolVersion,omitempty"`

	// Clients drop an ephemeral frame whose count does not rise within its session.
	SessionID string  `cbor:"sessionId,omitempty"`
	Count     *uint32 `cbor:"count,omitempty"`

	Message   string `cbor:"message,omitempty"`
	Code      Code   `cbor:"code,omitempty"`
	Permanent *bool  `cbor:"permanent,omitempty"`

	// History is the id of a room's history: in a sync frame the sender's, and in
	// an error the server's, with the messages that it has redacted.
	History  string   `cbor:"history,omitempty"`
	Redacted []string `cbor:"redacted,omitempty"`

	// Data must stay the last field, since NewEnvelope cuts it off the end.
	Data []byte `cbor:"data,omitempty"`
}

// Versions are the protocol versions that a peer speaks.
type Versions []string

// UnmarshalCBOR reads a list, or the single string that automerge-repo-swift sends.
func (v *Versions) UnmarshalCBOR(data []byte) error {
	if cbor.Unmarshal(data, (*[]string)(v)) == nil {
		return nil
	}
	*v = make(Versions, 1)
	return cbor.Unmarshal(data, &(*v)[0])
}

// PeerMetadata tells whether a peer keeps what it is sent, and where.
type PeerMetadata struct {
	StorageID   string `cbor:"storageId,omitempty"`
	IsEphemeral bool   `cbor:"isEphemeral"`
}

// Encode returns the frame as CBOR.
func (f Frame) Encode() []byte {
	data, err := cbor.Marshal(f)
	if err != nil {
		panic(err) // every field is of a type that encodes
	}
	return data
}

// Decode reads a frame, which shares no memory with data.
func Decode(data []byte) (Frame, error) {
	f, ok := decodeCommon(data)
	if !ok {
		var other Frame
		if err := cbor.Unmarshal(data, &other); err != nil {
			return other, fmt.Errorf("the frame is not a CBOR map of the protocol's fields: %w", err)
		}
		f = other
	}
	if f.Type == "" {
		return f, errors.New("the frame has no type")
	}
	return f, nil
}

// FindText returns a text field from a piece of a frame that is too large to
// decode, or "" if the piece does not hold it.
func FindText(piece []byte, field string) string {
	key, _ := cbor.Marshal(field) // A string always encodes.
	_, after, _ := bytes.Cut(piece, key)
	var text string
	if _, err := cbor.UnmarshalFirst(after, &text); err != nil {
		return ""
	}
	return text
}

// Envelope is a frame encoded up to its data, so that a run of frames to one
// peer costs one encoding, and data too large to hold can be streamed.
type Envelope []byte

// NewEnvelope encodes all of f but its data.
func NewEnvelope(f Frame) Envelope {
	f.Data = []byte{0}
	encoded := f.Encode()
	return encoded[:len(encoded)-2]
}

// Append adds the start of a frame that size bytes of data will complete.
func (e Envelope) Append(dst []byte, size int) []byte {
	const byteStringWith32BitLength = 0x5a
	dst = append(append(dst, e...), byteStringWith32BitLength)
	return binary.BigEndian.AppendUint32(dst, uint32(size))
}

// Target addresses encoded frames to one peer, so that a frame for many peers is
// encoded once.
type Target []byte

// NewTarget returns the target for a peer id.
func NewTarget(peer string) Target {
	encoded, _ := cbor.Marshal(map[string]string{"targetId": peer})
	return encoded[1:]
}

// Append adds frame, which [Frame.Encode] made with no TargetID, and the
// target. The zero Target, of a peer that has not joined, adds none.
func (t Target) Append(dst, frame []byte) []byte {
	if t == nil {
		return append(dst, frame...)
	}
	// The first byte of a small CBOR map counts its pairs.
	return append(append(append(dst, frame[0]+1), frame[1:]...), t...)
}

// Subprotocol is the WebSocket subprotocol that the server selects.
const Subprotocol = "synapse"

const tokenSubprotocol = Subprotocol + ".token."

// Subprotocols carries a token in a WebSocket handshake, where proxies do not log it.
func Subprotocols(token string) []string {
	return []string{Subprotocol, tokenSubprotocol + base64.RawURLEncoding.EncodeToString([]byte(token))}
}

// TokenFromSubprotocols finds the token in a Sec-WebSocket-Protocol header, or returns "".
func TokenFromSubprotocols(header string) string {
	for offer := range strings.SplitSeq(header, ",") {
		if encoded, ok := strings.CutPrefix(strings.TrimSpace(offer), tokenSubprotocol); ok {
			if token, err := base64.RawURLEncoding.DecodeString(encoded); err == nil {
				return string(token)
			}
		}
	}
	return ""
}
