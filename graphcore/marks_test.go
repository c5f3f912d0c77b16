package graphcore_test

import (
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func mark(r *roomtest.Room, message string, kind gc.MarkKind) string {
	return r.Review("facilitator", gc.Review{Action: gc.ActionMark, Message: message, Type: string(kind)})
}

func edgeNames(v *gc.View) (lines []string) {
	for _, e := range v.Edges() {
		lines = append(lines, v.Node(e.From).Name+" "+string(e.Type)+" "+v.Node(e.To).Name)
	}
	return lines
}

func TestMarksAloneMakeAnArgumentInItsAuthorsWords(t *testing.T) {
	r := roomtest.New("", "en")
	mark(r, r.Say("ana", "where"), gc.MarkQuestion)
	mark(r, r.Say("ben", "Lisbon"), gc.MarkOption)
	mark(r, r.Say("ben", "cheap"), gc.MarkReason)
	mark(r, r.Say("carla", "far"), gc.MarkObjection)
	last := mark(r, r.Say("ana", "go"), gc.MarkDecision)
	r.Look(gc.KindModelLook, gc.Look{})
	equal(t, edgeNames(r.View), []string{"Lisbon ANSWERS where", "cheap SUPPORTS Lisbon", "far CONTRADICTS Lisbon", "go RESOLVES where"})
	equal(t, []any{r.NodesIn(3, 4)[0].ProposedBy, len(r.Inbox("ben"))}, []any{"carla", 1})
	r.Review("facilitator", gc.Review{Action: gc.ActionUndo, Review: last})
	equal(t, []any{kept(r.View), r.NodesIn(0, 1)[0].Open}, []any{[]string{"where", "Lisbon", "cheap", "far"}, true})
}

func TestAMarkCorrectsAnExtractorWhicheverComesFirst(t *testing.T) {
	r := roomtest.New("", "en")
	decision := r.State("ana", gc.Decision, "ship it")
	r.State("ben", gc.Claim, "it is untested", roomtest.For(decision))
	mark(r, r.Cite(2).Message, gc.MarkObjection)
	later := r.Say("ana", "then we wait a week")
	mark(r, later, gc.MarkDecision)
	r.Read(gc.KindBuiltin, later, gc.Claim, "we wait a week")
	equal(t, []any{names(r.Nodes()), edgeNames(r.View)}, []any{
		[]string{"ship it", "it is untested", "then we wait a week"}, []string{"it is untested CONTRADICTS ship it"},
	})
}

func TestAClaimThatIsMarkedAsATaskIsNoOption(t *testing.T) {
	r := roomtest.New("", "en")
	r.State("ben", gc.Claim, "write the migration", roomtest.Answering(r.State("ana", gc.Question, "where?")))
	mark(r, r.Cite(2).Message, gc.MarkAction)
	equal(t, []any{kept(r.View), r.Edges()[0].Aside, len(r.Actions())}, []any{[]string{"where?"}, true, 1})
}

func TestASuggestionGoesOnceSomeoneSaysYesOrNo(t *testing.T) {
	r := roomtest.New("", "en")
	yes, no := r.Say("ana", "let us wait"), r.Say("ben", "or not")
	r.Look(gc.KindBuiltinLook, gc.Look{Suggestions: []gc.Suggestion{
		{Kind: gc.SuggestDecision, Text: "wait", Sources: []gc.Citation{r.Cite(1)}}, {Kind: gc.SuggestObjection, Text: "not", Sources: []gc.Citation{r.Cite(2)}},
	}})
	mark(r, yes, gc.MarkDecision)
	equal(t, len(r.Suggestions()), 1)
	r.Review("ana", gc.Review{Action: gc.ActionDecline, Message: no, Type: string(gc.SuggestObjection)})
	equal(t, len(r.Suggestions()), 0)
}

func TestAnActionCommandGivesItsOwnerAndDate(t *testing.T) {
	r := roomtest.New("", "en")
	r.Post(gc.Member{Name: "Ben"}.Entry("ben"))
	r.Post(gc.Member{Name: "Ben Ruiz"}.Entry("ruiz"))
	for text, want := range map[string][3]string{
		"/action @ben 2027-03-05 book the room":    {"ben", "2027-03-05", "book the room"},
		"/action @Ben Ruiz friday call the hotel":  {"ruiz", "friday", "call the hotel"},
		"#ACTION ben to move the mailer by Jan 22": {"ben", "by Jan 22", "move the mailer"},
		"/action sort the list by name":            {"", "", "sort the list by name"},
	} {
		review, _ := r.ReadCommand(text)
		equal(t, [3]string{review.Member, review.Due, review.Name}, want)
	}
	message, _ := r.NewMessage("ana", 0, "ask @ben ruiz, not ana@ben.test", "")
	equal(t, message.Mentions, []string{"ruiz"})

	r.Say("ana", "#agreed we ship")
	r.Say("ana", "#action ben write the notes")
	r.Say("ana", "#agreedish")
	r.Add(gc.MarkCommands(r.Entries)...)
	equal(t, []any{names(r.Nodes()), r.Actions()[0].Text, r.Actions()[0].Owner}, []any{[]string{"we ship"}, "Write the notes", "Ben"})
}
