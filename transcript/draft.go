package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// unknownSpeaker is credited with words that the file gives to nobody.
const unknownSpeaker = "Unknown speaker"

// draft gathers what a reader finds. A reader of lines must hand it every line,
// through start, extend, carryOn or omit: finish refuses a file if one is missing.
type draft struct {
	title, language string
	turns           []turn
	leftOut         tally
	// labels are the words before a colon that were not taken for speakers.
	labels []string
	doubts []doubt
	// day is the date that the file last stated on a line of its own.
	day *stamp
	// heading holds the lines above the first message.
	heading []line

	lines []line
	taken []bool
}

func newDraft(lines []line) *draft { return &draft{lines: lines, taken: make([]bool, len(lines))} }

// turn is a message in the making.
type turn struct {
	line             int
	speaker, account string
	// pieces hold the text, so that adding one costs the same however long it has grown.
	pieces []string
	// stamp is the date as the file spells it. A format with exact times sets sentAt instead.
	stamp  *stamp
	sentAt int64
	// parent is the id of the turn that this one replies to.
	id, parent string
	// omitted says why the whole turn is left out, if it is.
	omitted Reason
}

func (t *turn) text() string { return strings.TrimSpace(strings.Join(t.pieces, "")) }

func (t *turn) setText(text string) { t.pieces = []string{text} }

// add takes a whole message, from a format that is not read by lines.
func (d *draft) add(t turn, text string) {
	t.speaker = cmp.Or(strings.TrimSpace(t.speaker), unknownSpeaker)
	t.setText(text)
	d.turns = append(d.turns, t)
}

// take accounts for a line that is part of a message's header.
func (d *draft) take(l line) { d.taken[l.index] = true }

func (d *draft) start(l line, speaker, text string, at *stamp) {
	d.take(l)
	d.add(turn{line: l.number, speaker: speaker, stamp: at.on(d.day)}, text)
	if isPrivateHeader(speaker) {
		d.last().omitted = reasonPrivate
	}
}

// startOmitted starts a turn that is left out, along with the lines that continue it.
func (d *draft) startOmitted(l line, reason Reason) {
	d.start(l, "", l.afterStamp(), l.stamp)
	d.last().omitted = reason
}

// omit leaves out one line. The message above it may go on below it.
func (d *draft) omit(l line, reason Reason) {
	d.take(l)
	d.leftOut.add(reason, l.number, l.text)
}

func (d *draft) last() *turn { return &d.turns[len(d.turns)-1] }

// lastSpeaker is empty before the first message, and after one that is left out.
func (d *draft) lastSpeaker() string {
	if len(d.turns) == 0 || d.last().omitted != "" {
		return ""
	}
	return d.last().speaker
}

func (d *draft) extend(l line, separator, text string) {
	d.take(l)
	d.last().pieces = append(d.last().pieces, separator, text)
}

// carryOn takes a line that names no speaker: the rest of a message, or a
// heading where there has been no message yet.
func (d *draft) carryOn(l line) {
	switch {
	case isPrivateHeader(l.text):
		d.startOmitted(l, reasonPrivate)
	case len(d.turns) == 0 && pointLabel.MatchString(l.text):
		d.start(l, unknownSpeaker, l.text, nil)
	case len(d.turns) == 0:
		d.omit(l, reasonHeading)
		d.heading = append(d.heading, l)
	case l.afterBlank:
		d.extend(l, "\n\n", l.text)
	default:
		d.extend(l, "\n", l.text)
	}
}

// maxLabels is how many labels a summary lists.
const maxLabels = 20

func (d *draft) noteLabel(label string) {
	if len(d.labels) < maxLabels && strings.Count(label, " ") < 4 && !isPrivateHeader(label) && !slices.Contains(d.labels, label) {
		d.labels = append(d.labels, label)
	}
}

// sortByTime is for formats that hold messages out of order. It keeps the
// file's order if a message has no time.
func (d *draft) sortByTime() {
	if !slices.ContainsFunc(d.turns, func(t turn) bool { return t.sentAt == 0 && t.omitted == "" }) {
		slices.SortStableFunc(d.turns, func(a, b turn) int { return cmp.Compare(a.sentAt, b.sentAt) })
	}
}

func (d *draft) finish(format Format, options Options) (*Transcript, error) {
	if i := slices.Index(d.taken, false); i >= 0 {
		return nil, d.lines[i].errorf("%s has no place in a file of this kind", d.lines[i].excerpt())
	}
	if err := d.checkHeading(); err != nil {
		return nil, err
	}
	day := d.readHeading()
	stamps := make([]*stamp, len(d.turns))
	for i, turn := range d.turns {
		stamps[i] = turn.stamp.on(day)
	}
	times, err := resolveStamps(stamps, options.Dates)
	if err != nil {
		return nil, err
	}
	messages := make([]Message, 0, len(d.turns))
	position := map[string]int{}
	for i, turn := range d.turns {
		text := turn.text()
		if text == "" || turn.omitted != "" {
			d.leftOut.add(cmp.Or(turn.omitted, reasonEmpty), turn.line, text)
			continue
		}
		messages = append(messages, Message{
			Speaker: turn.speaker, Text: text, SentAt: max(0, cmp.Or(turn.sentAt, times[i])),
			ReplyTo: position[turn.parent], account: turn.account, line: turn.line,
		})
		if turn.id != "" {
			position[turn.id] = len(messages)
		}
		// Where the message replied to is missing or has no words, its first reply stands in.
		if format == formatSlack && turn.parent != "" && position[turn.parent] == 0 {
			position[turn.parent] = len(messages)
		}
	}
	return &Transcript{
		Title: d.title, Language: d.language, Messages: messages,
		format: format, leftOut: d.leftOut, labels: d.labels, doubts: d.doubts,
	}, nil
}
