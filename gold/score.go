package gold

import (
	"cmp"
	"errors"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Score compares what was found with the gold. A ratio with nothing to divide by is zero.
type Score struct {
	Hits      int     `json:"hits"`
	Found     int     `json:"found"`
	Gold      int     `json:"gold"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func (s *Score) count(inGold, hit bool) {
	switch {
	case inGold:
		s.Gold++
	case hit:
		s.Hits++
		fallthrough
	default:
		s.Found++
	}
	ratio := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	s.Precision, s.Recall, s.F1 = ratio(s.Hits, s.Found), ratio(s.Hits, s.Gold), ratio(2*s.Hits, s.Found+s.Gold)
}

// Scores are those of one sort of item.
type Scores struct {
	Typed   Score             `json:"typed"`
	Untyped Score             `json:"untyped"` // with node and edge types ignored
	ByType  map[string]*Score `json:"byType"`
}

// Miss is a gold item that was not found, or a found item that is not in the gold.
type Miss struct {
	Debate string `json:"debate,omitempty"`
	InGold bool   `json:"inGold"`
	Type   string `json:"type"`
	Text   string `json:"text"`
	Turn   int    `json:"turn"`
}

// Check is one line of the verdict.
type Check struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value"`
	Target float64 `json:"target"`
	Passed bool    `json:"passed"`
}

// Report sums the scores of any number of debates. Its zero value is ready for Add.
type Report struct {
	Debates   int                       `json:"debates"`
	Entities  Scores                    `json:"entities,omitzero"`
	Relations Scores                    `json:"relations,omitzero"`
	Arguments Scores                    `json:"argumentRelations,omitzero"` // all but PROPOSED_BY, which follows from the entity
	Links     Scores                    `json:"links,omitzero"`
	Outcomes  *OutcomeScores            `json:"outcomes,omitempty"`
	ByKind    map[string]*OutcomeScores `json:"outcomesByKind,omitempty"`
	Verdict   []Check                   `json:"verdict,omitempty"` // only graph gold has one
	Passed    bool                      `json:"passed"`
	Misses    []Miss                    `json:"misses"`
}

// The verdict's targets.
const (
	entityPrecision   = 0.6
	entityRecall      = 0.5
	relationPrecision = 0.5
)

// Add scores the graph that was extracted from a debate's turns. What is set
// aside is not scored. The filter does not apply to outcome gold.
func (r *Report) Add(d Debate, graph graphcore.Export, filter Filter) {
	r.Debates++
	if r.Misses == nil {
		r.Misses = []Miss{}
	}
	graph = withoutAside(graph)
	switch d.Format() {
	case GraphGold:
		r.addGraph(d, graph, filter)
	case LinkGold:
		for _, typed := range []bool{true, false} {
			r.tally(&r.Links, d, compareLinks(d, graph, filter, typed), typed)
		}
	case OutcomeGold:
		r.addOutcomes(d, graph)
	}
	r.judge()
}

func (r *Report) addGraph(d Debate, graph graphcore.Export, filter Filter) {
	for _, typed := range []bool{true, false} {
		entities, relations := compareGraph(d, graph, filter, typed)
		r.tally(&r.Entities, d, entities, typed)
		r.tally(&r.Relations, d, relations, typed)
		relations.each(func(it item, inGold, hit bool) {
			if it.kind != string(graphcore.ProposedBy) {
				r.Arguments.count(it, inGold, hit, typed)
			}
		})
	}
}

func (r *Report) tally(scores *Scores, d Debate, c comparison, typed bool) {
	c.each(func(it item, inGold, hit bool) {
		scores.count(it, inGold, hit, typed)
		if typed && !hit {
			r.Misses = append(r.Misses, Miss{cmp.Or(d.ID, d.Title), inGold, it.kind, it.text, it.turn})
		}
	})
}

func (s *Scores) count(it item, inGold, hit, typed bool) {
	if !typed {
		s.Untyped.count(inGold, hit)
		return
	}
	if s.ByType == nil {
		s.ByType = map[string]*Score{}
	}
	if s.ByType[it.kind] == nil {
		s.ByType[it.kind] = &Score{}
	}
	s.Typed.count(inGold, hit)
	s.ByType[it.kind].count(inGold, hit)
}

// Err says why the verdict is not a pass, or is nil.
func (r *Report) Err() error {
	if r.isEmpty() {
		return errors.New("there is nothing to score: neither the gold nor the graph has items of these types")
	}
	var missed []string
	for _, c := range r.Verdict {
		if !c.Passed {
			missed = append(missed, c.Name)
		}
	}
	if len(missed) > 0 {
		return errors.New("below the target for " + strings.Join(missed, " and "))
	}
	return nil
}

func (r *Report) isEmpty() bool {
	return r.Entities.ByType == nil && r.Links.ByType == nil && r.Outcomes == nil
}

// judge leaves out a check that has nothing on either side, as a filter can cause.
func (r *Report) judge() {
	r.Verdict, r.Passed = nil, !r.isEmpty()
	check := func(name string, of Score, value, target float64) {
		if of.Gold+of.Found > 0 {
			r.Verdict = append(r.Verdict, Check{name, value, target, value >= target})
			r.Passed = r.Passed && value >= target
		}
	}
	entities, relations := r.Entities.Typed, r.Relations.Typed
	check("entity precision", entities, entities.Precision, entityPrecision)
	check("entity recall", entities, entities.Recall, entityRecall)
	check("relation precision", relations, relations.Precision, relationPrecision)
}
