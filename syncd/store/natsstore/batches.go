package natsstore

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// A batch's position is its message's sequence, then its place in the message.
const (
	batchesPerMessage = 256
	batchOverhead     = binary.MaxVarintLen32
	// batchesHeader counts a message's batches. Its name is part of the stored format.
	batchesHeader = "Synapse-Records"
)

func position(sequence uint64, index int) store.Position {
	return store.Position(sequence*batchesPerMessage + uint64(index))
}

func packBatches(batches [][][]byte) []byte {
	packed := make([][]byte, len(batches))
	for i, changes := range batches {
		packed[i] = store.Pack(make([]byte, 0, store.PackedSize(changes)), changes)
	}
	return store.Pack(make([]byte, 0, store.PackedSize(packed)), packed)
}

// visitBatches visits the batches of one message. If the message cannot be
// decrypted or lacks a piece, it visits one damaged batch instead.
func (s *Store) visitBatches(ctx context.Context, k *secret, m message, visit func(store.Batch) error) error {
	var batches [][]byte
	body, err := s.readBody(ctx, k, m)
	if err == nil {
		batches, err = store.Unpack(nil, body)
	}
	if errors.Is(err, store.ErrDamaged) {
		// An erasure that is under way also takes away pieces and keys.
		if err = s.checkNotErased(ctx, k.doc); err == nil {
			return visit(store.Batch{Position: position(m.sequence, 0), Damaged: true})
		}
	}
	if err != nil {
		return fmt.Errorf("read document %s: %w", k.doc, err)
	}
	for i, packed := range batches {
		if err := visit(store.UnpackBatch(position(m.sequence, i), packed)); err != nil {
			return err
		}
	}
	return nil
}

// Read visits the batches at positions from to last.
func (s *Store) Read(ctx context.Context, doc docid.ID, from, last store.Position, visit func(store.Batch) error) error {
	subject := docSubject(doc, partLog)
	end, err := s.logs.last(ctx, subject)
	if err != nil {
		return err
	}
	k := &secret{s: s, doc: doc}
	upTo := min(end.sequence, uint64(last)/batchesPerMessage)
	_, err = s.logs.read(ctx, span{filter: subject, from: uint64(from) / batchesPerMessage, last: upTo, known: upTo}, func(m message) error {
		return s.visitBatches(ctx, k, m, func(r store.Batch) error {
			if r.Position < from || r.Position > last {
				return nil
			}
			return visit(r)
		})
	})
	return err
}

// End is the position of the log's last batch, or zero.
func (s *Store) End(ctx context.Context, doc docid.ID) (store.Position, error) {
	m, err := s.logs.last(ctx, docSubject(doc, partLog))
	if err != nil || m.sequence == 0 {
		return 0, err
	}
	batches, _ := strconv.Atoi(m.header.Get(batchesHeader)) // A damaged message counts as one batch.
	return position(m.sequence, max(batches, 1)-1), nil
}

// Docs lists the documents that have a batch.
func (s *Store) Docs(ctx context.Context) (docs []docid.ID, err error) {
	err = s.retry(ctx, func(ctx context.Context) error {
		info, err := s.logs.handle.Info(ctx, jetstream.WithSubjectFilter(docSubject("*", partLog)))
		if err != nil {
			return err
		}
		if info.Cluster != nil && info.Cluster.Leader == "" {
			return errBehind
		}
		for subject := range info.State.Subjects {
			doc, _, _ := strings.Cut(strings.TrimPrefix(subject, docSubjects), ".")
			docs = append(docs, docid.ID(doc))
		}
		return nil
	})
	return docs, err
}
