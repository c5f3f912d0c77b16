package graphcore

import (
	"errors"
	"slices"
	"strings"
)

// Language is one of the languages in which Synapse words things itself. It
// counts from 0, so it can index a phrase's translations.
type Language int

// The languages. A room in any other language gets English wording.
const (
	English Language = iota
	Spanish
)

// languageTags has the BCP 47 tag of each Language.
var languageTags = []string{English: "en", Spanish: "es"}

// String returns the language's tag, such as "es".
func (l Language) String() string { return languageTags[l] }

func subtags(tag string) []string {
	return strings.Split(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
}

// LanguageOf returns the language for a room's tag, such as "es-MX".
func LanguageOf(tag string) Language {
	return Language(max(slices.Index(languageTags, subtags(tag)[0]), int(English)))
}

// CheckLanguage refuses a room's language unless it has the form of a BCP 47 tag.
func CheckLanguage(tag string) error {
	const letters, maxTagLength = "abcdefghijklmnopqrstuvwxyz", 64
	parts := subtags(tag)
	malformed := func(part string) bool {
		return part == "" || len(part) > 8 || strings.Trim(part, letters+"0123456789") != ""
	}
	primary := parts[0]
	if len(tag) > maxTagLength || len(primary) < 2 || len(primary) > 3 || strings.Trim(primary, letters) != "" || slices.ContainsFunc(parts, malformed) {
		return errors.New("the language must be a tag such as en or es")
	}
	return nil
}
