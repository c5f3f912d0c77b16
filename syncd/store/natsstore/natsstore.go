// Package natsstore is a cluster's storage engine, on NATS JetStream.
//
// One stream holds every document's log, and one key-value bucket holds the
// values. JetStream republishes on core NATS each message that it has stored. A
// node subscribes for the documents that it has open, and reads from the stream
// whatever it missed. So it keeps no state in NATS, not even a consumer, and can
// be thrown away.
package natsstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"
	"golang.org/x/mod/semver"

	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/internal/audience"
)

// Options are the engine's settings. A user and password, or a token, go in the URL.
type Options struct {
	// Credentials is the path of a .creds file.
	Credentials string
	// CA is the path of the certificates that vouch for NATS, if the system's don't.
	CA string
	// Cert and Key are the paths of a client certificate and its key.
	Cert, Key string
	// Replicas is how many NATS servers hold the data, if this node is the first.
	// Zero means three in a NATS cluster, and one on a lone server.
	Replicas int
	// Patience is how long NATS may be away before calls fail and logs are lost.
	// Zero means DefaultPatience.
	Patience time.Duration
	Logger   *zap.Logger
}

// DefaultPatience outlasts the election of a stream's leader, which takes up to 9 s.
const DefaultPatience = 15 * time.Second

// oldestServer is the first whose direct reads return many messages.
const oldestServer = "v2.11.0"

// Store implements store.Store.
type Store struct {
	conn         *nats.Conn
	js           jetstream.JetStream
	logs, values stream
	patience     time.Duration
	logger       *zap.Logger

	// outage is nil while JetStream answers.
	outage atomic.Pointer[outage]
	// dropped is set when a subscription has overflowed.
	dropped atomic.Bool

	valueCursor *cursor
	watchers    audience.Audience[store.Value]
	listeners   audience.Audience[[]byte]

	mu sync.Mutex
	// open holds the logs that are followed or still have batches to store.
	open    map[*log]struct{}
	closing bool

	// ctx ends when the store has closed.
	ctx        context.Context
	stop       context.CancelCauseFunc
	writers    sync.WaitGroup // Close lets these finish.
	background sync.WaitGroup // Close stops these.
}

var _ store.Store = (*Store)(nil)

// Open connects to NATS at urls, separated by commas, and makes the stream and the
// bucket if there are none. ctx bounds only the opening.
func Open(ctx context.Context, urls string, o Options) (_ *Store, err error) {
	s := &Store{patience: cmp.Or(o.Patience, DefaultPatience), logger: cmp.Or(o.Logger, zap.NewNop()), open: map[*log]struct{}{}}
	s.logs, s.values = stream{s: s, name: logStream}, stream{s: s, name: valueStream}
	if s.conn, err = nats.Connect(urls, s.connectOptions(o)...); err != nil {
		if _, malformed := errors.AsType[*url.Error](err); malformed {
			// That error would repeat the URL, password and all.
			return nil, errors.New("--nats must read like nats://USER:PASSWORD@HOST:4222, with any special characters percent-encoded")
		}
		return nil, fmt.Errorf("cannot connect to NATS (check --nats, and the --nats-* flags for credentials and TLS): %w", err)
	}
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	if err := s.start(ctx, o.Replicas); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) connectOptions(o Options) []nats.Option {
	options := []nats.Option{
		nats.Name("synapse"),
		nats.NoEcho(),
		nats.Timeout(attemptTimeout),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(250 * time.Millisecond),
		nats.IgnoreAuthErrorAbort(),
		// Nothing waits in the client, to be sent after it was reported as failed.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(2 * time.Second),
		nats.MaxPingsOutstanding(3),
		nats.FlusherTimeout(2 * attemptTimeout),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrSlowConsumer) {
				s.dropped.Store(true)
			} else {
				s.logger.Warn("NATS reported an error", zap.Error(err))
			}
		}),
	}
	if o.Credentials != "" {
		options = append(options, nats.UserCredentials(o.Credentials))
	}
	if o.CA != "" {
		options = append(options, nats.RootCAs(o.CA))
	}
	if o.Cert != "" || o.Key != "" {
		options = append(options, nats.ClientCert(o.Cert, o.Key))
	}
	return options
}

func (s *Store) start(ctx context.Context, replicas int) (err error) {
	if version := s.conn.ConnectedServerVersion(); semver.Compare("v"+version, oldestServer) < 0 {
		return fmt.Errorf("nats-server %s is too old: upgrade it to %s or later", version, oldestServer)
	}
	if s.js, err = jetstream.New(s.conn); err != nil {
		return err
	}
	if replicas == 0 && s.conn.ConnectedClusterName() != "" {
		replicas = 3
	}
	if err := s.prepare(ctx, max(replicas, 1)); err != nil {
		return err
	}
	if err := s.followValues(ctx); err != nil {
		return err
	}
	s.background.Go(s.watchHealth)
	return nil
}

// Close stores what is queued, if NATS answers in time, and disconnects.
func (s *Store) Close() error {
	s.mu.Lock()
	s.closing = true
	s.mu.Unlock()
	s.writers.Wait()
	s.stop(store.ErrClosed)
	s.background.Wait()
	s.conn.Close()
	return nil
}

// openLogs lists the open logs.
func (s *Store) openLogs() []*log {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.open))
}
