package decisionlog

import (
	"net/url"
	"testing"

	"github.com/synapse-rooms/synapse/graphcore"
)

func FuzzATextIsFoundByItsOwnWords(f *testing.F) {
	for _, text := range []string{"We migrated to C++", "¿Cuándo es la migración?", "the", "İstanbul 東京 e\u0301", "\xff'", "1.room.a.b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if at := parsePlace(text); at != nil && *parsePlace(at.String()) != *at {
			t.Errorf("the page %q does not come back as it was", text)
		}
		query, err := ParseQuery(url.Values{"q": {text}, "person": {text}})
		for _, language := range []graphcore.Language{graphcore.English, graphcore.Spanish} {
			if err == nil && !query.matches(&line{language: language, words: newIndex(language, text), people: []string{nameWords(text)}}) {
				t.Errorf("%q does not find itself", text)
			}
		}
	})
}
