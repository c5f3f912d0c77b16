package encoder

import "golang.org/x/sys/cpu"

func init() {
	if cpu.ARM64.HasASIMDDP {
		multiply = multiplyNEON
	}
}

// multiplyNEON uses ARM's dot product, which takes signed inputs. dotNEON
// therefore takes 128 off each input, and this adds its effect back.
//
//go:norace
func multiplyNEON(out []float32, stride int, x []byte, scalings []scaling, weights []byte, terms *blockTerms) {
	var sums [blockTokens][blockOutputs]int32
	dotNEON(&sums, x, weights)
	for token, s := range scalings[:blockTokens] {
		for o, sum := range &sums[token] {
			out[token*stride+o] = terms.output(o, sum+128*int32(terms.sum[o]), s)
		}
	}
}

// dotNEON checks no bounds. The inputs of a token must be a multiple of 16.
//
//go:noescape
func dotNEON(sums *[blockTokens][blockOutputs]int32, x, weights []byte)
