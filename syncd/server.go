// Package syncd is the Synapse server: the HTTP API, and the wiring of sockets,
// open documents, the catalog and storage behind it.
package syncd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/decisionlog"
	"github.com/synapse-rooms/synapse/syncd/descriptors"
	"github.com/synapse-rooms/synapse/syncd/exportcache"
	"github.com/synapse-rooms/synapse/syncd/feed"
	"github.com/synapse-rooms/synapse/syncd/hub"
	"github.com/synapse-rooms/synapse/syncd/job"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/webhook"
)

const (
	defaultLinger = 15 * time.Second
	// drainTime is how long a stopping server waits for work under way.
	drainTime      = 10 * time.Second
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 32 << 10
)

// Config is what a [Server] needs. Zero limits mean the defaults.
type Config struct {
	Store store.Store
	// Key is the server key.
	Key string
	// Web serves the browser app, if there is one.
	Web http.Handler
	// JobCommand starts a child process that runs [job.Serve].
	JobCommand []string
	// PublicURL is the address for links. If empty, each request's own is used.
	PublicURL string
	// Origins are patterns of other sites whose pages may open a WebSocket.
	Origins []string
	// Webhooks are the URLs to which listed rooms are announced. WebhookSecret signs what is
	// sent there, and follows from the key if it is empty. WebhookAddress is the server's
	// address in their links, if there is no PublicURL.
	Webhooks                      []string
	WebhookSecret, WebhookAddress string
	Logger                        *zap.Logger

	SocketLimits   socket.Limits
	DocumentLimits check.Limits
	WebhookTimeout time.Duration
	// Linger is how long a document that nobody uses stays in memory.
	Linger time.Duration
}

// Server serves one store. Several may serve the same one.
type Server struct {
	config      Config
	catalog     *catalog.Catalog
	feed        *feed.Feed
	histories   *redaction.Store
	decisions   *decisionlog.Log
	webhooks    *webhook.Announcer
	hub         *hub.Hub
	sockets     *socket.Sockets
	exports     *exportcache.Cache
	jobs        job.Runner
	metrics     *prometheus.Registry
	callers     callers
	draining    atomic.Bool
	descriptors *descriptors.Guard
}

// New prepares a server. The caller closes it, and then the store.
func New(ctx context.Context, config Config) (*Server, error) {
	if config.Key == "" {
		return nil, errors.New("the server key is empty")
	}
	config.PublicURL = strings.TrimSuffix(config.PublicURL, "/")
	if u, err := url.Parse(config.PublicURL); config.PublicURL != "" && (err != nil || u.Host == "" || u.Path != "" || u.Scheme != "http" && u.Scheme != "https") {
		return nil, fmt.Errorf("the public URL %q must read like https://synapse.example.com, with no path", config.PublicURL)
	}
	config.DocumentLimits = cmp.Or(config.DocumentLimits, check.DefaultLimits)
	ctx = context.WithoutCancel(ctx) // Close ends what starts here, after the drain.
	s := &Server{config: config, jobs: job.Runner{Command: config.JobCommand}, metrics: prometheus.NewRegistry(), callers: newCallers()}
	s.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if files, ok := config.Store.(interface{ DamagedFiles() int }); ok {
		promauto.With(s.metrics).NewGauge(prometheus.GaugeOpts{
			Name: "synapse_damaged_files", Help: "Files of the store that were found damaged when the server started.",
		}).Set(float64(files.DamagedFiles()))
	}
	s.histories = redaction.NewStore(config.Store)
	config.Store, s.config.Store = s.histories, s.histories
	// A server must start on a full disk too. The room's next reader tries again.
	if err := s.histories.Resume(ctx); err != nil {
		config.Logger.Error("cannot finish a redaction", zap.Error(err))
	}
	s.descriptors = descriptors.New(config.Logger, s.metrics)
	// Past what the descriptors allow, a socket is better refused than closed later.
	// No one token may take them all.
	limits, capacity := cmp.Or(config.SocketLimits, socket.DefaultLimits), s.descriptors.Capacity()
	limits.Connections, limits.RoomConnections = min(limits.Connections, capacity), min(limits.RoomConnections, capacity/2)
	var err error
	if s.exports, err = exportcache.New(ctx, config.Store); err != nil {
		return nil, err
	}
	if s.catalog, err = catalog.Open(ctx, config.Store, config.Key); err != nil {
		s.exports.Close()
		return nil, err
	}
	if s.feed, err = feed.New(ctx, config.Store, s.catalog, config.Logger); err != nil {
		s.exports.Close()
		s.catalog.Close()
		return nil, err
	}
	if err := s.startDecisionLog(ctx); err != nil {
		s.exports.Close()
		s.catalog.Close()
		s.feed.Close()
		return nil, err
	}
	s.hub = hub.New(hub.Config{
		Store: config.Store, Limits: config.DocumentLimits, Linger: cmp.Or(config.Linger, defaultLinger),
		Save: s.save, RoomChanged: s.roomChanged, Logger: config.Logger, Metrics: s.metrics,
	})
	s.sockets = socket.New(socket.Config{
		Hub: s.hub, Catalog: s.catalog, Limits: limits,
		Joined: s.feed.Joined, Logger: config.Logger, Metrics: s.metrics,
	})
	s.catalog.OnChange(s.sockets.Reauthorize)
	return s, nil
}

// startDecisionLog starts the log, and the webhooks that follow it.
func (s *Server) startDecisionLog(ctx context.Context) (err error) {
	s.webhooks, err = webhook.New(ctx, webhook.Config{
		URLs: s.config.Webhooks, Secret: cmp.Or(s.config.WebhookSecret, webhook.SecretFor(s.config.Key)),
		Address: cmp.Or(s.config.PublicURL, s.config.WebhookAddress), Timeout: s.config.WebhookTimeout,
		Store: s.config.Store, Catalog: s.catalog, Logger: s.config.Logger, Metrics: s.metrics,
	})
	if err != nil {
		return err
	}
	s.decisions, err = decisionlog.New(ctx, decisionlog.Config{Store: s.histories, Catalog: s.catalog, Logger: s.config.Logger, Read: s.webhooks.Queue})
	if err != nil {
		s.webhooks.Close()
		return err
	}
	s.webhooks.Start(s.decisions)
	return nil
}

func (s *Server) roomChanged(room docid.ID, end store.Position) {
	s.feed.Changed(room, end)
	s.decisions.Changed(room)
}

// Serve answers on the listeners until ctx ends or one fails. It then drains:
// what was received is stored and acknowledged, and every connection is closed.
func (s *Server) Serve(ctx context.Context, listeners ...net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	errorLog, _ := zap.NewStdLogAt(s.config.Logger, zap.DebugLevel) // It mostly logs failed handshakes.
	web := &http.Server{
		Handler: s.routes(ctx), ErrorLog: errorLog,
		ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
	}
	s.descriptors.Attach(web)
	group.Go(func() error {
		s.descriptors.Run(ctx)
		return nil
	})
	for _, listener := range listeners {
		s.config.Logger.Info("listening", zap.Stringer("address", listener.Addr()))
		group.Go(func() error {
			if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		})
	}
	<-ctx.Done()
	s.draining.Store(true)
	s.config.Logger.Info("stopping")
	within, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	group.Go(func() error {
		if web.Shutdown(within) != nil {
			return web.Close()
		}
		return nil
	})
	s.sockets.Drain(within)
	return group.Wait()
}

// Close releases a server that is not serving.
func (s *Server) Close() {
	s.catalog.Close()
	s.exports.Close()
	s.hub.Close()
	s.webhooks.Close()
	s.decisions.Close()
	s.feed.Close()
}
