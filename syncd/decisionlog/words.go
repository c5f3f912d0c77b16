package decisionlog

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/spanish"
	"golang.org/x/text/unicode/norm"

	"github.com/synapse-rooms/synapse/graphcore"
)

// A stem stands between these marks in an index, and a word after wordMark. No word has either in it.
const wordMark, stemMark = " ", "|"

// splitWords gives a text's words in lower case, with their accents. "C++" and "C#" stay apart from "C".
func splitWords(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(text)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '+' && r != '#'
	})
	for i, word := range words {
		words[i] = strings.TrimLeft(word, "+#")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func isCommon(word string) bool { return english.IsStopWord(word) || spanish.IsStopWord(word) }

// stemOf lets "migration" find "migrated". Plurals are folded first, which holds for
// a word of either language, whatever the room's language is.
func stemOf(word string, language graphcore.Language) string {
	if language == graphcore.Spanish {
		// The stemmer knows this ending only with its accent, which people often leave out.
		if start, found := strings.CutSuffix(word, "cion"); found {
			word = start + "ción"
		}
		return graphcore.NormalizeName(spanish.Stem(word, true))
	}
	return graphcore.NormalizeName(english.Stem(graphcore.FoldLetters(word), true))
}

// index is some texts, made ready for searching: each of their words and stems once.
type index string

func newIndex(language graphcore.Language, texts ...string) index {
	var terms []string
	for _, word := range splitWords(strings.Join(texts, " ")) {
		terms = append(terms, wordMark+graphcore.FoldLetters(word))
		if !isCommon(word) {
			terms = append(terms, stemMark+stemOf(word, language)+stemMark)
		}
	}
	slices.Sort(terms)
	return index(strings.Join(slices.Compact(terms), ""))
}

// term is a word that is searched for.
type term struct {
	// start matches a word that begins with it, and each stem a word in a room of that language.
	start string
	stems [2]string
}

// termsOf leaves out common words, unless the text has no others.
func termsOf(text string) []term {
	words := splitWords(text)
	if telling := slices.DeleteFunc(slices.Clone(words), isCommon); len(telling) > 0 {
		words = telling
	}
	var terms []term
	for _, word := range words {
		t := term{start: wordMark + graphcore.FoldLetters(word)}
		for language := range t.stems {
			t.stems[language] = stemMark + stemOf(word, graphcore.Language(language)) + stemMark
		}
		if !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	return terms
}

func (i index) hasStem(t term, language graphcore.Language) bool {
	return strings.Contains(string(i), t.stems[language])
}

func (i index) hasAll(terms []term, language graphcore.Language) bool {
	return !slices.ContainsFunc(terms, func(t term) bool { return !i.hasStem(t, language) && !strings.Contains(string(i), t.start) })
}

// nameWords gives the words of a person's name, each after wordMark.
func nameWords(name string) string {
	return wordMark + strings.Join(splitWords(graphcore.FoldLetters(name)), wordMark) + wordMark
}

// hasPerson reports whether one of the names has all the wanted words. Only whole
// words count, so that Ana is not taken for Anabel.
func hasPerson(names, wanted []string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(names, func(name string) bool {
		return !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(name, word) })
	})
}
