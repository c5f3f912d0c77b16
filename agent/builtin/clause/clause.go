// Package clause cuts chat messages, in English or Spanish, into clauses that
// can stand alone. It sets aside the words around a clause ("I think", "right,
// but") as cues, and never parts a clause from its negation or its conditions.
package clause

import (
	"regexp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Clause is the shortest run of a speaker's words that makes one point.
type Clause struct {
	Text     string // without openers, closers, fillers or stutters
	Sentence string // the sentence that holds it, exactly as written
	Words    []Word
	Class    Class // the classes of all its words
	Opening  Cue   // from the words set aside around it
	Markers  Cue   // from its own words
	Question bool
	Joined   bool // continues the sentence of the clause before it
	Trailing bool // breaks off unfinished, or is a condition with nothing to depend on it
	Task     Task // its Form is 0 unless the clause is worded as one
}

// Message is a message cut into clauses.
type Message struct {
	Clauses []Clause
	Words   []Word
	Cues    Cue  // the opening cues of all its sentences, even those with no clause ("Agreed.")
	Markers Cue  // from all its words
	Foreign bool // in neither language, so its words have no classes to go by
	Heading Cue  // from a heading at its end, such as "Conclusion", which is for the message after it
}

// Splitter cuts the messages of one room. It tells each message's language by
// its words, and by the room's recent messages where they say too little.
type Splitter struct {
	lean int // above zero for Spanish
}

// maxLean is how many words of the other language it takes to outweigh the room's.
const maxLean = 2

// NewSplitter returns a Splitter for a room whose language may be wrong or empty.
func NewSplitter(language string) *Splitter {
	if graphcore.LanguageOf(language) == graphcore.Spanish {
		return &Splitter{lean: 1}
	}
	return &Splitter{}
}

// Split cuts one message. isMember reports whether a lower-case word is a member's name.
func (s *Splitter) Split(text string, isMember func(string) bool) Message {
	return s.SplitUnder(0, text, isMember)
}

// SplitUnder cuts a message that stands under a heading with the given cues.
func (s *Splitter) SplitUnder(heading Cue, text string, isMember func(string) bool) Message {
	words := withoutListMarks(text, ownWords(text, scan(text)))
	l, foreign := s.language(words)
	l.classify(text, words, isMember)
	m := Message{Words: words, Foreign: foreign, Markers: l.markers.cuesIn(words)}
	if len(words) == 0 {
		m.Cues = emojiCues(text)
	}
	var carried Cue
	end := -1 // of the last sentence
	for sentence := range l.sentences(text, words) {
		l.markVerbs(sentence)
		if cues, is := l.heading(text, sentence); is && (cues != 0 || heading != 0) {
			heading, m.Heading, carried, end = cues, cues, 0, -1
			continue
		}
		// A heading holds for the first sentence of each line. The rest of a line gives its reasons.
		if end < 0 || strings.Contains(text[end:sentence[0].start], "\n") {
			carried |= heading
		}
		end, m.Heading = sentence[len(sentence)-1].end, 0
		cutter := cutter{lexicon: l, text: text, sentence: sentence, carried: carried}
		m.Clauses = cutter.cut(m.Clauses)
		m.Cues, carried = m.Cues|cutter.seen, cutter.carried
		// "Here is what we decided:" at the end of a line is a heading too.
		if carried.Has(headingCues) && strings.HasPrefix(strings.TrimLeft(text[end:], "*_"), ":") {
			heading, m.Heading = carried&headingCues, carried&headingCues
		}
	}
	// "Porto wins. Locking that in." has its cue after the clause.
	if len(m.Clauses) == 1 && carried.Has(Seal) && m.Heading == 0 && !m.Clauses[0].Class.Has(Negation|Past|Self|Chatter) {
		m.Clauses[0].Opening |= Decide | Consensus
	}
	return m
}

func (s *Splitter) language(words []Word) (l *lexicon, foreign bool) {
	votes, known := 0, 0
	for _, w := range words {
		_, en := english().lookUp(w.Key)
		_, es := spanish().lookUp(w.Key)
		switch {
		case en.class != 0 && es.class != 0:
		case en.class != 0:
			votes--
		case es.class != 0 || w.asks:
			votes++
		default:
			continue
		}
		known++
	}
	l = english()
	if 2*votes+s.lean > 0 {
		l = spanish()
	}
	s.lean = min(max(s.lean+votes, -maxLean), maxLean)
	return l, len(words) >= 5 && known*4 < len(words)
}

// ownWords leaves out what a message only cites: fenced code, and lines quoted with ">".
func ownWords(text string, words []Word) []Word {
	if !strings.Contains(text, "```") && !strings.Contains(text, ">") {
		return words
	}
	own, next, end, fenced := words[:0], 0, 0, false
	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		fences := strings.Count(line, "```")
		cited := fenced || fences > 0 || strings.HasPrefix(line, "> ")
		fenced = fenced != (fences%2 == 1)
		// IRC's way to reply: "<ana> her words <-- mine".
		if arrow := strings.Index(line, "<--"); arrow > 0 && line[0] == '<' {
			start += arrow
		}
		for ; next < len(words) && words[next].start < end; next++ {
			if !cited && words[next].start >= start {
				own = append(own, words[next])
			}
		}
	}
	return own
}

var listMark = regexp.MustCompile(`(?m)^[ \t]*(?:\d{1,2}[.)]|[a-z]\)|[-*] \[[xX]\]) `)

// withoutListMarks leaves out the "1.", "a)" or "[x]" that a line of a list starts with.
func withoutListMarks(text string, words []Word) []Word {
	if !strings.Contains(text, "\n") && (len(words) == 0 || len(words[0].Key) > 2) {
		return words
	}
	marks := listMark.FindAllStringIndex(text, -1)
	return slices.DeleteFunc(words, func(w Word) bool {
		for len(marks) > 0 && marks[0][1] <= w.start {
			marks = marks[1:]
		}
		return len(marks) > 0 && w.start >= marks[0][0]
	})
}

// Content lists the stems of the clause's content words, each once.
func (c Clause) Content() []string {
	stems := make([]string, 0, len(c.Words))
	for _, w := range c.Words {
		if w.Stem != "" && !w.Class.Has(Chatter) && (w.Class.Has(Verb) || !w.Class.Has(Vague)) {
			stems = append(stems, w.Stem)
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// Pauses counts the commas and the like inside the clause.
func (c Clause) Pauses() (n int) {
	for _, w := range c.Words[:len(c.Words)-1] {
		if w.pause != noPause {
			n++
		}
	}
	return n
}

// Gist is the same for two clauses that differ only in articles, emphasis,
// inflection or the way they say "should". Every other word counts, in order, so
// a negation, a number or a qualifier always tells two clauses apart.
func (c Clause) Gist() string {
	var gist strings.Builder
	for i, w := range c.Words {
		part := w.Key
		switch {
		case w.Class.Has(Negation) && w.Class.Has(Duty):
			part = "should not"
		case w.Class.Has(Duty) && w.Class.Has(Verb):
			part = "should"
		case w.Class.Has(Light | Filler), isArticle(w) && i+1 < len(c.Words) && c.Words[i+1].Stem != "",
			i > 0 && c.Words[i-1].Class.Has(Duty) && (w.Key == "to" || w.Key == "que"):
			continue
		case w.Key == "is" || w.Key == "are" || w.Key == "es" || w.Key == "son":
			part = "is"
		case w.Stem != "" && w.Class.Has(Past):
			part = "did " + w.Stem
		case w.Stem != "" && !w.Class.Has(Number|Modal):
			part = w.Stem
		}
		gist.WriteString(part)
		gist.WriteByte(' ')
	}
	return gist.String()
}

func isArticle(w Word) bool {
	return w.Class.Has(Determiner) && strings.Contains(" the a an our el la los las un una nuestro nuestra ", " "+w.Key+" ")
}

// Bounds gives the bytes of the message's text that the clause's words span.
func (c Clause) Bounds() (start, end int) { return c.Words[0].start, c.Words[len(c.Words)-1].end }
