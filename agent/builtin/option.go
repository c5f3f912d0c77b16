package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// findOption makes a point an answer to the choice that is open, if it puts an option forward.
// An option may be a single word, as in "I vote for Mollie", which the kind model would pass over.
func (r *Reader) findOption(p *point) {
	switch {
	case p.Trailing, p.Nods(), !p.message.isBrief():
		return
	case len(p.content) == 0 && !p.Opening.Has(clause.Propose), p.Markers.Has(clause.Procedure) && !p.isAskedOption():
		return
	}
	if question := r.openChoice(p); question != nil && p.offersOption(question) {
		p.rule(graphcore.Answers, question)
		p.kind, p.Question = graphcore.Claim, false
	}
}

// offersOption takes a vote or a preference at any time while a choice is open. It takes weaker wordings only close to the question.
func (p *point) offersOption(question *point) bool {
	m := p.message
	switch {
	case p.Opening.Has(clause.Propose):
		return true
	case !m.isTerse() && (p.salience < salient || !question.bearsOn(p)):
		return false
	case m.isTerse() && (p.Markers.Has(clause.Prefer) && !p.isNegated() || p.isAskedOption()):
		return true
	case m.number-question.lastHeard() > window/2 && m.parent != question.message:
		return false
	}
	return p.suggests(question) || p.comesWithReason(question) || p.likes(question) || p.floatsName(question) || p.isBareOption(question)
}

// suggests holds for "we could use Redis", "or Redis", "let's use Redis" and "I'd use Redis".
func (p *point) suggests(question *point) bool {
	if p.Question || p.negatesVerb() || p.Opening.Has(clause.Reason|clause.Example) {
		return false
	}
	sideQuestion := question.isYesOrNo() && !question.opensDebate && p.message.number-question.message.number > 1
	if (sideQuestion || p.hasWord("can") && p.salience < salient) && !question.bearsOn(p) {
		return false
	}
	return p.Opening.Has(clause.Alternative|clause.Lets) || p.Markers.Has(clause.Propose) && p.Class.Has(clause.Modal) || p.saysIWould()
}

// isAskedOption holds for "what about Porto?" and "why not Porto?".
func (p *point) isAskedOption() bool {
	if !p.Question || len(p.Words) < 3 || len(p.Words) > 7 || !p.Words[0].Class.Has(clause.Wh) || p.Class.Has(clause.Personal) {
		return false
	}
	return p.Words[1].Key == "tal" || p.Markers.Has(clause.Propose) && p.Class.Has(clause.Capital|clause.Time) && !p.Class.Has(clause.Finite)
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
	const other = clause.Negation | clause.Bad | clause.Time | clause.Future | clause.You | clause.Condition
	if p.index > 0 || p.Question || len(p.Words) > 5 || question.isYesOrNo() {
		return false
	}
	if p.Class.Has(other) || p.Opening.Has(clause.No|clause.Contrast|clause.Object) || p.hasWord("estare") {
		return false
	}
	named := p.Class.Has(clause.Capital) || p.Words[0].Class.Has(clause.Unknown) && !p.message.style.lowerCase
	return named && p.Class.Has(clause.Modal)
}

// isBareOption holds for "Lisbon.", "the 14th" and "Tuesday works for me".
func (p *point) isBareOption(question *point) bool {
	answersSelf := p.message.Author == question.message.Author && len(question.responses) == 0
	other := p.Class.Has(clause.Chatter|clause.Bad|clause.Negation|clause.Wh|clause.You) || p.Opening.Has(clause.No|clause.Contrast|clause.Object)
	if p.index > 0 || question.isYesOrNo() || answersSelf || other {
		return false
	}
	subject := p.Words
	verb := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Finite) })
	if verb >= 0 {
		subject = p.Words[:verb]
	}
	if len(subject) == 0 || len(subject) > 5 || subject[0].Class.Has(clause.Subject|clause.Anaphor|clause.Self) {
		return false
	}
	offered := question.offersChoice() && shared(p.content, question.content) > 0
	fits := offered || p.namesThing(subject, question) || p.namesDate(subject, question)
	known := slices.ContainsFunc(question.options(), func(option *point) bool { return shared(p.content, option.choiceWords()) > 0 })
	if verb < 0 {
		return fits || known
	}
	praises := p.Class.Has(clause.Good|clause.Comparative) || p.hasWord("works")
	return fits && praises && !known && len(p.Words) <= 7
}

// namesThing holds where some of a point's words look like a name. At the start of a message a
// capital letter shows nothing, so there a word that the lexicon lacks will do.
func (p *point) namesThing(words []clause.Word, question *point) bool {
	m, capital := p.message, clause.HasClass(words, clause.Capital)
	if capital && len(words) <= 2 {
		return true
	}
	if p.hasWord("until", "hasta") || words[0].Class.Has(clause.Participle|clause.Adverb) {
		return false
	}
	unlisted := words[0].Class.Has(clause.Unknown) && (len(words) <= 3 || p.Class.Has(clause.Good))
	return capital || unlisted && !question.offersChoice() && (m.orderly || !m.style.lowerCase)
}

// namesDate holds where some of a point's words are a date and no more, and the question asks for one.
func (p *point) namesDate(words []clause.Word, question *point) bool {
	more := p.hasWord("back", "until", "hasta") || slices.ContainsFunc(words, func(w clause.Word) bool {
		return w.Stem != "" && !w.Class.Has(clause.Time|clause.Number|clause.Adjective|clause.Vague)
	})
	asksWhen := question.Class.Has(clause.Time) || question.hasWord("when", "date", "cuándo", "fecha")
	return asksWhen && !more && clause.HasClass(words, clause.Time|clause.Number)
}

// findReason makes "because flights are cheap" support for the option or the decision beside it.
func (p *point) findReason() {
	if p.index == 0 || p.kind == "" || p.Question || p.Trailing {
		return
	}
	before := p.message.points[p.index-1]
	if p.isOption() && before.leadsTo(p) {
		before.rule(graphcore.Supports, p)
	}
	backed := p.backed(before)
	if backed == nil || len(p.ruled) > 0 {
		return
	}
	// A long option speaks for itself, so its reason must matter too.
	if backed.isOption() && len(backed.content) <= 3 || p.salience >= salient && (backed.isOption() || backed.isDecision()) {
		p.rule(graphcore.Supports, backed)
	}
}

// leadsTo holds for the first half of "flights are cheap, so I suggest Lisbon".
func (p *point) leadsTo(option *point) bool {
	since := p.Opening.Has(clause.Reason) || slices.Contains([]string{"since", "as", "given", "como"}, p.Words[0].Key)
	return option.Joined && (since || option.Opening.Has(clause.Conclude)) && p.kind != "" && p.states() && len(p.ruled) == 0
}

// backed returns the point that p is worded as a reason for, given the one just before it, or nil.
func (p *point) backed(before *point) *point {
	terse := p.message.isTerse()
	switch {
	case terse && p.Joined && p.Opening.Has(clause.Add) && len(before.ruled) > 0 && before.ruled[0].kind == graphcore.Supports:
		return before.ruled[0].to // "because it is cheap, and we know it"
	case p.Opening.Has(clause.Reason):
		return before
	case terse && before.isOption() && !p.Opening.Has(clause.Contrast|clause.Alternative|clause.Conclude) && !p.proposes():
		return before // "Lisbon. Flights are cheap."
	}
	return nil
}
