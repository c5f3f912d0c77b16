package encoder

import (
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strings"
)

// The word model is a logistic regression on the words of a turn and of its
// neighbours. It is weaker than the network but errs elsewhere, so a blend of
// the two is better than either. tools/finetune/words.py trains it.

const (
	wordBuckets = 1 << 14
	wordOutputs = Action + 1 // it helps only with decisions and actions
)

// wordShares is the word model's share of the blended logit, for each of its outputs.
var wordShares = [wordOutputs]float64{Decision: 0.45, Action: 0.25}

var termPattern = regexp.MustCompile(`[\pL\pN']+|[?:+]`)

// hashWords gives the buckets of a turn's words and pairs of words, each once.
func hashWords(sentences []SentenceInput) []uint32 {
	buckets := []uint32{}
	for _, sentence := range sentences {
		before := ""
		for _, word := range termPattern.FindAllString(strings.ToLower(sentence.Text), -1) {
			for _, term := range []string{word, before + " " + word} {
				buckets = append(buckets, crc32.ChecksumIEEE([]byte(term))%wordBuckets)
			}
			before = word
		}
	}
	slices.Sort(buckets)
	return slices.Compact(buckets)
}

// wordModel has a weight for each of three places, each bucket and each output.
// The places are the turn itself, the turn before it, and the three turns after it.
type wordModel struct{ weights, bias []float32 }

func (m wordModel) logits(turns []TurnInput, at int) (logits [wordOutputs]float64) {
	add := func(place, turn int) {
		if turn < 0 || turn >= len(turns) {
			return
		}
		root := math.Sqrt(float64(len(turns[turn].Words)))
		for _, bucket := range turns[turn].Words {
			for output := range logits {
				logits[output] += float64(m.weights[(place*wordBuckets+int(bucket))*len(logits)+output]) / root
			}
		}
	}
	for output := range logits {
		logits[output] = float64(m.bias[output])
	}
	add(0, at)
	add(1, at-1)
	for after := 1; after <= 3; after++ {
		add(2, at+after)
	}
	return logits
}

// blend mixes the word model's judgement of each turn into its scores.
func (m wordModel) blend(in Input, scores []Scores) {
	for at := range scores {
		for output, logit := range m.logits(in.Turns, at) {
			chance, share := &scores[at].Chance[output], wordShares[output]
			*chance = 1 / (1 + math.Pow(1/(*chance)-1, 1-share)*math.Exp(-share*logit))
		}
	}
}
