// Package backup copies a store to one file and back, whichever its engine.
//
// The file is the line "synapse backup 1", then frames. A frame is a kind byte,
// a length as a uvarint, and that many bytes:
//
//	C  the catalog, in JSON; once, first
//	D  a document's id
//	R  a batch of that document, as store.Pack makes it
//	E  the SHA-256 of everything before these 32 bytes; once, last
//
// Snapshots and the agents' progress are left out: the server makes them again.
package backup

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	format    = 1
	firstLine = "synapse backup %d\n"

	kindCatalog  = 'C'
	kindDocument = 'D'
	kindBatch    = 'R'
	kindEnd      = 'E'

	bufferSize = 64 << 10
)

// Write copies s to w while s stays in use. The copy holds every change that was
// acknowledged before the call. If it fails, what it wrote does not verify.
func Write(ctx context.Context, s store.Store, w io.Writer) error {
	contents, err := catalog.ReadContents(ctx, s)
	if err != nil {
		return fmt.Errorf("read the list of rooms: %w", err)
	}
	encoded, err := json.Marshal(contents)
	if err != nil {
		return err
	}
	docs, err := s.Docs(ctx)
	if err != nil {
		return fmt.Errorf("list the documents: %w", err)
	}

	sum := sha256.New()
	// A bufio.Writer keeps its first error, so a later call reports it.
	out := bufio.NewWriterSize(io.MultiWriter(w, sum), bufferSize)
	head := func(kind byte, size int) {
		_, _ = out.Write(binary.AppendUvarint(append(out.AvailableBuffer(), kind), uint64(size)))
	}
	frame := func(kind byte, payload []byte) error {
		head(kind, len(payload))
		_, err := out.Write(payload)
		return err
	}
	fmt.Fprintf(out, firstLine, format)
	if err := frame(kindCatalog, encoded); err != nil {
		return err
	}
	var packed []byte
	for _, doc := range docs {
		if contents.Deleted(doc) {
			continue
		}
		if err := frame(kindDocument, []byte(doc)); err != nil {
			return err
		}
		err := s.Read(ctx, doc, 1, math.MaxUint64, func(r store.Batch) error {
			packed = store.Pack(packed[:0], r.Changes)
			return frame(kindBatch, packed)
		})
		if err != nil {
			return err
		}
	}
	head(kindEnd, sha256.Size)
	if err := out.Flush(); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}
