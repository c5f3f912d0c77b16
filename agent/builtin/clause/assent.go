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
	if len(m.Words) > longestAssent || m.Cues.Has(Object|Contrast|Worry|Alternative|Propose) || m.Cues.Has(No) && !m.Cues.Has(Agree) {
		return false
	}
	hedges := func(c Clause) bool {
		doubts := c.Class.Has(Negation) && !c.Markers.Has(Agree) || c.Class.Has(Condition) || c.Markers.Has(Proviso|Unsure)
		return c.Question || doubts || c.Markers.Has(Object|Prefer) && !c.Markers.Has(Agree)
	}
	if slices.ContainsFunc(m.Clauses, hedges) || len(m.Words) > 0 && m.Words[len(m.Words)-1].pause == questionMark {
		return false
	}
	// "OK" assents by itself, but "OK, the next item is billing" only changes the subject.
	bare := !slices.ContainsFunc(m.Clauses, func(c Clause) bool { return len(c.Content()) > 0 && c.Task.Form == 0 })
	return m.Cues.Has(Agree|Yes) || m.Cues.Has(Wrap) && bare || len(m.Clauses) > 0 && m.Clauses[0].Markers.Has(Agree)
}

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
