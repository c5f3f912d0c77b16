package graphcore

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Wording returns a node's name as people are shown it. See Capitalize.
func (v *View) Wording(n *ViewNode) string {
	if n.Type == Concept || n.Type == Person {
		return n.Name
	}
	return v.Capitalize(n.Name)
}

// Capitalize starts a statement with a capital, since most are cut from the middle
// of a sentence. It spares a first word such as "iOS", "max_age" or a member's nick.
func (v *View) Capitalize(statement string) string {
	word := firstWord(statement)
	isOdd := func(r rune) bool { return !unicode.IsLower(r) && r != '\'' && r != '’' && r != '-' }
	if word == "" || strings.ContainsFunc(word, isOdd) || v.refreshRoster().names[word] {
		return statement
	}
	start := strings.TrimLeft(statement, openingMarks)
	initial, size := utf8.DecodeRuneInString(start)
	return strings.TrimSuffix(statement, start) + string(unicode.ToTitle(initial)) + start[size:]
}

const openingMarks = "¿¡\"“«"

func firstWord(statement string) string {
	word, _, _ := strings.Cut(strings.TrimLeft(statement, openingMarks), " ")
	return strings.TrimRight(word, ",:;?!")
}

func sameWording(a, b string) bool { return a == b || NormalizeName(a) == NormalizeName(b) }

// Shorten puts text on one line of at most limit characters, ending in "…" if it was cut.
func Shorten(text string, limit int) string {
	text = oneLine(text)
	kept := Prefix(text, limit-1)
	if Prefix(text, limit) == text {
		return text
	}
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)*2/3 {
		kept = kept[:space]
	}
	return kept + "…"
}

// Prefix returns up to so many characters from the start of text.
func Prefix(text string, characters int) string {
	for at := range text {
		if characters--; characters < 0 {
			return text[:at]
		}
	}
	return text
}
