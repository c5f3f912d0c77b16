package encoder

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	minSentenceWords = 4  // a shorter sentence, such as "No.", is read with the next one
	maxSentenceWords = 40 // a longer one is read in parts
	maxSentences     = 16 // of a longer turn, only the first and the last eight are read
	maxSentenceBytes = 600
)

// Span is a range of bytes in a turn's text.
type Span struct{ Start, End int }

var (
	wordPattern         = regexp.MustCompile(`\S+`)
	abbreviationPattern = regexp.MustCompile(`(?i)^\(?(e\.g|i\.e|vs|etc|mrs?|dr|sra?|dra|approx|aprox|st|p\.ej|\d)\.$`)
)

// sentences cuts a turn into the parts that the encoder reads one by one. It
// leaves out fenced code and lines quoted with ">". A turn with no words of its
// own gives one empty span, so that every turn has a place in the sequence.
func sentences(text string) []Span {
	var spans []Span
	offset, fenced := 0, false
	for line := range strings.Lines(text) {
		fences := strings.Count(line, "```")
		if !fenced && fences == 0 && !strings.HasPrefix(line, "> ") {
			spans = appendSentences(spans, line, offset)
		}
		fenced = fenced != (fences%2 == 1)
		offset += len(line)
	}
	if len(spans) > maxSentences {
		spans = append(spans[:maxSentences/2], spans[len(spans)-maxSentences/2:]...)
	}
	if len(spans) == 0 {
		return []Span{{}}
	}
	return spans
}

func appendSentences(spans []Span, line string, offset int) []Span {
	words := wordPattern.FindAllStringIndex(line, -1)
	first := 0
	for i, at := range words {
		word, count := line[at[0]:at[1]], i-first+1
		full := count >= maxSentenceWords || count >= maxSentenceWords*2/3 && strings.HasSuffix(word, ",")
		if i == len(words)-1 || full || count >= minSentenceWords && endsSentence(word) {
			start, end := words[first][0], at[1]
			for end-start > maxSentenceBytes || end < len(line) && !utf8.RuneStart(line[end]) {
				end = min(end-1, start+maxSentenceBytes)
			}
			spans = append(spans, Span{offset + start, offset + max(start, end)})
			first = i + 1
		}
	}
	return spans
}

func endsSentence(word string) bool {
	bare := strings.TrimRight(word, `"')”»*_`)
	last, _ := utf8.DecodeLastRuneInString(bare)
	return strings.ContainsRune(".?!", last) && !strings.HasSuffix(bare, "..") && !abbreviationPattern.MatchString(bare)
}
