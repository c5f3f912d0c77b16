package clause

import (
	"iter"
	"strings"
)

// maxNounWords is the length of the longest noun phrase.
const maxNounWords = 3

// Noun is a short noun phrase.
type Noun struct {
	Key        string // the same for its singular and its plural
	Text       string // as written
	Words      []Word
	Whole      bool // no part of a longer phrase
	Determined bool // follows an article or the like
}

// Nouns lists the noun phrases of a clause of text, and the shorter ones inside them.
func (c Clause) Nouns(text string) iter.Seq[Noun] {
	return func(yield func(Noun) bool) {
		for start := 0; start < len(c.Words); {
			end := c.nounRunEnd(start)
			for from := start; from < end; from++ {
				for to := from + 1; to <= min(end, from+maxNounWords); to++ {
					if noun, ok := c.noun(text, from, to); ok {
						noun.Whole = to == end && (from == start || c.Words[from-1].Class.Has(Adjective))
						noun.Determined = start > 0 && c.Words[start-1].Class.Has(Determiner)
						if !yield(noun) {
							return
						}
					}
				}
			}
			start = max(end, start+1)
		}
	}
}

// nounRunEnd gives the end of the run of nouns and adjectives that starts at start.
// Spanish joins nouns with "de" where English sets them side by side.
func (c Clause) nounRunEnd(start int) int {
	end := start
	for end < len(c.Words) {
		w := c.Words[end]
		joins := w.Key == "de" && end > start && end+1 < len(c.Words) && isNominal(c.Words[end+1])
		if !isNominal(w) && !joins {
			break
		}
		if end++; w.pause != noPause {
			break
		}
	}
	return end
}

var degrees = map[string]bool{"more": true, "less": true, "most": true, "least": true, "fewer": true, "mas": true, "menos": true}

func isNominal(w Word) bool {
	return w.Stem != "" && len(w.Key) > 1 && !w.Class.Has(Verb|Number) && !degrees[w.Key]
}

func (c Clause) noun(text string, from, to int) (Noun, bool) {
	words := c.Words[from:to]
	first, last := words[0], words[len(words)-1]
	specific := false
	keys := make([]string, 0, maxNounWords)
	for _, w := range words {
		specific = specific || w.Stem != "" && !w.Class.Has(Adjective|Vague|Time|Chatter)
		keys = append(keys, w.Stem)
	}
	if !specific || first.Stem == "" || last.Stem == "" {
		return Noun{}, false
	}
	return Noun{Key: strings.Join(keys, " "), Text: strings.TrimSuffix(text[first.start:last.end], "'s"), Words: words}, true
}
