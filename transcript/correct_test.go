package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/transcript"
)

func TestAPersonCanCorrectTheSpeakers(t *testing.T) {
	const (
		talk     = "Agenda item: x\nana_: When?\nRedis: Fast.\nBudget: Small.\nAna Ruiz: Friday.\n"
		doubtful = "Ana: I propose Redis.\nJitter: 20 ms\nAna: Fine.\n"
		slack    = `[{"user":"U1","ts":"1.0","text":"a"},{"user":"U2","ts":"2.0","text":"b"},{"user":"U3","ts":"3.0","thread_ts":"2.0","text":"c"}]`
	)
	type names = []string
	for _, c := range []struct {
		file    string
		options transcript.Options
		want    string
	}{
		{talk, transcript.Options{Join: names{"ANA_=Ana Ruiz"}, NotSpeakers: names{"redis"}}, `Ana Ruiz | "When?\nRedis: Fast.\nBudget: Small."`},
		{talk, transcript.Options{Join: names{"ana_=Ana Ruiz", "Ana Ruiz=Ana"}}, `Ana | "When?"`},
		{talk, transcript.Options{Join: names{"ana_=Ana_"}}, `Ana_ | "When?"`},
		{talk, transcript.Options{Speakers: names{"Budget"}}, `Budget | "Small."`},
		{talk, transcript.Options{NotSpeakers: names{"ana_"}}, "- 2 heading"},
		{talk, transcript.Options{Join: names{"ana_=Redis", "Redis=ana_"}}, "in a circle"},
		{talk, transcript.Options{Join: names{"Cy=Ana"}}, `cannot join "Cy=Ana"`},
		{talk, transcript.Options{NotSpeakers: names{"Cy"}}, `no message is by "Cy"`},
		{doubtful, transcript.Options{}, "choose speaker from [Jitter]: line 2"},
		{doubtful, transcript.Options{Speakers: names{"Jitter"}}, `Jitter | "20 ms"`},
		{doubtful, transcript.Options{NotSpeakers: names{"Jitter"}}, `Ana | "I propose Redis.\nJitter: 20 ms"`},
		{slack, transcript.Options{NotSpeakers: names{"U2"}}, `re 1 U3 | "c"`},
	} {
		if got := describe([]byte(c.file), c.options); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got\n%s\nwant %s", c.options, got, c.want)
		}
	}

	joined, _ := transcript.Read([]byte(slack), transcript.Options{Join: names{"U3=U1"}})
	if messages, _ := messagesOf(t, joined.Entries()); messages[0].Author != messages[2].Author {
		t.Error("two accounts that were joined are still two members")
	}
	preview, err := transcript.Read([]byte(doubtful), transcript.Options{Preview: true})
	if err != nil || !preview.Summary().Speakers[1].Doubtful {
		t.Errorf("a preview should mark the doubt: %v", err)
	}
}

func TestTheSummaryCountsWhatWasLeftOutAndShowsNothingPrivate(t *testing.T) {
	read, err := transcript.Read([]byte("Queue\nAna: When?\nBudget: small\nBen to Ana (Privately): secret\nBen: Fri\u009bday.\nCy has left the meeting\nAna: Good.\n"), transcript.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const want = `Read "Queue" as "Name: text": 3 messages from 2 speakers.
Speakers: "Ana" (2), "Ben" (1)
Not taken for speakers: "Budget"
First messages:
  "Ana: When? Budget: small"
  "Ben: Fri\u009bday."
  "Ana: Good."
Left out:
  1 line of heading, on line 1: "Queue"
  1 private message, on line 4
  1 notice from the program, on line 6: "Cy has left the meeting"
`
	if got := read.Summary().String(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestASummaryStaysSmallForAFileOfManySpeakers(t *testing.T) {
	var file []byte
	for i := range 2000 {
		file = fmt.Appendf(file, "<nick%d> %s\n", i, strings.Repeat("word ", 100))
	}
	read, _ := transcript.Read(file, transcript.Options{})
	if s := read.Summary(); len(s.Speakers)+s.MoreSpeakers != 2000 || s.MoreSpeakers == 0 || len(s.String()) > 2000 {
		t.Errorf("got %d speakers and %d more:\n%s", len(s.Speakers), s.MoreSpeakers, s)
	}
}
