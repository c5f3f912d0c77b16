package builtin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// No feature names a content word, so the models learn how people argue and not
// what the training debates were about. Each function returns the Reader's
// scratch space, which the next call overwrites. Retrain after any change here.

func (r *Reader) kindFeatures(p *point) features {
	fs := append(r.features[:0], feature{name: "bias"})
	m, first := p.message, p.Words[0]
	fs.addEach("opening", p.Opening.Names(), "")
	fs.addEach("marker", p.Markers.Names(), "")
	fs.addEach("class", p.Class.Names(), "")
	fs.addEach("first class", first.Class.Names(), "")
	fs.add("content", bucket(len(p.content), 1, 2, 3, 4, 5, 7, 10), "")
	fs.add("words", bucket(len(p.Words), 3, 4, 5, 7, 10, 15, 22), "")
	fs.add("place", bucket(p.index, 1, 2), yesNo(p.Joined))
	fs.add("points", bucket(len(m.points), 2, 3, 5), "")
	fs.addIf("trailing", p.Trailing)
	fs.addIf("early", m.number <= 4)
	var subject clause.Class
	nouns, familiar, numbers := 0, 0, 0
	for i, w := range p.Words {
		if w.Class.Has(clause.Finite) && subject == 0 {
			subject = p.Words[max(i-1, 0)].Class | clause.Finite
			fs.addEach("verb", w.Class.Names(), "")
			fs.add("verb place", bucket(i, 1, 2, 4), yesNo(w.Class.Has(clause.Auxiliary)))
		}
		if w.Class.Has(clause.Number) {
			numbers++
		}
		if w.Stem != "" && !w.Class.Has(clause.Verb|clause.Adjective|clause.Vague|clause.Time|clause.Number|clause.Chatter) {
			if nouns++; r.nouns[w.Stem] != nil {
				familiar++
			}
		}
	}
	fs.addEach("subject", subject.Names(), "")
	fs.add("nouns", bucket(nouns, 1, 2, 3), "")
	fs.add("familiar nouns", bucket(familiar, 1, 2), "")
	fs.add("numbers", bucket(numbers, 1, 2), yesNo(p.Class.Has(clause.Modal|clause.Condition)))
	fs.add("numbers, past", bucket(numbers, 1), yesNo(p.Class.Has(clause.Past)))
	fs.add("room argues", m.mood.argues, yesNo(p.Question))
	fs.add("room chats", m.mood.chats, "")
	fs.add("turn length", bucket(len(m.words), 25, briefTurn, 100), yesNo(p.cues() != 0))
	fs.add("commas", bucket(p.Pauses(), 1, 2, 4), "")
	fs.addIf("finishes own turn", p.index == 0 && r.previous().Author == m.Author && !p.Class.Has(clause.Finite))
	fs.add("form", p.form(), yesNo(p.Question))
	fs.add("measures", yesNo(p.measures()), yesNo(p.Class.Has(clause.Past)))
	fs.addIf("measures", p.measures())
	fs.addIf("takes a side", p.takesSide())
	fs.addIf("generalises", p.generalises())
	fs.addIf("commits", p.commits())
	fs.addIf("after decision", m.afterDecision)
	fs.addIf("message wraps up", m.cues.Has(clause.Wrap|clause.Decide))
	chairs := r.opening != nil && r.opening.Author == m.Author
	fs.add("chairs", yesNo(chairs), bucket(len(r.gists), 3, 12))
	fs.add("echoes", bucket(r.echo(p), 1, 2, 3), yesNo(chairs))
	fs.addIf("short question", p.Question && !p.Class.Has(clause.Finite))
	fs.addIf("we should", p.Class.Has(clause.Group) && p.Class.Has(clause.Modal|clause.Duty))
	if next := p.index + 1; next < len(m.points) {
		fs.addEach("next opening", m.points[next].Opening.Names(), "")
		fs.add("next", yesNo(m.points[next].Question), yesNo(m.points[next].Joined))
		fs.addIf("next has more", len(m.points[next].content) > len(p.content))
	}
	if p.index > 0 {
		earlier := m.points[max(p.index-maxSources, 0):p.index]
		best := slices.MaxFunc(earlier, bySalience)
		fs.add("after", string(best.kind), best.grade())
	}
	if before := r.previous(); len(before.points) > 0 {
		best := slices.MaxFunc(before.points, bySalience)
		fs.add("follows", string(best.kind), yesNo(best.stated))
		fs.addIf("follows self", before.Author == m.Author)
	}
	r.features = fs
	return fs
}

// linkFeatures describes a response and a target, for the answer and stance models.
func (r *Reader) linkFeatures(p *point, c candidate) features {
	t, m := c.point, p.message
	fs := append(r.features[:0], feature{name: "bias"})
	own, distance := yesNo(t.message.Author == m.Author), bucket(m.number-t.message.number, 1, 2, 3, 4, 6, 9, 16)
	near := bucket(m.number-t.message.number, 1, 2)

	fs.add("source", string(p.kind), p.grade())
	fs.add("source opener", append(m.lead, "")[0], own)
	{
		fs.addEach("source lead", m.lead, "")
		fs.add("target opener", append(t.message.lead, "")[0], "")
		fs.add("source length", bucket(len(m.words), 5, 8, 14, 25), own)
		fs.add("target length", bucket(len(t.message.words), 5, 8, 14, 25), near)
		fs.add("target asks", yesNo(t.message.asks), own)
		fs.addEach("message opening", m.points[0].Opening.Names(), own)
		fs.addIf("target opens room", t.message.number == 1)
		fs.addIf("target trails", t.message.points[len(t.message.points)-1].Trailing)
		fs.add("questions since", bucket(c.askedSince, 1, 2), "")
	}
	if t.Question {
		for _, w := range p.Words[:min(len(p.Words), 12)] {
			if w.Stem == "" {
				fs.add("source word", plain(w), "")
			}
		}
		for _, w := range t.Words[:min(len(t.Words), 12)] {
			if w.Stem == "" {
				fs.add("target word", plain(w), "")
			}
		}
	}
	fs.addEach("source class", p.Class.Names(), "")
	fs.addEach("source first class", p.Words[0].Class.Names(), "")
	fs.addEach("source marker", p.Markers.Names(), "")
	fs.add("source words", bucket(len(p.Words), 3, 6, 12), "")
	fs.add("source linked", string(p.stance), "")
	fs.addIf("source asks too", slices.ContainsFunc(m.points, func(q *point) bool { return q.Question }))
	cues := p.Opening
	if !slices.ContainsFunc(m.points[max(p.index-maxSources, 0):p.index], func(q *point) bool { return q.stated }) {
		cues |= m.cues
	}
	cueNames := cues.Names()
	fs.addEach("cue, own", cueNames, own)
	fs.addEach("cue, near", cueNames, near)

	fs.add("target", string(t.kind), t.grade())
	fs.add("target stated", yesNo(t.stated), "")
	fs.add("target form", t.form(), "")
	fs.addEach("target class", (t.Class & (clause.Self | clause.Group | clause.You | clause.Modal | clause.Duty | clause.Negation | clause.Wh | clause.Bad | clause.Good)).Names(), "")
	fs.addEach("target cue", t.cues().Names(), "")
	fs.add("target words", bucket(len(t.Words), 3, 6, 12), "")
	fs.add("target place", yesNo(t.index == 0), yesNo(t.index == len(t.message.points)-1))
	fs.add("target responses", bucket(len(t.responses), 1, 2, 3), near)
	fs.add("target stance", string(t.stance), own)

	fs.add("source grade, room", p.grade(), m.mood.argues)
	fs.add("target grade, room", t.grade(), m.mood.argues)
	fs.add("room chats", m.mood.chats, t.grade())
	fs.addIf("target is personal", t.Class.Has(clause.Personal|clause.Chatter))
	fs.add("kinds", string(p.kind), string(t.kind))
	fs.add("grades", p.grade(), t.grade())
	fs.add("distance", distance, own)
	fs.add("target grade, distance", t.grade(), distance)
	fs.add("nearer candidates", bucket(c.rank, 1, 2, 3, 5), own)
	fs.add("nearer nodes", bucket(c.statedSince, 1, 2, 3, 5), yesNo(t.stated))
	fs.add("spoke since", bucket(c.sourceSpoke, 1, 2, 3), bucket(c.targetSpoke, 1, 2))
	fs.add("others spoke since", bucket(c.othersSpoke, 1, 2, 4), own)
	fs.add("spoke just before", yesNo(c.prompted), own)
	fs.add("author spoke lately", yesNo(c.sourceKnown), own)
	fs.add("shared", bucket(shared(p.content, t.content), 1, 2, 3), near)
	fs.add("messages share", bucket(shared(m.content, t.message.content), 1, 2, 3), own)
	fs.add("negation", yesNo(p.Class.Has(clause.Negation) != t.Class.Has(clause.Negation)), bucket(shared(p.content, t.content), 1))
	fs.add("tone", p.tone(), t.tone())
	fs.add("last exchange", string(c.lastStance), own)
	fs.add("same thread", bucket(c.threadShares, 1, 2), own)
	fs.addIf("author is asking", c.sourceAsks)
	if t.Question {
		fs.add("answers so far", bucket(t.count(graphcore.Answers), 1, 2), distance)
		fs.add("what to do", yesNo(t.asksWhatToDo()), yesNo(p.proposes()))
		fs.add("opens debate", yesNo(t.opensDebate), yesNo(p.proposes()))
		fs.add("question mark", yesNo(strings.HasSuffix(t.Text, "?")), "")
		fs.add("first to respond", yesNo(c.othersSpoke == 0), bucket(c.sourceSpoke, 1, 2))
		fs.add("form, yes or no", t.form(), yesNo(cues.Has(clause.Yes|clause.No)))
		fs.add("form, number", t.form(), yesNo(p.Class.Has(clause.Number)))
		fs.add("form, proposal", yesNo(t.Class.Has(clause.Group|clause.Duty)), yesNo(p.proposes()))
		fs.add("question to you", yesNo(t.Class.Has(clause.You)), yesNo(p.Class.Has(clause.Self)))
		fs.add("question of mine", yesNo(t.Class.Has(clause.Self)), yesNo(p.Class.Has(clause.You) || p.Words[0].Class.Has(clause.Base)))
	}
	if len(m.addressed) > 0 {
		fs.add("addresses", yesNo(slices.Contains(m.addressed, t.message.Author)), "")
	}
	if len(t.message.addressed) > 0 {
		fs.add("was addressed", yesNo(slices.Contains(t.message.addressed, m.Author)), "")
	}
	if t.target != nil && t.target.message.Author == m.Author {
		fs.add("target responds to author", string(t.stance), own)
	}
	for _, response := range t.responses[max(len(t.responses)-2, 0):] {
		fs.add("earlier response", string(response.kind), yesNo(response.from.message.Author == m.Author))
		fs.addIf("joins last response", response.from.message.number == m.number-1 && cues.Has(clause.Add|clause.Agree|clause.Alternative))
	}
	r.features = fs
	return fs
}

func (r *Reader) conceptFeatures(n *noun) features {
	fs := append(r.features[:0], feature{name: "bias"})
	length, messages := bucket(n.length, 2, 3), bucket(n.messages, 2, 3, 4, 6)
	fs.add("messages", messages, "")
	fs.add("messages, length", messages, length)
	fs.add("whole", bucket(n.whole, 1, 2, 3), length)
	fs.add("share whole", bucket(4*n.whole/n.messages, 2, 3, 4), "")
	fs.add("determined", bucket(n.determined, 1, 2), "")
	fs.add("in nodes", bucket(n.inNodes, 1, 2, 3), "")
	fs.add("span", bucket(n.last-n.first, 2, 4, 10), "")
	fs.add("speakers", yesNo(n.sharedUse), length)
	fs.addIf("asked about", n.asked)
	fs.addIf("capital", n.capital)
	fs.addIf("inside a concept", n.nested)
	fs.addEach("first class", n.firstClass.Names(), length)
	fs.addEach("last class", n.lastClass.Names(), length)
	fs.add("verb too", yesNo(n.lastClass.Has(clause.Base|clause.Inflected|clause.Participle)), yesNo(n.lastClass.Has(clause.SeldomNoun)))
	fs.add("letters", bucket(len(n.origin.Name), 4, 6, 9), "")
	r.features = fs
	return fs
}

// mood is what the last few turns were like, coarsely.
type mood struct {
	argues string // how many made a point
	chats  string // how many had small talk in them
	idle   bool   // there was more of that than of argument
}

func (r *Reader) mood() mood {
	argued, chatted, quiet := 0, 0, true
	for _, m := range r.history[max(len(r.history)-window, 0):] {
		if slices.ContainsFunc(m.points, func(p *point) bool { return p.salience >= salient && !p.Question }) {
			argued++
		}
		quiet = quiet && !slices.ContainsFunc(m.points, func(p *point) bool { return p.salience >= salient })
		if slices.ContainsFunc(m.words, func(w clause.Word) bool { return w.Class.Has(clause.Personal | clause.Chatter) }) {
			chatted++
		}
	}
	return mood{bucket(argued, 1, 3), bucket(chatted, 1, 2, 3), chatted > 1 && quiet}
}

// echo is the most content that a point shares with one recent claim of another member.
func (r *Reader) echo(p *point) (most int) {
	for _, m := range r.history[max(len(r.history)-5*window, 0):] {
		for _, earlier := range m.points {
			if earlier.stated && earlier.kind == graphcore.Claim && m.Author != p.message.Author {
				most = max(most, shared(p.content, earlier.content))
			}
		}
	}
	return most
}

// plain gives a word if it has no content, and otherwise only its part of speech.
func plain(w clause.Word) string {
	switch {
	case w.Class.Has(clause.Verb) && w.Stem != "":
		return "VERB"
	case w.Stem != "" || w.Class.Has(clause.Name|clause.Link):
		return "WORD"
	}
	return w.Key
}

// grade is a point's salience, coarsely.
func (p *point) grade() string { return bucket(int(p.salience*100), 10, 30, 50, 75) }

// form is how a point starts: with which function word, if any.
func (p *point) form() string {
	if first := p.Words[0]; first.Class.Has(clause.Wh) {
		return first.Key
	} else if first.Class.Has(clause.Auxiliary) && !first.Class.Has(clause.Subject) {
		return "auxiliary"
	}
	return ""
}

func (p *point) tone() string {
	good, bad, negated := p.Class.Has(clause.Good), p.Class.Has(clause.Bad), p.Class.Has(clause.Negation)
	switch {
	case bad && !negated, negated && !bad:
		return "against"
	case p.proposes():
		return "proposal"
	case good:
		return "for"
	}
	return ""
}

func (p *point) proposes() bool {
	return p.kind == graphcore.Claim && (p.cues().Has(clause.Propose|clause.Lets|clause.Alternative) || p.Class.Has(clause.Duty) || p.Words[0].Class.Has(clause.Base))
}

func bySalience(a, b *point) int { return cmp.Compare(a.salience, b.salience) }
