package clause

import "strings"

// headingCues are the cues that a heading such as "Conclusion" or "Action items:" gives to the lines under it.
const headingCues = Decide | Todo | Recap

// heading reports whether a sentence is a heading on a line of its own, and gives its cues.
// A heading with no cues, such as "Open questions:", only ends the one before it.
func (l *lexicon) heading(text string, sentence []Word) (cues Cue, is bool) {
	before, after := text[:sentence[0].start], text[sentence[len(sentence)-1].end:]
	before = before[len(strings.TrimRight(before, "#*_ ")):]
	rest := strings.TrimLeft(after, ":*_ \r")
	start := sentence[0].start - len(before)
	if start > 0 && text[start-1] != '\n' || rest != "" && rest[0] != '\n' {
		return 0, false
	}
	if length, cue := l.headings.match(sentence, 0); length == len(sentence) {
		return cue, true
	}
	marks := after[:len(after)-len(rest)]
	return 0, strings.Contains(before, "# ") || len(sentence) <= 4 && strings.ContainsAny(marks, ":*")
}

// HeadingCues returns the cues of a heading such as "Conclusion", in either language, or 0 for any other text.
func HeadingCues(text string) Cue {
	words := scan(text)
	for _, l := range []*lexicon{english(), spanish()} {
		for i := range words {
			words[i].Key, _ = l.lookUp(words[i].Key)
		}
		if len(words) > 0 {
			if length, cue := l.headings.match(words, 0); length == len(words) {
				return cue
			}
		}
	}
	return 0
}
