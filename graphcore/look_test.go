package graphcore_test

import (
	"slices"
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func reworded(nodeType gc.NodeType, name string, at gc.Citation) gc.ProposedNode {
	return gc.ProposedNode{Type: nodeType, Name: name, Message: at.Message, Quote: at.Quote, Reworded: true}
}

func lookOf(nodes ...gc.ProposedNode) gc.Look { return gc.Look{Proposal: gc.Proposal{Nodes: nodes}} }

func kept(v *gc.View) []string {
	return names(slices.DeleteFunc(v.Nodes(), func(n *gc.ViewNode) bool { return n.Aside }))
}

func TestALookRewordsUnderTheSameIDAndSetsAsideWhatItDoesNotState(t *testing.T) {
	r := roomtest.New("", "en")
	lunch := r.State("ben", gc.Claim, "lunch is here")
	id := r.State("ana", gc.Decision, "ok let's keep them there", roomtest.Against(lunch))
	r.Look(gc.KindBuiltinLook, lookOf(reworded(gc.Decision, "Keep sessions in Postgres", r.Cite(2))))
	n := r.Node(id)
	equal(t, []any{n.Name, n.Reworded, n.Sources[0].Quote}, []any{"Keep sessions in Postgres", true, "ok let's keep them there"})
	equal(t, []any{r.Node(lunch).Aside, r.Edges()[0].Aside, r.Edges()[0].Stands, len(r.Inbox("ben"))}, []any{true, true, false, 0})
}

func TestTheBestKindOfLookCountsAndThenTheLast(t *testing.T) {
	r := roomtest.New("", "en")
	r.Say("ana", "let's ship")
	for _, step := range []struct {
		kind       gc.ReadingKind
		name, want string
	}{
		{gc.KindBuiltinLook, "one", "one"}, {gc.KindBuiltinLook, "two", "two"},
		{gc.KindModelLook, "three", "three"}, {gc.KindBuiltinLook, "four", "three"},
	} {
		r.Look(step.kind, lookOf(reworded(gc.Decision, step.name, r.Cite(1))))
		equal(t, kept(r.View), []string{step.want})
	}
	r.Say("ben", "when?")
	from, to := r.Unlooked(gc.KindBuiltinLook)
	equal(t, []any{from, to, r.PendingCount(gc.KindModel), r.Messages()[0].State}, []any{1, 2, 1, gc.StateRead})
}

func TestNoLookRewordsOrHidesWhatAPersonReviewed(t *testing.T) {
	r := roomtest.New("", "en")
	decision, claim, wrong := r.State("ana", gc.Decision, "keep them there"), r.State("ben", gc.Claim, "it is slow"), r.State("ben", gc.Decision, "drop it")
	r.Look(gc.KindModelLook, lookOf(reworded(gc.Decision, "Keep them in Postgres", r.Cite(1)), reworded(gc.Decision, "Drop Redis", r.Cite(3))))
	offline := r.Draft("carla", gc.Review{Action: gc.ActionConfirm, Item: decision})
	r.Review("carla", gc.Review{Action: gc.ActionObject, Item: claim, Reason: "it is not"})
	r.Review("carla", gc.Review{Action: gc.ActionReject, Item: wrong})
	r.Look(gc.KindModelLook, lookOf(reworded(gc.Decision, "Keep them in Redis", r.Cite(1)), reworded(gc.Decision, "Drop the cache", r.Cite(3))))
	r.Post(offline)
	equal(t, kept(r.View), []string{"Keep them in Postgres", "it is slow", "Drop Redis"})
	r.Look(gc.KindModelLook, gc.Look{})
	equal(t, kept(r.View), []string{"Keep them in Postgres", "it is slow", "Drop Redis"})
	equal(t, []any{r.Node(wrong).Status, len(r.Node(claim).Objections)}, []any{gc.StatusRejected, 1})
}

func TestAnObjectionEndsOnlyByWordsThatWereSaid(t *testing.T) {
	for name, c := range map[string]struct {
		turn              int
		quote             string
		confirmed         bool
		stands, withdrawn bool
	}{
		"its author's":               {4, "I take it back", false, false, true},
		"another's":                  {3, "it was fixed", false, false, false},
		"invented":                   {4, "you are right", false, true, false},
		"another's, once confirmed":  {3, "it was fixed", true, true, false},
		"its author's, if confirmed": {4, "I take it back", true, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := roomtest.New("", "en")
			r.State("ben", gc.Claim, "it leaks", roomtest.Against(r.State("ana", gc.Decision, "ship it")))
			r.Say("ana", "it was fixed")
			r.Say("ben", "I take it back")
			if c.confirmed {
				r.Review("ben", gc.Review{Action: gc.ActionConfirm, Item: r.Edges()[0].ID})
			}
			look := gc.Look{Proposal: r.FirstFindings(0, 4)}
			look.Edges[0].Ending = gc.Ending{Ended: true, EndedBy: &gc.Citation{Message: r.Cite(c.turn).Message, Quote: c.quote}}
			r.Look(gc.KindModelLook, look)
			equal(t, []bool{*r.Export().Edges[0].Stands, r.Edges()[0].Withdrawn}, []bool{c.stands, c.withdrawn})
		})
	}
}

func TestOptionsAloneDoNotCloseAQuestion(t *testing.T) {
	r := roomtest.New("", "en")
	where, when := r.State("ana", gc.Question, "where?"), r.State("ana", gc.Question, "when is it due?")
	r.State("ben", gc.Claim, "Lisbon", roomtest.Answering(where))
	r.State("ben", gc.Evidence, "on 3 May", roomtest.Answering(when))
	equal(t, []bool{r.Node(where).Open, r.Node(when).Open}, []bool{true, false})
	look := gc.Look{Proposal: r.FirstFindings(0, 4)}
	look.Nodes[1].Ended = true
	r.Look(gc.KindBuiltinLook, look)
	equal(t, []bool{r.Node(where).Open, r.Node(when).Open}, []bool{true, false})
	r.State("ana", gc.Decision, "we go to Lisbon", roomtest.Resolving(where))
	equal(t, r.Node(where).Open, false)
}

func TestActionsTopicsAndSuggestionsNeedTheirQuotes(t *testing.T) {
	r := roomtest.New("", "en")
	r.Say("ana", "first the mailer")
	r.Say("ben", "I'll migrate it by Friday")
	r.Say("ana", "next, the logo")
	invented := []gc.Citation{{Message: r.Cite(1).Message, Quote: "pay me"}}
	look := gc.Look{
		Actions: []gc.ActionItem{
			{Text: "Migrate the mailer", OwnerMember: "ben", Due: "by Friday", Sources: []gc.Citation{r.Cite(2)}}, {Text: "Pay", Sources: invented},
		},
		Topics: []gc.TopicStart{{Title: "Logo", Message: r.Cite(3).Message}, {Title: "Mailer", Message: r.Cite(1).Message}},
		Suggestions: []gc.Suggestion{
			{Kind: gc.SuggestQuestion, Text: "weak", Confidence: 0.2, Sources: []gc.Citation{r.Cite(1)}},
			{Kind: gc.SuggestDecision, Text: "strong", Confidence: 0.4, Sources: []gc.Citation{r.Cite(3)}},
			{Kind: gc.SuggestDecision, Text: "invented", Confidence: 0.9, Sources: invented},
		},
	}
	r.Look(gc.KindModelLook, look)
	export := r.Export()
	equal(t, export.Topics, []gc.Topic{{Title: "Mailer", From: 1, To: 2}, {Title: "Logo", From: 3, To: 3}})
	equal(t, []any{len(export.Suggestions), export.Suggestions[0].Text}, []any{2, "Strong"})
	equal(t, []any{len(export.Actions), export.Actions[0].Owner, export.Actions[0].Done}, []any{1, "ben", false})

	r.Review("ben", gc.Review{Action: gc.ActionComplete, Item: export.Actions[0].ID})
	look.Actions[0].Text, look.Actions[0].Sources = "Move the mailer", []gc.Citation{r.Cite(1), r.Cite(2)}
	r.Look(gc.KindModelLook, look)
	equal(t, []any{len(r.Actions()), r.Actions()[0].Text, r.Actions()[0].Done}, []any{1, "Migrate the mailer", true})
}

func TestAskingForALookHoldsUntilOneComes(t *testing.T) {
	r := roomtest.New("", "en")
	r.Say("ana", "hello")
	r.Review("ana", gc.Review{Action: gc.ActionLook})
	equal(t, r.LookAsked(), true)
	r.Look(gc.KindBuiltinLook, gc.Look{})
	r.Say("ana", "more")
	equal(t, r.LookAsked(), false)
}
