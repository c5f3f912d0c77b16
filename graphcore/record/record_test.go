package record_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
	rt "github.com/synapse-rooms/synapse/graphcore/roomtest"
)

var update = flag.Bool("update", false, "rewrite the expected records in testdata")

// debate uses every part of the record. say may change each thing that a person typed.
func debate(language string, say func(string) string) *rt.Room {
	r := rt.New(say("Where do sessions live?"), language)
	for _, name := range []string{"Ana", "Ben", "Carla", "Dev"} {
		r.Post(gc.Member{Name: say(name)}.Entry(name))
	}
	question := r.State("Ana", gc.Question, say("Where should we store sessions?"))
	postgres := r.State("Ben", gc.Claim, say("Postgres can hold them"), rt.Answering(question))
	redis := r.State("Carla", gc.Claim, say("Redis is made for this"), rt.Answering(question))
	run := r.State("Dev", gc.Claim, say("We already run it"), rt.For(postgres))
	load := r.State("Dev", gc.Evidence, say("It peaked at 12% load in March"), rt.For(run))
	r.State("Ana", gc.Claim, say("One more system means one more pager"), rt.Against(redis))
	r.State("Carla", gc.Claim, say("Expiry will bloat the table"), rt.Against(postgres))
	r.Read(gc.KindModel, r.Say("Ben", "Back to "+say("latency")+".\nIt matters."), gc.Concept, say("latency"))
	cookies := r.State("Dev", gc.Decision, say("Keep signed cookies for now"))
	decision := r.State("Ana", gc.Decision, say("Move sessions to the main database"), rt.Resolving(question), rt.For(postgres))
	day := r.State("Ben", gc.Claim, say("Sessions should last a day"))
	hate := r.State("Dev", gc.Claim, say("People hate logging in"), rt.Against(day))
	r.State("Ana", gc.Claim, say("Passkeys make it one tap"), rt.Against(hate))
	r.State("Carla", gc.Evidence, say("The audit asked for 24 hours"), rt.For(day))
	r.State("Carla", gc.Question, say("Who migrates the old sessions?"))
	r.Review("Ana", gc.Review{Action: gc.ActionReject, Item: r.State("Ben", gc.Claim, say("Lunch is here"))})
	r.Review("Ana", gc.Review{Action: gc.ActionConfirm, Item: load})
	r.Review("Ana", gc.Review{Action: gc.ActionAdd, Node: &gc.Node{Type: gc.Question, Name: say("Do we tell customers?")}})
	r.Review("Dev", gc.Review{Action: gc.ActionAccept, Item: cookies})
	r.Review("Ana", gc.Review{Action: gc.ActionSupersede, Item: cookies, By: decision})

	objection := r.Draft("Carla", gc.Review{Action: gc.ActionObject, Item: decision, Reason: say("Nobody has measured the writes")})
	late := gc.Message{Author: "Carla", Clock: r.Tick(), SentAt: r.Tick(), Text: say("Sorry, I was in a tunnel")}.Entry()
	r.Review("Ana", gc.Review{Action: gc.ActionAccept, Item: decision})
	r.Review("Ben", gc.Review{Action: gc.ActionAccept, Item: decision})
	r.Review("Ana", gc.Review{Action: gc.ActionClose})
	r.Post(gc.Reading{Kind: gc.KindSummary, Clock: r.Tick(), Summary: say("Sessions move to Postgres; their length is disputed.")}.Entry())
	r.Post(objection)
	r.Post(late)
	return r
}

func unchanged(text string) string { return text }

func render(t interface{ Fatal(...any) }, view *gc.View, formats ...string) []record.File {
	var all []record.File
	for _, format := range formats {
		files, err := record.Files(view, format, record.Options{Heads: []string{"beef", "abba"}})
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, files...)
	}
	return all
}

func TestRecordsReadAsExpected(t *testing.T) {
	for name, r := range map[string]*rt.Room{"english": debate("en", unchanged), "spanish": debate("es-MX", unchanged), "meeting": meeting("en", unchanged), "reunion": meeting("es", unchanged), "empty": rt.New("", "en")} {
		var archive txtar.Archive
		for _, file := range render(t, r.View, "md", "madr", "argdown", "mermaid") {
			archive.Files = append(archive.Files, txtar.File{Name: file.Name, Data: file.Data})
		}
		path, got := "testdata/"+name+".txtar", txtar.Format(&archive)
		if *update {
			if err := os.WriteFile(path, got, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("if this is right, run with -update:\n%s", diff.Diff(path, want, "got", got))
		}
	}
}

func TestTheSameEntriesGiveTheSameBytesAndKeepAllDissent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries := rt.Tangle(t)
		a, b := gc.NewView(), gc.NewView()
		a.Add(entries...)
		b.Add(rapid.Permutation(entries).Draw(t, "order")...)
		files := render(t, a, record.Formats...)
		if !slices.EqualFunc(files, render(t, b, record.Formats...), func(x, y record.File) bool { return bytes.Equal(x.Data, y.Data) }) {
			t.Fatal("the order of the entries changed the record")
		}
		document, objections := string(files[0].Data), len(a.StrandedObjections())
		for _, n := range a.Nodes() {
			objections += len(n.Objections)
		}
		if shown := len(regexp.MustCompile(`(objects|objeta|blocks|bloquea): because `).FindAllString(document, -1)); shown != objections {
			t.Fatalf("%d of %d objections are in\n%s", shown, objections, document)
		}
		if problem := parseMarkdown(document).brokenLink(); problem != "" {
			t.Fatal(problem)
		}
	})
}

// section is the text under a second-level heading.
func section(r *rt.Room, heading string) string {
	_, rest, _ := strings.Cut(record.RenderDocument(r.View, record.Options{}), "\n## "+heading+"\n")
	text, _, _ := strings.Cut(rest, "\n## ")
	return text
}

func contains(t *testing.T, text string, wanted map[string]bool) {
	t.Helper()
	for part, want := range wanted {
		if strings.Contains(text, part) != want {
			t.Errorf("has %q: want %v, in\n%s", part, want, text)
		}
	}
}

func TestADecisionClosesTheDisputeThatItResolves(t *testing.T) {
	r := rt.New("", "en")
	tabs := r.State("Ana", gc.Claim, "Tabs are better")
	spaces := r.State("Ben", gc.Claim, "Spaces align anywhere", rt.Against(tabs))
	contains(t, section(r, "Unresolved disputes"), map[string]bool{"Tabs are better — Ana": true, "Spaces align anywhere — Ben": true})
	r.State("Ana", gc.Decision, "Let the formatter choose", rt.Resolving(spaces))
	contains(t, section(r, "Unresolved disputes"), map[string]bool{"None found.": true})
	contains(t, section(r, "Decisions"), map[string]bool{"Tabs are better — Ana": true, "Spaces align anywhere — Ben": true})
}

func TestAnOptionIsPassedOverOnlyWhereTheGraphShowsAnotherWasTaken(t *testing.T) {
	for decision, want := range map[string]string{
		"We go with Postgres":   "passed over:**\n  - Mongo is flexible",
		"We will not use Mongo": "taken or passed over:**\n  - Postgres is proven",
		"The first one, then":   "taken or passed over:**\n  - Postgres is proven",
	} {
		r := rt.New("", "en")
		question := r.State("Ana", gc.Question, "Which database?")
		r.State("Ben", gc.Claim, "Postgres is proven", rt.Answering(question))
		r.State("Carla", gc.Claim, "Mongo is flexible", rt.Answering(question))
		r.State("Ana", gc.Decision, decision, rt.Resolving(question))
		contains(t, section(r, "Decisions"), map[string]bool{want: true})
	}
}

func TestAMotionThatADecisionRepeatsIsShownAsItsBacking(t *testing.T) {
	r := rt.New("", "en")
	motion := r.State("Ben", gc.Claim, "Freeze the API.")
	r.State("Carla", gc.Claim, "Freeze the API!")
	r.State("Dev", gc.Claim, "It is too early", rt.Against(motion))
	r.State("Ana", gc.Decision, "Freeze the API", rt.For(motion))
	contains(t, section(r, "Decisions"), map[string]bool{
		"**Backed by:** Ben, [turn 1](#turn-1); Carla, [turn 2](#turn-2)\n": true, "**Support:**": false, "**Dissent:**\n  - It is too early": true,
	})
}

func TestWhatOpposesAnOptionIsKeptWhileAnyOptionMayHaveBeenTaken(t *testing.T) {
	r := rt.New("", "en")
	question := r.State("Ana", gc.Question, "Which one?")
	wanted := map[string]bool{}
	for _, name := range strings.Fields("red orange yellow green blue indigo violet") {
		r.State("Carla", gc.Claim, "Anything but "+name, rt.Against(r.State("Ben", gc.Claim, name, rt.Answering(question))))
		wanted["Anything but "+name] = true
	}
	r.State("Ana", gc.Decision, "The last one", rt.Resolving(question))
	contains(t, section(r, "Decisions"), wanted)
}

func TestARewordedDecisionShowsWhatWasAccepted(t *testing.T) {
	r := rt.New("", "en")
	id := r.State("Ana", gc.Decision, "Ship on Friday")
	r.Review("Ben", gc.Review{Action: gc.ActionAccept, Item: id})
	r.Review("Ana", gc.Review{Action: gc.ActionRename, Item: id, Name: "Ship today"})
	contains(t, section(r, "Decisions"), map[string]bool{"**Accepted**": false, "Ben accepted another wording: “Ship on Friday”.": true})
}

func TestALongDecisionIsWholeUnderAShortHeading(t *testing.T) {
	r := rt.New("", "en")
	name := "Ship on Friday" + strings.Repeat(", and tell the team", 10) + ", unless the tests fail"
	r.State("Ana", gc.Decision, name)
	contains(t, section(r, "Decisions"), map[string]bool{"…\n\n> " + name + "\n": true, "### 1. " + name: false})
}

func TestALongDecisionIsHeadedByItsFirstSentence(t *testing.T) {
	r := rt.New("", "en")
	rest := "Tell the team" + strings.Repeat(", and tell them again", 10)
	r.State("Ana", gc.Decision, "Ship to Dr. Ruiz on Friday. "+rest)
	contains(t, section(r, "Decisions"), map[string]bool{"### 1. Ship to Dr. Ruiz on Friday.\n\n> " + rest + "\n": true})
}

func TestAStatementStartsWithACapitalUnlessItStartsWithAName(t *testing.T) {
	for said, want := range map[string]string{
		"we'll ship": "We'll ship", "¿éste o aquél?": "¿Éste o aquél?",
		"iOS goes first": "iOS goes first", "max_age is an hour": "max_age is an hour", "ben ships it": "ben ships it",
	} {
		r := rt.New("", "en")
		r.Say("ben", "hello")
		r.State("Ana", gc.Decision, said)
		contains(t, section(r, "Decisions"), map[string]bool{"### 1. " + want + "\n": true})
	}
}

func TestEachStatementHasOnePlace(t *testing.T) {
	r := rt.New("", "en")
	where := r.State("Ana", gc.Question, "Where do we meet?")
	lisbon := r.State("Ben", gc.Claim, "Lisbon is cheap", rt.Answering(where))
	oslo := r.State("Carla", gc.Claim, "Oslo is closer", rt.Answering(where), rt.Against(lisbon))
	r.State("Dev", gc.Evidence, "Half of us live there", rt.For(oslo))
	r.State("Ben", gc.Claim, "It is dark by three", rt.Against(oslo))
	rome := r.State("Dev", gc.Claim, "Rome has the food", rt.Answering(where))
	r.State("Ben", gc.Claim, "Anywhere quieter", rt.Answering(where), rt.Against(rome))
	r.State("Ana", gc.Decision, "Book it", rt.Resolving(where), rt.For(lisbon))
	when := r.State("Ana", gc.Question, "Which month?")
	may := r.State("Ben", gc.Claim, "May is free", rt.Answering(when))
	r.State("Carla", gc.Claim, "June is warmer", rt.Answering(when))
	r.State("Dev", gc.Evidence, "The calendar is empty", rt.For(may))

	body, _, _ := strings.Cut(record.RenderDocument(r.View, record.Options{}), "## Core of the argument")
	for _, m := range r.Messages() {
		if count := strings.Count(body, m.Text); count != 1 {
			t.Errorf("%q stands %d times in\n%s", m.Text, count, body)
		}
	}
	contains(t, section(r, "Decisions"), map[string]bool{"**Dissent:**\n  - Oslo is closer — Carla, [turn 3](#turn-3) *(an option passed over)*": true})
	contains(t, section(r, "Open questions"), map[string]bool{"- Which month?": true, "*Option:* May is free": true, "*Option:* June": true})
}

func TestACycleOfSupportEnds(t *testing.T) {
	r := rt.New("", "en")
	hen := r.State("Ana", gc.Claim, "hen", rt.For(gc.NodeID(gc.Claim, "egg")), rt.For(gc.NodeID(gc.Decision, "farm")))
	egg := r.State("Ben", gc.Claim, "egg", rt.For(hen))
	r.State("Ana", gc.Decision, "farm", rt.For(egg))
	if text := section(r, "Decisions"); strings.Count(text, "Hen —") != 1 || strings.Count(text, "Egg —") != 1 {
		t.Error(text)
	}
}

func TestALongRoomGivesAShortRecordThatKeepsItsDissent(t *testing.T) {
	r := rt.Long(10_000)
	wanted := map[string]bool{"1000 decisions (20 with dissent), 1000 unresolved disputes and 1000 open questions": true, "more not shown": true}
	for round := range 20 {
		n := strconv.Itoa(round * 37)
		decision := gc.NodeID(gc.Decision, "Service "+n+" gets its own database")
		r.State("Carla", gc.Claim, "Too costly for "+n, rt.Against(decision))
		wanted["Too costly for "+n+" — Carla"] = true
		r.Post(gc.Review{Author: "Dev", Clock: r.Tick(), Action: gc.ActionObject, Item: decision, Reason: "Unproven at " + n + "."}.Entry())
		wanted["Dev objects: Unproven at "+n+"."] = true
	}
	document := record.RenderDocument(r.View, record.Options{})
	contains(t, document, wanted)
	if len(document) > 50_000 {
		t.Errorf("the record has %d bytes", len(document))
	}
}

func TestTheTranscriptIsAnOptionalAppendix(t *testing.T) {
	r := debate("en", unchanged)
	for _, transcript := range []bool{false, true} {
		document := record.RenderDocument(r.View, record.Options{Transcript: transcript})
		contains(t, document, map[string]bool{"Lunch is here": transcript, "## Sources": !transcript})
		if problem := parseMarkdown(document).brokenLink(); problem != "" {
			t.Error(problem)
		}
	}
}

func TestALongMessageIsCutToItsQuotes(t *testing.T) {
	r := rt.New("", "en")
	filler := strings.Repeat("and so on ", 30)
	r.Read(gc.KindModel, r.Say("Ana", filler+"we must ship "+filler), gc.Claim, "we must ship")
	contains(t, section(r, "Sources"), map[string]bool{"> … we must ship …\n": true})
}

func TestJSONHasTheFieldsThatScriptsRelyOn(t *testing.T) {
	var export struct {
		Version                int
		Messages, Nodes, Edges []map[string]any
	}
	if err := json.Unmarshal(render(t, rt.Long(10).View, "json")[0].Data, &export); err != nil {
		t.Fatal(err)
	}
	question := export.Nodes[slices.IndexFunc(export.Nodes, func(n map[string]any) bool { return n["type"] == "Question" })]
	for want, object := range map[string]map[string]any{
		"author authorName id sentAt state text turn": export.Messages[0],
		"id name open proposedBy sources status type": question,
		"from id sources status to type":              export.Edges[0],
		"message quote turn":                          question["sources"].([]any)[0].(map[string]any),
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(object)), " "); got != want || export.Version != 10 {
			t.Errorf("version %d has the fields %q, want %q", export.Version, got, want)
		}
	}
	contains(t, string(render(t, gc.NewView(), "json")[0].Data), map[string]bool{`"nodes": []`: true, "null": false})
}

func TestMADRDownloadsAsAZipOfItsFiles(t *testing.T) {
	view := debate("en", unchanged).View
	download, err := record.Export(view, "madr", record.Options{Heads: []string{"abba", "beef"}})
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(download.Data), int64(len(download.Data)))
	if err != nil || len(archive.File) != 2 {
		t.Fatal(archive, err)
	}
	for _, file := range render(t, view, "madr") {
		if data, err := fs.ReadFile(archive, file.Name); err != nil || !bytes.Equal(data, file.Data) {
			t.Errorf("%s differs in the zip: %v", file.Name, err)
		}
	}
}

func TestFileNamesAreSafeWhateverTheTitle(t *testing.T) {
	for title, want := range map[string]string{"../../¿Qué año?\r\n\"x": "que-ano-x.md", "数据库": "record.md", "": "record.md"} {
		if got := render(t, rt.New(title, "en").View, "")[0].Name; got != want {
			t.Errorf("%q gives %q, want %q", title, got, want)
		}
	}
}

func TestAnUnknownFormatIsRefusedWithTheKnownOnes(t *testing.T) {
	_, err := record.Export(gc.NewView(), "pdf", record.Options{})
	if !errors.Is(err, record.ErrUnknownFormat) || !strings.Contains(err.Error(), "argdown") {
		t.Error(err)
	}
}

func BenchmarkRenderDocument(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			view := rt.Long(size).View
			view.Nodes()
			for b.Loop() {
				record.RenderDocument(view, record.Options{})
			}
		})
	}
}

// The same question comes back with new answers and new decisions each time.
func BenchmarkRenderOneQuestionDecidedOverAndOver(b *testing.B) {
	for _, size := range []int{2_000, 20_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			r := rt.New("", "en")
			question := r.State("Ana", gc.Question, "Do we ship?")
			yes := r.State("Ana", gc.Claim, "Yes", rt.Answering(question))
			for round := range size / 2 {
				r.State("Ben", gc.Claim, "Wait for fix "+strconv.Itoa(round), rt.Answering(question), rt.Against(yes))
				r.State("Ana", gc.Decision, "Ship build "+strconv.Itoa(round), rt.Resolving(question), rt.For(yes))
			}
			r.Nodes()
			for b.Loop() {
				record.RenderDocument(r.View, record.Options{})
			}
		})
	}
}
