package trainer

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/agent/builtin/linear"
	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
)

// These say what an example counts for, where one of graph gold counts for 1.
const (
	linkWeight      = 0.4
	substanceWeight = 0.1
	objectionWeight = 0.4
	// An unlabelled clause of graph gold may well answer a question, only not one that matters.
	unlabelledWeight = 0.3
)

// examples are what each model learns from.
type examples struct{ kind, answer, stance, concept dataset }

// labelsWhere returns the set of the labels that a test holds for.
func labelsWhere[T any](labels []T, holds func(T) bool) (set linear.Labels) {
	for i, label := range labels {
		if holds(label) {
			set |= 1 << i
		}
	}
	return set
}

// addGraphGold teaches all four models.
func (e *examples) addGraphGold(d gold.Debate, lessons []builtin.Lesson) {
	entities := alignEntities(d, lessons)
	related := func(kind graphcore.EdgeType, from, to builtin.Place) bool {
		return slices.ContainsFunc(d.Relations, func(r gold.Relation) bool {
			return r.Type == kind && r.From == entities[from].ID && r.To == entities[to].ID
		})
	}
	concepts := map[string]linear.Labels{}
	for _, entity := range d.Entities {
		if entity.Type == graphcore.Concept {
			for _, name := range append([]string{entity.Name}, entity.Aliases...) {
				concepts[graphcore.NormalizeName(name)] = 1
			}
		}
	}
	for _, l := range lessons {
		whole := example{weight: 1, register: l.Register}
		for one := range slices.Chunk(l.Kinds, 1) {
			e.kind.add(whole, one, func(c builtin.Candidate) linear.Labels {
				if entities[c.Place].Type == graphcore.Decision {
					return c.Allowed // Only rules find decisions, but the model should know that this one matters.
				}
				return labelsWhere(builtin.KindLabels[:], func(kind graphcore.NodeType) bool { return kind == entities[c.Place].Type })
			})
		}
		for one := range slices.Chunk(l.Concepts, 1) {
			e.concept.add(whole, one, func(c builtin.Candidate) linear.Labels { return concepts[graphcore.NormalizeName(c.Text)] })
		}
		e.addLinks(d, l, related, func(from builtin.Place, kind graphcore.EdgeType) float64 {
			if kind == graphcore.Answers && entities[from].ID == "" {
				return unlabelledWeight
			}
			return 1
		})
	}
}

// alignEntities gives each labelled statement to the clause of its turn whose words are most like its name.
func alignEntities(d gold.Debate, lessons []builtin.Lesson) map[builtin.Place]gold.Entity {
	entities := map[builtin.Place]gold.Entity{}
	for _, entity := range d.Entities {
		at := slices.IndexFunc(d.Turns, func(t gold.Turn) bool { return t.N == entity.FirstTurn })
		if at < 0 || entity.Type == graphcore.Concept || entity.Type == graphcore.Person {
			continue
		}
		best, bestLikeness := -1, 0.5
		for i, text := range lessons[at].Clauses {
			if l := likeness(entity.Name, text); l > bestLikeness {
				best, bestLikeness = i, l
			}
		}
		if best >= 0 {
			entities[builtin.Place{Turn: at + 1, Clause: best}] = entity
		}
	}
	return entities
}

// likeness is the share of two texts' words that they have in common.
func likeness(a, b string) float64 {
	left, right := strings.Fields(graphcore.NormalizeName(a)), strings.Fields(graphcore.NormalizeName(b))
	total, common := len(left)+len(right), 0
	for _, word := range left {
		if i := slices.Index(right, word); i >= 0 {
			right, common = slices.Delete(right, i, i+1), common+1
		}
	}
	return 2 * float64(common) / float64(max(total, 1))
}

// addLinkGold teaches the answer and stance models. Conversations may overlap, so the copies of a turn share its weight.
func (e *examples) addLinkGold(d gold.Debate, lessons []builtin.Lesson, copies map[said]float64) {
	related := func(kind graphcore.EdgeType, from, to builtin.Place) bool {
		return slices.Contains(d.Links, gold.Link{Type: kind, From: d.Turns[from.Turn-1].N, To: d.Turns[to.Turn-1].N})
	}
	for i, l := range lessons {
		weight := linkWeight / copies[said{d.Turns[i].Speaker, d.Turns[i].Text}]
		e.addLinks(d, l, related, func(builtin.Place, graphcore.EdgeType) float64 { return weight })
	}
}

// addLinks adds a turn's choices of an answer and a stance, if the discussion labels edges of their types.
func (e *examples) addLinks(
	d gold.Debate, l builtin.Lesson,
	related func(kind graphcore.EdgeType, from, to builtin.Place) bool, weight func(from builtin.Place, kind graphcore.EdgeType) float64,
) {
	add := func(to *dataset, choices []builtin.Choice, labels ...graphcore.EdgeType) {
		if len(d.RelationTypes) > 0 && !slices.Contains(d.RelationTypes, labels[0]) {
			return
		}
		for _, choice := range choices {
			to.add(example{weight: weight(choice.From, labels[0]), register: l.Register}, choice.Candidates, func(c builtin.Candidate) linear.Labels {
				return labelsWhere(labels, func(kind graphcore.EdgeType) bool { return related(kind, choice.From, c.Place) })
			})
		}
	}
	add(&e.answer, l.Answers, graphcore.Answers)
	add(&e.stance, l.Stances, builtin.StanceLabels[:]...)
}

// addOutcomeGold teaches the kind model which turns matter, and the stance model which turns object and to what.
// The labels name turns, not clauses, and say nothing of support, so several picks are often right.
func (e *examples) addOutcomeGold(d gold.Debate, lessons []builtin.Lesson) {
	for i, l := range lessons {
		number := d.Turns[i].N
		matters := slices.Contains(d.Outcomes.Substance, number)
		// That a turn of several clauses matters says too little of any one of them: the model would learn to keep them all.
		if d.Outcomes.Substance != nil && len(l.Kinds) > 0 && (!matters || len(l.Clauses) == 1) {
			e.kind.add(example{weight: substanceWeight, register: l.Register}, l.Kinds, func(c builtin.Candidate) linear.Labels {
				if matters {
					return c.Allowed
				}
				return 0
			})
		}
		if d.Outcomes.Objections != nil {
			e.addObjections(d, l, number)
		}
	}
}

func (e *examples) addObjections(d gold.Debate, l builtin.Lesson, turn int) {
	contradicts := labelsWhere(builtin.StanceLabels[:], func(kind graphcore.EdgeType) bool { return kind == graphcore.Contradicts })
	var opposed []int
	for _, objection := range d.Outcomes.Objections {
		if objection.Turn == turn {
			opposed = append(opposed, objection.To...)
		}
	}
	isOpposed := func(c builtin.Candidate) bool { return slices.Contains(opposed, d.Turns[c.Turn-1].N) }
	for _, choice := range l.Stances {
		shared := example{weight: objectionWeight / float64(len(l.Stances)), register: l.Register, noneIsRight: opposed == nil}
		switch {
		case opposed == nil:
			e.stance.add(shared, choice.Candidates, func(builtin.Candidate) linear.Labels { return ^contradicts })
		case slices.ContainsFunc(choice.Candidates, isOpposed):
			e.stance.add(shared, choice.Candidates, func(c builtin.Candidate) linear.Labels {
				if isOpposed(c) {
					return contradicts
				}
				return 0
			})
		}
	}
}
