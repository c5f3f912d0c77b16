package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/linear"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Lesson is every choice that a Reader put to its models while it read one turn.
// The trainer in tools/train sets these beside the labels, and learns from them.
type Lesson struct {
	Register int
	Clauses  []string    // the text of each clause of the turn
	Kinds    []Candidate // the clauses that no rule judged; the labels are KindLabels
	Answers  []Choice    // the only label is ANSWERS
	Stances  []Choice    // the labels are StanceLabels
	Concepts []Candidate // the only label says that the phrase is a concept
}

// Place names a clause. Turn counts the turns that the Reader has read, from 1, and Clause counts from 0.
type Place struct{ Turn, Clause int }

// Choice is a choice of the earlier clause that one clause responds to.
type Choice struct {
	From       Place
	Candidates []Candidate
}

// Candidate is a clause or a noun phrase, as a model sees it.
type Candidate struct {
	Place
	Text     string
	Allowed  linear.Labels
	Features []linear.Feature
}

// Study reads a turn as Read does, and returns the choices that it made on the way.
func (r *Reader) Study(turn graphcore.Turn) Lesson {
	var lesson Lesson
	r.lesson = &lesson
	defer func() { r.lesson = nil }()
	m := r.listen(turn, r.remembered(turn.ReplyTo))
	lesson.Register = int(m.register)
	for _, p := range m.points {
		lesson.Clauses = append(lesson.Clauses, p.Text)
		if p.guessed {
			lesson.Kinds = append(lesson.Kinds, Candidate{p.place(), p.Text, p.allowedKinds(), slices.Clone(r.kindFeatures(p))})
		}
	}
	r.propose(m)
	return lesson
}

func (r *Reader) noteChoice(p *point, candidates []candidate, answering bool) {
	choice, list, labels := Choice{From: p.place()}, &r.lesson.Stances, len(StanceLabels)
	if answering {
		list, labels = &r.lesson.Answers, len(answerLabels)
	}
	source := slices.Clone(r.sourceFeatures(p))
	for _, c := range candidates {
		choice.Candidates = append(choice.Candidates, Candidate{c.place(), c.Text, 1<<labels - 1, slices.Concat(source, r.pairFeatures(p, c))})
	}
	*list = append(*list, choice)
}

func (p *point) place() Place { return Place{p.message.number, p.index} }
