// Package syncdtest runs a real server inside a test, and speaks its protocol frame by frame.
package syncdtest

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/job"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
)

// Patience is how long a test waits for what should come at once. It is only
// ever used up by a test that fails.
const Patience = 90 * time.Second

const jobArgument = "syncdtest-job"

// The test binary stands in for `synapse job`.
func init() {
	if len(os.Args) == 2 && os.Args[1] == jobArgument {
		if err := job.Serve(os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// Server is a server on Badger and a loopback port. It stops with the test.
type Server struct {
	URL string
	Key string
	// Client holds the server key.
	Client api.Client
	// Dir is the store's folder.
	Dir string
	// Store is the store while the server runs.
	Store store.Store
	// Syncd is the server itself while it runs.
	Syncd *syncd.Server
	// Logs holds all that the server has logged.
	Logs *observer.ObservedLogs

	t       testing.TB
	logger  *zap.Logger
	options []func(*syncd.Config)
	address string
	stop    func()
}

// Start runs a server. Each option may change its configuration, or wrap its store.
func Start(t testing.TB, options ...func(*syncd.Config)) *Server {
	t.Helper()
	core, logs := observer.New(zap.DebugLevel)
	s := &Server{Key: "key-of-the-test-server", Dir: t.TempDir(), Logs: logs, t: t, logger: zap.New(core), options: options, address: "127.0.0.1:0"}
	t.Cleanup(s.Stop)
	s.Restart()
	return s
}

// Restart stops the server if it runs, and starts it on the same address and folder.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	listener, err := net.Listen("tcp", s.address)
	check(s.t, err)
	s.address = listener.Addr().String()
	if s.URL == "" {
		s.URL = "http://" + s.address
		s.Client = api.Client{Server: s.URL, Token: s.Key}
	}
	s.Store, err = badgerstore.Open(s.Dir, badgerstore.Options{Logger: s.logger})
	check(s.t, err)
	self, err := os.Executable()
	check(s.t, err)
	config := syncd.Config{Store: s.Store, Key: s.Key, JobCommand: []string{self, jobArgument}, Logger: s.logger}
	for _, option := range s.options {
		option(&config)
	}
	ctx, cancel := context.WithCancel(context.Background())
	server, err := syncd.New(ctx, config)
	served := make(chan error, 1)
	s.stop = func() {
		cancel()
		check(s.t, <-served)
		server.Close()
		check(s.t, s.Store.Close())
	}
	if err != nil {
		s.stop = cancel
		s.t.Fatal(err)
	}
	s.Syncd = server
	go func() { served <- server.Serve(ctx, listener) }()
}

// Stop drains the server and closes its store.
func (s *Server) Stop() {
	if stop := s.stop; stop != nil {
		s.stop = nil
		stop()
	}
}

// As returns a client with another token.
func (s *Server) As(token string) api.Client { return api.Client{Server: s.URL, Token: token} }

// NewRoom creates a room.
func (s *Server) NewRoom(title string) api.RoomAccess {
	s.t.Helper()
	access, err := s.Client.CreateRoom(Context(s.t), title, "en")
	check(s.t, err)
	return access
}

// WithSocketLimits is an option of [Start] that changes the default limits.
func WithSocketLimits(change func(*socket.Limits)) func(*syncd.Config) {
	return func(config *syncd.Config) {
		config.SocketLimits = socket.DefaultLimits
		change(&config.SocketLimits)
	}
}

// CountChanges returns the number of changes that a new peer of a document is given.
func (s *Server) CountChanges(id docid.ID) int {
	s.t.Helper()
	socket := Join(s.t, s.Client)
	defer func() { _ = socket.CloseNow() }()
	return len(socket.Fetch(id))
}

// Metric returns the value of a metric, named with its labels, or zero if it is absent.
func (s *Server) Metric(name string) int {
	s.t.Helper()
	return Metric(s.t, s.Client, name)
}

// Metric is [Server.Metric] for any server. The client must hold the server key.
func Metric(t testing.TB, client api.Client, name string) int {
	t.Helper()
	body, err := client.Stream(t.Context(), http.MethodGet, "/metrics", nil)
	check(t, err)
	defer body.Close()
	text, err := io.ReadAll(body)
	check(t, err)
	found := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (.+)$`).FindSubmatch(text)
	if found == nil {
		return 0
	}
	value, err := strconv.ParseFloat(string(found[1]), 64)
	check(t, err)
	return int(value)
}

// Context ends with the test, or when its patience runs out.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
