// Package graphcore is the meaning of a room: its entries, the graph that they
// add up to, and the record. It does no I/O and reads no clock, so the server,
// the agent and the browser (as WebAssembly) all get the same answers.
package graphcore

import "slices"

// NodeType is what a node stands for in the argument.
type NodeType string

// The six node types. Person nodes are derived from who wrote a message.
const (
	Claim    NodeType = "Claim"
	Concept  NodeType = "Concept"
	Question NodeType = "Question"
	Evidence NodeType = "Evidence"
	Person   NodeType = "Person"
	Decision NodeType = "Decision"
)

// EdgeType is the verb of the sentence "from TYPE to".
type EdgeType string

// The six edge types. ProposedBy edges are derived from who wrote a message.
const (
	Supports    EdgeType = "SUPPORTS"
	Contradicts EdgeType = "CONTRADICTS"
	Elaborates  EdgeType = "ELABORATES"
	Answers     EdgeType = "ANSWERS"
	ProposedBy  EdgeType = "PROPOSED_BY"
	Resolves    EdgeType = "RESOLVES"
)

// NodeTypes and EdgeTypes list the schema.
var (
	NodeTypes = []NodeType{Claim, Concept, Question, Evidence, Person, Decision}
	EdgeTypes = []EdgeType{Supports, Contradicts, Elaborates, Answers, ProposedBy, Resolves}
)

// Limits on what people and extractors write, in characters.
const (
	MaxMessageLength  = 16_000
	MaxTitleLength    = 200
	MaxNameLength     = 100
	MaxNodeNameLength = 1_000
	MaxReasonLength   = 2_000
)

// Writable reports whether a reading or a review may make a node of this type.
func (t NodeType) Writable() bool { return t != Person && slices.Contains(NodeTypes, t) }

// Writable reports whether a reading or a review may make an edge of this type.
func (t EdgeType) Writable() bool { return t != ProposedBy && slices.Contains(EdgeTypes, t) }

// Joins reports whether "from t to" is a sentence of the schema: only a
// question is answered, and only a decision resolves.
func (t EdgeType) Joins(from, to NodeType) bool {
	return t.Writable() && from.Writable() && to.Writable() &&
		(t != Answers || to == Question) && (t != Resolves || from == Decision)
}

// Node is a node as one reading or review states it. A review's has no message or quote.
type Node struct {
	ID      string   `json:"id"`
	Type    NodeType `json:"type"`
	Name    string   `json:"name"`
	Message string   `json:"message,omitempty"`
	Quote   string   `json:"quote,omitempty"`
	// Reworded says that a look wrote the name, which is not in the speaker's words.
	Reworded bool `json:"reworded,omitempty" parse:"leniently"`
	Ending
}

// Edge is an edge as one reading or review states it. From and To are node ids.
type Edge struct {
	ID      string   `json:"id"`
	Type    EdgeType `json:"type"`
	From    string   `json:"from"`
	To      string   `json:"to"`
	Message string   `json:"message,omitempty"`
	Quote   string   `json:"quote,omitempty"`
	Ending
}

// NodeID is the id of a new node. A stored id is never recomputed.
func NodeID(t NodeType, name string) string {
	return EntryID(string(t) + "\n" + NormalizeName(name))
}

// EdgeID is the id of a new edge between two node ids.
func EdgeID(t EdgeType, from, to string) string {
	return EntryID(string(t) + "\n" + from + "\n" + to)
}

// PersonID is the id of a member's Person node. It follows the member id, not
// the name: members rename themselves, and two may share a name.
func PersonID(member string) string { return personPrefix + EntryID(member) }

// No reading or review may state a node whose id starts with this.
const personPrefix = "person-"
