package graphcore

import (
	"cmp"
	"slices"
)

// This file has the values that a view hands out. They never change afterwards,
// and callers must not change them.

// MessageState is how far the agent has got with a message.
type MessageState string

// The states of a message.
const (
	StateUnread      MessageState = "unread"
	StateProvisional MessageState = "provisional"
	StateRead        MessageState = "read"
	StateFailed      MessageState = "failed"
)

// ViewMessage is a message with what the rest of the room says of it.
type ViewMessage struct {
	ID string
	Message
	State MessageState
	Late  bool // whoever closed the room had not seen it
	// Its author has edited or withdrawn it, or it has been redacted and has no text.
	Edited, Withdrawn, Redacted bool
}

// Status is where people have left an item.
type Status string

// The statuses. Only a decision is accepted or superseded.
const (
	StatusProposed   Status = "proposed"
	StatusConfirmed  Status = "confirmed"
	StatusRejected   Status = "rejected"
	StatusAccepted   Status = "accepted"
	StatusSuperseded Status = "superseded"
)

// Source is a quote of a message, or the review that added an item.
type Source struct {
	Message string `json:"message,omitempty"`
	Review  string `json:"review,omitempty"`
	Author  string `json:"author"`
	Quote   string `json:"quote"`
	// Merged is true for a source of another node, which a person merged into this one.
	Merged bool  `json:"merged,omitempty"`
	Clock  int64 `json:"-"`

	offset      int // where the quote starts in its message
	provisional bool
	device      string
	replyTo     string
}

func (s Source) stamp() stamp { return stamp{s.Clock, s.Message + s.Review} }

func compareSources(a, b Source) int { return a.stamp().compare(b.stamp()) }

// ViewNode is a node as people see it, with all merges and reviews applied.
type ViewNode struct {
	ID          string   `json:"id"`
	Type        NodeType `json:"type"`
	Name        string   `json:"name"`
	Status      Status   `json:"status"`
	Provisional bool     `json:"provisional,omitempty"`
	Aside       bool     `json:"aside,omitempty"`      // a look has set it aside
	Reworded    bool     `json:"reworded,omitempty"`   // a machine wrote the name
	Assistant   bool     `json:"assistant,omitempty"`  // an assistant proposed it, and no person has ruled on it
	Open        bool     `json:"open,omitempty"`       // true on a question that is still open
	Clock       int64    `json:"clock"`                // the clock of its first source
	ProposedBy  string   `json:"proposedBy,omitempty"` // a member id; not on concepts or persons
	Member      string   `json:"member,omitempty"`     // the member id, on a person
	Sources     []Source `json:"sources"`              // in order, never empty
	Reviews     []string `json:"reviews,omitempty"`
	Merged      []string `json:"merged,omitempty"`

	Acceptances  []Acceptance  `json:"acceptances,omitempty"` // each author's last acceptance
	Objections   []Objection   `json:"objections,omitempty"`
	SupersededBy string        `json:"supersededBy,omitempty"`
	SignOff      *SignOff      `json:"signOff,omitempty"`
	Descriptions []Description `json:"descriptions,omitempty"`

	// A superseded decision has either SupersededBy or SupersededElsewhere.
	SupersededElsewhere *Elsewhere      `json:"supersededElsewhere,omitempty"`
	Citations           []CitedDecision `json:"citations,omitempty"` // of decisions in other rooms
}

// InRecord reports whether the node is neither rejected nor set aside.
func (n *ViewNode) InRecord() bool { return n.Status != StatusRejected && !n.Aside }

// Origin returns the source that the node's own words come from.
func (n *ViewNode) Origin() Source {
	return n.Sources[max(slices.IndexFunc(n.Sources, func(s Source) bool { return !s.Merged }), 0)]
}

func (n *ViewNode) findSource(at stamp) (int, bool) {
	return slices.BinarySearchFunc(n.Sources, at, func(s Source, at stamp) int { return s.stamp().compare(at) })
}

// ViewEdge is an edge as people see it. Both ends are in the view, and neither is rejected.
type ViewEdge struct {
	ID          string   `json:"id"`
	Type        EdgeType `json:"type"`
	From        string   `json:"from"`
	To          string   `json:"to"`
	Status      Status   `json:"status"`
	Provisional bool     `json:"provisional,omitempty"`
	Sources     []Source `json:"sources"` // in order, never empty
	Reviews     []string `json:"reviews,omitempty"`
	Aside       bool     `json:"aside,omitempty"`     // a look has set it aside
	Assistant   bool     `json:"assistant,omitempty"` // an assistant proposed it, and no person has ruled on it

	// A contradiction stands until a look judges that it has ended. EndedBy is the
	// words that show it, and Withdrawn is true if they are the objector's own.
	Stands    bool    `json:"stands,omitempty"`
	EndedBy   *Source `json:"endedBy,omitempty"`
	Withdrawn bool    `json:"withdrawn,omitempty"`

	dismissals []dismissal
}

// Acceptance is one member's acceptance of a decision, in one wording.
type Acceptance struct {
	Review   string `json:"review"`
	Author   string `json:"author"`
	SentAt   int64  `json:"sentAt"`
	Name     string `json:"name"`
	Outdated bool   `json:"outdated,omitempty"` // the decision has been reworded, so it does not count

	review *review
}

// Objection is one member's dissent.
type Objection struct {
	Review   string `json:"review"`
	Author   string `json:"author"`
	SentAt   int64  `json:"sentAt"`
	Reason   string `json:"reason"`
	Late     bool   `json:"late,omitempty"`     // see ViewNode.AcceptedWithout
	Block    bool   `json:"block,omitempty"`    // it is the answer of someone who was asked to sign off
	Unsigned bool   `json:"unsigned,omitempty"` // a redaction rewrote it, so its author's signature is gone
}

// AcceptedWithout reports whether someone accepted the decision without having
// seen the entry that a source is from.
func (n *ViewNode) AcceptedWithout(s Source) bool {
	for _, a := range n.Acceptances {
		if !a.Outdated && a.review.missed(s) {
			return true
		}
	}
	return false
}

// CompareNodes orders nodes by their first source, then by where in it
// their quotes start.
func CompareNodes(a, b *ViewNode) int {
	if a.Clock != b.Clock {
		return cmp.Compare(a.Clock, b.Clock)
	}
	return compareItems(a.Sources[0], b.Sources[0], a.ID, b.ID)
}

func compareEdges(a, b *ViewEdge) int { return compareItems(a.Sources[0], b.Sources[0], a.ID, b.ID) }

func compareItems(a, b Source, aID, bID string) int {
	if order := a.stamp().compare(b.stamp()); order != 0 {
		return order
	}
	return stamp{int64(a.offset), aID}.compare(stamp{int64(b.offset), bID})
}

// NodeIDs returns the ids of some nodes.
func NodeIDs(nodes []*ViewNode) []string {
	ids := make([]string, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	return ids
}

// Superseded groups the superseded decisions among some nodes by the ids of their successors.
func Superseded(nodes []*ViewNode) map[string][]*ViewNode {
	superseded := map[string][]*ViewNode{}
	for _, n := range nodes {
		if n.SupersededBy != "" {
			superseded[n.SupersededBy] = append(superseded[n.SupersededBy], n)
		}
	}
	return superseded
}
