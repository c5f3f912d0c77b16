package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// No feature names a content word, so the models learn how people argue and not
// what the training debates were about. Retrain after any change to a feature.

// kindFeatures describes a point to the kind model, in the Reader's scratch space.
func (r *Reader) kindFeatures(p *point) features {
	r.features.restart()
	describeWording(&r.features, p)
	r.describeWords(&r.features, p)
	describePlace(&r.features, p)
	r.describeRoom(&r.features, p)
	return r.features
}

func describeWording(fs *features, p *point) {
	fs.addEach("opening", p.Opening.Names(), "")
	fs.addEach("marker", p.Markers.Names(), "")
	fs.addEach("class", p.Class.Names(), "")
	fs.addEach("first class", p.Words[0].Class.Names(), "")
	fs.add("content", bucket(len(p.content), 1, 2, 3, 4, 5, 7, 10), "")
	fs.add("words", bucket(len(p.Words), 3, 4, 5, 7, 10, 15, 22), "")
	fs.add("commas", bucket(p.Pauses(), 1, 2, 4), "")
	fs.add("form", p.form(), yesNo(p.Question))
	fs.add("measures", yesNo(p.measures()), yesNo(p.Class.Has(clause.Past)))
	fs.addIf("measures", p.measures())
	fs.addIf("takes a side", p.takesSide())
	fs.addIf("generalises", p.generalises())
	fs.addIf("commits", p.commits())
	describeFunctionWords(fs, "word", p)
	fs.addIf("trailing", p.Trailing)
	fs.addIf("short question", p.Question && !p.Class.Has(clause.Finite))
	fs.addIf("we should", p.Class.Has(clause.Group) && p.Class.Has(clause.Modal|clause.Duty))
}

func (r *Reader) describeWords(fs *features, p *point) {
	if i := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Finite) }); i >= 0 {
		fs.addEach("verb", p.Words[i].Class.Names(), "")
		fs.add("verb place", bucket(i, 1, 2, 4), yesNo(p.Words[i].Class.Has(clause.Auxiliary)))
		fs.addEach("subject", p.Words[max(i-1, 0)].Class.Names(), "")
	}
	nouns, familiar, numbers := 0, 0, 0
	for _, w := range p.Words {
		if w.Class.Has(clause.Number) {
			numbers++
		} else if w.Stem != "" && !w.Class.Has(clause.Verb|clause.Adjective|clause.Vague|clause.Time|clause.Chatter) {
			if nouns++; r.nouns[w.Stem] != nil {
				familiar++
			}
		}
	}
	fs.add("nouns", bucket(nouns, 1, 2, 3), "")
	fs.add("familiar nouns", bucket(familiar, 1, 2), "")
	fs.add("numbers", bucket(numbers, 1, 2), yesNo(p.Class.Has(clause.Modal|clause.Condition)))
	fs.add("numbers, past", bucket(numbers, 1), yesNo(p.Class.Has(clause.Past)))
}

// describePlace says where in its message a point stands.
func describePlace(fs *features, p *point) {
	m := p.message
	fs.add("place", bucket(p.index, 1, 2), yesNo(p.Joined))
	fs.add("points", bucket(len(m.points), 2, 3, 5), "")
	fs.add("turn length", bucket(len(m.words), 25, briefTurn, 100), yesNo(p.cues() != 0))
	fs.addIf("message wraps up", m.cues.Has(clause.Wrap|clause.Decide))
	if p.index+1 < len(m.points) {
		next := m.points[p.index+1]
		fs.addEach("next opening", next.Opening.Names(), "")
		fs.add("next", yesNo(next.Question), yesNo(next.Joined))
		fs.addIf("next has more", len(next.content) > len(p.content))
	}
	if p.index > 0 {
		best := slices.MaxFunc(m.points[max(p.index-maxSources, 0):p.index], bySalience)
		fs.add("after", string(best.kind), best.grade())
	}
}

func (r *Reader) describeRoom(fs *features, p *point) {
	m, before := p.message, r.previous()
	chairs := r.opening != nil && r.opening.Author == m.Author
	fs.add("orderly", yesNo(m.orderly), bucket(len(m.words), 5, 10, 20))
	fs.addIf("early", m.number <= 4)
	fs.add("room argues", m.mood.argues, yesNo(p.Question))
	fs.add("room chats", m.mood.chats, "")
	fs.add("chairs", yesNo(chairs), bucket(len(r.gists), 3, 12))
	fs.add("echoes", bucket(r.echo(p), 1, 2, 3), yesNo(chairs))
	fs.addIf("finishes own turn", p.index == 0 && before.Author == m.Author && !p.Class.Has(clause.Finite))
	if len(before.points) > 0 {
		best := slices.MaxFunc(before.points, bySalience)
		fs.add("follows", string(best.kind), yesNo(best.stated))
		fs.addIf("follows self", before.Author == m.Author)
	}
}

// echo is the most content that a point shares with one recent claim of another member.
func (r *Reader) echo(p *point) (most int) {
	for _, m := range r.recent(5 * window) {
		for _, earlier := range m.points {
			if earlier.stated && earlier.kind == graphcore.Claim && m.Author != p.message.Author {
				most = max(most, shared(p.content, earlier.content))
			}
		}
	}
	return most
}

// grade is a point's salience, coarsely.
func (p *point) grade() string { return bucket(int(p.salience*100), 10, 30, 50, 75) }

// measures holds for what reads as a finding: a figure or a result, and no wish or forecast.
func (p *point) measures() bool {
	if p.Class.Has(clause.Modal|clause.Duty|clause.Condition) || p.Opening.Has(clause.Propose|clause.Lets|clause.Opinion) {
		return false
	}
	sourced := p.cues().Has(clause.Report|clause.Source) || p.Class.Has(clause.Measure)
	return p.Class.Has(clause.Quantity) || p.Class.Has(clause.Number) && (sourced || p.Class.Has(clause.Past|clause.Digits)) || sourced && p.Class.Has(clause.Past)
}

// generalises holds for a statement about a thing, in the present: "indexes slow down writes".
func (p *point) generalises() bool {
	first := p.Words[0]
	return !p.Question && p.Class.Has(clause.Finite) && !p.Class.Has(clause.Self|clause.You|clause.Past|clause.Personal) &&
		!first.Class.Has(clause.Subject|clause.Anaphor|clause.Preposition|clause.Adverb) && len(p.content) > 1
}

// form is the word that a question starts with, or its sort.
func (p *point) form() string {
	switch first := p.Words[0]; {
	case first.Class.Has(clause.Wh):
		return first.Key
	case first.Class.Has(clause.Auxiliary) && !first.Class.Has(clause.Subject):
		return "auxiliary"
	}
	return ""
}
