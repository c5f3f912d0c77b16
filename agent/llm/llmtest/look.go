package llmtest

import (
	"encoding/json"
	"fmt"
)

// Look is the user message of a second look.
type Look struct {
	Topic     string
	MaxPoints int
	// Known has the id, kind, speaker and text of each item.
	Known          [][4]string
	Earlier, Turns []Turn
}

// Turn is a row of a look's turns.
type Turn Message

// UnmarshalJSON reads a row.
func (t *Turn) UnmarshalJSON(row []byte) error {
	return json.Unmarshal(row, &[]any{&t.N, &t.Author, &t.Text})
}

// parseLook returns nil for any other message.
func parseLook(content string) *Look {
	var look Look
	if json.Unmarshal([]byte(content), &look) != nil || len(look.Turns) == 0 {
		return nil
	}
	return &look
}

// usualAnswer makes a Claim of as many turns as it may.
func (l *Look) usualAnswer() string {
	points := []map[string]any{}
	for _, turn := range l.Turns[:min(len(l.Turns), l.MaxPoints)] {
		points = append(points, map[string]any{"id": fmt.Sprint("a", turn.N), "n": turn.N, "type": "Claim", "quote": opening(turn.Text)})
	}
	text, _ := json.Marshal(map[string]any{"points": points})
	return string(text)
}
