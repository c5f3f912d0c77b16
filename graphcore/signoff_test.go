package graphcore_test

import (
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

// asked is a room in which Ana and Ben have been asked to sign off one decision.
type asked struct {
	*roomtest.Room
	ana, ben, decision string
}

func ask() asked {
	r := roomtest.New("", "en")
	a := asked{r, r.Join("Ana"), r.Join("Ben"), r.State("carla", gc.Decision, "ship on Friday")}
	r.Review("carla", gc.Review{Action: gc.ActionRequest, Item: a.decision, Members: []string{a.ana, a.ben}, Due: "1999-01-01"})
	return a
}

func (a asked) answer(member string, position gc.Position) gc.Entry {
	return a.Draft(member, gc.Review{Action: gc.ActionAnswer, Item: a.decision, Type: string(position), Reason: "because"})
}

func TestADecisionIsAcceptedWhenAllHaveAnsweredOneAgreesAndNoneBlocks(t *testing.T) {
	for answers, want := range map[[2]gc.Position]gc.Status{
		{"agree", ""}: gc.StatusProposed, {"agree", "commit"}: gc.StatusAccepted, {"abstain", "agree"}: gc.StatusAccepted,
		{"commit", "abstain"}: gc.StatusProposed, {"agree", "block"}: gc.StatusProposed,
	} {
		a := ask()
		a.Post(gc.Review{Author: "script", Clock: a.Tick(), Action: gc.ActionAccept, Item: a.decision, Name: "ship on Friday"}.Entry())
		for i, member := range []string{a.ana, a.ben} {
			if answers[i] != "" {
				a.Post(a.answer(member, answers[i]))
			}
		}
		equal(t, a.Node(a.decision).Status, want)
	}
}

func TestALateBlockReturnsADecisionToProposedAndOnlyItsAuthorLiftsIt(t *testing.T) {
	a := ask()
	a.Post(a.answer(a.ana, gc.PositionAgree))
	a.Post(a.answer(a.ben, gc.PositionAgree))
	block := a.Post(a.answer(a.ben, gc.PositionBlock))
	a.Post(gc.Review{Author: a.ana, Clock: a.Tick(), Action: gc.ActionUndo, Review: block}.Entry())
	equal(t, a.Node(a.decision).Status, gc.StatusProposed)
	lifted := a.Review(a.ben, gc.Review{Action: gc.ActionUndo, Review: block})
	a.Post(gc.Review{Author: a.ana, Clock: a.Tick(), Action: gc.ActionUndo, Review: lifted}.Entry())
	equal(t, a.Node(a.decision).Status, gc.StatusAccepted)
}

func TestABlockOutlivesARemovalARewordingAndAMerge(t *testing.T) {
	a := ask()
	a.Post(a.answer(a.ana, gc.PositionAgree))
	a.Post(a.answer(a.ben, gc.PositionBlock))
	a.Review(a.ana, gc.Review{Action: gc.ActionRemove, Item: a.decision, Member: a.ben})
	n := a.Node(a.decision)
	equal(t, []any{n.Status, n.SignOff.Removals, n.Objections[0].Block}, []any{gc.StatusAccepted, []gc.Removal{{Author: a.ana, Member: a.ben}}, true})
	a.Review(a.ana, gc.Review{Action: gc.ActionRename, Item: a.decision, Name: "ship on Monday"})
	a.Review(a.ana, gc.Review{Action: gc.ActionMerge, Item: a.decision, Into: a.State("carla", gc.Decision, "ship soon")})
	n = a.Node(a.decision)
	equal(t, []any{n.Status, n.SignOff.Awaited, len(n.Objections)}, []any{gc.StatusProposed, []string{a.ana}, 1})
}

func TestConcurrentRequestsUniteTheirDeciders(t *testing.T) {
	r := roomtest.New("", "en")
	ana, ben, id := r.Join("Ana"), r.Join("Ben"), r.State("carla", gc.Decision, "ship it")
	offline := r.Draft(ana, gc.Review{Action: gc.ActionRequest, Item: id, Members: []string{ana}})
	r.Review(ben, gc.Review{Action: gc.ActionRequest, Item: id, Members: []string{ben}})
	r.Post(offline)
	equal(t, r.Node(id).SignOff.Awaited, []string{ana, ben})
}
