package transcript

import (
	"strings"
	"unicode"

	"github.com/synapse-rooms/synapse/graphcore"
)

var (
	untitled = []string{graphcore.English: "Transcript", graphcore.Spanish: "Transcripción"}

	// These are the common words of each language that the other lacks.
	englishWords = set("the and is are to of it that this we you i for with not but be have on in should what think do will yes")
	spanishWords = set("el la los las es que de del y en un una por para con pero lo se más qué sí hay está creo porque al como esto yo hola")
)

// detectLanguage counts common words in up to about 2,000 messages, taken
// evenly from the whole conversation.
func detectLanguage(messages []Message) string {
	lead := 0
	for i := 0; i < len(messages); i += 1 + len(messages)/2000 {
		for word := range strings.FieldsFuncSeq(strings.ToLower(messages[i].Text), func(r rune) bool { return !unicode.IsLetter(r) }) {
			if spanishWords[word] {
				lead++
			} else if englishWords[word] {
				lead--
			}
		}
	}
	if lead > 0 {
		return graphcore.Spanish.String()
	}
	return graphcore.English.String()
}
