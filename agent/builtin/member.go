package builtin

import (
	"slices"
	"strings"
	"unicode"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// members holds those who spoke lately, by the word that others call them.
type members map[string]member

type member struct {
	id, name string
	last     int // the number of their last turn
}

// callNames gives "Ana Ruiz" as "ana" and "ruiz", and "manu1" as itself and "manu".
func callNames(name string) []string {
	first, rest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), " ")
	second, _, _ := strings.Cut(rest, " ")
	bare := strings.TrimRightFunc(first, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.DeleteFunc([]string{first, bare, second}, func(word string) bool { return len(word) < 2 })
}

func (ms members) heard(turn graphcore.Turn, number int) {
	for _, word := range callNames(turn.AuthorName) {
		ms[word] = member{id: turn.Author, name: turn.AuthorName, last: number}
	}
}

func (ms members) forget(turn graphcore.Turn, number int) {
	for _, word := range callNames(turn.AuthorName) {
		if ms[word].last == number {
			delete(ms, word)
		}
	}
}

func (ms members) has(word string) bool {
	_, ok := ms[word]
	return ok
}

// named lists the members, other than the author, whom the words mention.
func (ms members) named(words []clause.Word, author string) (ids []string) {
	for _, w := range words {
		if w.Class.Has(clause.Name) {
			if m, ok := ms[w.Key]; ok && m.id != author && !slices.Contains(ids, m.id) {
				ids = append(ids, m.id)
			}
		}
	}
	return ids
}
