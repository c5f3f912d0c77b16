package clause

import "strings"

// asksAt reports whether the words from at on are ordered as a question's are.
func (c *cutter) asksAt(at int) bool {
	w := c.sentence[at]
	if w.asks || at+1 == len(c.sentence) {
		return w.asks
	}
	next, marked := c.sentence[at+1], c.sentence[len(c.sentence)-1].pause == questionMark
	unpunctuated := c.sentence[len(c.sentence)-1].pause < fullStop
	switch {
	case c.spanish:
		return w.Class.Has(Wh) && (marked || unpunctuated && w.Key != "donde") || w.Key == "por" && next.Key == "qué"
	case w.Class.Has(Wh):
		inverted := w.Class.Has(Auxiliary) || next.Class.Has(Auxiliary) && !next.Class.Has(Subject) && w.Key != "which"
		// "What we need is time" has two verbs; "where to find it" and "what drivers are installed" have fewer.
		direct := next.Key == "to" || next.Class.Has(Self) || (w.Key == "how" || w.Key == "what") && !next.Class.Has(Subject|Determiner)
		measured := direct && !w.Class.Has(Condition) && CountFinite(c.sentence[at:]) < 2 && at == c.start
		return marked && (inverted || !w.Class.Has(Condition) && !next.Class.Has(Subject) && w.Key != "which") || unpunctuated && (inverted || measured)
	case w.Key == "anyone" || w.Key == "anybody" || w.Key == "any":
		return marked || unpunctuated && (next.Key == "know" || next.Key == "knows" || strings.HasPrefix(next.Key, "idea"))
	case w.Class.Has(Auxiliary) && !w.Class.Has(Subject):
		pronoun := next.Class.Has(Subject) && !next.Class.Has(Auxiliary)
		imperative := strings.HasPrefix(w.Key, "do") && w.Key != "does" && next.Class.Has(Anaphor) && next.Key != "they" || w.Key == "have" && !pronoun
		return marked || !imperative && (pronoun || unpunctuated && next.Class.Has(Determiner) && !w.Class.Has(Negation|Past))
	}
	return false
}
