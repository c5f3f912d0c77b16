package graphcore_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func TestOnlyAPersonsOwnSignatureForThisRoomVerifies(t *testing.T) {
	ana, eve := roomtest.Person("ana"), roomtest.Person("eve")
	message := gc.Message{Author: ana.Member(), Clock: 1, Text: "yes"}.Entry()
	signed := ana.Sign("room", message)
	with := func(text string) gc.Entry { return gc.Entry{Section: gc.SectionMessages, Text: text} }
	name := ana.Sign("room", gc.Member{Name: "Ana"}.Entry(ana.Member()))
	for _, entry := range []gc.Entry{signed, name, gc.Message{Author: "script", Text: "key-" + ana.Member()}.Entry()} {
		equal(t, gc.Verify("room", entry), nil)
	}
	evesOwn := eve.Sign("room", gc.Message{Author: eve.Member(), Clock: 1, Text: "yes"}.Entry())
	for why, entry := range map[string]gc.Entry{
		"unsigned":        message,
		"another room's":  ana.Sign("other", message),
		"changed":         with(strings.Replace(signed.Text, "yes", "no", 1)),
		"another's":       with(strings.Replace(evesOwn.Text, eve.Member(), ana.Member(), 1)),
		"added to":        with(strings.TrimSuffix(signed.Text, "}") + `,"text":"no"}`),
		"an escaped id":   with(strings.Replace(message.Text, "key-", `\u006bey-`, 1)),
		"a second author": with(`{"author":"script",` + message.Text[1:]),
		"another section": {Section: gc.SectionReviews, Text: signed.Text},
		"a moved name":    {Section: gc.SectionMembers, Key: eve.Member(), Text: name.Text},
	} {
		if err := gc.Verify("room", entry); !errors.Is(err, gc.ErrUnsigned) {
			t.Errorf("%s: got %v", why, err)
		}
	}
	proof := ana.SignRedaction("room", "m")
	equal(t, []bool{gc.VerifyRedaction("room", "m", ana.Member(), proof), gc.VerifyRedaction("room", "n", ana.Member(), proof)}, []bool{true, false})
}

func FuzzWhatVerifiesUnsignedIsNeverAPersons(f *testing.F) {
	f.Add(gc.Message{Author: roomtest.Person("ana").Member(), Text: "yes"}.Entry().Text)
	f.Fuzz(func(t *testing.T, text string) {
		entry := gc.Entry{Section: gc.SectionMessages, Text: text}
		if gc.Verify("room", entry) == nil && !entry.IsStub() {
			for _, m := range fold([]gc.Entry{entry}).Messages() {
				equal(t, gc.IsVerified(m.Author), false)
			}
		}
	})
}

func TestSeenTellsOnePersonsDevicesApart(t *testing.T) {
	r := roomtest.New("", "en")
	phone := gc.Message{Author: "ana", Device: "phone", Clock: r.Tick(), Text: "wait"}.Entry()
	r.Post(gc.Message{Author: "ana", Device: "laptop", Clock: r.Tick(), Text: "done"}.Entry())
	r.Review("ben", gc.Review{Action: gc.ActionClose})
	r.Post(phone)
	equal(t, []bool{r.Messages()[0].Late, r.Messages()[1].Late}, []bool{true, false})
}

func TestAJoinChangesWhatIsShownAndWhoseInboxHears(t *testing.T) {
	r := roomtest.New("", "en")
	r.Post(gc.Member{Name: "Carla"}.Entry("old"))
	carla := r.Join("Carla")
	claim := r.State("old", gc.Claim, "ship it")
	r.State("ben", gc.Claim, "too soon", roomtest.Against(claim))
	equal(t, []any{r.Member(carla).Name, r.Member("old").Name, len(r.Inbox(carla))}, []any{"Carla", "Carla (2)", 0})

	join := r.Review(carla, gc.Review{Action: gc.ActionJoin, Member: "old", Into: carla})
	equal(t, []any{r.Member("old"), len(r.Inbox(carla))}, []any{gc.ViewMember{ID: "old", Name: "Carla", Person: gc.PersonID(carla), JoinedTo: carla}, 1})
	_, err := r.NewReview(carla, 0, gc.Review{Action: gc.ActionWithdraw, Message: r.Cite(1).Message})
	equal(t, err != nil, true)
	r.Review("ben", gc.Review{Action: gc.ActionUndo, Review: join})
	equal(t, len(r.Inbox(carla)), 0)
}

func TestTwoKeysAreJoinedOnlyIfBothAsk(t *testing.T) {
	r := roomtest.New("", "en")
	laptop, phone := r.Join("Carla"), r.Join("Carla's phone")
	for i, author := range []string{"script", laptop, phone} {
		r.Post(gc.Review{Author: author, Clock: r.Tick(), Action: gc.ActionJoin, Member: phone, Into: laptop}.Entry())
		equal(t, r.ShownAs(phone) == laptop, i == 2)
	}
}

func TestAnEditedMessageIsReadAgainAndItsOldItemsAreGone(t *testing.T) {
	r := roomtest.New("", "en")
	ana := r.Join("Ana")
	id := r.State(ana, gc.Decision, "ship on Friday")
	message := r.Cite(1).Message
	r.Say("ben", "fine by me")
	r.Look(gc.KindModelLook, lookOf(reworded(gc.Decision, "Ship on Friday", r.Cite(1)), reworded(gc.Decision, "Ship on Friday", r.Cite(2))))
	r.Review("ben", gc.Review{Action: gc.ActionAccept, Item: id})
	r.Post(gc.Review{Author: "ben", Clock: r.Tick(), Action: gc.ActionEdit, Message: message, Text: "never ship"}.Entry())
	equal(t, r.Node(id).Status, gc.StatusAccepted)

	r.Review(ana, gc.Review{Action: gc.ActionEdit, Message: message, Text: "do not ship on Friday"})
	equal(t, []any{names(r.Nodes()), texts(r.Pending(gc.KindBuiltin, 0)), r.UnlookedCount(gc.KindBuiltinLook)}, []any{[]string{}, "do not ship on Friday", 1})
	reading, _ := r.NewReading("test", gc.KindBuiltin, r.Tick(), []string{message}, gc.Proposal{
		Nodes: []gc.ProposedNode{{Type: gc.Decision, Name: "do not ship on Friday", Message: message, Quote: "do not ship on Friday"}},
	})
	r.Post(reading.Entry())
	slices.Reverse(r.Entries)
	for _, v := range []*gc.View{r.View, fold(r.Entries)} {
		n := v.NodesIn(0, 1)[0]
		equal(t, []any{names(v.Nodes()), n.Status, v.Messages()[0].Edited}, []any{[]string{"do not ship on Friday"}, gc.StatusProposed, true})
	}
}

func TestAWithdrawnObjectionRaisesNoNoticeAndNeedsNoReading(t *testing.T) {
	r := roomtest.New("", "en")
	ben := r.Join("Ben")
	r.State(ben, gc.Claim, "too soon", roomtest.Against(r.State("ana", gc.Decision, "ship it")))
	r.Review(ben, gc.Review{Action: gc.ActionWithdraw, Message: r.Cite(2).Message})
	equal(t, []any{len(r.Edges()), len(r.Inbox("ana")), r.PendingCount(gc.KindBuiltin), r.Messages()[1].Withdrawn}, []any{0, 0, 0, true})
}

func TestRedactionLeavesNoWordOrIDOfAMessageAndAllElse(t *testing.T) {
	r := roomtest.New("", "en")
	ana := r.Join("Ana")
	question := r.State("ben", gc.Question, "how do we log in?")
	secret := r.State(ana, gc.Claim, "the password is hunter22", roomtest.Answering(question))
	message := r.Cite(2).Message
	doubt := r.State("ben", gc.Claim, "that is unsafe", roomtest.Against(secret))
	r.Review(ana, gc.Review{Action: gc.ActionDismiss, Notice: r.Inbox(ana)[0].ID})
	look := gc.Look{Proposal: r.FirstFindings(0, 3), Topics: []gc.TopicStart{{Title: "Using hunter22", Message: r.Cite(1).Message}}}
	look.Actions = []gc.ActionItem{{Text: "Change hunter22", Sources: []gc.Citation{r.Cite(3)}}}
	r.Look(gc.KindModelLook, look)
	r.Review("ben", gc.Review{Action: gc.ActionRename, Item: secret, Name: "use the password"})
	r.Review("ben", gc.Review{Action: gc.ActionConfirm, Item: doubt})
	r.Review("ben", gc.Review{Action: gc.ActionMark, Message: message, Type: "decision"})
	r.Review("ben", gc.Review{Action: gc.ActionObject, Item: question, Reason: "never paste Hunter22 here"})
	r.Review(ana, gc.Review{Action: gc.ActionEdit, Message: message, Text: "it is swordfish9 now"})
	r.Post(r.NewSummary("test", r.Tick(), "They shared a secret.", r.Revision()).Entry())
	ids := []string{secret, gc.EdgeID(gc.Answers, secret, question), gc.EdgeID(gc.Contradicts, doubt, secret)}

	left := gc.Redact(r.Entries, []string{message})
	for i, entry := range left {
		equal(t, entry.ID(), r.Entries[i].ID())
		equal(t, gc.RestatesRedacted(entry, map[string]bool{message: true}), false)
		for _, gone := range append(ids, "hunter22", "swordfish9", "password", "shared a secret") {
			if strings.Contains(strings.ToLower(entry.Text), gone) {
				t.Errorf("%q is still in %s", gone, entry.Text)
			}
		}
	}
	v := fold(left)
	equal(t, []any{names(v.Nodes()), v.Node(doubt).Status, len(v.Node(question).Objections)}, []any{[]string{"how do we log in?", "that is unsafe"}, gc.StatusConfirmed, 1})
	equal(t, []any{v.Messages()[1].Redacted, v.Messages()[1].Author, v.PendingCount(gc.KindBuiltin), gc.Redacted(left)}, []any{true, ana, 0, []string{message}})
	equal(t, gc.Redact(left, []string{message}), left)
	equal(t, gc.RestatesRedacted(r.Entries[slices.IndexFunc(r.Entries, func(e gc.Entry) bool { return e.ID() == message })], map[string]bool{message: true}), true)
}

func TestAFieldOfAScriptsOwnThatSharesANewFieldsNameSpoilsNoEntry(t *testing.T) {
	v := fold([]gc.Entry{{Section: gc.SectionMessages, Text: `{"author":"bot","device":{"os":"x"},"mentions":3,"after":[1],"text":"hi"}`}})
	equal(t, texts(v.Turns(0, 1)), "hi")
}
