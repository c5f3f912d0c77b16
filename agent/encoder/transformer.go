package encoder

import (
	"math"
	"runtime"
)

const (
	width       = 384 // of a token's vector
	headWidth   = lanes
	innerWidth  = 1536
	batchTokens = 192 // few enough for a batch to stay in the processor's cache
)

// transformer is a BERT encoder that turns each sentence into one vector.
type transformer struct {
	pieces     []byte    // a row of signed bytes for each piece of the vocabulary
	pieceUnits []float32 // the size of one unit in each of those rows
	positions  []float32
	norm       layerNorm
	layers     []layer
}

type layer struct {
	project, mix, widen, narrow []block // project gives queries, keys and values
	mixNorm, narrowNorm         layerNorm
}

// workspace holds one batch's values, a row for each token.
type workspace struct {
	state, change [batchTokens * width]float32
	wide          [batchTokens * innerWidth]float32
	quantized     [batchTokens * innerWidth]byte
	scalings      [batchTokens]scaling
	keys          [headWidth * maxTokens]float32 // of one head and sentence, a column for each token
	attention     [maxTokens]float32
}

// encode sets each of vectors to the mean of its sentence's token vectors. The
// sentences may hold batchTokens in all. No result depends on the other sentences.
//
//go:norace
func (t *transformer) encode(w *workspace, sentences [][]int, vectors [][width]float32) {
	tokens := 0
	for _, ids := range sentences {
		for position, id := range ids {
			row := w.state[tokens*width:][:width]
			for i := range row {
				row[i] = float32(int8(t.pieces[id*width+i])) * t.pieceUnits[id]
			}
			t.norm.addAndApply(row, t.positions[position*width:][:width])
			tokens++
		}
	}
	state, change := w.state[:tokens*width], w.change[:tokens*width]
	for _, l := range t.layers {
		w.apply(l.project, state, w.wide[:])
		first := 0
		for _, ids := range sentences {
			w.attend(change[first*width:], w.wide[first*3*width:], len(ids))
			first += len(ids)
		}
		w.apply(l.mix, change, w.change[:])
		l.mixNorm.addAndApply(state, change)
		w.apply(l.widen, state, w.wide[:])
		gelu(w.wide[:tokens*innerWidth], &geluTerms)
		w.apply(l.narrow, w.wide[:tokens*innerWidth], w.change[:])
		l.narrowNorm.addAndApply(state, change)
	}
	for s, ids := range sentences {
		for range ids {
			for i, v := range state[:width] {
				vectors[s][i] += v / float32(len(ids))
			}
			state = state[width:]
		}
	}
}

// apply multiplies the rows of x by a layer's weights. It rounds the rows up to
// a multiple of blockTokens, for which out must have room. out may be x.
//
//go:norace
func (w *workspace) apply(blocks []block, x, out []float32) {
	inputs, outputs := len(blocks[0].weights)/blockOutputs, len(blocks)*blockOutputs
	tokens := len(x) / inputs
	for i := range tokens {
		w.scalings[i].step, w.scalings[i].low = quantize(w.quantized[i*inputs:][:inputs], x[i*inputs:][:inputs])
	}
	for n, b := range blocks {
		for i := 0; i < tokens; i += blockTokens {
			multiply(out[i*outputs+n*blockOutputs:], outputs, w.quantized[i*inputs:], w.scalings[i:], b.weights, b.terms)
		}
	}
	// A look keeps every core busy. Yielding about every millisecond lets other rooms' readings through.
	runtime.Gosched()
}

// attend computes self-attention within one sentence, from rows that each hold
// a token's query, key and value.
//
//go:norace
func (w *workspace) attend(out, projected []float32, tokens int) {
	const stride = 3 * width
	for head := 0; head < width; head += headWidth {
		for token := range tokens {
			for i, v := range projected[token*stride+width+head:][:headWidth] {
				w.keys[i*maxTokens+token] = v
			}
		}
		for token := range tokens {
			query := projected[token*stride+head:][:headWidth]
			for from := 0; from < tokens; from += lanes {
				combine((*[lanes]float32)(w.attention[from:]), query, w.keys[from:], maxTokens)
			}
			softmax(w.attention[:tokens], 1/(4*math.Sqrt2)) // one over the root of headWidth
			combine((*[lanes]float32)(out[token*width+head:]), w.attention[:tokens], projected[2*width+head:], stride)
		}
	}
}

// softmax replaces x by the probabilities whose logits are scale·x.
//
//go:norace
func softmax(x []float32, scale float32) {
	highest, sum := x[0], float32(0)
	for _, v := range x {
		if v > highest {
			highest = v
		}
	}
	for i, v := range x {
		// This is 2 to a power, good to four digits and several times as fast as math.Exp.
		// The whole part of the power goes into the exponent's bits.
		power := float32((v-highest)*(scale*math.Log2E)) + 127
		if power < 64 {
			power = 64
		}
		whole := int32(power)
		rest := power - float32(whole)
		x[i] = math.Float32frombits(uint32(whole)<<23) * (1 + float32(rest*(0.695976+float32(rest*(0.224940+float32(rest*0.079083))))))
		sum += x[i]
	}
	inverse := 1 / sum
	for i := range x {
		x[i] *= inverse
	}
}

type layerNorm struct{ weight, bias *[width]float32 }

// addAndApply adds change to x, and then normalises each row of x.
//
//go:norace
func (n layerNorm) addAndApply(x, change []float32) {
	for at := 0; at < len(x); at += width {
		row, added := (*[width]float32)(x[at:]), (*[width]float32)(change[at:])
		var sum, squares float32
		for i := range row {
			row[i] += added[i]
			sum += row[i]
			squares += float32(row[i] * row[i])
		}
		mean := sum / width
		inverse := float32(1 / math.Sqrt(float64(squares/width-float32(mean*mean))+1e-12))
		for i := range row {
			row[i] = float32((row[i]-mean)*inverse*n.weight[i]) + n.bias[i]
		}
	}
}
