package api

import (
	"context"
	"net/http"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// Redaction is the body of POST /api/rooms/{id}/redactions.
type Redaction struct {
	// Message is the id of the message whose words are to go.
	Message string `json:"message"`
	// Signature is the author's, from graphcore.Signer.SignRedaction. The owner needs none.
	Signature string `json:"signature,omitempty"`
}

// Redact removes the words of a message for good, and returns when that is done.
func (c Client) Redact(ctx context.Context, room docid.ID, redaction Redaction) error {
	return c.Call(ctx, http.MethodPost, "/api/rooms/"+string(room)+"/redactions", redaction, nil)
}
