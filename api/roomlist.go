package api

// RoomListPath is the route of a person's encrypted list of room tokens.
const RoomListPath = "/api/person/rooms"

// RoomList is a person's list of room tokens, which only their key decrypts.
type RoomList struct {
	// Version counts the writes. A PUT gives the version that it replaces.
	Version uint64 `json:"version"`
	Data    []byte `json:"data"`
	// RoomToken is any working token of a room. Only the first PUT needs one.
	RoomToken string `json:"roomToken,omitempty"`
}
