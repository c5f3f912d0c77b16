package llm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// locate finds the turn that holds a quote, and its exact words there. It trusts
// the words over the number n, so that nothing is credited to the wrong speaker.
func locate(turns []graphcore.Turn, n int, quote string) (graphcore.Turn, string) {
	quote = strings.Trim(quote, ` "“”`)
	var cited graphcore.Turn
	if n >= 1 && n <= len(turns) {
		cited = turns[n-1]
	}
	for _, turn := range slices.Concat([]graphcore.Turn{cited}, turns) {
		if exact := graphcore.FindQuote(turn.Text, quote); exact != "" {
			return turn, exact
		}
	}
	return cited, nearQuote(cited.Text, quote)
}

// nearQuote finds a quote that was not copied exactly. Large models put accents
// and punctuation right, and small ones add openers of their own: a few words may
// be taken off its ends, so long as two thirds are left.
func nearQuote(text, quote string) string {
	const mostStray, leastLeft = 3, 3
	said, places := spellings(text)
	all, _ := spellings(quote)
	if len(all) == 0 {
		return ""
	}
	for stray := range max(min(mostStray, len(all)/3, len(all)-leastLeft), 0) + 1 {
		size := len(all) - stray
		for front := stray; front >= 0; front-- {
			for at := range len(said) - size + 1 {
				if slices.Equal(said[at:at+size], all[front:front+size]) {
					return text[places[at][0]:places[at+size-1][1]]
				}
			}
		}
	}
	return ""
}

// wholeWords finds the words of name in text, in the singular or the plural.
func wholeWords(text, name string) string {
	said, places := spellings(text)
	wanted, _ := spellings(name)
	for at := 0; len(wanted) > 0 && at+len(wanted) <= len(said); at++ {
		if slices.Equal(said[at:at+len(wanted)], wanted) {
			return text[places[at][0]:places[at+len(wanted)-1][1]]
		}
	}
	return ""
}

// closestSentence is the part of a turn to quote when a model gives only its
// number: all of a short turn, or the sentence that shares most words with name.
func closestSentence(text, name string) string {
	const shortTurn, longestQuote, shortWord = 160, 400, 3
	if len(text) <= shortTurn {
		return text
	}
	named := slices.DeleteFunc(words(name), func(word string) bool { return len(word) <= shortWord })
	best, most := "", -1
	for _, sentence := range sentenceEnd.Split(text, -1) {
		said := words(sentence)
		shared := len(slices.DeleteFunc(slices.Clone(named), func(word string) bool { return !slices.Contains(said, word) }))
		if shared > most && len(said) > 0 {
			best, most = sentence, shared
		}
	}
	return graphcore.Prefix(best, longestQuote)
}

var (
	word          = regexp.MustCompile(`[\pL\pN][\pL\pM\pN'’]*`)
	noApostrophes = strings.NewReplacer("'", "", "’", "")
)

// spellings gives the words of text in a form that hasty typing does not change,
// and where each one is.
func spellings(text string) (keys []string, places [][]int) {
	places = word.FindAllStringIndex(text, -1)
	for _, place := range places {
		keys = append(keys, graphcore.NormalizeName(noApostrophes.Replace(text[place[0]:place[1]])))
	}
	return keys, places
}
