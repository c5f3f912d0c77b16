package graphcore

import "encoding/json"

// Patch is how a view has changed. webclient/src/core/patch.ts applies it.
type Patch struct {
	Room     Room     `json:"room"`
	Version  int      `json:"version"`
	Unread   int      `json:"unread"`
	Unlooked int      `json:"unlooked"` // how many messages no look has read
	Closed   *Closing `json:"closed,omitempty"`
	Summary  string   `json:"summary,omitempty"`

	Members  []ViewMember         `json:"members,omitempty"`
	Messages []PatchMessage       `json:"messages,omitempty"` // by rising turn
	Reviews  []ViewReview         `json:"reviews,omitempty"`
	Nodes    Changed[PatchNode]   `json:"nodes"`
	Edges    Changed[*ViewEdge]   `json:"edges"`
	Outline  Changed[OutlineItem] `json:"outline"`
	Notices  Changed[Notice]      `json:"notices"`
	Notes    *Notes               `json:"notes,omitempty"` // all of them, if any has changed
}

// Changed is the new and changed values of one kind, and the ids of those that are gone.
type Changed[T any] struct {
	Set     []T      `json:"set,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// PatchMessage is a new message, which pushes those from its turn on back by
// one, or the new state of a known one.
type PatchMessage struct {
	ID        string       `json:"id"`
	Turn      int          `json:"turn"`
	Author    string       `json:"author"`
	SentAt    int64        `json:"sentAt"`
	Text      string       `json:"text"`
	ReplyTo   string       `json:"replyTo,omitempty"`
	State     MessageState `json:"state"`
	Late      bool         `json:"late,omitempty"`
	Mentions  []string     `json:"mentions,omitempty"`
	Edited    bool         `json:"edited,omitempty"`
	Withdrawn bool         `json:"withdrawn,omitempty"`
	Redacted  bool         `json:"redacted,omitempty"` // it has no text
}

// PatchNode has its name as View.Wording gives it. It leaves out the first Kept sources, which are as before: a concept may have thousands.
type PatchNode struct {
	ViewNode
	Kept int `json:"kept,omitempty"`
}

// JSON encodes the patch.
func (p Patch) JSON() []byte {
	data, _ := json.Marshal(p) // it holds nothing that can fail to encode
	return data
}
