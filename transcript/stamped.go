package transcript

import "strings"

// starts holds for a line that has a stamp of this shape, and words after it.
func (s shape) starts(l line) bool { return l.stamp != nil && l.stamp.shape == s && l.stamp.rest != "" }

// stampedSpeech splits what follows a line's stamp into a speaker and their words.
func stampedSpeech(l line) (name, text string, ok bool) {
	name, text, ok = cutPrefix(l.stamp.rest)
	return name, strings.TrimLeft(text, " \t"), ok && !insideQuotes(name)
}

func (f *file) usualShape() (usual shape, ok bool) {
	if f.stamps == nil {
		f.stamps = &stampedLines{}
		f.stamps.usual, f.stamps.found = findUsualShape(f.lines)
	}
	return f.stamps.usual, f.stamps.found
}

type stampedLines struct {
	usual shape
	found bool
}

// findUsualShape finds the shape of the stamps that stand before a name. It fails
// where most stamps stand before IRC's "<nick>".
func findUsualShape(lines []line) (usual shape, ok bool) {
	counts, nicks := map[shape]int{}, 0
	for _, l := range lines {
		if l.stamp == nil {
			continue
		}
		if isSpeech(l) {
			nicks++
		} else if _, _, named := stampedSpeech(l); named && !hasIRCMarker(l.stamp.rest) {
			if counts[l.stamp.shape]++; counts[l.stamp.shape] > counts[usual] {
				usual = l.stamp.shape
			}
		}
	}
	if counts[usual] == 0 {
		return usual, false
	}
	// The lines of one long message in an export can outnumber the export's own.
	if first := lines[0]; first.timed() && isWhatsApp(first.stamp.shape) && counts[first.stamp.shape] > 0 && !isSpeech(first) {
		return first.stamp.shape, true
	}
	return usual, counts[usual] >= nicks
}

func fitStamped(f *file) float64 {
	usual, ok := f.usualShape()
	if !ok {
		return 0
	}
	return f.share(func(l line) bool {
		if !usual.starts(l) {
			return false
		}
		_, _, named := stampedSpeech(l)
		return named
	}, unusualLine)
}

// readStamped reads "STAMP Name: text". Such a file may be typed by people, who
// leave a stamp out now and then.
func readStamped(f *file) (*draft, error) {
	usual, _ := f.usualShape()
	known, given := map[string]bool{}, nameKeys(f.options.Speakers)
	for _, l := range f.lines {
		if l.stamp != nil {
			name, _, _ := stampedSpeech(l)
			known[name] = true
		}
	}
	d := newDraft(f.lines)
	for _, l := range f.lines {
		if err := checkDayPeriod(l, usual); err != nil {
			return nil, err
		}
		if usual.starts(l) {
			switch name, text, ok := stampedSpeech(l); {
			case ok:
				d.start(l, name, text, l.stamp)
			case isIRCEvent(l.stamp.rest) || isComingOrGoing(l.stamp.rest) || isProgramNotice(l.stamp.rest):
				d.startOmitted(l, reasonNotice)
			default:
				return nil, l.errorf(`%s has a time and no speaker: write "Name: text" after the time`, l.excerpt())
			}
			continue
		}
		n := parseNamed(l)
		switch unmarked := n.name != "" && n.fits(layout{}); {
		case isProgramNotice(l.text):
			d.omit(l, reasonNotice)
		case unmarked && (known[n.name] || given[nameKey(n.name)] || isName(n.name, 1) && !isField(n)):
			if !known[n.name] && n.stamp == nil && d.lastSpeaker() != "" {
				d.doubts = append(d.doubts, doubt{n.name, l.number, "give the line a time, or indent it"})
			}
			d.start(l, n.name, n.text, n.stamp)
		default:
			if unmarked && d.lastSpeaker() != "" {
				d.noteLabel(n.name)
			}
			d.carryOn(l)
		}
	}
	completeNames(d)
	return d, nil
}
