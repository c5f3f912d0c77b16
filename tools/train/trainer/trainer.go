// Package trainer fits the first reading's models to labelled discussions of any of package gold's formats.
package trainer

import (
	"fmt"
	"os"
	"strconv"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
)

// These were chosen on discussions that were held out of training.
var (
	kindPenalty    = penalties{everywhere: 5, register: 200, spread: 0.5}
	answerPenalty  = penalties{everywhere: 8, register: 15, spread: 1.3}
	stancePenalty  = penalties{everywhere: 12, register: 40, spread: 1.3}
	conceptPenalty = penalties{everywhere: 8, register: 200}
)

// rounds is how many times the models are fitted. What a Reader has stated so far is among
// its features, so each round learns from the states that the last round's models reach.
const rounds = 3

// Train fits the models. The same discussions in the same order give the same models.
// It leaves out outcome gold whose "mayTrain" is not true.
func Train(discussions []gold.Debate) *builtin.Models {
	models, copies := &builtin.Models{}, map[said]float64{}
	for _, d := range discussions {
		for _, t := range d.Turns {
			copies[said{t.Speaker, t.Text}]++
		}
	}
	for round := range rounds {
		var e examples
		for _, d := range discussions {
			switch format := d.Format(); {
			case format == gold.GraphGold:
				e.addGraphGold(d, study(models, d))
			case round == 0:
				// Only graph gold labels everything, so the other formats need models to start from.
			case format == gold.LinkGold:
				e.addLinkGold(d, study(models, d), copies)
			case d.MayTrain:
				e.addOutcomeGold(d, study(models, d))
			}
		}
		models = &builtin.Models{
			Kind: e.kind.fit(kindPenalty), Answer: e.answer.fit(answerPenalty),
			Stance: e.stance.fit(stancePenalty), Concept: e.concept.fit(conceptPenalty),
		}
	}
	return models
}

// said is the same for one turn in several conversations.
type said struct{ speaker, text string }

// study returns the lesson of each of a discussion's turns.
func study(models *builtin.Models, d gold.Debate) []builtin.Lesson {
	reader, lessons := builtin.NewReaderWith(models, d.Language), make([]builtin.Lesson, len(d.Turns))
	for i, t := range d.Turns {
		lessons[i] = reader.Study(graphcore.Turn{ID: strconv.Itoa(t.N), Author: t.Speaker, AuthorName: t.Speaker, Text: t.Text})
	}
	return lessons
}

// FirstReading reads a discussion into a room one message at a time, as the agent does, and returns the graph.
func FirstReading(models *builtin.Models, d gold.Debate) graphcore.Export {
	view := graphcore.NewView()
	view.Add(d.Entries()...)
	reader := builtin.NewReaderWith(models, d.Language)
	for _, turn := range view.Turns(0, view.Len()) {
		reading, _ := view.NewReading("builtin", graphcore.KindBuiltin, 0, []string{turn.ID}, reader.Read(turn))
		view.Add(reading.Entry())
	}
	return view.Export()
}

// Load reads the discussions of some gold files.
func Load(paths []string) (discussions []gold.Debate, err error) {
	for _, path := range paths {
		file, err := os.ReadFile(path) //nolint:gosec // The user names the file.
		if err != nil {
			return nil, err
		}
		more, err := gold.Parse(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		discussions = append(discussions, more...)
	}
	return discussions, nil
}
