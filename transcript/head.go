package transcript

import (
	"strings"
)

// A head is a line, or two, that names a speaker above their words.
type head struct {
	name  string
	style headStyle
	// stamp is nil where the time is relative, as in "Yesterday at 10:03".
	stamp *stamp
	// clock is set where the time is plainly one of day, and not a place in a recording.
	clock bool
	// below is how many more lines the head takes.
	below int
}

// headStyle is how a head is punctuated. A program writes all of its heads in
// one style, which tells them from lines such as "Lunch 12:00" in a message.
type headStyle int

const (
	noHead     headStyle = iota
	wideGap              // "Ana Ruiz   0:03" from Teams and Otter; Slack, which may put the time below
	narrowGap            // "Ana Ruiz 0:03"
	bracketed            // "Ana Ruiz, [24.03.2024 10:00]" from Telegram; "Ana Ruiz (0:03)"
	dashed               // "Ana Ruiz — Today at 10:03" from Discord
	nameInside           // "[Ana Ruiz] 10:03:11" from Zoom's saved captions
	timeFirst            // "[10:03] Ana Ruiz" from Teams' chat and Discord's exports
	commented            // "ana commented 2 days ago" from GitHub's pages
	timeBelow            // "Ana Ruiz", then "0:03" or a date and a time, as under the title of a transcript
	afterColon           // "Ana Ruiz: (0:03)"
	nameAlone            // "Ana Ruiz", "[Ana Ruiz]" or "**Ana Ruiz**"
	headStyles
)

// weight is how much a line below a head of this style counts towards its fit.
func (s headStyle) weight() float64 {
	switch s {
	case nameAlone:
		return 0.6
	case narrowGap, timeBelow, afterColon:
		return 0.9
	default:
		return usualLine
	}
}

const maxHeadLength = 160

var (
	relativeDay  = lazyRegexp(`^(?:(?i:today|yesterday|hoy|ayer)|(?:el )?` + weekdayName + `),? (?:at |a las? )?`)
	wholeAgo     = lazyRegexp(`^(?i:(?:\d+|an?) (?:second|minute|hour|day|week|month|year)s? ago|just now|hace (?:\d+|una?) \pL+)$`)
	meridiemWord = lazyRegexp(`(?i)\d ?[ap]\.? ?m\b`)
	// nameEnd is the punctuation between a name and its time.
	nameEnd     = lazyRegexp(`(?:\s+[—–|•·@-])?,?\s*$`)
	nameInLine  = lazyRegexp(`^\[([^\]]{1,100})\] +(\d{1,2}:\d\d(?::\d\d)?)$`)
	commentedOn = lazyRegexp(`^@?([\w-]+(?:\[bot\])?) (?:commented|left a comment)(?: (?:on (.{5,20}?)|.{1,20} ago|yesterday|last \w+))?(?: •.*)?$`)
	// slackBadge is a status or an "APP" between a name and its time.
	slackBadge = lazyRegexp(`(?:(?::[\w+-]+:)+|(?:^|\s)(?:APP|BOT|OP|WORKFLOW))\s*$`)
)

// parseWhen reads a text that is only a time, with or without a date.
func parseWhen(text string, line int) (h head, ok bool) {
	text = strings.TrimSpace(text)
	inner := strings.Trim(text, "[]()")
	if wholeAgo.MatchString(inner) {
		return head{clock: true}, true
	}
	if !strings.Contains(text, ":") {
		return h, false
	}
	if at := parseStamp(text, line); at != nil && at.timed && at.rest == "" && !strings.HasSuffix(text, ":") {
		return head{stamp: at, clock: at.shape.dated || meridiemWord.MatchString(text)}, true
	}
	if day := relativeDay.FindString(inner); day != "" {
		at := parseStamp(inner[len(day):], line)
		return head{clock: true}, at != nil && at.timed && at.rest == ""
	}
	return h, false
}

func mayHoldTime(text string) bool {
	return len(text) <= maxHeadLength && (hasClockTime(text) || containsAny(text, agoWords))
}

var agoWords = []string{" ago", "hace ", "ust now"}

// parseHead reads the head that starts at the first of lines, if one does.
func parseHead(lines []line) head {
	l := lines[0]
	if len(l.text) > maxHeadLength {
		return head{}
	}
	text := strings.TrimSpace(strings.TrimLeft(strings.ReplaceAll(l.text, "**", ""), "# "))
	if strings.Contains(text, " comment") {
		if match := commentedOn.FindStringSubmatch(text); match != nil {
			return head{name: match[1], style: commented, stamp: parseStamp(match[2], l.number), clock: true}
		}
	}
	if mayHoldTime(text) {
		if h := parseTimedHead(text, l); h.style != noHead {
			return h
		}
	}
	if h := parseSplitHead(text, lines); h.style != noHead {
		return h
	}
	name := text
	if len(text) > 2 && (text[0] == '[' && text[len(text)-1] == ']' || text[0] == '(' && text[len(text)-1] == ')') {
		name = text[1 : len(text)-1]
	}
	if len(lines) == 1 || len(name) > 60 || strings.Contains(name, ":") {
		return head{}
	}
	// A nick has no capital, so it counts only at the top of a paragraph.
	mayBeNick := l.startsParagraph() && !lines[1].afterBlank && isLooseName(name)
	if (mayBeNick || isProperName(name)) && !isSound(name) {
		return head{name: name, style: nameAlone}
	}
	return head{}
}

func parseTimedHead(text string, l line) head {
	if match := nameInLine.FindStringSubmatch(text); match != nil {
		return head{name: match[1], style: nameInside}
	}
	if _, onlyTime := parseWhen(text, l.number); onlyTime {
		return head{}
	}
	if when, name, found := strings.Cut(text, "] "); found && text[0] == '[' {
		if h, ok := parseWhen(when+"]", l.number); ok && isName(name, 2) {
			return h.named(name, timeFirst)
		}
	}
	if at := parseStamp(strings.TrimPrefix(text, "@"), l.number); at != nil {
		if at.timed && isProperName(at.rest) {
			return head{stamp: at, clock: at.shape.dated}.named(at.rest, timeFirst)
		}
		return head{}
	}
	for i := 1; i < len(text); i++ {
		if before := text[i-1]; before != ' ' && before != '\t' && text[i] != '[' || text[i] == ' ' || text[i] == '\t' {
			continue
		}
		h, ok := parseWhen(text[i:], l.number)
		if !ok {
			continue
		}
		end := nameEnd.FindString(text[:i])
		name, style := slackBadge.ReplaceAllString(text[:i-len(end)], ""), narrowGap
		switch {
		case strings.HasSuffix(name, ":"):
			name, style = strings.TrimSuffix(name, ":"), afterColon
		case text[i] == '[' || text[i] == '(':
			style = bracketed
		case strings.TrimSpace(end) != "":
			style = dashed
		case end != " " || len(name) < i-len(end):
			style = wideGap
		}
		return h.named(name, style)
	}
	return head{}
}

// parseSplitHead reads a name with its time on a line below, as Slack and Meet
// give them. Discord does so too where a badge follows the name.
func parseSplitHead(name string, lines []line) head {
	for below := 1; below < min(len(lines), 3); below++ {
		text := lines[below].text
		if len(text) <= 8 && slackBadge.ReplaceAllString(text, "") == "" {
			continue
		}
		if !mayHoldTime(text) || len(text) > 80 {
			break
		}
		badge, when, found := strings.Cut(strings.TrimSpace(text), "  ")
		if !found || slackBadge.ReplaceAllString(badge, "") != "" {
			badge, when = "", strings.TrimSpace(text)
		}
		when, dash := strings.CutPrefix(when, "— ")
		h, ok := parseWhen(when, lines[below].number)
		if !ok || strings.HasPrefix(when, "[") {
			break
		}
		h.below = below
		plain := lines[below].indented() || badge != "" || dash
		h.clock = h.clock || plain
		switch {
		case dash:
			return h.named(name, dashed)
		case !plain && !isLooseName(name):
			// Under a message, Slack gives the time of its speaker's next one, with no indent.
			return head{}
		case !plain && (!h.clock || h.stamp.dated()):
			return h.named(name, timeBelow)
		}
		return h.named(slackBadge.ReplaceAllString(name, ""), wideGap)
	}
	return head{}
}

// named completes a head, or gives none if what it would name cannot be a speaker.
func (h head) named(name string, style headStyle) head {
	h.name, h.style = strings.Trim(name, " \t"+directionMarks), style
	tooLong := len(h.name) > 120 || strings.Count(h.name, " ") > 11
	spoken := strings.HasPrefix(h.name, "<") || strings.HasSuffix(h.name, ":") || hasColonBeforeWords(h.name)
	if h.name == "" || tooLong || spoken || !h.clock && isLabel(h.name) {
		return head{}
	}
	return h
}

// isPlain holds for a head that a line of a message is unlikely to resemble.
func (h head) isPlain() bool {
	return h.style != noHead && h.style != nameAlone && h.style != timeBelow
}
