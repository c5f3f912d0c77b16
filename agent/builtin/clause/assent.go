package clause

import (
	"slices"
	"strings"
)

// longestAssent is in words. A longer message that starts with "yes" has more to say than yes.
const longestAssent = 25

// Assents reports whether a message goes along with what was said before it, and holds
// nothing back: "+1", "sounds good, I'll book it", "no objections", "vale".
func (m Message) Assents() bool {
	if len(m.Words) > longestAssent || m.Cues.Has(Object|Contrast|Worry|Alternative|Propose) || m.Cues.Has(No) && !m.Cues.Has(Agree) && !m.Markers.Has(Yes) {
		return false
	}
	hedges := func(c Clause) bool {
		return c.Question || c.Class.Has(Condition) || c.Markers.Has(Proviso|Unsure) || (c.Class.Has(Negation) || c.Markers.Has(Object|Prefer)) && !c.Nods()
	}
	if slices.ContainsFunc(m.Clauses, hedges) || len(m.Words) > 0 && m.Words[len(m.Words)-1].pause == questionMark {
		return false
	}
	// "OK" assents by itself, but "OK, the next item is billing" only changes the subject.
	bare := !slices.ContainsFunc(m.Clauses, func(c Clause) bool { return len(c.Content()) > 0 && c.Task.Form == 0 })
	return m.Cues.Has(Agree|Yes) || m.Cues.Has(Wrap) && bare || len(m.Clauses) > 0 && m.Clauses[0].Nods()
}

// Nods reports whether a clause only agrees: "that's a good idea", "I don't mind". "I like Redis" says more, and "nobody likes it" says less.
func (c Clause) Nods() bool {
	names := slices.ContainsFunc(c.Words, func(w Word) bool {
		return w.Stem != "" && !w.Class.Has(Verb|Base|Inflected|Adjective|Vague|Chatter) && !nodWords[w.Key] || w.Class.Has(Capital)
	})
	praises := len(c.Words) <= 3 && (c.Class.Has(Good) || HasWord(c.Words, "right", "true", "correct")) && !c.Class.Has(Finite|Bad|Comparative)
	return (c.Markers.Has(Agree) || praises) && !c.Question && !names && (!c.Class.Has(Negation) || c.Markers.Has(Yes))
}

// nodWords are the nouns that phrases of agreement have in them.
var nodWords = map[string]bool{"objection": true, "objections": true, "cool": true, "objecion": true, "objeciones": true}

// emojiCues gives the cues of a message that has no words.
func emojiCues(text string) Cue {
	switch {
	case strings.ContainsAny(text, "👎❌"):
		return Object
	case strings.ContainsAny(text, "👍👌✅💯🤝"):
		return Agree
	}
	return 0
}
