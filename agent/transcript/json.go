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
		day, err := decodeList[slackMessage](text)
		if err != nil {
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
	if err := json.Unmarshal(text, &gold); err != nil {
		return nil, placeError(text, err)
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

func decodeList[T any](data []byte) ([]T, error) {
	// Each item costs far more memory than the two bytes of "{}".
	if bytes.Count(data, []byte("{")) > maxLines {
		return nil, fmt.Errorf("the JSON holds more than %d objects: split it", maxLines)
	}
	var list []T
	if err := json.Unmarshal(data, &list); err != nil {
		return nil, placeError(data, err)
	}
	return list, nil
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
