package builtin

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// sureOfConcept is how sure the model must be that a recurring phrase is a concept.
const sureOfConcept = 0.6

// maxNouns bounds the noun phrases that one message adds to a Reader's memory.
const maxNouns = 100

// noun is a noun phrase and how the room has used it, since it last went unused for Memory turns.
type noun struct {
	key                   string
	length                int // in words
	firstClass, lastClass clause.Class
	origin                graphcore.ProposedNode // its first mention
	author                string                 // of that mention
	quote                 string                 // its latest

	first, last                          int // turn numbers
	messages, whole, determined, inNodes int
	sharedUse, asked, capital            bool
	nested                               bool // its latest mention is part of a longer concept
	stated                               bool
}

// findConcepts states the phrases that the room keeps returning to. Each later
// mention is another source, which is what ranks a concept.
func (r *Reader) findConcepts(d *draft, m *message) {
	r.noteNouns(m)
	var found []*noun
	for _, n := range m.nouns {
		n.nested = slices.ContainsFunc(found, func(longer *noun) bool { return strings.Contains(" "+longer.key+" ", " "+n.key+" ") })
		if r.lesson != nil && n.messages >= 2 && !n.nested {
			r.lesson.Concepts = append(r.lesson.Concepts, Candidate{Text: n.origin.Name, Allowed: 1, Features: slices.Clone(r.conceptFeatures(n))})
		}
		if n.messages < 2 || n.nested || len(found) == maxSources {
			continue
		}
		if !n.stated {
			if r.models.Concept.Score(r.conceptFeatures(n), int(m.register)).Probabilities(1)[0] < sureOfConcept {
				continue
			}
			n.stated = true
			d.add(n.origin)
		}
		found = append(found, n)
		d.add(graphcore.ProposedNode{Type: graphcore.Concept, Name: n.origin.Name, Message: m.ID, Quote: n.quote})
	}
}

// noteNouns counts the message's noun phrases, and lists them in it, longest first.
func (r *Reader) noteNouns(m *message) {
	for _, p := range m.points {
		if p.kind == "" || m.foreign {
			continue
		}
		for phrase := range p.Nouns(m.Text) {
			n := r.nouns[phrase.Key]
			if len(m.nouns) == maxNouns || n != nil && n.last == m.number {
				continue
			}
			if n == nil {
				n = &noun{key: phrase.Key, length: len(phrase.Words), author: m.Author, first: m.number}
				n.firstClass, n.lastClass = phrase.Words[0].Class, phrase.Words[n.length-1].Class
				n.origin = graphcore.ProposedNode{Type: graphcore.Concept, Name: phrase.Text, Message: m.ID, Quote: p.Sentence}
				r.nouns[phrase.Key] = n
			}
			n.note(phrase, p)
			m.nouns = append(m.nouns, n)
		}
	}
	slices.SortStableFunc(m.nouns, func(a, b *noun) int { return b.length - a.length })
}

func (n *noun) note(phrase clause.Noun, p *point) {
	n.last, n.quote = p.message.number, p.Sentence
	n.messages++
	if phrase.Whole {
		n.whole++
	}
	if phrase.Determined {
		n.determined++
	}
	if p.stated {
		n.inNodes++
	}
	n.sharedUse = n.sharedUse || p.message.Author != n.author
	n.asked = n.asked || p.Question
	n.capital = n.capital || phrase.Words[0].Class.Has(clause.Capital)
}

func (r *Reader) conceptFeatures(n *noun) features {
	fs := &r.features
	fs.restart()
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
	fs.addEach("first class", n.firstClass.Names(), length)
	fs.addEach("last class", n.lastClass.Names(), length)
	fs.add("verb too", yesNo(n.lastClass.Has(clause.Base|clause.Inflected|clause.Participle)), yesNo(n.lastClass.Has(clause.SeldomNoun)))
	fs.add("letters", bucket(len(n.origin.Name), 4, 6, 9), "")
	return r.features
}
