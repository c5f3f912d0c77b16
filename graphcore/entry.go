package graphcore

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
)

// Schema is the value of a room document's "schema" key.
const Schema = 1

// Section is the root key of the room document that an entry lives under.
type Section string

// The sections of a room document.
const (
	SectionRoom     Section = "room"
	SectionMembers  Section = "members"
	SectionMessages Section = "messages"
	SectionReadings Section = "readings"
	SectionReviews  Section = "reviews"
)

// Entry is one string of a room document.
type Entry struct {
	Section Section `json:"section"`
	Key     string  `json:"key,omitempty"` // the member id, in SectionMembers
	Text    string  `json:"text"`          // JSON
}

const idLength = 20

// EntryID is the first 20 hex digits of the SHA-256 of an entry's text.
func EntryID(text string) string {
	sum := sha256.Sum256([]byte(text))
	var digits [idLength]byte
	hex.Encode(digits[:], sum[:idLength/2])
	return string(digits[:])
}

// ID is the entry's id. A stub has the id of the entry that it replaces.
func (e Entry) ID() string {
	if e.IsStub() {
		return e.Text[len(stubStart):][:idLength]
	}
	return EntryID(e.Text)
}

// Room is a room's own entry.
type Room struct {
	Title     string `json:"title"`
	Language  string `json:"language"`
	CreatedAt int64  `json:"createdAt"` // Unix ms
}

// Member is a person, a script, or a speaker of a transcript.
type Member struct {
	Name string `json:"name"`
}

// Message is something that a member said.
type Message struct {
	Author  string `json:"author"`
	Clock   int64  `json:"clock"`
	After   string `json:"after,omitempty" parse:"leniently"` // the id of the entry that it follows, once clocks have reached 2^52
	SentAt  int64  `json:"sentAt"`                            // Unix ms; 0 where a transcript gives no date
	Text    string `json:"text"`
	ReplyTo string `json:"replyTo,omitempty"`
	// Device tells apart the devices of one author.
	Device   string   `json:"device,omitempty" parse:"leniently"`
	Mentions []string `json:"mentions,omitempty" parse:"leniently"` // the ids of the members that it names with "@"
}

// Turn is a message as extractors see it.
type Turn struct {
	ID, Author, AuthorName, Text, ReplyTo string
}

// ReadingKind says who made a reading, and so how much it counts.
type ReadingKind string

// The kinds of reading.
const (
	KindModel       ReadingKind = "model"
	KindBuiltin     ReadingKind = "builtin"
	KindProvisional ReadingKind = "provisional"  // built-in, with a model's reading expected
	KindFailed      ReadingKind = "failed"       // the model gave up on these messages
	KindSummary     ReadingKind = "summary"      // the closing synthesis
	KindBuiltinLook ReadingKind = "builtin-look" // a second look by the built-in extractor
	KindModelLook   ReadingKind = "model-look"   // a second look by a model
	KindAssistant   ReadingKind = "assistant"    // what an assistant proposes, beside the reading that counts
)

// IsLook reports whether a reading of this kind is a second look, and not a first reading.
func (k ReadingKind) IsLook() bool { return k == KindBuiltinLook || k == KindModelLook }

// Reading is one pass of an extractor over some messages. Its items may also
// cite messages that it does not cover.
type Reading struct {
	Extractor string      `json:"extractor"`
	Kind      ReadingKind `json:"kind"`
	Clock     int64       `json:"clock"`
	After     string      `json:"after,omitempty" parse:"leniently"`
	Messages  []string    `json:"messages"`
	Nodes     []Node      `json:"nodes"`
	Edges     []Edge      `json:"edges"`

	// Edits says which edit it read, for each edited message that it covers or cites.
	Edits []Edit `json:"edits,omitempty" parse:"leniently"`

	// A synthesis has its text, and the View.Revision that it was written from.
	Summary  string `json:"summary,omitempty"`
	Revision int    `json:"revision,omitempty" parse:"leniently"`

	// Only a look has these, but an assistant's reading may have actions.
	Actions     []ActionItem `json:"actions,omitempty" parse:"leniently"`
	Topics      []TopicStart `json:"topics,omitempty" parse:"leniently"`
	Suggestions []Suggestion `json:"suggestions,omitempty" parse:"leniently"`
}

// Edit names the review that gave a message the text that an extractor read.
type Edit struct {
	Message string `json:"message"`
	Review  string `json:"review"`
}

// Action is what a review does.
type Action string

// The actions, each with the fields of Review that it uses.
const (
	ActionConfirm   Action = "confirm"   // Item
	ActionReject    Action = "reject"    // Item
	ActionRename    Action = "rename"    // Item, Name, Was
	ActionRetype    Action = "retype"    // Item, Type
	ActionMerge     Action = "merge"     // Item, Into
	ActionAdd       Action = "add"       // Node
	ActionLink      Action = "link"      // Edge
	ActionAccept    Action = "accept"    // Item, Name, Seen
	ActionObject    Action = "object"    // Item, Reason
	ActionSupersede Action = "supersede" // Item, By, and Room if By is in another room
	ActionCite      Action = "cite"      // Item, Room, By, Type (a CiteKind)
	ActionComplete  Action = "complete"  // Item, which is a task
	ActionLook      Action = "look"      // asks the agent for a second look
	ActionMark      Action = "mark"      // Message, Type (a MarkKind), and Node with any Edge, or Task
	ActionDecline   Action = "decline"   // Message, Type (a SuggestionKind)
	ActionAssign    Action = "assign"    // Item (a task), Member, Due
	ActionDescribe  Action = "describe"  // Item, Type (an Aspect), Text
	ActionRequest   Action = "request"   // Item, Members, Due
	ActionRemove    Action = "remove"    // Item, Member (a decider)
	ActionAnswer    Action = "answer"    // Item, Review (the request), Name, Type (a Position), Reason, Seen
	ActionEdit      Action = "edit"      // Message, Text
	ActionWithdraw  Action = "withdraw"  // Message
	ActionJoin      Action = "join"      // Member, Into
	ActionClose     Action = "close"     // Seen
	ActionReopen    Action = "reopen"
	ActionDismiss   Action = "dismiss" // Notice
	ActionUndo      Action = "undo"    // Review
)

// Review is a person's word on the graph or the room.
type Review struct {
	Author string `json:"author"`
	Clock  int64  `json:"clock"`
	After  string `json:"after,omitempty" parse:"leniently"`
	SentAt int64  `json:"sentAt"`
	Action Action `json:"action"`
	Item   string `json:"item,omitempty"`
	// Name is the new name in a rename. In other reviews it is the wording that the author saw.
	Name   string `json:"name,omitempty"`
	Was    string `json:"was,omitempty" parse:"leniently"` // the name before a rename
	Type   string `json:"type,omitempty"`                  // a NodeType or an EdgeType, as Item is
	Into   string `json:"into,omitempty"`
	Node   *Node  `json:"node,omitempty"`
	Edge   *Edge  `json:"edge,omitempty"`
	Reason string `json:"reason,omitempty"`
	By     string `json:"by,omitempty"`
	Notice string `json:"notice,omitempty"`
	Review string `json:"review,omitempty"`

	// Room is the id of another room, in which By names a decision.
	Room string `json:"room,omitempty" parse:"leniently"`

	Message string      `json:"message,omitempty" parse:"leniently"`
	Text    string      `json:"text,omitempty" parse:"leniently"`
	Task    *ActionItem `json:"task,omitempty" parse:"leniently"`
	Member  string      `json:"member,omitempty" parse:"leniently"`
	Members []string    `json:"members,omitempty" parse:"leniently"`
	Due     string      `json:"due,omitempty" parse:"leniently"`
	// Device tells apart the devices of one author.
	Device string `json:"device,omitempty" parse:"leniently"`
	// Seen has the highest clock that the writer had from each author, and from each device of an author.
	Seen map[string]int64 `json:"seen,omitzero"`
}

// Author returns the member whose message, review or name this is, and "" for any other entry.
func (e Entry) Author() string {
	switch e.Section {
	case SectionMembers:
		return e.Key
	case SectionMessages:
		return parseOrZero(e.Text, messageField).Author
	case SectionReviews:
		return parseOrZero(e.Text, reviewField).Author
	}
	return ""
}

// Entry encodes the room.
func (r Room) Entry() Entry { return Entry{Section: SectionRoom, Text: encode(r)} }

// Entry encodes the member with the given id.
func (m Member) Entry(id string) Entry {
	return Entry{Section: SectionMembers, Key: id, Text: encode(m)}
}

// Entry encodes the message.
func (m Message) Entry() Entry { return Entry{Section: SectionMessages, Text: encode(m)} }

// Entry encodes the reading.
func (r Reading) Entry() Entry {
	r.Messages, r.Nodes, r.Edges = orEmpty(r.Messages), orEmpty(r.Nodes), orEmpty(r.Edges)
	return Entry{Section: SectionReadings, Text: encode(r)}
}

// Entry encodes the review.
func (r Review) Entry() Entry { return Entry{Section: SectionReviews, Text: encode(r)} }

// encode takes only this package's plain structs, which cannot fail to encode.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

// orEmpty makes a nil list encode as [] and not as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
