package builtin

import (
	"embed"
	"math"
	"strconv"
	"strings"
	"sync"
)

// A weights file has a line for each feature: its name, its two values, then its
// weights in each register, all separated by tabs. Spaces separate the labels' weights. `task train` writes them.
//
//go:embed weights/*.tsv
var weightFiles embed.FS

// models are the four choices that a Reader has learned to make.
type models struct {
	kind    model // whether a clause matters, and as what
	answer  model // which question a point answers
	stance  model // which point it supports, contradicts or elaborates
	concept model // whether a noun phrase is a concept of the debate
}

func (ms *models) byName() map[string]*model {
	return map[string]*model{"kind": &ms.kind, "answer": &ms.answer, "stance": &ms.stance, "concept": &ms.concept}
}

var trained = sync.OnceValue(func() *models {
	ms := &models{}
	for name, m := range ms.byName() {
		text, err := weightFiles.ReadFile("weights/" + name + ".tsv")
		if err == nil {
			*m, err = parseModel(string(text))
		}
		if err != nil {
			panic("the embedded " + name + " model is broken: " + err.Error())
		}
	}
	return ms
})

// model is a log-linear model. It picks one label for one of several candidates,
// or none at all; picking none always scores zero.
type model map[feature]*weights

// weights are what one feature adds to the scores, in each register.
type weights [registers]scores

// scores has a number for each label. No model has more than four.
type scores [4]float64

type feature struct{ name, a, b string }

type features []feature

func parseModel(text string) (model, error) {
	m := model{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		var w weights
		for in, field := range fields[3:] {
			for label, number := range strings.Fields(field) {
				var err error
				if w[in][label], err = strconv.ParseFloat(number, 64); err != nil {
					return nil, err
				}
			}
		}
		m[feature{fields[0], fields[1], fields[2]}] = &w
	}
	return m, nil
}

func (m model) score(fs features, in register) (sum scores) {
	for _, f := range fs {
		if w := m[f]; w != nil {
			for label, weight := range w[in] {
				sum[label] += weight
			}
		}
	}
	return sum
}

// labels is a set of a model's labels, a bit for each.
type labels uint8

func (l labels) has(label int) bool { return l&(1<<label) != 0 }

// toProbabilities turns the candidates' scores into the probability of each allowed label.
func toProbabilities(candidates []scores, allowed labels) {
	total := 1.0
	for i := range candidates {
		for label, score := range candidates[i] {
			candidates[i][label] = 0
			if allowed.has(label) {
				candidates[i][label] = math.Exp(min(score, 50))
				total += candidates[i][label]
			}
		}
	}
	for i := range candidates {
		for label := range candidates[i] {
			candidates[i][label] /= total
		}
	}
}

// likeliest gives the best candidate and label. On a tie the first wins.
func likeliest(candidates []scores) (candidate, label int, probability float64) {
	for i := range candidates {
		for l, p := range candidates[i] {
			if p > probability {
				candidate, label, probability = i, l, p
			}
		}
	}
	return candidate, label, probability
}

func (fs *features) add(name, a, b string) { *fs = append(*fs, feature{name, a, b}) }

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
