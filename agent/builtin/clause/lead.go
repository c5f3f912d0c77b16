package clause

import (
	"slices"
	"strings"
)

// longestLead is how far into a clause the noun of a lead-in may stand, in words.
const longestLead = 7

// connectors join the noun of a lead-in to what it introduces.
var (
	copulas    = strings.Fields("is was be seems appears es era fue seria ser está esta parece")
	connectors = slices.Concat(copulas, strings.Fields("would could might here now so far then to that on for podria puede aqui que en para de"))
)

// leadIn measures an opener that is built round a noun, in whatever words: "the team's consensus
// was that", "we have rough consensus to", "one idea would be to", "so the upshot is".
func (c *cutter) leadIn(at int) (int, Cue) {
	words := c.sentence[at:min(at+2*lookahead, len(c.sentence))]
	for i, w := range words[:min(len(words), longestLead)] {
		if length, cue := c.leads.match(words, i); length > 0 {
			if end := leadEnd(words, i+length, cue); end > 0 && !c.asksAt(at) {
				return end, cue
			}
			break
		}
		if w.pause != noPause || w.Class.Has(Negation|Condition|Wh|Duty|You|Name) || w.Class.Has(Modal) && !w.Class.Has(Future) {
			break
		}
	}
	return 0, 0
}

// leadEnd gives the end of the lead-in whose noun ends before words[after], or 0 if the noun introduces nothing.
func leadEnd(words []Word, after int, cue Cue) int {
	head, end := words[:after], after
	for end < len(words)-1 && words[end-1].pause == noPause && slices.Contains(connectors, words[end].Key) {
		end++
	}
	if end == len(words) {
		return 0
	}
	rest := words[end:]
	announced := words[end-1].pause == colon || words[end-1].pause == dash || HasWord(words[after:end], copulas...)
	predicate := rest[0].Class.Has(Adjective|Adverb|Negation|Participle|Preposition|Past) && !rest[0].Class.Has(Base|Capital)
	describes := predicate && !HasClass(upToPause(rest)[1:], Finite) && words[end-1].pause == noPause
	switch {
	case describes && slices.Contains(copulas, words[end-1].Key):
		return 0 // "The consensus is fragile."
	case cue.Has(Propose):
		announced = announced && len(head) <= 4 && HasWord(head[:1], "my", "one", "another", "a", "an", "mi", "una", "otra", "otro", "un")
	case cue.Has(Consensus):
		reached := end > after && HasWord(head, "have", "we've", "there's", "there", "reached", "hay", "tenemos", "alcanzado")
		announced = reached || announced && !HasClass(head, Finite|Verb) && !HasWord(head, "their", "su", "old", "previous")
	}
	if !announced {
		return 0
	}
	return end
}
