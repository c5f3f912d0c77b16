package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Reason says why a part of a file is not a message.
type Reason string

// The reasons. The web client has its own words for each, in home/import/strings.ts.
const (
	reasonPrivate    Reason = "private"
	reasonHeading    Reason = "heading"
	reasonReaction   Reason = "reaction"
	reasonNotice     Reason = "notice"
	reasonAttachment Reason = "attachment"
	reasonQuote      Reason = "quote"
	reasonSignature  Reason = "signature"
	reasonBot        Reason = "bot"
	reasonCorrection Reason = "correction"
	reasonRepeat     Reason = "repeat"
	reasonEmpty      Reason = "empty"
	reasonLayout     Reason = "layout"
)

// reasonNouns give each reason's noun in the singular and the plural.
var reasonNouns = map[Reason][2]string{
	reasonPrivate:    {"private message", "private messages"},
	reasonHeading:    {"line of heading", "lines of heading"},
	reasonReaction:   {"reaction", "reactions"},
	reasonNotice:     {"notice from the program", "notices from the program"},
	reasonAttachment: {"attachment", "attachments"},
	reasonQuote:      {"quoted line", "quoted lines"},
	reasonSignature:  {"line of signature", "lines of signature"},
	reasonBot:        {"line to or from a meeting bot", "lines to or from meeting bots"},
	reasonCorrection: {"correction, which was applied", "corrections, which were applied"},
	reasonRepeat:     {"repetition", "repetitions"},
	reasonEmpty:      {"empty message", "empty messages"},
	reasonLayout:     {"line of timing or layout", "lines of timing or layout"},
}

var formatNames = map[Format]string{
	formatMail: "mail", formatGold: "a list of turns", formatSlack: "a Slack export", formatTelegram: "a Telegram export",
	formatDiscord: "a Discord export", formatGitHub: "a GitHub thread", formatTable: "a table", formatCaptions: "captions",
	formatZoom: "a Zoom chat", formatIRC: "an IRC log", formatWhatsApp: "a WhatsApp chat",
	formatHeaded: "names above messages", formatNamed: `"Name: text"`,
}

// LeftOut counts what was left out for one reason.
type LeftOut struct {
	Reason Reason `json:"reason"`
	Count  int    `json:"count"`
	// Line and Example show the first. JSON has no Line, and a private message no Example.
	Line    int    `json:"line,omitempty"`
	Example string `json:"example,omitempty"`
}

func (o LeftOut) String() string {
	return plural(o.Count, reasonNouns[o.Reason][0], reasonNouns[o.Reason][1])
}

// tally holds a LeftOut for each reason that has come up.
type tally []LeftOut

func (t *tally) add(reason Reason, line int, text string) {
	i := slices.IndexFunc(*t, func(o LeftOut) bool { return o.Reason == reason })
	if i < 0 {
		i, *t = len(*t), append(*t, LeftOut{Reason: reason})
	}
	o := &(*t)[i]
	if o.Count++; o.Count == 1 || line < o.Line {
		o.Line = line
		if reason != reasonPrivate {
			o.Example = graphcore.Shorten(strings.Join(strings.Fields(graphcore.Prefix(text, 200)), " "), 60)
		}
	}
}

func (t tally) String() string {
	counts := make([]string, len(t))
	for i, o := range t {
		counts[i] = o.String()
	}
	return strings.Join(counts, ", ")
}

// Summary lets a person check how a file was read. Its size is bounded,
// whatever the file's.
type Summary struct {
	Format   Format `json:"format"`
	Title    string `json:"title"`
	Language string `json:"language"`
	Messages int    `json:"messages"`
	// Speakers are in order of first appearance. MoreSpeakers counts those past the limit.
	Speakers     []Speaker `json:"speakers"`
	MoreSpeakers int       `json:"moreSpeakers,omitempty"`
	// Labels stood before a colon, as a name would, and were read as part of a message.
	Labels  []string  `json:"labels,omitempty"`
	First   []Excerpt `json:"first"`
	LeftOut []LeftOut `json:"leftOut,omitempty"`
}

// Speaker is a name that has messages.
type Speaker struct {
	Name     string `json:"name"`
	Messages int    `json:"messages"`
	// Doubtful is set on a name that must be given in Options.Speakers or
	// Options.NotSpeakers before the file can be imported.
	Doubtful bool `json:"doubtful,omitempty"`
}

// Excerpt is the start of a message.
type Excerpt struct {
	Speaker string `json:"speaker"`
	Text    string `json:"text"`
}

// The limits of a summary.
const (
	maxListedSpeakers = 500
	maxExcerpts       = 8
	maxExcerptLength  = 300
)

// Summary describes the transcript, and all that was left out of it.
func (t *Transcript) Summary() Summary {
	s := Summary{
		Format: t.format, Title: t.Room().Title, Language: t.Language, Messages: len(t.Messages),
		Labels: t.labels, LeftOut: slices.Clone(t.leftOut),
	}
	slices.SortStableFunc(s.LeftOut, func(a, b LeftOut) int { return a.Line - b.Line })
	doubtful, position := map[string]bool{}, map[string]int{}
	for _, doubt := range t.doubts {
		doubtful[nameKey(doubt.name)] = true
	}
	for _, m := range t.Messages {
		key := nameKey(m.Speaker)
		if position[key] == 0 {
			s.Speakers = append(s.Speakers, Speaker{Name: memberName(m.Speaker), Doubtful: doubtful[key]})
			position[key] = len(s.Speakers)
		}
		s.Speakers[position[key]-1].Messages++
		if len(s.First) < maxExcerpts {
			s.First = append(s.First, Excerpt{memberName(m.Speaker), graphcore.Shorten(m.Text, maxExcerptLength)})
		}
	}
	if len(s.Speakers) > maxListedSpeakers {
		s.Speakers, s.MoreSpeakers = s.Speakers[:maxListedSpeakers], len(s.Speakers)-maxListedSpeakers
	}
	return s
}

// String is the summary for a terminal. It quotes all that comes from the file,
// so that no control character reaches the screen.
func (s Summary) String() string {
	const shownSpeakers, shownExcerpts = 40, 3
	var out strings.Builder
	speakers := len(s.Speakers) + s.MoreSpeakers
	fmt.Fprintf(&out, "Read %q as %s: %s from %s.\n", s.Title, formatNames[s.Format],
		plural(s.Messages, "message", "messages"), plural(speakers, "speaker", "speakers"))
	var names []string
	for _, speaker := range s.Speakers[:min(len(s.Speakers), shownSpeakers)] {
		names = append(names, fmt.Sprintf("%q (%d)", speaker.Name, speaker.Messages))
	}
	if speakers > len(names) {
		names = append(names, fmt.Sprintf("and %d more", speakers-len(names)))
	}
	fmt.Fprintf(&out, "Speakers: %s\n", strings.Join(names, ", "))
	if len(s.Labels) > 0 {
		fmt.Fprintf(&out, "Not taken for speakers: %s\n", quoteAll(s.Labels))
	}
	out.WriteString("First messages:\n")
	for _, m := range s.First[:min(len(s.First), shownExcerpts)] {
		fmt.Fprintf(&out, "  %q\n", m.Speaker+": "+graphcore.Shorten(m.Text, 70))
	}
	if len(s.LeftOut) == 0 {
		return out.String() + "Nothing was left out.\n"
	}
	out.WriteString("Left out:\n")
	for _, o := range s.LeftOut {
		fmt.Fprintf(&out, "  %s", o)
		if o.Line > 0 && o.Count > 1 {
			fmt.Fprintf(&out, ", the first on line %d", o.Line)
		} else if o.Line > 0 {
			fmt.Fprintf(&out, ", on line %d", o.Line)
		}
		if o.Example != "" {
			fmt.Fprintf(&out, ": %q", o.Example)
		}
		out.WriteString("\n")
	}
	return out.String()
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, ", ")
}

func plural(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}
