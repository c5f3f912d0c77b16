package transcript

import (
	"regexp"
	"strings"
)

// unknownSpeaker is credited with words that the file gives to nobody.
const unknownSpeaker = "Unknown speaker"

// maxHeading is how many lines may stand above the first message.
const maxHeading = 20

// draft gathers the messages of a format that is read line by line.
type draft struct {
	title string
	// day is the date that the file last stated on a line of its own.
	day     *stamp
	heading []line
	turns   []turn
}

// turn is a message whose date is still as the file spells it, and whose text
// is in pieces, so that adding one costs the same however long it has grown.
type turn struct {
	speaker string
	pieces  []string
	stamp   *stamp
}

func (d *draft) start(speaker, text string, at *stamp) {
	d.turns = append(d.turns, turn{speaker, []string{text}, at.on(d.day)})
}

// lastSpeaker is empty before the first message, and after a notice.
func (d *draft) lastSpeaker() string {
	if len(d.turns) == 0 {
		return ""
	}
	return d.turns[len(d.turns)-1].speaker
}

// notice starts a turn that is left out, along with the lines that continue it.
func (d *draft) notice(at *stamp) { d.start("", "", at) }

func (d *draft) extend(separator, text string) {
	last := &d.turns[len(d.turns)-1]
	last.pieces = append(last.pieces, separator, text)
}

// carryOn takes a line that names no speaker: the rest of a message, or a
// heading where there has been no message yet.
func (d *draft) carryOn(l line) {
	switch {
	case len(d.turns) == 0 && pointLabel.MatchString(l.text):
		d.start(unknownSpeaker, l.text, nil)
	case len(d.turns) == 0:
		d.heading = append(d.heading, l)
	case l.afterBlank:
		d.extend("\n\n", l.text)
	default:
		d.extend("\n", l.text)
	}
}

var (
	titleLabel = regexp.MustCompile(`(?i)^(title|meeting|subject|topic|título|reunión|asunto|tema)\s*:\s*`)
	// timedSpeech is never a heading.
	timedSpeech = regexp.MustCompile(`^\W*\d.{0,24}\d:\d\d[^:]*(?::\d\d[^:]*)?\pL: \S`)
	// pointLabel starts a part of the debate, even above the first speaker.
	pointLabel = regexp.MustCompile(`(?i)^(question|proposal|decision|resolved|pregunta|propuesta|decisión)\s*:\s*\S`)
	dateLabel  = regexp.MustCompile(`(?i)^(date|fecha)\s*:\s*`)
)

// readHeading takes the title and the date from above the first message.
func (d *draft) readHeading() (day *stamp) {
	for _, l := range d.heading {
		text := strings.Trim(l.text, "#=-*_ \t")
		if at := parseStamp(dateLabel.ReplaceAllString(text, ""), l.number); at != nil && at.dated() {
			day = at
		} else if title := titleLabel.ReplaceAllString(text, ""); d.title == "" && (title != text || !hasLabel(text)) {
			d.title = title
		}
	}
	return day
}

func (d *draft) finish(options Options) (*Transcript, error) {
	if len(d.heading) > maxHeading || len(d.heading) > 0 && len(d.turns) == 0 {
		first := d.heading[0]
		return nil, first.errorf(`%s names no speaker: write "Name: text", or give WebVTT captions, an IRC log, or a Slack or WhatsApp export`, first.excerpt())
	}
	for _, l := range d.heading {
		if timedSpeech.MatchString(l.text) {
			return nil, l.errorf("%s looks like a message, but its time is not written as the others are", l.excerpt())
		}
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
	t := &Transcript{Title: d.title, Messages: make([]Message, 0, len(d.turns))}
	for i, turn := range d.turns {
		if text := strings.TrimSpace(strings.Join(turn.pieces, "")); turn.speaker != "" && text != "" {
			t.Messages = append(t.Messages, Message{Speaker: turn.speaker, Text: text, SentAt: times[i]})
		}
	}
	return t, nil
}
