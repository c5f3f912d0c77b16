package clause

import (
	"iter"
	"slices"
	"strings"
)

// lookahead bounds how far a cut looks for a verb, which keeps the cost of a
// sentence in step with its length.
const lookahead = 14

func sentences(words []Word) iter.Seq[[]Word] {
	return func(yield func([]Word) bool) {
		start := 0
		for i, w := range words {
			if w.pause >= fullStop && !w.enclosed || i == len(words)-1 {
				if !yield(words[start : i+1]) {
					return
				}
				start = i + 1
			}
		}
	}
}

// cutter cuts one sentence.
type cutter struct {
	*lexicon
	text     string
	sentence []Word
	carried  Cue // from openers that no clause has followed yet, as in "I disagree. It is slow."
	seen     Cue
	start    int // of the clause being cut
}

func (c *cutter) cut(clauses []Clause) []Clause {
	first := len(clauses)
	for at := 0; at < len(c.sentence); {
		start, opening := c.skipOpeners(at)
		c.carried, c.seen = c.carried|opening, c.seen|opening
		if start == len(c.sentence) {
			break
		}
		c.start = start
		end, next, joint := len(c.sentence), len(c.sentence), Cue(0)
		if !c.carried.Has(Motion | Topic) {
			end, next, joint = c.clauseEnd(start)
		}
		clause := c.clause(start, end)
		clause.Joined = len(clauses) > first
		clauses = append(clauses, clause)
		c.carried, c.seen, at = joint, c.seen|clause.Opening, next
	}
	c.carried &^= Topic | Suppose | Lets | Opinion
	return clauses
}

// skipOpeners finds where the clause itself starts.
func (c *cutter) skipOpeners(at int) (int, Cue) {
	var cues Cue
	for at < len(c.sentence) {
		length, cue := c.openers.match(c.sentence, at)
		rest := c.sentence[at+length:]
		switch {
		case cue.Has(Suppose) && c.sentence[at+length-1].Class.Has(Subject):
			length--
		case cue.Has(Opinion|Worry|Propose|Report|Decide|Ask|Conclude) && c.startsWithThat(rest):
			length++
		case length == 0 && !cues.Has(Motion|Topic):
			length, cue = c.frame(at)
		}
		if length == 0 || c.opensNothing(at, length, cue) {
			break
		}
		at, cues = at+length, cues|cue
		if cue.Has(Motion | Topic) {
			break
		}
	}
	return at, cues
}

// opensNothing spots an opener's words in another use: "the problem is the cost", "so many bugs".
func (c *cutter) opensNothing(at, length int, cue Cue) bool {
	last, rest := c.sentence[at+length-1], c.sentence[at+length:]
	if last.pause != noPause || len(rest) == 0 {
		return false
	}
	if last.Key == "so" {
		return rest[0].Key == "far" || rest[0].Key == "many" || rest[0].Key == "much" || rest[0].Key == "long"
	}
	if last.Key == "is" && cue.Has(Decide) {
		return rest[0].Class.Has(Adjective|Adverb|Negation|Participle|Preposition) && !hasClass(upToPause(rest), Finite)
	}
	return last.Key == "is" && !cue.Has(Ask|Propose) && !hasClass(upToPause(rest[:min(len(rest), lookahead)]), Finite)
}

func (c *cutter) startsWithThat(words []Word) bool {
	if len(words) < 3 {
		return false
	}
	return words[0].Key == "que" || words[0].Key == "that" && (words[1].Class.Has(Subject) || !words[1].Class.Has(Verb|Adverb))
}

// frame measures an opener that no list could hold: a filler, a name that is
// addressed, a label before a colon, or "the audit found that".
func (c *cutter) frame(at int) (int, Cue) {
	words := c.sentence[at:min(at+lookahead, len(c.sentence))]
	w := words[0]
	if w.Class.Has(Filler | Link) {
		return 1, 0
	}
	if w.Class.Has(Name) && (w.pause != noPause || len(words) == 1 || c.text[w.start] == '@' || words[1].Class.Has(Subject|Wh|Determiner|Name)) {
		return 1, 0
	}
	if hedges[w.Key] && hasClass(words[1:min(len(words), 4)], Modal) {
		return 1, Opinion
	}
	for i, word := range words {
		if word.Class.Has(Negation|Condition) || word.enclosed {
			break
		}
		if length, cue := c.markers.match(words, i); cue.Has(Report|Aside) && i+length < len(words) {
			if cue.Has(Report) {
				return i + length, Report
			}
			if c.isAside(words[:i+length]) && (c.spanish || hasClass(words[i+length:], Finite)) {
				if hasClass(words[:i], Bad) {
					return i + length, Worry
				}
				return i + length, Opinion
			}
		}
		if word.pause == noPause {
			continue
		}
		head, rest := words[:i+1], words[i+1:]
		// "From the legal side," says who speaks, not when the clause holds.
		standpoint := (w.Key == "from" || w.Key == "desde") && standpoints[word.Key] || w.Key == "speaking"
		cited := w.Key == "according" || w.Key == "segun"
		label := word.pause == colon && (i == 0 || c.standsAlone(rest))
		aside := i < 3 && !hasClass(head, Preposition|Number|Time|Wh|Capital) && (i == 0 || !w.Class.Has(Determiner) || hasClass(head, Vague)) && c.standsAlone(upToPause(rest))
		if len(rest) > 0 && !hasClass(head, Finite) && (cited || label || aside || standpoint) {
			if cited || hasClass(head, Measure) {
				return i + 1, Report
			}
			return i + 1, 0
		}
		break
	}
	return 0, 0
}

// isAside reports whether words that end in "that" only announce the speaker's
// own point. What others think, and what is merely possible, must stay in the clause.
func (c *cutter) isAside(words []Word) bool {
	first, verb := words[0], words[len(words)-2]
	if verb.Class.Has(Auxiliary) {
		return len(words) > 2 && len(words) <= 8 && !c.asksAt(0) && (hasClass(words, Vague|Self|Bad) || first.Key == "lo" || first.Key == "what")
	}
	return c.spanish && !verb.Class.Has(Base) || hasClass(words, Self) || first.Key == "it's" || hasClass(words, Duty)
}

var standpoints = map[string]bool{"side": true, "perspective": true, "view": true, "standpoint": true, "experience": true, "angle": true, "vista": true}

// hedges may go when a modal verb carries their doubt: "maybe we could".
var hedges = map[string]bool{"maybe": true, "perhaps": true, "quizas": true, "quiza": true, "igual": true}

// clauseEnd gives the end of the clause that starts at start, where the next
// one starts, and the cue of the joint between them.
func (c *cutter) clauseEnd(start int) (end, next int, cue Cue) {
	words := c.sentence
	// A clause that opens with "if" is not whole before its second verb.
	needed, verbs := 1, 0
	if words[start].Class.Has(Condition) && !c.asksAt(start) {
		needed = 2
	}
	if lead := words[min(start+1, len(words)-1)]; words[start].Class.Has(Base|Verb) || words[start].Class.Has(Light) && lead.Class.Has(Base) || c.carried.Has(Lets|Propose|Decide|Example) {
		verbs = 1
	}
	// "Of 48 cases last term," and "three years after it launched," only set the scene.
	scene := words[start].Class.Has(Preposition) || slices.ContainsFunc(upToPause(words[start:min(start+4, len(words))]), func(w Word) bool { return w.Key == "after" || w.Key == "before" })
	var sofar Class
	for i := start + 1; i < len(words); i++ {
		before := words[i-1]
		if before.Class.Has(Finite) && (needed == 1 || verbs == 0 || sofar.Has(Condition) && !words[max(i-2, 0)].Class.Has(Finite)) {
			verbs++
		}
		sofar |= before.Class
		if before.enclosed {
			continue
		}
		length, cue := c.joints.match(words, i)
		if length > 0 && words[i+length-1].Class.Has(Subject) {
			length--
		}
		rest := words[i+length : min(i+length+lookahead, len(words))]
		scene = scene && (length == 0 || before.pause == noPause)
		if length == 0 && before.pause == noPause || len(rest) == 0 || c.narrows(rest) {
			continue
		}
		// Five words that do not start like a phrase most likely hold a verb that the lexicon lacks.
		whole := verbs >= needed || needed == 1 && i-start >= 5 && !words[start].Class.Has(Preposition|Adverb)
		switch {
		case length == 0 && words[i].asks, length == 0 && before.pause >= colon && whole:
			return i, i, 0
		case length == 0 && scene && !c.asksAt(i):
			scene = false
		case length == 0:
			if whole && c.followsComma(i) || needed == 1 && c.asksAt(i) && !c.asksAt(start) {
				return i, i, 0
			}
		case !whole && (needed > 1 || !cue.Has(Contrast|Reason)):
		case cue.Has(Example):
			if !slices.ContainsFunc(words[i:min(i+2*lookahead, len(words))], func(w Word) bool { return w.Class.Has(Condition) }) {
				return i, i, cue
			}
		case cue.Has(Add):
			// "A if B and C" may be two conditions, and "I don't think A and B" two denials.
			if c.standsAlone(upToPause(rest)) && (before.pause != noPause || !sofar.Has(Condition) && !c.asksAt(start) && opensWithSubject(rest)) {
				return i, i + length, cue
			}
		case cue.Has(Reason) && before.Class.Has(Negation|Light|Adverb) && before.pause == noPause && (before.Class.Has(Negation) || c.narrows(words[i-1:]) || before.Key == "just"):
		case (hasClass(rest, Finite) || before.pause != noPause && len(rest) > 3) && !rest[0].Class.Has(Preposition), c.opensAgain(i + length):
			return i, i + length, cue
		}
	}
	return len(words), len(words), 0
}

// narrows reports whether words start with a condition or a limit on what came before them.
func (c *cutter) narrows(words []Word) bool {
	if words[0].Class.Has(Condition) {
		return true
	}
	_, cue := c.markers.match(words, 0)
	// "Only two people came" and "no hay tiempo" are clauses of their own.
	return cue.Has(Scope) && (len(words) < 2 || words[1].Class.Has(Condition|Preposition) || !c.ownClause(words))
}

func (c *cutter) ownClause(words []Word) bool {
	first := words[0].Key
	return (first == "only" || first == "solo" || first == "no" || first == "nunca") && hasClass(upToPause(words[:min(len(words), lookahead)]), Finite)
}

// followsComma reports whether a new clause starts at words[at], after a bare comma.
func (c *cutter) followsComma(at int) bool {
	rest := upToPause(c.sentence[at:min(at+lookahead, len(c.sentence))])
	if rest[0].Class.Has(Conjunction) {
		return false
	}
	// A long last stretch that starts with a subject has a verb, even if the lexicon lacks it.
	unlisted := len(rest) >= 5 && rest[len(rest)-1].pause != comma && rest[0].Class.Has(Determiner|Subject|Number) && !rest[0].Class.Has(Preposition|Negation) && !hasClass(rest[:4], Conjunction) && c.sentence[max(at-3, 0)].pause == noPause
	return c.opensAgain(at) || c.standsAlone(rest) || unlisted || len(rest) > 2 && rest[0].Class.Has(Base) && rest[0].Class.Has(Verb) && !c.spanish
}

// opensAgain reports whether an opener that announces a new point starts at words[at].
func (c *cutter) opensAgain(at int) bool {
	length, cue := c.openers.match(c.sentence, at)
	return at+length < len(c.sentence) && cue.Has(Opinion|Propose|Lets|Decide|Worry|Ask)
}

// standsAlone reports whether words have a verb of their own, and not one of a relative clause.
func (c *cutter) standsAlone(words []Word) bool {
	for i, w := range words {
		switch {
		case w.Class.Has(Finite):
			return len(words) > 1 && (i > 0 || c.spanish || w.Class.Has(Subject) || words[1].Class.Has(Subject))
		case w.Class.Has(Condition), i > 0 && (w.Class.Has(Wh) || w.Key == "que" || w.Key == "that"), i > 1 && w.Class.Has(Subject) && words[0].Class.Has(Preposition):
			return false
		}
	}
	return false
}

func opensWithSubject(words []Word) bool {
	return words[0].Class.Has(Subject|Determiner|Clitic|Negation|Number) || len(words) > 1 && !words[0].Class.Has(Verb) && words[1].Class.Has(Auxiliary)
}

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
		measured := !w.Class.Has(Condition) && w.Key != "which" && next.Key != "a" && next.Key != "an" && countFinite(c.sentence[at:]) < 2 && at == c.start
		return marked && (inverted || !w.Class.Has(Condition) && !next.Class.Has(Subject)) || unpunctuated && (inverted || measured)
	case w.Key == "anyone" || w.Key == "anybody" || w.Key == "any":
		return marked || unpunctuated && (next.Key == "know" || next.Key == "knows" || strings.HasPrefix(next.Key, "idea"))
	case w.Class.Has(Auxiliary) && !w.Class.Has(Subject):
		pronoun := next.Class.Has(Subject) && !next.Class.Has(Auxiliary)
		imperative := strings.HasPrefix(w.Key, "do") && w.Key != "does" && next.Class.Has(Anaphor) && next.Key != "they" || w.Key == "have" && !pronoun
		return marked || !imperative && (pronoun || unpunctuated && next.Class.Has(Determiner) && !w.Class.Has(Negation|Past))
	}
	return false
}

func countFinite(words []Word) (n int) {
	for _, w := range words[:min(len(words), 2*lookahead)] {
		if w.Class.Has(Finite) {
			n++
		}
	}
	return n
}

func upToPause(words []Word) []Word {
	if i := slices.IndexFunc(words, func(w Word) bool { return w.pause != noPause }); i >= 0 {
		return words[:i+1]
	}
	return words
}

func hasClass(words []Word, class Class) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return w.Class.Has(class) })
}
