package agent

import (
	"cmp"
	"context"
	"time"

	"github.com/synapse-rooms/synapse/agent/llm"
)

const (
	// statusEvery keeps the agent in the roster.
	statusEvery = 10 * time.Second
	// statusGap keeps a crowd that joins at once from getting an answer each.
	statusGap = 20 * time.Millisecond
)

// State is what the agent is doing for a room.
type State string

// The states.
const (
	Idle     State = "idle"
	Thinking State = "thinking"
	// Looking is a second look. Done and Total say how far it has got.
	Looking State = "looking"
	// Skipped follows a failed round. Until is when the next is due.
	Skipped State = "skipped"
	// Waiting is for the rate limit, until Until.
	Waiting       State = "waiting"
	Misconfigured State = "misconfigured"
)

// WarningTimeouts says that the model keeps timing out.
const WarningTimeouts = "timeouts"

// Status is the ephemeral message by which a room sees its agent.
type Status struct {
	Kind string `cbor:"kind"` // always "agent"
	// Reader is "builtin", "Groq" or the host that serves the model.
	Reader string `cbor:"reader"`
	Model  string `cbor:"model,omitempty"`
	State  State  `cbor:"state"`
	// Until is in Unix ms. It is a float because JavaScript decodes a 64-bit
	// integer as a BigInt.
	Until float64 `cbor:"until,omitempty"`
	// Code names what went wrong, for screens to translate, and Detail says it in English.
	Code   llm.Code `cbor:"code,omitempty"`
	Detail string   `cbor:"detail,omitempty"`
	// Done of the room's Total messages have had the look that is under way.
	Done  int `cbor:"done,omitempty"`
	Total int `cbor:"total,omitempty"`
	// Warning is WarningTimeouts or empty, in any state.
	Warning string `cbor:"warning,omitempty"`
}

// showStatus tells the room of each change of status, and repeats it for
// newcomers and from time to time.
func (s *session) showStatus(ctx context.Context) {
	repeat := time.NewTicker(statusEvery)
	defer repeat.Stop()
	var shown Status
	for due := true; ; {
		var hold llm.Hold
		var holdChanged <-chan struct{}
		if s.Model != nil {
			hold, holdChanged = s.Model.Hold()
		}
		status, statusWanted := s.status(hold)
		if due || statusWanted || status != shown {
			_ = s.room.Broadcast(status) // fails only once the room has ended
			shown, due = status, false
			sleep(ctx, statusGap)
		}
		select {
		case <-s.statusChanged:
		case <-holdChanged:
		case <-repeat.C:
			due = true
		case <-ctx.Done():
			return
		}
	}
}

func (s *session) status(hold llm.Hold) (status Status, statusWanted bool) {
	w := s.pipeline.work()
	s.mu.Lock()
	defer s.mu.Unlock()
	statusWanted, s.statusWanted = s.statusWanted, false
	status = Status{Kind: "agent", Reader: builtinName, State: Idle}
	if s.Model != nil {
		status.Reader, status.Model = s.Model.Provider(), s.Model.Name()
	}
	if hold.TimingOut {
		status.Warning = WarningTimeouts
	}
	setback := cmp.Or(s.setback, s.modelLook.setback)
	firstReadings := w.builtin > bulkSize // A few messages are read before anyone could see the word.
	if s.Model != nil {
		firstReadings = w.builtin > 0 || w.batches() || w.synthesisDue()
	}
	stalled := s.inFlight == 0 && !w.none()
	switch {
	case hold.Misconfigured != nil:
		status.State, status.Code, status.Detail = Misconfigured, hold.Misconfigured.Code, hold.Misconfigured.Error()
	case stalled && setback != nil && time.Until(setback.until) > 0:
		status.State, status.Until = Skipped, float64(setback.until.UnixMilli())
		status.Code, status.Detail = setback.Code, setback.Error()
	case stalled && (firstReadings || s.modelLook.running) && time.Until(hold.Until) > 0:
		status.State, status.Until = Waiting, float64(hold.Until.UnixMilli())
	case firstReadings:
		status.State = Thinking
	case w.look != "" && (s.modelLook.running || s.builtinLook.running || w.lookNow):
		status.State, status.Done, status.Total = Looking, w.total-w.unlooked, w.total
	}
	return status, statusWanted
}
