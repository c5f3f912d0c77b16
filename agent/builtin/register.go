package builtin

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
)

// register is how a room talks. The same words mean different things in each: a
// spoken "yeah" backs a point, where a written "sure" mostly comes before a "but".
type register int

const (
	written register = iota // in sentences
	casual                  // typed in lower case
	spoken                  // transcribed with its hesitations
	registers
)

// style is what one message shows of its register.
type style struct{ lowerCase, hesitates bool }

func styleOf(text string, words []clause.Word) style {
	first, _ := utf8.DecodeRuneInString(text)
	s := style{lowerCase: unicode.IsLower(first)}
	for i, w := range words {
		fills := w.Key == "um" || w.Key == "uh" || i > 0 && (w.Class.Has(clause.Filler) || w.Key == "yeah" && !s.lowerCase)
		s.hesitates = s.hesitates || fills || i > 0 && stammers(words[i-1], w)
	}
	return s
}

// stammers holds for "the the" and "b button".
func stammers(w, next clause.Word) bool {
	return w.Key == next.Key || w.Class.Has(clause.Unknown) && len(w.Key) < 4 && strings.HasPrefix(next.Key, w.Key)
}

// register goes by the message being read and those shortly before it.
func (r *Reader) register(m *message) register {
	turns, lowerCase, hesitant := 0, 0, 0
	count := func(s style) {
		turns++
		if s.lowerCase {
			lowerCase++
		}
		if s.hesitates {
			hesitant++
		}
	}
	count(m.style)
	for _, earlier := range r.recent(3 * window) {
		count(earlier.style)
	}
	switch {
	case 5*hesitant >= turns && 4*lowerCase < 3*turns:
		return spoken
	case 2*lowerCase > turns:
		return casual
	}
	return written
}
