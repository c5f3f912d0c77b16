package encoder

import (
	"math"
	"testing"
)

func TestPortableKernelsGiveTheSameBits(t *testing.T) {
	m := loadModel()
	// The first has more tokens than there are lanes, and the two do not fill their last block.
	sentences := [][]int{m.tokenizer.encode("No, 1 2 3 4 5 6 7 8 9 a b c d e f g h i j k l m n o p q r s t u v w"), m.tokenizer.encode("Vale.")}
	var fast, portable [2][width]float32
	m.transformer.encode(new(workspace), sentences, fast[:])

	m0, q0, g0, c0 := multiply, quantize, gelu, combine
	defer func() { multiply, quantize, gelu, combine = m0, q0, g0, c0 }()
	multiply, quantize, gelu, combine = multiplyPortable, quantizePortable, geluPortable, combinePortable
	m.transformer.encode(new(workspace), sentences, portable[:])
	if fast != portable {
		t.Errorf("the vectors differ: %v and %v", fast[0][:4], portable[0][:4])
	}
}

func TestGELUIsCloseToItsDefinition(t *testing.T) {
	x := make([]float32, 320)
	for i := range x {
		x[i] = float32(i-160) / 16
	}
	gelu(x, &geluTerms)
	for i, got := range x {
		v := float64(i-160) / 16
		if want := v * (1 + math.Erf(v/math.Sqrt2)) / 2; math.Abs(float64(got)-want) > 0.001 {
			t.Errorf("gelu(%v) = %v, want %v", v, got, want)
		}
	}
}
