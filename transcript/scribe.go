package transcript

import (
	"strings"
)

// The conventions of meetings that are minuted on IRC, as at the W3C.
var (
	bots = set("zakim rrsagent trackbot ghurlbot agendabot github-bot chanserv nickserv voip voip-ld voip-ccg voip-vctf")
	// appointment names the scribes, or adds or removes one.
	appointment = lazyRegexp(`(?i)^scribe(?:nick)?\s*([:+-])\s*([^\s,]*(?:,\s*\S+)*)$`)
	// floorCommand asks for or gives the floor, or takes the roll.
	floorCommand = lazyRegexp(`(?i)^(?:q[-+?]\s*\S*|[-+]q|ack \S+|(?:present|regrets)[-+].*)$`)
	// minutesKeywords are labels in minutes, though elsewhere they could be speakers.
	minutesKeywords = set("chair chairs present scribe scribenick poll")
)

func isBot(nick string) bool { return bots[strings.ToLower(nick)] }

// meeting credits what a scribe types to the person who said it. In a log with
// no scribe, "ana: text" is said to Ana and not by her, and stays as it is.
type meeting struct {
	nicks map[string]string
	// formal is set once the meeting has a scribe or the bots that go with one.
	// scribed is set from the start, if it ever does.
	formal, scribed bool
	// scribes holds the person whom each scribe last quoted.
	scribes map[string]string
}

func newMeeting(talk []said) *meeting {
	m := &meeting{nicks: map[string]string{}, scribes: map[string]string{}}
	for _, s := range talk {
		if s.nick != "" {
			m.nicks[strings.ToLower(s.nick)] = s.nick
			m.scribed = m.scribed || matchShort(appointment, s.text)
		}
	}
	m.formal = m.nicks["zakim"] != "" || m.nicks["rrsagent"] != ""
	m.scribed = m.scribed || m.formal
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
func (m *meeting) person(name string) string {
	if nick := m.nicks[strings.ToLower(name)]; nick != "" {
		return nick
	}
	return name
}

// isAddressed holds for a text that starts with a known nick and a colon.
func (m *meeting) isAddressed(text string) bool {
	name, _, ok := cutPrefix(text)
	return ok && m.nicks[strings.ToLower(name)] != ""
}

func (m *meeting) appoint(by, how, names string) {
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

func (m *meeting) hear(d *draft, l line, nick, text string) {
	nick = m.person(nick)
	if match := appointment.FindStringSubmatch(text); match != nil {
		m.appoint(nick, match[1], match[2])
		d.omit(l, reasonBot)
		return
	}
	addressee := text[:max(0, strings.IndexAny(text, ",:"))]
	if isBot(nick) || m.formal && (isBot(addressee) || floorCommand.MatchString(text)) {
		d.omit(l, reasonBot)
		return
	}
	quoted, scribing := m.scribes[nick]
	name, words, prefixed := cutPrefix(text)
	isPerson := scribing && (isName(name, 1) || m.isAddressed(text)) && !minutesKeywords[strings.ToLower(name)]
	switch {
	case !m.formal:
	case prefixed && strings.EqualFold(name, "meeting") && d.title == "":
		d.title = strings.TrimSpace(words)
		d.omit(l, reasonHeading)
		return
	case prefixed && strings.HasPrefix(words, " ") && (m.person(name) == nick || isPerson):
		if scribing {
			m.scribes[nick] = m.person(name)
		}
		nick, text = m.person(name), words
	case quoted != "" && (strings.HasPrefix(text, "..") || strings.HasPrefix(text, "…")):
		if d.lastSpeaker() == quoted {
			d.extend(l, "\n", strings.TrimLeft(text, ".… "))
			return
		}
		nick, text = quoted, strings.TrimLeft(text, ".… ")
	case scribing:
		m.scribes[nick] = ""
	}
	d.start(l, nick, text, l.stamp)
}

// substitution is "s/old/new/" or "s|old|new|". The last mark may be missing. A
// "g" after it corrects every earlier line, and a "G" the later ones too.
var substitution = lazyRegexp(`^s(?:/([^/]+)/(.*?)(?:/([gG]?))?|\|([^|]+)\|(.*?)(?:\|([gG]?))?)\s*$`)

// maxCorrectedLine keeps corrections from growing a line without end. IRC carries no line this long.
const maxCorrectedLine = 1000

// applyCorrections follows the W3C's scribe.perl: anyone may correct the latest
// line that holds the old words, and a correction that finds none stays a message.
func applyCorrections(talk []said) {
	for i, s := range talk {
		if len(s.text) > maxCorrectedLine {
			continue
		}
		match := substitution.FindStringSubmatch(s.text)
		if match == nil {
			continue
		}
		old, replacement, scope := match[1]+match[4], match[2]+match[5], match[3]+match[6]
		from := i - 1
		if scope == "G" {
			from = min(len(talk)-1, i+maxLookBack)
		}
		for j := from; j >= max(0, i-maxLookBack) && (scope != "" || talk[i].omitted == ""); j-- {
			text := talk[j].text
			if j == i || talk[j].omitted != "" || len(text) > maxCorrectedLine || !strings.Contains(text, old) || isBot(talk[j].nick) {
				continue
			}
			count := 1
			if scope != "" {
				count = strings.Count(text, old)
			}
			if len(text)+count*(len(replacement)-len(old)) <= maxCorrectedLine {
				talk[j].text, talk[i].omitted = strings.Replace(text, old, replacement, count), reasonCorrection
			}
		}
	}
}
