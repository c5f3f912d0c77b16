// Package job does whole-document work in a child process: snapshots, exports
// and imports. The child's memory comes back when it ends, and a file that
// aborts automerge-go, or takes too long or too much, costs that one job.
package job

import (
	"context"

	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/transcript"
)

// Changes gives a document's changes to visit in causal order, as chunks, one
// or several at a time. The bytes need only last until visit returns.
type Changes func(visit func(chunks []byte) error) error

// Snapshot returns the compact file of any document, once that has been loaded
// again and found to have the heads of the changes.
func (r Runner) Snapshot(ctx context.Context, changes Changes) ([]byte, error) {
	result, err := r.run(ctx, request{Kind: snapshotChanges}, changes)
	return result.File.Data, err
}

// Export renders a room from changes that have been checked.
func (r Runner) Export(ctx context.Context, changes Changes, options roomfile.ExportOptions) (roomfile.File, error) {
	result, err := r.run(ctx, request{Kind: exportChanges, Export: options}, changes)
	return result.File, err
}

// ExportSaved renders a room from a saved file, which may be anything.
func (r Runner) ExportSaved(ctx context.Context, file []byte, options roomfile.ExportOptions) (roomfile.File, error) {
	result, err := r.run(ctx, request{Kind: exportFile, Export: options}, whole(file))
	return result.File, err
}

// Import makes a room of a transcript or a saved room.
func (r Runner) Import(ctx context.Context, file []byte, options transcript.Options) (roomfile.Room, error) {
	result, err := r.run(ctx, request{Kind: importFile, Import: options}, whole(file))
	return result.Room, err
}

// Verify checks a saved room, which may be anything.
func (r Runner) Verify(ctx context.Context, file []byte) (roomfile.Report, error) {
	result, err := r.run(ctx, request{Kind: verifyFile}, whole(file))
	return result.Report, err
}

func whole(file []byte) Changes {
	return func(visit func([]byte) error) error { return visit(file) }
}
