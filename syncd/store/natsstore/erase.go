package natsstore

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// Erase marks the document as erased, for every node, and scrubs it.
func (s *Store) Erase(ctx context.Context, doc docid.ID) error { return s.erase(ctx, doc, "") }

// EraseLog is Erase, but it leaves the label.
func (s *Store) EraseLog(ctx context.Context, doc docid.ID) error {
	return s.erase(ctx, doc, labelStays)
}

// labelStays is the data of an erasure's mark that leaves the label. Other marks are empty.
const labelStays = "log"

func (s *Store) erase(ctx context.Context, doc docid.ID, mark string) error {
	_, err := s.values.publish(ctx, newMsg(valueSubjects+erasedPrefix+string(doc), []byte(mark)))
	if err == nil {
		err = s.scrub(ctx, doc, mark)
	}
	if err != nil {
		return fmt.Errorf("erase document %s: %w", doc, err)
	}
	return nil
}

// scrub purges the document's messages, then has NATS overwrite its secret and label.
func (s *Store) scrub(ctx context.Context, doc docid.ID, mark string) error {
	if err := s.logs.purge(ctx, jetstream.WithPurgeSubject(docSubject(doc, ">"))); err != nil {
		return err
	}
	err := s.wipe(ctx, secretPrefix+string(doc))
	if mark == labelStays {
		return err
	}
	return errors.Join(err, s.wipe(ctx, store.LabelKey(doc)))
}

// wipe has NATS overwrite a value in its files. It looks the value up again for each
// try, since other nodes wipe the same one.
func (s *Store) wipe(ctx context.Context, key string) error {
	return s.retry(ctx, func(ctx context.Context) error {
		m, err := s.values.last(ctx, valueSubjects+key)
		if err != nil || m.sequence == 0 {
			return err
		}
		if err := s.values.handle.SecureDeleteMsg(ctx, m.sequence); err != nil {
			return fmt.Errorf("wipe %s: %s", key, err.Error()) // It is not wrapped, so that every refusal is tried again.
		}
		return nil
	})
}

// onErased runs on every node when a document is marked as erased. A batch of this
// node's may have reached the stream after the purge, so the node scrubs the
// document again once it has no batch under way.
func (s *Store) onErased(doc docid.ID, mark string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return
	}
	s.writers.Go(func() {
		for _, l := range s.openLogs() {
			if l.doc == doc {
				l.end(store.ErrErased)
				l.writer.Wait()
			}
		}
		if err := s.scrub(s.ctx, doc, mark); err != nil {
			s.logger.Warn("could not scrub an erased document again", zap.String("document", string(doc)), zap.Error(err))
		}
	})
}

func (s *Store) checkNotErased(ctx context.Context, doc docid.ID) error {
	mark, err := s.values.last(ctx, valueSubjects+erasedPrefix+string(doc))
	if mark.sequence != 0 {
		return store.ErrErased
	}
	return err
}
