package agent

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/transcript"
)

// Each answer in testdata/replay is a large model's, relayed through tools/standin,
// to the look at the transcript beside it.
func TestALargeModelsAnswersGiveTheTrueOutcomes(t *testing.T) {
	for name, wanted := range map[string][]string{
		"choir": {
			"proposed decision: Hold the spring concert in the school hall",
			"open: Does our insurance even cover a venue that isn't the chapel?",
			"Keiko, by Thursday: Ring the school office to book the hall",
			"withdrawn: The school hall has no piano",
			"stands: 12 euros is too much for a ticket",
			"stands: We can't pay for the hall on 8",
		},
		"taller": {
			"proposed decision: No abrir el taller los domingos este verano",
			"open: quién se queda con las llaves en agosto?",
			"Paz, antes del lunes: Poner el horario en la web",
		},
	} {
		talk, err := os.ReadFile("testdata/replay/" + name + ".txt")
		must(t, err)
		answer, err := os.ReadFile("testdata/replay/" + name + ".json")
		must(t, err)
		said, err := transcript.Read(talk, transcript.Options{})
		must(t, err)
		view := graphcore.NewView()
		view.Add(said.Entries()...)
		_, err = Extract(t.Context(), view, ExtractOptions{Model: modelOn(t, answeringLooks(string(answer)))})
		must(t, err)
		want(t, name, "\n"+strings.Join(outcomesOf(view), "\n"), "\n"+strings.Join(wanted, "\n"))
	}
}

func outcomesOf(view *graphcore.View) (lines []string) {
	for _, node := range view.Nodes() {
		if node.Type == graphcore.Decision && !node.Aside {
			lines = append(lines, fmt.Sprintf("%s decision: %s", node.Status, node.Name))
		} else if node.Open && !node.Aside {
			lines = append(lines, "open: "+node.Name)
		}
	}
	for _, action := range view.Actions() {
		lines = append(lines, fmt.Sprintf("%s, %s: %s", action.Owner, action.Due, action.Text))
	}
	for _, edge := range view.Edges() {
		if edge.Stands {
			lines = append(lines, "stands: "+view.Node(edge.From).Name)
		} else if edge.Withdrawn {
			lines = append(lines, "withdrawn: "+view.Node(edge.From).Name)
		}
	}
	return lines
}
