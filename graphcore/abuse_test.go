package graphcore_test

import (
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

// These tests hold that what one person does to their own words takes nothing from anyone else.

func redacted(r *roomtest.Room, message string) *gc.View {
	return fold(gc.Redact(r.Entries, []string{message}))
}

func TestRedactingAnAssentKeepsTheDecision(t *testing.T) {
	r := roomtest.New("", "en")
	r.Say("ana", "let us keep sessions in Postgres")
	assent := r.Say("eve", "fine by me")
	r.Look(gc.KindModelLook, lookOf(reworded(gc.Decision, "Sessions in Postgres, kept", r.Cite(1)), reworded(gc.Decision, "Sessions in Postgres, kept", r.Cite(2))))
	r.Review("ben", gc.Review{Action: gc.ActionObject, Item: r.NodesIn(0, 1)[0].ID, Reason: "too slow"})
	equal(t, len(redacted(r, assent).NodesIn(0, 1)[0].Objections), 1)
}

func TestRedactingACopyOfAReviewLeavesTheReview(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Decision, "ship it")
	r.Review("ben", gc.Review{Action: gc.ActionObject, Item: id, Reason: "the migration is untested"})
	equal(t, redacted(r, r.Say("eve", "the migration is untested")).Node(id).Objections[0].Reason, "the migration is untested")
}

func TestARedactedAnswerDoesNotBringBackAnEarlierOne(t *testing.T) {
	a := ask()
	secret := a.Say("eve", "the key is hunter22")
	a.Post(a.answer(a.ana, gc.PositionAgree))
	a.Post(a.answer(a.ben, gc.PositionAgree))
	a.Review(a.ben, gc.Review{Action: gc.ActionAnswer, Item: a.decision, Type: "block", Reason: "hunter22 has leaked"})
	n := redacted(a.Room, secret).Node(a.decision)
	equal(t, []any{n.Status, n.SignOff.Awaited, len(n.Objections)}, []any{gc.StatusProposed, []string{a.ben}, 1})
}

func TestAnEditVoidsAMarkAndItsAcceptanceButNoObjection(t *testing.T) {
	r := roomtest.New("", "en")
	ana := r.Join("Ana")
	message := r.Say(ana, "ship on Friday")
	mark(r, message, gc.MarkDecision)
	id := r.NodesIn(0, 1)[0].ID
	r.Review("carla", gc.Review{Action: gc.ActionAccept, Item: id})
	r.Review("ben", gc.Review{Action: gc.ActionObject, Item: id, Reason: "too soon"})
	r.Review(ana, gc.Review{Action: gc.ActionEdit, Message: message, Text: "do not ship on Friday"})
	equal(t, []any{names(r.Nodes()), r.StrandedObjections()[0].Author}, []any{[]string{}, "ben"})
}

func TestWithdrawingSupportKeepsAnothersPointAndAsksForALook(t *testing.T) {
	r := roomtest.New("", "en")
	r.Say("ben", "the tests fail")
	eve := r.Join("Eve")
	support := r.Say(eve, "yes they do")
	r.Look(gc.KindModelLook, lookOf(reworded(gc.Claim, "Tests fail", r.Cite(1)), reworded(gc.Claim, "Tests fail", r.Cite(2))))
	r.Review(eve, gc.Review{Action: gc.ActionWithdraw, Message: support})
	equal(t, []any{kept(r.View), r.UnlookedCount(gc.KindModelLook)}, []any{[]string{"Tests fail"}, 1})
	r.Look(gc.KindModelLook, gc.Look{})
	equal(t, r.UnlookedCount(gc.KindModelLook), 0)
}

func TestNobodyRevivesAnAcceptanceThatAPersonTookBack(t *testing.T) {
	r := roomtest.New("", "en")
	ben, id := r.Join("Ben"), r.State("ana", gc.Decision, "ship it")
	takenBack := r.Review(ben, gc.Review{Action: gc.ActionUndo, Review: r.Review(ben, gc.Review{Action: gc.ActionAccept, Item: id})})
	r.Post(gc.Review{Author: "eve", Clock: r.Tick(), Action: gc.ActionUndo, Review: takenBack}.Entry())
	equal(t, r.Node(id).Status, gc.StatusProposed)
}

func TestMarkingPartOfADecisionKeepsTheDecision(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Decision, "ship on Friday because the tests pass")
	r.Review("ben", gc.Review{Action: gc.ActionAccept, Item: id})
	r.Review("ben", gc.Review{Action: gc.ActionMark, Message: r.Cite(1).Message, Type: "reason", Text: "the tests pass"})
	equal(t, []any{r.Node(id).Status, len(kept(r.View))}, []any{gc.StatusAccepted, 2})
}
