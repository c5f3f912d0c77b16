package graphcore_test

import (
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
)

func TestNegationIsKnownInBothLanguages(t *testing.T) {
	for text, want := range map[string]bool{
		"we cannot use Redis": true, "It DOESN’T scale": true, "we wont": true, "jamás lo haremos": true, "no, gracias": true,
		"a no-code tool": false, "the notes are ready": false, "I want it": false,
	} {
		if gc.IsNegated(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestALanguageIsATag(t *testing.T) {
	for tag, want := range map[string]gc.Language{"es": gc.Spanish, "ES-mx": gc.Spanish, "es_419": gc.Spanish, "fr": gc.English, "est": gc.English} {
		equal(t, []any{gc.LanguageOf(tag), gc.CheckLanguage(tag)}, []any{want, nil})
	}
	for _, tag := range []string{"", "e", "Spanish", "es-", "e<s", "en-<b>"} {
		if gc.CheckLanguage(tag) == nil {
			t.Errorf("%q was taken for a language", tag)
		}
	}
}
