package graphcore

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// NormalizeName gives the key under which two spellings are one name. It folds
// case, Latin accents, spacing, closing punctuation, articles and plurals, in
// English and Spanish alike. The key is for comparing, not for showing.
//
// Node ids are made from it, so a change here stops new readings from finding
// the nodes of stored rooms.
func NormalizeName(name string) string {
	var words []string
	for word := range strings.FieldsSeq(FoldLetters(name)) {
		word = strings.TrimRight(strings.TrimLeft(word, `¿¡"'«`), `.,;:!?…"'»。？！、`)
		if word != "" {
			words = append(words, word)
		}
	}
	kept := make([]string, 0, len(words))
	for i, word := range words {
		if !isArticle(words, i) {
			kept = append(kept, singular(word))
		}
	}
	return strings.Join(kept, " ")
}

// FoldLetters folds case, Latin accents and typography. It keeps the marks of
// other scripts, where they tell words apart (й and и, か and が).
func FoldLetters(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || r == '-' || r < ' ' }) {
		return strings.ToLower(name)
	}
	runes := []rune(norm.NFD.String(name))
	folded := make([]rune, 0, len(runes))
	var last rune
	for i, r := range runes {
		switch {
		case r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) && unicode.Is(unicode.Latin, last):
			continue
		case r == '-' && unicode.IsLetter(last) && i+1 < len(runes) && unicode.IsLetter(runes[i+1]):
			last = ' '
		default:
			last = foldRune(r)
		}
		folded = append(folded, last)
	}
	return norm.NFC.String(string(folded))
}

// foldRune folds case, and the typography that keyboards and models vary.
func foldRune(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	case '‐', '‑', '–', '—':
		return '-'
	}
	if unicode.IsSpace(r) {
		return ' '
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

var (
	articles = wordSet("the a an el la los las un una unos unas")
	// Beside these words "a" is a label: "option A wins", "A or B".
	beforeLabel = wordSet("plan option opcion team equipo type tipo group grupo model modelo version variant variante " +
		"phase fase class clase series serie vendor proveedor vitamin vitamina proposal propuesta")
	afterLabel = wordSet("is was has and or vs versus over es y o")
	// Without their last letter these would be other words.
	notPlurals = wordSet("https ftps smtps imaps ldaps dns tls sms cms gps rds news nats cors macos")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func isArticle(words []string, i int) bool {
	if !articles[words[i]] || i == len(words)-1 {
		return false
	}
	isLabel := words[i] == "a" && (afterLabel[words[i+1]] || i > 0 && beforeLabel[words[i-1]])
	return !isLabel
}

// singular cuts a word and its plural down to one stem. With no dictionary,
// "bases" could be "base" + s or "bas" + es, so both forms lose the e.
func singular(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	for len(word) > 2 && !notPlurals[word] {
		stem, last := word[:len(word)-1], word[len(word)-1]
		before := stem[len(stem)-1:]
		long := len(word) > 3
		switch {
		case articles[stem]:
			return word
		case last == 's' && before != "s" && (long || !strings.ContainsAny(word, "aeiou")):
			word = stem
		case last == 'e' && long && strings.Contains("cdhijlnrsxyz", before):
			word = stem
		case last == 'y' && !strings.Contains("aeiou", before):
			return stem + "i"
		case last == 'z':
			return stem + "c"
		default:
			return word
		}
	}
	return word
}
