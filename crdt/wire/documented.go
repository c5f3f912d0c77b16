package wire

import (
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/crdt/docid"
)

// DocumentID names a document. The example of package peer leads programs to this name.
type DocumentID = docid.ID

// ParseLink is [invite.ParseLink], under the name that the example of package peer shows.
func ParseLink(text string) (invite.Link, error) { return invite.ParseLink(text) }
