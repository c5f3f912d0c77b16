package transcript

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
)

// unknownSpeaker is credited with captions that name nobody.
const unknownSpeaker = "Unknown speaker"

var (
	cueTiming = regexp.MustCompile(`^\s*[\d:]+[.,]\d+\s*-->\s*[\d:]+[.,]\d+`)
	// cueID is how Zoom and Teams number cues.
	cueID    = regexp.MustCompile(`^\s*(?:\d+|[\da-f-]{36}(?:/[\d-]+)?)$`)
	cueBlock = regexp.MustCompile(`^(?:NOTE(?:\s|$)|STYLE$|REGION$)`)
	voiceTag = regexp.MustCompile(`<v(?:\.[^\s>]*)?(?:\s+([^>]*))?>`)
	styleTag = regexp.MustCompile(`</?(?:[cibuv]|ruby|rt)(?:\.[^\s>]*)?>|</?lang\b[^>]*>|<[\d:]+\.\d+>`)
)

func isTiming(l line) bool { return strings.Contains(l.text, "-->") && cueTiming.MatchString(l.text) }

func isCaptions(lines []line) bool {
	if strings.HasPrefix(strings.TrimSpace(lines[0].text), "WEBVTT") {
		return true
	}
	return slices.ContainsFunc(lines[:min(len(lines), maxHeading)], func(l line) bool { return l.text == "WEBVTT" }) ||
		slices.ContainsFunc(lines[:min(len(lines), 2)], isTiming)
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
	for i, l := range lines {
		beforeTiming := i+1 < len(lines) && isTiming(lines[i+1])
		switch {
		case isTiming(l):
			inCue, startsCue = true, true
		case strings.Contains(l.text, "-->") && strings.Trim(l.text, "0123456789:.,-> ") == "":
			return nil, l.errorf("%s is not a cue's timing, such as 00:01:02.000 --> 00:01:04.500", l.excerpt())
		case l.afterBlank && cueBlock.MatchString(l.text):
			inCue = false
		case beforeTiming && (cueID.MatchString(l.text) && !startsCue || l.afterBlank && !lines[i+1].afterBlank):
		case inCue:
			for _, f := range splitVoices(l.text) {
				f.startsCue, startsCue = startsCue, false
				fragments = append(fragments, f)
			}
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
		if name, _, ok := cutPrefix(f.text); ok && f.startsCue {
			uses[name]++
		}
	}
	names := speakers(uses, len(fragments))
	for i, f := range fragments {
		if name, text, ok := cutPrefix(f.text); ok && names[name] {
			fragments[i].voice, fragments[i].text = name, strings.TrimSpace(text)
		}
	}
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
