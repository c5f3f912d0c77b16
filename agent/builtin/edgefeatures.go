package builtin

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// sourceFeatures describes a response to the answer or the stance model. It is
// the part that all its candidates share. Like pairFeatures, it overwrites the Reader's scratch space.
func (r *Reader) sourceFeatures(p *point) features {
	r.features.restart()
	fs, m := &r.features, p.message
	fs.add("source", string(p.kind), p.grade())
	fs.add("source grade, room", p.grade(), m.mood.argues)
	fs.addEach("source lead", m.lead[:], "")
	fs.addEach("source class", p.Class.Names(), "")
	fs.addEach("source first class", p.Words[0].Class.Names(), "")
	fs.addEach("source marker", p.Markers.Names(), "")
	fs.add("source words", bucket(len(p.Words), 3, 6, 12), "")
	fs.add("source linked", string(p.stance), "")
	fs.add("orderly", yesNo(m.orderly), p.grade())
	fs.addIf("source asks too", m.asks)
	describeFunctionWords(fs, "source word", p)
	return r.features
}

// pairFeatures describes one candidate, and how the response stands to it.
func (r *Reader) pairFeatures(p *point, c candidate) features {
	r.features = r.features[:0]
	fs, t, m := &r.features, c.point, p.message
	own, near := yesNo(t.message.Author == m.Author), bucket(m.number-t.message.number, 1, 2)
	distance := bucket(m.number-t.message.number, 1, 2, 3, 4, 6, 9, 16)
	cues := p.responseCues()

	describeTarget(fs, t, own, near)
	fs.add("source opener", m.lead[0], own)
	fs.add("source length", bucket(len(m.words), 5, 8, 14, 25), own)
	fs.addEach("message opening", m.opening().Names(), own)
	fs.addEach("message cue", m.cues.Names(), own)
	fs.addEach("cue, own", cues.Names(), own)
	fs.addEach("cue, near", cues.Names(), near)
	fs.add("kinds", string(p.kind), string(t.kind))
	if m.orderly {
		adjacent := yesNo(m.number-t.message.number == 1 && m.Author != t.message.Author)
		fs.add("orderly, put forward", yesNo(t.isPutForward()), adjacent)
		fs.add("orderly, tone", p.tone(), adjacent)
		fs.addEach("orderly, cue", cues.Names(), adjacent)
		fs.addEach("orderly, first class", p.Words[0].Class.Names(), adjacent)
		fs.addIf("orderly, answers critic", t.rebuts() != nil && t.rebuts().message.Author == m.Author)
	}
	fs.add("grades", p.grade(), t.grade())
	fs.add("tone", p.tone(), t.tone())
	fs.add("target grade, room", t.grade(), m.mood.argues)
	fs.add("room chats", m.mood.chats, t.grade())

	common := shared(p.content, t.content)
	fs.add("shared", bucket(common, 1, 2, 3), near)
	fs.add("messages share", bucket(shared(m.content, t.message.content), 1, 2, 3), own)
	fs.add("negation", yesNo(p.isNegated() != t.isNegated()), bucket(common, 1))

	fs.add("distance", distance, own)
	fs.add("target grade, distance", t.grade(), distance)
	describeGap(fs, c, own)
	if t.Question {
		describeQuestion(fs, p, c, distance)
	}
	if t.target != nil && t.target.message.Author == m.Author {
		fs.add("target responds to author", string(t.stance), own)
	}
	for _, response := range t.responses[max(len(t.responses)-2, 0):] {
		fs.add("earlier response", string(response.kind), yesNo(response.from.message.Author == m.Author))
		fs.addIf("joins last response", response.from.message.number == m.number-1 && cues.Has(clause.Add|clause.Agree|clause.Alternative))
	}
	return r.features
}

func describeTarget(fs *features, t *point, own, near string) {
	const telling = clause.Self | clause.Group | clause.You | clause.Modal | clause.Duty | clause.Negation | clause.Wh | clause.Bad | clause.Good | clause.Personal
	m := t.message
	fs.add("target", string(t.kind), t.grade())
	fs.addIf("target put forward", t.isPutForward())
	fs.add("target stated", yesNo(t.stated), "")
	fs.add("target form", t.form(), "")
	fs.addEach("target class", (t.Class & telling).Names(), "")
	fs.addEach("target cue", t.cues().Names(), "")
	fs.add("target words", bucket(len(t.Words), 3, 6, 12), "")
	fs.add("target place", yesNo(t.index == 0), yesNo(t.index == len(m.points)-1))
	fs.add("target responses", bucket(len(t.responses), 1, 2, 3), near)
	fs.add("target stance", string(t.stance), own)
	fs.add("target opener", m.lead[0], "")
	fs.add("target length", bucket(len(m.words), 5, 8, 14, 25), near)
	fs.add("target asks", yesNo(m.asks), own)
	fs.addIf("target opens room", m.number == 1)
	fs.addIf("target trails", m.points[len(m.points)-1].Trailing)
}

func describeGap(fs *features, c candidate, own string) {
	fs.add("nearer candidates", bucket(c.rank, 1, 2, 3, 5), own)
	fs.add("nearer nodes", bucket(c.statedSince, 1, 2, 3, 5), yesNo(c.stated))
	fs.add("questions since", bucket(c.askedSince, 1, 2), "")
	fs.add("spoke since", bucket(c.sourceSpoke, 1, 2, 3), bucket(c.targetSpoke, 1, 2))
	fs.add("others spoke since", bucket(c.othersSpoke, 1, 2, 4), own)
	fs.add("spoke just before", yesNo(c.prompted), own)
	fs.add("author spoke lately", yesNo(c.sourceKnown), own)
	fs.add("last exchange", string(c.lastStance), own)
	fs.add("same thread", bucket(c.threadShares, 1, 2), own)
	fs.addIf("author is asking", c.sourceAsks)
}

func describeQuestion(fs *features, p *point, q candidate, distance string) {
	proposes := yesNo(p.proposes())
	describeFunctionWords(fs, "target word", q.point)
	fs.add("answers so far", bucket(q.count(graphcore.Answers), 1, 2), distance)
	fs.add("first to respond", yesNo(q.othersSpoke == 0), bucket(q.sourceSpoke, 1, 2))
	fs.add("question mark", yesNo(strings.HasSuffix(q.Text, "?")), "")
	fs.add("what to do", yesNo(q.asksWhatToDo()), proposes)
	fs.add("opens debate", yesNo(q.opensDebate), proposes)
	fs.add("form, proposal", yesNo(q.Class.Has(clause.Group|clause.Duty)), proposes)
	fs.add("form, yes or no", q.form(), yesNo(p.responseCues().Has(clause.Yes|clause.No)))
	fs.add("form, number", q.form(), yesNo(p.Class.Has(clause.Number)))
	fs.add("question to you", yesNo(q.Class.Has(clause.You)), yesNo(p.Class.Has(clause.Self)))
	fs.add("question of mine", yesNo(q.Class.Has(clause.Self)), yesNo(p.Class.Has(clause.You) || p.Words[0].Class.Has(clause.Base)))
}

func describeFunctionWords(fs *features, name string, p *point) {
	for _, w := range p.Words[:min(len(p.Words), 12)] {
		if w.Stem == "" {
			fs.add(name, plain(w), "")
		}
	}
}

// responseCues gives a message's first node the cues of the whole message: in
// "I disagree. We tried that. It is too slow." the objection belongs to the last clause.
func (p *point) responseCues() clause.Cue {
	if slices.ContainsFunc(p.message.points[:p.index], func(earlier *point) bool { return earlier.stated }) {
		return p.Opening
	}
	return p.Opening | p.message.cues
}

// leadingWords gives how a message starts, less fillers and names.
func leadingWords(words []clause.Word) (lead [4]string) {
	n := 0
	for _, w := range words {
		if n < len(lead) && !w.Class.Has(clause.Filler|clause.Name|clause.Link) {
			lead[n], n = plain(w), n+1
		}
	}
	return lead
}

// plain gives a word if it has no content or assents, and otherwise only its part of speech.
func plain(w clause.Word) string {
	switch {
	case w.Key == "yeah" || w.Key == "yes" || w.Key == "ok" || w.Key == "right":
	case w.Class.Has(clause.Verb) && w.Stem != "":
		return "VERB"
	case w.Stem != "" || w.Class.Has(clause.Name|clause.Link):
		return "WORD"
	}
	return w.Key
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
