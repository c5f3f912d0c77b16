package record_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
	rt "github.com/synapse-rooms/synapse/graphcore/roomtest"
)

// meeting uses every part of the record that comes from a second look. say may change each thing that a person typed.
func meeting(language string, say func(string) string) *rt.Room {
	r := rt.New(say("Where do sessions live?"), language)
	r.Post(gc.Member{Name: say("Dev")}.Entry("Dev"))
	question := r.State("Ana", gc.Question, say("Where should we store sessions?"))
	postgres := r.State("Dev", gc.Claim, say("Postgres can hold them"), rt.Answering(question))
	r.State("Carla", gc.Claim, say("Expiry will bloat the table"), rt.Against(postgres))
	r.Say("Carla", say("Never mind, the nightly job clears them"))
	r.Say("Ana", say("ok let's keep them there"))
	r.Say("Dev", say("I'll move the old ones by Friday"))
	logo := r.State("Ben", gc.Question, say("Which logo do we print?"))
	r.State("Carla", gc.Claim, say("The round one"), rt.Answering(logo))
	r.Say("Ben", say("Maybe the shirts can wait"))
	r.State("Ben", gc.Claim, say("Lunch is here"))

	look := gc.Look{Proposal: r.FirstFindings(0, 9)}
	look.Edges[1].Ending = gc.Ending{Ended: true, EndedBy: new(r.Cite(4))}
	at := r.Cite(5)
	decision := gc.ProposedNode{Type: gc.Decision, Name: say("Keep sessions in Postgres"), Reworded: true, Message: at.Message, Quote: at.Quote}
	look.Nodes = append(look.Nodes, decision)
	look.Edges = append(look.Edges,
		gc.ProposedEdge{Type: gc.Resolves, From: decision.Ref(), To: look.Nodes[0].Ref(), Message: at.Message, Quote: at.Quote},
		gc.ProposedEdge{Type: gc.Supports, From: look.Nodes[1].Ref(), To: decision.Ref(), Message: at.Message, Quote: at.Quote})
	look.Actions = []gc.ActionItem{{Text: say("Migrate the old sessions"), OwnerMember: "Dev", Due: say("Friday"), Sources: []gc.Citation{r.Cite(6)}}}
	look.Topics = []gc.TopicStart{
		{Title: say("Sessions"), Message: r.Cite(1).Message}, {Title: say("Shirts"), Message: r.Cite(7).Message}, {Title: say("Food"), Message: r.Cite(10).Message},
	}
	look.Suggestions = []gc.Suggestion{{Kind: gc.SuggestDecision, Text: say("Put off the shirts"), Sources: []gc.Citation{r.Cite(9)}}}
	r.Look(gc.KindModelLook, look)
	return r
}

// part is the list under one of a decision's labels.
func part(r *rt.Room, label string) string {
	_, rest, _ := strings.Cut(section(r, "Decisions"), "- **"+label+":**")
	text, _, _ := strings.Cut(rest, "\n- **")
	return text
}

func TestAWithdrawnObjectionIsListedWithItsQuoteAndIsNoDissent(t *testing.T) {
	r := meeting("en", unchanged)
	contains(t, section(r, "Decisions"), map[string]bool{"Dissent": false})
	contains(t, part(r, "Objections that no longer stand"), map[string]bool{"Expiry will bloat": true, "Withdrawn: “Never mind, the nightly job clears them”": true})
	for _, file := range render(t, r.View, "md", "madr", "argdown", "mermaid") {
		contains(t, string(file.Data), map[string]bool{"Lunch is here": false, "<- [Claim": false, "|contradicts|": false})
	}
}

func TestOnlyTheObjectionsThatTheRecordUpholdsStand(t *testing.T) {
	r := meeting("en", unchanged)
	decision := r.State("Ana", gc.Decision, "We print no shirts")
	r.State("Ben", gc.Claim, "People like shirts", rt.Against(decision))
	r.State("Dev", gc.Claim, "Mugs break", rt.Against(r.State("Ana", gc.Claim, "Mugs are better")))
	want := []record.StandingObjection{
		{Author: "Ben", Words: "People like shirts", Against: "We print no shirts"},
		{Author: "Dev", Words: "Mugs break", Against: "Mugs are better"},
	}
	if got := record.StandingObjections(r.View); !slices.Equal(got, want) {
		t.Errorf("the objections that stand are %v, and should be %v", got, want)
	}
}

func TestAnOptionThatADecisionNegatesIsNotItsSupport(t *testing.T) {
	for option, decision := range map[string]string{
		"We could use Redis for sessions": "we cannot use Redis for sessions",
		"Podríamos usar Redis":            "tampoco vamos a usar Redis",
		"Redis for the cache":             "drop Redis for the cache",
	} {
		for _, linked := range []bool{false, true} {
			r := rt.New("", "en")
			question := r.State("Ana", gc.Question, "Where?")
			links := []rt.Link{rt.Resolving(question), rt.For(r.State("Ben", gc.Claim, option, rt.Answering(question)))}
			if !linked {
				links = links[:1]
			}
			r.State("Ana", gc.Decision, decision, links...)
			contains(t, section(r, "Decisions"), map[string]bool{"**Support": false, "**Backed": false, "**Options passed over:**\n  - " + option: true})
		}
	}
}

func TestADecisionDoesNotPassOverWhatCameAfterIt(t *testing.T) {
	r := rt.New("", "en")
	question := r.State("Ana", gc.Question, "Which database?")
	r.State("Ana", gc.Decision, "We take Postgres", rt.Resolving(question))
	r.State("Ben", gc.Claim, "SQLite would do", rt.Answering(question))
	contains(t, section(r, "Decisions"), map[string]bool{"passed over": false, "**Options raised afterwards:**\n  - SQLite would do": true})
}

func TestASupersededDecisionIsMarkedInEveryFormat(t *testing.T) {
	var all strings.Builder
	for _, file := range render(t, debate("en", unchanged).View, record.Formats...) {
		all.Write(file.Data)
	}
	contains(t, all.String(), map[string]bool{
		"**Replaces:** Keep signed cookies": true, `"Superseded decision: Keep signed cookies`: true,
		"It replaces [ADR-0001]": true, `supersedes: ["Decision 1"]`: true, `"supersedes": [`: true,
	})
}

func TestADetailIsNoSupportAndAQuestionKeepsItsContext(t *testing.T) {
	r := rt.New("", "en")
	elaborating := func(id string) rt.Link { return rt.Link{Type: gc.Elaborates, To: id} }
	question := r.State("Ana", gc.Question, "Which database?")
	r.State("Ben", gc.Evidence, "The old one is full", elaborating(question))
	postgres := r.State("Ben", gc.Claim, "Postgres is proven", rt.Answering(question))
	r.State("Dev", gc.Claim, "It needs a week of tuning", elaborating(postgres))
	decision := r.State("Ana", gc.Decision, "Go ahead", rt.Resolving(question), rt.For(postgres))
	r.State("Dev", gc.Claim, "It will cost more", elaborating(decision))
	contains(t, part(r, "Support"), map[string]bool{"Postgres is proven": true, "tuning": false, "cost more": false})
	contains(t, part(r, "Details"), map[string]bool{"tuning": true, "cost more": true})
	contains(t, part(r, "Settles"), map[string]bool{"*Context:* The old one is full": true})
}

func TestAMergeCreditsEachAuthorWithTheirOwnWords(t *testing.T) {
	r := rt.New("", "en")
	earlier, kept := r.State("Ana", gc.Question, "Is it slow?"), r.State("Ben", gc.Question, "How long does a restore take?")
	r.Review("Ana", gc.Review{Action: gc.ActionMerge, Item: earlier, Into: kept})
	contains(t, section(r, "Open questions"), map[string]bool{"take? — Ben, [turn 2](#turn-2); merged with a point from Ana, [turn 1]": true})
}

func TestAReviewAfterClosingIsFlagged(t *testing.T) {
	r := rt.New("", "en")
	id := r.State("Ana", gc.Decision, "Ship on Friday")
	r.Review("Ana", gc.Review{Action: gc.ActionClose})
	r.Post(r.NewSummary("test", r.Tick(), "They ship on Friday.", r.Revision()).Entry())
	r.Review("Ben", gc.Review{Action: gc.ActionRename, Item: id, Name: "Ship on Monday"})
	contains(t, record.RenderDocument(r.View, record.Options{}), map[string]bool{
		"1 review changed this record after closing.": true, "- Ben changed a wording to “Ship on Monday”": true, "They ship on Friday": false,
	})
}

func TestAConceptLeadsToWhatIsAboutIt(t *testing.T) {
	r := rt.New("", "en")
	concept := r.State("Ana", gc.Concept, "session store")
	r.State("Ben", gc.Claim, "The store is closed")
	id := r.State("Ana", gc.Decision, "Replace the Session Stores")
	contains(t, section(r, "Main ideas"), map[string]bool{"- session store: decision ([turn 3](#turn-3))\n": true})
	if about := gc.NodeIDs(gc.About(r.Nodes())[concept]); len(about) != 1 || about[0] != id {
		t.Error(about)
	}
}

func TestTheRecordGrowsInProportionToARoomThatDecidesOneQuestionOverAndOver(t *testing.T) {
	size := func(n int, taken, accepted bool) (bytes int) {
		r := rt.New("", "en")
		question := r.State("Ana", gc.Question, "Which one?")
		option := r.State("Ben", gc.Claim, "The red one", rt.Answering(question))
		for i := range n {
			r.State("Carla", gc.Claim, "Flaw "+strconv.Itoa(i), rt.Against(option))
		}
		link := map[bool]rt.Link{true: rt.For(option), false: rt.Against(option)}[taken]
		for i := range n {
			id := r.State("Ana", gc.Decision, "Order batch "+strconv.Itoa(i), rt.Resolving(question), link)
			if accepted {
				r.Post(gc.Review{Author: "Ana", Clock: r.Tick(), Action: gc.ActionConfirm, Item: id}.Entry())
			}
		}
		for _, file := range render(t, r.View, "md", "madr") {
			bytes += len(file.Data)
		}
		return bytes
	}
	for _, kind := range [][2]bool{{false, false}, {true, false}, {true, true}} {
		if small, large := size(60, kind[0], kind[1]), size(240, kind[0], kind[1]); large > 5*small {
			t.Errorf("%v: four times the room gives %d bytes for %d", kind, large, small)
		}
	}
}

func TestTheRecordKeepsEachPositionAndSaysWhoIsUnverified(t *testing.T) {
	r := rt.New("", "en")
	ana, ben, carla, dev := r.Join("Ana"), r.Join("Ben"), r.Join("Carla"), r.Join("Dev")
	r.Post(gc.Member{Name: "Ana"}.Entry("script"))
	id := r.State(ana, gc.Decision, "Ship on Friday")
	r.Say("script", "hello")
	r.Review(ana, gc.Review{Action: gc.ActionDescribe, Item: id, Type: "revisit", Text: "in June"})
	r.Review(ana, gc.Review{Action: gc.ActionRequest, Item: id, Members: []string{ben, carla, dev}, Due: "2027-03-05"})
	r.Review(ben, gc.Review{Action: gc.ActionAnswer, Item: id, Type: "commit"})
	r.Review(carla, gc.Review{Action: gc.ActionAnswer, Item: id, Type: "block", Reason: "untested"})
	r.Review(ana, gc.Review{Action: gc.ActionRemove, Item: id, Member: carla})
	contains(t, record.RenderDocument(r.View, record.Options{}), map[string]bool{
		"**Participants:** Ana; unverified: Ana (2)": true, "Ben disagrees, but commits": true, "Waiting for Dev (due: 2027-03-05)": true,
		"Ana removed Carla from the deciders": true, "**Dissent:**\n  - Carla blocks: untested": true, "**Revisit:** in June — Ana": true,
	})
	r.Review(ben, gc.Review{Action: gc.ActionJoin, Member: "script", Into: ana})
	contains(t, record.RenderDocument(r.View, record.Options{}), map[string]bool{
		"**Participants:** Ana\n": true, "Ana (unverified) is shown as Ana, at the request of Ben.": true,
	})
}
