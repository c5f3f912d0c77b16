package transcript

import (
	"cmp"
	"slices"
	"strings"
)

const nickPattern = `[~&@%+ ]?([\pL\d_\[\]\\^{}|` + "`" + `][^\s<>]{0,127})`

var (
	// ircSpeech matches "<nick>". After a stamp, tabSpeech matches WeeChat's nick
	// before a tab or a bar, and oddStamp is a time in a form that parseStamp lacks.
	ircSpeech = lazyRegexp(`^(?:(?:#\S+ +)?<\s*` + nickPattern + `>:?(?:\s+|$))`)
	tabSpeech = lazyRegexp(`^` + nickPattern + `(?:\t| +[|│] )`)
	oddStamp  = lazyRegexp(`^(?:#\S+ )?[\[(]?(?:\pL{2,4}\.?,? ){0,2}\d(?:[\d\s:./,_+@-]|\pL{1,4}){2,32}?[\])]?\s*<`)
	ircAction = lazyRegexp(`^\*\s+` + nickPattern + `\s+`)
	// ircMarker starts the lines that clients write about the channel.
	ircMarker = lazyRegexp(`^(?:\*\*+|-!-|-->\|?|\|?<--|<->|=[-!=]?=|--+|[→←⇐⇒»«•—*]{2,}|[→←⇐⇒»«•—]|\*\S+\*|-\S+-|>\S+<|\[INFO\])\s|^Session (?:Start|Close|Time|Ident):`)
	// ircEvent is for the clients that write such lines as they do actions.
	ircEvent = lazyRegexp(`^(?:\*\s+)?(?:(?:Joins|Parts|Quits): |Now talking (?:in|on) |Topic (?:is|for) |Set by |Disconnected|Loaded log from |Channel #\S+ |You are now known as |\S+ (?:[(\[]\S+[)\]] )?(?:has (?:joined|left|quit)(?:$| [#(\[]| IRC| \S+ \()|(?:joined|left) (?:#|the channel)|(?:entered|left) the room|Quit \(|is now known as |sets? (?:mode|ban)|(?:gives|removes) (?:voice|channel operator|ban)|(?:has changed|changes) (?:the )?topic|was kicked |has kicked ))`)
	// ircDay precedes the date in irssi, HexChat and mIRC logs.
	ircDay = lazyRegexp(`^(?:--- (?:Log opened|Day changed)(?: to)?|\*+ BEGIN LOGGING AT|Session (?:Start|Time):) `)
)

// clientWords are in most lines that a client writes, and that ircEvent does not know.
var clientWords = lazyRegexp(`(?i)^[^\pL\d"¿¡]|[#@!]\w|\b(?:join|quit|part(?:s|ed)?\b|left\b|mode|topic|nick|(?:dis|re)?connect|server|channel|users?\b|away\b|ban(?:s|ned)?\b|kick|log(?:s|ged|ging)?\b|netsplit|ping\b|session|irc|ctcp|motd|services|signed|entered|invit|entr[oó]|sali[oó]|canal|conecta)`)

// isClientLine holds for a line in a client's words that no person seems to have said.
func isClientLine(text string) bool {
	return clientWords.MatchString(text) && !hasPersonalWord(strings.TrimPrefix(text, "You")) && !strings.Contains(text, "> ")
}

func hasIRCMarker(text string) bool { return ircMarker.MatchString(text[:min(len(text), 40)]) }

func isIRCEvent(text string) bool {
	return hasIRCMarker(text) || ircEvent.MatchString(text[:min(len(text), maxShortLine)])
}

// speech splits a line in which somebody speaks.
func speech(l line) (nick, text string, ok bool) {
	rest := l.afterStamp()
	start := rest[:min(len(rest), 160)]
	if !strings.ContainsAny(start, "<\t|│") {
		return "", "", false
	}
	match := ircSpeech.FindStringSubmatch(start)
	if match == nil && l.stamp != nil {
		match = tabSpeech.FindStringSubmatch(start)
		// "Ana | Acme: text" is a name with its company.
		if match != nil && !strings.HasSuffix(match[0], "\t") && namesSpeaker(rest) {
			match = nil
		}
	}
	if whole := strings.TrimSpace(l.text); match == nil {
		if odd := oddStamp.FindString(whole[:min(len(whole), 60)]); odd != "" {
			rest = whole[len(odd)-1:]
			match = ircSpeech.FindStringSubmatch(rest[:min(len(rest), 160)])
		}
	}
	if match == nil || strings.HasSuffix(match[1], ":") {
		return "", "", false
	}
	// irssi adds the channel outside its own window, and some loggers add the user and host.
	nick, _, _ = strings.Cut(match[1], ":#")
	nick, _, _ = strings.Cut(nick, "!")
	return nick, rest[len(match[0]):], true
}

func isSpeech(l line) bool {
	_, _, ok := speech(l)
	return ok
}

// fitIRC counts the client's own lines too, since they can outnumber the talk.
func fitIRC(f *file) float64 {
	if !slices.ContainsFunc(f.lines, isSpeech) {
		return 0
	}
	return f.share(func(l line) bool {
		return isSpeech(l) || isIRCEvent(l.afterStamp()) && (l.stamp != nil || ircDay.MatchString(l.text))
	}, unusualLine)
}

// said is what a line's speaker typed. It has no nick for any other line.
type said struct {
	nick, text string
	// omitted says why the line is not a message, if it is not.
	omitted Reason
}

func readIRC(f *file) (*draft, error) {
	d := newDraft(f.lines)
	talk := make([]said, len(f.lines))
	for i, l := range f.lines {
		talk[i].nick, talk[i].text, _ = speech(l)
	}
	unwrapRelays(talk)
	meeting := newMeeting(talk)
	if meeting.scribed {
		applyCorrections(talk)
	}
	for i, l := range f.lines {
		rest := l.afterStamp()
		switch s, day, action := talk[i], ircDay.FindString(l.text), ircAction.FindStringSubmatch(rest); {
		case s.omitted != "":
			d.omit(l, s.omitted)
		case s.nick != "" && strings.HasPrefix(s.text, s.nick+" has ") && isIRCEvent(s.text):
			// RRSAgent logs a join or a part as if the person had said it.
			d.omit(l, reasonNotice)
		case s.nick != "":
			meeting.hear(d, l, s.nick, s.text)
		case day != "":
			d.omit(l, reasonLayout)
			d.day = parseStamp(l.text[len(day):], l.number)
		case l.stamp.dated() && rest == "":
			d.omit(l, reasonLayout)
			d.day = l.stamp
		case isIRCEvent(rest) || rest == "" || l.stamp != nil && strings.HasSuffix(l.text, "\t\t"+rest):
			// WeeChat leaves the nick's column empty on some of its own lines.
			d.omit(l, reasonNotice)
		case action != nil && isBot(action[1]):
			d.omit(l, reasonBot)
		case action != nil:
			d.start(l, action[1], action[1]+" "+rest[len(action[0]):], l.stamp)
		case !l.timed():
			d.carryOn(l)
		case isClientLine(rest) && !meeting.isAddressed(rest):
			d.omit(l, reasonNotice)
		case len(d.turns) == 0:
			d.carryOn(l)
		default:
			return nil, l.errorf(`%s has a time and no speaker: write "<nick> text" after the time`, l.excerpt())
		}
	}
	return d, nil
}

var (
	// relayed is how a bridge to another network names who spoke there.
	relayed        = lazyRegexp(`^(?:\[\w+\] *)?<@?([^<>]{1,100})>:?(?: +|$)`)
	relayedLoosely = lazyRegexp(`^[\[(]@?([^\])]{1,100})[\])]:? +`)
	bridgeNick     = lazyRegexp(`(?i)bridge|relay|gateway|matrix|slack|discord|gitter|telegram`)
	// Bridges put invisible characters in a name, so that its owner is not notified.
	withoutInvisibles = strings.NewReplacer("\u200b", "", "\u200c", "", "\u200d", "", "\u2060", "", "\ufeff", "")
)

// unwrapRelays gives what a bridge passes on to the person who said it. Anyone
// may quote "<ana> …" now and then, so a bridge is a nick that does little else.
func unwrapRelays(talk []said) {
	inner := func(s said) []string {
		start := s.text[:min(len(s.text), 160)]
		if match := relayed.FindStringSubmatch(start); match != nil || !strings.ContainsAny(start, "[(") || !bridgeNick.MatchString(s.nick) {
			return match
		}
		return relayedLoosely.FindStringSubmatch(start)
	}
	lines, relays := map[string]int{}, map[string]int{}
	for _, s := range talk {
		if lines[s.nick]++; inner(s) != nil {
			relays[s.nick]++
		}
	}
	for i, s := range talk {
		count := relays[s.nick]
		if count == 0 || !bridgeNick.MatchString(s.nick) && count < lines[s.nick] && (count < 3 || 4*count < 3*lines[s.nick]) {
			continue
		}
		if match := inner(s); match != nil {
			// A name on Matrix ends with its server.
			name, _, _ := strings.Cut(withoutInvisibles.Replace(match[1]), ":")
			talk[i] = said{nick: cmp.Or(strings.TrimSpace(name), s.nick), text: s.text[len(match[0]):]}
		}
	}
}
