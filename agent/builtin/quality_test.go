package builtin

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
)

func debatesIn(t testing.TB, folder string) (debates []gold.Debate) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("..", "..", "gold", "debates", folder, "*.json"))
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		more, err := gold.Parse(file)
		if err != nil {
			t.Fatal(path, err)
		}
		debates = append(debates, more...)
	}
	return debates
}

// developmentTurns returns the turns of all the development debates, as one long room.
func developmentTurns(t testing.TB) (turns []graphcore.Turn) {
	for _, d := range append(debatesIn(t, "dev"), debatesIn(t, "extra")...) {
		for _, turn := range d.Turns {
			turns = append(turns, graphcore.Turn{ID: strconv.Itoa(len(turns)), Author: turn.Speaker, AuthorName: turn.Speaker, Text: turn.Text})
		}
	}
	return turns
}

func TestPassesTheVerdictOnTheDebatesThatItWasNotTrainedOn(t *testing.T) {
	debates := debatesIn(t, "test")
	if len(debates) != 2 {
		t.Fatalf("found %d test debates, want 2", len(debates))
	}
	var report gold.Report
	for _, d := range debates {
		view := graphcore.NewView()
		view.Add(d.Entries()...)
		r := NewReader(d.Language)
		for _, turn := range view.Turns(0, view.Len()) {
			reading, _ := view.NewReading("builtin", graphcore.KindBuiltin, 0, []string{turn.ID}, r.Read(turn))
			view.Add(reading.Entry())
		}
		report.Add(d, view.Export(), gold.Filter{})
	}
	// Only the scores are shown. Whoever reads these debates' misses has tuned on them.
	if !report.Passed {
		t.Errorf("\n%s", report.Text(false))
	}
}
