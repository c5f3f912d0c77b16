package transcript_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/transcript"
)

// A layout writes a conversation as one program does.
type layout struct {
	// top stands above the messages. message takes a name and a text.
	top, message string
	// lineBreak joins the lines of a message. It is empty where a message has one line.
	lineBreak string
	// noise is one thing that must be left out, and counted under reason.
	noise  string
	reason transcript.Reason
}

var layouts = map[string]layout{
	"names":          {message: "%s: %s\n", noise: "Zed has joined the meeting\n", reason: "notice"},
	"stamped":        {message: "[10:03] %s: %s\n", noise: "[10:03] * Zed has joined #team\n", reason: "notice"},
	"android":        {message: "24/03/2024, 10:03 - %s: %s\n", lineBreak: "\n", noise: "24/03/2024, 10:03 - Zed: <Media omitted>\n", reason: "attachment"},
	"ios":            {message: "[3/24/24, 10:03:00 AM] %s: %s\n", lineBreak: "\n"},
	"irssi":          {message: "10:03 <%s> %s\n", noise: "10:03 -!- Zed has quit\n", reason: "notice"},
	"weechat":        {message: "2024-03-24 10:03:00\t%s\t%s\n"},
	"bridge":         {message: "10:03 <relay> <%s> %s\n"},
	"zoom captions":  {message: "\n7\n00:00:01.000 --> 00:00:02.000\n%s: %s\n"},
	"teams captions": {message: "\n00:01.000 --> 00:02.000\n<v %s>%s</v>\n", lineBreak: "\n"},
	"zoom recording": {message: "00:01:00\t%s:\t%s\n", lineBreak: "\n", noise: "00:01:09\tZed:\tReacted to \"yes\" with 👎\n", reason: "reaction"},
	"zoom saved":     {message: "10:00:05 From %s to Everyone:\n\t%s\n", lineBreak: "\n\t", noise: "10:00:06 From Zed to Ana(Direct Message):\n\tsecret\n", reason: "private"},
	"teams":          {message: "%s   0:03\n%s\n\n", lineBreak: "\n"},
	"slack":          {message: "%s\n  9:08 PM\n%s\n\n", lineBreak: "\n"},
	"telegram":       {message: "%s, [24.03.2024 10:00]\n%s\n\n", lineBreak: "\n"},
	"discord":        {message: "%s — Today at 9:47 PM\n%s\n", lineBreak: "\n"},
	"discord export": {top: strings.Repeat("=", 62) + "\nGuild: Acme\n" + strings.Repeat("=", 62) + "\n", message: "\n[3/24/2024 10:00 AM] %s\n%s\n", lineBreak: "\n"},
	"gh":             {message: "author:\t%s\nassociation:\tnone\n--\n%s\n--\n", lineBreak: "\n"},
	"csv":            {top: "speaker,text\n", message: "%s,\"%s\"\n", lineBreak: "\n"},
	"mbox":           {message: "From a@example.com Sun Mar 24 10:00:00 2024\nFrom: %s <a@example.com>\n\n%s\n\n", lineBreak: "\n", noise: "> quoted\n\n", reason: "quote"},
}

func TestNoWordIsLostOrChangesSpeakerInAnyFormat(t *testing.T) {
	words := strings.Fields("yes no Ben: 10:30 https://example.com:8080/a 24/03/2024 - * ¿qué? a:b 🙂 (aside) +1 ... Note: 3 >")
	laterLines := []string{"staging: timed out", "Jitter: 20 ms", "- a list", "see you at 10:30", "```", "https://example.com", "Thanks"}
	for name, layout := range layouts {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			names := rapid.Permutation([]string{"Ana", "ben_", "Íñigo", "李雷"}).Draw(t, "names")
			file, noise := layout.top, 0
			var want []string
			for i := range rapid.IntRange(2, 8).Draw(t, "count") {
				// The word at each end keeps a line from being a time, a quotation or the start of a list.
				lines := []string{fmt.Sprintf("w%d %s end", i, strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 6).Draw(t, "words"), " "))}
				if layout.lineBreak != "" {
					lines = append(lines, rapid.SliceOfN(rapid.SampledFrom(laterLines), 0, 3).Draw(t, "lines")...)
				}
				file += fmt.Sprintf(layout.message, names[i%len(names)], strings.Join(lines, layout.lineBreak))
				want = append(want, names[i%len(names)]+" "+strings.Join(strings.Fields(strings.Join(lines, " ")), " "))
				if layout.noise != "" && rapid.Bool().Draw(t, "noise") {
					file += layout.noise
					noise++
				}
			}
			read, err := transcript.Read([]byte(file), transcript.Options{})
			if err != nil {
				t.Fatalf("%s\ngave %v", file, err)
			}
			var got []string
			for _, m := range read.Messages {
				got = append(got, m.Speaker+" "+strings.Join(strings.Fields(m.Text), " "))
			}
			for _, left := range read.Summary().LeftOut {
				if left.Reason == layout.reason {
					noise -= left.Count
				}
			}
			if !slices.Equal(got, want) || noise != 0 {
				t.Fatalf("%s\ngave %s", file, describe([]byte(file), transcript.Options{}))
			}
		}))
	}
}

func TestALineAddedAnywhereIsKeptCountedOrRefused(t *testing.T) {
	const word = "zebra"
	eachCase(t, func(name string, input []byte, _ *[]byte) {
		before, err := transcript.Read(input, transcript.Options{})
		// These hold parts of several lines that count as one: a private message, an attachment.
		if err != nil || slices.Contains([]transcript.Format{"mail", "discord"}, before.Summary().Format) {
			return
		}
		lines := strings.SplitAfter(string(input), "\n")
		for i := range lines {
			changed := strings.Join(slices.Insert(slices.Clone(lines), i, "and the "+word+" too\n"), "")
			after, err := transcript.Read([]byte(changed), transcript.Options{})
			if err != nil || slices.ContainsFunc(after.Messages, func(m transcript.Message) bool { return strings.Contains(m.Speaker+m.Text, word) }) {
				continue
			}
			continuesOmitted := slices.ContainsFunc(after.Summary().LeftOut, func(o transcript.LeftOut) bool { return o.Reason == "private" || o.Reason == "notice" })
			if leftOut(after) == leftOut(before) && len(after.Messages) == len(before.Messages) && !continuesOmitted {
				t.Errorf("%s: a new line %d vanished:\n%s", name, i+1, changed)
			}
		}
	})
}

func leftOut(t *transcript.Transcript) (count int) {
	for _, left := range t.Summary().LeftOut {
		count += left.Count
	}
	return count
}

// BenchmarkRead shows whether time grows in line with size.
func BenchmarkRead(b *testing.B) {
	for name, layout := range layouts {
		for _, messages := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", messages), func(b *testing.B) {
				file := []byte(layout.top)
				for i := range messages {
					file = fmt.Appendf(file, layout.message, fmt.Sprint("Ana", i%5), "I think that we should ship on Friday, unless the tests fail.")
				}
				for b.Loop() {
					if _, err := transcript.Read(file, transcript.Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
