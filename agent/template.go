package agent

import (
	"fmt"
	"strings"

	"github.com/synapse-rooms/synapse/agent/llm"
)

// synthesisWords are indexed by graphcore.Language.
var synthesisWords = map[string][2]string{
	accepted: {"Decided", "Se decidió"},
	proposed: {"Put forward as the decision, not yet accepted", "Se planteó como decisión, aún sin aceptar"},
	action:   {"To do", "Por hacer"},
	disputed: {"Still in dispute", "Sigue en disputa"},
	open:     {"Still open", "Queda abierto"},
	idea:     {"Discussed", "Se habló de"},
	"more":   {" and %d more", " y %d más"},
	"doubt":  {" (with dissent)", " (con desacuerdo)"},
}

// plainSynthesis names the first points of each kind. It is empty if there are none.
func plainSynthesis(debate llm.Debate) string {
	points, column := debate.Points, debate.Language
	var sentences []string
	for len(points) > 0 {
		kind, count := points[0].Kind, 0
		var named []string
		for ; count < len(points) && points[count].Kind == kind; count++ {
			name := "“" + points[count].Text + "”"
			if kind != disputed && len(points[count].Against) > 0 {
				name += synthesisWords["doubt"][column]
			}
			if owner := points[count].Owner; owner != "" {
				name += " (" + owner + ")"
			}
			named = append(named, name)
		}
		sentence := synthesisWords[kind][column] + ": " + strings.Join(named[:min(count, namedPoints)], "; ")
		if more := count + points[0].Others - namedPoints; more > 0 && kind != idea {
			sentence += fmt.Sprintf(synthesisWords["more"][column], more)
		}
		if kind != idea || len(sentences) == 0 {
			sentences = append(sentences, sentence+".")
		}
		points = points[count:]
	}
	return strings.Join(sentences, " ")
}
