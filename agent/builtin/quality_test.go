package builtin

import (
	"flag"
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
