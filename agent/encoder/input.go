package encoder

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Reach is how many turns back the model looks for what a turn opposes or repeats.
const Reach = 20

// Input is a discussion as the model reads it. Training reads the same values
// as JSON, so a change to them needs new weights.
type Input struct {
	Turns []TurnInput `json:"turns"`
}

// TurnInput is one turn of an Input.
type TurnInput struct {
	Sentences []SentenceInput `json:"sentences"`
	Words     []uint32        `json:"words"` // for the word model
	// Pairs[d] describes this turn together with the one d+1 turns before it.
	Pairs [][]float32 `json:"pairs"`
}

// SentenceInput is one sentence of a turn.
type SentenceInput struct {
	Span     Span      `json:"-"`
	Text     string    `json:"text"` // masked
	Features []float32 `json:"features"`
}

// turnFacts is what the features need to know of a turn.
type turnFacts struct {
	graphcore.Turn
	mentioned []string        // authors
	stems     map[string]bool // of its longer words
}

// NewInput prepares turns for the model.
func NewInput(turns []graphcore.Turn) Input {
	in, names := Input{Turns: make([]TurnInput, len(turns))}, NamesOf(turns)
	facts := make([]turnFacts, len(turns))
	for i, turn := range turns {
		facts[i] = turnFacts{Turn: turn, stems: map[string]bool{}}
		for _, span := range sentences(turn.Text) {
			text := turn.Text[span.Start:span.End]
			for _, mention := range names.In(text) {
				facts[i].mentioned = append(facts[i].mentioned, mention.Author)
			}
			masked := names.mask(text)
			addStems(facts[i].stems, masked)
			in.Turns[i].Sentences = append(in.Turns[i].Sentences, SentenceInput{Span: span, Text: masked})
		}
	}
	for i := range turns {
		turn := &in.Turns[i]
		for j := range turn.Sentences {
			turn.Sentences[j].Features = sentenceFeatures(facts, i, turn.Sentences, j)
		}
		turn.Words = hashWords(turn.Sentences)
		for earlier := i - 1; earlier >= max(0, i-Reach); earlier-- {
			turn.Pairs = append(turn.Pairs, pairFeatures(facts[earlier:i+1]))
		}
	}
	return in
}

// addStems adds the first five letters of each word that has four or more,
// which is enough to tell whether two turns speak of the same thing.
func addStems(stems map[string]bool, text string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if letters := []rune(word); len(letters) >= 4 {
			stems[string(letters[:min(5, len(letters))])] = true
		}
	}
}

func sentenceFeatures(turns []turnFacts, i int, sentences []SentenceInput, j int) []float32 {
	turn, text := turns[i], sentences[j].Text
	speaks := func(k int) bool { return k >= 0 && k < len(turns) && turns[k].Author == turn.Author }
	around := turns[max(0, i-Reach):min(len(turns), i+Reach+1)]
	own := 0
	for _, other := range around {
		if other.Author == turn.Author {
			own++
		}
	}
	return []float32{
		flag(j == 0),
		flag(j == len(sentences)-1),
		flag(j == 0 && !speaks(i-1)),
		flag(speaks(i - 1)),
		flag(speaks(i-2) && !speaks(i-1)),
		flag(speaks(i + 1)),
		flag(slices.ContainsFunc(turns[max(0, i-3):i], func(t turnFacts) bool { return slices.Contains(t.mentioned, turn.Author) })),
		flag(i > 0 && slices.Contains(turn.mentioned, turns[i-1].Author)),
		flag(i+1 < len(turns) && slices.Contains(turn.mentioned, turns[i+1].Author)),
		flag(strings.Contains(text, "?")),
		float32(math.Log1p(float64(len(text))) / 4),
		float32(own) / float32(len(around)),
		flag(i+1 == len(turns)),
	}
}

// pairFeatures describes the first and the last of turns.
func pairFeatures(turns []turnFacts) []float32 {
	earlier, later, between := turns[0], turns[len(turns)-1], turns[1:len(turns)-1]
	byEarlier, byLater := 0, 0
	for _, turn := range between {
		if turn.Author == earlier.Author {
			byEarlier++
		}
		if turn.Author == later.Author {
			byLater++
		}
	}
	shared := 0
	for stem := range later.stems {
		if earlier.stems[stem] {
			shared++
		}
	}
	return []float32{
		flag(len(between) == 0),
		flag(len(between) == 1),
		float32(math.Log1p(float64(len(between))) / 2),
		flag(earlier.Author == later.Author),
		flag(byEarlier == 0),
		flag(byLater == 0),
		flag(byEarlier+byLater == len(between)),
		flag(slices.Contains(later.mentioned, earlier.Author)),
		flag(slices.Contains(earlier.mentioned, later.Author)),
		flag(len(later.mentioned) > 0),
		float32(math.Log1p(float64(shared))),
		2 * float32(shared) / float32(1+min(len(earlier.stems), len(later.stems))),
	}
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
