package transcript_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/transcript"
)

var update = flag.Bool("update", false, "rewrite the expected results in testdata")

// describe is what a case expects: the messages, or the error.
func describe(data []byte, options transcript.Options) string {
	t, err := transcript.Read(data, options)
	if choice, ok := errors.AsType[*transcript.ChoiceError](err); ok {
		return fmt.Sprintf("choose %s from %v: %v\n", choice.Option, choice.Choices, err)
	} else if err != nil {
		return fmt.Sprintf("error: %v\n", err)
	}
	out := fmt.Sprintf("%s (%s)\n", t.Title, t.Language)
	for _, m := range t.Messages {
		if m.SentAt != 0 {
			out += time.UnixMilli(m.SentAt).UTC().Format(time.DateTime) + " "
		}
		if m.ReplyTo != 0 {
			out += fmt.Sprintf("re %d ", m.ReplyTo)
		}
		out += fmt.Sprintf("%s | %q\n", m.Speaker, m.Text)
	}
	for _, left := range t.Summary().LeftOut {
		out += fmt.Sprintf("- %d %s\n", left.Count, left.Reason)
	}
	return out
}

// A file in testdata holds cases in pairs: an input named for what it shows, then "want".
func eachCase(t testing.TB, visit func(name string, input []byte, want *[]byte)) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			visit(archive.Files[i].Name, archive.Files[i].Data, &archive.Files[i+1].Data)
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestEachFormatGivesItsWordsToTheirSpeakers(t *testing.T) {
	eachCase(t, func(name string, input []byte, want *[]byte) {
		got := describe(input, transcript.Options{})
		if *update {
			*want = []byte(got)
		} else if got != string(*want) {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, *want)
		}
	})
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	ways := map[string]func(string) string{
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"trailing spaces": strings.NewReplacer("\n", " \t\n").Replace,
		"no-break spaces": func(text string) string {
			if strings.Contains(text, `": `) || strings.Contains(text, "\nSubject: ") { // JSON and mail forbid them
				return text
			}
			return strings.ReplaceAll(text, " ", "\u00a0")
		},
		"loose accents": func(text string) string {
			if strings.Contains(text, `": `) { // JSON is taken as it is
				return text
			}
			return norm.NFD.String(text)
		},
		"byte-order mark": func(text string) string { return "\ufeff" + text },
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"blank lines":     func(text string) string { return "\n\n" + text + "\n\n" },
	}
	eachCase(t, func(name string, input []byte, want *[]byte) {
		if strings.Contains(string(*want), "line ") {
			return
		}
		for way, save := range ways {
			if got := describe([]byte(save(string(input))), transcript.Options{}); got != string(*want) {
				t.Errorf("%s, with %s:\n%s\nwant:\n%s", name, way, got, *want)
			}
		}
	})
}

func TestDatesInEverySpellingNameTheSameMinute(t *testing.T) {
	for _, stamp := range []string{
		"24/03/2024, 15:04 - ", "24/3/24 15:04 - ", "3/24/24, 3:04 PM - ", "3/24/24, 3:04\u202fPM - ",
		"24/3/24, 3:04 p.\u00a0m. - ", "24.03.24, 15:04 - ", "24-03-2024 15:04 - ", "2024-03-24 15:04 - ",
		"24/03/2024 à 15:04 - ", "24.3.2024 klo 15.04 - ", "2024/3/24 下午3:04 - ", "2024. 3. 24. 오후 3:04 - ",
		"[24/03/2024, 15:04:00] ", "\u200e[3/24/24, 3:04:00 PM] ", "[24.03.24, 15:04:00] ", "[15:04, 24/03/2024] ",
		"2024-03-24T15:04:00Z ", "2024-03-24T17:04:00.250+02:00 ", "[2024-03-24 10:04 -0500] ", "(2024-03-24 15:04:00) ",
		"[24 Mar 2024 15:04] ", "24-Mar-2024 15:04 - ", "March 24, 2024 at 3:04 pm - ", "Sun, 24 March 2024 15:04 ",
		"[24 de marzo de 2024, 15:04] ", "Mar 24th, 2024 15:04: ",
		"٢٤\u200f/٣\u200f/٢٠٢٤، ٣:٠٤ م - ", "24/3/24, 3:04 de la tarde - ", "2024-03-24, 15 h 04 - ", "24.03.2024 ÖS 3:04 - ",
		"24/3/24, 3:04 μ.μ. - ", "[24.03.24, 15:04 Uhr] ", "[२४/३/२४, ३:०४ pm] ", "2024年3月24日 下午3:04 - ", "15:04 24/03/2024 - ", "24.03.2024 г., 15:04 ч. - ",
	} {
		for _, said := range []string{"Ana: ship it", "<Ana> ship it"} {
			got := describe([]byte(stamp+said), transcript.Options{})
			if want := "Transcript (en)\n2024-03-24 15:04:00 Ana | \"ship it\"\n"; got != want {
				t.Errorf("%q: %s", stamp+said, got)
			}
		}
	}
}

func TestOptionsSupplyWhatTheFileLeavesOpen(t *testing.T) {
	const chat = "01/02/2024, 10:00 - Ana: yes\n"
	for _, c := range []struct {
		file    string
		options transcript.Options
		want    string
	}{
		{chat, transcript.Options{Dates: "dmy"}, "2024-02-01 10:00"},
		{chat, transcript.Options{Dates: "mdy"}, "2024-01-02 10:00"},
		{chat, transcript.Options{Dates: "ymd"}, "dates must be dmy or mdy"},
		{"24/03/2024, 10:00 - Ana: yes", transcript.Options{Dates: "mdy"}, "line 1: 24/03/2024 is not a date when read as mdy"},
		{"Ana: yes", transcript.Options{Name: `C:\talks\Launch plan.txt`}, "Launch plan (en)"},
		{"# Launch\nAna: yes", transcript.Options{Name: "a.txt"}, "Launch (en)"},
		{"# Launch\nAna: yes", transcript.Options{Title: "Mine", Language: "es"}, "Mine (es)"},
		{"Ana: yes", transcript.Options{Language: "español"}, "must be a tag"},
		{"Ana: yes", transcript.Options{Language: "es-MX"}, "Transcripción (es-MX)"},
		{"Ana: yes\nJos\xe9: \x93no\x94", transcript.Options{}, `José | "“no”"`},
		{"Íñigo: sí\nJos\xe9: no", transcript.Options{}, "line 2: this is not UTF-8"},
		{"\xc0\xed\xed\xe0: \xe4\xe0", transcript.Options{}, "line 1: this is not UTF-8"},
		{"%PDF-1.7", transcript.Options{}, "is a PDF"},
		{"A\x00n\x00a\x00:\x00", transcript.Options{}, "line 1: this is not UTF-8"},
		{`{"turns": [` + strings.Repeat("{},", 3_000_000), transcript.Options{}, "too many items"},
		{" \n", transcript.Options{}, "holds no messages"},
		{strings.Repeat(" ", transcript.MaxBytes+1), transcript.Options{}, "larger than 64 MiB"},
	} {
		if got := describe([]byte(c.file), c.options); !strings.Contains(got, c.want) {
			t.Errorf("%.40q with %+v: got %q, want %q", c.file, c.options, got, c.want)
		}
	}
}

func messagesOf(t interface{ Fatal(...any) }, entries []graphcore.Entry) (messages []graphcore.Message, ids []string) {
	for _, entry := range entries {
		if entry.Section == graphcore.SectionMessages {
			var m graphcore.Message
			if err := json.Unmarshal([]byte(entry.Text), &m); err != nil {
				t.Fatal(err)
			}
			messages, ids = append(messages, m), append(ids, entry.ID())
		}
	}
	return messages, ids
}

func TestEntriesKeepOrderRepeatsAndReplies(t *testing.T) {
	conversation := transcript.Transcript{Title: "Plan", Language: "en", Messages: []transcript.Message{
		{Speaker: "Ana", Text: "+1", SentAt: 5000},
		{Speaker: "ana", Text: "+1", SentAt: 5000},
		{Speaker: "Ben", Text: "my clock is behind", SentAt: 1000, ReplyTo: 2},
	}}
	entries := conversation.Entries()
	messages, ids := messagesOf(t, entries)
	if len(entries) != 6 || entries[0] != (graphcore.Room{Title: "Plan", Language: "en", CreatedAt: 5000}).Entry() {
		t.Fatalf("want the room, two members and three messages: %v", entries)
	}
	if ids[0] == ids[1] || messages[0].Author != messages[1].Author || messages[2].ReplyTo != ids[1] {
		t.Errorf("messages: %+v", messages)
	}
	if messages[0].Clock >= messages[1].Clock || messages[1].Clock >= messages[2].Clock {
		t.Errorf("clocks do not rise: %+v", messages)
	}
}

func TestACommandInATranscriptIsMarked(t *testing.T) {
	count := func(text string) int {
		return len((&transcript.Transcript{Messages: []transcript.Message{{Speaker: "Ana", Text: text}}}).Entries())
	}
	if plain, marked := count("agreed: ship on Friday"), count("#agreed ship on Friday"); marked != plain+1 {
		t.Errorf("%d entries with the command, and %d without", marked, plain)
	}
}

func TestALongRunIsSplitWithNoWordLost(t *testing.T) {
	for _, text := range []string{strings.Repeat("El añil es azul. ", 3000), strings.Repeat("語", 40_000)} {
		conversation := transcript.Transcript{Messages: []transcript.Message{{Speaker: "Ana", Text: text}}}
		messages, _ := messagesOf(t, conversation.Entries())
		joined := ""
		for _, m := range messages {
			if utf8.RuneCountInString(m.Text) > graphcore.MaxMessageLength || !strings.HasSuffix(m.Text, ".") && !strings.HasSuffix(m.Text, "語") {
				t.Errorf("a part of %d bytes ends in %q", len(m.Text), m.Text[len(m.Text)-9:])
			}
			joined += m.Text
		}
		if strings.ReplaceAll(joined, " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Error("the parts do not add up to the text")
		}
	}
}

func FuzzRead(f *testing.F) {
	eachCase(f, func(_ string, input []byte, _ *[]byte) { f.Add(input) })
	f.Add(slackExport(f))
	f.Add(wordFile(f, "<w:p><w:r><w:t>Ana: yes</w:t></w:r></w:p>"))
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := transcript.Read(data, transcript.Options{Channel: "launch", Preview: true})
		if err != nil {
			// A reader that forgets a line is caught, but should never need to be.
			if strings.Contains(err.Error(), "has no place in a file") {
				t.Fatal(err)
			}
			return
		}
		if summary := read.Summary(); summary.String() == "" || summary.Messages != len(read.Messages) {
			t.Fatalf("bad summary %+v", summary)
		}
		messages, ids := messagesOf(t, read.Entries())
		if slices.Sort(ids); len(slices.Compact(ids)) < len(read.Messages) {
			t.Fatal("a message was lost")
		}
		for _, m := range messages {
			if m.Text == "" || m.SentAt < 0 || m.Clock > 1<<52 {
				t.Fatalf("bad message %+v", m)
			}
		}
	})
}
