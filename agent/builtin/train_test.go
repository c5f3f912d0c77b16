package builtin

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
)

var (
	retrain  = flag.Bool("retrain", false, "train the models and write weights/")
	linkGold = flag.String("links", "", "the folder that holds molweni.jsonl and ami.jsonl")
)

// root is the repository's, from which a relative -links is taken.
const root = "../.."

// These were chosen by cross-validation, without the held-out parts.
var (
	kindPenalty    = penalties{everywhere: 5, register: 200}
	answerPenalty  = penalties{everywhere: 8, register: 15, spread: 1.3}
	stancePenalty  = penalties{everywhere: 12, register: 40, spread: 1.3}
	conceptPenalty = penalties{everywhere: 8, register: 200}
)

// corpusWeight is what a turn of a link corpus counts, against one of a debate.
const corpusWeight = 0.4

// unlabelledWeight is what a debate's unlabelled turn counts for the answer
// model. It may well answer a question, only not one that matters.
const unlabelledWeight = 0.3

// TestRetrain is the trainer. It lives with the tests because it needs both the
// Reader's insides and package gold, which the agent does not import.
func TestRetrain(t *testing.T) {
	if !*retrain {
		t.Skip("run task train")
	}
	for name, m := range train(developmentDebates(t), slices.Concat(linkCorpus(t, "molweni"), linkCorpus(t, "ami"))).byName() {
		if err := os.WriteFile(filepath.Join("weights", name+".tsv"), []byte(m.format()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// train reads everything several times. What a Reader has stated so far is among
// its features, so each round learns from the states that the last one's models reach.
func train(debates, conversations []gold.Debate) *models {
	ms, copies := &models{}, map[string]float64{}
	for _, d := range conversations {
		for _, t := range d.Turns {
			copies[said(t.Speaker, t.Text)]++
		}
	}
	for round := range 3 {
		l := lessons{copies: copies}
		for _, d := range debates {
			l.study(ms, d)
		}
		if round > 0 {
			for _, d := range conversations {
				l.study(ms, d)
			}
		}
		ms = &models{kind: fit(l.kind, kindPenalty), answer: fit(l.answer, answerPenalty), stance: fit(l.stance, stancePenalty), concept: fit(l.concept, conceptPenalty)}
	}
	return ms
}

type lessons struct {
	kind, answer, stance, concept []example
	copies                        map[string]float64 // how many conversations hold each turn
}

// study reads a debate, and notes each choice beside what its labels say.
func (l *lessons) study(ms *models, d gold.Debate) {
	r := NewReader(d.Language)
	r.models = ms
	entities := map[*point]gold.Entity{}
	related := func(kind graphcore.EdgeType, from, to *point) bool {
		if d.Format() == gold.LinkGold {
			return slices.Contains(d.Links, gold.Link{Type: kind, From: from.message.number, To: to.message.number})
		}
		return slices.ContainsFunc(d.Relations, func(rel gold.Relation) bool {
			return rel.Type == kind && rel.From == entities[from].ID && rel.To == entities[to].ID
		})
	}
	for _, turn := range turnsOf(d) {
		m := r.listen(turn)
		if !(d.Format() == gold.LinkGold) {
			align(d, m, entities)
			l.studyKinds(r, m, entities)
		}
		r.weigh = func(p *point, candidates []candidate, types []graphcore.EdgeType) {
			if !slices.Contains(d.RelationTypes, types[0]) {
				return
			}
			e := example{weight: 1, register: m.register, allowed: 1<<len(types) - 1}
			if d.Format() == gold.LinkGold {
				e.weight = corpusWeight / l.copies[said(turn.AuthorName, turn.Text)]
			} else if entities[p].ID == "" && types[0] == graphcore.Answers {
				e.weight = unlabelledWeight
			}
			for i, c := range candidates {
				e.offer(append(slices.Clone(r.sourceFeatures(p, types[0] == graphcore.Answers)), r.pairFeatures(p, c)...))
				for label, kind := range types {
					if related(kind, p, c.point) {
						e.right = append(e.right, pick{i, label})
					}
				}
			}
			if types[0] == graphcore.Answers {
				l.answer = append(l.answer, e)
			} else {
				l.stance = append(l.stance, e)
			}
		}
		r.propose(m)
		if !(d.Format() == gold.LinkGold) {
			l.studyConcepts(r, d, m)
		}
	}
}

// align gives each of a turn's entities to the point whose words are most like its name.
func align(d gold.Debate, m *message, entities map[*point]gold.Entity) {
	for _, e := range d.Entities {
		if e.FirstTurn != m.number || !slices.Contains(kinds[:], e.Type) {
			continue
		}
		var best *point
		bestLikeness := 0.5
		for _, p := range m.points {
			name, text := strings.Fields(graphcore.NormalizeName(e.Name)), strings.Fields(graphcore.NormalizeName(p.Text))
			slices.Sort(name)
			slices.Sort(text)
			if likeness := 2 * float64(shared(name, text)) / float64(len(name)+len(text)); likeness > bestLikeness {
				best, bestLikeness = p, likeness
			}
		}
		if best != nil {
			entities[best] = e
		}
	}
}

func (l *lessons) studyKinds(r *Reader, m *message, entities map[*point]gold.Entity) {
	for _, p := range m.points {
		allowed := p.allowedKinds()
		if _, declared := p.declaredKind(); declared || allowed == 0 {
			continue
		}
		e := example{weight: 1, register: m.register, allowed: allowed}
		e.offer(r.kindFeatures(p))
		if label := slices.Index(kinds[:], entities[p].Type); label >= 0 && allowed.has(label) {
			e.right = []pick{{0, label}}
		}
		l.kind = append(l.kind, e)
	}
}

func (l *lessons) studyConcepts(r *Reader, d gold.Debate, m *message) {
	for _, n := range m.nouns {
		if n.messages < 2 || n.nested {
			continue
		}
		e := example{weight: 1, register: m.register, allowed: 1}
		e.offer(r.conceptFeatures(n))
		named := func(name string) bool { return graphcore.NormalizeName(name) == graphcore.NormalizeName(n.origin.Name) }
		for _, entity := range d.Entities {
			if entity.Type == graphcore.Concept && (named(entity.Name) || slices.ContainsFunc(entity.Aliases, named)) {
				e.right = []pick{{0, 0}}
			}
		}
		l.concept = append(l.concept, e)
	}
}
