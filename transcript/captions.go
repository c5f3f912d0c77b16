package transcript

import (
	"cmp"
	"html"
	"slices"
	"strings"
)

var (
	// cueTiming has an arrow in WebVTT and SRT, and a comma in SBV. Teams has written negative times.
	cueTiming = lazyRegexp(`^\s*(?:-?\d[\d:-]*[.,]-?\d+\s*-->\s*[\d:-]+[.,]-?\d+(?:\s+[a-z]+:\S+)*|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+$)`)
	// badTiming has lost a time, a fraction or part of its arrow.
	badTiming = lazyRegexp(`^[\d:.,\s]*-->[\d:.,\s]*$|^\s*\d+:[\d:]+[.,]\d+\W{1,8}\d+:[\d:]+[.,]\d+$`)
	// cueID is how Zoom and Teams number cues.
	cueID       = lazyRegexp(`^\s*(?:\d+|[\da-f-]{36}(?:/[\d-]+)?)$`)
	cueBlock    = lazyRegexp(`^(?:NOTE(?:\s|$)|STYLE$|REGION$)`)
	headerField = lazyRegexp(`^(?:Kind|Language):`)
	voiceTag    = lazyRegexp(`<v(?:\.[^\s>]*)?(?:\s+([^>]*))?>`)
	styleTag    = lazyRegexp(`</?(?:[cibuv]|ruby|rt)(?:\.[^\s>]*)?>|</?(?:lang|font)\b[^>]*>|<[\d:]+\.\d+>`)
)

func isTiming(l line) bool { return cueTiming.MatchString(l.text[:min(len(l.text), maxShortLine)]) }

func fitCaptions(f *file) float64 { return certain(isCaptions(f.lines)) }

// isCaptions holds where the header or a cue's timing comes before any speaker.
func isCaptions(lines []line) bool {
	for _, l := range lines[:min(len(lines), maxHeading)] {
		if strings.HasPrefix(strings.TrimSpace(l.text), "WEBVTT") || isTiming(l) {
			return true
		}
		if l.number > lines[0].number && namesSpeaker(l.text) {
			break
		}
	}
	return slices.ContainsFunc(lines[:min(len(lines), maxHeading)], func(l line) bool { return l.text == "WEBVTT" })
}

// fragment is a line of a cue, or the part of one that has a single voice.
type fragment struct {
	line line
	// voice is from a tag, as Teams writes it. For other programs, findVoices sets it.
	voice, text string
	startsCue   bool
	// id is the line above the cue's timing, on the cue's first fragment.
	id string
}

// captionFragments leaves out the header, comments, and cues' ids and timings.
func captionFragments(d *draft) ([]fragment, error) {
	var fragments []fragment
	inCue, startsCue, inHeader, id := false, false, true, ""
	add := func(l line, text string) {
		for _, f := range splitVoices(text) {
			f.line, f.startsCue, f.id = l, startsCue, id
			fragments, startsCue, id = append(fragments, f), false, ""
		}
	}
	for i, l := range d.lines {
		beforeTiming := i+1 < len(d.lines) && isTiming(d.lines[i+1])
		switch {
		case isTiming(l):
			inCue, startsCue, inHeader = true, true, false
			if rest := l.text[len(cueTiming.FindString(l.text)):]; rest != "" {
				add(l, rest)
				continue
			}
		case badTiming.MatchString(l.text):
			return nil, l.errorf("%s is not a cue's timing, such as 00:01:02.000 --> 00:01:04.500", l.excerpt())
		case l.afterBlank && cueBlock.MatchString(l.text), inHeader && strings.HasPrefix(strings.TrimSpace(l.text), "WEBVTT"):
			inCue, inHeader = false, false
		case beforeTiming && (cueID.MatchString(l.text) && !startsCue || l.afterBlank && !startsCue && !d.lines[i+1].afterBlank && !endsSentence(l.text)):
			id = strings.TrimSpace(l.text)
		case inCue && isProgramNotice(l.text):
			d.omit(l, reasonNotice)
			continue
		case inCue:
			add(l, l.text)
			continue
		case l.afterBlank && i > 0 && (voiceTag.MatchString(l.text) || namesSpeaker(l.text) && !headerField.MatchString(l.text)):
			return nil, l.errorf("%s is in no cue: put a timing above it, such as 00:01:02.000 --> 00:01:04.500", l.excerpt())
		case inHeader && !pointLabel.MatchString(l.text):
			d.carryOn(l)
			continue
		}
		d.omit(l, reasonLayout)
	}
	return fragments, nil
}

func splitVoices(text string) []fragment {
	plain := func(text string) string {
		if strings.Contains(text, "<") {
			text = styleTag.ReplaceAllString(text, "")
		}
		return strings.TrimSpace(html.UnescapeString(text))
	}
	var fragments []fragment
	voice, from := "", 0
	for _, tag := range voiceTag.FindAllStringSubmatchIndex(text, -1) {
		if before := plain(text[from:tag[0]]); before != "" {
			fragments = append(fragments, fragment{voice: voice, text: before})
		}
		voice, from = cmp.Or(plain(text[max(0, tag[2]):max(0, tag[3])]), unknownSpeaker), tag[1]
	}
	return append(fragments, fragment{voice: voice, text: plain(text[from:])})
}

// repeats says, for each fragment, how many bytes at its start the cue before
// it has shown already. Live captions roll: each cue repeats the last line, or
// the start of this one. In a file that seldom does, people repeated themselves.
func repeats(fragments []fragment) []int {
	lengths := make([]int, len(fragments))
	cues, rolled := 0, 0
	var previous []fragment
	for start, end := 0, 0; start < len(fragments); start = end {
		end++
		for end < len(fragments) && !fragments[end].startsCue {
			end++
		}
		cue := fragments[start:end]
		same := func(a, b fragment) bool { return a.text == b.text && a.voice == b.voice }
		shown := min(len(cue), len(previous), 4)
		for shown > 0 && !slices.EqualFunc(cue[:shown], previous[len(previous)-shown:], same) {
			shown--
		}
		for i := range shown {
			lengths[start+i] = len(cue[i].text)
		}
		if shown == 0 && len(previous) > 0 {
			if last := previous[len(previous)-1]; last.voice == cue[0].voice && last.text != "" && !endsSentence(last.text) && strings.HasPrefix(cue[0].text, last.text+" ") {
				lengths[start] = len(last.text)
			}
		}
		if cues++; lengths[start] > 0 && shown < len(cue) {
			rolled++
		}
		previous = cue
	}
	if 5*rolled < cues {
		clear(lengths)
	}
	return lengths
}

// readCaptions reads WebVTT, SRT and SBV. A speaker's run of cues becomes one message.
func readCaptions(f *file) (*draft, error) {
	d := newDraft(f.lines)
	fragments, err := captionFragments(d)
	if err != nil {
		return nil, err
	}
	findVoices(d, fragments, f.options.Speakers)
	everyCue := namesEveryCue(fragments)
	speaker := unknownSpeaker
	for i, repeated := range repeats(fragments) {
		f := fragments[i]
		if f.voice != "" || f.startsCue && everyCue {
			speaker = cmp.Or(f.voice, unknownSpeaker)
		}
		switch text := strings.TrimSpace(f.text[repeated:]); {
		case f.text == "":
			d.take(f.line)
		case text == "":
			d.omit(f.line, reasonRepeat)
		case speaker == d.lastSpeaker():
			d.extend(f.line, " ", text)
		default:
			d.start(f.line, speaker, text, nil)
		}
	}
	return d, nil
}
