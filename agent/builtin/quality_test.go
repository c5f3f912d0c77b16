package builtin

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
)

var measure = flag.Bool("measure", false, "print the figures of docs/quality.md")

// graphOf reads a debate into a room, as the agent would.
func graphOf(ms *models, d gold.Debate) graphcore.Export {
	view := graphcore.NewView()
	for i, t := range d.Turns {
		author := graphcore.EntryID(t.Speaker)
		view.Add(graphcore.Member{Name: t.Speaker}.Entry(author), graphcore.Message{Author: author, Clock: int64(i + 1), Text: t.Text}.Entry())
	}
	r := NewReader(d.Language)
	r.models = ms
	for _, turn := range view.Turns(0, view.Len()) {
		reading, _ := view.NewReading("builtin", graphcore.KindBuiltin, 0, []string{turn.ID}, r.Read(turn))
		view.Add(reading.Entry())
	}
	return view.Export()
}

func score(report *gold.Report, ms *models, debates []gold.Debate) *gold.Report {
	for _, d := range debates {
		report.Add(d, graphOf(ms, d), gold.Filter{})
	}
	return report
}

func developmentDebates(t testing.TB) []gold.Debate {
	return slices.Concat(debatesIn(t, "dev"), debatesIn(t, "extra"))
}

func TestPassesTheVerdictOnTheDebatesThatItWasNotTrainedOn(t *testing.T) {
	debates := debatesIn(t, "test")
	if len(debates) != 2 {
		t.Fatalf("found %d test debates, want 2", len(debates))
	}
	// Only the scores are shown. Whoever reads these debates' misses has tuned on them.
	if report := score(&gold.Report{}, trained(), debates); !report.Passed {
		t.Errorf("\n%s", report.Text(false))
	}
}

// TestMeasure prints the figures of docs/quality.md.
func TestMeasure(t *testing.T) {
	if !*measure {
		t.Skip("run task quality")
	}
	show := func(name string, report *gold.Report) {
		fmt.Printf("## %s (%d)\n%s\n", name, report.Debates, report.Text(false))
	}
	show("test debates", score(&gold.Report{}, trained(), debatesIn(t, "test")))
	if *linkGold == "" {
		return
	}
	var training []gold.Debate
	for _, name := range []string{"molweni", "ami"} {
		trainedOn, heldOut := linkCorpus(t, name)
		training = append(training, trainedOn...)
		show(name+", held out", score(&gold.Report{}, trained(), heldOut))
	}
	const folds = 4
	var report gold.Report
	for fold := range folds {
		var parts [2][]gold.Debate
		for i, d := range developmentDebates(t) {
			part := min((i+fold)%folds, 1)
			parts[part] = append(parts[part], d)
		}
		score(&report, train(parts[1], training), parts[0])
	}
	show("development debates, cross-validated", &report)
}
