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
