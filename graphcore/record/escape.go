package record

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain puts text on one line, without the characters that could move a
// terminal's cursor or reverse the words around it.
func Plain(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), isSpacing), " ")
}

func isSpacing(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff' || r == '\ufffe' || r == '\uffff'
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// escapeMermaid is for a quoted label. Mermaid has no backslash; it reads "#35;" as a character.
func escapeMermaid(text string) string {
	escaped := escapeSigns(text, ",.?!'-+/=()", func(r rune) string { return "#" + strconv.Itoa(int(r)) + ";" })
	// Mermaid takes any line with "direction TB" in it for a setting, even inside quotes.
	return strings.ReplaceAll(escaped, "direction ", "direction#32;")
}

// escapeArgdown is for a statement. Full stops can make shortcodes there, such as ".A.".
func escapeArgdown(text string) string {
	escaped := escapeSigns(text, ",?!'\";%", func(r rune) string { return `\` + string(r) })
	return strings.ReplaceAll(escaped, `\. `, ". ")
}

// quoteYAML makes a double-quoted scalar. It also hides the signs by which
// Argdown finds the end of its YAML, before any YAML parser sees it.
func quoteYAML(text string) string {
	return `"` + escapeSigns(text, ",.?!'-+/:;()@_#&%", func(r rune) string { return `\x` + strconv.FormatInt(int64(r), 16) }) + `"`
}

// escapeSigns escapes all ASCII punctuation that is not known to be safe.
func escapeSigns(text, safe string, escape func(rune) string) string {
	var escaped strings.Builder
	for _, r := range Plain(text) {
		if r > unicode.MaxASCII || r == ' ' || isWordRune(r) || strings.ContainsRune(safe, r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(escape(r))
		}
	}
	return escaped.String()
}
