// Package webhook announces what happens in listed rooms to the URLs that the operator gave.
//
// A room's events are a function of its view. For each receiver and room, one stored row
// says which events are known and which wait to be sent. Every write to a row is
// conditional, so any node of a cluster may queue or send, and only one does.
package webhook

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/decisionlog"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	// keyPrefix carries the version of the stored form. A release that changes it loses
	// only what is waiting: a room without a row is taken as it stands.
	keyPrefix      = "webhook1."
	defaultTimeout = 15 * time.Second
	tickEvery      = 100 * time.Millisecond
	// A running server notes every aliveEvery that its receivers are turned on.
	aliveEvery = time.Hour

	secretPrefix                 = "whsec_"
	minSecretSize, maxSecretSize = 24, 64
)

// Config is what an [Announcer] needs.
type Config struct {
	URLs   []string
	Secret string
	// Address is the server's, for links.
	Address string
	// Timeout is how long a receiver may take to answer. Zero means 15 seconds.
	Timeout time.Duration
	Store   store.Store
	Catalog *catalog.Catalog
	Logger  *zap.Logger
	Metrics prometheus.Registerer
}

// Announcer is safe for concurrent use. With no URLs it does nothing.
type Announcer struct {
	config    Config
	signer    *standardwebhooks.Webhook
	receivers []*receiver
	outcomes  *prometheus.CounterVec
	rooms     *decisionlog.Log
	ctx       context.Context
	stop      context.CancelFunc
	workers   sync.WaitGroup

	mu sync.Mutex
	// due says when each room's next due date passes.
	due map[docid.ID]time.Time
}

// receiver is one URL.
type receiver struct {
	announcer *Announcer
	store     store.Store
	logger    *zap.Logger
	// name stands for the URL in the store, since the URL may be a secret.
	url, name string
	// since is when it was turned on, in Unix milliseconds.
	since int64

	mu sync.Mutex
	// schedule says when each room's next delivery is due, as of its row's revision.
	schedule  map[docid.ID]int64
	revisions map[docid.ID]uint64
	sending   map[docid.ID]bool
}

func (r *receiver) rowPrefix() string { return keyPrefix + r.name + "." }

// SecretFor is the secret of a server whose operator has chosen none. It does not give the key away.
func SecretFor(serverKey string) string {
	mac := hmac.New(sha256.New, []byte(serverKey))
	mac.Write([]byte("synapse webhook secret"))
	return secretPrefix + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func newSigner(secret string) (*standardwebhooks.Webhook, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	if err != nil || len(key) < minSecretSize || len(key) > maxSecretSize {
		return nil, fmt.Errorf("the webhook secret must be %s and then %d to %d random bytes in base64, as `openssl rand -base64 32` gives", secretPrefix, minSecretSize, maxSecretSize)
	}
	return standardwebhooks.NewWebhookRaw(key)
}

// New reads the stored queues. It sends nothing before Start.
func New(ctx context.Context, config Config) (_ *Announcer, err error) {
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	a := &Announcer{config: config, due: map[docid.ID]time.Time{}}
	if a.signer, err = newSigner(config.Secret); err != nil {
		return nil, err
	}
	a.outcomes = promauto.With(config.Metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "synapse_webhooks_total", Help: "Attempts to send a webhook: delivered, failed (it is sent again) or dropped.",
	}, []string{"outcome"})
	a.ctx, a.stop = context.WithCancel(ctx)
	for _, address := range slices.Compact(slices.Sorted(slices.Values(config.URLs))) {
		r, err := a.newReceiver(address)
		if err != nil {
			a.stop()
			return nil, err
		}
		a.receivers = append(a.receivers, r)
		config.Catalog.OnChange(func(id string) {
			if _, err := config.Catalog.Room(a.ctx, docid.ID(id)); errors.Is(err, catalog.ErrDeleted) {
				r.forget(a.ctx, docid.ID(id))
			}
		})
	}
	return a, nil
}

func (a *Announcer) newReceiver(address string) (*receiver, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("a webhook's URL must read like https://hooks.example.com/path")
	}
	sum := sha256.Sum256([]byte(address))
	r := &receiver{
		announcer: a, store: a.config.Store, logger: a.config.Logger.With(zap.String("receiver", parsed.Host)),
		url: address, name: hex.EncodeToString(sum[:8]),
		schedule: map[docid.ID]int64{}, revisions: map[docid.ID]uint64{}, sending: map[docid.ID]bool{},
	}
	if r.since, err = r.noteTurnedOn(a.ctx); err == nil {
		err = r.store.Watch(a.ctx, r.rowPrefix(), r.noteRow)
	}
	var rows []store.Value
	if err == nil {
		rows, err = r.store.List(a.ctx, r.rowPrefix())
	}
	if err != nil {
		return nil, fmt.Errorf("read the queue of webhooks: %w", err)
	}
	for _, value := range rows {
		r.noteRow(value)
	}
	return r, nil
}

// turnedOn is the stored state of a receiver, in Unix milliseconds.
type turnedOn struct {
	Since    int64 `json:"since"`
	LastSeen int64 `json:"lastSeen"`
}

// noteTurnedOn returns when the receiver was turned on. One that was off for longer than
// a delivery is tried counts as new, so that it is not sent all that it has missed.
func (r *receiver) noteTurnedOn(ctx context.Context) (since int64, err error) {
	err = updateValue(ctx, r.store, keyPrefix+"on."+r.name, func(stored *turnedOn) bool {
		now := time.Now()
		if r.since == 0 && now.Sub(time.UnixMilli(stored.LastSeen)) > giveUpAfter {
			stored.Since = now.UnixMilli()
		}
		since, stored.LastSeen = stored.Since, now.UnixMilli()
		return true
	})
	return since, err
}

// Start begins to send. The log gives the rooms from which the bodies are made.
func (a *Announcer) Start(rooms *decisionlog.Log) {
	if a.rooms = rooms; len(a.receivers) > 0 {
		a.workers.Go(a.run)
	}
}

// Close breaks off the attempts under way, which stay in the queue.
func (a *Announcer) Close() {
	a.stop()
	a.workers.Wait()
}

func (a *Announcer) run() {
	ticks, alive := time.NewTicker(tickEvery), time.NewTicker(aliveEvery)
	defer ticks.Stop()
	defer alive.Stop()
	for {
		select {
		case <-ticks.C:
			a.readOverdueRooms()
			for _, r := range a.receivers {
				for _, room := range r.dueRooms() {
					a.workers.Go(func() { r.deliverDue(a.ctx, room) })
				}
			}
		case <-alive.C:
			for _, r := range a.receivers {
				_, _ = r.noteTurnedOn(a.ctx) // Many more tries come before it matters.
			}
		case <-a.ctx.Done():
			return
		}
	}
}

// setDue takes the zero time for a room that has no due date ahead.
func (a *Announcer) setDue(room docid.ID, at time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.due[room] = at; at.IsZero() {
		delete(a.due, room)
	}
}

func (a *Announcer) readOverdueRooms() {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	for room, at := range a.due {
		if at.Before(now) {
			delete(a.due, room)
			a.rooms.ReadAgain(room)
		}
	}
}
