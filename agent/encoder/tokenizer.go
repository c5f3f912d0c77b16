package encoder

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	maxTokens = 64 // in a sentence, with its two marks

	startMark, endMark, unknownPiece = 0, 2, 3

	maxPieceBytes = 48
	unknownScore  = -100 // lower than any piece's
)

// tokenizer cuts text into the pieces of a SentencePiece unigram vocabulary.
type tokenizer struct {
	ids    map[string]int
	scores []float32 // the log probability of each piece
}

// encode gives the ids of a sentence, between the marks of its start and end.
func (t tokenizer) encode(text string) []int {
	ids := []int{startMark}
	for word := range strings.FieldsSeq(norm.NFKC.String(text)) {
		if ids = append(ids, t.cut("▁"+word)...); len(ids) >= maxTokens-1 {
			ids = ids[:maxTokens-1]
			break
		}
	}
	return append(ids, endMark)
}

// cut finds the most probable pieces of a word by Viterbi's algorithm. A run of
// unknown characters becomes one piece.
func (t tokenizer) cut(word string) []int {
	type step struct {
		score     float64
		start, id int
	}
	best := slices.Repeat([]step{{score: math.Inf(-1)}}, len(word)+1)
	best[0].score = 0
	offer := func(start, end, id int, score float32) {
		if total := best[start].score + float64(score); total > best[end].score {
			best[end] = step{total, start, id}
		}
	}
	for start := range word {
		_, size := utf8.DecodeRuneInString(word[start:])
		offer(start, start+size, unknownPiece, unknownScore)
		for end := start + size; end <= min(len(word), start+maxPieceBytes); end++ {
			if id, ok := t.ids[word[start:end]]; ok {
				offer(start, end, id, t.scores[id])
			}
		}
	}
	var ids []int
	for end := len(word); end > 0; end = best[end].start {
		ids = append(ids, best[end].id)
	}
	slices.Reverse(ids)
	return slices.CompactFunc(ids, func(a, b int) bool { return a == unknownPiece && b == unknownPiece })
}
