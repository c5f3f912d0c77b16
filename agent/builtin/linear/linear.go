// Package linear holds the log-linear models of the first reading: how they
// score a choice, and the text that they are stored as. tools/train fits them.
package linear

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Registers is how many ways of talking a model has separate weights for.
const Registers = 3

// Model picks one label for one of several candidates, or none at all. Picking none always scores zero.
type Model map[Feature]*Weights

// Weights are what one feature adds to the scores, in each register.
type Weights [Registers]Scores

// Scores has a number for each label. No model has more than four labels.
type Scores [4]float64

// Feature is one thing that is true of a candidate. It has a name and up to two values.
type Feature struct{ Name, A, B string }

// Labels is a set of a model's labels, with a bit for each.
type Labels uint8

// Has reports whether the set holds a label.
func (l Labels) Has(label int) bool { return l&(1<<label) != 0 }

// Score sums the weights of a candidate's features.
func (m Model) Score(features []Feature, register int) (sum Scores) {
	for _, f := range features {
		if w := m[f]; w != nil {
			for label, weight := range w[register] {
				sum[label] += weight
			}
		}
	}
	return sum
}

// ToProbabilities turns the candidates' scores into the probability of each
// allowed label. It returns what is left, which is the probability of picking none.
func ToProbabilities(candidates []Scores, allowed func(candidate int) Labels) (none float64) {
	total := 1.0
	for i := range candidates {
		for label, score := range candidates[i] {
			candidates[i][label] = 0
			if allowed(i).Has(label) {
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
	return 1 / total
}

// Probabilities is ToProbabilities for a choice with one candidate.
func (s Scores) Probabilities(allowed Labels) Scores {
	candidates := []Scores{s}
	ToProbabilities(candidates, func(int) Labels { return allowed })
	return candidates[0]
}

// Likeliest gives the best candidate and label. On a tie the first wins.
func Likeliest(candidates ...Scores) (candidate, label int, probability float64) {
	for i := range candidates {
		for l, p := range candidates[i] {
			if p > probability {
				candidate, label, probability = i, l, p
			}
		}
	}
	return candidate, label, probability
}

// Parse reads what String wrote. It skips lines that start with "#".
func Parse(text string) (Model, error) {
	m := Model{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if len(fields) != 3+Registers {
			return nil, fmt.Errorf("the line %q has %d fields, not %d", line, len(fields), 3+Registers)
		}
		var w Weights
		for register, field := range fields[3:] {
			numbers := strings.Fields(field)
			if len(numbers) > len(w[register]) {
				return nil, fmt.Errorf("the line %q has too many weights", line)
			}
			for label, number := range numbers {
				var err error
				if w[register][label], err = strconv.ParseFloat(number, 64); err != nil {
					return nil, err
				}
			}
		}
		m[Feature{fields[0], fields[1], fields[2]}] = &w
	}
	return m, nil
}

// String gives a line for each feature: its name, its two values, then its weights
// in each register, all separated by tabs. Spaces separate the labels' weights.
func (m Model) String() string {
	var text strings.Builder
	for _, f := range slices.SortedFunc(maps.Keys(m), func(x, y Feature) int {
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B))
	}) {
		fmt.Fprintf(&text, "%s\t%s\t%s", f.Name, f.A, f.B)
		for _, weights := range m[f] {
			used := weights[:]
			for len(used) > 0 && used[len(used)-1] == 0 {
				used = used[:len(used)-1]
			}
			text.WriteString("\t" + strings.Trim(fmt.Sprint(used), "[]"))
		}
		text.WriteByte('\n')
	}
	return text.String()
}
