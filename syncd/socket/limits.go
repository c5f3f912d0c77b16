package socket

import "time"

// Limits bound what peers may cost. docs/security.md lists them.
type Limits struct {
	// Connections is the most that the server holds at once, and RoomConnections the most for one room token.
	Connections, RoomConnections int
	// Frame is the largest frame, in bytes, from a peer that may write.
	Frame int
	// Documents is how many one connection may have open.
	Documents int
	// Waiting is the bytes of changes that may wait for their dependencies, for each token.
	Waiting int64
	// FrameRate is frames a second. A faster peer is read more slowly.
	FrameRate int
	// EphemeralRate is ephemeral messages a second, for each document. The excess is dropped.
	EphemeralRate int
	// Handshake is the time allowed for the join frame.
	Handshake time.Duration
	// Idle is the silence after which a peer is pinged, and then the time that it has to answer.
	Idle time.Duration
	// Stall is how long a peer may leave a write blocked.
	Stall time.Duration
}

// DefaultLimits are well above what people's clients do.
var DefaultLimits = Limits{
	Connections:     50_000,
	RoomConnections: 5_000,
	Frame:           64 << 20,
	Documents:       10_000,
	Waiting:         64 << 20,
	FrameRate:       20_000,
	EphemeralRate:   120,
	Handshake:       10 * time.Second,
	Idle:            30 * time.Second,
	Stall:           20 * time.Second,
}

const (
	maxJoinFrame = 16 << 10
	// A viewer sends no changes, but its Bloom filter grows with the document.
	maxViewerFrame = 4 << 20
	maxEphemeral   = 16 << 10
	maxPeerID      = 256

	// Only so many of a token's frames larger than smallFrame are read at once, and
	// fewer of those larger than mediumFrame, so memory does not grow with its connections.
	smallFrame         = 32 << 10
	mediumFrame        = 1 << 20
	mediumFramesAtOnce = 64
	largeFramesAtOnce  = 2
	frameTime          = 5 * time.Minute
	// frameEdge is enough bytes at each end of a frame to hold all its fields but the data.
	frameEdge = 2 << 10

	// A peer that requests one document more than requestRate times a second is read more slowly.
	requestRate, requestBurst = 2, 20

	// streamMemory is what a token's readers may hold of the store's batches at once.
	streamMemory = 256 << 20
	// maxQueued is the bytes of frames, other than sync messages, that wait for one peer.
	maxQueued = 1 << 20
	// ephemeralPace is the least time between two writes of ephemeral messages to a peer
	// under pressure: about one refresh of its screen.
	ephemeralPace = 16 * time.Millisecond
)
