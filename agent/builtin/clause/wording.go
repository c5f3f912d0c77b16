package clause

import (
	"slices"
	"strings"
	"unicode"
)

// longestCloser is in words.
const longestCloser = 5

// clause makes the clause of the words from start to end, less its closers.
func (c *cutter) clause(start, end int) Clause {
	last := c.sentence[len(c.sentence)-1]
	marked := end == len(c.sentence) && last.pause == questionMark
	clause := Clause{Opening: c.carried, Sentence: c.quote(start, end)}
	if !c.carried.Has(Motion) {
		var closing Cue
		end, closing = c.skipClosers(start, end)
		clause.Opening |= closing
	}
	clause.Words = c.sentence[start:end]
	if last := &c.sentence[end-1]; last.Key == "too" {
		last.Class &^= Bad // At the end of a clause it means "also".
	}
	for _, w := range clause.Words {
		clause.Class |= w.Class
	}
	clause.Markers = c.markers.cuesIn(clause.Words)
	clause.Question = c.asks(clause, start, marked)
	clause.Trailing = !marked && c.breaksOff(clause, end)
	clause.Text = c.wording(clause.Words)
	if clause.Question && last.pause == questionMark {
		clause.Text += "?"
		if c.spanish && slices.ContainsFunc(c.sentence[:start+1], func(w Word) bool { return w.asks }) {
			clause.Text = "¿" + clause.Text
		}
	}
	return clause
}

// asks reports whether the clause that starts at start is a question. marked is true if it ends in a question mark.
func (c *cutter) asks(clause Clause, start int, marked bool) bool {
	if clause.Opening.Has(Topic | Motion | Suppose) {
		return clause.Opening.Has(Topic)
	}
	inverted := c.asksAt(start) && (!clause.Opening.Has(Lets|Opinion|Propose|Example|Decide|Todo) || marked)
	wondered := clause.Opening.Has(Ask) && clause.Words[0].Class.Has(Wh|Condition)
	mustChoose := clause.Markers.Has(Choose) && !clause.Class.Has(Negation|Condition)
	return inverted || wondered || mustChoose || marked && !clause.Opening.Has(Tag|Lets)
}

// breaksOff reports whether the clause that ends at end is unfinished.
func (c *cutter) breaksOff(clause Clause, end int) bool {
	tail, words := c.sentence[end-1], clause.Words
	after := c.text[tail.end:]
	mayEnd := tail.Class.Has(Anaphor|You|Negation|Auxiliary) || c.spanish && tail.Class.Has(Subject) ||
		tail.Key == "there" || strings.HasSuffix(tail.Key, "thing") || strings.HasSuffix(tail.Key, "one")
	dangles := tail.Class.Has(Conjunction|Condition) || tail.Key == "to" || tail.Class.Has(Determiner|Subject) && !mayEnd
	onlyCondition := words[0].Class.Has(Condition) && CountFinite(words) < 2 && len(upToPause(words)) == len(words)
	fades := end == len(c.sentence) && (strings.HasPrefix(after, "…") || strings.HasPrefix(after, "..."))
	return dangles || fades || onlyCondition && !clause.Question && !c.carried.Has(Suppose)
}

func (c *cutter) skipClosers(start, end int) (int, Cue) {
	var cues Cue
	for from := end - 1; from > start && from >= end-longestCloser; from-- {
		length, cue := c.closers.match(c.sentence[:end], from)
		w, before := c.sentence[from], c.sentence[from-1]
		concludes := (w.Key == "then" || w.Key == "entonces") && from == end-1 && !before.Class.Has(Preposition|Conjunction)
		if concludes {
			cue |= Conclude
		}
		stray := w.Class.Has(Filler) || w.Class.Has(Name|Link|Conjunction) && before.pause != noPause ||
			concludes
		if cue.Has(Propose|Decide) && HasClass(c.sentence[start:from], Negation|Condition|Wh|Subject) && before.pause == noPause {
			continue // "Redis is an option" may become "Redis", but "I doubt that Redis is an option" may not.
		}
		if cue.Has(Tag) && c.sentence[end-1].pause != questionMark {
			// Without its question mark, ", no" is an answer and ", right" a filler.
			if cue = 0; w.Class.Has(Negation) || length > 1 || w.Key == "agreed" {
				continue
			}
		}
		if from+length == end && length > 0 || stray && from == end-1 {
			end, cues = from, cues|cue
		}
	}
	return end, cues
}

// longQuote is the size in bytes past which a sentence is too long to quote whole.
const longQuote = 600

// quote gives the sentence, or only the words from first to last of a long one,
// with the punctuation that touches it.
func (c *cutter) quote(first, last int) string {
	start, end := c.sentence[0].start, c.sentence[len(c.sentence)-1].end
	if end-start > longQuote {
		start, end = c.sentence[first].start, c.sentence[last-1].end
	}
	start = len(strings.TrimRight(c.text[:start], `¿¡"“«(`))
	return c.text[start : len(c.text)-len(strings.TrimLeft(c.text[end:], `.?!…"”»)。？！`))]
}

// wording gives words as they were written, less fillers and stutters.
func (c *cutter) wording(words []Word) string {
	var text strings.Builder
	for i, w := range words {
		last := i == len(words)-1
		stutter := !last && w.Key == words[i+1].Key && w.Class.Has(closed) && !w.Class.Has(Negation) && w.Key != "that" && w.Key != "had"
		filler := w.Class.Has(Filler) && (i == 0 || !words[i-1].Class.Has(Number)) // "5 mm" is none
		switch {
		case last:
			text.WriteString(c.text[w.start:w.end])
		case !stutter && !filler:
			text.WriteString(c.text[w.start:words[i+1].start])
		}
	}
	return c.balance(text.String(), words[0].start, words[len(words)-1].end)
}

// balance takes in the bracket or quotation mark that touches either end of a
// clause, where its partner is inside the clause.
func (c *cutter) balance(text string, start, end int) string {
	before, after := c.text[:start], strings.TrimLeft(c.text[end:], ".?! ")
	for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}, {"“", "”"}, {"«", "»"}, {`"`, `"`}, {"`", "`"}} {
		opened, shut := strings.Count(text, pair[0]), strings.Count(text, pair[1])
		odd := pair[0] == pair[1] && opened%2 == 1
		switch {
		case strings.HasPrefix(after, pair[1]) && (opened > shut || odd):
			text += pair[1]
		case strings.HasSuffix(before, pair[0]) && (opened < shut || odd):
			text = pair[0] + text
		}
	}
	return strings.Join(strings.FieldsFunc(text, unicode.IsSpace), " ")
}
