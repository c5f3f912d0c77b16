package syncd_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/api"
	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

const webhookSecret = "whsec_MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIzNDU2Nzg5"

// startAnnouncing starts a server that announces to a receiver while *on is true at its start.
func startAnnouncing(t *testing.T, on *bool) (*syncdtest.Server, *syncdtest.Receiver) {
	receiver := syncdtest.NewReceiver(t, webhookSecret)
	return syncdtest.Start(t, func(config *syncd.Config) {
		if *on {
			config.Webhooks, config.WebhookSecret, config.WebhookAddress = []string{receiver.URL}, webhookSecret, "https://synapse.example.com"
			config.WebhookTimeout = 2 * time.Second
		}
	}), receiver
}

func TestEachEventOfAListedRoomIsAnnouncedOnceAndHistoryIsNot(t *testing.T) {
	t.Parallel()
	on := false
	s, receiver := startAnnouncing(t, &on)
	room := syncdtest.NewDebate(t, s.Client, api.NewRoom{Title: "Ops <!channel>", Listed: true})
	before, _ := room.Decide("Ana", "We were here before")
	room.Accept("Ben", before)
	room.Say("Ana", "@Ben look at that")
	on = true
	s.Restart()

	unlisted := syncdtest.NewDebate(t, s.Client, api.NewRoom{Title: "Private"})
	unlisted.Review("Ana", gc.Review{Action: gc.ActionClose})
	saved := must(s.Client.Export(t.Context(), room.ID, url.Values{"format": {"automerge"}}))
	must(s.Client.Import(t.Context(), bytes.NewReader(saved), url.Values{"listed": {"true"}}))

	decision, _ := room.Decide("Ana", "Tell @channel to ship")
	due := time.Now().Add(time.Second).Format(time.RFC3339)
	room.Review("Ana", gc.Review{Action: gc.ActionRequest, Item: decision, Members: []string{room.Member("Ben")}, Due: due})
	receiver.Await("signoff.overdue", 1)
	st.Must(t, unlisted.Owner().SetListed(t.Context(), unlisted.ID, true))
	room.Review("Ben", gc.Review{Action: gc.ActionAnswer, Item: decision, Type: "agree"})
	accepted := receiver.Await("decision.accepted", 1)
	room.Accept("Carla", before)
	room.Say("Carla", "@Ben and @Carla, the password is hunter2")
	receiver.Await("member.mentioned", 1)
	room.Review("Ana", gc.Review{Action: gc.ActionSupersede, Item: before, By: decision})
	receiver.Await("decision.superseded", 1)
	room.Task("Ben", "Water the plants", "2020-01-01")
	receiver.Await("action.overdue", 1)
	syncdtest.Eventually(t, "all are delivered", func() bool { return s.Metric(`synapse_webhooks_total{outcome="delivered"}`) == len(receiver.Got("")) })
	s.Restart()
	room.Review("Ana", gc.Review{Action: gc.ActionClose})
	receiver.Await("room.closed", 1)

	// A slow machine may have an attempt time out and come again, under the same id.
	var texts []string
	for _, attempt := range slices.CompactFunc(receiver.Got(""), func(a, b syncdtest.Attempt) bool { return a.ID == b.ID }) {
		text, _, _ := strings.Cut(strings.ReplaceAll(attempt.Text, "\u200b", "|"), " https://")
		texts = append(texts, strings.Replace(text, "Ops &lt;!channel&gt;", "Ops", 1))
		holds(t, attempt.Body, map[string]bool{"hunter2": false, "this is chat": false, "token": false, room.Tokens.View: false})
	}
	want := []string{
		"In “Ops”, Ana asks Ben to sign off “Tell @|channel to ship”. Due: " + due + ".",
		"In “Ops”, “Tell @|channel to ship” still waits for Ben. Due: " + due + ".",
		"In “Ops”, “Tell @|channel to ship” was accepted by Ben.",
		"In “Ops”, Carla mentioned Ben.",
		"In “Ops”, Ana marked “We were here before” as superseded.",
		"In “Ops”, the action “Water the plants” is not done. Owner: Ben. Due: 2020-01-01.",
		"The room “Ops” was closed by Ana.",
	}
	if !slices.Equal(texts, want) {
		t.Errorf("the receiver got\n%s\nwant\n%s", strings.Join(texts, "\n"), strings.Join(want, "\n"))
	}
	holds(t, accepted.Text, map[string]bool{" https://synapse.example.com/d/" + string(room.ID) + "/" + decision: true})
}

func TestAWebhookOutlastsFailuresAndARestartUnderOneID(t *testing.T) {
	t.Parallel()
	s, receiver := startAnnouncing(t, new(true))
	room := syncdtest.NewDebate(t, s.Client, api.NewRoom{Title: "Ops", Listed: true})
	receiver.AnswerWith(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	room.Review("Ana", gc.Review{Action: gc.ActionClose})
	first := receiver.Await("", 1)
	receiver.AnswerWith(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	syncdtest.Eventually(t, "an attempt has hung", func() bool { return s.Metric(`synapse_webhooks_total{outcome="failed"}`) >= 2 })
	s.Stop()
	receiver.AnswerWith(nil)
	s.Restart()
	syncdtest.Eventually(t, "it is delivered", func() bool { return s.Metric(`synapse_webhooks_total{outcome="delivered"}`) == 1 })

	for _, attempt := range receiver.Got("") {
		if attempt != first {
			t.Errorf("%+v differs from the first attempt, %+v", attempt, first)
		}
	}
	holds(t, fmt.Sprint(s.Logs.All()), map[string]bool{"will be sent again": true})
	for _, entry := range s.Logs.All() {
		holds(t, fmt.Sprint(entry.ContextMap()), map[string]bool{"secret-path": false})
	}
}

func TestAWaitingWebhookIsDroppedWithItsWordsOrItsListing(t *testing.T) {
	t.Parallel()
	s, receiver := startAnnouncing(t, new(true))
	receiver.AnswerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	for _, takeBack := range []func(room *syncdtest.Debate, message string) error{
		func(room *syncdtest.Debate, message string) error {
			return room.Owner().Redact(t.Context(), room.ID, api.Redaction{Message: message})
		},
		func(room *syncdtest.Debate, _ string) error {
			return room.Owner().SetListed(t.Context(), room.ID, false)
		},
	} {
		room := syncdtest.NewDebate(t, s.Client, api.NewRoom{Title: "Ops", Listed: true})
		decision, message := room.Decide("Ana", "The password is hunter2")
		room.Accept("Ben", decision)
		receiver.Await(string(room.ID), 1)
		st.Must(t, takeBack(room, message))
	}
	for _, value := range must(s.Store.List(t.Context(), "webhook1.")) {
		holds(t, string(value.Data), map[string]bool{"hunter2": false})
	}
	syncdtest.Eventually(t, "both are dropped", func() bool { return s.Metric(`synapse_webhooks_total{outcome="dropped"}`) == 2 })
}

func TestWhatChangesAfterAnAnnouncementIsAnnouncedOnlyIfItIsNews(t *testing.T) {
	t.Parallel()
	s, receiver := startAnnouncing(t, new(true))
	room := syncdtest.NewDebate(t, s.Client, api.NewRoom{Title: "Ops"})
	old := room.Say("Ana", "I will book the hall by 2020-01-01")
	ben, carla := room.Member("Ben"), room.Member("Carla")
	st.Must(t, room.Owner().SetListed(t.Context(), room.ID, true))
	review := func(name string, action gc.Action, r gc.Review) string {
		r.Action = action
		return room.Review(name, r)
	}
	// A mention marks the end of each step, since a room's events are sent in order.
	steps, seen := 0, map[string]bool{}
	expect := func(step string, want ...string) {
		t.Helper()
		room.Say("Ana", "@Ben "+step)
		steps++
		receiver.Await("member.mentioned", steps)
		var got []string
		for _, attempt := range receiver.Got("") {
			if text, _, _ := strings.Cut(attempt.Text, " https://"); !seen[attempt.ID] && !strings.Contains(text, "mentioned") {
				got = append(got, strings.TrimPrefix(text, "In “Ops”, "))
			}
			seen[attempt.ID] = true
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: the receiver got %q, want %q", step, got, want)
		}
	}

	redis, said := room.Decide("Ana", "We use Redis")
	room.Accept("Ben", redis)
	queue, _ := room.Decide("Ana", "We drop the queue")
	review("Ana", gc.ActionRequest, gc.Review{Item: queue, Members: []string{ben, carla}})
	review("Ben", gc.ActionAnswer, gc.Review{Item: queue, Type: "agree"})
	tasks := room.Say("Ana", "Water the plants and feed the cat")
	for _, words := range []string{"Water the plants", "feed the cat"} {
		review("Ana", gc.ActionMark, gc.Review{Type: string(gc.MarkAction), Message: tasks, Text: words, Member: ben, Due: "2020-01-01"})
	}
	receiver.Await("signoff.requested", 1)
	receiver.Await("action.overdue", 2)
	holds(t, fmt.Sprint(receiver.Got("action.overdue")), map[string]bool{"Water the plants": true, "Feed the cat": true})
	receiver.Await("decision.accepted", 1)
	for _, attempt := range receiver.Got("") {
		seen[attempt.ID] = true
	}

	room.Accept("Ben", redis)
	review("Ana", gc.ActionRename, gc.Review{Item: queue, Name: "We drop both queues"})
	expect("a second acceptance and a rewording", "Ana asks Ben, Carla to sign off “We drop both queues”.")

	review("Ben", gc.ActionAnswer, gc.Review{Item: queue, Type: "agree"})
	edit := review("Ana", gc.ActionEdit, gc.Review{Message: said, Text: "We use Redis. A typo is mended."})
	expect("one answer of two, and an edit")

	room.Read("Ana", gc.Reading{
		Kind: gc.KindBuiltin, Messages: []string{said}, Edits: []gc.Edit{{Message: said, Review: edit}},
		Nodes: []gc.Node{{ID: redis, Type: gc.Decision, Name: "We use Redis", Message: said, Quote: "We use Redis"}},
	})
	if n := room.View.Node(redis); n == nil || n.Status != gc.StatusAccepted {
		t.Fatalf("the decision came back as %+v", n)
	}
	expect("the edited message is read again")

	promises := room.Say("Ana", "I will sweep and mop")
	task := func(words, message string) gc.ActionItem {
		return gc.ActionItem{ID: gc.EntryID(words), Text: words, Due: "2020-01-01", Sources: []gc.Citation{{Message: message, Quote: words}}}
	}
	room.Read("Ana", gc.Reading{
		Kind: gc.KindBuiltinLook, Messages: []string{old, promises},
		Actions: []gc.ActionItem{task("book the hall", old), task("sweep", promises), task("mop", promises)},
	})
	expect("an agent finds tasks, one in what was said before the listing",
		"the action “Mop” is not done. Owner: nobody. Due: 2020-01-01.", "the action “Sweep” is not done. Owner: nobody. Due: 2020-01-01.")
}

func TestWhatARestoreAddsToARoomIsLoggedAndNotAnnounced(t *testing.T) {
	t.Parallel()
	origin := syncdtest.Start(t)
	s, receiver := startAnnouncing(t, new(true))
	room := syncdtest.NewDebate(t, origin.Client, api.NewRoom{Title: "Ops", Listed: true})
	decision, _ := room.Decide("Ana", "We use Redis")
	restore(t, s, backUp(t, origin))
	awaitLogged(t, s.Client, "", "proposed: We use Redis")
	room.Accept("Ben", decision)
	restore(t, s, backUp(t, origin))
	awaitLogged(t, s.Client, "", "accepted: We use Redis")

	syncdtest.NewDebate(t, s.Client, api.NewRoom{Title: "Later", Listed: true}).Review("Ana", gc.Review{Action: gc.ActionClose})
	receiver.Await("room.closed", 1)
	if got := receiver.Got("decision.accepted"); len(got) > 0 {
		t.Errorf("the receiver got %+v", got)
	}
}

func TestALinkPastedIntoADecisionOpensNothingForTheTeam(t *testing.T) {
	t.Parallel()
	s, receiver := startAnnouncing(t, new(true))
	team, private := teamOf(t, s), s.NewRoom("Pay")
	_, secret, _ := strings.Cut(private.Tokens.Owner, ".")
	link := "https://x.test/r/" + string(private.ID) + "#token=" + private.Tokens.Owner
	room := syncdtest.NewDebate(t, team, api.NewRoom{Title: "Ops", Listed: true})
	question, _ := room.State("Ana", gc.Question, "Do we meet in "+link, "")
	room.State("Ben", gc.Claim, "I like "+link, gc.Answers, question)
	decision, _ := room.Decide("Ana", "Use "+secret+" and "+link, question)
	room.Task("Ben", "Read "+link, "2020-01-01")
	room.Accept("Ben", decision)
	receiver.Await("decision.accepted", 1)
	receiver.Await("action.overdue", 1)

	files := must(team.DecisionFiles(t.Context(), nil))
	archive := must(zip.NewReader(bytes.NewReader(files), int64(len(files))))
	for _, shared := range []any{
		receiver.Got(""), must(team.Decisions(t.Context(), nil)), must(team.Actions(t.Context(), nil)),
		must(team.DecisionRecord(t.Context(), room.ID, decision)), archive.File[0].Name + string(must(fs.ReadFile(archive, archive.File[0].Name))),
	} {
		holds(t, strings.ToUpper(fmt.Sprint(shared)), map[string]bool{secret[:10]: false, "(SECRET REMOVED)": true})
	}
	expectLogged(t, team, "q="+secret[:10])
}
