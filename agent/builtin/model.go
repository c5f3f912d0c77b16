package builtin

import (
	"embed"
	"strconv"
	"sync"

	"github.com/synapse-rooms/synapse/agent/builtin/linear"
)

// `task train` writes these files.
//
//go:embed weights/*.tsv
var weightFiles embed.FS

// Models are the four choices that a Reader has learned to make.
type Models struct {
	Kind    linear.Model // whether a clause matters, and as what
	Answer  linear.Model // which question a point answers
	Stance  linear.Model // which point it supports, contradicts or elaborates
	Concept linear.Model // whether a noun phrase is a concept of the debate
}

// ByFile gives each model under the name of its file in the weights folder.
func (ms *Models) ByFile() map[string]*linear.Model {
	return map[string]*linear.Model{"kind.tsv": &ms.Kind, "answer.tsv": &ms.Answer, "stance.tsv": &ms.Stance, "concept.tsv": &ms.Concept}
}

// Trained returns the models that are embedded in the program. Do not change them.
var Trained = sync.OnceValue(func() *Models {
	ms := &Models{}
	for name, m := range ms.ByFile() {
		text, err := weightFiles.ReadFile("weights/" + name)
		if err == nil {
			*m, err = linear.Parse(string(text))
		}
		if err != nil {
			panic("the embedded model " + name + " is broken: " + err.Error())
		}
	}
	return ms
})

type features []linear.Feature

func (fs *features) add(name, a, b string) { *fs = append(*fs, linear.Feature{Name: name, A: a, B: b}) }

// restart empties the list, and adds the feature that every candidate has.
func (fs *features) restart() { *fs = append((*fs)[:0], linear.Feature{Name: "bias"}) }

func (fs *features) addIf(name string, holds bool) {
	if holds {
		fs.add(name, "", "")
	}
}

func (fs *features) addEach(name string, values []string, b string) {
	for _, a := range values {
		fs.add(name, a, b)
	}
}

// bucket names the highest of the rising bounds that n reaches.
func bucket(n int, bounds ...int) string {
	reached := 0
	for _, bound := range bounds {
		if n >= bound {
			reached = bound
		}
	}
	return strconv.Itoa(reached)
}

func yesNo(holds bool) string {
	if holds {
		return "yes"
	}
	return "no"
}
