package builtin

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/graphcore"
)

// chat makes turns of "Name: text" lines. "Name>2: text" replies to the second.
func chat(lines ...string) (turns []graphcore.Turn) {
	for i, line := range lines {
		speaker, text, _ := strings.Cut(line, ": ")
		name, replyTo, _ := strings.Cut(speaker, ">")
		turns = append(turns, graphcore.Turn{ID: strconv.Itoa(i + 1), Author: "id of " + name, AuthorName: name, Text: text, ReplyTo: replyTo})
	}
	return turns
}

// findings lists a chat's nodes as "Type: name", and its edges as "turn TYPE turn".
func findings(lines ...string) (found []string) {
	r, firstTurn := NewReader(""), map[graphcore.NodeRef]string{}
	for _, turn := range chat(lines...) {
		p := r.Read(turn)
		for _, n := range p.Nodes {
			if firstTurn[n.Ref()] == "" {
				firstTurn[n.Ref()] = n.Message
				found = append(found, fmt.Sprintf("%s: %s", n.Type, n.Name))
			}
		}
		for _, e := range p.Edges {
			found = append(found, fmt.Sprintf("%s %s %s", firstTurn[e.From], e.Type, firstTurn[e.To]))
		}
	}
	return found
}

// expect takes findings that must be there, and after "no " the starts of those that must not.
func expect(t *testing.T, found []string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if start, forbidden := strings.CutPrefix(want, "no "); forbidden {
			if slices.ContainsFunc(found, func(f string) bool { return strings.HasPrefix(f, start) }) {
				t.Errorf("want %s in %q", want, found)
			}
		} else if !slices.Contains(found, want) {
			t.Errorf("want %q in %q", want, found)
		}
	}
}

func TestADebateGivesItsQuestionOptionsObjectionEvidenceAndDecision(t *testing.T) {
	expect(t, findings(
		"Ana: Should we move the archive to tape?",
		"Ben: I think we should move the archive to tape.",
		"Cy: I disagree, restoring from tape is too slow for support.",
		"Dee: True, we measured 9 hours for one restore last month.",
		"Ana: OK, decision: we keep the archive on disk.",
	),
		"Question: Should we move the archive to tape?", "Claim: we should move the archive to tape", "2 ANSWERS 1",
		"Claim: restoring from tape is too slow for support", "3 CONTRADICTS 2",
		"Evidence: we measured 9 hours for one restore last month", "4 SUPPORTS 3",
		"Decision: we keep the archive on disk", "5 RESOLVES 1", "Concept: archive", "Concept: tape",
	)
}

func TestASpanishDebateGivesASpanishGraphInARoomWithNoLanguage(t *testing.T) {
	expect(t, findings(
		"Ana: ¿Deberíamos pasar el archivo a cinta?",
		"Ben: Yo creo que deberíamos pasar el archivo a cinta.",
		"Cy: No estoy de acuerdo, restaurar desde cinta es demasiado lento.",
		"Ana: Queda decidido: el archivo sigue en disco.",
	),
		"Question: ¿Deberíamos pasar el archivo a cinta?", "2 ANSWERS 1", "Claim: restaurar desde cinta es demasiado lento",
		"3 CONTRADICTS 2", "Decision: el archivo sigue en disco", "4 RESOLVES 1",
	)
}

func TestOtherLanguagesStillGiveQuestionsAndClaims(t *testing.T) {
	expect(t, findings("Ana: Sollten wir die Datenbank noch vor dem Sommer migrieren?", "Ben: 我认为迁移的成本太高了"),
		"Question: Sollten wir die Datenbank noch vor dem Sommer migrieren?", "Claim: 我认为迁移的成本太高了")
}

func TestSmallTalkAndProcedureGiveNothing(t *testing.T) {
	if found := findings(
		"Al: hey all, happy friday!", "Bo: morning! how's everyone doing?", "Cy: good thanks, just got back from the gym",
		"Al: did you try that new ramen place?", "Bo: yeah we went on tuesday, it was lovely", "Cy: lol",
		"Al: Can you hear me?", "Bo: Yes, loud and clear.", "Al: Let's get started.", "Al: Let's move on to the next item.",
		"Cy: hola, buenos días a todos", "Bo: brb", "Al: 👍", "Al: https://example.com/agenda", "Bo: thanks, see you tomorrow",
	); len(found) > 0 {
		t.Errorf("found %q", found)
	}
}

func TestAReplyOrANameReachesPastLaterQuestions(t *testing.T) {
	questions := []string{
		"Ana: Which database should we use for billing?",
		"Ben: Which queue should we use for the exports?",
	}
	expect(t, findings(append(questions, "Cy>1: The managed one is the safest choice for us.")...), "3 ANSWERS 1", "no 3 ANSWERS 2")
	expect(t, findings(append(questions, "Cy: @Ana the managed one is the safest choice for us.")...), "3 ANSWERS 1", "no 3 ANSWERS 2")
	expect(t, findings(append(questions, "Cy: ana: the managed one is the safest choice for us")...), "3 ANSWERS 1", "no 3 ANSWERS 2")
}

func TestABareYesAnswersAQuestionAndIDoNotKnowLeavesItOpen(t *testing.T) {
	const question = "Ana: Should the export include deleted accounts?"
	expect(t, findings(question, "Ben: yes"), "2 ANSWERS 1")
	expect(t, findings(question, "Ben: No idea, I'll ask legal."), "no 2 ANSWERS")
}

func TestAVoteIsAnotherSourceOfWhatItBacks(t *testing.T) {
	r := NewReader("en")
	var last graphcore.Proposal
	for _, turn := range chat("Ana: I think we should freeze the schema until June.", "Ben: +1", "Cy: Agreed!") {
		last = r.Read(turn)
	}
	want := graphcore.ProposedNode{Type: graphcore.Claim, Name: "we should freeze the schema until June", Message: "3", Quote: "Agreed!"}
	if !slices.Contains(last.Nodes, want) || len(last.Edges) > 0 {
		t.Errorf("got %+v", last)
	}
}

func TestBareDissentFromADecisionIsKept(t *testing.T) {
	for _, dissent := range []string{"-1", "I disagree.", "I still think that's a mistake", "No estoy de acuerdo."} {
		expect(t, findings("Ana: Decision: we drop the free tier.", "Ben: "+dissent), "2 CONTRADICTS 1")
	}
	expect(t, findings("Ana: Decision: we drop the free tier.", "Ben: I don't disagree"), "no 2 CONTRADICTS")
}

func TestTalkAboutDecidingIsNoDecision(t *testing.T) {
	for _, text := range []string{
		"We haven't decided to drop Redis.", "Did we decide to drop Redis?", "If we decided to drop Redis, we would need a new cache.",
		"I think we should go with Redis.", "Maybe we'll go with Redis.", "Nobody agreed that we drop Redis.", "We won't go with Redis if it costs more.",
		"The decision is hard to reverse.", "Agreed: the cache is too slow.", "We all agree that the cache is too slow.",
		"Let's discuss the Redis upgrade next week.", "Todavía no hemos decidido quitar Redis.",
	} {
		expect(t, findings("Ana: "+text), "no Decision")
	}
}

func TestAChairsRulingOnAQuestionIsADecision(t *testing.T) {
	expect(t, findings("Ana: do we merge the gcc patch or close it?", "Ben: it builds fine here", "Ana: ok then I'll merge the patch today"),
		"Decision: I'll merge the patch today", "3 RESOLVES 1")
}

func TestAnAdditionOrAnAsideIsNoDispute(t *testing.T) {
	expect(t, findings(
		"Ana: We should move the archive to tape.", "Ben: And the old invoices can go with the archive.", "Cy: The loading dock closes at five on Fridays.",
	), "no 2 CONTRADICTS", "no 3 CONTRADICTS")
}

func TestAnAnnouncedPlanIsADecision(t *testing.T) {
	expect(t, findings("Ana: so what we're going to do is move the archive to tape"), "Decision: what we're going to do is move the archive to tape")
}

func TestARoomsRegisterShowsInItsTurns(t *testing.T) {
	for want, lines := range map[register][]string{
		written: {"Ana: Should we move the archive?", "Ben: Yes, before March.", "Ana: ok"},
		casual:  {"Ana: how do i mount it", "Ben: try the disk tool", "Ana: Thanks"},
		spoken:  {"Ana: So um the the case should be rubber.", "Ben: Yeah, uh, that's what I meant.", "Ana: Good."},
	} {
		r := NewReader("en")
		for _, turn := range chat(lines...) {
			r.Read(turn)
		}
		if got := r.previous().register; got != want {
			t.Errorf("%q: register %d, want %d", lines, got, want)
		}
	}
}

func TestADecisionResolvesOnlyAQuestionThatItBearsOn(t *testing.T) {
	expect(t, findings("Ana: Should we ship on Friday?", "Ben: Decision: we rewrite the parser in Rust."), "no 2 RESOLVES")
}

func TestADecisionResolvesTheDisputeOverTheClaimThatItAdopts(t *testing.T) {
	expect(t, findings(
		"Ana: I think we should close the Leeds warehouse.",
		"Ben: I disagree, northern deliveries would take a day longer.",
		"Cy: We decided to close the Leeds warehouse in March.",
	), "2 CONTRADICTS 1", "1 SUPPORTS 3", "3 RESOLVES 1")
}

func TestAFormalResolutionIsOneDecisionUnderItsTopic(t *testing.T) {
	const wording = "Keep the header. Make it optional, but document it"
	found := findings("Chair: Topic: The Link header", "Chair: PROPOSAL: "+wording+".", "Ben: +1", "Chair: RESOLVED: "+wording+".")
	expect(t, found, "Question: The Link header", "2 ANSWERS 1", "Decision: "+wording, "4 RESOLVES 1", "2 SUPPORTS 4", "no Decision: Make")
}

func TestAParaphraseReusesANodeAndAnotherClaimDoesNot(t *testing.T) {
	found := findings(
		"Ana: We should use the small model for summaries.",
		"Ben: I think we really need to use a small model for the summaries.",
		"Cy: We should use the large model for summaries.",
	)
	expect(t, found, "Claim: We should use the small model for summaries", "no Claim: we really", "Claim: We should use the large model for summaries")
}

func TestEveryProposalIsValidStandsAloneAndIsTheSameEachTime(t *testing.T) {
	pool := developmentTurns(t)
	rapid.Check(t, func(t *rapid.T) {
		first, second, texts := NewReader("es"), NewReader("es"), map[string]string{}
		for i, turn := range rapid.SliceOfN(rapid.SampledFrom(pool), 1, 15).Draw(t, "turns") {
			turn.ID, turn.ReplyTo = strconv.Itoa(i), strconv.Itoa(rapid.IntRange(-20, i).Draw(t, "replyTo"))
			texts[turn.ID] = turn.Text
			p := first.Read(turn)
			if again := second.Read(turn); !reflect.DeepEqual(p, again) {
				t.Fatalf("%+v, then %+v", p, again)
			}
			if clean := graphcore.SanitizeProposal(p, func(id string) string { return texts[id] }); !reflect.DeepEqual(clean, p) {
				t.Fatalf("%+v was sanitized to %+v", p, clean)
			}
			for _, e := range p.Edges {
				for _, end := range []graphcore.NodeRef{e.From, e.To} {
					if !slices.ContainsFunc(p.Nodes, func(n graphcore.ProposedNode) bool { return n.Ref() == end }) {
						t.Fatalf("%+v lacks the node %v", p, end)
					}
				}
			}
		}
	})
}

// FuzzRead takes a chat as lines. One message that made a Reader panic would stop its room for good.
func FuzzRead(f *testing.F) {
	f.Add("Should we ship, or not?\nyes\nI disagree, it is slow.\n+1\nRESOLVED: ship it\n-1\nTopic: @ana\nok so let's, right?")
	f.Add("¿Y si lo hacemos?\nvale, pero no\nqueda decidido: sí\nana: que es que")
	f.Add("## Conclusion|1. Ben to ship by Jan 22|- Ana: ok\nwhich one?\nI vote Ghent, since it is\nmy pick is\nTo recap, we wait\n👍\nben, can you\nla armo yo")
	f.Fuzz(func(t *testing.T, lines string) {
		r, texts := NewReader(""), map[string]string{}
		var turns []graphcore.Turn
		for i, text := range strings.Split(strings.ToValidUTF8(lines, ""), "\n") {
			name := []string{"Ana", "Ben", ""}[len(text)%3]
			turn := graphcore.Turn{ID: strconv.Itoa(i), Author: name, AuthorName: name, Text: text, ReplyTo: strconv.Itoa(i - len(text)%7)}
			turn.Text = strings.ReplaceAll(text, "|", "\n")
			if len(text)%2 == 0 {
				turn.ReplyTo = ""
			}
			texts[turn.ID], turns = turn.Text, append(turns, turn)
			for _, n := range r.Read(turn).Nodes {
				if !strings.Contains(texts[n.Message], n.Quote) {
					t.Fatalf("%+v is not in its message", n)
				}
			}
		}
		RuleOut("", turns)
		cited := FindWithdrawals("", turns)
		for _, action := range append(FindActions("", turns), ActionAt("", turns, len(turns)-1)) {
			cited = append(cited, action.Sources...)
		}
		for _, c := range cited {
			if !strings.Contains(texts[c.Message], c.Quote) {
				t.Fatalf("%+v is not in its message", c)
			}
		}
	})
}

func TestAReaderThatReplaysRecentTurnsCarriesOnAlike(t *testing.T) {
	const restart, after = 3 * Memory, 100
	turns := developmentTurns(t)[:restart+after]
	original, restarted, alike := NewReader(""), NewReader(""), 0
	for i, turn := range turns {
		want := original.Read(turn)
		if i >= restart-Memory {
			if got := restarted.Read(turn); i >= restart && reflect.DeepEqual(got.Edges, want.Edges) {
				alike++
			}
		}
	}
	if alike < after*95/100 {
		t.Errorf("only %d of %d turns gave the same edges", alike, after)
	}
}

func TestMemoryLevelsOffInALongRoom(t *testing.T) {
	r, turns := NewReader(""), developmentTurns(t)
	heapAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			turn, unique := turns[i%len(turns)], strconv.Itoa(i)
			turn.ID, turn.ReplyTo, turn.AuthorName, turn.Text = unique, strconv.Itoa(i-3), "guest"+unique, turn.Text+" The widget"+unique+" is slow."
			r.Read(turn)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	empty := heapAfter(0, 0)
	full, later := heapAfter(0, 2*Memory)-empty, heapAfter(2*Memory, 12*Memory)-empty
	if later > 2*full {
		t.Errorf("the reader held %d bytes once full, and %d later", full, later)
	}
	runtime.KeepAlive(r)
}

func longest(sentence string) string {
	return strings.Repeat(sentence, graphcore.MaxMessageLength/len(sentence))
}

func TestTheLongestMessagesGiveSmallProposals(t *testing.T) {
	r := NewReader("")
	for i, sentence := range []string{"We should cache the index. ", "the cache is slow, ", "a", "RESOLVED: Keep it all. ", "no ", "why? ", "("} {
		turn := graphcore.Turn{ID: strconv.Itoa(i), Author: strconv.Itoa(i % 2), Text: longest(sentence)}
		if size := len(fmt.Sprint(r.Read(turn))); size > 100_000 {
			t.Errorf("%q repeated gave a proposal of %d bytes", sentence, size)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	turns := developmentTurns(b)
	for _, earlier := range []int{100, 100_000} {
		r := NewReader("")
		for i := range earlier {
			r.Read(turns[i%len(turns)])
		}
		b.Run(fmt.Sprintf("after %d messages", earlier), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				r.Read(turns[i%len(turns)])
			}
		})
	}
	for name, sentence := range map[string]string{"prose": "We should cache the index, because it is slow. ", "run-on": "and the cache is slow, "} {
		b.Run("16,000 characters of "+name, func(b *testing.B) {
			r, turn := NewReader(""), graphcore.Turn{Text: longest(sentence)}
			for b.Loop() {
				r.Read(turn)
			}
		})
	}
}
