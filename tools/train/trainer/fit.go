package trainer

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/agent/builtin/linear"
)

const (
	epochs       = 8
	learningRate = 0.1
	// leastUses drops the features that are too rare to say anything about other debates.
	leastUses = 4
)

// dataset holds the examples for one model, and a parameter for each feature that they use.
type dataset struct {
	examples   []example
	parameters map[linear.Feature]*parameter
}

// example is one choice, and what the labels say of it. Labels are often partial,
// so several picks may be right, and picking none may be right beside them.
type example struct {
	candidates  []candidate
	noneIsRight bool
	weight      float64
	register    int
}

type candidate struct {
	parameters     []*parameter
	allowed, right linear.Labels
}

// add adds an example. right gives a candidate's right labels. If no candidate has any, picking none is right.
func (d *dataset) add(e example, candidates []builtin.Candidate, right func(builtin.Candidate) linear.Labels) {
	if d.parameters == nil {
		d.parameters = map[linear.Feature]*parameter{}
	}
	for _, c := range candidates {
		added := candidate{make([]*parameter, len(c.Features)), c.Allowed, c.Allowed & right(c)}
		for i, f := range c.Features {
			p := d.parameters[f]
			if p == nil {
				p = &parameter{}
				d.parameters[f] = p
			}
			p.uses[e.register]++
			added.parameters[i] = p
		}
		e.candidates = append(e.candidates, added)
	}
	e.noneIsRight = e.noneIsRight || !slices.ContainsFunc(e.candidates, func(c candidate) bool { return c.right != 0 })
	d.examples = append(d.examples, e)
}

// parameter is what a feature weighs. Its weight for one label in one register is a sum of
// four parts, so that a rare label learns from the other labels, and a rare register from the others.
type parameter struct {
	everywhere terms
	in         [linear.Registers]terms
	uses       [linear.Registers]float64
	mean       linear.Weights // over the later epochs, which evens out the noise of the last steps
}

func (p *parameter) allUses() (n float64) {
	for _, uses := range p.uses {
		n += uses
	}
	return n
}

func (p *parameter) isRare() bool { return p.allUses() < leastUses }

// terms has a number for each label, and one that all labels share.
type terms struct {
	own     [len(linear.Scores{})]coordinate
	shared  coordinate
	penalty float64
}

func (t *terms) value(label int) float64 { return t.own[label].value + t.shared.value }

func (t *terms) step(errors linear.Scores, allowed linear.Labels) {
	total := 0.0
	for label, err := range errors {
		if allowed.Has(label) {
			t.own[label].step(err, t.penalty)
			total += err
		}
	}
	t.shared.step(total, t.penalty)
}

// coordinate is one number that AdaGrad adjusts.
type coordinate struct{ value, squares float64 }

func (c *coordinate) step(gradient, penalty float64) {
	gradient += penalty * c.value
	c.squares += gradient * gradient
	c.value -= learningRate * gradient / math.Sqrt(c.squares+1)
}

// penalties are the L2 penalties on what a feature weighs everywhere, and on how a register differs.
// A feature with many values, such as a word, is doubted more: by their number to the power of spread.
type penalties struct{ everywhere, register, spread float64 }

// fit maximises the likelihood of a right pick, less the penalties. It is deterministic.
func (d *dataset) fit(penalty penalties) linear.Model {
	d.prepare(penalty)
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The order of examples must be the same each time.
	for epoch := range epochs {
		for _, i := range random.Perm(len(d.examples)) {
			d.examples[i].teach()
		}
		if epoch >= epochs/2 {
			for _, p := range d.parameters {
				p.average(epochs / 2)
			}
		}
	}
	m := linear.Model{}
	for f, p := range d.parameters {
		var rounded linear.Weights
		for register, weights := range p.mean {
			for label, weight := range weights {
				rounded[register][label] = math.Round(weight*100) / 100
			}
		}
		if rounded != (linear.Weights{}) {
			m[f] = &rounded
		}
	}
	return m
}

func (p *parameter) average(of float64) {
	for register := range p.mean {
		for label, own := range p.everywhere.own {
			if own.squares > 0 {
				p.mean[register][label] += (p.everywhere.value(label) + p.in[register].value(label)) / of
			}
		}
	}
}

// prepare drops the rare features, and spreads each penalty over the steps of an epoch that apply it.
func (d *dataset) prepare(penalty penalties) {
	for _, e := range d.examples {
		for i, c := range e.candidates {
			e.candidates[i].parameters = slices.DeleteFunc(c.parameters, (*parameter).isRare)
		}
	}
	values := map[string]float64{}
	for f, p := range d.parameters {
		if p.isRare() {
			delete(d.parameters, f)
		} else {
			values[f.Name]++
		}
	}
	for f, p := range d.parameters {
		doubt := math.Pow(values[f.Name]/8, penalty.spread)
		p.everywhere.penalty = doubt * penalty.everywhere / p.allUses()
		for register, uses := range p.uses {
			p.in[register].penalty = doubt * penalty.register / max(uses, 1)
		}
	}
}

// teach takes one step towards the example's right picks, each in proportion to how likely it already is.
func (e example) teach() {
	odds := make([]linear.Scores, len(e.candidates))
	for i, c := range e.candidates {
		for _, p := range c.parameters {
			for label := range odds[i] {
				odds[i][label] += p.everywhere.value(label) + p.in[e.register].value(label)
			}
		}
	}
	right := linear.ToProbabilities(odds, func(i int) linear.Labels { return e.candidates[i].allowed })
	if !e.noneIsRight {
		right = 0
	}
	for i, c := range e.candidates {
		for label, probability := range odds[i] {
			if c.right.Has(label) {
				right += probability
			}
		}
	}
	for i, c := range e.candidates {
		var errors linear.Scores
		for label, probability := range odds[i] {
			if errors[label] = e.weight * probability; c.right.Has(label) {
				errors[label] -= e.weight * probability / right
			}
		}
		for _, p := range c.parameters {
			p.everywhere.step(errors, c.allowed)
			p.in[e.register].step(errors, c.allowed)
		}
	}
}
