package graphcore

import (
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
)

// CiteKind says how a decision bears on the one in another room that it cites.
type CiteKind string

// The kinds of cite. To say that a decision supersedes another is only a claim:
// the other's status changes by a supersede review in its own room.
const (
	CiteCites      CiteKind = "cites"
	CiteSupersedes CiteKind = "supersedes"
)

// Elsewhere is a decision in another room, with the review that names it. It has no
// name, because a reader of this room may have no right to the other.
type Elsewhere struct {
	Room   string `json:"room"`
	ID     string `json:"id"`
	Review string `json:"review"`
	Author string `json:"author"`
}

// CitedDecision is a decision in another room that one in this room cites, or claims to supersede.
type CitedDecision struct {
	Elsewhere
	Supersedes bool `json:"supersedes,omitempty"`
}

// DecisionPath is a decision's permanent address on its server. Every sign in
// the ids is escaped, so the path is also safe as it stands in markdown and YAML.
func DecisionPath(room, id string) string { return "/d/" + escapeID(room) + "/" + escapeID(id) }

func escapeID(id string) string {
	var escaped strings.Builder
	for _, b := range []byte(id) {
		if isASCIILetterOrDigit(rune(b)) || b == '-' {
			escaped.WriteByte(b)
		} else {
			escaped.WriteString("%" + strings.ToUpper(hex.EncodeToString([]byte{b})))
		}
	}
	return escaped.String()
}

func isASCIILetterOrDigit(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// These bound the ids that a review may give for a decision in another room.
const minRoomIDLength, maxForeignIDLength = 20, 96

// pointsElsewhere reports whether a review's By names a decision in another room. A
// supersede whose room is no room's id stays within its own room, since a script
// may have a use of its own for that field.
func (r *Review) pointsElsewhere() bool {
	return (r.Action == ActionCite || r.Action == ActionSupersede) &&
		len(r.Room) >= minRoomIDLength && len(r.Room) <= maxForeignIDLength &&
		!strings.ContainsFunc(r.Room, func(r rune) bool { return !isASCIILetterOrDigit(r) })
}

// isForeignID takes the ids that scripts choose too, but no sentence.
func isForeignID(id string) bool {
	return id != "" && len(id) <= maxForeignIDLength && !strings.ContainsFunc(id, unicode.IsSpace)
}

func (r *review) elsewhere() Elsewhere { return Elsewhere{r.Room, r.By, r.id, r.Author} }

// validateElsewhere checks a new review that points into another room. Its Name is
// by then the wording of this room's decision, so it can hold no words of the other.
func validateElsewhere(r Review, item *ViewNode) error {
	switch {
	case !r.pointsElsewhere() || !isForeignID(r.By):
		return &Refusal{RefusedIncomplete, "only a cite or a supersede points into another room, and it needs the ids of that room and of its decision"}
	case r.Was+r.Reason+r.Text+r.Due != "" || r.Node != nil || r.Edge != nil || r.Task != nil:
		return &Refusal{RefusedWrongType, "a review that points into another room holds ids only: give the details in a message"}
	case item == nil || item.Type != Decision:
		return &Refusal{RefusedWrongType, "only a decision can cite a decision in another room, or be superseded by one"}
	}
	return r.check()
}

// showCitations gives the last word on each decision that the reviews cite. A claim to
// supersede a decision ends when that decision supersedes this one: people have gone back to it.
func showCitations(reviews []*review) []CitedDecision {
	var cited []CitedDecision
	for _, r := range reviews {
		if !r.pointsElsewhere() {
			continue
		}
		cited = slices.DeleteFunc(cited, func(c CitedDecision) bool {
			return c.Room == r.Room && c.ID == r.By && (r.Action == ActionCite || c.Supersedes)
		})
		if r.Action == ActionCite {
			cited = append(cited, CitedDecision{r.elsewhere(), r.Type == string(CiteSupersedes)})
		}
	}
	return cited
}

// applyElsewhere restores a decision that claims to supersede its own successor, as going back within a room does.
func (r *ruling) applyElsewhere(by *review) {
	switch successor := r.supersededElsewhere; {
	case by.Action == ActionSupersede:
		r.superseder, r.supersededElsewhere = nil, by
	case by.Type == string(CiteSupersedes) && successor != nil && successor.Room == by.Room && successor.By == by.By:
		r.supersededElsewhere = nil
	}
}
