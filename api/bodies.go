// Package api holds the bodies of the server's HTTP API, and a client for it.
package api

import (
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
)

// NewRoom is the body of POST /api/rooms.
type NewRoom struct {
	Title    string `json:"title"`
	Language string `json:"language"`
	// Listed puts the room in the team's log.
	Listed bool `json:"listed"`
}

// ByRole holds a token, or a link, for each role in a room.
type ByRole struct {
	Owner string `json:"owner"`
	Edit  string `json:"edit"`
	View  string `json:"view"`
}

// RoomAccess is a room with its tokens and links.
type RoomAccess struct {
	ID     docid.ID `json:"id"`
	URL    string   `json:"url"`
	Title  string   `json:"title"`
	Tokens ByRole   `json:"tokens"`
	Links  ByRole   `json:"links"`
}

// RoomInfo answers GET /api/rooms/{id}.
type RoomInfo struct {
	Title string `json:"title"`
	Role  string `json:"role"`
	// Listed is true if the room is in the team's log, and Announced if webhooks hear of it too.
	Listed    bool `json:"listed"`
	Announced bool `json:"announced"`
}

// Problem is the body of every HTTP error.
type Problem struct {
	Status  int       `json:"-"`
	Message string    `json:"error"`
	Code    wire.Code `json:"code,omitempty"`
	// With CodeChoose, the request succeeds once Option is set to one of Choices.
	Option  string   `json:"option,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

// CodeChoose marks a file that can be read in more than one way.
const CodeChoose wire.Code = "choose"

func (p *Problem) Error() string { return p.Message }
