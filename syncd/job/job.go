// Package job does whole-document work in a child process: snapshots, exports
// and imports. The child's memory comes back when it ends, and a file that
// aborts automerge-go, or takes too long or too much, costs that one job.
package job

import (
	"bytes"
	"context"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
)

// FormatAutomerge is the export that holds the whole room, and that Import
// restores. The other formats are those of the record.
const FormatAutomerge = "automerge"

// Changes gives a document's changes to visit in causal order, as chunks, one
// or several at a time. The bytes need only last until visit returns.
type Changes func(visit func(chunks []byte) error) error

// ExportOptions choose a form of a room.
type ExportOptions struct {
	Format string
	// Transcript appends every message to a markdown record.
	Transcript bool
	// At gives the room as it was at these heads, in hex. Empty means now.
	At []string
}

// File is an export.
type File struct {
	Name, ContentType string
	Data              []byte
}

// ImportOptions say what a file may not. All are optional.
type ImportOptions struct {
	// Name is the file's name.
	Name, Title, Language string
	// Channel and Dates settle a [api.CodeChoose].
	Channel, Dates string
}

// Room is an imported room. Its changes are in causal order, and unchecked.
type Room struct {
	// ID is the id that a saved room had, and a new one for a transcript.
	ID              docid.ID
	Title, Language string
	Changes         [][]byte
}

// Snapshot returns the compact file of any document, once that has been loaded
// again and found to have the heads of the changes.
func (r Runner) Snapshot(ctx context.Context, changes Changes) ([]byte, error) {
	result, err := r.run(ctx, request{Kind: snapshotChanges}, changes)
	return result.File.Data, err
}

// Export renders a room from changes that have been checked.
func (r Runner) Export(ctx context.Context, changes Changes, options ExportOptions) (File, error) {
	result, err := r.run(ctx, request{Kind: exportChanges, Export: options}, changes)
	return result.File, err
}

// ExportSaved renders a room from a saved file, which may be anything.
func (r Runner) ExportSaved(ctx context.Context, file []byte, options ExportOptions) (File, error) {
	result, err := r.run(ctx, request{Kind: exportFile, Export: options}, whole(file))
	return result.File, err
}

// Import makes a room of a transcript or a saved room.
func (r Runner) Import(ctx context.Context, file []byte, options ImportOptions) (Room, error) {
	result, err := r.run(ctx, request{Kind: importFile, Import: options}, whole(file))
	return result.Room, err
}

func whole(file []byte) Changes {
	return func(visit func([]byte) error) error { return visit(file) }
}

// IsSaved tells an Automerge file, even a damaged one, from a transcript.
func IsSaved(file []byte) bool { return bytes.HasPrefix(file, []byte("\x85\x6f\x4a\x83")) }

func parseChanges(chunks []byte) ([]*change.Change, error) {
	parts, err := change.Split(chunks)
	if err != nil {
		return nil, err
	}
	changes := make([]*change.Change, len(parts))
	for i, part := range parts {
		if changes[i], err = change.Parse(part); err != nil {
			return nil, err
		}
	}
	return changes, nil
}
