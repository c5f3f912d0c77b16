package transcript

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	listMarker = lazyRegexp(`^(?:[-*•>]|\d{1,6}[.)])[ \t]+`)
	// comingOrGoing is what meeting programs write when somebody joins or leaves.
	comingOrGoing = lazyRegexp(`(?i)^(?:(?:\*+|-!-|-->|<--) )?([^:]{1,150}?) (?:(?:has )?(?:joined|left) (?:the (?:meeting|call|channel|chat|room|conference)|#\S+)|has (?:joined|left|quit)|se (?:unió a|ha unido a) la (?:reunión|llamada)|(?:salió de|abandonó) la (?:reunión|llamada))(?: [(\[].*[)\]])?\.?$`)
	// timeMark is the time that Google Meet writes every few minutes.
	timeMark = lazyRegexp(`^[#* ]*\d\d:\d\d:\d\d\**(?: \{#[\d:]+\})?$`)
	// timeAfterName is the likes of "Ana (10:03)" and "Ana - 10:03 AM".
	timeAfterName = lazyRegexp(`^(.+?)(?:\s*([(\[][^(\[]+)|(?:,| -)?\s+(\d\d?:\d\d[\d: APMapm.]*))$`)
)

// hasClockTime holds for a text with the likes of "0:03" in it, in any script.
func hasClockTime(text string) bool {
	for before, after, found := strings.Cut(text, ":"); found; before, after, found = strings.Cut(after, ":") {
		hour, _ := utf8.DecodeLastRuneInString(before)
		tens, size := utf8.DecodeRuneInString(after)
		units, _ := utf8.DecodeRuneInString(after[size:])
		if unicode.IsDigit(hour) && unicode.IsDigit(tens) && unicode.IsDigit(units) {
			return true
		}
	}
	return false
}

func isComingOrGoing(text string) bool {
	if len(text) > maxShortLine {
		return false
	}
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
				name, n.stamp = strings.TrimSuffix(match[1], ","), at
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

// namedLines is a file read as "Name: text". The other readers of lines consult
// it too, to learn whether people talk in that form.
type namedLines struct {
	lines  []line
	parsed []named
	// front is how many lines are the front matter of minutes.
	front int
	usual layout
	// names says which prefixes are speakers, and uses how many lines each starts.
	names map[string]bool
	uses  map[string]int
	// given holds the keys of the names that a person has said are speakers.
	given map[string]bool
}

func (f *file) namedLines() *namedLines {
	if f.named != nil {
		return f.named
	}
	n := &namedLines{lines: f.lines, parsed: make([]named, len(f.lines)), uses: map[string]int{}, given: nameKeys(f.options.Speakers)}
	for i, l := range f.lines {
		n.parsed[i] = parseNamed(l)
	}
	n.front = frontMatter(n.lines, n.parsed)
	clearFields(n.lines, n.parsed, n.front, n.given)
	n.usual = usualLayout(n.parsed)
	for _, p := range n.parsed {
		if p.name != "" && p.fits(n.usual) {
			n.uses[p.name]++
		}
	}
	n.names = speakers(n.uses, len(n.lines)-n.front, f.options.Speakers)
	// A first line that stands apart, as in "Weekly sync: launch", is a title.
	if lines := n.lines; len(lines) > 2 && lines[1].afterBlank && !lines[2].afterBlank {
		if first := n.parsed[0].name; n.uses[first] == 1 && !isName(first, 1) && !n.given[nameKey(first)] {
			n.names[first] = false
		}
	}
	f.named = n
	return n
}

// speaks holds for a line with no stamp before it that names a speaker.
func (n *namedLines) speaks(i int) bool {
	return n.names[n.parsed[i].name] && n.lines[i].stamp == nil && n.parsed[i].fits(n.usual)
}

// recurs holds for a line whose speaker has another.
func (n *namedLines) recurs(i int) bool { return n.speaks(i) && n.uses[n.parsed[i].name] > 1 }

// talksAbove says whether the lines above first belong to a conversation in
// this form, rather than to the heading of one that has so many messages.
func (n *namedLines) talksAbove(first, messages int) bool {
	above, all := 0, 0
	for i := range n.lines {
		if !n.speaks(i) {
			continue
		} else if all++; i < first && n.recurs(i) {
			return true
		} else if text := n.parsed[i].text; i < first && (endsSentence(text) || soundsLikeTalk(text)) {
			above++
		}
	}
	return above > 1 || above > 0 && all >= messages
}

// fitNamed counts a speaker who has only one line for less than the others.
func fitNamed(f *file) float64 {
	n := f.namedLines()
	total, started := 0.0, false
	for i, p := range n.parsed {
		started = started || n.names[p.name] || pointLabel.MatchString(n.lines[i].text)
		switch {
		case n.recurs(i):
			total++
		case n.speaks(i):
			total += 2 * unusualLine
		case started:
			total += unusualLine
		}
	}
	return total / float64(max(1, len(f.lines)))
}

// readNamed reads "Name: text".
func readNamed(f *file) (*draft, error) {
	d, n := newDraft(f.lines), f.namedLines()
	readFrontMatter(d, f.lines[:n.front])
	habits := n.habits()
	spoken := map[string]bool{}
	inCode, inSection := false, false
	for _, l := range f.lines[n.front:] {
		p := n.parsed[l.index]
		// Only somebody who has spoken before can end a block of code that was left open.
		starts := n.names[p.name] && (spoken[p.name] && !p.marked || !inCode && (p.fits(n.usual) || !p.listed))
		switch {
		case starts && (d.lastSpeaker() == "" || !habits.isLabel(l.index)):
			if hasClockTime(p.name) {
				return nil, l.errorf(`cannot tell the time from the name in %q: write "[2024-03-24 10:03] Name: text"`, p.name)
			}
			if d.lastSpeaker() != "" && habits.isDoubtful(l.index) {
				d.doubts = append(d.doubts, doubt{p.name, l.number, "put a blank line before a speaker, or indent the line"})
			}
			d.start(l, p.name, p.text, p.stamp)
			spoken[p.name], inCode, inSection = true, false, false
		case inCode:
			d.carryOn(l)
		case isComingOrGoing(l.text) || isProgramNotice(l.text):
			d.omit(l, reasonNotice)
		case matchShort(timeMark, l.text):
			d.omit(l, reasonLayout)
		case l.stamp.dated() && l.stamp.rest == "" && (l.afterBlank || len(d.turns) == 0):
			d.omit(l, reasonLayout)
			d.day = l.stamp
		case n.front > 0 && isSectionTitle(l) || inSection && isSectionDetail(l):
			d.omit(l, reasonHeading)
			inSection = true
		case inSection && len(d.turns) > 0:
			// The notes under a section's title are not the words of the last speaker above it.
			d.start(l, unknownSpeaker, l.text, nil)
			inSection = false
		case isOfficeTitle(p.name) && !p.marked:
			return nil, l.errorf(`%q looks like a speaker's title in an official record: write "Name: text"`, p.name)
		default:
			if p.name != "" && p.fits(n.usual) && d.lastSpeaker() != "" {
				d.noteLabel(p.name)
			}
			d.carryOn(l)
		}
		inCode = inCode != (strings.Count(l.text, "```")%2 == 1)
	}
	completeNames(d)
	return d, n.checkWhole(d)
}
