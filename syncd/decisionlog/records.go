package decisionlog

import (
	"context"
	"errors"
	"slices"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore/record"
)

// ErrNoDecision does not say whether a decision exists that the caller may not see.
var ErrNoDecision = errors.New("there is no such decision, or its room is not in the team's log: ask the room's owner for its link")

// maxReferences is the most references from other rooms that one answer gives, newest first.
const maxReferences = 200

// Record returns one decision as its room has it now, with its references to and from other rooms.
func (l *Log) Record(ctx context.Context, scope Scope, id docid.ID, decision string) (api.DecisionRecord, error) {
	// A room that the caller may not see is not even read.
	if now, err := l.check(ctx, id); err != nil {
		return api.DecisionRecord{}, err
	} else if !now.exists || !scope.has(id, now.listed) {
		return api.DecisionRecord{}, ErrNoDecision
	}
	var shown api.DecisionRecord
	var own *line
	err := l.request(ctx, id, true, func(r *room, read Room) error {
		if own = l.update(r, read).find(decision); own == nil || !scope.has(id, read.Listed) {
			return ErrNoDecision
		}
		shown.Decision, shown.Markdown = found{own, read.Listed}.asDecision(), invite.WithoutSecrets(record.SharedRecord(read.View, own.id))
		return nil
	})
	if isGone(err) {
		err = ErrNoDecision
	}
	if err != nil {
		return api.DecisionRecord{}, err
	}

	shown.Links = append([]api.Reference{}, own.references...)
	if !scope.All && !scope.Listed {
		return shown, nil
	}
	if err := l.name(ctx, scope, shown.Links); err != nil {
		return api.DecisionRecord{}, err
	}
	incoming, err := l.ReferencesTo(ctx, scope, id)
	for _, reference := range incoming {
		agreed := slices.ContainsFunc(shown.Links, func(known api.Reference) bool {
			return known.Relation == api.SupersededBy && known.Path == reference.Path
		})
		if !agreed && own.isKnownAs(reference.Item) {
			shown.Links = append(shown.Links, reference)
		}
	}
	return shown, err
}

// name adds to each reference what the scope may see of its other side.
func (l *Log) name(ctx context.Context, scope Scope, references []api.Reference) error {
	lines, _, err := l.choose(ctx, scope, func() (lines []found) {
		for _, reference := range references {
			if r := l.rooms[reference.Room]; r != nil && r.digest != nil && scope.has(r.id, r.listed) {
				if other := r.digest.find(reference.ID); other != nil {
					lines = append(lines, found{other, r.listed})
				}
			}
		}
		return lines
	})
	for _, other := range lines {
		for i, reference := range references {
			if reference.Room == other.room && other.isKnownAs(reference.ID) {
				references[i] = other.reference(reference.Item, reference.Relation)
			}
		}
	}
	return err
}

// reference points from an item of another room to this decision.
func (l *line) reference(item string, relation api.Relation) api.Reference {
	d := l.decision
	return api.Reference{Item: item, Relation: relation, Room: d.Room, ID: d.ID, Path: d.Path, Name: d.Name, RoomTitle: d.RoomTitle, Status: d.Status}
}

var inverse = map[api.Relation]api.Relation{api.Cites: api.CitedBy, api.Supersedes: api.SuccessorClaimed}

// ReferencesTo returns what the rooms in a scope say of one room's decisions. It tells
// nothing of that room itself, not even whether its editors have agreed to a claim.
func (l *Log) ReferencesTo(ctx context.Context, scope Scope, id docid.ID) ([]api.Reference, error) {
	pointsHere := func(r api.Reference) bool { return r.Room == id && inverse[r.Relation] != "" }
	lines, _, err := l.choose(ctx, scope, func() (lines []found) {
		l.each(scope, decisionsOf, func(f found) {
			if slices.ContainsFunc(f.references, pointsHere) {
				lines = append(lines, f)
			}
		})
		slices.SortFunc(lines, func(a, b found) int { return a.compare(b.place) })
		return lines[:min(len(lines), maxReferences)]
	})
	references := []api.Reference{}
	for _, other := range lines {
		for _, r := range other.references {
			if pointsHere(r) {
				references = append(references, other.reference(r.ID, inverse[r.Relation]))
			}
		}
	}
	return references, err
}
