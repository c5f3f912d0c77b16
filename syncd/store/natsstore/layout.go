package natsstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// format is the version of this layout, kept in the metadata of both streams.
//
//	synapse.doc.DOC.log               a body: up to 256 packed batches, packed
//	synapse.doc.DOC.log-piece.ID      a piece of a large body
//	synapse.doc.DOC.snapshot          a body: the snapshot
//	synapse.doc.DOC.snapshot-piece.ID
//	$KV.synapse.KEY                   a value
//	$KV.synapse.secret.DOC            the AES-GCM key of the document's bodies
//	$KV.synapse.erased.DOC            the document was erased; "log" if its label stays
//
// These are not stored:
//
//	synapse.live.DOC.log, synapse.value.KEY   what JetStream has just stored
//	synapse.live.DOC.broadcast, synapse.topic.TOPIC
const format = 1

const (
	logStream   = "SYNAPSE"
	bucket      = "synapse"
	valueStream = "KV_" + bucket

	docSubjects       = "synapse.doc."
	liveSubjects      = "synapse.live."
	valueSubjects     = "$KV." + bucket + "."
	liveValueSubjects = "synapse.value."
	topicSubjects     = "synapse.topic."
	erasedPrefix      = "erased."
	secretPrefix      = "secret."

	partLog       = "log"
	partSnapshot  = "snapshot"
	partBroadcast = "broadcast"

	formatField = "synapse.format"
	// idField tells a stream from one made later under the same name.
	idField = "synapse.id"
)

func docSubject(doc docid.ID, part string) string  { return docSubjects + string(doc) + "." + part }
func liveSubject(doc docid.ID, part string) string { return liveSubjects + string(doc) + "." + part }

// prepare finds or makes the two streams. It changes none that exists, so
// operators may tune them.
func (s *Store) prepare(ctx context.Context, replicas int) error {
	metadata := map[string]string{formatField: strconv.Itoa(format), idField: rand.Text()}
	remembered := max(2*s.patience, time.Minute) // NATS remembers message ids for longer than any retry.
	err := s.logs.prepare(ctx, func(ctx context.Context) error {
		_, err := s.js.CreateStream(ctx, jetstream.StreamConfig{
			Name:        logStream,
			Description: "Synapse: the changes of every document",
			Subjects:    []string{docSubjects + ">"},
			Replicas:    replicas,
			// A limit that an operator adds must refuse new changes, not drop old ones.
			Discard:     jetstream.DiscardNew,
			Duplicates:  remembered,
			AllowDirect: true,
			AllowRollup: true,
			RePublish:   &jetstream.RePublish{Source: docSubject("*", partLog), Destination: liveSubject("{{wildcard(1)}}", partLog)},
			Metadata:    metadata,
		})
		return err
	})
	if err != nil {
		return err
	}
	return s.values.prepare(ctx, func(ctx context.Context) error {
		// This is the stream that CreateKeyValue makes, except that a value can be wiped.
		_, err := s.js.CreateStream(ctx, jetstream.StreamConfig{
			Name:              valueStream,
			Subjects:          []string{valueSubjects + ">"},
			MaxMsgsPerSubject: 1,
			Discard:           jetstream.DiscardNew,
			Duplicates:        remembered,
			AllowDirect:       true,
			AllowRollup:       true,
			Description:       "Synapse: rooms, tokens and deletions",
			Replicas:          replicas,
			RePublish:         &jetstream.RePublish{Source: valueSubjects + ">", Destination: liveValueSubjects + ">"},
			Metadata:          metadata,
		})
		return err
	})
}

func (st *stream) prepare(ctx context.Context, create func(context.Context) error) error {
	err := st.s.retry(ctx, func(ctx context.Context) (err error) {
		st.handle, err = st.s.js.Stream(ctx, st.name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			// Another node may be making it too. Either way, it is looked up again.
			if err = create(ctx); err == nil {
				st.handle, err = st.s.js.Stream(ctx, st.name)
			}
		}
		return err
	})
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return fmt.Errorf("JetStream does not answer: enable it on the NATS servers, for this account too: %w", err)
	}
	if err != nil {
		return fmt.Errorf("cannot open the NATS stream %s (a majority of the NATS servers must be up, and as many as --nats-replicas to make it): %w", st.name, err)
	}
	metadata := st.handle.CachedInfo().Config.Metadata
	found, err := strconv.Atoi(metadata[formatField])
	if err != nil {
		return fmt.Errorf("the NATS stream %s was not made by synapse: give synapse a NATS account of its own", st.name)
	}
	st.id = metadata[idField]
	return store.CheckFormat("the NATS stream "+st.name, found, format)
}
