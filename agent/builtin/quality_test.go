package builtin

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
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
	debates := slices.Collect(slices.Chunk(developmentDebates(t), 1))
	molweni, ami := families(linkCorpus(t, "molweni")), families(linkCorpus(t, "ami"))
	reports := map[string]*gold.Report{}
	add := func(name string, ms *models, debates ...gold.Debate) {
		reports[name] = score(cmp.Or(reports[name], &gold.Report{}), ms, debates)
	}
	for fold := range folds {
		unseen, seen := split(debates, fold)
		unseenMolweni, seenMolweni := split(molweni, fold)
		unseenAMI, seenAMI := split(ami, fold)
		ms := train(seen, slices.Concat(seenMolweni, seenAMI))
		add("development debates", ms, unseen...)
		for _, d := range unseenMolweni {
			add("molweni, "+partOf(d), ms, d)
		}
		for _, d := range unseenAMI {
			add("ami, "+partOf(d), ms, d)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(reports)) {
		show(name+", cross-validated", reports[name])
	}
}

const folds = 4

// split gives one fold's families, and the others.
func split(families [][]gold.Debate, fold int) (in, out []gold.Debate) {
	for i, family := range families {
		if i%folds == fold {
			in = append(in, family...)
		} else {
			out = append(out, family...)
		}
	}
	return in, out
}
