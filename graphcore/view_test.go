package graphcore_test

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func equal[T any](t interface {
	Helper()
	Fatalf(string, ...any)
}, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("\n got %+v\nwant %+v", got, want)
	}
}

// names leaves out persons.
func names(nodes []*gc.ViewNode) []string {
	names := []string{}
	for _, n := range nodes {
		if n.Type != gc.Person {
			names = append(names, n.Name)
		}
	}
	return names
}

func texts(turns []gc.Turn) string {
	var texts []string
	for _, turn := range turns {
		texts = append(texts, turn.Text)
	}
	return strings.Join(texts, " ")
}

func stateOf(r *roomtest.Room, id string) gc.MessageState {
	m, _ := r.Message(id)
	return m.State
}

func giveUp(r *roomtest.Room, message string) {
	r.Post(gc.Reading{Kind: gc.KindFailed, Clock: r.Tick(), Messages: []string{message}}.Entry())
}

func TestAnOfflineMessageTakesItsPlaceByClock(t *testing.T) {
	r := roomtest.New("", "en")
	r.Say("ana", "one")
	offline := gc.Message{Author: "ben", Clock: r.Tick(), Text: "two"}.Entry()
	last := r.Say("ana", "three")
	r.Add(offline, offline)
	at, _ := r.Position(last)
	equal(t, []any{texts(r.Turns(-5, 99)), at}, []any{"one two three", 2})
}

func TestAnEntrySortsAfterAllThatItsWriterHadSeenWhateverTheClocks(t *testing.T) {
	const year2100, year1970 = 4_102_444_800_000, 1
	for _, odd := range []int64{year1970, year2100, 1<<52 - 2, 1 << 52, 1<<52 + 1, 1 << 62, math.MaxInt64} {
		r := roomtest.New("", "en")
		r.Post(gc.Message{Author: "eve", Clock: odd, Text: "0"}.Entry())
		r.Post(gc.Review{Author: "eve", Clock: odd, Action: gc.ActionClose}.Entry())
		for i, now := range []int64{roomtest.Start, year1970, year2100, roomtest.Start, odd, roomtest.Start, year1970, roomtest.Start} {
			message, _ := r.NewMessage([]string{"ana", "ben"}[i%2], now, strconv.Itoa(i+1), "")
			r.Post(message.Entry())
		}
		r.Review("ana", gc.Review{Action: gc.ActionReopen})
		equal(t, r.Closed(), false)
		r.Review("ana", gc.Review{Action: gc.ActionClose})
		slices.Reverse(r.Entries)
		for _, v := range []*gc.View{r.View, fold(r.Entries)} {
			anyLate := slices.ContainsFunc(v.Messages(), func(m gc.ViewMessage) bool { return m.Late })
			equal(t, []any{texts(v.Turns(0, 99)), v.Closed(), anyLate}, []any{"0 1 2 3 4 5 6 7 8", true, false})
		}
	}
}

func TestEntriesThatNameNoneBeforeThemSortByClockAlone(t *testing.T) {
	v := fold([]gc.Entry{
		gc.Message{Author: "ben", Clock: 1 << 60, Text: "absurd"}.Entry(), gc.Message{Author: "ben", Clock: 1<<52 + 1, Text: "far"}.Entry(),
		gc.Message{Author: "ana", Clock: 5000, Text: "usual"}.Entry(),
	})
	equal(t, texts(v.Turns(0, 3)), "usual far absurd")
}

func TestUnreadableEntriesAreSkippedAndUnknownFieldsIgnored(t *testing.T) {
	v := gc.NewView()
	for _, text := range []string{
		"", "null", "[]", "7", "{", `{"author":"a","text":"x"} trailing`, `{"author":"a","text":7}`, `{"author":"a","text":" "}`,
		`{"text":"nobody"}`, `{"author":"a","text":"x","clock":"soon"}`, `{"kind":"telepathy"}`, `{"author":"a","action":"dance"}`,
		`{"author":"a","action":"add"}`, "{\"author\":\"a\",\"text\":\"raw\nbreak\"}", `{"x":` + strings.Repeat("[", 100_000),
	} {
		for _, section := range []gc.Section{gc.SectionMessages, gc.SectionReadings, gc.SectionReviews, "elsewhere"} {
			v.Add(gc.Entry{Section: section, Text: text})
		}
	}
	equal(t, []int{v.Len(), v.Version(), len(v.Nodes())}, []int{0, 0, 0})

	v.Add(gc.Entry{Section: gc.SectionMessages, Text: "\n\t" + ` {"mood":{"a":[1]},"author":"a","clock":1.5e3,"replyTo":null,"text":"\u00e9\n"} `})
	equal(t, v.Messages()[0].Message, gc.Message{Author: "a", Clock: 1500, Text: "é\n"})
}

func TestAnUnreadableNameReplacesTheOneBefore(t *testing.T) {
	v := gc.NewView()
	v.Add(gc.Member{Name: " Ana\nRuiz "}.Entry("m1"))
	equal(t, v.MemberName("m1"), "Ana Ruiz")
	v.Add(gc.Entry{Section: gc.SectionMembers, Key: "m1", Text: "{"})
	equal(t, v.MemberName("m1"), "m1")
}

func TestOverlongNamesAreCutBetweenCharacters(t *testing.T) {
	v := gc.NewView()
	v.Add(gc.Member{Name: strings.Repeat("é", 5000)}.Entry("m1"), gc.Room{Title: strings.Repeat("word ", 100)}.Entry())
	equal(t, v.MemberName("m1"), strings.Repeat("é", gc.MaxNameLength-1)+"…")
	equal(t, v.Room().Title, strings.Repeat("word ", 38)+"word…")
}

func TestAnItemNeedsItsQuoteInItsMessage(t *testing.T) {
	r := roomtest.New("", "en")
	message := gc.Message{Author: "ana", Clock: 1, Text: "ship it"}.Entry()
	r.Read(gc.KindModel, message.ID(), gc.Claim, "ship it")
	r.Read(gc.KindModel, r.Say("ben", "hello"), gc.Claim, "Ben resigns")
	r.Read(gc.KindModel, r.Say("ben", "Carla"), gc.Person, "Carla")
	equal(t, names(r.Nodes()), []string{})
	r.Add(message)
	equal(t, names(r.Nodes()), []string{"ship it"})
	equal(t, len(r.Nodes()), 3)
}

func TestAModelsReadingReplacesTheBuiltInOneAndTheFirstModelWins(t *testing.T) {
	r := roomtest.New("", "en")
	m := r.Say("ana", "rough, exact, second")
	equal(t, stateOf(r, m), gc.StateUnread)
	rough := r.Read(gc.KindProvisional, m, gc.Claim, "rough")
	equal(t, []any{stateOf(r, m), r.Node(rough).Provisional}, []any{gc.StateProvisional, true})
	r.Read(gc.KindModel, m, gc.Claim, "exact")
	r.Read(gc.KindModel, m, gc.Claim, "second")
	giveUp(r, m)
	equal(t, []any{stateOf(r, m), names(r.Nodes()), r.Version()}, []any{gc.StateRead, []string{"exact"}, 4})
}

func TestAFailedMessageKeepsItsBuiltInReadingForGood(t *testing.T) {
	r := roomtest.New("", "en")
	m := r.Say("ana", "rough")
	rough := r.Read(gc.KindProvisional, m, gc.Claim, "rough")
	giveUp(r, m)
	equal(t, []any{stateOf(r, m), r.Node(rough).Provisional}, []any{gc.StateFailed, false})
}

func TestAReviewOrACountingEdgeKeepsAnItemWhoseReadingStoppedCounting(t *testing.T) {
	r := roomtest.New("", "en")
	var messages, nodes []string
	for _, text := range []string{"reviewed", "linked", "loose"} {
		messages = append(messages, r.Say("ana", text))
		nodes = append(nodes, r.Read(gc.KindProvisional, messages[len(messages)-1], gc.Claim, text))
	}
	confirmation := r.Review("ben", gc.Review{Action: gc.ActionConfirm, Item: nodes[0]})
	r.State("ben", gc.Claim, "because", roomtest.For(nodes[1]))
	r.Post(gc.Reading{Kind: gc.KindModel, Messages: messages}.Entry())
	equal(t, names(r.Nodes()), []string{"reviewed", "linked", "because"})
	equal(t, r.Node(nodes[1]).Provisional, false)
	r.Review("ben", gc.Review{Action: gc.ActionUndo, Review: confirmation})
	equal(t, names(r.Nodes()), []string{"linked", "because"})
}

func TestNameAndAuthorComeFromTheEarliestSource(t *testing.T) {
	r := roomtest.New("", "en")
	early := r.Say("ana", "The cache helps")
	id := r.State("ben", gc.Claim, "caches help")
	r.Read(gc.KindBuiltin, early, gc.Claim, "The cache helps")
	r.Read(gc.KindBuiltin, r.Say("carla", "on latency"), gc.Concept, "latency")

	export := r.Export()
	n := r.Node(id)
	equal(t, []any{n.Name, n.ProposedBy, len(n.Sources)}, []any{"The cache helps", "ana", 2})
	equal(t, len(export.Nodes), 5)
	equal(t, export.Edges, []gc.ExportEdge{{
		ID: gc.EdgeID(gc.ProposedBy, id, gc.PersonID("ana")), Type: gc.ProposedBy, From: id, To: gc.PersonID("ana"),
		Sources: []gc.ExportSource{{Message: early, Turn: 1, Quote: "The cache helps"}}, Status: gc.StatusProposed,
	}})
}

func TestTheQueueIsTheMessagesThatLackAReadingOfAKind(t *testing.T) {
	r := roomtest.New("", "en")
	offline := gc.Message{Author: "ben", Clock: r.Tick(), Text: "offline"}.Entry()
	for _, kind := range []gc.ReadingKind{gc.KindModel, gc.KindFailed, gc.KindBuiltin, gc.KindProvisional} {
		r.Read(kind, r.Say("ana", string(kind)), gc.Claim, string(kind))
	}
	r.Say("ana", "unread")
	equal(t, texts(r.Pending(gc.KindProvisional, 0)), "unread")
	equal(t, texts(r.Pending(gc.KindBuiltin, 0)), "provisional unread")
	equal(t, texts(r.Pending(gc.KindModel, 2)), "builtin provisional")
	r.Add(offline)
	equal(t, texts(r.Pending(gc.KindModel, 0)), "offline builtin provisional unread")
}

func TestOnlyTheContradictedMemberGetsANotice(t *testing.T) {
	r := roomtest.New("", "en")
	mine := r.State("ana", gc.Claim, "it scales")
	r.State("ana", gc.Claim, "or maybe not", roomtest.Against(mine))
	m := r.Say("ben", "it fell over")
	theirs := r.Read(gc.KindProvisional, m, gc.Claim, "it fell over", roomtest.Against(mine))
	equal(t, len(r.Inbox("ana")), 0)

	r.Read(gc.KindModel, m, gc.Claim, "it fell over", roomtest.Against(mine))
	notice := r.Inbox("ana")[0]
	equal(t, []string{notice.Node, notice.Yours.Quote, notice.Against, notice.Theirs.Quote, notice.Theirs.Author},
		[]string{mine, "it scales", theirs, "it fell over", "ben"})
	equal(t, []int{len(r.Inbox("ana")), len(r.Inbox("ben"))}, []int{1, 0})

	r.Review("ben", gc.Review{Action: gc.ActionDismiss, Notice: notice.ID})
	equal(t, r.Inbox("ana")[0].Dismissed, false)
	r.Review("ana", gc.Review{Action: gc.ActionDismiss, Notice: notice.ID})
	equal(t, r.Inbox("ana")[0].Dismissed, true)
	r.Review("ben", gc.Review{Action: gc.ActionReject, Item: notice.ID})
	equal(t, len(r.Inbox("ana")), 0)
}

func TestTheOutlineRunsFromQuestionToDecision(t *testing.T) {
	r := roomtest.New("", "en")
	question := r.State("ana", gc.Question, "where")
	here := r.State("ana", gc.Claim, "here", roomtest.Answering(question))
	r.State("ana", gc.Decision, "stay", roomtest.Resolving(question), roomtest.For(here))
	r.State("ben", gc.Claim, "there", roomtest.Answering(question), roomtest.Against(here))
	r.State("ben", gc.Evidence, "cheap", roomtest.For(here))
	hen := r.State("ben", gc.Claim, "hen", roomtest.For(gc.NodeID(gc.Claim, "egg")))
	r.State("ben", gc.Claim, "egg", roomtest.For(hen))

	var show func(items []gc.OutlineItem) string
	show = func(items []gc.OutlineItem) (text string) {
		for _, item := range items {
			text += "(" + string(item.Role) + " " + r.Node(item.ID).Name + map[bool]string{true: "^"}[item.Repeat] + show(item.Children) + ")"
		}
		return text
	}
	equal(t, show(r.Outline()),
		"(root where(option here(for stay^)(for cheap)(against there^))(option there)(decision stay))(root hen(for egg(for hen^)))")
}
