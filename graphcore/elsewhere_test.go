package graphcore_test

import (
	"errors"
	"strings"
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func cite(item, by string, kind gc.CiteKind) gc.Review {
	return gc.Review{Action: gc.ActionCite, Item: item, Room: roomtest.OtherRoom, By: by, Type: string(kind)}
}

func supersedeElsewhere(item, by string) gc.Review {
	return gc.Review{Action: gc.ActionSupersede, Item: item, Room: roomtest.OtherRoom, By: by}
}

func TestOnlyASupersedeChangesAStatusAcrossRooms(t *testing.T) {
	r := roomtest.New("", "en")
	friday, monday := r.State("ana", gc.Decision, "Friday"), r.State("ben", gc.Decision, "Monday")
	r.Review("ana", gc.Review{Action: gc.ActionAccept, Item: friday})
	state := func() []any {
		n := r.Node(friday)
		return []any{n.Status, n.SupersededBy, n.SupersededElsewhere != nil, len(n.Citations)}
	}
	r.Review("ana", cite(friday, monday, gc.CiteCites))
	claim := r.Review("ben", cite(friday, monday, gc.CiteSupersedes))
	equal(t, r.Node(friday).Citations, []gc.CitedDecision{{Elsewhere: gc.Elsewhere{Room: roomtest.OtherRoom, ID: monday, Review: claim, Author: "ben"}, Supersedes: true}})
	// The other room's decision has the words, and so the id, of one in this room, which must not be taken for it.
	equal(t, r.Node(monday).Status, gc.StatusProposed)

	back := r.Review("ana", supersedeElsewhere(friday, monday))
	equal(t, state(), []any{gc.StatusSuperseded, "", true, 0})
	r.Review("ben", gc.Review{Action: gc.ActionUndo, Review: back})
	equal(t, state(), []any{gc.StatusAccepted, "", false, 1})

	r.Review("ana", supersedeElsewhere(friday, friday))
	r.Review("ana", gc.Review{Action: gc.ActionSupersede, Item: friday, By: monday})
	equal(t, state(), []any{gc.StatusSuperseded, monday, false, 1})
	r.Review("ana", supersedeElsewhere(friday, "later"))
	equal(t, state(), []any{gc.StatusSuperseded, "", true, 1})
	r.Review("ana", cite(friday, "later", gc.CiteSupersedes))
	equal(t, state(), []any{gc.StatusAccepted, "", false, 2})

	r.Review("ana", supersedeElsewhere(friday, "last"))
	r.Review("ana", gc.Review{Action: gc.ActionMerge, Item: friday, Into: monday})
	equal(t, state(), []any{gc.StatusProposed, "", false, 2})
}

func TestAReviewHoldsOnlyTheIDsOfAnotherRoom(t *testing.T) {
	r := roomtest.New("", "en")
	decision, claim := r.State("ana", gc.Decision, "We ship"), r.State("ana", gc.Claim, "It is ready")
	named := cite(decision, "other", gc.CiteCites)
	named.Name = "The other room's secret"
	equal(t, strings.Contains(r.Draft("ana", named).Text, "secret"), false)

	explained, nowhere, confirmed := named, named, named
	explained.Reason, nowhere.Room, confirmed.Action = "It said to wait", "../../api/rooms/aaaaaaaaaa", gc.ActionConfirm
	for code, reviews := range map[gc.RefusalCode][]gc.Review{
		gc.RefusedIncomplete: {
			nowhere, confirmed, cite(decision, "", gc.CiteCites), cite(decision, "other", "likes"), supersedeElsewhere(decision, "We wait a week"),
			{Action: gc.ActionCite, Item: decision, By: "other", Type: "cites"},
		},
		gc.RefusedWrongType: {explained, cite(claim, "other", gc.CiteCites), supersedeElsewhere(claim, "other")},
	} {
		for _, review := range reviews {
			_, err := r.NewReview("ana", 0, review)
			if refusal, ok := errors.AsType[*gc.Refusal](err); !ok || refusal.Code != code {
				t.Errorf("%+v gives %v, want %s", review, err, code)
			}
		}
	}
	equal(t, gc.DecisionPath("room", "a-b/(ñ)"), "/d/room/a-b%2F%28%C3%B1%29")
}

func TestAScriptsOwnRoomFieldLeavesASupersedeInItsRoom(t *testing.T) {
	for _, room := range []string{`"general"`, `7`, `{"floor":2}`} {
		r := roomtest.New("", "en")
		friday, monday := r.State("ana", gc.Decision, "Friday"), r.State("ben", gc.Decision, "Monday")
		entry := r.Draft("ana", gc.Review{Action: gc.ActionSupersede, Item: friday, By: monday})
		entry.Text = `{"room":` + room + "," + entry.Text[1:]
		r.Post(entry)
		equal(t, r.Node(friday).SupersededBy, monday)
	}
}

func TestAStubStillPointsIntoTheOtherRoom(t *testing.T) {
	r := roomtest.New("", "en")
	decision := r.State("ana", gc.Decision, "We ship")
	secret := r.Say("ben", "The password is hunter2000")
	r.Review("ben", gc.Review{Action: gc.ActionRename, Item: decision, Name: "We ship with hunter2000"})
	r.Review("ana", cite(decision, "earlier", gc.CiteCites))
	r.Review("ana", supersedeElsewhere(decision, "later"))

	redacted := gc.NewView()
	for _, entry := range gc.Redact(r.Entries, []string{secret}) {
		equal(t, strings.Contains(entry.Text, "hunter2000"), false)
		redacted.Add(entry)
	}
	n := redacted.Node(decision)
	equal(t, []any{n.Name, n.SupersededElsewhere, n.Citations}, []any{"We ship", r.Node(decision).SupersededElsewhere, r.Node(decision).Citations})
}
