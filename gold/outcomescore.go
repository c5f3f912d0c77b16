package gold

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/graphcore"
)

// OutcomeScores are the scores on outcome gold. Gold counts the sure labels. A
// found item that matches an unsure label is left out of Found, as it is neither right nor wrong.
type OutcomeScores struct {
	Discussions   int   `json:"discussions"`
	Decisions     Score `json:"decisions"`
	Actions       Score `json:"actions"`
	Objections    Score `json:"objections"`
	OpenQuestions Score `json:"openQuestions"`
	Substance     Score `json:"substance"`
	Shortlist     Share `json:"shortlist"` // the sure decisions that are among the first eight stated or suggested
	Standing      Share `json:"standing"`  // the disputes listed as standing that do stand
}

// Share is a part of a whole. The share of nothing is zero.
type Share struct {
	Hits  int     `json:"hits"`
	Of    int     `json:"of"`
	Share float64 `json:"share"`
}

func (s *Share) count(hit bool) {
	s.Of++
	if hit {
		s.Hits++
	}
	s.Share = float64(s.Hits) / float64(s.Of)
}

// addOutcomes scores a discussion, in the total and under its kind.
func (r *Report) addOutcomes(d Debate, graph graphcore.Export) {
	kind := cmp.Or(d.Kind, "unspecified")
	if r.Outcomes == nil {
		r.Outcomes, r.ByKind = &OutcomeScores{}, map[string]*OutcomeScores{}
	}
	if r.ByKind[kind] == nil {
		r.ByKind[kind] = &OutcomeScores{}
	}
	compared := newDiscussion(d, graph)
	r.ByKind[kind].add(compared)
	r.Misses = append(r.Misses, r.Outcomes.add(compared)...)
}

// add scores the sorts of outcome that a discussion labels, and returns the misses in the order of their turns.
func (s *OutcomeScores) add(d discussion) (misses []Miss) {
	s.Discussions++
	if d.Outcomes.Decisions != nil {
		labels := d.labels(d.Outcomes.Decisions)
		misses = append(misses, d.score(&s.Decisions, "decision", labels, d.decisions())...)
		eachSure(labels, d.match(labels, d.shortlist()), func(_ label, hit bool) { s.Shortlist.count(hit) })
	}
	if d.Outcomes.Actions != nil {
		misses = append(misses, d.score(&s.Actions, "action", d.labels(d.Outcomes.Actions), d.actions())...)
	}
	if d.Outcomes.Objections != nil {
		labels, found := d.objectionLabels(), d.objections()
		misses = append(misses, d.score(&s.Objections, "objection", labels, found)...)
		misses = append(misses, d.scoreStanding(&s.Standing, labels, found)...)
	}
	if d.Outcomes.OpenQuestions != nil {
		misses = append(misses, d.score(&s.OpenQuestions, "question", d.labels(d.Outcomes.OpenQuestions), d.openQuestions())...)
	}
	if d.Outcomes.Substance != nil {
		d.substance().each(func(_ item, inGold, hit bool) { s.Substance.count(inGold, hit) })
	}
	slices.SortStableFunc(misses, func(a, b Miss) int { return a.Turn - b.Turn })
	return misses
}

func (d discussion) score(score *Score, sort string, labels []label, found []finding) (misses []Miss) {
	labelOf := d.match(labels, found)
	eachSure(labels, labelOf, func(l label, hit bool) {
		score.count(true, hit)
		if !hit {
			misses = append(misses, d.miss(true, sort, l.text, l.turns))
		}
	})
	for i, f := range found {
		l, matched := labelOf[i]
		if !matched {
			misses = append(misses, d.miss(false, sort, f.text, f.turns))
		}
		if !matched || labels[l].sure {
			score.count(false, matched)
		}
	}
	return misses
}

// scoreStanding counts the disputes that are listed as standing. Its misses are the real objections among them that have ended.
func (d discussion) scoreStanding(share *Share, labels []label, found []finding) (misses []Miss) {
	labelOf := d.match(labels, found)
	for i, f := range found {
		l, matched := labelOf[i]
		if !f.stands || matched && !labels[l].sure {
			continue
		}
		share.count(matched && labels[l].stands)
		if matched && !labels[l].stands {
			misses = append(misses, d.miss(false, "standing", f.text, f.turns))
		}
	}
	return misses
}

func eachSure(labels []label, labelOf map[int]int, visit func(l label, hit bool)) {
	hit := make([]bool, len(labels))
	for _, l := range labelOf {
		hit[l] = true
	}
	for i, l := range labels {
		if l.sure {
			visit(l, hit[i])
		}
	}
}

func (d discussion) miss(inGold bool, sort, text string, turns []int) Miss {
	m := Miss{Debate: cmp.Or(d.ID, d.Title), InGold: inGold, Type: sort, Text: text}
	if len(turns) > 0 {
		m.Turn = slices.Min(turns)
	}
	return m
}
