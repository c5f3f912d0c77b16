package graphcore

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"strings"
)

// A person is an Ed25519 key pair. Their member id holds the public key, so an
// entry can be verified with nothing but the id of the room that it was first written in.
const personKeyPrefix = "key-"

// A signature is the last field of its entry, and covers the entry's text without that field.
const (
	signatureStart = `,"signature":"`
	signatureEnd   = `"}`
)

var keyEncoding = base64.RawURLEncoding.Strict()

// ErrUnsigned is returned for an entry under a person's id that they did not sign for this room.
var ErrUnsigned = errors.New("the entry is under a person's id, but lacks their signature for this room")

// Signer signs entries as one person.
type Signer struct{ key ed25519.PrivateKey }

// NewSigner takes a person's secret, which is 32 random bytes.
func NewSigner(secret []byte) (Signer, error) {
	if len(secret) != ed25519.SeedSize {
		return Signer{}, errors.New("a person's secret has 32 bytes")
	}
	return Signer{ed25519.NewKeyFromSeed(secret)}, nil
}

// Member is the person's member id.
func (s Signer) Member() string {
	return personKeyPrefix + keyEncoding.EncodeToString(s.key[ed25519.SeedSize:])
}

// publicKey returns nil unless member is a person's id.
func publicKey(member string) ed25519.PublicKey {
	encoded, ok := strings.CutPrefix(member, personKeyPrefix)
	if !ok || len(encoded) != keyEncoding.EncodedLen(ed25519.PublicKeySize) {
		return nil
	}
	if key, err := keyEncoding.DecodeString(encoded); err == nil && len(key) == ed25519.PublicKeySize {
		return key
	}
	return nil
}

// IsVerified reports whether a member id is a person's, so that the server takes only what they signed under it.
func IsVerified(member string) bool { return publicKey(member) != nil }

func signedEntry(room string, e Entry) []byte {
	return []byte("synapse entry\n" + room + "\n" + string(e.Section) + "\n" + e.Text)
}

func signedRedaction(room, message string) []byte {
	return []byte("synapse redaction\n" + room + "\n" + message)
}

// Sign returns the person's message, review or name with their signature, and so
// with a new id. room is the room's first id. An entry of anyone else comes back as it is.
func (s Signer) Sign(room string, e Entry) Entry {
	if s.key != nil && e.Author() == s.Member() {
		signature := keyEncoding.EncodeToString(ed25519.Sign(s.key, signedEntry(room, e)))
		e.Text = strings.TrimSuffix(e.Text, "}") + signatureStart + signature + signatureEnd
	}
	return e
}

// SignRedaction proves that a message's author asks for it to be redacted.
func (s Signer) SignRedaction(room, message string) string {
	return keyEncoding.EncodeToString(ed25519.Sign(s.key, signedRedaction(room, message)))
}

func isSignedBy(member string, content []byte, signature string) bool {
	key := publicKey(member)
	decoded, err := keyEncoding.DecodeString(signature)
	return key != nil && err == nil && len(signature) == keyEncoding.EncodedLen(len(decoded)) && ed25519.Verify(key, content, decoded)
}

// VerifyRedaction reports whether signature is what SignRedaction gives for that author.
func VerifyRedaction(room, message, author, signature string) bool {
	return isSignedBy(author, signedRedaction(room, message), signature)
}

// Verify returns ErrUnsigned if the fold would credit an entry to a person who did
// not sign it. room is the room's first id. A stub has no signature, and passes:
// only the server may make one, so the caller must refuse those that peers send.
func Verify(room string, e Entry) error {
	// An id can be spelt with escapes, so only an entry with neither can skip the parser.
	if e.IsStub() || e.Section != SectionMembers && !strings.Contains(e.Text, personKeyPrefix) && !strings.Contains(e.Text, `\u`) {
		return nil
	}
	author := e.Author()
	if !IsVerified(author) {
		return nil
	}
	at := strings.LastIndex(e.Text, signatureStart)
	if at < 0 || !strings.HasSuffix(e.Text[at+len(signatureStart):], signatureEnd) {
		return ErrUnsigned
	}
	signature := strings.TrimSuffix(e.Text[at+len(signatureStart):], signatureEnd)
	e.Text = e.Text[:at] + "}"
	if !isSignedBy(author, signedEntry(room, e), signature) {
		return ErrUnsigned
	}
	return nil
}
