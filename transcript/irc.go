package transcript

import (
	"regexp"
	"strings"
)

const nickPattern = `[~&@%+ ]?([\pL\d_\[\]\\^{}|` + "`" + `][^\s<>]{0,63})`

var (
	// ircSpeech matches "<nick>", and WeeChat's nick between tabs.
	ircSpeech = regexp.MustCompile(`^(?:<\s*` + nickPattern + `>:?(?:\s+|$))`)
	tabSpeech = regexp.MustCompile(`^` + nickPattern + `\t`)
	ircAction = regexp.MustCompile(`^\*\s+` + nickPattern + `\s+`)
	// ircMarker starts the lines that clients write about the channel.
	ircMarker = regexp.MustCompile(`^(?:\*\*+|-!-|-->\|?|\|?<--|<->|=[-!=]=|--+|[→←⇐»«]|-\S+-|>\S+<|\[INFO\])\s|^Session (?:Start|Close|Time|Ident):`)
	// ircEvent is for the clients that write such lines as they do actions.
	ircEvent = regexp.MustCompile(`^(?:\*\s+)?(?:(?:Joins|Parts|Quits): |Now talking (?:in|on) |Topic (?:is|for) |Set by |Disconnected|Loaded log from |Channel #\S+ |You are now known as |\S+ (?:[(\[]\S+[)\]] )?(?:has (?:joined|left|quit)(?:$| [#(\[]| IRC| \S+ \()|(?:joined|left) (?:#|the channel)|(?:entered|left) the room|Quit \(|is now known as |sets? (?:mode|ban)|(?:gives|removes) (?:voice|channel operator|ban)|(?:has changed|changes) (?:the )?topic|was kicked |has kicked ))`)
	// ircDay precedes the date in irssi, HexChat and mIRC logs.
	ircDay = regexp.MustCompile(`^(?:--- (?:Log opened|Day changed)(?: to)?|\*+ BEGIN LOGGING AT|Session (?:Start|Time):) `)
)

func isIRCEvent(text string) bool { return ircMarker.MatchString(text) || ircEvent.MatchString(text) }

func (l line) afterStamp() string {
	if l.stamp != nil {
		return l.stamp.rest
	}
	return strings.TrimSpace(l.text)
}

// speech splits a line in which somebody speaks.
func speech(l line) (nick, text string, ok bool) {
	rest := l.afterStamp()
	start := rest[:min(len(rest), 100)]
	match := ircSpeech.FindStringSubmatch(start)
	if match == nil && l.stamp != nil {
		match = tabSpeech.FindStringSubmatch(start)
	}
	if match == nil || strings.HasSuffix(match[1], ":") {
		return "", "", false
	}
	nick, _, _ = strings.Cut(match[1], ":#") // irssi adds the channel, outside its own window
	return nick, rest[len(match[0]):], true
}

func isIRC(lines []line) bool {
	spoken, named := 0, 0
	for _, l := range opening(lines) {
		rest := l.afterStamp()
		if _, _, ok := speech(l); ok {
			spoken++
		} else if name, _, ok := cutPrefix(rest); ok && !isIRCEvent(rest) && isName(name, 2) {
			if spoken == 0 && l.stamp != nil && isWhatsApp(l.stamp.shape) {
				return false
			}
			named++
		}
	}
	return spoken > named
}

func readIRC(lines []line, options Options) (*Transcript, error) {
	var d draft
	minutes := newMinutes(lines)
	for _, l := range lines {
		rest := l.afterStamp()
		if nick, text, ok := speech(l); ok {
			minutes.hear(&d, nick, text, l.stamp)
		} else if prefix := ircDay.FindString(l.text); prefix != "" {
			d.day = parseStamp(l.text[len(prefix):], l.number)
		} else if isIRCEvent(rest) || rest == "" || l.stamp != nil && strings.HasSuffix(l.text, "\t\t"+rest) {
			continue // WeeChat leaves the nick's column empty on some of its own lines
		} else if action := ircAction.FindStringSubmatch(rest); action != nil {
			if !isBot(action[1]) {
				d.start(action[1], action[1]+" "+rest[len(action[0]):], l.stamp)
			}
		} else if l.stamp != nil && l.stamp.timed && len(d.turns) > 0 {
			return nil, l.errorf(`%s has a time and no speaker: write "<nick> text" after the time`, l.excerpt())
		} else {
			d.carryOn(l)
		}
	}
	return d.finish(options)
}
