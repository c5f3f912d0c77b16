package api

import (
	"time"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// The routes by which agents get their rooms. Each needs the server key.
const (
	// PollPath takes a POST of a Poll, and answers with Leases.
	PollPath = "/api/extractor/poll"
	// ReleasePath takes a POST of a Release.
	ReleasePath = "/api/extractor/release"
	// ReportPath gives a Report.
	ReportPath = "/api/extractor/report"
)

const (
	// PollWait is the longest that the server holds a poll.
	PollWait = 2 * time.Second
	// LeaseTime is how long after an agent's last poll its rooms go to others.
	LeaseTime = 6 * time.Second
)

// Poll renews all of an agent's leases and asks for more rooms. An agent has one
// poll under way at a time.
type Poll struct {
	// Agent names one run of one agent.
	Agent string `json:"agent"`
	// Model says that the agent reads with a model.
	Model bool `json:"model,omitempty"`
	// Held are the rooms that the agent has. Any other that is leased to it was
	// granted in a reply that got lost, and is offered again.
	Held []docid.ID `json:"held,omitempty"`
	// Want is the most rooms to grant. With none wanted the reply comes at once.
	Want int `json:"want"`
	// WantBacklog is how many of them may be rooms where only older messages wait
	// for a model.
	WantBacklog int `json:"wantBacklog,omitempty"`
	// Leaving ends all the agent's leases.
	Leaving bool    `json:"leaving,omitempty"`
	Figures Figures `json:"figures"`
}

// Leases answers a Poll.
type Leases struct {
	// Lost are held rooms that have gone to another agent, or have been deleted.
	Lost    []docid.ID `json:"lost,omitempty"`
	Granted []Lease    `json:"granted,omitempty"`
}

// Lease gives a room to one agent.
type Lease struct {
	Room docid.ID `json:"room"`
	// Position is the end of the room's log at the grant. The Release returns it.
	Position uint64 `json:"position"`
	// Live says that someone has just joined or written.
	Live bool `json:"live,omitempty"`
	// Backlog says that the room is granted for a model to catch up on.
	Backlog bool `json:"backlog,omitempty"`
}

// Outcome is how far an agent got with a room.
type Outcome string

// The outcomes of a lease.
const (
	// OutcomeRead leaves nothing to do.
	OutcomeRead Outcome = "read"
	// OutcomeBuiltin is an open room, read in full, that a model could read better.
	OutcomeBuiltin Outcome = "builtin"
	// OutcomeOwed is a room with built-in readings that still waits for a model.
	OutcomeOwed Outcome = "owed"
	// OutcomeUnread gives a room back as it came.
	OutcomeUnread Outcome = "unread"
)

// Release ends a lease. What the agent wrote must be saved by then.
type Release struct {
	Agent   string  `json:"agent"`
	Lease   Lease   `json:"lease"`
	Outcome Outcome `json:"outcome"`
	// Heads (in hex) are those of the copy that the outcome speaks of. They let
	// the server count what was stored during the lease as read too.
	Heads []string `json:"heads,omitempty"`
}

// Figures are what an agent has done since its last poll.
type Figures struct {
	Builtin       Deltas `json:"builtin"`
	Model         Deltas `json:"model"`
	Batches       int    `json:"batches,omitempty"`
	FailedBatches int    `json:"failedBatches,omitempty"`
	Tokens        int64  `json:"tokens,omitempty"`
	// Backlog is how many messages wait in the held rooms now.
	Backlog int `json:"backlog,omitempty"`
}

// Deltas counts one extractor's readings.
type Deltas struct {
	Count    int `json:"count,omitempty"`
	NonEmpty int `json:"nonEmpty,omitempty"`
	// LatenciesMs has, for each message read live, the time from its send until
	// its reading was saved.
	LatenciesMs []int64 `json:"latenciesMs,omitempty"`
}

// Report sums the figures of all agents since the server started.
type Report struct {
	Agents      int             `json:"agents"`
	Builtin     ExtractorReport `json:"builtin"`
	Model       ExtractorReport `json:"model"`
	Batches     int             `json:"batches"`
	FailedShare float64         `json:"failedShare"`
	// Backlog counts the messages that wait in leased rooms, and WaitingRooms the
	// rooms that wait for a lease.
	Backlog      int   `json:"backlog"`
	WaitingRooms int   `json:"waitingRooms"`
	Tokens       int64 `json:"tokens"`
}

// ExtractorReport is one extractor's part of a Report. The percentiles are of
// the Timed latest messages.
type ExtractorReport struct {
	Deltas        int     `json:"deltas"`
	NonEmptyShare float64 `json:"nonEmptyShare"`
	Timed         int     `json:"timed"`
	P50Ms         int64   `json:"p50Ms"`
	P95Ms         int64   `json:"p95Ms"`
}
