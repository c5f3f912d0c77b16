package natsstore

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// Erase marks the document as erased, and purges it from the stream. NATS frees
// the bytes when it next compacts the files that held them.
func (s *Store) Erase(ctx context.Context, doc store.DocID) error {
	_, err := s.values.publish(ctx, newMsg(valueSubjects+erasedPrefix+string(doc), nil))
	if err == nil {
		err = errors.Join(s.purgeDoc(ctx, doc), s.Delete(ctx, store.LabelKey(doc)))
	}
	if err != nil {
		return fmt.Errorf("erase document %s: %w", doc, err)
	}
	return nil
}

func (s *Store) purgeDoc(ctx context.Context, doc store.DocID) error {
	return s.logs.purge(ctx, jetstream.WithPurgeSubject(docSubject(doc, ">")))
}

// erased runs on every node when a document is marked. A record of this node may
// have reached the stream after the purge, so it purges again once it has none
// under way.
func (s *Store) erased(doc store.DocID) {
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
		if err := s.purgeDoc(s.ctx, doc); err != nil {
			s.logger.Warn("could not purge an erased document again", zap.String("document", string(doc)), zap.Error(err))
		}
	})
}

func (s *Store) checkNotErased(ctx context.Context, doc store.DocID) error {
	mark, err := s.values.last(ctx, valueSubjects+erasedPrefix+string(doc))
	if mark.sequence != 0 {
		return store.ErrErased
	}
	return err
}
