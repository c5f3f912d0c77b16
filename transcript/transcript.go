// Package transcript reads conversations that took place elsewhere, and gives
// them as the entries of a room. The same bytes always give the same entries.
//
// The formats are the rows of the table in readers.go. Each reader puts every
// line of a file into a draft, as part of a message or as something left out.
package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Limits on what Read takes.
const (
	MaxBytes    = 64 << 20
	MaxMessages = 500_000
	// maxInflated bounds all that is unpacked from one zip file.
	maxInflated = 256 << 20
	// maxLines bounds lines of text and items in JSON, which can each cost a
	// hundred times their size in memory.
	maxLines = 4 * MaxMessages
	// maxCorrections bounds each of the lists in Options.
	maxCorrections = 1000
)

// ErrTooLarge is for a file of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("the file is larger than %d MiB: split it, or export it without media", MaxBytes>>20)

// Options supply what a file leaves open, and correct how it is read. All are optional.
type Options struct {
	// Name is the file's name, which is the title of last resort.
	Name  string
	Title string
	// Language is a tag such as "en" or "es". It is detected when empty.
	Language string
	// Channel picks one channel of a Slack export, or one chat of a Telegram export.
	Channel string
	// Dates is "dmy" or "mdy": how to read a date such as 01/02/2024.
	Dates string
	// Join holds pairs such as "ana_=Ana Ruiz". The messages of the first name go to the second.
	Join []string
	// Speakers are names to take as speakers, though they look like labels.
	Speakers []string
	// NotSpeakers are names whose lines belong to the message above them.
	NotSpeakers []string
	// Preview is for showing a person how the file is read. A name that may not
	// be a speaker is then marked in the summary, and is not an error.
	Preview bool
}

// Transcript is a conversation, in the order in which it was held.
type Transcript struct {
	Title    string
	Language string
	Messages []Message

	format  Format
	leftOut tally
	labels  []string
	doubts  []doubt
}

// Message is what one speaker said in one turn.
type Message struct {
	Speaker string
	Text    string
	// SentAt is in Unix milliseconds, and 0 where the file gives no date.
	SentAt int64
	// ReplyTo counts from 1 to an earlier message, and is 0 for no reply.
	ReplyTo int
	// account tells apart speakers of the same name, where the file can.
	account string
	// line is where the message starts, in a file that is read by lines.
	line int
}

// ChoiceError says that a file can be read in several ways, and that one of
// Choices must be given for Option: "channel", "dates" or OptionSpeaker.
type ChoiceError struct {
	Cause   string
	Option  string
	Choices []string
}

// OptionSpeaker has one choice: a name to give in Speakers, or else in NotSpeakers.
const OptionSpeaker = "speaker"

func (e *ChoiceError) Error() string { return e.Cause }

// Read finds the format of a file from its contents, and reads it.
func Read(data []byte, options Options) (*Transcript, error) {
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	read := readText
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		read = readZip
	}
	t, err := read(data, options)
	if err == nil {
		err = t.correct(options)
	}
	switch {
	case err != nil:
		return nil, err
	case len(t.Messages) == 0 && len(t.leftOut) > 0:
		return nil, fmt.Errorf("the file holds no messages, only %s", t.leftOut)
	case len(t.Messages) == 0:
		return nil, errors.New(`the file holds no messages: write each on its own line, as "Name: text"`)
	case len(t.Messages) > MaxMessages:
		return nil, fmt.Errorf("the file holds %d messages, and the limit is %d: split it", len(t.Messages), MaxMessages)
	}
	t.Language = cmp.Or(options.Language, t.Language, detectLanguage(t.Messages))
	t.Title = cmp.Or(strings.TrimSpace(options.Title), t.Title, titleOfFile(options.Name), untitled[graphcore.LanguageOf(t.Language)])
	return t, nil
}

func (o Options) check() error {
	switch {
	case !slices.Contains([]string{"", dayFirst, monthFirst}, o.Dates):
		return fmt.Errorf("dates must be %s or %s, not %q", dayFirst, monthFirst, o.Dates)
	case max(len(o.Join), len(o.Speakers), len(o.NotSpeakers)) > maxCorrections:
		return fmt.Errorf("at most %d speakers can be corrected at once", maxCorrections)
	case o.Language != "":
		return graphcore.CheckLanguage(o.Language)
	}
	return nil
}

func titleOfFile(name string) string {
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	return strings.Trim(strings.TrimSuffix(base, path.Ext(base)), " _-")
}
