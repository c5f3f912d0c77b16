package gold

import (
	"fmt"
	"slices"
)

// Outcomes are the labels of outcome gold: what a careful minute-taker would
// write down. A list that is nil was not labelled, and is not scored. An empty
// list says that the discussion has no such outcome.
type Outcomes struct {
	Decisions     []Outcome   `json:"decisions"`
	Actions       []Outcome   `json:"actions"`
	Objections    []Objection `json:"objections"`
	OpenQuestions []Outcome   `json:"openQuestions"`
	Substance     []int       `json:"substance"` // the turns that state something worth keeping
}

// Outcome is a decision, an action or an open question. It is Sure if leaving
// it out would be a fault in the minutes.
type Outcome struct {
	Turns []int  `json:"turns"`
	Text  string `json:"text"`
	Owner string `json:"owner"`
	Sure  bool   `json:"sure"`
}

// Objection is a turn that argues against the turns in To. It Stands if the
// disagreement is still there when the discussion ends.
type Objection struct {
	Turn   int   `json:"turn"`
	To     []int `json:"to"`
	Stands bool  `json:"stands"`
	Sure   bool  `json:"sure"`
}

// check refuses a label that points at no turn, or at one that is not listed.
func (o *Outcomes) check(listed map[int]bool) error {
	named := slices.Clone(o.Substance)
	for _, outcome := range slices.Concat(o.Decisions, o.Actions, o.OpenQuestions) {
		if len(outcome.Turns) == 0 {
			return fmt.Errorf(`the outcome %q has no "turns"`, outcome.Text)
		}
		named = append(named, outcome.Turns...)
	}
	for _, objection := range o.Objections {
		named = append(append(named, objection.Turn), objection.To...)
	}
	for _, turn := range named {
		if !listed[turn] {
			return fmt.Errorf("an outcome names turn %d, which is not listed", turn)
		}
	}
	return nil
}
