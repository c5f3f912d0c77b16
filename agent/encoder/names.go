package encoder

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Names finds the speakers that a text mentions. It maps each way to write a
// name, in lower case, to the author.
type Names map[string]string

// everydayWords are names that count only where they clearly address someone.
var everydayWords = map[string]bool{
	"will": true, "may": true, "mark": true, "bill": true, "the": true, "you": true, "me": true, "all": true,
	"sol": true, "luz": true, "mar": true, "el": true, "la": true, "no": true, "so": true, "an": true,
}

var (
	namePattern = regexp.MustCompile(`@?[\pL\pN][\pL\pN_-]*`)
	linkPattern = regexp.MustCompile(`(?:https?://|www\.)\S+`)
)

// NamesOf knows each speaker by the first word of their name.
func NamesOf(turns []graphcore.Turn) Names {
	names := Names{}
	for _, turn := range turns {
		key := nameKey(namePattern.FindString(turn.AuthorName))
		if _, taken := names[key]; !taken && len(key) > 1 && strings.ContainsFunc(key, unicode.IsLetter) {
			names[key] = turn.Author
		}
	}
	return names
}

func nameKey(word string) string { return strings.ToLower(strings.Trim(word, "@_-")) }

// Mention is a speaker's name in a text.
type Mention struct {
	Span
	Author string
}

// In lists the mentions in text, in order.
func (n Names) In(text string) []Mention {
	var mentions []Mention
	for _, at := range namePattern.FindAllStringIndex(text, -1) {
		key, after := nameKey(text[at[0]:at[1]]), text[at[1]:]
		addressed := text[at[0]] == '@' || strings.HasPrefix(after, ":") || at[0] == 0 && strings.HasPrefix(after, " to ")
		if author, ok := n[key]; ok && (addressed || !everydayWords[key]) {
			mentions = append(mentions, Mention{Span{at[0], at[1]}, author})
		}
	}
	return mentions
}

var plainPunctuation = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "…", "...", "👍", " +1 ", "👎", " -1 ")

// mask gives the text as the encoder reads it. Every speaker's name becomes
// "Sam" and every address "link", so that the model learns neither.
func (n Names) mask(text string) string {
	text = linkPattern.ReplaceAllString(text, "link")
	var masked strings.Builder
	done := 0
	for _, mention := range n.In(text) {
		masked.WriteString(text[done:mention.Start])
		masked.WriteString("Sam")
		done = mention.End
	}
	masked.WriteString(text[done:])
	return strings.Join(strings.Fields(plainPunctuation.Replace(masked.String())), " ")
}
