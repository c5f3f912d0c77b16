// Package transcript reads conversations that took place elsewhere, and gives
// them as the entries of a room. The same bytes always give the same entries.
package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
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
)

// ErrTooLarge is for a file of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("the file is larger than %d MiB: split it, or export it without media", MaxBytes>>20)

// Options say what a file may not. All are optional.
type Options struct {
	// Name is the file's name, which is the title of last resort.
	Name  string
	Title string
	// Language is "en" or "es". It is detected when empty.
	Language string
	// Channel picks one channel of a Slack export.
	Channel string
	// Dates is "dmy" or "mdy": how to read a date such as 01/02/2024.
	Dates string
}

// Transcript is a conversation, in the order in which it was held.
type Transcript struct {
	Title    string
	Language string
	Messages []Message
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
}

// ChoiceError says that a file can be read in several ways, and that one of
// Choices must be given for Option ("channel" or "dates").
type ChoiceError struct {
	Cause   string
	Option  string
	Choices []string
}

func (e *ChoiceError) Error() string { return e.Cause }

// Read finds the format of a file from its contents, and reads it.
func Read(data []byte, options Options) (*Transcript, error) {
	switch {
	case len(data) > MaxBytes:
		return nil, ErrTooLarge
	case !slices.Contains([]string{"", dayFirst, monthFirst}, options.Dates):
		return nil, fmt.Errorf("dates must be %s or %s, not %q", dayFirst, monthFirst, options.Dates)
	case !slices.Contains([]string{"", english, spanish}, options.Language):
		return nil, fmt.Errorf("the language must be %s or %s, not %q", english, spanish, options.Language)
	}
	read := readText
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		read = readZip
	}
	t, err := read(data, options)
	switch {
	case err != nil:
		return nil, err
	case len(t.Messages) == 0:
		return nil, errors.New(`the file holds no messages: write each on its own line, as "Name: text"`)
	case len(t.Messages) > MaxMessages:
		return nil, fmt.Errorf("the file holds %d messages, and the limit is %d: split it", len(t.Messages), MaxMessages)
	}
	t.Language = cmp.Or(options.Language, t.Language, detectLanguage(t.Messages))
	t.Title = cmp.Or(strings.TrimSpace(options.Title), t.Title, titleOfFile(options.Name), untitled[t.Language])
	return t, nil
}

func titleOfFile(name string) string {
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	return strings.Trim(strings.TrimSuffix(base, path.Ext(base)), " _-")
}

func readText(data []byte, options Options) (*Transcript, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("the file is not text: %w", err)
	}
	lines, err := splitLines(norm.NFC.String(string(text)))
	switch {
	case err != nil:
		return nil, err
	case len(lines) == 0:
		return &Transcript{}, nil
	case isJSON(text):
		return readJSON(text)
	case isCaptions(lines):
		return readCaptions(lines)
	}
	stampLines(lines)
	if isIRC(lines) {
		return readIRC(lines, options)
	}
	if isHeaded(lines) {
		return readHeaded(lines, options)
	}
	if shape, ok := stampedShape(lines); ok {
		return readStamped(lines, shape, options)
	}
	return readNamed(lines, options)
}

// line is a line that is not blank.
type line struct {
	number int
	text   string
	// afterBlank marks the start of a paragraph.
	afterBlank bool
	// stamp is the date or time with which text starts, if it does.
	stamp *stamp
}

func (l line) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", l.number, fmt.Sprintf(format, args...))
}

// excerpt is enough of the line to recognise it in an error.
func (l line) excerpt() string {
	return fmt.Sprintf("%.60q", strings.TrimSpace(l.text))
}

var (
	// plainSpacing undoes other systems' line ends, and the no-break spaces that
	// web pages and phones put in names and times.
	plainSpacing = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u202f", " ")
	// styleCode sets colour or weight, in a terminal or on IRC.
	styleCode = regexp.MustCompile(`\x1b\[[\d;]*[mK]|\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]`)
)

func splitLines(text string) ([]line, error) {
	var lines []line
	number, afterBlank := 0, false
	for raw := range strings.SplitSeq(plainSpacing.Replace(text), "\n") {
		number++
		l := line{number: number, text: clean(raw), afterBlank: afterBlank}
		if !utf8.ValidString(raw) || strings.ContainsRune(raw, 0) {
			return nil, l.errorf("this is not UTF-8 text: save the file as plain text in UTF-8")
		}
		if afterBlank = l.text == ""; afterBlank {
			continue
		}
		if len(lines) == maxLines {
			return nil, l.errorf("the file has more than %d lines: split it", maxLines)
		}
		lines = append(lines, l)
	}
	return lines, nil
}

func clean(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' }) {
		text = styleCode.ReplaceAllString(text, "")
	}
	// Files that were joined keep their byte-order marks, and DOS ends one with 0x1a.
	return strings.TrimRight(strings.TrimPrefix(text, "\ufeff"), " \t\f\v\u3000\x1a")
}

// opening is the part of a file from which its format is judged.
func opening(lines []line) []line {
	return lines[:min(len(lines), 200)]
}
