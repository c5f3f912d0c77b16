package look_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/agent/builtin/look"
	"github.com/synapse-rooms/synapse/graphcore"
)

// room is a chat that has had its first reading.
type room struct {
	*graphcore.View
	language string
	reader   *builtin.Reader
}

// say adds lines of the form "Name: text".
func (r room) say(lines ...string) { r.sayInReply("", lines...) }

func (r room) sayInReply(parent string, lines ...string) {
	for _, line := range lines {
		name, text, _ := strings.Cut(line, ": ")
		author := graphcore.EntryID(name)
		r.Add(graphcore.Member{Name: name}.Entry(author), graphcore.Message{Author: author, Clock: r.NextClock(0), Text: text, ReplyTo: parent}.Entry())
		turn := r.Turns(r.Len()-1, r.Len())[0]
		reading, _ := r.NewReading("builtin", graphcore.KindBuiltin, 0, []string{turn.ID}, r.reader.Read(turn))
		r.Add(reading.Entry())
	}
}

func newRoom(language string, lines ...string) room {
	r := room{graphcore.NewView(), language, builtin.NewReader(language)}
	r.say(lines...)
	return r
}

// look takes a second look at the turns from a position on.
func (r room) look(t testing.TB, from int) graphcore.Look {
	t.Helper()
	start := max(0, from-look.Context)
	turns, from := r.Turns(start, r.Len()), from-start
	found, err := look.Read(t.Context(), r.language, turns, from, len(turns), r.FirstFindings(start, r.Len()))
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, turn := range turns[from:] {
		ids = append(ids, turn.ID)
	}
	r.Add(r.NewLook("builtin", graphcore.KindBuiltinLook, 0, ids, found).Entry())
	return found
}

// outcomes lists what the room's record would state.
func (r room) outcomes() (lines []string) {
	export, names := r.Export(), map[string]string{}
	for _, n := range export.Nodes {
		switch names[n.ID] = n.Name; {
		case n.Aside:
		case n.Type == graphcore.Decision:
			lines = append(lines, "decided: "+n.Name)
		case n.Open != nil && *n.Open:
			lines = append(lines, "open: "+n.Name)
		}
	}
	for _, e := range export.Edges {
		switch {
		case e.Aside:
		case e.Type == graphcore.Resolves:
			lines = append(lines, "settles: "+names[e.To])
		case e.Type == graphcore.Contradicts && !*e.Stands:
			lines = append(lines, fmt.Sprintf("turn %d opposed: %s", e.Sources[0].Turn, names[e.To]))
		case e.Type == graphcore.Contradicts:
			lines = append(lines, fmt.Sprintf("turn %d opposes: %s", e.Sources[0].Turn, names[e.To]))
		}
	}
	for _, a := range export.Actions {
		lines = append(lines, fmt.Sprintf("action: %s (%s, %s)", a.Text, a.Owner, a.Due))
	}
	return lines
}

// expect checks that each wanted line starts an outcome, and that there is no other outcome.
func (r room) expect(t *testing.T, want ...string) {
	t.Helper()
	got := r.outcomes()
	missing := slices.ContainsFunc(want, func(start string) bool {
		return !slices.ContainsFunc(got, func(line string) bool { return strings.HasPrefix(line, start) })
	})
	if missing || len(got) != len(want) {
		t.Errorf("got %q,\nwant %q", got, want)
	}
}

var sessions = []string{
	"Ana: Where should we store user sessions?",
	"Ben: I think Postgres can hold the sessions.",
	"Dev: Agreed, Postgres peaked at only 12% load in March.",
	"Carla: We could use Redis instead.",
	"Dev: No, Redis is one more system to be on call for.",
	"Ana: Decision: we keep sessions in Postgres.",
	"Carla: I disagree, expired sessions will bloat the database.",
	"Ben: Who migrates the people who are already logged in?",
}

func TestPlainChats(t *testing.T) {
	for name, c := range map[string]struct {
		language    string
		lines, want []string
	}{
		"the README's example": {"en", sessions, []string{
			"decided: we keep sessions in Postgres", "settles: Where should we store", "turn 5 opposed: We could use Redis",
			"turn 7 opposes: we keep sessions", "open: Who migrates",
		}},
		"a proposal that gets assent": {"en", []string{
			"Ana: How do we handle the old invoices?", "Ben: We could archive them in cold storage.", "Eve: Sounds good.", "Ana: OK, let's do that.",
		}, []string{"decided: We could archive them in cold storage", "settles: How do we handle"}},
		"an objection after a reason opposes the option that it names": {"en", []string{
			"Ana: Where do we host the docs?", "Eve: I think we should host them on Netlify.", "Dev: Agreed, our last build there took only 40 seconds.",
			"Ben: The problem with hosting on Netlify is that legal has not approved it.",
		}, []string{"turn 4 opposes: we should host them on Netlify", "open: Where do we host"}},
		"a task is no decision": {"en", []string{
			"Ana: The mailer keeps timing out.", "Ana: Ben to migrate the mailer by Jan 22", "Ben: ok",
		}, []string{"action: Migrate the mailer (Ben, Jan 22)"}},
		"a recap repeats a decision": {"en", []string{
			"Ana: Decision: we move the launch to March.", "Ben: Fine by me.", "Eve: The printer is jammed again.",
			"Ana: To recap, we move the launch to March.", "Ben: Yes.",
		}, []string{"decided: we move the launch to March"}},
		"decisions that differ in a small word are two": {"en", []string{
			"Ana: Decision: we ship before the audit.", "Ana: Decision: we ship after the audit.",
		}, []string{"decided: we ship before", "decided: we ship after"}},
		"a labelled decision that goes on to a task": {"en", []string{
			"Ben: Decision: we drop Redis and I'll write the report by Friday.", "Eve: I disagree, Postgres is too slow.",
		}, []string{"decided: we drop Redis", "turn 2 opposes: we drop Redis", "action: "}},
		"two who agree are no opponents": {"en", []string{
			"Ana: The new office is not big enough.", "Ben: No, it doesn't even have a meeting room.", "Ana: Exactly.",
		}, nil},
		"an answered question is not open": {"en", []string{
			"Ana: When does the contract end?", "Ben: On 30 June.", "Ana: Thanks!",
		}, nil},
		"a question that nobody answers is open": {"en", []string{
			"Ana: We decided to ship the billing service in March.", "Eve: Who will be on call at weekends?", "Ben: Thanks, everyone.",
		}, []string{"decided: ship the billing service", "open: Who will be on call"}},
		"options do not close a question": {"en", []string{
			"Ana: Which payment provider should we use?", "Ben: I vote for Mollie.", "Eve: I prefer Braintree.", "Dan: Another option is Paddle.",
		}, []string{"open: Which payment provider"}},
		"Spanish": {"es", []string{
			"Ana: ¿Dónde hacemos la cena?", "Luis: Propongo el restaurante del puerto, que es más barato.", "Eva: Pero el hotel nos hace descuento.",
			"Luis: Tienes razón.", "Ana: Vale, entonces la hacemos en el hotel.", "Eva: Yo llamo mañana para reservar.",
		}, []string{"decided: la hacemos en el hotel", "settles: ¿Dónde hacemos", "turn 3 opposed: el restaurante", "action: "}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(c.language, c.lines...)
			r.look(t, 0)
			r.expect(t, c.want...)
		})
	}
}

// greetings has each of the people say hello, so that what follows is no longer a short chat.
func greetings(people ...string) (lines []string) {
	for i := range 70 {
		lines = append(lines, people[i%len(people)]+": hello")
	}
	return lines
}

func TestALongChatKeepsWhatIsPlainlySaid(t *testing.T) {
	r := newRoom("en", greetings("Ana", "Ben", "Carla", "Dev")...)
	r.say(sessions[:7]...)
	r.say("Ana: Ben to migrate the mailer by Jan 22")
	r.look(t, 0)
	r.expect(t, "decided: we keep sessions", "settles: Where should we store", "turn 75 opposed: We could use Redis",
		"turn 77 opposes: we keep sessions", "action: Migrate the mailer (Ben, Jan 22)")
}

func TestAMeetingDecidesByLettingAProposalPass(t *testing.T) {
	people := []string{"Ana", "Ben", "Carla", "Dev", "Eve", "Fran", "Gus"}
	for said, want := range map[string][]string{
		"Ana: OK, so I think we can postpone the release until the audit is done, and leave it at that.": {"decided: we can postpone the release"},
		"Ana: OK, so let's wait a few minutes to see if more people join, and leave it at that.":         nil,
	} {
		r := newRoom("en", greetings(people...)...)
		r.say("Ben: The audit of the release has not started yet.", "Eve: It will take at least a month.", said, "Ana: Anything else?")
		r.look(t, 0)
		r.expect(t, want...)
	}
}

func TestAnActionIsWordedWithoutHesitationsAndQuotedWithThem(t *testing.T) {
	const said = "I'll try to, like, update the, uh, migration guide and, yeah, send it to the list"
	r := newRoom("en", "Ana: The migration guide is out of date.", "Ben: "+said+".")
	found := r.look(t, 0)
	if len(found.Actions) != 1 || !strings.Contains(found.Actions[0].Text, "update the migration guide and send it to the list") ||
		!strings.Contains(found.Actions[0].Sources[0].Quote, said) {
		t.Errorf("got %+v", found.Actions)
	}
}

func TestSmallTalkIsSetAside(t *testing.T) {
	r := newRoom("en", "Ana: Morning all, how was the weekend?", "Ben: Lovely, we went to the beach.", "Eve: I'm out until tomorrow.")
	if found := r.look(t, 0); len(found.Nodes)+len(found.Actions) > 0 {
		t.Errorf("kept %+v", found)
	}
}

func TestALaterLookQuotesTheWithdrawalOfAnEarlierObjection(t *testing.T) {
	r := newRoom("en", sessions[:7]...)
	r.look(t, 0)
	r.say("Ben: A nightly job already deletes the expired rows.", "Carla: Fair enough, I withdraw my objection.")
	r.look(t, 7)
	withdrawn := slices.DeleteFunc(r.Edges(), func(e *graphcore.ViewEdge) bool { return !e.Withdrawn })
	if len(withdrawn) != 1 || withdrawn[0].Sources[0].Message != r.Turns(6, 7)[0].ID || !strings.Contains(withdrawn[0].EndedBy.Quote, "I withdraw") {
		t.Errorf("withdrawn: %+v", withdrawn)
	}
}

func TestDissentFromADistantDecisionIsKept(t *testing.T) {
	r := newRoom("en", "Ana: Decision: we keep sessions in Postgres.")
	r.say(slices.Repeat([]string{"Ben: hello", "Eve: hi"}, look.Context)...)
	r.look(t, 0)
	r.sayInReply(r.Turns(0, 1)[0].ID, "Carla: I disagree, expired sessions will bloat the database.")
	r.look(t, r.Len()-1)
	r.expect(t, "decided: we keep sessions", fmt.Sprintf("turn %d opposes: we keep sessions", r.Len()))
}

func TestAReplyOpposesItsParentOrNothing(t *testing.T) {
	for parent, want := range map[string]int{"m0": 1, "too old to be here": 0} {
		turns := []graphcore.Turn{
			{ID: "m0", Author: "carla", AuthorName: "Carla", Text: "We could use Redis instead."},
			{ID: "m1", Author: "ben", AuthorName: "Ben", Text: "I think we should add a second replica."},
			{ID: "m2", Author: "dev", AuthorName: "Dev", Text: "No, I disagree, that is one more system to be on call for.", ReplyTo: parent},
		}
		found, err := look.Read(t.Context(), "en", turns, 0, len(turns), graphcore.Proposal{})
		if err != nil || len(found.Edges) != want || want == 1 && !strings.Contains(found.Edges[0].To.Name, "Redis") {
			t.Errorf("a reply to %q gives %+v, %v", parent, found.Edges, err)
		}
	}
}

func TestAgendaItemsStartTopics(t *testing.T) {
	r := newRoom("en", "Ana: 1. Hiring", "Ben: We have two candidates.", "Ana: OK, moving on to the budget.", "Ben: It is tight.",
		"Ana: Moving on to the next topic.")
	r.look(t, 0)
	want := []graphcore.Topic{{Title: "Hiring", From: 1, To: 2}, {Title: "The budget", From: 3, To: 5}}
	if got := r.Topics(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTheSameTalkGivesTheSameLook(t *testing.T) {
	if a, b := newRoom("en", sessions...).look(t, 0), newRoom("en", sessions...).look(t, 0); !reflect.DeepEqual(a, b) {
		t.Errorf("%+v and %+v", a, b)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("We could use Redis instead.", "No, I disagree.", "Decision: Redis. I'll do it by Friday.")
	f.Add("```\ncode\n```", "> quoted", "👍")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		turns := []graphcore.Turn{{ID: "a", Author: "ana", Text: a}, {ID: "b", Author: "ben", Text: b}, {ID: "c", Author: "ana", Text: c}}
		found, err := look.Read(t.Context(), "en", turns, 0, len(turns), graphcore.Proposal{})
		if err != nil {
			t.Fatal(err)
		}
		for _, n := range found.Nodes {
			if !strings.Contains(turns[n.Message[0]-'a'].Text, n.Quote) {
				t.Errorf("%q was not said", n.Quote)
			}
		}
	})
}
