package transcript

import (
	"regexp"
	"strings"
)

// stampedShape finds whether messages start with a stamp, and of what shape.
func stampedShape(lines []line) (shape, bool) {
	counts, unstamped := map[shape]int{}, 0
	var usual shape
	for _, l := range opening(lines) {
		if l.stamp == nil {
			if namesSpeaker(l.text) {
				unstamped++
			}
		} else if _, _, ok := cutPrefix(l.stamp.rest); ok || l.stamp.shape.dashed {
			counts[l.stamp.shape]++
			if counts[l.stamp.shape] > counts[usual] {
				usual = l.stamp.shape
			}
		}
	}
	// The lines of one long message in an export can outnumber the stamps.
	if first := lines[0].stamp; first != nil && first.timed && isWhatsApp(first.shape) && first.rest != "" {
		return first.shape, true
	}
	return usual, counts[usual] > unstamped
}

var (
	// zoomChat is how Zoom names the speaker in a saved chat.
	zoomChat = regexp.MustCompile(`^From\s+(.+?)(?:\s+(?:to|To)\s+.+)?$`)
	// dayPeriod is a word for morning or evening, between a time and WhatsApp's dash.
	dayPeriod = regexp.MustCompile(`^([\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\pM. ]{0,20}) - [^:]+: `)
)

// stampedSpeech splits what follows a stamp into a speaker and their words.
func stampedSpeech(rest string) (name, text string, ok bool) {
	name, text, ok = cutPrefix(rest)
	if strings.HasPrefix(name, "From") {
		name = zoomChat.ReplaceAllString(name, "$1")
	}
	return name, strings.TrimLeft(text, " \t"), ok && !insideQuotes(name)
}

// readStamped reads "STAMP Name: text". In a WhatsApp export, a line without a
// stamp of the file's shape continues a message, whatever it looks like. Other
// files may be typed by people, who leave a stamp out now and then.
func readStamped(lines []line, usual shape, options Options) (*Transcript, error) {
	exported, known := isExport(lines, usual), map[string]bool{}
	for _, l := range lines {
		if !exported && l.stamp != nil {
			name, _, _ := stampedSpeech(l.stamp.rest)
			known[name] = true
		}
	}
	var d draft
	for _, l := range lines {
		if l.stamp.dated() && l.stamp.timed && !l.stamp.shape.dashed && !l.stamp.shape.bracketed {
			if period := dayPeriod.FindStringSubmatch(l.stamp.rest); period != nil {
				return nil, l.errorf("%q after the time is not AM or PM: export the chat with a 24-hour clock", period[1])
			}
		}
		if l.stamp == nil || l.stamp.shape != usual || l.stamp.rest == "" {
			switch n := parseNamed(l); {
			case exported || !n.fits(layout{}) || !isName(n.name, 1):
				d.carryOn(l)
			case !known[n.name] && n.stamp == nil && d.lastSpeaker() != "":
				return nil, l.errorf("%q may be a speaker or part of the message above: give the line a time, or indent it", n.name)
			default:
				d.start(n.name, n.text, n.stamp)
			}
			continue
		}
		switch name, text, ok := stampedSpeech(l.stamp.rest); {
		case ok:
			d.start(name, text, l.stamp)
		case exported || isIRCEvent(l.stamp.rest) || isComingOrGoing(l.stamp.rest):
			d.notice(l.stamp)
		default:
			return nil, l.errorf(`%s has a time and no speaker: write "Name: text" after the time`, l.excerpt())
		}
	}
	t, err := d.finish(options)
	if err == nil && exported {
		t.Messages = withoutPlaceholders(t.Messages, !usual.dashed)
	}
	return t, err
}
