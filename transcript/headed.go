package transcript

import (
	"slices"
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

// candidates describes the lines that may be heads of one style.
type candidates struct {
	lines []line
	heads []head
	uses  map[string]int
	// spaced is set where most start a paragraph, and titled where most are markdown titles.
	spaced, titled bool
}

// believableHeads keeps those of one style's heads that can be told from the
// lines of a message. found holds their indexes.
func believableHeads(lines []line, heads []head, found []int) []int {
	c, spaced, titled := candidates{lines: lines, heads: heads, uses: map[string]int{}}, 0, 0
	for _, i := range found {
		c.uses[heads[i].name]++
		if lines[i].startsParagraph() {
			spaced++
		}
		if isSectionTitle(lines[i]) {
			titled++
		}
	}
	c.spaced, c.titled = 2*spaced > len(found), 2*titled >= len(found)
	found = slices.DeleteFunc(found, func(i int) bool { return !c.isBelievable(i) })
	if len(found) == 0 {
		return nil
	}
	first := heads[found[0]]
	// One head alone must open the file, and leave no doubt.
	if len(found) == 1 && (found[0] > 0 || first.style.weight() < usualLine || !first.clock) {
		return nil
	}
	// Names with nothing around them could be any short lines, unless one comes back.
	bare := first.style == nameAlone && !strings.ContainsAny(lines[found[0]].text[:1], "[(*")
	if bare && !slices.ContainsFunc(found, func(i int) bool { return c.uses[heads[i].name] > 1 }) {
		return nil
	}
	return found
}

// isBelievable asks more of a name, the less punctuation its style has.
func (c candidates) isBelievable(i int) bool {
	h := c.heads[i]
	recurs := c.uses[h.name] > 1
	switch {
	case h.style == nameAlone:
		return c.isBelievableAlone(i)
	case isPrivateHeader(h.name) || strings.Contains(h.name, " ") && toEveryone.MatchString(h.name):
		return true
	case h.style == afterColon:
		// With no words below it, the time is what the person said.
		return i+1 < len(c.lines) && !namesSpeaker(c.lines[i+1].text)
	case h.style.weight() == usualLine:
		return recurs || isName(h.name, 2) || !endsSentence(h.name) && !hasPersonalWord(h.name) && !listMarker.MatchString(h.name)
	case !isName(h.name, c.uses[h.name]):
		return false
	case c.spaced:
		return recurs || c.lines[i].startsParagraph()
	default:
		return recurs || h.clock || isProperName(h.name)
	}
}

func (c candidates) isBelievableAlone(i int) bool {
	l, name := c.lines[i], c.heads[i].name
	isTitle := func(i int) bool { return i == 0 && c.uses[c.heads[0].name] == 1 && c.heads[1].style == nameAlone }
	underName := i > 0 && c.heads[i-1].style == nameAlone && c.lines[i-1].startsParagraph() && !isTitle(i-1)
	switch {
	case c.spaced && !l.startsParagraph() && underName:
		return false
	case c.uses[name] > 1:
		return true
	case isTitle(i) || isSectionTitle(l) && !c.titled:
		return false
	case c.spaced:
		return l.startsParagraph()
	default:
		return strings.Contains(name, " ")
	}
}

// fitHeads counts against a style the lines below its heads that start a message
// in another way. found holds the indexes of its heads, and all the heads of every style.
func fitHeads(f *file, heads, all []head, found []int) float64 {
	weight := heads[found[0]].style.weight()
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
