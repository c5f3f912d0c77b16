package decisionlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// maxContext is how many characters of a decision's context a list gives. All of it is searched.
const maxContext = 300

// digest is what the log keeps of a room, as of one position. Its strings are copies, since
// the view's are parts of whole entries, which they would keep in memory.
type digest struct {
	end                store.Position
	listedAt           int64
	decisions, actions []line
}

// line is a decision or an action, with what it is searched by.
type line struct {
	place
	language graphcore.Language
	words    index
	people   []string

	action   *api.Action
	decision *api.Decision
	// The rest is only for a decision. subject has its wording and its questions.
	subject    index
	key        string
	merged     []string
	references []api.Reference
}

// place is where a line stands in a list.
type place struct {
	date int64
	room docid.ID
	id   string
}

// compare puts the newest first.
func (p place) compare(other place) int {
	if p.date != other.date {
		return cmp.Compare(other.date, p.date)
	}
	return cmp.Or(cmp.Compare(p.room, other.room), cmp.Compare(p.id, other.id))
}

func newDigest(read Room) *digest {
	made := &digest{end: read.End, listedAt: read.ListedAt}
	title, language := strings.Clone(read.View.Room().Title), graphcore.LanguageOf(read.View.Room().Language)
	brief := record.NewDigest(read.View)
	removeSecrets(&title)
	for _, d := range brief.Decisions {
		removeSecrets(&d.Name, &d.Context, &d.Due)
		for _, texts := range [][]string{d.Questions, d.Options} {
			for i := range texts {
				removeSecrets(&texts[i])
			}
		}
		made.decisions = append(made.decisions, decisionLine(read.ID, title, language, d))
	}
	for _, a := range brief.Actions {
		removeSecrets(&a.Text, &a.Due)
		action := &api.Action{
			Room: read.ID, ID: strings.Clone(a.ID), Text: strings.Clone(a.Text), Owner: strings.Clone(a.Owner),
			Due: strings.Clone(a.Due), Date: a.Date, Assistant: a.Assistant, RoomTitle: title,
		}
		made.actions = append(made.actions, line{
			place: place{a.Date, read.ID, action.ID}, language: language, action: action,
			words: newIndex(language, a.Text), people: []string{nameWords(a.Owner)},
		})
	}
	return made
}

// removeSecrets keeps a link that someone pasted into a decision from opening its room to the whole team.
func removeSecrets(texts ...*string) {
	for _, text := range texts {
		*text = invite.WithoutSecrets(*text)
	}
}

func decisionLine(room docid.ID, title string, language graphcore.Language, d record.DigestDecision) line {
	context := cmp.Or(d.Context, strings.Join(d.Questions, " "))
	decision := &api.Decision{
		Room: room, ID: strings.Clone(d.ID), Name: strings.Clone(d.Name), Status: string(d.Status), Date: d.Date,
		Deciders: cloneAll(d.Deciders), ProposedBy: strings.Clone(d.ProposedBy), Awaited: cloneAll(d.Awaited), Due: strings.Clone(d.Due),
		RoomTitle: title, Context: strings.Clone(graphcore.Shorten(context, maxContext)), Options: cloneAll(d.Options),
		Assistant: d.Assistant, Path: graphcore.DecisionPath(string(room), d.ID),
	}
	made := line{
		place: place{d.Date, room, decision.ID}, language: language, decision: decision, key: d.Key, merged: cloneAll(d.Merged),
		words:   newIndex(language, slices.Concat([]string{d.Name, d.Context}, d.Questions, d.Options)...),
		subject: newIndex(language, slices.Concat([]string{d.Name}, d.Questions)...),
	}
	for _, name := range slices.Concat(d.Deciders, []string{d.ProposedBy}) {
		made.people = append(made.people, nameWords(name))
	}
	refer := func(relation api.Relation, other graphcore.Elsewhere) {
		made.references = append(made.references, api.Reference{
			Item: decision.ID, Relation: relation, Room: docid.ID(strings.Clone(other.Room)), ID: strings.Clone(other.ID),
			Path: graphcore.DecisionPath(other.Room, other.ID),
		})
	}
	if d.SupersededElsewhere != nil {
		refer(api.SupersededBy, *d.SupersededElsewhere)
	}
	for _, cited := range d.Citations {
		if cited.Supersedes {
			refer(api.Supersedes, cited.Elsewhere)
		} else {
			refer(api.Cites, cited.Elsewhere)
		}
	}
	return made
}

func cloneAll(texts []string) []string {
	clones := make([]string, len(texts))
	for i, text := range texts {
		clones[i] = strings.Clone(text)
	}
	return clones
}

// find returns the decision with an id, or the one that it was merged into, or nil.
func (d *digest) find(id string) *line {
	for i := range d.decisions {
		if d.decisions[i].isKnownAs(id) {
			return &d.decisions[i]
		}
	}
	return nil
}

func (l *line) isKnownAs(id string) bool { return l.id == id || slices.Contains(l.merged, id) }
