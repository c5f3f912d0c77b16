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

// A record's position is its message's sequence, then its place in the message.
const (
	recordsPerMessage = 256
	recordOverhead    = binary.MaxVarintLen32
	// recordsHeader counts a message's records.
	recordsHeader = "Synapse-Records"
)

func position(sequence uint64, index int) store.Position {
	return store.Position(sequence*recordsPerMessage + uint64(index))
}

func packRecords(records [][][]byte) []byte {
	packed := make([][]byte, len(records))
	for i, changes := range records {
		packed[i] = store.Pack(make([]byte, 0, store.PackedSize(changes)), changes)
	}
	return store.Pack(make([]byte, 0, store.PackedSize(packed)), packed)
}

func (s *Store) visitRecords(ctx context.Context, k *secret, m message, visit func(store.Batch) error) error {
	body, err := s.readBody(ctx, k, m)
	if err != nil {
		return fmt.Errorf("read document %s: %w", k.doc, err)
	}
	records, err := store.Unpack(nil, body)
	for i := 0; i < len(records) && err == nil; i++ {
		r := store.Batch{Position: position(m.sequence, i)}
		if r.Changes, err = store.Unpack(nil, records[i]); err == nil {
			err = visit(r)
		}
	}
	return err
}

// Read visits the records at positions from to last.
func (s *Store) Read(ctx context.Context, doc docid.ID, from, last store.Position, visit func(store.Batch) error) error {
	subject := docSubject(doc, partLog)
	end, err := s.logs.last(ctx, subject)
	if err != nil {
		return err
	}
	k := &secret{s: s, doc: doc}
	upTo := min(end.sequence, uint64(last)/recordsPerMessage)
	_, err = s.logs.read(ctx, span{filter: subject, from: uint64(from) / recordsPerMessage, last: upTo, known: upTo}, func(m message) error {
		return s.visitRecords(ctx, k, m, func(r store.Batch) error {
			if r.Position < from || r.Position > last {
				return nil
			}
			return visit(r)
		})
	})
	return err
}

// End is the position of the log's last record, or zero.
func (s *Store) End(ctx context.Context, doc docid.ID) (store.Position, error) {
	m, err := s.logs.last(ctx, docSubject(doc, partLog))
	if err != nil || m.sequence == 0 {
		return 0, err
	}
	records, err := strconv.Atoi(m.header.Get(recordsHeader))
	if err != nil {
		return 0, store.ErrDamaged
	}
	return position(m.sequence, records-1), nil
}

// Docs lists the documents that have a record.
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
