package transcript

import (
	"regexp"
	"strings"
)

// The conventions of meetings that are minuted on IRC, as at the W3C.
var (
	bots = set("zakim rrsagent trackbot ghurlbot agendabot github-bot chanserv nickserv voip voip-ld voip-ccg voip-vctf")
	// appointment names the scribes, or adds or removes one.
	appointment = regexp.MustCompile(`(?i)^scribe(?:nick)?\s*([:+-])\s*([^\s,]*(?:,\s*\S+)*)$`)
	// floorCommand asks for or gives the floor, or takes the roll.
	floorCommand = regexp.MustCompile(`(?i)^(?:q[-+?]\s*\S*|[-+]q|ack \S+|(?:present|regrets)[-+].*)$`)
	// minutesKeywords are labels in minutes, though elsewhere they could be speakers.
	minutesKeywords = set("chair chairs present scribe scribenick poll")
)

func isBot(nick string) bool { return bots[strings.ToLower(nick)] }

// minutes credits what a scribe types to the person who said it. In a log with
// no scribe, "ana: text" is said to Ana and not by her, and stays as it is.
type minutes struct {
	nicks map[string]string
	// formal is set where the meeting has a scribe or the bots that go with one.
	formal bool
	// scribes holds the person whom each scribe last quoted.
	scribes map[string]string
}

func newMinutes(lines []line) *minutes {
	m := &minutes{nicks: map[string]string{}, scribes: map[string]string{}}
	for _, l := range lines {
		if nick, _, ok := speech(l); ok {
			m.nicks[strings.ToLower(nick)] = nick
		}
	}
	m.formal = m.nicks["zakim"] != "" || m.nicks["rrsagent"] != ""
	// Scribes shorten nicks: "manu" for manu1, "niklas" for niklasl.
	short := map[string][]string{}
	for key, nick := range m.nicks {
		for cut := 1; cut <= 2 && len(key)-cut >= 4; cut++ {
			short[key[:len(key)-cut]] = append(short[key[:len(key)-cut]], nick)
		}
	}
	for key, nicks := range short {
		if m.nicks[key] == "" && len(nicks) == 1 {
			m.nicks[key] = nicks[0]
		}
	}
	return m
}

// person gives the nick that name stands for, or name where none clearly does.
func (m *minutes) person(name string) string {
	if nick := m.nicks[strings.ToLower(name)]; nick != "" {
		return nick
	}
	return name
}

func (m *minutes) appoint(by, how, names string) {
	m.formal = true
	if how == ":" {
		clear(m.scribes)
	}
	if names == "" || names == "me" {
		names = by
	}
	for name := range strings.SplitSeq(names, ",") {
		if nick := m.person(strings.TrimSpace(name)); how == "-" {
			delete(m.scribes, nick)
		} else {
			m.scribes[nick] = ""
		}
	}
}

func (m *minutes) hear(d *draft, nick, text string, at *stamp) {
	nick = m.person(nick)
	if match := appointment.FindStringSubmatch(text); match != nil {
		m.appoint(nick, match[1], match[2])
		return
	}
	addressee := text[:max(0, strings.IndexAny(text, ",:"))]
	if isBot(nick) || m.formal && (isBot(addressee) || floorCommand.MatchString(text)) {
		return
	}
	quoted, scribing := m.scribes[nick]
	name, said, prefixed := cutPrefix(text)
	switch {
	case !m.formal:
	case prefixed && strings.EqualFold(name, "meeting") && d.title == "":
		d.title = strings.TrimSpace(said)
		return
	case prefixed && strings.HasPrefix(said, " ") && (m.person(name) == nick || scribing && isName(name, 1) && !minutesKeywords[strings.ToLower(name)]):
		if scribing {
			m.scribes[nick] = m.person(name)
		}
		nick, text = m.person(name), said
	case quoted != "" && (strings.HasPrefix(text, "..") || strings.HasPrefix(text, "…")):
		if d.lastSpeaker() == quoted {
			d.extend("\n", strings.TrimLeft(text, ".… "))
			return
		}
		nick, text = quoted, strings.TrimLeft(text, ".… ")
	case scribing:
		m.scribes[nick] = ""
	}
	d.start(nick, text, at)
}
