package llmtest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Look is the user message of a second look.
type Look struct {
	Topic          string
	MaxPoints      int
	Known          []string
	Earlier, Turns []Turn
}

// Turn is a row of a look's turns.
type Turn Message

// UnmarshalText reads a row such as "12 Ana: Hello".
func (t *Turn) UnmarshalText(row []byte) (err error) {
	n, rest, _ := strings.Cut(string(row), " ")
	t.Author, t.Text, _ = strings.Cut(rest, ": ")
	t.N, err = strconv.Atoi(n)
	return err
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
