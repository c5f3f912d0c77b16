package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synapse-rooms/synapse/graphcore"
)

// jsonStart is an object or a list of objects, and never "[10:03] Ana: hello".
var jsonStart = lazyRegexp(`^\s*(?:\[\s*)?\{\s*["}]`)

// ignored takes the place of a JSON value that is only counted or skipped.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }

// keysOfJSON gives the keys of the outer object. It adds, in brackets, the keys
// of the first item in the list of messages.
func keysOfJSON(text string) (map[string]bool, error) {
	keys := map[string]bool{}
	if !isJSONList(text) {
		var outer map[string]ignored
		if err := decode(text, &outer); err != nil {
			return nil, err
		}
		for key := range outer {
			keys[strings.ToLower(key)] = true
		}
		if !keys["messages"] || keys["turns"] {
			return keys, nil
		}
	}
	// An array of one takes the first item, and skips the others.
	first, err := decodeMessages[[1]map[string]ignored](text)
	for key := range first[0] {
		keys["["+key+"]"] = true
	}
	return keys, err
}

func isJSONList(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "[") }

// decodeMessages takes a list that is the whole file, or is under the key "messages".
func decodeMessages[List any](text string) (List, error) {
	var outer struct{ Messages List }
	var into any = &outer
	if isJSONList(text) {
		into = &outer.Messages
	}
	err := decode(text, into)
	return outer.Messages, err
}

func jsonWith(anyOf ...string) func(*file) float64 {
	return func(f *file) float64 {
		return certain(slices.ContainsFunc(anyOf, func(key string) bool { return f.jsonKeys[key] }))
	}
}

func fitJSON(f *file) float64 { return certain(f.jsonKeys != nil) }

func refuseJSON(*file) (*draft, error) {
	return nil, errors.New(`the JSON is not from Slack, Telegram, Discord or GitHub, and has no "turns": give {"turns": [{"speaker": …, "text": …}]}`)
}

// readGold reads the turns of a gold file.
func readGold(f *file) (*draft, error) {
	var gold struct {
		Title, Language string
		Turns           []struct{ Speaker, Text string }
	}
	if err := decode(f.text, &gold); err != nil {
		return nil, err
	}
	d := &draft{title: gold.Title}
	if graphcore.CheckLanguage(gold.Language) == nil {
		d.language = gold.Language
	}
	for i, t := range gold.Turns {
		if strings.TrimSpace(t.Speaker) == "" {
			return nil, fmt.Errorf(`turn %d has no "speaker"`, i+1)
		}
		// Gold refers to turns by number, so none may be left out.
		d.add(turn{speaker: t.Speaker}, cmp.Or(strings.TrimSpace(t.Text), "…"))
	}
	return d, nil
}

// addWithExtras takes a message, and counts the attachments and reactions that it had.
func (d *draft) addWithExtras(t turn, text string, attachments, reactions int) {
	for range attachments {
		d.leftOut.add(reasonAttachment, 0, "")
	}
	for range reactions {
		d.leftOut.add(reasonReaction, 0, "")
	}
	if attachments == 0 || strings.TrimSpace(text) != "" {
		d.add(t, plainLineEnds.Replace(text))
	}
}

// unixMilliseconds reads seconds since 1970, and gives 0 for anything else.
func unixMilliseconds(seconds string) int64 {
	if n, _ := strconv.ParseFloat(seconds, 64); n > 0 && n < 1e11 {
		return int64(n * 1000)
	}
	return 0
}

// isoMilliseconds reads a time in the form of RFC 3339, and gives 0 for anything else.
func isoMilliseconds(text string) int64 {
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return max(0, at.UnixMilli())
	}
	return 0
}

func decode(text string, into any) error {
	if strings.Count(text, ",") > maxLines {
		return errors.New("the JSON holds too many items: split it")
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return placeError(text, err)
	}
	return nil
}

// placeError adds the line to an error from decoding text.
func placeError(text string, err error) error {
	offset, cause := int64(0), err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, cause = wrong.Offset, fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the file"), wrong.Value)
	}
	return fmt.Errorf("line %d: %s", 1+strings.Count(text[:offset], "\n"), cause)
}
