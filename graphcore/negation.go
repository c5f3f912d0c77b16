package graphcore

import (
	"slices"
	"strings"
	"unicode"
)

var negations = wordSet("no not never cannot neither nor nobody noone nothing none without hardly barely " +
	"dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt cant wont shouldnt wouldnt couldnt mustnt " +
	"nunca jamas tampoco sin ni nadie nada ningun ninguno ninguna")

// IsNegation reports whether one word, in English or Spanish, negates its clause.
// Case, accents and the form of an apostrophe make no difference.
func IsNegation(word string) bool {
	word = strings.ToLower(word)
	if strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		word = FoldLetters(word)
	}
	return negations[word] || strings.HasSuffix(word, "n't")
}

// IsNegated reports whether any word of text is a negation. A compound such as
// "no-code" is one word, and so is none.
func IsNegated(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '\'' && r != '’' && r != '-'
	})
	return slices.ContainsFunc(words, func(word string) bool { return IsNegation(strings.Trim(word, "'’-")) })
}
