package socket

import (
	"errors"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/hub"
)

// refuseDocument tells the peer that a document's changes are refused, and keeps
// the connection for its other documents. The document becomes read-only on this
// connection: a stock client would otherwise offer the same changes for ever.
//
// A failure of the store is returned instead, for the caller to close the connection.
// A stock client sends its changes again only when it reconnects.
func (c *conn) refuseDocument(id docid.ID, cause error) error {
	refusal := refusalFor(id, cause)
	// A room's token opens no other document, and its browser retries by reconnecting.
	if errors.Is(cause, hub.ErrDamaged) && c.grant.Room == "" {
		refusal.Code = wire.CodeDamaged
		c.unsubscribe(id)
		c.refuseToOpen(refusal)
		return nil
	}
	if !refusal.Permanent() || c.ctx.Err() != nil {
		return cause
	}
	c.reportDocument(refusal)
	if ch := c.docs[id]; ch != nil && ch.readOnly {
		return nil
	}
	_, err := c.reopen(id, mode{readOnly: true})
	return err
}

// refuseToOpen refuses a document that is not open, and ends a stock client's wait for it.
func (c *conn) refuseToOpen(refusal *wire.Refusal) {
	c.reportDocument(refusal)
	c.unavailable(refusal.Document)
}

// reportDocument gives a refusal to the peer and to the operator. The messages of
// such refusals name ops and limits, and never quote a document.
func (c *conn) reportDocument(refusal *wire.Refusal) {
	c.refusals.WithLabelValues(string(refusal.Code)).Inc()
	c.config.Logger.Warn("refused a document", zap.String("document", string(refusal.Document)),
		zap.String("code", string(refusal.Code)), zap.String("reason", refusal.Message),
		zap.String("role", string(c.grant.Role)), zap.String("app", c.grant.App), zap.String("remote", c.remote))
	c.out.send(refusal.Frame())
}

func (c *conn) refuse(cause error) { c.refuseAbout("", cause) }

// refuseAbout tells the peer why, and closes the connection. Only the first cause counts.
func (c *conn) refuseAbout(id docid.ID, cause error) {
	if c.closing.Swap(true) || c.ctx.Err() != nil {
		return
	}
	refusal := refusalFor(id, cause)
	if refusal.KeepsConnection() {
		refusal.Document = "" // The peer would take it for a refusal of that document alone.
	}
	c.refusals.WithLabelValues(string(refusal.Code)).Inc()
	// The message stays out of the log, since it may quote a malformed frame.
	c.config.Logger.Info("refused a peer", zap.String("code", string(refusal.Code)),
		zap.String("document", string(refusal.Document)), zap.String("remote", c.remote))
	c.out.finish(refusal)
}

func refusalFor(id docid.ID, cause error) *wire.Refusal {
	refusal, ok := errors.AsType[*wire.Refusal](cause)
	if !ok {
		refusal = &wire.Refusal{Code: codeOf(cause), Message: cause.Error()}
	}
	if id.Bytes() != nil {
		refusal.Document = id
	}
	return refusal
}

func codeOf(err error) wire.Code {
	switch {
	case errors.Is(err, hub.ErrStorage):
		return wire.CodeStorage
	case errors.Is(err, hub.ErrDeleted):
		return wire.CodeDeleted
	case errors.Is(err, change.ErrLimit):
		return wire.CodeLimit
	case errors.Is(err, protocol.ErrMalformed):
		return wire.CodeProtocol
	}
	return wire.CodeInvalid
}

// disconnect closes the connection of a peer that would not read a refusal.
func (c *conn) disconnect(cause string) {
	if c.ctx.Err() == nil {
		c.refusals.WithLabelValues(cause).Inc()
		c.config.Logger.Info("disconnected a peer", zap.String("cause", cause), zap.String("remote", c.remote))
	}
	c.closeNow()
}

// closeNow closes the socket at once, which ends the reader and the writer.
func (c *conn) closeNow() {
	c.cancel()
	c.out.cork.close()
}
