package graphcore

import "encoding/json"

// Patch is how a view has changed. webclient/src/core/patch.ts applies it.
type Patch struct {
	Room    Room     `json:"room"`
	Version int      `json:"version"`
	Unread  int      `json:"unread"`
	Closed  *Closing `json:"closed,omitempty"`
	Summary string   `json:"summary,omitempty"`

	Members  []PatchMember        `json:"members,omitempty"`
	Messages []PatchMessage       `json:"messages,omitempty"` // by rising turn
	Reviews  []PatchReview        `json:"reviews,omitempty"`
	Nodes    Changed[PatchNode]   `json:"nodes"`
	Edges    Changed[*ViewEdge]   `json:"edges"`
	Topics   Changed[OutlineItem] `json:"topics"`
	Notices  Changed[Notice]      `json:"notices"`
}

// Changed is the new and changed values of one kind, and the ids of those that are gone.
type Changed[T any] struct {
	Set     []T      `json:"set,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// PatchMember is a member with the id of their Person node.
type PatchMember struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Person string `json:"person"`
}

// PatchMessage is a new message, which pushes those from its turn on back by
// one, or the new state of a known one.
type PatchMessage struct {
	ID      string       `json:"id"`
	Turn    int          `json:"turn"`
	Author  string       `json:"author"`
	SentAt  int64        `json:"sentAt"`
	Text    string       `json:"text"`
	ReplyTo string       `json:"replyTo,omitempty"`
	State   MessageState `json:"state"`
	Late    bool         `json:"late,omitempty"`
}

// PatchNode leaves out the first Kept sources, which are as before: a concept may have thousands.
type PatchNode struct {
	ViewNode
	Kept int `json:"kept,omitempty"`
}

// PatchReview is a review as the list of reviews shows it.
type PatchReview struct {
	ID       string `json:"id"`
	Author   string `json:"author"`
	Clock    int64  `json:"clock"`
	SentAt   int64  `json:"sentAt"`
	Action   Action `json:"action"`
	Item     string `json:"item,omitempty"`
	Name     string `json:"name,omitempty"`
	Type     string `json:"type,omitempty"`
	Into     string `json:"into,omitempty"`
	Reason   string `json:"reason,omitempty"`
	By       string `json:"by,omitempty"`
	Notice   string `json:"notice,omitempty"`
	Review   string `json:"review,omitempty"`
	Undone   bool   `json:"undone,omitempty"`
	Personal bool   `json:"personal,omitempty"`
}

// JSON encodes the patch.
func (p Patch) JSON() []byte {
	data, _ := json.Marshal(p) // it holds nothing that can fail to encode
	return data
}
