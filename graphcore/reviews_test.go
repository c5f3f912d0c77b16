package graphcore_test

import (
	"errors"
	"strings"
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func TestTheLastReviewWinsAndNoReadingOverridesIt(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Claim, "ship it")
	r.State("ben", gc.Claim, "it works", roomtest.For(id))
	earlier := r.Draft("ana", gc.Review{Action: gc.ActionConfirm, Item: id})
	rejection := r.Review("ben", gc.Review{Action: gc.ActionReject, Item: id})
	r.Add(earlier)
	r.Read(gc.KindModel, r.Say("carla", "ship it"), gc.Claim, "ship it")
	equal(t, []any{r.Node(id).Status, len(r.Edges())}, []any{gc.StatusRejected, 0})
	equal(t, strings.Contains(string(r.Export().JSON()), id), false)

	undo := r.Review("ana", gc.Review{Action: gc.ActionUndo, Review: rejection})
	equal(t, []any{r.Node(id).Status, len(r.Edges())}, []any{gc.StatusConfirmed, 1})
	r.Post(gc.Review{Author: "ben", Clock: 1, Action: gc.ActionUndo, Review: undo}.Entry())
	equal(t, r.Node(id).Status, gc.StatusRejected)
}

func TestRenameAndRetypeKeepTheID(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Claim, "ship it")
	link := gc.EdgeID(gc.Supports, r.State("ben", gc.Claim, "it is Friday", roomtest.For(id)), id)
	r.Review("ana", gc.Review{Action: gc.ActionRename, Item: id, Name: "Ship 2.0"})
	r.Review("ana", gc.Review{Action: gc.ActionRetype, Item: id, Type: "Decision"})
	r.Review("ana", gc.Review{Action: gc.ActionRetype, Item: link, Type: "CONTRADICTS"})
	equal(t, []any{r.Node(id).Name, r.Node(id).Type, r.Edge(link).Type}, []any{"Ship 2.0", gc.Decision, gc.Contradicts})
}

func TestMergingJoinsSourcesAndEdgesAndIgnoresACycle(t *testing.T) {
	r := roomtest.New("", "en")
	target := r.State("ana", gc.Claim, "target")
	a := r.State("ana", gc.Claim, "too slow", roomtest.Against(target))
	b := r.State("ben", gc.Claim, "not fast", roomtest.Against(target), roomtest.For(a))
	there := r.Draft("ana", gc.Review{Action: gc.ActionMerge, Item: a, Into: b})
	back := r.Draft("ben", gc.Review{Action: gc.ActionMerge, Item: b, Into: a})
	r.Add(back, there)
	equal(t, names(r.Nodes()), []string{"target", "not fast"})
	equal(t, []any{r.Node(a).ID, len(r.Node(b).Sources), len(r.Edges()), len(r.Edges()[0].Sources)}, []any{b, 2, 1, 2})

	r.Review("ana", gc.Review{Action: gc.ActionUndo, Review: there.ID()})
	equal(t, names(r.Nodes()), []string{"target", "too slow"})
}

func TestAnAddedItemHasItsReviewForASource(t *testing.T) {
	r := roomtest.New("", "en")
	said := r.State("ana", gc.Claim, "it scales")
	addition := r.Review("ben", gc.Review{Action: gc.ActionAdd, Node: &gc.Node{Type: gc.Evidence, Name: " It fell  over"}})
	id := gc.NodeID(gc.Evidence, "it fell over")
	r.Review("ben", gc.Review{Action: gc.ActionLink, Edge: &gc.Edge{Type: gc.Contradicts, From: id, To: said}})
	n := r.Node(id)
	equal(t, []any{n.Name, n.Status, n.ProposedBy, n.Sources[0].Review}, []any{"It fell over", gc.StatusConfirmed, "ben", addition})
	equal(t, r.Inbox("ana")[0].Theirs.Quote, "It fell over")

	r.Review("ben", gc.Review{Action: gc.ActionUndo, Review: addition})
	equal(t, []int{len(r.Nodes()), len(r.Edges())}, []int{2, 0})
}

func TestAddingANameThatWasGivenUpMakesANewNode(t *testing.T) {
	r := roomtest.New("", "en")
	r.Review("ana", gc.Review{Action: gc.ActionRename, Item: r.State("ana", gc.Claim, "old"), Name: "new"})
	for _, name := range []string{"old", "new", "old"} {
		r.Review("ben", gc.Review{Action: gc.ActionAdd, Node: &gc.Node{Type: gc.Claim, Name: name}})
	}
	equal(t, names(r.Nodes()), []string{"new", "old"})
}

func TestAnAcceptanceHoldsForItsWordingOnly(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Decision, "Ship on Friday")
	equal(t, r.Node(id).Status, gc.StatusProposed)
	r.Review("ben", gc.Review{Action: gc.ActionAccept, Item: id})
	r.Review("ana", gc.Review{Action: gc.ActionRename, Item: id, Name: "Ship on Friday."})
	equal(t, r.Node(id).Status, gc.StatusAccepted)
	r.Review("ana", gc.Review{Action: gc.ActionRename, Item: id, Name: "Ship on Monday"})
	n := r.Node(id)
	equal(t, []any{n.Status, n.Acceptances[0].Name, n.Acceptances[0].Outdated}, []any{gc.StatusProposed, "Ship on Friday", true})
}

func TestUndoingARenameThatWasAcceptedBringsBackTheOldName(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Decision, "Ship on Friday")
	rename := r.Review("ana", gc.Review{Action: gc.ActionRename, Item: id, Name: "Ship on Monday"})
	r.Review("ben", gc.Review{Action: gc.ActionAccept, Item: id})
	r.Review("ana", gc.Review{Action: gc.ActionUndo, Review: rename})
	n := r.Node(id)
	listed, _ := r.FindReview(rename)
	equal(t, []any{n.Name, n.Status, n.Acceptances[0].Outdated, listed.Was}, []any{"Ship on Friday", gc.StatusProposed, true, "Ship on Friday"})
}

func TestLinkingWithAnEdgesFormerTypeAddsAnEdge(t *testing.T) {
	r := roomtest.New("", "en")
	tabs := r.State("ana", gc.Claim, "tabs")
	spaces := r.State("ben", gc.Claim, "spaces", roomtest.For(tabs))
	r.Review("ana", gc.Review{Action: gc.ActionRetype, Item: r.Edges()[0].ID, Type: string(gc.Elaborates)})
	r.Review("ana", gc.Review{Action: gc.ActionLink, Edge: &gc.Edge{Type: gc.Supports, From: spaces, To: tabs}})
	equal(t, []gc.EdgeType{r.Edges()[0].Type, r.Edges()[1].Type}, []gc.EdgeType{gc.Elaborates, gc.Supports})
}

func TestAMergeLeavesTheKeptWordsWithTheirAuthor(t *testing.T) {
	r := roomtest.New("", "en")
	earlier, kept := r.State("ana", gc.Claim, "it is slow"), r.State("ben", gc.Claim, "it takes nine hours")
	r.Review("carla", gc.Review{Action: gc.ActionMerge, Item: earlier, Into: kept})
	n := r.Node(kept)
	equal(t, []any{n.ProposedBy, n.Origin().Quote, n.Sources[0].Merged}, []any{"ben", "it takes nine hours", true})
}

func TestAReviewAfterClosingIsListedAndOutdatesTheSynthesis(t *testing.T) {
	for _, revision := range []int{0, 1} {
		r := roomtest.New("", "en")
		id := r.State("ana", gc.Decision, "Ship on Friday")
		r.Review("ana", gc.Review{Action: gc.ActionClose})
		r.Post(r.NewSummary("test", r.Tick(), "We ship on Friday.", revision).Entry())
		r.Review("ben", gc.Review{Action: gc.ActionDismiss, Notice: "any"})
		equal(t, []any{r.Summary(), len(r.LateReviews())}, []any{"We ship on Friday.", 0})
		r.Review("ben", gc.Review{Action: gc.ActionReject, Item: id})
		equal(t, []any{r.Summary(), r.Summarized(), r.LateReviews()[0].Name}, []any{"", true, "Ship on Friday"})
	}
}

func TestEachObjectorIsReportedToTheProposerAndToWhoeverTheyAnswered(t *testing.T) {
	r := roomtest.New("", "en")
	claim := r.State("ana", gc.Claim, "ship it")
	r.State("carla", gc.Claim, "I disagree", roomtest.Against(claim))
	r.Review("ana", gc.Review{Action: gc.ActionDismiss, Notice: r.Inbox("ana")[0].ID})
	r.State("ben", gc.Claim, "ship it")
	r.State("dev", gc.Claim, "I disagree", roomtest.Against(claim))
	told := func(member string) (lines []any) {
		for _, notice := range r.Inbox(member) {
			lines = append(lines, notice.Yours.Author, notice.Theirs.Author, notice.Dismissed)
		}
		return lines
	}
	equal(t, told("ana"), []any{"ana", "carla", true, "ana", "dev", false})
	equal(t, told("ben"), []any{"ben", "dev", false})
	r.Review("ana", gc.Review{Action: gc.ActionDismiss, Notice: r.Inbox("ana")[1].ID})
	equal(t, []bool{r.Inbox("ana")[1].Dismissed, r.Inbox("ben")[0].Dismissed}, []bool{true, false})
}

func TestAnObjectionThatTheAccepterHadNotSeenIsLateWhateverItsTime(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Decision, "Ship on Friday")
	r.Say("ben", "back soon")
	offline := r.Draft("ben", gc.Review{Action: gc.ActionObject, Item: id, Reason: "nobody is on call"})
	r.Review("carla", gc.Review{Action: gc.ActionObject, Item: id, Reason: "too soon"})
	r.Review("ana", gc.Review{Action: gc.ActionAccept, Item: id})
	r.Add(offline)
	n := r.Node(id)
	equal(t, []any{n.Status, n.Objections[0].Late, n.Objections[1].Late}, []any{gc.StatusAccepted, true, false})
}

func TestOnlyItsAuthorUndoesAnObjection(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Decision, "Ship on Friday")
	objection := r.Review("ben", gc.Review{Action: gc.ActionObject, Item: id, Reason: "too soon"})
	r.Post(gc.Review{Author: "ana", Clock: r.Tick(), Action: gc.ActionUndo, Review: objection}.Entry())
	equal(t, len(r.Node(id).Objections), 1)
	r.Review("ben", gc.Review{Action: gc.ActionUndo, Review: objection})
	equal(t, len(r.Node(id).Objections), 0)
}

func TestGoingBackToASupersededDecisionRestoresIt(t *testing.T) {
	r := roomtest.New("", "en")
	friday, monday := r.State("ana", gc.Decision, "Friday"), r.State("ben", gc.Decision, "Monday")
	r.Review("ana", gc.Review{Action: gc.ActionSupersede, Item: friday, By: monday})
	equal(t, []any{r.Node(friday).Status, r.Node(friday).SupersededBy}, []any{gc.StatusSuperseded, monday})
	r.Review("ana", gc.Review{Action: gc.ActionSupersede, Item: monday, By: friday})
	equal(t, []gc.Status{r.Node(friday).Status, r.Node(monday).Status}, []gc.Status{gc.StatusProposed, gc.StatusSuperseded})
}

func TestClosingFlagsWhatItHadNotSeenAndReopeningOutdatesTheSynthesis(t *testing.T) {
	r := roomtest.New("", "en")
	offline := gc.Message{Author: "ben", Clock: r.Tick(), Text: "wait"}.Entry()
	r.Say("ana", "done")
	r.Review("ana", gc.Review{Action: gc.ActionClose})
	r.Post(gc.Reading{Kind: gc.KindSummary, Clock: r.Tick(), Summary: "All done."}.Entry())
	r.Add(offline)
	state := func() []any { return []any{r.Closed(), r.Summary(), r.Messages()[0].Late, r.Messages()[1].Late} }
	equal(t, state(), []any{true, "All done.", true, false})
	r.Review("ben", gc.Review{Action: gc.ActionReopen})
	equal(t, state(), []any{false, "", false, false})
	r.Review("ben", gc.Review{Action: gc.ActionClose})
	equal(t, state(), []any{true, "", false, false})
}

func TestAReviewThatCouldHaveNoEffectIsRefused(t *testing.T) {
	r := roomtest.New("", "en")
	id := r.State("ana", gc.Claim, "ship it")
	decision, question := r.State("ana", gc.Decision, "we ship"), r.State("ana", gc.Question, "when?")
	objection := r.Review("ben", gc.Review{Action: gc.ActionObject, Item: id, Reason: "too soon"})
	acceptance := r.Review("ben", gc.Review{Action: gc.ActionAccept, Item: decision})
	takenBack := r.Review("ben", gc.Review{Action: gc.ActionUndo, Review: acceptance})
	for code, reviews := range map[gc.RefusalCode][]gc.Review{
		gc.RefusedIncomplete: {
			{Action: "dance"}, {Action: gc.ActionConfirm}, {Action: gc.ActionRename, Item: id, Name: " "}, {Action: gc.ActionAdd},
			{Action: gc.ActionRetype, Item: id, Type: "Person"}, {Action: gc.ActionObject, Item: id, Reason: "  "},
		},
		gc.RefusedGone: {
			{Action: gc.ActionConfirm, Item: "gone"}, {Action: gc.ActionUndo, Review: "gone"},
			{Action: gc.ActionLink, Edge: &gc.Edge{Type: gc.Supports, From: id, To: "gone"}},
		},
		gc.RefusedWrongType: {
			{Action: gc.ActionRetype, Item: id, Type: "SUPPORTS"}, {Action: gc.ActionAccept, Item: id}, {Action: gc.ActionComplete, Item: id},
			{Action: gc.ActionSupersede, Item: id, By: "gone"}, {Action: gc.ActionLink, Edge: &gc.Edge{Type: gc.Resolves, From: id, To: question}},
		},
		gc.RefusedSameItem: {{Action: gc.ActionMerge, Item: id, Into: id}},
		gc.RefusedTooLong:  {{Action: gc.ActionObject, Item: id, Reason: strings.Repeat("x", gc.MaxReasonLength+1)}},
		gc.RefusedNotYours: {
			{Action: gc.ActionUndo, Review: objection}, {Action: gc.ActionUndo, Review: acceptance}, {Action: gc.ActionUndo, Review: takenBack},
		},
	} {
		for _, review := range reviews {
			_, err := r.NewReview("ana", 0, review)
			if refusal, ok := errors.AsType[*gc.Refusal](err); !ok || refusal.Code != code {
				t.Errorf("%+v gives %v, want %s", review, err, code)
			}
		}
	}
}
