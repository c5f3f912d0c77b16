package gold

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Text lays the report out for a terminal: the misses if asked for, the scores, then the verdict.
func (r *Report) Text(misses bool) string {
	var text strings.Builder
	if misses {
		r.writeMisses(&text)
	}
	fmt.Fprintf(&text, "%-20s %9s %7s %7s %6s %6s %6s\n", "", "precision", "recall", "F1", "hits", "found", "gold")
	line := func(name string, s Score) {
		fmt.Fprintf(&text, "%-20s %8.1f%% %6.1f%% %6.1f%% %6d %6d %6d\n", name, 100*s.Precision, 100*s.Recall, 100*s.F1, s.Hits, s.Found, s.Gold)
	}
	section := func(name string, s Scores, byType bool) {
		if s.ByType == nil {
			return
		}
		line(name, s.Typed)
		line("  types ignored", s.Untyped)
		if byType {
			for _, kind := range slices.Sorted(maps.Keys(s.ByType)) {
				line("  "+kind, *s.ByType[kind])
			}
		}
	}
	section("entities", r.Entities, true)
	section("relations", r.Relations, true)
	section("argument relations", r.Arguments, false)
	section("links", r.Links, true)
	if len(r.Verdict) > 0 {
		text.WriteByte('\n')
	}
	for _, c := range r.Verdict {
		verdict := "FAIL"
		if c.Passed {
			verdict = "PASS"
		}
		fmt.Fprintf(&text, "%s  %s %.1f%% (target %.0f%%)\n", verdict, c.Name, 100*c.Value, 100*c.Target)
	}
	return text.String()
}

func (r *Report) writeMisses(text *strings.Builder) {
	debate := ""
	for _, m := range r.Misses {
		if r.Debates > 1 && m.Debate != debate {
			debate = m.Debate
			fmt.Fprintf(text, "%s\n", debate)
		}
		side := "extra  "
		if m.InGold {
			side = "missing"
		}
		fmt.Fprintf(text, "%s  turn %-3d %-11s %s\n", side, m.Turn, m.Type, strings.Join(strings.Fields(m.Text), " "))
	}
	if len(r.Misses) > 0 {
		text.WriteByte('\n')
	}
}
