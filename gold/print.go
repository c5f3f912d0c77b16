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
	section := func(name string, s Scores, byType bool) {
		if s.ByType == nil {
			return
		}
		s.Typed.write(&text, name)
		s.Untyped.write(&text, "  types ignored")
		if byType {
			for _, kind := range slices.Sorted(maps.Keys(s.ByType)) {
				s.ByType[kind].write(&text, "  "+kind)
			}
		}
	}
	section("entities", r.Entities, true)
	section("relations", r.Relations, true)
	section("argument relations", r.Arguments, false)
	section("links", r.Links, true)
	for _, kind := range slices.Sorted(maps.Keys(r.ByKind)) {
		r.ByKind[kind].write(&text, kind)
	}
	if len(r.ByKind) > 1 {
		r.Outcomes.write(&text, "all kinds")
	}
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

func (s Score) write(text *strings.Builder, name string) {
	fmt.Fprintf(text, "%-20s %8.1f%% %6.1f%% %6.1f%% %6d %6d %6d\n", name, 100*s.Precision, 100*s.Recall, 100*s.F1, s.Hits, s.Found, s.Gold)
}

func (s *OutcomeScores) write(text *strings.Builder, kind string) {
	fmt.Fprintf(text, "%s (%d)\n", kind, s.Discussions)
	line := func(name string, score Score) {
		if score.Found+score.Gold > 0 {
			score.write(text, name)
		}
	}
	line("  decisions", s.Decisions)
	line("  actions", s.Actions)
	line("  objections", s.Objections)
	line("  open questions", s.OpenQuestions)
	line("  substance", s.Substance)
	if s.Shortlist.Of > 0 {
		fmt.Fprintf(text, "  the shortlist holds %d of %d decisions (%.1f%%)\n", s.Shortlist.Hits, s.Shortlist.Of, 100*s.Shortlist.Share)
	}
	if s.Standing.Of > 0 {
		fmt.Fprintf(text, "  %d of %d disputes listed as standing do stand (%.1f%%)\n", s.Standing.Hits, s.Standing.Of, 100*s.Standing.Share)
	}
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
