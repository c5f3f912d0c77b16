package transcript

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// headedLines is a file read as names above messages, in the style that fits it best.
type headedLines struct {
	// heads has one for each line, with no style where the line starts none.
	heads []head
	style headStyle
	fit   float64
}

func (f *file) headedLines() *headedLines {
	if f.headed != nil {
		return f.headed
	}
	heads := make([]head, len(f.lines))
	var byStyle [headStyles][]int
	for i := 0; i < len(f.lines); i += 1 + heads[i].below {
		heads[i] = parseHead(f.lines[i:])
		if style := heads[i].style; style != noHead {
			byStyle[style] = append(byStyle[style], i)
		}
	}
	best := &headedLines{}
	for style, found := range byStyle {
		found = believableHeads(f.lines, heads, found)
		if len(found) == 0 {
			continue
		}
		kept := make([]head, len(heads))
		for _, i := range found {
			kept[i] = heads[i]
		}
		if fit := fitHeads(f, kept, heads, found); fit > best.fit {
			best = &headedLines{kept, headStyle(style), fit}
		}
	}
	f.headed = best
	return best
}

// believableHeads keeps those of one style's heads that can be told from the
// lines of a message. The less punctuation a style has, the more that takes.
func believableHeads(lines []line, heads []head, found []int) []int {
	if len(found) == 0 {
		return nil
	}
	uses, spaced, titles := map[string]int{}, 0, 0
	for _, i := range found {
		if uses[heads[i].name]++; lines[i].afterBlank || i == 0 {
			spaced++
		}
		if isSectionTitle(lines[i]) {
			titles++
		}
	}
	style, paragraphs := heads[found[0]].style, 2*spaced > len(found)
	found = slices.DeleteFunc(found, func(i int) bool {
		name, apart := heads[i].name, lines[i].afterBlank || i == 0
		switch {
		case style == narrowGap && (toEveryone.MatchString(name) || isPrivateHeader(name)):
			return false
		case style == afterColon:
			// Otherwise the time is what the person said.
			return i+1 == len(lines) || namesSpeaker(lines[i+1].text)
		case style == narrowGap || style == timeBelow:
			return !isName(name, uses[name]) || uses[name] == 1 && (paragraphs && !apart || !paragraphs && !isProperName(name) && !heads[i].clock)
		case style == nameAlone && paragraphs && !apart && i > 0 && heads[i-1].style == nameAlone && (i == 1 && uses[heads[0].name] > 1 || lines[i-1].afterBlank):
			return true
		case style == nameAlone && uses[name] == 1 && isSectionTitle(lines[i]) && 2*titles < len(found):
			return true
		case style == nameAlone:
			// A title stands above the first name, with no words under it.
			return uses[name] == 1 && (paragraphs && !apart || i == 0 && heads[1].style == nameAlone || !paragraphs && !strings.Contains(name, " "))
		default:
			return uses[name] == 1 && !isName(name, 2) && (endsSentence(name) || hasPersonalWord(name) || listMarker.MatchString(name))
		}
	})
	recurs := slices.ContainsFunc(found, func(i int) bool { return uses[heads[i].name] > 1 })
	marked := len(found) > 0 && strings.ContainsAny(lines[found[0]].text[:1], "[(*")
	switch {
	case len(found) == 0, style == nameAlone && !recurs && !marked:
		return nil
	case len(found) == 1 && (found[0] > 0 || style == narrowGap || style == nameAlone || style == timeBelow || style == afterColon || !heads[0].clock):
		return nil
	}
	return found
}

// fitHeads counts against a style the lines below its heads that start a message
// in another way. found holds the indexes of its heads, and all the heads of every style.
func fitHeads(f *file, heads, all []head, found []int) float64 {
	weight := usualLine
	if style := heads[found[0]].style; style == nameAlone {
		weight = 2 * unusualLine
	} else if style == narrowGap || style == timeBelow || style == afterColon {
		weight = 3 * unusualLine
	}
	fit := f.share(func(l line) bool { return heads[l.index].style != noHead }, weight)
	named, against := f.namedLines(), 0.0
	for i := found[0]; i < len(heads); i++ {
		switch l := f.lines[i]; {
		case heads[i].style != noHead:
		case len(found) == 1 && (named.speaks(i) || all[i].isPlain()):
			// The one head is a title with a date.
			return 0
		case named.recurs(i), isSpeech(l), all[i].isPlain(), l.timed() && namesSpeaker(l.stamp.rest):
			against += weight
		case named.speaks(i):
			against += weight / 2
		}
	}
	// Messages may hold a few such lines, if the first head is not just a title above them.
	first := found[0] + 1 + heads[found[0]].below
	if weight == usualLine && against <= 5*float64(len(found)) && (heads[found[0]].clock || first < len(heads) && !named.speaks(first)) {
		return fit - against/float64(10*len(heads))
	}
	return fit - against/float64(len(heads))
}

func fitHeaded(f *file) float64 { return f.headedLines().fit }

// What chat programs show around messages, and so is copied with them.
var (
	screenNotice = regexp.MustCompile(`^(?:\d+ (?:repl(?:y|ies)|respuestas?)(?:\s*(?:Last reply|Última respuesta).*)?|.{0,50}(?:View thread|Ver hilo)|Last reply .{1,40}|Also sent to (?:the channel|#\S+)|Click to expand.*|\((?:edited|editado)\)|\d+ files?)$`)
	// screenLabel counts only right above a head, since people say such words too.
	screenLabel  = regexp.MustCompile(`^(?:New|NEW|Nuevo|Today|Yesterday|Hoy|Ayer|(?:` + weekdayName + `, )?\pL{3,10} \d\d?(?:st|nd|rd|th|, \d{4}|(?:st|nd|rd|th), \d{4}))$`)
	screenJoin   = regexp.MustCompile(`^(?:(?:joined|left|was added to|se unió a|se ha unido a) #\S+.*|(?:set|changed) the channel (?:topic|description|purpose): .*)$`)
	screenMedia  = regexp.MustCompile(`^(?:Image|Imagen|image\.png|\[ ?(?:Photo|Album|Video|GIF|Voice message|Video message|Foto|File|\S{1,12} Sticker|Sticker)(?: : .*?)? ?\])$`)
	screenEmoji  = regexp.MustCompile(`^(?:(?::[\w+-]+:)+|[\p{So}\p{Sk}\pM\x{200d}]+)$`)
	screenCount  = regexp.MustCompile(`^\d{1,4}$`)
	screenEdited = regexp.MustCompile(` \((?:edited|editado)\)$`)
	inReplyTo    = regexp.MustCompile(`^\[(?:In reply to|En respuesta a) (.+)\]$`)
)

// readHeaded reads a file that names each speaker above their words.
func readHeaded(f *file) (*draft, error) {
	h := f.headedLines()
	isChat := slices.ContainsFunc(f.lines, func(l line) bool {
		return h.heads[l.index].clock || matchShort(screenNotice, l.text)
	})
	read := readSpeech
	if isChat {
		read = readCopiedChat
	}
	d := read(f.lines, h.heads)
	// A selection that starts inside a message has words with no name above them.
	for _, l := range d.heading {
		if personal, sentence := hasPersonalWord(l.text), endsSentence(l.text); personal && sentence || isChat && (personal || sentence) {
			return nil, l.errorf("%s has no speaker above it: copy the name and the time too, or remove the line", l.excerpt())
		}
	}
	return d, nil
}

// readSpeech reads the transcript of a recording. A speaker's run becomes one message.
func readSpeech(lines []line, heads []head) *draft {
	d := newDraft(lines)
	for i := 0; i < len(lines); i += 1 + heads[i].below {
		l, h := lines[i], heads[i]
		for _, below := range lines[i+1 : i+1+h.below] {
			d.take(below)
		}
		switch name := toEveryone.ReplaceAllString(h.name, ""); {
		case h.style != noHead && name != d.lastSpeaker():
			d.start(l, name, "", nil)
		case h.style != noHead:
			d.take(l)
		case isProgramNotice(l.text) || (l.afterBlank || len(d.turns) == 0) && isComingOrGoing(l.text):
			d.omit(l, reasonNotice)
		case len(d.turns) == 0 || isPrivateHeader(l.text):
			d.carryOn(l)
		case l.timed() && l.stamp.rest == "" && (l.afterBlank || heads[i-1].style == noHead):
			d.omit(l, reasonLayout)
		default:
			d.extend(l, " ", l.text)
		}
	}
	return d
}

// readCopiedChat reads messages that were copied from the window of a chat program.
func readCopiedChat(lines []line, heads []head) *draft {
	d := newDraft(lines)
	// In a chat copied from Zoom, a message with any recipient but everyone is private.
	addressed := slices.ContainsFunc(heads, func(h head) bool { return toEveryone.MatchString(h.name) })
	latest := map[string]string{}
	start := func(l line, name, text string, at *stamp) {
		d.start(l, name, text, at)
		d.last().id = strconv.Itoa(len(d.turns))
	}
	for i := 0; i < len(lines); i++ {
		l, h := lines[i], heads[i]
		text := strings.TrimSpace(l.text)
		// opening is set until a message has words. What comes first in one is seldom the program's.
		opening := len(d.turns) > 0 && len(d.last().pieces) == 1 && d.last().pieces[0] == ""
		next, aboveHead := "", i+1 == len(lines) || heads[i+1].style != noHead
		if !aboveHead {
			next = lines[i+1].text
		}
		switch {
		case h.style != noHead:
			if len(d.turns) > 0 {
				latest[d.last().speaker] = d.last().id
			}
			z := zoomLine{name: h.name}
			if addressed {
				z = zoomHeader(strings.TrimPrefix(h.name, "From "), "")
			}
			if start(l, z.name, "", h.stamp); z.private {
				d.last().omitted = reasonPrivate
			}
			for range h.below {
				i++
				d.take(lines[i])
			}
		case len(d.turns) == 0 || len(text) > maxShortLine:
			d.carryOn(l)
		case opening && inReplyTo.MatchString(text):
			d.take(l)
			d.last().parent = latest[inReplyTo.FindStringSubmatch(text)[1]]
		case opening && strings.HasPrefix(text, "replied to a thread:"):
			d.omit(l, reasonQuote)
			if text == "replied to a thread:" && !aboveHead && !lines[i+1].afterBlank {
				i++
				d.omit(lines[i], reasonQuote)
			}
		case opening && screenJoin.MatchString(text):
			d.extend(l, "", text)
			d.last().omitted = reasonNotice
		case screenMedia.MatchString(text):
			d.omit(l, reasonAttachment)
		case !opening && screenEmoji.MatchString(text) && screenCount.MatchString(next):
			d.omit(l, reasonReaction)
			i++
			d.take(lines[i])
		case !opening && (screenNotice.MatchString(text) || aboveHead && i+1 < len(lines) && screenLabel.MatchString(text) || len(text) < 4 && text[0] == '+' && screenNotice.MatchString(next)):
			d.omit(l, reasonLayout)
		case isProgramNotice(text):
			d.omit(l, reasonNotice)
		case !opening && l.timed() && d.last().omitted != reasonPrivate && (l.stamp.rest == "" && !aboveHead || l.stamp.shape.bracketed && startsRunOn(l)):
			// The same speaker goes on, and only the time is shown.
			start(l, d.last().speaker, l.stamp.rest, d.last().stamp)
		default:
			l.text = screenEdited.ReplaceAllString(l.text, "")
			d.carryOn(l)
		}
	}
	return d
}

// startsRunOn holds for "[10:04 AM]and another thing", as Slack copies a later message.
func startsRunOn(l line) bool { return strings.HasSuffix(l.text, "]"+l.stamp.rest) }
