package natsstore

import (
	"context"
	"encoding/binary"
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
	// batchesHeader counts a message's batches.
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

func (s *Store) visitBatches(ctx context.Context, k *secret, m message, visit func(store.Batch) error) error {
	body, err := s.readBody(ctx, k, m)
	if err != nil {
		return fmt.Errorf("read document %s: %w", k.doc, err)
	}
	batches, err := store.Unpack(nil, body)
	for i := 0; i < len(batches) && err == nil; i++ {
		r := store.Batch{Position: position(m.sequence, i)}
		if r.Changes, err = store.Unpack(nil, batches[i]); err == nil {
			err = visit(r)
		}
	}
	return err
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
	batches, err := strconv.Atoi(m.header.Get(batchesHeader))
	if err != nil {
		return 0, store.ErrDamaged
	}
	return position(m.sequence, batches-1), nil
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
