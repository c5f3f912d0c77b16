package wire

import (
	"fmt"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// Code classes a refusal, so that a client knows what to do next.
type Code string

// The codes of refusals.
const (
	// CodeInvalid and CodeLimit refuse a change for good. Every later change
	// depends on it, so the client takes a fresh copy and posts its entries again.
	CodeInvalid Code = "invalid"
	CodeLimit   Code = "limit"
	// CodeRate and CodeStorage are temporary: the client reconnects after a while.
	CodeRate    Code = "rate"
	CodeStorage Code = "storage"
	// CodeDamaged says that one document cannot be served until it has healed.
	CodeDamaged Code = "damaged"
	// CodeRevoked and CodeDeleted end the token's use.
	CodeRevoked Code = "revoked"
	CodeDeleted Code = "deleted"
	// CodeProtocol is a frame that breaks the protocol.
	CodeProtocol Code = "protocol"
)

// Refusal is why the server does not take a frame. The connection then closes,
// unless the refusal is of one document alone: see [Refusal.KeepsConnection].
type Refusal struct {
	Code     Code
	Message  string
	Document docid.ID // empty if it concerns no one document
	// History is set if the peer holds another history of the room than this one, which is the server's.
	History string
	// Redacted lists the messages that are redacted in that history.
	Redacted []string
}

// Refuse makes a refusal with a formatted message.
func Refuse(code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Message }

// Permanent reports whether sending the same again would be refused again.
func (r *Refusal) Permanent() bool {
	return r.Code != CodeRate && r.Code != CodeStorage && r.Code != CodeDamaged
}

// KeepsConnection reports whether only the refusal's document is affected. The
// server drops that document's changes from then on, until it is requested afresh.
func (r *Refusal) KeepsConnection() bool {
	return r.Document != "" && (r.Code == CodeInvalid || r.Code == CodeLimit || r.Code == CodeProtocol || r.Code == CodeDamaged)
}

// Frame returns the refusal as an error frame.
func (r *Refusal) Frame() Frame {
	return Frame{
		Type: TypeError, DocumentID: r.Document, Message: r.Message, Code: r.Code, Permanent: new(r.Permanent()),
		History: r.History, Redacted: r.Redacted,
	}
}

// Refusal reads a frame of TypeError.
func (f Frame) Refusal() *Refusal {
	return &Refusal{Code: f.Code, Message: f.Message, Document: f.DocumentID, History: f.History, Redacted: f.Redacted}
}
