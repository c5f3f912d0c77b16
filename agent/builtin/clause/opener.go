package clause

// skipOpeners finds where the clause itself starts.
func (c *cutter) skipOpeners(at int) (int, Cue) {
	var cues Cue
	for at < len(c.sentence) {
		length, cue := c.openers.match(c.sentence, at)
		rest := c.sentence[at+length:]
		switch {
		case cue.Has(Suppose) && c.sentence[at+length-1].Class.Has(Subject):
			length--
		case cue.Has(Opinion|Worry|Propose|Report|Decide|Ask|Conclude|Recap) && c.startsWithThat(rest):
			length++
		case length == 0 && !cues.Has(Motion|Topic):
			length, cue = c.frame(at, cues)
		}
		if length == 0 || c.opensNothing(at, length, cue) {
			break
		}
		if length == 1 && cue == 0 && c.mayBeName(c.sentence[at]) {
			c.addressee = &c.sentence[at]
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
	// With no pause, these negate what follows: "I disagree that it helps", "no way we ship", "not really a risk".
	if (cue.Has(Object) || cue.Has(No) && length > 1 && c.sentence[at].Class.Has(Negation)) && !rest[0].Class.Has(Conjunction) {
		return true
	}
	if rest[0].Key == "not" && (last.Key == "let's" || last.Key == "lets") {
		return true
	}
	if last.Key == "voto" && rest[0].Class.Has(Preposition|Adjective) {
		return true // "voto en contra"
	}
	if cue.Has(Propose) && rest[0].Class.Has(Negation) && len(rest) == 1 {
		return true // "I vote no"
	}
	if last.Key == "so" {
		return rest[0].Key == "far" || rest[0].Key == "many" || rest[0].Key == "much" || rest[0].Key == "long"
	}
	if last.Key == "is" && cue.Has(Decide) {
		return rest[0].Class.Has(Adjective|Adverb|Negation|Participle|Preposition) && !HasClass(upToPause(rest), Finite)
	}
	return last.Key == "is" && !cue.Has(Ask|Propose|Alternative) && !HasClass(upToPause(rest[:min(len(rest), lookahead)]), Finite)
}

func (c *cutter) startsWithThat(words []Word) bool {
	if len(words) < 3 {
		return false
	}
	return words[0].Key == "que" || words[0].Key == "that" && (words[1].Class.Has(Subject) || !words[1].Class.Has(Verb|Adverb))
}

// frame measures an opener that no list could hold: a filler, a name that is
// addressed, a label before a colon, or "the audit found that".
func (c *cutter) frame(at int, cues Cue) (int, Cue) {
	words := c.sentence[at:min(at+lookahead, len(c.sentence))]
	w := words[0]
	if w.Class.Has(Filler | Link) {
		return 1, 0
	}
	if w.Class.Has(Name) && (w.pause != noPause || len(words) == 1 || c.text[w.start] == '@' || words[1].Class.Has(Subject|Wh|Determiner|Name)) {
		return 1, 0
	}
	if length, cue := c.leadIn(at); length > 0 {
		return length, cue
	}
	if c.mayBeName(w) && w.pause != noPause && len(words) > 1 && !cues.Has(Propose|Alternative) {
		// A name that no member has may be someone who is asked for something, or else an option.
		if _, cue := c.tasks.match(words, 1); cue.Has(Request) && len(words) > 2 || words[1].Class.Has(You) || (c.carried | cues).Has(Todo) {
			return 1, 0
		}
		return 0, 0
	}
	if hedges[w.Key] && HasClass(words[1:min(len(words), 4)], Modal) {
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
			if c.isAside(words[:i+length]) && (c.spanish || HasClass(words[i+length:], Finite)) {
				if HasClass(words[:i], Bad) {
					return i + length, Worry
				}
				return i + length, Opinion
			}
		}
		if word.pause == noPause {
			continue
		}
		head, rest := words[:i+1], words[i+1:]
		// "Rough consensus:" and "Quick summary:" are headings with a word in front.
		unsettled := w.Class.Has(Self|Number|Participle) || HasWord(head, "open", "pending", "proposed", "possible", "previous", "old")
		if length, cue := c.headings.match(head, i); length == 1 && i == 1 && word.pause == colon && !unsettled {
			return 2, cue
		}
		// "From the legal side," says who speaks, not when the clause holds.
		standpoint := (w.Key == "from" || w.Key == "desde") && standpoints[word.Key] || w.Key == "speaking"
		limits := HasClass(head, Adverb|Adjective|Time) // "ideally,", "worst case:"
		cited := w.Key == "according" || w.Key == "segun"
		label := word.pause == colon && (i == 0 || c.standsAlone(rest))
		aside := i < 3 && !HasClass(head, Preposition|Number|Wh|Capital) && (i == 0 || !w.Class.Has(Determiner) || HasClass(head, Vague)) && c.standsAlone(upToPause(rest))
		if len(rest) > 0 && !HasClass(head, Finite) && (cited || standpoint || (label || aside) && !limits && !cues.Has(Propose|Alternative)) {
			if cited || HasClass(head, Measure) {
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
		return len(words) > 2 && len(words) <= 8 && !c.asksAt(0) && (HasClass(words, Vague|Self|Bad) || first.Key == "lo" || first.Key == "what")
	}
	return c.spanish && !verb.Class.Has(Base) || HasClass(words, Self) || first.Key == "it's" || HasClass(words, Duty)
}

var standpoints = map[string]bool{"side": true, "perspective": true, "view": true, "standpoint": true, "experience": true, "angle": true, "vista": true}

// hedges may go when a modal verb carries their doubt: "maybe we could".
var hedges = map[string]bool{"maybe": true, "perhaps": true, "quizas": true, "quiza": true, "igual": true}
