// Package backup copies a store to one file and back, whichever its engine.
//
// The file is the line "synapse backup 1", then frames. A frame is a kind byte,
// a length as a uvarint, and that many bytes:
//
//	C  the catalog, the redactions and people's lists of rooms, in JSON; once, first
//	D  a document's id
//	R  a batch of that document, as store.Pack makes it
//	E  the SHA-256 of everything before these 32 bytes; once, last
//	F  in place of E: why the backup failed, in words
//
// Snapshots and the agents' progress are left out: the server makes them again.
package backup

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/roomlist"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	format    = 1
	firstLine = "synapse backup %d\n"

	kindCatalog  = 'C'
	kindDocument = 'D'
	kindBatch    = 'R'
	kindEnd      = 'E'
	kindFailure  = 'F'

	bufferSize = 64 << 10
)

// contents is all that a backup holds beside the documents.
type contents struct {
	catalog.Contents
	Redactions redaction.Known `json:"redactions,omitempty"`
	RoomLists  roomlist.All    `json:"roomLists,omitempty"`
}

func readContents(ctx context.Context, s store.Store) (c contents, err error) {
	if c.Contents, err = catalog.ReadContents(ctx, s); err != nil {
		return c, err
	}
	if c.Redactions, err = redaction.ReadKnown(ctx, s); err != nil {
		return c, err
	}
	c.RoomLists, err = roomlist.ReadAll(ctx, s)
	return c, err
}

// Write copies s to w while s stays in use. The copy holds every change that was
// acknowledged before the call. If it fails, what it wrote does not verify. It
// checks every change, and fails if a document has damage that was not accepted.
func Write(ctx context.Context, s store.Store, w io.Writer) error {
	s = redaction.NewStore(s)
	sum := sha256.New()
	out := frameWriter{bufio.NewWriterSize(io.MultiWriter(w, sum), bufferSize)}
	fmt.Fprintf(out, firstLine, format)
	contents, err := readContents(ctx, s)
	if err != nil {
		return fmt.Errorf("read the list of rooms: %w", err)
	}
	encoded, err := json.Marshal(contents)
	if err != nil {
		return err
	}
	if err := out.frame(kindCatalog, encoded); err != nil {
		return err
	}
	docs, err := s.Docs(ctx)
	if err != nil {
		return fmt.Errorf("list the documents: %w", err)
	}

	var damaged []integrity.Damaged
	for _, doc := range docs {
		// A room that the catalog lacked was begun after this call.
		if _, listed := contents.Rooms[string(doc)]; contents.Deleted(doc) || doc.IsRoom() && !listed {
			continue
		}
		damage, err := out.document(ctx, s, doc)
		if errors.Is(err, redaction.ErrRewritten) {
			return out.fail(w, fmt.Errorf("%w: make the backup again", err))
		} else if err != nil {
			return err
		}
		if damage.Found() {
			damaged = append(damaged, integrity.Damaged{Doc: doc, Damage: damage})
			_ = integrity.Report(ctx, s, doc) // The error below names the document anyway.
		}
	}
	if damaged != nil {
		return out.fail(w, damageError(damaged))
	}
	out.head(kindEnd, sha256.Size)
	if err := out.Flush(); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

// damageError names the first few of the documents.
func damageError(damaged []integrity.Damaged) error {
	const mostNamed = 20
	var names []string
	for _, doc := range damaged[:min(len(damaged), mostNamed)] {
		names = append(names, doc.String())
	}
	if more := len(damaged) - mostNamed; more > 0 {
		names = append(names, fmt.Sprint("and ", more, " more"))
	}
	return fmt.Errorf("%w: %s", store.ErrDamaged, strings.Join(names, "; "))
}

// frameWriter keeps its first error, so a later call reports it.
type frameWriter struct{ *bufio.Writer }

func (out frameWriter) head(kind byte, size int) {
	_, _ = out.Write(binary.AppendUvarint(append(out.AvailableBuffer(), kind), uint64(size)))
}

func (out frameWriter) frame(kind byte, payload []byte) error {
	out.head(kind, len(payload))
	_, err := out.Write(payload)
	return err
}

// document writes a document's usable changes, each once and in causal order.
func (out frameWriter) document(ctx context.Context, s store.Store, doc docid.ID) (integrity.Damage, error) {
	if err := out.frame(kindDocument, []byte(doc)); err != nil {
		return integrity.Damage{}, err
	}
	var packed []byte
	damage, err := integrity.Unaccepted(ctx, s, doc, func(c integrity.Stored) (err error) {
		if packed = store.Pack(packed, [][]byte{c.Raw}); len(packed) >= batchSize {
			err, packed = out.frame(kindBatch, packed), packed[:0]
		}
		return err
	})
	if err == nil && len(packed) > 0 {
		err = out.frame(kindBatch, packed)
	}
	return damage, err
}

// fail ends the file with the cause of its failure, which it returns.
func (out frameWriter) fail(w io.Writer, cause error) error {
	_ = out.frame(kindFailure, []byte(cause.Error()))
	_ = out.Flush()
	// A server breaks off the download next, and the cause must leave before that.
	if response, ok := w.(http.Flusher); ok {
		response.Flush()
	}
	return cause
}
