package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// jsonStart is an object or a list of objects, and never "[10:03] Ana: hello".
var jsonStart = regexp.MustCompile(`^\s*(?:\[\s*)?\{\s*["}]`)

func isJSON(text []byte) bool { return jsonStart.Match(text) }

// readJSON reads the turns of a gold file, or one day's file from a Slack export.
func readJSON(text []byte) (*Transcript, error) {
	if bytes.TrimSpace(text)[0] == '[' {
		var day []slackMessage
		if err := decode(text, &day); err != nil {
			return nil, err
		}
		for i, m := range day {
			if m.TS == "" {
				return nil, fmt.Errorf(`item %d has no "ts", so the list is not from Slack: give {"turns": [{"speaker": …, "text": …}]}`, i+1)
			}
		}
		return &Transcript{Messages: slackMessages(day, map[string]string{})}, nil
	}
	var gold struct {
		Title, Language string
		Turns           []struct{ Speaker, Text string }
	}
	if err := decode(text, &gold); err != nil {
		return nil, err
	}
	if gold.Turns == nil {
		return nil, errors.New(`the JSON has no "turns": give {"turns": [{"speaker": …, "text": …}]}`)
	}
	t := &Transcript{Title: gold.Title}
	if untitled[gold.Language] != "" {
		t.Language = gold.Language
	}
	for i, turn := range gold.Turns {
		// Gold refers to turns by number, so none may be left out.
		m := Message{Speaker: strings.TrimSpace(turn.Speaker), Text: cmp.Or(strings.TrimSpace(turn.Text), "…")}
		if m.Speaker == "" {
			return nil, fmt.Errorf(`turn %d has no "speaker"`, i+1)
		}
		t.Messages = append(t.Messages, m)
	}
	return t, nil
}

func decode(data []byte, into any) error {
	if bytes.Count(data, []byte(",")) > maxLines {
		return errors.New("the JSON holds too many items: split it")
	}
	if err := json.Unmarshal(data, into); err != nil {
		return placeError(data, err)
	}
	return nil
}

// placeError adds the line to an error from decoding data.
func placeError(data []byte, err error) error {
	offset, cause := int64(0), err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, cause = wrong.Offset, fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the file"), wrong.Value)
	}
	return fmt.Errorf("line %d: %s", 1+bytes.Count(data[:offset], []byte("\n")), cause)
}
