package clause

import (
	"iter"
	"slices"
	"strings"
)

// lookahead bounds how far a cut looks for a verb, which keeps the cost of a
// sentence in step with its length.
const lookahead = 14

func (l *lexicon) sentences(text string, words []Word) iter.Seq[[]Word] {
	return func(yield func([]Word) bool) {
		start := 0
		for i, w := range words {
			if i == len(words)-1 || w.pause >= fullStop && !w.enclosed && !l.goesOn(text, words, start, i) {
				if !yield(words[start : i+1]) {
					return
				}
				start = i + 1
			}
		}
	}
}

// goesOn reports whether the full stop after words[at] leaves a point unfinished:
// inside a resolution or a formal "PROPOSAL: A. B.", which runs to the end of its line,
// or before an afterthought ("Ship it. Unless the tests fail.").
func (l *lexicon) goesOn(text string, words []Word, start, at int) bool {
	if _, cue := l.openers.match(words, start); cue.Has(Motion) && (cue.Has(Decide) || words[start].Class.Has(Capital)) {
		return !strings.Contains(text[words[at].end:words[at+1].start], "\n")
	}
	if _, cue := l.markers.match(words, at+1); !cue.Has(Proviso) || words[at].pause != fullStop {
		return false
	}
	// "Unless it rains, we go" has a main clause of its own.
	next := upToPause(words[at+1 : min(at+1+2*lookahead, len(words))])
	return next[len(next)-1].pause != comma
}

// cutter cuts one sentence.
type cutter struct {
	*lexicon
	text      string
	sentence  []Word
	carried   Cue // from openers that no clause has followed yet, as in "I disagree. It is slow."
	seen      Cue
	start     int   // of the clause being cut
	addressee *Word // the name that the sentence is addressed to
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
		clause.Task = c.task(clause)
		clauses = append(clauses, clause)
		c.carried, c.seen, at = joint, c.seen|clause.Opening, next
	}
	c.carried &^= Topic | Suppose | Lets | Opinion
	return clauses
}

// clauseEnd gives the end of the clause that starts at start, where the next
// one starts, and the cue of the joint between them.
func (c *cutter) clauseEnd(start int) (end, next int, cue Cue) {
	words := c.sentence
	s := span{start: start, asks: c.asksAt(start), prefaced: c.setsScene(start)}
	lead := words[min(start+1, len(words)-1)]
	imperative := words[start].Class.Has(Base) || words[start].Class.Has(Light) && lead.Class.Has(Base)
	alternative := c.carried.Has(Alternative) && !words[start].Class.Has(Subject|Determiner)
	if imperative || alternative || c.carried.Has(Lets|Propose|Decide|Example|Todo) {
		s.verbs = 1
	}
	for i := start + 1; i < len(words); i++ {
		before := words[i-1]
		s.take(before)
		if before.enclosed {
			continue
		}
		length, cue := c.joints.match(words, i)
		if length > 0 && words[i+length-1].Class.Has(Subject) {
			length--
		}
		if length == 0 && c.givesReason(i) {
			length, cue = 1, Reason
		}
		rest := words[i+length : min(i+length+lookahead, len(words))]
		switch {
		case length == 0 && before.pause == noPause, len(rest) == 0, c.narrows(rest):
		case s.prefaced && before.pause != noPause && !s.class.Has(Condition) && c.opensAgain(i):
			return i, i, 0 // "Since flights are cheap, I suggest Lisbon."
		case s.prefaced && before.pause != noPause && (length == 0 && !c.asksAt(i) || words[i].Key == "then" || words[i].Key == "entonces"):
			s.prefaced, s.verbs, s.start = false, 0, i
		case length == 0 && i == start+1 && c.mayBeName(before) && c.standsAlone(upToPause(rest)):
			return i, i, Reason // "Lisbon, flights are cheap"
		case length == 0 && c.cutsAtPause(s, i):
			return i, i, 0
		case length > 0 && c.cutsAtJoint(s, i, i+length, cue):
			if cue.Has(Example) {
				return i, i, cue
			}
			return i, i + length, cue
		}
	}
	return len(words), len(words), 0
}

// givesReason spots "since" and "as" in "I suggest Lisbon since flights are cheap". Elsewhere they mostly tell time or compare.
func (c *cutter) givesReason(at int) bool {
	rest := upToPause(c.sentence[at+1 : min(at+1+lookahead, len(c.sentence))])
	if key := c.sentence[at].Key; key != "since" && key != "as" || len(rest) < 2 || HasWord(c.sentence[max(at-2, 0):at], "as") {
		return false
	}
	proposed := c.carried.Has(Propose|Alternative|Lets) || at == c.start+1 || c.markers.cuesIn(c.sentence[max(c.start, at-lookahead):at]).Has(Propose|Prefer)
	return proposed && c.standsAlone(rest) && !HasClass(rest[:min(len(rest), 3)], Past)
}

// span is what is known of a clause whose end has not been found yet.
type span struct {
	start    int
	verbs    int
	class    Class
	asks     bool
	prefaced bool // still inside an opening "if ...," or "of the 48 cases,"
}

func (s *span) take(w Word) {
	s.prefaced = s.prefaced || s.verbs == 0 && w.Class.Has(Condition) && !s.asks
	if w.Class.Has(Finite) {
		s.verbs++
	}
	s.class |= w.Class
}

// whole reports whether the span could end before words[at].
func (s span) whole(at int) bool {
	if s.prefaced {
		return s.verbs > 1 || s.verbs > 0 && !s.class.Has(Condition)
	}
	// Five words most likely hold a verb, even if the lexicon lacks it.
	return s.verbs > 0 || at-s.start >= 5
}

// setsScene spots a start that needs what follows its comma: "three years after it launched,".
func (c *cutter) setsScene(start int) bool {
	first := upToPause(c.sentence[start:min(start+4, len(c.sentence))])
	return first[0].Class.Has(Preposition) || slices.ContainsFunc(first, func(w Word) bool { return w.Key == "after" || w.Key == "before" })
}

// cutsAtPause reports whether bare punctuation before words[at] ends the span.
func (c *cutter) cutsAtPause(s span, at int) bool {
	if length, _ := c.closers.match(c.sentence, at); at+length == len(c.sentence) {
		return false
	}
	conditional := s.prefaced && s.class.Has(Condition)
	if c.sentence[at].asks || c.asksAt(at) && !s.asks && !conditional {
		return true
	}
	return s.whole(at) && (c.sentence[at-1].pause >= colon || c.followsComma(at))
}

// cutsAtJoint reports whether the joint from words[at] to words[next] ends the span.
func (c *cutter) cutsAtJoint(s span, at, next int, cue Cue) bool {
	before, rest := c.sentence[at-1], c.sentence[next:min(next+lookahead, len(c.sentence))]
	paused := before.pause != noPause
	switch {
	case !s.whole(at) && (s.prefaced || !cue.Has(Contrast|Reason)), s.asks && !cue.Has(Reason) && !c.asksAt(next):
		return false
	case !c.spanish && cue.Has(Contrast|Add) && rest[0].Class.Has(Inflected) && len(rest) > 1 && rest[1].Class.Has(Determiner|Function|Comparative):
		// "It is slower, but means that ..." goes on with the same subject.
		return false
	case cue.Has(Example):
		return !HasClass(c.sentence[at:min(at+2*lookahead, len(c.sentence))], Condition)
	case cue.Has(Add) && rest[0].Class.Has(Name) && len(rest) > 2 && (rest[1].Class.Has(Inflected|Future|Clitic) || rest[2].Class.Has(Determiner)):
		return s.verbs > 0 && !s.class.Has(Condition) // "We ship on Friday and Ben writes the notes."
	case cue.Has(Add):
		// "A if B and C" may be two conditions, and "it is false that A and B" one denial.
		return s.verbs > 0 && c.standsAlone(upToPause(rest)) && !s.class.Has(Condition) && (paused || s.verbs == 1 && opensWithSubject(rest))
	case cue.Has(Reason) && !paused && (before.Class.Has(Negation) || before.Key == "just" || before.Key == "only" || before.Key == "solo"):
		return false
	}
	return (HasClass(rest, Finite) || paused && len(rest) > 3) && !rest[0].Class.Has(Preposition) || c.opensAgain(next)
}

// narrows reports whether words start with a condition or a limit on what came before them.
func (c *cutter) narrows(words []Word) bool {
	if words[0].Class.Has(Condition) {
		return true
	}
	_, cue := c.markers.match(words, 0)
	// "Only two people came" and "no hay tiempo" are clauses of their own.
	return cue.Has(Proviso) || cue.Has(Scope) && (len(words) < 2 || words[1].Class.Has(Condition|Preposition) || !c.ownClause(words))
}

func (c *cutter) ownClause(words []Word) bool {
	first := words[0].Key
	return (first == "only" || first == "solo" || first == "no" || first == "nunca") && HasClass(upToPause(words[:min(len(words), lookahead)]), Finite)
}

// followsComma reports whether a new clause starts at words[at], after a bare comma.
func (c *cutter) followsComma(at int) bool {
	rest := upToPause(c.sentence[at:min(at+lookahead, len(c.sentence))])
	if rest[0].Class.Has(Conjunction) {
		return false
	}
	// A long last stretch that starts with a subject has a verb, even if the lexicon lacks it.
	unlisted := len(rest) >= 5 && rest[len(rest)-1].pause != comma && rest[0].Class.Has(Determiner|Subject|Number) && !rest[0].Class.Has(Preposition|Negation) && !HasClass(rest[:4], Conjunction) && c.sentence[max(at-3, 0)].pause == noPause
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

// CountFinite counts the verbs that head a clause, among the first few words.
func CountFinite(words []Word) (n int) {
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

// HasClass reports whether any of the words has any of the classes.
func HasClass(words []Word, class Class) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return w.Class.Has(class) })
}
