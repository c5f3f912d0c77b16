package encoder

import (
	"math"
	"slices"
)

// contextModel reads the sentence vectors of a discussion in both directions,
// and scores its turns and their pairs. It is Context in tools/finetune/model.py.
type contextModel struct {
	norm                                    layerNorm
	summarise, features, score              dense
	forward, backward                       gru
	later, earlier, pairFeatures, pairScore dense
}

// sameSpeaker is the place of that feature among those of a pair.
const sameSpeaker = 3

func (m *contextModel) read(in Input, vectors [][width]float32) []Scores {
	var summaries [][]float32
	var nothing [width]float32
	for _, turn := range in.Turns {
		for _, sentence := range turn.Sentences {
			vector := vectors[len(summaries)][:]
			m.norm.addAndApply(vector, nothing[:])
			summary := m.summarise.apply(vector)
			for i, v := range m.features.apply(sentence.Features) {
				summary[i] = tanh(summary[i] + v)
			}
			summaries = append(summaries, summary)
		}
	}
	forward := m.forward.run(summaries)
	slices.Reverse(summaries)
	backward := m.backward.run(summaries)
	slices.Reverse(summaries)
	slices.Reverse(backward)

	scores := make([]Scores, len(in.Turns))
	earlier := make([][]float32, len(in.Turns))
	next := 0
	for t, turn := range in.Turns {
		var odds [outputs]float64 // a turn's odds are the sum of its sentences'
		mean := make([]float32, m.score.inputs())
		for _, sentence := range turn.Sentences {
			state := slices.Concat(summaries[next], forward[next], backward[next])
			next++
			for i, v := range state {
				mean[i] += v / float32(len(turn.Sentences))
			}
			scored := Sentence{Span: sentence.Span}
			for output, logit := range m.score.apply(state) {
				scored.Chance[output] = float64(sigmoid(logit))
				odds[output] += math.Exp(float64(logit))
			}
			scores[t].Sentences = append(scores[t].Sentences, scored)
		}
		earlier[t] = m.earlier.apply(mean)
		var clash float32
		scores[t].Earlier, clash = m.readPairs(turn.Pairs, m.later.apply(mean), earlier[:t])
		odds[Objection] *= math.Exp(float64(clash))
		for output, o := range odds {
			scores[t].Chance[output] = o / (1 + o)
		}
	}
	return scores
}

// readPairs scores a turn together with each of the turns before it. clash is
// what its likely targets add to the logit that it is an objection.
func (m *contextModel) readPairs(features [][]float32, later []float32, before [][]float32) (pairs []Pair, clash float32) {
	pairs = make([]Pair, len(features))
	var others []int
	var targets, clashes []float32
	for d, pair := range features {
		earlier := before[len(before)-1-d]
		joint, product := m.pairFeatures.apply(pair), make([]float32, len(later))
		for i := range joint {
			joint[i], product[i] = max(0, joint[i]+later[i]+earlier[i]), later[i]*earlier[i]
		}
		logits := m.pairScore.apply(slices.Concat(joint, product, pair))
		pairs[d].SameItem = float64(sigmoid(logits[2]))
		if pair[sameSpeaker] == 0 {
			others, targets, clashes = append(others, d), append(targets, logits[0]), append(clashes, logits[1])
		}
	}
	if len(others) > 0 {
		softmax(targets, 1)
	}
	for i, d := range others {
		pairs[d].Target = float64(targets[i])
		clash += float32(targets[i] * clashes[i])
	}
	return pairs, clash
}

// dense is a linear layer with a row of weights for each input. The rows are
// padded to a multiple of lanes.
type dense struct{ weights, bias []float32 }

func (d dense) stride() int { return (len(d.bias) + lanes - 1) / lanes * lanes }
func (d dense) inputs() int { return len(d.weights) / d.stride() }

func (d dense) apply(x []float32) []float32 {
	out := make([]float32, d.stride())
	for from := 0; from < len(out); from += lanes {
		combine((*[lanes]float32)(out[from:]), x[:d.inputs()], d.weights[from:], len(out))
	}
	for i, bias := range d.bias {
		out[i] += bias
	}
	return out[:len(d.bias)]
}

// gru is one direction of a gated recurrent unit, with its gates in PyTorch's
// order: reset, update, new.
type gru struct{ input, hidden dense }

// run gives the state after each of the inputs.
func (g gru) run(inputs [][]float32) [][]float32 {
	size := g.hidden.inputs()
	states, state := make([][]float32, len(inputs)), make([]float32, size)
	for t, input := range inputs {
		x, h := g.input.apply(input), g.hidden.apply(state)
		for i := range state {
			reset, update := sigmoid(x[i]+h[i]), sigmoid(x[size+i]+h[size+i])
			fresh := tanh(x[2*size+i] + float32(reset*h[2*size+i]))
			state[i] = fresh + float32(update*(state[i]-fresh))
		}
		states[t] = slices.Clone(state)
	}
	return states
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }
func tanh(x float32) float32    { return float32(math.Tanh(float64(x))) }
