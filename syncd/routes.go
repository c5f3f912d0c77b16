package syncd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/hub"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	maxJSONBody = 64 << 10
	bodyTimeout = 30 * time.Second

	// WebAssembly needs wasm-unsafe-eval, which allows no eval of JavaScript.
	contentSecurityPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; " +
		"img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; worker-src 'self'; manifest-src 'self'; " +
		"frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)

// call is a request whose token has been checked.
type call struct {
	*http.Request
	token string
	grant catalog.Grant
}

// handler either answers or returns an error, which becomes the answer.
type handler func(http.ResponseWriter, call) error

// routes is the whole HTTP interface. stopping ends the requests that would otherwise wait.
func (s *Server) routes(stopping context.Context) http.Handler {
	mux := http.NewServeMux()
	route := func(pattern string, needs need, h handler) { mux.Handle(pattern, s.guard(needs, h)) }
	route("GET /sync", anyToken, s.sync)
	route("GET /api/rooms", serverKey, s.listRooms)
	route("POST /api/rooms", teamToken, s.createRoom)
	route("POST /api/rooms/import", teamToken, s.importFile)
	route("GET /api/rooms/{id}", roomToken, s.describeRoom)
	route("PATCH /api/rooms/{id}", roomToken, s.renameRoom)
	route("DELETE /api/rooms/{id}", ownerToken, s.deleteRoom)
	route("GET /api/rooms/{id}/export", roomToken, s.exportRoom)
	route("GET /api/rooms/{id}/latest", roomToken, s.showLatest)
	route("GET /api/rooms/{id}/links", ownerToken, s.showLinks)
	route("POST /api/rooms/{id}/links", ownerToken, s.renewLinks)
	route("PUT /api/rooms/{id}/listing", ownerToken, s.setListing)
	route("POST /api/rooms/{id}/redactions", roomToken, s.redact)
	mux.Handle("GET "+api.RoomListPath, s.guardRoomList(s.getRoomList))
	mux.Handle("PUT "+api.RoomListPath, s.guardRoomList(s.putRoomList))
	route("GET /api/team", teamToken, s.describeTeam)
	route("GET /api/team-links", serverKey, s.listTeamLinks)
	route("POST /api/team-links", serverKey, s.createTeamLink)
	route("POST /api/team-links/startup", serverKey, s.startupTeamLink)
	route("DELETE /api/team-links/{id}", serverKey, s.revokeTeamLink)
	s.decisionRoutes(route)
	route("GET /api/tokens", serverKey, s.listAppTokens)
	route("POST /api/tokens", serverKey, s.createAppToken)
	route("DELETE /api/tokens/{id}", serverKey, s.revokeAppToken)
	route("GET /api/backup", serverKey, s.backup)
	route("/api/extractor/", serverKey, until(stopping, s.feed))
	route("GET /metrics", serverKey, until(stopping, promhttp.HandlerFor(s.metrics, promhttp.HandlerOpts{})))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.HandleFunc("GET /readyz", s.ready)
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		s.answerError(w, r, problem(http.StatusNotFound, "no such route for this method: see docs/protocol.md"))
	})
	if s.config.Web != nil {
		mux.Handle("/", s.config.Web)
	}

	promauto.With(s.metrics).NewGaugeFunc(prometheus.GaugeOpts{Name: "synapse_agents", Help: "Agents that are polling for rooms."},
		func() float64 { return float64(s.feed.Agents()) })
	counted := promhttp.InstrumentHandlerCounter(promauto.With(s.metrics).NewCounterVec(
		prometheus.CounterOpts{Name: "synapse_http_requests_total", Help: "HTTP requests, by status."}, []string{"code"}), mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout))
		}
		// Stock clients are often given a bare address, which the stock server takes.
		if r.URL.Path == "/" && strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			r.URL.Path = "/sync"
		}
		counted.ServeHTTP(w, r)
	})
}

// until serves h with requests that are cancelled when stopping ends.
func until(stopping context.Context, h http.Handler) handler {
	return func(w http.ResponseWriter, c call) error {
		ctx, cancel := context.WithCancel(c.Context())
		defer cancel()
		defer context.AfterFunc(stopping, cancel)()
		h.ServeHTTP(w, c.WithContext(ctx))
		return nil
	}
}

func (s *Server) sync(w http.ResponseWriter, c call) error {
	if !s.allowsOrigin(c.Request) {
		return problem(http.StatusForbidden, "pages of this origin may not connect: start the server with --origin to allow it")
	}
	return s.sockets.Accept(w, c.Request, c.token, c.grant)
}

func (s *Server) ready(w http.ResponseWriter, _ *http.Request) {
	switch err := s.config.Store.Ready(); {
	case s.draining.Load():
		http.Error(w, "stopping", http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, hub.PublicError(err).Error(), http.StatusServiceUnavailable)
	default:
		_, _ = io.WriteString(w, "ready\n")
	}
}

func problem(status int, format string, args ...any) *api.Problem {
	return &api.Problem{Status: status, Message: fmt.Sprintf(format, args...)}
}

// statuses are the errors whose text is fit for the caller.
var statuses = []struct {
	err    error
	status int
	code   wire.Code
}{
	{catalog.ErrBadToken, http.StatusUnauthorized, wire.CodeRevoked},
	{catalog.ErrDeleted, http.StatusGone, wire.CodeDeleted},
	{hub.ErrDeleted, http.StatusGone, wire.CodeDeleted},
	{store.ErrErased, http.StatusGone, wire.CodeDeleted},
	{redaction.ErrRewritten, http.StatusServiceUnavailable, wire.CodeStorage},
	{redaction.ErrDamaged, http.StatusServiceUnavailable, wire.CodeStorage},
	{catalog.ErrNotFound, http.StatusNotFound, ""},
	{catalog.ErrStartupLinkRevoked, http.StatusGone, wire.CodeRevoked},
	{catalog.ErrNotOwner, http.StatusForbidden, ""},
	{catalog.ErrBadRole, http.StatusBadRequest, ""},
	{change.ErrInvalid, http.StatusUnprocessableEntity, wire.CodeInvalid},
	{change.ErrLimit, http.StatusRequestEntityTooLarge, wire.CodeLimit},
	{store.ErrDiskFull, http.StatusInsufficientStorage, wire.CodeStorage},
	{hub.ErrStorage, http.StatusServiceUnavailable, wire.CodeStorage},
	{socket.ErrFull, http.StatusServiceUnavailable, wire.CodeRate},
}

func (s *Server) answerError(w http.ResponseWriter, r *http.Request, err error) {
	p, known := errors.AsType[*api.Problem](err)
	for _, kind := range statuses {
		if !known && errors.Is(err, kind.err) {
			p, known = &api.Problem{Status: kind.status, Code: kind.code, Message: err.Error()}, true
		}
	}
	if !known {
		if r.Context().Err() == nil {
			// The pattern, not the URL, which may hold a token.
			s.config.Logger.Error("request failed", zap.String("route", r.Pattern), zap.Error(err))
		}
		p = problem(http.StatusServiceUnavailable, "the server could not do that just now: try again, or see its log")
	}
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	_ = answer(w, p.Status, p)
}

// answer returns nil, as a handler must once it has begun to answer.
func answer(w http.ResponseWriter, status int, body any) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
	return nil
}

// read decodes a JSON body. An empty one leaves into as it is.
func (c call) read(into any) error {
	err := json.NewDecoder(http.MaxBytesReader(nil, c.Body, maxJSONBody)).Decode(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return problem(http.StatusRequestEntityTooLarge, "the body is larger than %d KiB", maxJSONBody>>10)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return problem(http.StatusBadRequest, "the body is not the JSON that this route takes: %v", err)
	}
	return nil
}
