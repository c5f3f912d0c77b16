// Package encoder runs the model of the built-in second look. A small
// multilingual transformer turns each sentence into a vector, and a recurrent
// network reads those vectors in both directions to say what each turn does.
// A linear model of the words adds a second opinion.
//
// tools/finetune trains the model, and docs/quality.md describes and credits it.
package encoder

import "context"

// Output is one of the things that the model says of a turn or a sentence.
type Output int

// The outputs, in the order of OUTPUTS in tools/finetune/model.py.
const (
	Decision     Output = iota // It states or declares a decision.
	Action                     // It states a task, or a commitment to one.
	Objection                  // It opposes what another speaker said.
	OpenQuestion               // It raises a question that gets no answer.
	Substance                  // It is more than greeting, procedure or bare assent.
	Stands                     // If it is an objection, the disagreement lasts.
	OwnTask                    // If it is an action, the task is its speaker's.
	outputs
)

// Scores is what the model says of one turn. All chances are from 0 to 1.
type Scores struct {
	Chance    [outputs]float64
	Sentences []Sentence // There is at least one, which is empty if the turn has no words of its own.
	Earlier   []Pair     // Earlier[d] is about the turn d+1 before this one, as far back as Reach.
}

// Sentence is a part of a turn, with its own chances.
type Sentence struct {
	Span
	Chance [outputs]float64
}

// Pair is what the model says of a turn together with an earlier one.
type Pair struct {
	Target   float64 // If the later turn is an objection, it opposes the earlier one.
	SameItem float64 // If both state a decision, an action or a question, it is the same one.
}

// Score reads a discussion on all cores, and gives the scores of each turn. The
// same input gives the same scores. It fails only if ctx ends.
func Score(ctx context.Context, in Input) ([]Scores, error) {
	m := loadModel()
	var texts []string
	for _, turn := range in.Turns {
		for _, sentence := range turn.Sentences {
			texts = append(texts, sentence.Text)
		}
	}
	vectors := m.vectors(ctx, texts)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	scores := m.context.read(in, vectors)
	m.words.blend(in, scores)
	return scores, nil
}
