package builtin

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A choice is a question that options answer. These words tell it from a question of fact.
var (
	invitingWords = strings.Fields("which ideas suggestions preferences options prefer cual cuales sugerencias preferencias propuestas opciones preferis prefieren")
	factWords     = strings.Fields("much many often know why cuanto cuanta cuantos cuantas sabemos")
)

// openChoice finds the question that an option would answer: the one that its message replies
// to, or else the last one that asks for a choice, is not settled, and is still being talked about.
func (r *Reader) openChoice(p *point) (found *point) {
	m := p.message
	messages := append(slices.DeleteFunc(slices.Clone(r.recent(5*window)), func(other *message) bool { return other.number >= m.number }), m)
	if m.isReply() {
		if m.parent == nil {
			return nil
		}
		messages = []*message{m.parent}
	}
	for _, earlier := range slices.Backward(messages) {
		points := earlier.points
		if earlier == m {
			points = points[max(p.index-maxPoints, 0):p.index]
		}
		for _, q := range slices.Backward(points) {
			if q.kind != graphcore.Question || !q.asksForChoice() {
				continue
			}
			open := m.isReply() || q.count(graphcore.Resolves) == 0 && m.number-q.lastHeard() <= window
			if open && (found == nil || p.fitsBetter(q, found)) {
				found = q
			}
		}
		if earlier.cues.Has(clause.Topic) {
			break
		}
	}
	return found
}

// fitsBetter reports whether an option belongs to an earlier question, and not to a later one.
func (p *point) fitsBetter(earlier, later *point) bool {
	m := p.message
	addressed := m.opensWithName() && slices.Contains(m.addressed, earlier.message.Author) && !slices.Contains(m.addressed, later.message.Author)
	interrupts := later.isYesOrNo() && len(later.options()) == 0 && len(earlier.options()) > 0
	return addressed || interrupts || earlier.bearsOn(p) && !later.bearsOn(p)
}

// asksForChoice holds for "where should we go?", "which provider?" and "any ideas for the venue?".
func (p *point) asksForChoice() bool {
	first := p.Words[0].Class
	wonders := first.Has(clause.Condition) && !first.Has(clause.Wh)
	whatAbout := len(p.Words) > 1 && p.Words[1].Key == "about"
	if !p.Question || p.Opening.Has(clause.Topic|clause.Tag) || wonders || whatAbout {
		return false
	}
	invites := p.hasWord(invitingWords...)
	if p.hasWord(factWords...) && !invites && !p.hasWord("should", "deberiamos") {
		return false
	}
	return p.asksWhatToDo() || invites && !p.Class.Has(clause.Past) || p.Markers.Has(clause.Choose) || p.asksOpenly()
}

// asksOpenly holds for a question with no verb, such as "venue for the offsite?", and for "what is the best name?".
func (p *point) asksOpenly() bool {
	return !p.Class.Has(clause.Finite|clause.You) && len(p.content) > 1 || p.hasWord("best", "mejor") && p.Words[0].Class.Has(clause.Wh)
}

// lastHeard is the number of the last turn that asked a question, answered it, or responded to an answer.
func (p *point) lastHeard() int {
	last := p.message.number
	for _, response := range p.responses {
		last = max(last, response.from.message.number)
		if n := len(response.from.responses); n > 0 {
			last = max(last, response.from.responses[n-1].from.message.number)
		}
	}
	return last
}

// bearsOn holds where a point shares words with a question or with one of its options.
func (p *point) bearsOn(other *point) bool {
	words := other.choiceWords()
	return shared(words, p.content) > 0 || slices.ContainsFunc(p.options(), func(option *point) bool { return shared(words, option.content) > 0 })
}

// isOption holds for a point that a rule made an answer to a choice.
func (p *point) isOption() bool {
	return len(p.ruled) > 0 && p.ruled[0].kind == graphcore.Answers
}

// options lists the options that have been put forward for a question.
func (p *point) options() (options []*point) {
	for _, response := range p.responses {
		if response.kind == graphcore.Answers && response.from.isOption() {
			options = append(options, response.from)
		}
	}
	return options
}

// namesOption holds where a point has the words of an option that was put forward lately.
func (r *Reader) namesOption(p *point) bool { return r.namedOption(p) != nil }

// namedOption finds the recent option that a point shares the most words with. Words of the question do not count.
func (r *Reader) namedOption(p *point) (named *point) {
	most := 0
	for _, m := range slices.Backward(r.recent(2 * window)) {
		for _, option := range m.points {
			if !option.isOption() {
				continue
			}
			words := option.choiceWords()
			if question := option.ruled[0].to; !question.offersChoice() {
				words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(question.content, word) })
			}
			if common := shared(p.content, words); common > most || common > 0 && common == most && option.node.Name == named.node.Name {
				named, most = option, common
			}
		}
	}
	return named
}

// choiceWords is a point's content without the words that only put it forward: "we could use Redis" leaves "Redis".
func (p *point) choiceWords() []string {
	words := slices.Clone(p.content)
	for _, w := range p.Words {
		if w.Class.Has(clause.Neutral) {
			words = slices.DeleteFunc(words, func(stem string) bool { return stem == w.Stem })
		}
	}
	return words
}

// sameOption finds the earlier option that a vote is for, so that the vote is another source of that node.
func (p *point) sameOption() *point {
	if !p.isOption() || p.Class.Has(clause.Condition) {
		return nil
	}
	words := p.choiceWords()
	for _, option := range p.ruled[0].to.options() {
		if len(words) > 0 && slices.Equal(words, option.choiceWords()) && p.isNegated() == option.isNegated() && !option.Class.Has(clause.Condition) {
			return option
		}
	}
	return nil
}
