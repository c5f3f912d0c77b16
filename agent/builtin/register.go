package builtin

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// register is how a room talks. The same words mean different things in each: a
// spoken "yeah" backs a point, where a written "sure" mostly comes before a "but".
type register int

const (
	written register = iota // in sentences
	casual                  // typed in lower case
	spoken                  // transcribed with its hesitations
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

// mostSpeakers is the most people who can talk in one room before their threads start to cross.
const mostSpeakers = 6

// IsOrderly holds for the talk of a few people in short messages. There a message nearly always responds to the
// one before it, and rules can trust that. In a crowded meeting they need more evidence in the words.
func IsOrderly(turns []graphcore.Turn) bool {
	const longTurn = 200 // bytes
	speakers, long := make([]string, 0, mostSpeakers+1), 0
	for _, turn := range turns {
		if len(speakers) <= mostSpeakers && !slices.Contains(speakers, turn.Author) {
			speakers = append(speakers, turn.Author)
		}
		if len(turn.Text) > longTurn {
			long++
		}
	}
	return len(speakers) <= mostSpeakers && (long <= 1 || 10*long <= len(turns))
}

// orderlyWindow is how many turns IsOrderly is given.
const orderlyWindow = 60

func (r *Reader) isOrderly() bool {
	turns := make([]graphcore.Turn, 0, orderlyWindow)
	for _, m := range r.recent(orderlyWindow) {
		turns = append(turns, m.Turn)
	}
	return IsOrderly(turns)
}
