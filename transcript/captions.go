package transcript

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
)

var (
	cueTiming = regexp.MustCompile(`^\s*[\d:]+[.,]\d+\s*-->\s*[\d:]+[.,]\d+(?:\s+[a-z]+:\S+)*`)
	// badTiming has lost a time, a fraction or part of its arrow.
	badTiming = regexp.MustCompile(`^[\d:.,\s]*-->[\d:.,\s]*$|^\s*\d+:[\d:]+[.,]\d+\W{1,8}\d+:[\d:]+[.,]\d+$`)
	// cueID is how Zoom and Teams number cues.
	cueID       = regexp.MustCompile(`^\s*(?:\d+|[\da-f-]{36}(?:/[\d-]+)?)$`)
	cueBlock    = regexp.MustCompile(`^(?:NOTE(?:\s|$)|STYLE$|REGION$)`)
	headerField = regexp.MustCompile(`^(?:Kind|Language):`)
	voiceTag    = regexp.MustCompile(`<v(?:\.[^\s>]*)?(?:\s+([^>]*))?>`)
	styleTag    = regexp.MustCompile(`</?(?:[cibuv]|ruby|rt)(?:\.[^\s>]*)?>|</?(?:lang|font)\b[^>]*>|<[\d:]+\.\d+>`)
)

func isTiming(l line) bool { return strings.Contains(l.text, "-->") && cueTiming.MatchString(l.text) }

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
	// voice is from a tag, as Teams writes it. Zoom puts "Name: " in the text.
	voice, text string
	startsCue   bool
}

// captionFragments leaves out the header, comments, and cues' ids and timings.
func captionFragments(lines []line) ([]fragment, error) {
	var fragments []fragment
	inCue, startsCue := false, false
	add := func(text string) {
		for _, f := range splitVoices(text) {
			f.startsCue, startsCue = startsCue, false
			fragments = append(fragments, f)
		}
	}
	for i, l := range lines {
		beforeTiming := i+1 < len(lines) && isTiming(lines[i+1])
		switch {
		case isTiming(l):
			inCue, startsCue = true, true
			if rest := l.text[len(cueTiming.FindString(l.text)):]; rest != "" {
				add(rest)
			}
		case badTiming.MatchString(l.text):
			return nil, l.errorf("%s is not a cue's timing, such as 00:01:02.000 --> 00:01:04.500", l.excerpt())
		case l.afterBlank && cueBlock.MatchString(l.text):
			inCue = false
		case beforeTiming && (cueID.MatchString(l.text) && !startsCue || l.afterBlank && !lines[i+1].afterBlank):
		case inCue:
			add(l.text)
		case l.afterBlank && i > 0 && (voiceTag.MatchString(l.text) || namesSpeaker(l.text) && !headerField.MatchString(l.text)):
			return nil, l.errorf("%s is in no cue: put a timing above it, such as 00:01:02.000 --> 00:01:04.500", l.excerpt())
		}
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

// findVoices moves "Name: " out of the text, in a file that has no voice tags.
func findVoices(fragments []fragment) {
	uses := map[string]int{}
	for _, f := range fragments {
		if f.voice != "" {
			return
		}
		// Further into a cue, a word in lower case before a colon is the end of a clause.
		if name, _, ok := cutName(f.text); ok && (f.startsCue || name != strings.ToLower(name)) {
			uses[name]++
		}
	}
	names := speakers(uses, len(fragments))
	for i, f := range fragments {
		if name, text, ok := cutName(f.text); ok && names[name] {
			fragments[i].voice, fragments[i].text = name, strings.TrimSpace(text)
		} else if text, changed := strings.CutPrefix(f.text, ">> "); changed {
			fragments[i].voice, fragments[i].text = unknownSpeaker, text
		}
	}
}

func cutName(text string) (name, rest string, ok bool) {
	return cutPrefix(strings.TrimPrefix(strings.TrimPrefix(text, "- "), ">> "))
}

// namesEveryCue tells the programs that do from those that name a speaker only
// when it changes. With the first kind, a cue with no name could be anybody's.
func namesEveryCue(fragments []fragment) bool {
	last, named, cues := "", 0, 0
	for _, f := range fragments {
		if !f.startsCue {
			continue
		}
		if f.voice != "" && f.voice == last {
			return true
		}
		if cues++; f.voice != "" {
			last = f.voice
			named++
		}
	}
	return 3*named > 2*cues
}

// readCaptions reads WebVTT. A speaker's run of cues becomes one message.
func readCaptions(lines []line) (*Transcript, error) {
	fragments, err := captionFragments(lines)
	if err != nil {
		return nil, err
	}
	findVoices(fragments)
	everyCue := namesEveryCue(fragments)
	var d draft
	speaker := unknownSpeaker
	for _, f := range fragments {
		if f.voice != "" || f.startsCue && everyCue {
			speaker = cmp.Or(f.voice, unknownSpeaker)
		}
		switch {
		case f.text == "":
		case speaker == d.lastSpeaker():
			d.extend(" ", f.text)
		default:
			d.start(speaker, f.text, nil)
		}
	}
	return d.finish(Options{})
}
