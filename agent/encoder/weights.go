package encoder

import (
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"sync"
)

// weightsFile is written by tools/finetune. The large tensors are used where
// they lie, so they take no heap, and no memory at all until the first look.
//
//go:embed weights.safetensors
var weightsFile []byte

type model struct {
	tokenizer   tokenizer
	transformer transformer
	context     contextModel
	words       wordModel
}

var loadModel = sync.OnceValue(func() *model {
	file := openTensors(weightsFile)
	m := &model{
		tokenizer: tokenizer{ids: map[string]int{}, scores: file.floats("vocabulary.scores")},
		transformer: transformer{
			pieces: file.bytes("pieces"), pieceUnits: file.floats("pieces.units"),
			positions: file.floats("positions"), norm: file.layerNorm("norm"),
		},
		words: wordModel{file.floats("words.weight"), file.floats("words.bias")},
		context: contextModel{
			norm: file.layerNorm("context.norm"), summarise: file.dense("summarise"), features: file.dense("features"),
			forward:  gru{file.dense("forward.input"), file.dense("forward.hidden")},
			backward: gru{file.dense("backward.input"), file.dense("backward.hidden")},
			score:    file.dense("score"), later: file.dense("later"), earlier: file.dense("earlier"),
			pairFeatures: file.dense("pair_features"), pairScore: file.dense("pair_score"),
		},
	}
	for id, piece := range strings.Split(string(file.bytes("vocabulary")), "\n") {
		if id > unknownPiece { // text that spells a special piece is only text
			m.tokenizer.ids[piece] = id
		}
	}
	for n := 0; file.has(fmt.Sprintf("layers.%d.mix.weight", n)); n++ {
		name := fmt.Sprintf("layers.%d.", n)
		m.transformer.layers = append(m.transformer.layers, layer{
			project: file.blocks(name + "project"), mix: file.blocks(name + "mix"), mixNorm: file.layerNorm(name + "mix_norm"),
			widen: file.blocks(name + "widen"), narrow: file.blocks(name + "narrow"), narrowNorm: file.layerNorm(name + "narrow_norm"),
		})
	}
	return m
})

// tensors is a file in the safetensors format: the length of a JSON header, the
// header, and the data. The file is part of the build, so a fault in it panics.
type tensors struct {
	header map[string]struct {
		Offsets [2]int `json:"data_offsets"`
	}
	data []byte
}

func openTensors(file []byte) tensors {
	end := 8 + binary.LittleEndian.Uint64(file)
	t := tensors{data: file[end:]}
	if err := json.Unmarshal(file[8:end], &t.header); err != nil {
		panic(fmt.Errorf("read the header of the embedded weights: %w", err))
	}
	return t
}

func (t tensors) has(name string) bool {
	_, ok := t.header[name]
	return ok
}

func (t tensors) bytes(name string) []byte {
	if !t.has(name) {
		panic("the embedded weights lack " + name + "; train them again with tools/finetune")
	}
	at := t.header[name].Offsets
	return t.data[at[0]:at[1]]
}

func (t tensors) floats(name string) []float32 {
	data := t.bytes(name)
	values := make([]float32, len(data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

func (t tensors) layerNorm(name string) layerNorm {
	return layerNorm{(*[width]float32)(t.floats(name + ".weight")), (*[width]float32)(t.floats(name + ".bias"))}
}

func (t tensors) dense(name string) dense {
	return dense{t.floats("context." + name + ".weight"), t.floats("context." + name + ".bias")}
}

func (t tensors) blocks(name string) []block {
	weights, unit, sum, bias := t.bytes(name+".weight"), t.floats(name+".unit"), t.floats(name+".sum"), t.floats(name+".bias")
	blocks := make([]block, len(bias)/blockOutputs)
	size := len(weights) / len(blocks)
	for i := range blocks {
		part := func(all []float32) [blockOutputs]float32 { return [blockOutputs]float32(all[i*blockOutputs:]) }
		blocks[i] = block{weights[i*size:][:size], &blockTerms{part(unit), part(sum), part(bias)}}
	}
	return blocks
}
