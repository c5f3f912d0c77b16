package encoder

import "math"

// This file is the portable path of the four kernels that take nearly all the
// time. kernel_amd64.s has the same four with AVX2, and kernel_arm64.s the
// first with NEON. All give the same bits.
// For that, every product is rounded by float32(), which stops the compiler
// from fusing it with an addition. The kernels touch only their caller's own
// buffers, so they are exempt from the race detector, which would slow them tenfold.

const (
	blockOutputs = 16 // multiply computes this many outputs at once,
	blockTokens  = 4  // for this many tokens,
	blockInputs  = 4  // and takes this many inputs in each step.
	lanes        = 32 // combine works on this many columns at once
)

// scaling maps a byte b back to the value low + step*b.
type scaling struct{ step, low float32 }

// block is the weights of 16 outputs of a layer.
type block struct {
	// weights holds seven-bit signed values, ordered by group of four inputs, then
	// output, then input. With seven bits, a sum of two products fits in 16 bits.
	weights []byte
	terms   *blockTerms
}

// blockTerms has, for each output, the size of one unit of weight, the sum of
// the weights, and the bias.
type blockTerms struct{ unit, sum, bias [blockOutputs]float32 }

// multiplyPortable computes one block's outputs for four tokens. The tokens'
// inputs follow each other in x, and their outputs lie stride apart in out.
//
//go:norace
func multiplyPortable(out []float32, stride int, x []byte, scalings []scaling, weights []byte, terms *blockTerms) {
	inputs := len(weights) / blockOutputs
	// Each int64 carries the sums of two tokens, which halves the multiplications.
	var sums [blockOutputs][2]int64
	for i := 0; i < inputs; i += blockInputs {
		var a, b [blockInputs]int64
		for k := range blockInputs {
			a[k] = int64(x[i+k]) | int64(x[inputs+i+k])<<32
			b[k] = int64(x[2*inputs+i+k]) | int64(x[3*inputs+i+k])<<32
		}
		group := (*[blockOutputs * blockInputs]byte)(weights[i*blockOutputs:])
		for o := range blockOutputs {
			w0, w1, w2, w3 := int64(int8(group[4*o])), int64(int8(group[4*o+1])), int64(int8(group[4*o+2])), int64(int8(group[4*o+3]))
			sums[o][0] += w0*a[0] + w1*a[1] + w2*a[2] + w3*a[3]
			sums[o][1] += w0*b[0] + w1*b[1] + w2*b[2] + w3*b[3]
		}
	}
	for token, s := range scalings[:blockTokens] {
		for o := range blockOutputs {
			both := sums[o][token/2]
			sum := int32(both)
			if token%2 == 1 {
				sum = int32((both - int64(sum)) >> 32)
			}
			out[token*stride+o] = terms.output(o, sum, s)
		}
	}
}

// output turns a sum of products of bytes into the value of output o.
//
//go:norace
func (t *blockTerms) output(o int, sum int32, s scaling) float32 {
	units := float32(float32(sum)*s.step) + float32(t.sum[o]*s.low)
	return float32(units*t.unit[o]) + t.bias[o]
}

// minRange keeps the step of a constant row above zero.
const minRange = 1e-6

// quantizePortable maps x onto bytes, from its least value to its greatest.
//
//go:norace
func quantizePortable(out []byte, x []float32) (step, low float32) {
	low, high := x[0], x[0]
	for _, v := range x {
		low, high = min(low, v), max(high, v)
	}
	step = max(high-low, minRange) / 255
	inverse := 1 / step
	for i, v := range x {
		out[i] = byte(math.RoundToEven(float64(float32((v - low) * inverse))))
	}
	return step, low
}

// geluTerms is the limit past which the normal distribution counts as 0 or 1,
// then the coefficients of a polynomial in x² that gives (Φ(x) - ½) / x inside
// that limit, highest first, and then ½. Φ is off by less than 0.0003.
var geluTerms = [9]float32{3.8, 3.7713038e-08, -2.3180628e-06, 6.1428113e-05, -0.00093721379, 0.00933687, -0.065749052, 0.39868771, 0.5}

// geluPortable replaces each x by x·Φ(x).
//
//go:norace
func geluPortable(x []float32, terms *[9]float32) {
	for i, v := range x {
		inside := min(max(v, -terms[0]), terms[0])
		square, sum := inside*inside, terms[1]
		for _, term := range terms[2:8] {
			sum = float32(sum*square) + term
		}
		x[i] = (float32(sum*inside) + terms[8]) * v
	}
}

// combinePortable sets out to a weighted sum of rows, which lie stride apart.
//
//go:norace
func combinePortable(out *[lanes]float32, weights, rows []float32, stride int) {
	*out = [lanes]float32{}
	for i, weight := range weights {
		for j, v := range rows[i*stride : i*stride+lanes] {
			out[j] += float32(weight * v)
		}
	}
}

// The kernels in use. The files for amd64 and arm64 replace them where the processor allows.
var (
	multiply = multiplyPortable
	quantize = quantizePortable
	gelu     = geluPortable
	combine  = combinePortable
)
