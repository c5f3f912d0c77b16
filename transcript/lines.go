package transcript

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// decodeText takes text as Windows and other systems save it: UTF-8, UTF-16
// with a byte-order mark, or Windows-1252.
func decodeText(data []byte) (string, error) {
	unmarked := encoding.Nop
	if isWindows1252(data) {
		unmarked = charmap.Windows1252
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	if err != nil {
		return "", fmt.Errorf("the file is not text: %w", err)
	}
	text, number := plainLineEnds.Replace(string(decoded)), 0
	for raw := range strings.Lines(text) {
		if number++; !utf8.ValidString(raw) || strings.ContainsRune(raw, 0) {
			return "", fmt.Errorf("line %d: this is not UTF-8 text: save the file as plain text in UTF-8", number)
		}
	}
	return text, nil
}

// isWindows1252 holds for Western text that is not UTF-8. It fails for damaged
// UTF-8, and for the code pages of other scripts, which would come out garbled.
func isWindows1252(data []byte) bool {
	valid := bytes.ToValidUTF8(data, nil)
	stray := len(data) - len(valid)
	return stray > len(valid)-utf8.RuneCount(valid) && 3*stray < len(data)
}

// line is a line that is not blank.
type line struct {
	// number counts all of the file's lines from 1, and index those that are not blank from 0.
	number, index int
	text          string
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

func (l line) afterStamp() string {
	if l.stamp != nil {
		return l.stamp.rest
	}
	return strings.TrimSpace(l.text)
}

func (l line) timed() bool { return l.stamp != nil && l.stamp.timed }

func (l line) startsParagraph() bool { return l.afterBlank || l.index == 0 }

func (l line) indented() bool { return l.text[0] == ' ' || l.text[0] == '\t' }

var (
	plainLineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	// plainSpaces undoes the no-break spaces that web pages and phones put in names and times.
	plainSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ")
	// styleCode sets colour or weight, in a terminal or on IRC.
	styleCode = lazyRegexp(`\x1b\[[\d;]*[mK]|\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]`)
)

func plainText(text string) string { return norm.NFC.String(plainSpaces.Replace(text)) }

func splitLines(text string) ([]line, error) {
	var lines []line
	number, afterBlank := 0, false
	for raw := range strings.SplitSeq(text, "\n") {
		number++
		l := line{number: number, index: len(lines), text: clean(raw), afterBlank: afterBlank}
		if afterBlank = strings.TrimSpace(l.text) == ""; afterBlank {
			continue
		}
		if len(lines) == maxLines {
			return nil, l.errorf("the file has more than %d lines: split it", maxLines)
		}
		l.stamp = parseStamp(l.text, number)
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

// maxShortLine is the most bytes in a line that a program wrote about the talk.
const maxShortLine = 300

// matchShort is for the patterns of such lines. It spares long lines the search.
func matchShort(pattern *expression, text string) bool {
	return len(text) <= maxShortLine && pattern.MatchString(text)
}
