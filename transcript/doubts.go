package transcript

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// habits are how the speakers who have several lines write them, in a file of
// "Name: text". They help to judge a name that has only one.
type habits struct {
	*namedLines
	takeTurns bool
	// spaced is set where a blank line comes before each of their messages.
	spaced bool
	// capitalised is set where none of their messages starts in lower case.
	capitalised bool
	// oneLine is set in a long file in which no message has a second line.
	oneLine bool
}

func (n *namedLines) habits() habits {
	count, unnamed, spaced, capitalised := 0, 0, true, true
	for i, p := range n.parsed {
		if n.recurs(i) {
			first, _ := utf8.DecodeRuneInString(p.text)
			spaced = spaced && (count == 0 || n.lines[i].afterBlank)
			capitalised = capitalised && !unicode.IsLower(first)
			count++
		} else if count > 0 && !n.speaks(i) {
			unnamed++
		}
	}
	return habits{n, count > 0, count >= 3 && spaced, count >= 2 && capitalised, count >= 30 && unnamed == 0}
}

// isOneOff holds for a name that starts only this line, in the middle of a paragraph.
func (h habits) isOneOff(i int) bool {
	return i > 0 && i < len(h.lines) && !h.lines[i].afterBlank && h.uses[h.parsed[i].name] == 1
}

// mayBeLabel holds for a single word whose text does not sound like talk.
func (h habits) mayBeLabel(i int) bool {
	p := h.parsed[i]
	return h.isOneOff(i) && p.stamp == nil && !strings.Contains(p.name, " ") && !soundsLikeTalk(p.text) && !h.given[nameKey(p.name)]
}

// isLabel holds for such a word in the middle of a message, in a file whose messages stand apart.
func (h habits) isLabel(i int) bool {
	return h.spaced && h.mayBeLabel(i)
}

// isDoubtful holds for "Jitter: 20 ms" among people who write whole sentences,
// and for two names in a row that never come back and may be the items of a list.
func (h habits) isDoubtful(i int) bool {
	name, _ := utf8.DecodeRuneInString(h.parsed[i].name)
	text, _ := utf8.DecodeRuneInString(h.parsed[i].text)
	beforeValue := unicode.IsUpper(name) && unicode.In(text, unicode.Ll, unicode.Nd, unicode.Sc)
	if h.capitalised && !h.oneLine && beforeValue && h.mayBeLabel(i) {
		return true
	}
	startsList := func(i int) bool { return h.isOneOff(i) && h.isOneOff(i+1) && h.announces(i-1) }
	return h.takeTurns && !h.usual.marked && (startsList(i) || startsList(i-1))
}

// announces holds for "Ana: Two options:", and not for a name alone or a frown.
func (h habits) announces(i int) bool {
	words, found := strings.CutSuffix(h.lines[i].text, ":")
	last, _ := utf8.DecodeLastRuneInString(words)
	return found && unicode.IsLetter(last) && (h.parsed[i].name == "" || h.parsed[i].text != "")
}

var office = lazyRegexp(`^(?:The (?:\p{Lu}\S* |of |for |and |the |to )*(?:Minister|(?:Under-)?Secretary|Speaker|President|Chancellor|Chair\pL*|Leader|General|Hon\.)[\pL ,-]*\(\p{Lu}.*\)|(?:El señor|La señora) \p{Lu}{2}.*)$`)

// isOfficeTitle holds for a title that is too long to pass for a name, such as
// "The Secretary of State for Health (Ana Ruiz)".
func isOfficeTitle(prefix string) bool { return prefix != "" && office.MatchString(prefix) }

// agoPhrase is how a screen tells the time of a recent message.
var agoPhrase = lazyRegexp(`(?i)\b(?:\d+|an?) ?\pL{1,8} ago\b|\bhace (?:\d+|una?) \pL+`)

// checkWhole refuses a file in an unknown layout, in which a stray colon or two
// would otherwise pass for its speakers.
func (n *namedLines) checkWhole(d *draft) error {
	body, messages := n.lines[n.front:], len(d.turns)
	if messages > 0 && messages < 3 && len(body) > 50*messages {
		return body[0].errorf(`only %d of %d lines name a speaker: write each message as "Name: text"`, messages, len(body))
	}
	if err := checkFieldBlocks(d); err != nil {
		return err
	}
	if l, found := n.strayTime(d); found {
		return l.errorf(`%s has a time and no speaker: write each message as "Name: text"`, l.excerpt())
	}
	// Where nobody speaks twice and most lines name nobody, a sentence above the first name is likely a message.
	if len(body) > 2*messages && !n.habits().takeTurns {
		for _, l := range d.heading {
			isTitle := l.index == 0 && len(d.heading) == 1
			if (endsSentence(l.text) || hasPersonalWord(l.text)) && !hasLabel(l.text) && !isTitle {
				return errNoSpeaker(l)
			}
		}
	}
	return nil
}

// strayTime finds the first of many short lines with a time, such as chat that
// was copied from a screen has above its messages.
func (n *namedLines) strayTime(d *draft) (first line, found bool) {
	var alone, timed []line
	recurring := 0
	for _, l := range n.lines[n.front:] {
		switch {
		case n.recurs(l.index):
			recurring++
		case len(l.text) > 80 || n.names[n.parsed[l.index].name] || timeMark.MatchString(l.text) || isProgramNotice(l.text):
		case l.timed() && l.stamp.rest == "":
			alone, timed = append(alone, l), append(timed, l)
		case hasClockTime(l.text) || agoPhrase.MatchString(l.text):
			timed = append(timed, l)
		}
	}
	if len(alone) > max(len(d.turns), 1) {
		return alone[0], true
	}
	if len(d.turns) == 0 || len(timed) < max(2, recurring) {
		return line{}, false
	}
	// A heading may have times, and so may a message. A layout has them on both sides of the first name.
	return timed[0], timed[0].number < d.turns[0].line && d.turns[0].line < timed[len(timed)-1].number
}

// checkFieldBlocks refuses a thread in which "Author: ana" stands above each post.
func checkFieldBlocks(d *draft) error {
	var blocks []turn
	for _, t := range d.turns {
		if !authorFields[strings.ToLower(t.speaker)] {
			continue
		} else if name := t.pieces[0]; strings.Count(name, " ") > 2 || endsSentence(name) || soundsLikeTalk(name) {
			return nil
		}
		blocks = append(blocks, t)
	}
	if len(blocks) < 2 {
		return nil
	}
	return fmt.Errorf(`line %d: %q is a field above a message, not a speaker: write each message as "Name: text"`, blocks[0].line, blocks[0].speaker)
}
