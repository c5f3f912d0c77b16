package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// findOption makes a point an answer to the choice that is open, if it puts an option forward.
// An option may be a single word, as in "I vote for Mollie", which the kind model would pass over.
func (r *Reader) findOption(p *point) {
	m := p.message
	if p.Trailing || !m.isBrief() || len(p.content) == 0 && !p.Opening.Has(clause.Propose) || p.Markers.Has(clause.Procedure) && !p.isAskedOption() {
		return
	}
	question := r.openChoice(p)
	if question == nil {
		return
	}
	near := m.number-question.lastHeard() <= 3 || m.parent == question.message
	declared := p.Opening.Has(clause.Propose) || p.Markers.Has(clause.Prefer) && !p.isNegated() || p.isAskedOption()
	suggested := !p.Question && !p.negatesVerb() && (p.Opening.Has(clause.Alternative|clause.Lets) || p.Markers.Has(clause.Propose) && p.Class.Has(clause.Modal) || p.saysIWould()) && !p.Opening.Has(clause.Reason|clause.Example)
	if !m.isTerse() {
		declared, near = p.Opening.Has(clause.Propose), near && p.salience >= salient && question.bearsOn(p)
	}
	if declared || near && (suggested || p.comesWithReason(question) || p.likes(question) || p.floatsName(question) || p.isBareOption(question)) {
		p.Question = false
		p.rule(graphcore.Answers, question)
		p.kind = graphcore.Claim
	}
}

// isAskedOption holds for "what about Porto?" and "why not Porto?".
func (p *point) isAskedOption() bool {
	if !p.Question || len(p.Words) < 3 || len(p.Words) > 7 || !p.Words[0].Class.Has(clause.Wh) || p.Class.Has(clause.Personal) {
		return false
	}
	return p.Words[1].Key == "tal" || p.Markers.Has(clause.Propose) && p.Class.Has(clause.Capital|clause.Time)
}

// likes holds for "I like Nimbus", and for "happy with the boathouse" if that is an option.
func (p *point) likes(question *point) bool {
	likes := p.Markers.Has(clause.Agree) || p.Words[0].Class.Has(clause.Self) && p.hasWord("like", "love", "team", "gustaria", "encantaria", "apetece")
	return likes && !p.Nods() && !p.isNegated() && !p.Question && len(p.Words) <= 6 && (p.Class.Has(clause.Capital) || question.bearsOn(p))
}

// comesWithReason holds for whatever is said just before "because", in answer to "which?" or "where?".
func (p *point) comesWithReason(question *point) bool {
	m := p.message
	argued := p.index == 0 && len(m.points) > 1 && m.points[1].Opening.Has(clause.Reason) && !question.isYesOrNo()
	other := p.Question || p.isAgainst() || p.Class.Has(clause.Past|clause.Chatter) || p.Opening.Has(clause.No|clause.Contrast|clause.Object|clause.Agree)
	return argued && !other && !m.markers.Has(clause.Absent) && (!p.Class.Has(clause.Finite) || m.orderly && !p.Class.Has(clause.Self|clause.Time|clause.Anaphor))
}

// floatsName holds for a few words that put a name forward with "could" or "would": "could do Ghent", "Ghent estaría bien".
func (p *point) floatsName(question *point) bool {
	named := p.Class.Has(clause.Capital) || p.Words[0].Class.Has(clause.Unknown) && !p.message.style.lowerCase
	other := p.Class.Has(clause.Negation|clause.Bad|clause.Time|clause.Future|clause.You|clause.Condition) || p.Opening.Has(clause.No|clause.Contrast|clause.Object) || p.hasWord("estare")
	return named && !other && p.index == 0 && !p.Question && len(p.Words) <= 5 && p.Class.Has(clause.Modal) && !question.isYesOrNo()
}

// isBareOption holds for "Lisbon.", "Porto, because it is close" and "Tuesday works for me".
func (p *point) isBareOption(question *point) bool {
	m := p.message
	if p.index > 0 || question.isYesOrNo() || p.Opening.Has(clause.No|clause.Contrast|clause.Object) || p.Class.Has(clause.Chatter|clause.Bad|clause.Negation|clause.Wh|clause.You) || m.Author == question.message.Author && len(question.responses) == 0 {
		return false
	}
	subject := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Finite) })
	if subject < 0 {
		subject = len(p.Words)
	} else if !p.Class.Has(clause.Good|clause.Comparative) && !p.hasWord("works") {
		return false
	}
	words := p.Words[:subject]
	if len(words) == 0 || len(words) > 5 || words[0].Class.Has(clause.Subject|clause.Anaphor|clause.Self) {
		return false
	}
	has := func(class clause.Class) bool {
		return slices.ContainsFunc(words, func(w clause.Word) bool { return w.Class.Has(class) })
	}
	named := (has(clause.Capital) || words[0].Class.Has(clause.Unknown) && (m.orderly || !m.style.lowerCase) && (len(words) <= 3 || p.Class.Has(clause.Good))) && !p.hasWord("until", "hasta") && !words[0].Class.Has(clause.Participle|clause.Adverb) || has(clause.Capital) && len(words) <= 2
	onlyDate := !p.hasWord("back", "until", "hasta") && !slices.ContainsFunc(words, func(w clause.Word) bool {
		return w.Stem != "" && !w.Class.Has(clause.Time|clause.Number|clause.Adjective|clause.Vague)
	})
	dated := onlyDate && has(clause.Time|clause.Number) && (question.Class.Has(clause.Time) || question.hasWord("when", "cuándo", "date", "fecha"))
	offered := question.offersChoice() && shared(p.content, question.content) > 0
	known := slices.ContainsFunc(question.options(), func(option *point) bool { return shared(p.content, option.choiceWords()) > 0 })
	if subject < len(p.Words) {
		return (named || dated || offered) && !known && len(p.Words) <= 7
	}
	return named || dated || offered || known
}

// openChoice finds the question that an option would answer: the one that its message replies
// to, or else the last one that asks for a choice, is not settled, and is still being talked about.
func (r *Reader) openChoice(p *point) *point {
	m := p.message
	messages := append(slices.DeleteFunc(slices.Clone(r.recent(5*window)), func(other *message) bool { return other.number >= m.number }), m)
	if m.isReply() {
		messages = []*message{m.parent}
	}
	var found *point
	for _, earlier := range slices.Backward(messages) {
		if earlier == nil {
			break
		}
		for _, q := range slices.Backward(earlier.points) {
			if q.kind != graphcore.Question || earlier == m && q.index >= p.index || !q.asksForChoice() {
				continue
			}
			if !m.isReply() && (q.count(graphcore.Resolves) > 0 || m.number-q.lastHeard() > window) {
				continue
			}
			if found == nil || m.opensWithName() && slices.Contains(m.addressed, earlier.Author) && !slices.Contains(m.addressed, found.message.Author) ||
				!found.bearsOn(p) && q.bearsOn(p) || found.isYesOrNo() && len(found.options()) == 0 && len(q.options()) > 0 {
				found = q
			}
		}
		if earlier.cues.Has(clause.Topic) {
			break
		}
	}
	return found
}

// asksForChoice holds for "where should we go?", "which provider?" and "any ideas for the venue?".
func (p *point) asksForChoice() bool {
	invites := p.hasWord("which", "cual", "cuales", "ideas", "suggestions", "preferences", "options", "sugerencias", "preferencias", "propuestas", "opciones", "prefer", "preferis", "prefieren")
	if !p.Question || p.Opening.Has(clause.Topic|clause.Tag) || p.Words[0].Class.Has(clause.Condition) && !p.Words[0].Class.Has(clause.Wh) {
		return false
	}
	if p.hasWord("much", "many", "know", "cuanto", "cuanta", "cuantos", "cuantas", "sabemos", "why") && !p.Class.Has(clause.Duty) && !invites {
		return false // It asks for a fact.
	}
	return p.asksWhatToDo() || invites && !p.Class.Has(clause.Past) || p.Markers.Has(clause.Choose) || p.asksOpenly()
}

// asksOpenly holds for a question with no verb, such as "venue for the offsite?", and for "what should the name be?".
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

// findReason makes "because flights are cheap" support for the option or the proposal just before it.
func (p *point) findReason() {
	if p.index == 0 || p.kind == "" || p.Question || p.Trailing {
		return
	}
	before := p.message.points[p.index-1]
	if len(p.ruled) > 0 {
		leads := p.Opening.Has(clause.Conclude) || slices.Contains([]string{"since", "as", "given", "como"}, before.Words[0].Key) || before.Opening.Has(clause.Reason)
		if p.isOption() && p.Joined && leads && before.kind != "" && before.states() && len(before.ruled) == 0 {
			before.rule(graphcore.Supports, p) // "Flights are cheap, so I suggest Lisbon."
		}
		return
	}
	if p.Opening.Has(clause.Add) && p.message.isTerse() && len(before.ruled) > 0 && before.ruled[0].kind == graphcore.Supports && p.Joined {
		before = before.ruled[0].to // "because it is cheap, and we know it"
	} else if !p.Opening.Has(clause.Reason) && (!before.isOption() || !p.message.isTerse() || p.Opening.Has(clause.Contrast|clause.Alternative|clause.Conclude) || p.proposes()) {
		return
	}
	if before.isOption() || before.kind == graphcore.Decision || before.salience >= salient && before.proposes() && p.message.isTerse() {
		p.rule(graphcore.Supports, before)
	}
}
