package encoder

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		multiply, quantize, gelu, combine = multiplyAVX2, quantizeAVX2, geluAVX2, combineAVX2
	}
}

// These check no bounds. Rows given to quantizeAVX2 and geluAVX2 must be a
// multiple of 32 long, and no slice may be empty.

//go:noescape
func multiplyAVX2(out []float32, stride int, x []byte, scalings []scaling, weights []byte, terms *blockTerms)

//go:noescape
func quantizeAVX2(out []byte, x []float32) (step, low float32)

//go:noescape
func geluAVX2(x []float32, terms *[9]float32)

//go:noescape
func combineAVX2(out *[lanes]float32, weights, rows []float32, stride int)
