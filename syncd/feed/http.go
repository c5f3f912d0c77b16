package feed

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
)

const (
	maxRequest = 1 << 20
	maxAgentID = 100
	maxHeld    = 10_000
)

var errBadRequest = errors.New("this is not what a Synapse agent sends: run an agent of the server's version")

// ServeHTTP serves api.PollPath, api.ReleasePath and api.ReportPath.
func (f *Feed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(f.ctx, cancel)()
	body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))

	var answer any = struct{}{}
	status, err := http.StatusOK, errBadRequest
	switch r.Method + " " + r.URL.Path {
	case "GET " + api.ReportPath:
		answer, err = f.report(), nil
	case "POST " + api.PollPath:
		if p := (api.Poll{}); body.Decode(&p) == nil && validPoll(p) {
			answer, err = f.poll(ctx, p)
		}
	case "POST " + api.ReleasePath:
		if release := (api.Release{}); body.Decode(&release) == nil && validRelease(release) {
			err = f.release(ctx, release)
		}
	default:
		status, answer, err = http.StatusNotFound, api.Problem{Message: "no such route: try GET " + api.ReportPath}, nil
	}
	if errors.Is(err, errBadRequest) {
		status, answer = http.StatusBadRequest, api.Problem{Message: err.Error()}
	} else if err != nil {
		if ctx.Err() == nil {
			f.logger.Warn("the agents' feed cannot use storage", zap.Error(err))
		}
		status, answer = http.StatusServiceUnavailable, api.Problem{Message: "the server is stopping or cannot use its storage: try again"}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // an agent that has gone asks again
}

func validAgent(id string) bool { return id != "" && len(id) <= maxAgentID }

func validPoll(p api.Poll) bool { return validAgent(p.Agent) && len(p.Held) <= maxHeld }

func validRelease(r api.Release) bool {
	outcomes := []api.Outcome{api.OutcomeRead, api.OutcomeBuiltin, api.OutcomeOwed, api.OutcomeUnread}
	return validAgent(r.Agent) && r.Lease.Room.IsRoom() && slices.Contains(outcomes, r.Outcome)
}
