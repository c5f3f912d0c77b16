package transcript

import (
	"slices"
	"strconv"
	"strings"
)

// Chat programs show these around messages, so they are copied with them.
var (
	screenNotice = lazyRegexp(`^(?:\d+ (?:repl(?:y|ies)|respuestas?)(?:\s*(?:Last reply|Última respuesta).*)?|.{0,50}(?:View thread|Ver hilo)|Last reply .{1,40}|Also sent to (?:the channel|#\S+)|Click to expand.*|\((?:edited|editado)\)|\d+ files?)$`)
	// screenLabel counts only right above a head, since people say such words too.
	screenLabel = lazyRegexp(`^(?:New|NEW|Nuevo|Today|Yesterday|Hoy|Ayer|(?:` + weekdayName + `, )?\pL{3,10} \d\d?(?:st|nd|rd|th|, \d{4}|(?:st|nd|rd|th), \d{4}))$`)
	screenJoin  = lazyRegexp(`^(?:(?:joined|left|was added to|se unió a|se ha unido a) #\S+.*|(?:set|changed) the channel (?:topic|description|purpose): .*)$`)
	screenMedia = lazyRegexp(`^(?:Image|Imagen|image\.png|\[ ?(?:Photo|Album|Video|GIF|Voice message|Video message|Foto|File|\S{1,12} Sticker|Sticker)(?: : .*?)? ?\])$`)
	screenEmoji = lazyRegexp(`^(?:(?::[\w+-]+:)+|[\p{So}\p{Sk}\pM\x{200d}]+)$`)
	// screenFaces counts the people in a thread whose pictures are not shown.
	screenFaces  = lazyRegexp(`^\+\d\d?$`)
	screenCount  = lazyRegexp(`^\d{1,4}$`)
	screenEdited = lazyRegexp(` \((?:edited|editado)\)$`)
	inReplyTo    = lazyRegexp(`^\[(?:In reply to|En respuesta a) (.+)\]$`)
)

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
		case !opening && (screenNotice.MatchString(text) || screenFaces.MatchString(text) && screenNotice.MatchString(next)),
			!opening && aboveHead && i+1 < len(lines) && screenLabel.MatchString(text):
			d.omit(l, reasonLayout)
		case isProgramNotice(text):
			d.omit(l, reasonNotice)
		case !opening && l.timed() && d.last().omitted != reasonPrivate && (l.stamp.rest == "" && !aboveHead || startsRunOn(l)):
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
