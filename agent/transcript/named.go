package transcript

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	listMarker = regexp.MustCompile(`^(?:[-*•>]|\d{1,6}[.)])[ \t]+`)
	// comingOrGoing is what meeting programs write when somebody joins or leaves.
	comingOrGoing = regexp.MustCompile(`(?i)^(?:(?:\*+|-!-|-->|<--) .{1,150} (?:joined|left|quit)\b.*|[^:]{1,60} (?:(?:has )?(?:joined|left) (?:the (?:meeting|call|channel|chat|room|conference)|#\S+)|has (?:joined|left|quit)|se (?:unió a|ha unido a) la (?:reunión|llamada)|(?:salió de|abandonó) la (?:reunión|llamada))\.?)$`)
)

// named is a line of the form "Name: text".
type named struct {
	name, text string
	stamp      *stamp
	// marked is set on a line that is indented or listed.
	marked, listed bool
	// tight is set for the likes of "key:value", with no space and no capital.
	tight bool
}

func parseNamed(l line) (n named) {
	text := strings.TrimLeft(l.text, " \t")
	if l.stamp != nil {
		text, n.stamp = l.stamp.rest, l.stamp
	} else if marker := listMarker.FindString(text[:min(len(text), 12)]); marker != "" {
		text, n.listed = text[len(marker):], true
	}
	n.marked = l.stamp == nil && text != l.text
	name, text, ok := cutPrefix(text)
	if !ok {
		return named{}
	}
	if bare, bold := strings.CutPrefix(name, "**"); bold {
		name, text = strings.TrimSuffix(bare, "**"), strings.TrimPrefix(text, "**")
	}
	if i := strings.LastIndexAny(name, "[("); i > 0 {
		if at := parseStamp(name[i:], l.number); at != nil {
			name, n.stamp = strings.TrimSpace(name[:i]), at
		}
	}
	n.name, n.text = name, strings.TrimSpace(text)
	initial, _ := utf8.DecodeRuneInString(name)
	n.tight = n.text != "" && n.text[0] == text[0] && text[0] < utf8.RuneSelf && (!unicode.IsUpper(initial) || !unicode.IsLetter(rune(text[0])))
	return n
}

// layout is how most lines that name a speaker are written in one file. A line
// written otherwise, such as an indented "cost: 5", continues a message.
type layout struct{ marked, tight, alone bool }

func (n named) fits(usual layout) bool {
	return (!n.marked || usual.marked) && (!n.tight || usual.tight) && (n.text != "" || usual.alone)
}

// usualLayout goes by the first line that names a speaker.
func usualLayout(parsed []named) layout {
	for _, n := range parsed {
		if n.name != "" && isName(n.name, 1) {
			return layout{n.marked, n.tight, n.text == ""}
		}
	}
	return layout{}
}

// readNamed reads "Name: text".
func readNamed(lines []line, options Options) (*Transcript, error) {
	parsed := make([]named, len(lines))
	for i, l := range lines {
		parsed[i] = parseNamed(l)
	}
	usual, uses := usualLayout(parsed), map[string]int{}
	for _, n := range parsed {
		if n.name != "" && n.fits(usual) {
			uses[n.name]++
		}
	}
	names, spoken := speakers(uses, len(lines)), map[string]bool{}
	// A first line that stands apart, as in "Weekly sync: launch", is a title.
	if len(lines) > 2 && lines[1].afterBlank && !lines[2].afterBlank && uses[parsed[0].name] == 1 && !isName(parsed[0].name, 1) {
		names[parsed[0].name] = false
	}
	var d draft
	inCode := false
	for i, l := range lines {
		n := parsed[i]
		switch {
		case names[n.name] && (spoken[n.name] && !n.marked || !inCode && (n.fits(usual) || !n.listed)):
			d.start(n.name, n.text, n.stamp)
			spoken[n.name], inCode = true, false
		case !inCode && comingOrGoing.MatchString(l.text):
		case !inCode && l.stamp.dated() && l.stamp.rest == "" && (l.afterBlank || len(d.turns) == 0):
			d.day = l.stamp
		default:
			d.carryOn(l)
		}
		inCode = inCode != (strings.Count(l.text, "```")%2 == 1)
	}
	if len(d.turns) > 0 && len(d.turns) < 3 && len(lines) > 50*len(d.turns) {
		return nil, lines[0].errorf(`only %d of %d lines name a speaker: write each message as "Name: text"`, len(d.turns), len(lines))
	}
	return d.finish(options)
}

// stampedShape finds whether messages start with a stamp, and of what shape.
func stampedShape(lines []line) (shape, bool) {
	counts, unstamped := map[shape]int{}, 0
	var usual shape
	for _, l := range opening(lines) {
		if l.stamp == nil {
			if name, _, ok := cutPrefix(l.text); ok && isName(name, 1) {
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

// zoomChat is how Zoom names the speaker in a saved chat.
var zoomChat = regexp.MustCompile(`^From\s+(.+?)(?:\s+(?:to|To)\s+.+)?$`)

// readStamped reads "STAMP Name: text". In WhatsApp's shapes, a line without a
// stamp of the file's shape continues a message, whatever it looks like. Other
// files are typed by people, who leave a stamp out now and then.
func readStamped(lines []line, usual shape, options Options) (*Transcript, error) {
	var d draft
	for _, l := range lines {
		if l.stamp == nil || l.stamp.shape != usual || l.stamp.rest == "" {
			if n := parseNamed(l); !isWhatsApp(usual) && n.fits(layout{}) && isName(n.name, 1) {
				d.start(n.name, n.text, n.stamp)
			} else {
				d.carryOn(l)
			}
			continue
		}
		name, text, ok := cutPrefix(l.stamp.rest)
		switch {
		case ok && !insideQuotes(name):
			if strings.HasPrefix(name, "From") {
				name = cmp.Or(zoomChat.ReplaceAllString(name, "$1"), name)
			}
			d.start(name, strings.TrimLeft(text, " \t"), l.stamp)
		case isWhatsApp(usual) || isIRCEvent(l.stamp.rest):
			d.notice(l.stamp)
		default:
			return nil, l.errorf(`%s has a time and no speaker: write "Name: text" after the time`, l.excerpt())
		}
	}
	t, err := d.finish(options)
	if err == nil && isWhatsApp(usual) {
		t.Messages = withoutPlaceholders(t.Messages)
	}
	return t, err
}
