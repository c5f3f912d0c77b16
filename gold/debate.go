// Package gold holds labelled debates and scores an extracted graph against them.
package gold

import (
	_ "embed" // for Demo
	"errors"
	"fmt"
	"slices"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Demo is the file of an English debate that shows every part of the record.
//
//go:embed debates/dev/on-call.json
var Demo []byte

// schemaVersion is the newest version of the three formats.
const schemaVersion = 1

// Debate is one labelled conversation. Graph gold has Entities and Relations.
// Link gold has Links, and says only which turn responds to which. Outcome gold
// has Outcomes, and says what the minutes of a real discussion should hold.
type Debate struct {
	SchemaVersion int                  `json:"schemaVersion"`
	ID            string               `json:"id"`
	Title         string               `json:"title"`
	Language      string               `json:"language"`
	Kind          string               `json:"kind"`          // the kind of discussion, such as "typed meeting" or "speech"
	MayTrain      bool                 `json:"mayTrain"`      // the licence of outcome gold allows training on it
	EntityTypes   []graphcore.NodeType `json:"entityTypes"`   // those that were labelled; all if empty
	RelationTypes []graphcore.EdgeType `json:"relationTypes"` // likewise
	Turns         []Turn               `json:"turns"`
	Entities      []Entity             `json:"entities"`
	Relations     []Relation           `json:"relations"`
	Links         []Link               `json:"links"`
	Outcomes      *Outcomes            `json:"outcomes"`
}

// Turn is one message. N is the number that the labels call it by.
type Turn struct {
	N       int    `json:"n"`
	Speaker string `json:"speaker"`
	Text    string `json:"text"`
}

// Entity is a node that the graph should have, under its name or any alias.
type Entity struct {
	ID        string             `json:"id"`
	Type      graphcore.NodeType `json:"type"`
	Name      string             `json:"name"`
	Aliases   []string           `json:"aliases"`
	FirstTurn int                `json:"firstTurn"`
}

// Relation is an edge that the graph should have, between two entity ids.
type Relation struct {
	Type graphcore.EdgeType `json:"type"`
	From string             `json:"from"`
	To   string             `json:"to"`
	Turn int                `json:"turn"`
}

// Link says that one turn responds to another.
type Link struct {
	Type graphcore.EdgeType `json:"type"`
	From int                `json:"from"`
	To   int                `json:"to"`
}

// Format is a way of labelling a debate.
type Format string

// These are the formats that Parse reads.
const (
	GraphGold   Format = "graph gold"
	LinkGold    Format = "link gold"
	OutcomeGold Format = "outcome gold"
)

// Format reports how the debate is labelled.
func (d Debate) Format() Format {
	switch {
	case d.Entities != nil:
		return GraphGold
	case d.Links != nil:
		return LinkGold
	}
	return OutcomeGold
}

// Entries returns the debate as the entries of a room, with a member for each speaker and a message for each turn.
func (d Debate) Entries() (entries []graphcore.Entry) {
	for i, t := range d.Turns {
		author := graphcore.EntryID(t.Speaker)
		entries = append(entries, graphcore.Member{Name: t.Speaker}.Entry(author), graphcore.Message{Author: author, Clock: int64(i + 1), Text: t.Text}.Entry())
	}
	return entries
}

func (d Debate) check() error {
	if d.SchemaVersion > schemaVersion {
		return fmt.Errorf("schemaVersion %d is newer than this release reads (%d): upgrade Synapse", d.SchemaVersion, schemaVersion)
	}
	if d.Entities == nil && d.Links == nil && d.Outcomes == nil {
		return errors.New(`no labels: a gold debate needs "outcomes", "entities" or "links"`)
	}
	ids := map[string]bool{}
	for _, e := range d.Entities {
		if ids[e.ID] {
			return fmt.Errorf("two entities have the id %q", e.ID)
		}
		if !slices.Contains(graphcore.NodeTypes, e.Type) {
			return fmt.Errorf("entity %q has the type %q: use one of %v", e.ID, e.Type, graphcore.NodeTypes)
		}
		ids[e.ID] = true
	}
	for _, r := range d.Relations {
		if !ids[r.From] || !ids[r.To] {
			return fmt.Errorf("the relation %s %s %s names an entity that is not listed", r.From, r.Type, r.To)
		}
		if !slices.Contains(graphcore.EdgeTypes, r.Type) {
			return fmt.Errorf("a relation has the type %q: use one of %v", r.Type, graphcore.EdgeTypes)
		}
	}
	turns := map[int]bool{}
	for _, t := range d.Turns {
		turns[t.N] = true
	}
	for _, l := range d.Links {
		if !turns[l.From] || !turns[l.To] {
			return fmt.Errorf("the link %d %s %d names a turn that is not listed", l.From, l.Type, l.To)
		}
	}
	if d.Outcomes != nil {
		return d.Outcomes.check(turns)
	}
	return nil
}
