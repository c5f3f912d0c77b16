package transcript

import (
	"slices"
	"strconv"
	"strings"
)

// Zoom writes a chat in two layouts. One that a participant saves has
// "10:00:05 From Ana to Everyone:", with the words after it or indented below it.
// One from a cloud recording has the time, "Ana:" and the words between tabs.
const (
	zoomTo       = `\s+(?:[Tt]o|para|a|à|an|aan|naar)\s+`
	zoomEveryone = `(?i:everyone|everyone in (?:the )?meeting|all participants|all panell?ists and attendees|panell?ists and attendees|meeting group chat` +
		`|todos|todos los (?:participantes|panelistas y asistentes)|todo el mundo|tout le monde|tous|alle|tutti|iedereen)(?:\s*\((?i:in meeting|en la reunión)\))?`
	zoomPrivate = `\(\s*(?i:direct message|privately|private|mensaje directo|(?:en )?privado|privadamente|mensagem direta|message direct|(?:en )?privé|direktnachricht|privat|messaggio diretto|privatamente|direct bericht)\s*\)`
)

var (
	zoomFrom      = lazyRegexp(`^(?:From|De|Desde|Von|Da|Van)\s+`)
	zoomRecipient = lazyRegexp(zoomTo)
	toEveryone    = lazyRegexp(zoomTo + zoomEveryone + `\s*$`)
	privateMark   = lazyRegexp(zoomPrivate)
	privateHeader = lazyRegexp(`^(?:[^:]|:\d)*\S` + zoomTo + `[^:]*` + zoomPrivate + `\s*(?::|\d|$)`)
	// otherPrivateHeader is for languages in which no word for "to" is known.
	otherPrivateHeader = lazyRegexp(`\((?:私信|私聊|私訊|ダイレクト ?メッセージ|プライベート|개인 메시지|다이렉트 메시지|Личное сообщение)\)\s*(?:[:：]|$)`)
)

// isPrivateHeader holds for the likes of "Ben to Ana (Direct Message)". Every
// reader of lines asks it, since such a line may be pasted into any file.
func isPrivateHeader(text string) bool {
	text = text[:min(len(text), maxShortLine)]
	return strings.Contains(text, ")") && (privateMark.MatchString(text) && privateHeader.MatchString(text) || otherPrivateHeader.MatchString(text))
}

// zoomLine is a line that starts a message.
type zoomLine struct {
	name, text string
	private    bool
}

// parseSavedZoom reads what follows "From". A message is public only if it names
// no recipient or is to everyone, so that an unknown wording stays private.
func parseSavedZoom(rest string) (z zoomLine, ok bool) {
	start := rest[:min(len(rest), maxShortLine)]
	if header, text, found := strings.Cut(rest, " : "); found && len(header) < len(start) && !hasColonBeforeWords(header) {
		return zoomHeader(header, text), true
	}
	if to := zoomRecipient.FindStringIndex(start); to != nil {
		if header, text, found := strings.Cut(rest[to[1]:], ":"); found {
			header = rest[:to[1]] + header
			// A colon before the recipient is part of a name, or the end of a header that has none.
			if !strings.Contains(rest[:to[0]], ":") || strings.HasSuffix(rest, ":") || toEveryone.MatchString(header) || privateMark.MatchString(start) {
				return zoomHeader(header, text), true
			}
		}
	}
	name, text, ok := cutPrefix(rest)
	return zoomHeader(name, text), ok
}

func zoomHeader(header, text string) zoomLine {
	name := strings.TrimSpace(toEveryone.ReplaceAllString(header, ""))
	public := name != strings.TrimSpace(header) || !zoomRecipient.MatchString(header)
	return zoomLine{name, text, !public || privateMark.MatchString(header)}
}

// zoomChat knows which lines of one file start messages.
type zoomChat struct {
	// untimed is set for a chat whose times have been removed.
	untimed bool
	// untabbed is set for a recording's chat whose tabs have become spaces.
	untabbed bool
	// indented is set where the whole file is. Otherwise an indented line is part of a message.
	indented bool
}

func newZoomChat(lines []line) zoomChat {
	chat := zoomChat{indented: len(lines) > 0 && lines[0].indented()}
	if !slices.ContainsFunc(lines, chat.starts) {
		chat.untimed = true
		chat.untabbed = slices.ContainsFunc(lines, func(l line) bool {
			if !l.timed() || l.stamp.shape.dated {
				return false
			}
			_, text, _ := strings.Cut(l.stamp.rest, ": ")
			text = strings.TrimSpace(text)
			return isZoomReaction(text) || matchShort(zoomReply, text)
		})
	}
	return chat
}

func (c zoomChat) starts(l line) bool {
	_, ok := c.parse(l)
	return ok
}

func (c zoomChat) parse(l line) (z zoomLine, ok bool) {
	rest := l.afterStamp()
	if !l.timed() && !c.untimed || l.indented() && !c.indented || l.stamp != nil && l.stamp.shape.dashed || !strings.Contains(rest, ":") {
		return z, false
	}
	tabbed := l.timed() && strings.HasSuffix(l.text, "\t"+rest)
	if name, text, found := strings.Cut(rest+"\t", ":\t"); tabbed && found && !strings.Contains(name, "\t") && !strings.HasPrefix(name, "<") {
		return zoomLine{strings.TrimSpace(name), strings.TrimSuffix(text, "\t"), privateMark.MatchString(name)}, true
	}
	if from := zoomFrom.FindString(rest[:min(len(rest), 12)]); from != "" {
		z, ok = parseSavedZoom(rest[len(from):])
		// "De" and "Van" also start surnames, and a line with no time may be speech.
		addressed := toEveryone.MatchString(strings.TrimRight(rest[:len(rest)-len(z.text)], ": "))
		if l.timed() && (from[0] == 'F' || z.private || strings.Contains(rest, " : ")) || addressed || isPrivateHeader(rest) {
			return z, ok
		}
	}
	if c.untabbed && l.timed() {
		name, text, ok := cutPrefix(rest)
		return zoomLine{name, text, privateMark.MatchString(name)}, ok
	}
	return zoomLine{}, false
}

func fitZoom(f *file) float64 {
	chat := newZoomChat(f.lines)
	// Other logs have a stray line of this form, among many of their own.
	own, others, usual := 0, map[shape]int{}, shape{}
	for _, l := range f.lines {
		if chat.starts(l) {
			if own++; l.stamp != nil {
				usual = l.stamp.shape
			}
		} else if l.timed() && !l.indented() && (strings.Contains(l.stamp.rest, ":") || isSpeech(l)) {
			others[l.stamp.shape]++
		}
	}
	if own == 0 || own == 1 && chat.untimed && len(f.lines) > 2 || others[usual] > 3*own {
		return 0
	}
	return f.share(chat.starts, usualLine)
}

func readZoom(f *file) (*draft, error) {
	d, chat := newDraft(f.lines), newZoomChat(f.lines)
	for _, l := range f.lines {
		z, ok := chat.parse(l)
		switch {
		case ok && z.private:
			d.startOmitted(l, reasonPrivate)
		case ok:
			d.start(l, z.name, z.text, l.stamp)
		case zoomTime.MatchString(l.text[:min(len(l.text), 12)]) && namesSpeaker(l.afterStamp()):
			name, text, _ := cutPrefix(l.afterStamp())
			d.start(l, name, text, l.stamp)
		default:
			l.text = strings.TrimPrefix(l.text, "\t")
			d.carryOn(l)
		}
	}
	findReactionsAndReplies(d)
	return d, nil
}

// Zoom writes reactions and replies as messages, in the language of their sender's app.
var (
	zoomTime     = lazyRegexp(`^\d\d:\d\d:\d\d\s`)
	zoomReaction = lazyRegexp(`(?s)^(?:Reacted to .* with (?:[^\pL]+|"?:\S+:"?)|Removed an? .{1,40} reaction from .*|(?:add|remove) "?[\p{So}\p{Sk}\pM\x{200d}]+"?)$`)
	// zoomQuoting splits a message around the words that it quotes.
	zoomQuoting  = lazyRegexp(`(?s)^([^"“„«「\n]{0,50})["“„«「].*["”“»」]([^\n]{0,50})$`)
	reactionWord = lazyRegexp(`(?i)reacted|reaction|reacci[oó]n|r[eé]agi|réaction|reação|reazione|reaktion|reageer|reactie|zareag|реаг|реакц|リアクション|回应|反应|반응`)
	emoji        = lazyRegexp(`[\p{So}\x{20e3}\x{1f000}-\x{1faff}]`)
	zoomReply    = lazyRegexp(`(?s)^(?:Replying to|Respondiendo a|Responder a|Respuesta a|En respuesta a|Respondendo a|Répondre à|En réponse à|Réponse à|Antwort auf|Antworten auf|Antwortet auf|In risposta a|Rispondendo a|Antwoord(?:en)? op|Ответ на|回复)` +
		`\s*["“„«](.*?)(?:(?:\.\.\.|…)\s*["”“»]:?\s|\s*["”“»]:?[ \t]*(?:\n|$))`)
)

func isZoomReaction(text string) bool {
	if len(text) > 2*maxShortLine || !strings.ContainsAny(text, `"“„«「`) && !strings.HasPrefix(text, "Re") && !emoji.MatchString(text) {
		return false
	}
	around := zoomQuoting.FindStringSubmatch(text)
	return zoomReaction.MatchString(text) || around != nil && reactionWord.MatchString(around[1]+around[2]) && emoji.MatchString(around[1]+around[2])
}

// maxLookBack is how many messages above it a reply or a correction may refer to.
const maxLookBack = 500

// findReactionsAndReplies leaves out reactions, and points each reply at the
// latest message that starts with the words that it quotes.
func findReactionsAndReplies(d *draft) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text[:min(len(text), maxShortLine)]), "") }
	openings := make([]string, len(d.turns))
	for i := range d.turns {
		t := &d.turns[i]
		text := t.text()
		if t.omitted != "" {
			continue
		} else if isZoomReaction(text) {
			t.omitted = reasonReaction
			continue
		}
		if reply := zoomReply.FindStringSubmatch(text[:min(len(text), 2*maxShortLine)]); reply != nil {
			d.leftOut.add(reasonQuote, t.line, "")
			text = text[len(reply[0]):]
			t.setText(text)
			quoted := squeeze(strings.TrimRight(reply[1], ".…\ufffd"))
			for j := i - 1; j >= max(0, i-maxLookBack) && t.parent == "" && quoted != ""; j-- {
				if strings.HasPrefix(openings[j], quoted) {
					t.parent = d.turns[j].id
				}
			}
		}
		t.id, openings[i] = strconv.Itoa(i), squeeze(text)
	}
}
