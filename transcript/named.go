package transcript

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	listMarker = regexp.MustCompile(`^(?:[-*•>]|\d{1,6}[.)])[ \t]+`)
	// comingOrGoing is what meeting programs write when somebody joins or leaves.
	comingOrGoing = regexp.MustCompile(`(?i)^(?:(?:\*+|-!-|-->|<--) )?([^:]{1,150}?) (?:(?:has )?(?:joined|left) (?:the (?:meeting|call|channel|chat|room|conference)|#\S+)|has (?:joined|left|quit)|se (?:unió a|ha unido a) la (?:reunión|llamada)|(?:salió de|abandonó) la (?:reunión|llamada))(?: [(\[].*[)\]])?\.?$`)
	// timeMark is the time that Google Meet writes every few minutes, and at the end.
	timeMark = regexp.MustCompile(`^(?:(?:Meeting|Transcription) ended after )?\d\d:\d\d:\d\d(?: 👋)?$`)
	// timeAfterName is the likes of "Ana (10:03)" and "Ana - 10:03 AM".
	timeAfterName = regexp.MustCompile(`^(.+?)(?:\s*([(\[][^(\[]+)|(?:,| -)?\s+(\d\d?:\d\d[\d: APMapm.]*))$`)
	clockTime     = regexp.MustCompile(`\p{Nd}:\p{Nd}{2}`)
)

func isComingOrGoing(text string) bool {
	match := comingOrGoing.FindStringSubmatch(text)
	return match != nil && isName(match[1], 1)
}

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
	for _, emphasis := range []string{"**", "__"} {
		if bare, bold := strings.CutPrefix(name, emphasis); bold {
			name, text = strings.TrimSuffix(bare, emphasis), strings.TrimPrefix(text, emphasis)
		}
	}
	if strings.ContainsAny(name, "[(:") {
		if match := timeAfterName.FindStringSubmatch(name); match != nil {
			if at := parseStamp(match[2]+match[3], l.number); at != nil {
				name, n.stamp = match[1], at
			}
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

// judgeNames says which prefixes are speakers, and how many lines each starts.
func judgeNames(lines []line, parsed []named, usual layout) (names map[string]bool, uses map[string]int) {
	uses = map[string]int{}
	for _, n := range parsed {
		if n.name != "" && n.fits(usual) {
			uses[n.name]++
		}
	}
	names = speakers(uses, len(lines))
	// A first line that stands apart, as in "Weekly sync: launch", is a title.
	if len(lines) > 2 && lines[1].afterBlank && !lines[2].afterBlank && uses[parsed[0].name] == 1 && !isName(parsed[0].name, 1) {
		names[parsed[0].name] = false
	}
	return names, uses
}

// readNamed reads "Name: text".
func readNamed(lines []line, options Options) (*Transcript, error) {
	parsed := make([]named, len(lines))
	for i, l := range lines {
		parsed[i] = parseNamed(l)
	}
	usual, spoken := usualLayout(parsed), map[string]bool{}
	names, uses := judgeNames(lines, parsed, usual)
	// Where people take turns, two names in a row that never come back may be the items of a list.
	takeTurns := slices.ContainsFunc(parsed, func(n named) bool { return names[n.name] && uses[n.name] > 1 })
	isOneOff := func(i int) bool { return i < len(lines) && !lines[i].afterBlank && uses[parsed[i].name] == 1 }
	mayStartList := func(i int) bool {
		return takeTurns && !usual.marked && isOneOff(i) && isOneOff(i+1) && announces(lines[i-1], parsed[i-1])
	}
	var d draft
	var bareTimes []line
	inCode := false
	for i, l := range lines {
		n := parsed[i]
		switch {
		case names[n.name] && (spoken[n.name] && !n.marked || !inCode && (n.fits(usual) || !n.listed)):
			if strings.Contains(n.name, ":") && clockTime.MatchString(n.name) {
				return nil, l.errorf(`cannot tell the time from the name in %q: write "[2024-03-24 10:03] Name: text"`, n.name)
			}
			if d.lastSpeaker() != "" && mayStartList(i) {
				return nil, l.errorf("%q may be a speaker or part of the message above: put a blank line before a speaker, or indent the line", n.name)
			}
			d.start(n.name, n.text, n.stamp)
			spoken[n.name], inCode = true, false
		case !inCode && (isComingOrGoing(l.text) || timeMark.MatchString(l.text)):
		case !inCode && l.stamp.dated() && l.stamp.rest == "" && (l.afterBlank || len(d.turns) == 0):
			d.day = l.stamp
		default:
			if l.stamp != nil && l.stamp.timed && l.stamp.rest == "" {
				bareTimes = append(bareTimes, l)
			}
			d.carryOn(l)
		}
		inCode = inCode != (strings.Count(l.text, "```")%2 == 1)
	}
	if len(d.turns) > 0 && len(d.turns) < 3 && len(lines) > 50*len(d.turns) {
		return nil, lines[0].errorf(`only %d of %d lines name a speaker: write each message as "Name: text"`, len(d.turns), len(lines))
	}
	// Chat copied from a screen has a name and a time on lines of their own.
	if len(bareTimes) > max(len(d.turns), 1) {
		return nil, bareTimes[0].errorf(`%s has a time and no speaker: write each message as "Name: text"`, bareTimes[0].excerpt())
	}
	return d.finish(options)
}

// announces holds for "Ana: Two options:", and not for a name alone or a frown.
func announces(l line, n named) bool {
	words, found := strings.CutSuffix(l.text, ":")
	last, _ := utf8.DecodeLastRuneInString(words)
	return found && unicode.IsLetter(last) && (n.name == "" || n.text != "")
}
