package record

import (
	"strconv"
	"strings"
	"unicode"
)

// plain puts text on one line, without the characters that could move a
// terminal's cursor or reverse the words around it.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff' || r == '\ufffe' || r == '\uffff'
	}), " ")
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// escapeMarkdown makes text that is only text, in CommonMark and on GitHub, at
// any place in a line. It escapes no more than that, since people read the source too.
func escapeMarkdown(text string) string {
	runes := []rune(plain(text))
	at := func(i int) rune {
		if i < 0 || i >= len(runes) {
			return ' '
		}
		return runes[i]
	}
	mayBeMath := strings.Count(text, "$") > 1
	onlyDigits := true // so far
	var escaped strings.Builder
	for i, r := range runes {
		var special bool
		switch r {
		case '\\', '`', '*', '[', ']', '<', '~', '|':
			special = true
		case '_':
			special = !isWordRune(at(i-1)) || !isWordRune(at(i+1))
		case '&':
			special = at(i+1) != ' '
		case '$':
			special = mayBeMath
		case '#': // opens or closes a heading
			special = i == 0 || at(i-1) == ' ' && !isWordRune(at(i+1))
		case '>', '-', '+', '=':
			special = i == 0
		case ':': // a table's rule, or an address
			special = i == 0 || at(i+1) == '/'
		case '.', ')': // a list's marker, or an address
			special = onlyDigits && i > 0 && at(i+1) == ' ' || r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www")
		}
		if special {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
		onlyDigits = onlyDigits && unicode.IsDigit(r)
	}
	return escaped.String()
}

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
	for _, r := range plain(text) {
		if r > unicode.MaxASCII || r == ' ' || isWordRune(r) || strings.ContainsRune(safe, r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(escape(r))
		}
	}
	return escaped.String()
}
