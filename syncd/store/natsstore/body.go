package natsstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// A body is a run of batches, or a snapshot. It is encrypted and stored as one
// message's data. If it is too large for that, its pieces are stored first, and the
// message has piecesHeader and says in JSON where they are.
const piecesHeader = "Synapse-Pieces"

type pieces struct {
	Subject string `json:"subject"`
	First   uint64 `json:"first"`
	Last    uint64 `json:"last"`
	Size    int    `json:"size"`
}

func inPieces(m message) bool { return m.header.Get(piecesHeader) != "" }

var errPartMissing = fmt.Errorf("%w: a piece or the key of a body is missing", store.ErrDamaged)

// pieceSize is half of NATS's limit or less: the leader gives a last message in
// base64, and other documents' messages wait behind a piece.
func (s *Store) pieceSize() int { return int(min(s.conn.MaxPayload()/2, 256<<10)) }

// publishBody stores body as a part of the secret's document, with header.
func (s *Store) publishBody(ctx context.Context, k *secret, part string, header nats.Header, body []byte) (sequence uint64, err error) {
	if body, err = k.seal(ctx, body); err != nil {
		return 0, err
	}
	m := &nats.Msg{Subject: docSubject(k.doc, part), Header: header, Data: body}
	if size := s.pieceSize(); len(body) > size {
		p := pieces{Subject: docSubject(k.doc, part+"-piece."+rand.Text()), Size: len(body)}
		for piece := range slices.Chunk(body, size) {
			if p.Last, err = s.logs.publish(ctx, newMsg(p.Subject, piece)); err != nil {
				return 0, errors.Join(err, s.logs.purge(ctx, jetstream.WithPurgeSubject(p.Subject)))
			}
			if p.First == 0 {
				p.First = p.Last
			}
		}
		m.Header.Set(piecesHeader, "1")
		if m.Data, err = json.Marshal(p); err != nil {
			return 0, err
		}
	}
	return s.logs.publish(ctx, m)
}

func (s *Store) readBody(ctx context.Context, k *secret, m message) ([]byte, error) {
	if !inPieces(m) {
		return k.open(ctx, m.data)
	}
	var p pieces
	if err := json.Unmarshal(m.data, &p); err != nil {
		return nil, store.ErrDamaged
	}
	body := make([]byte, 0, p.Size)
	_, err := s.logs.read(ctx, span{filter: p.Subject, from: p.First, last: p.Last, known: p.Last}, func(piece message) error {
		body = append(body, piece.data...)
		return nil
	})
	if err != nil || len(body) != p.Size {
		return nil, cmp.Or(err, errPartMissing)
	}
	return k.open(ctx, body)
}

// PutSnapshot replaces the document's snapshot.
func (s *Store) PutSnapshot(ctx context.Context, doc docid.ID, snapshot []byte) error {
	old, err := s.logs.last(ctx, docSubject(doc, partSnapshot))
	if err != nil {
		return err
	}
	replacing := nats.Header{jetstream.MsgRollup: {jetstream.MsgRollupSubject}}
	if _, err := s.publishBody(ctx, &secret{s: s, doc: doc}, partSnapshot, replacing, snapshot); err != nil {
		return err
	}
	// This is checked afterwards, since the document may have been erased meanwhile.
	if err := s.checkNotErased(ctx, doc); errors.Is(err, store.ErrErased) {
		return errors.Join(err, s.scrub(ctx, doc, labelStays))
	} else if err != nil || old.sequence == 0 {
		return err
	}
	return s.logs.purge(ctx, jetstream.WithPurgeSubject(docSubject(doc, partSnapshot+"-piece.*")), jetstream.WithPurgeSequence(old.sequence))
}

// Snapshot returns the document's snapshot, or store.ErrNotFound.
func (s *Store) Snapshot(ctx context.Context, doc docid.ID) ([]byte, error) {
	m, err := s.logs.last(ctx, docSubject(doc, partSnapshot))
	if m.sequence == 0 {
		return nil, cmp.Or(err, store.ErrNotFound)
	}
	snapshot, err := s.readBody(ctx, &secret{s: s, doc: doc}, m)
	// Pieces go missing when another node replaces the snapshot meanwhile.
	if errors.Is(err, errPartMissing) {
		return nil, store.ErrNotFound
	}
	return snapshot, err
}
