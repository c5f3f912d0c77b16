package transcript

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// findVoices finds the speakers of captions that have no voice tags. It tries
// each place where programs put them, and keeps to the first that has any.
func findVoices(d *draft, fragments []fragment, given []string) {
	if slices.ContainsFunc(fragments, func(f fragment) bool { return f.voice != "" }) {
		return
	}
	if !voicesInIDs(fragments) && !voicesOnOwnLines(fragments) && !voicesInBrackets(fragments) {
		voicesBeforeColons(d, fragments, given)
	}
}

// webexID is the likes of `1 "Ana Ruiz" (1234)`.
var webexID = lazyRegexp(`^\d+ "(.+)"(?: \(\d+\))?$`)

// voicesInIDs is for names that stand as the ids of cues. Ids that differ only
// by a number, such as "Slide 1" and "Slide 2", are not names unless one recurs.
func voicesInIDs(fragments []fragment) bool {
	return setCueVoices(fragments, func(i int) (name, rest string) {
		if match := webexID.FindStringSubmatch(fragments[i].id); match != nil {
			return match[1], fragments[i].text
		} else if id := fragments[i].id; id != "" && !cueID.MatchString(id) && isName(id, 1) && !namesSpeaker(fragments[i].text) {
			return id, fragments[i].text
		}
		return "", ""
	})
}

// voicesOnOwnLines is for a name on the first line of a cue, as Teams once wrote it.
func voicesOnOwnLines(fragments []fragment) bool {
	return setCueVoices(fragments, func(i int) (name, rest string) {
		text := fragments[i].text
		hasWords := i+1 < len(fragments) && !fragments[i+1].startsCue
		if hasWords && strings.IndexAny(text, "([") != 0 && (isProperName(text) || isLooseName(text)) {
			return text, ""
		}
		return "", ""
	})
}

// setCueVoices takes the names that find gives for the starts of cues, provided
// that most cues have one, and that one recurs or all look like people's.
func setCueVoices(fragments []fragment, find func(i int) (name, rest string)) bool {
	found, uses, cues := map[int]fragment{}, map[string]int{}, 0
	for i, f := range fragments {
		if !f.startsCue {
			continue
		}
		cues++
		if f.voice, f.text = find(i); f.voice != "" {
			found[i] = f
			uses[f.voice]++
		}
	}
	recurs, proper := len(uses) < len(found) && 5*len(uses) <= 4*len(found), true
	for name := range uses {
		proper = proper && (numberedSpeaker.MatchString(name) || isProperName(name) && !strings.ContainsAny(name, "0123456789"))
	}
	if 3*len(found) < 2*cues || len(found) == 0 || !recurs && !proper {
		return false
	}
	for i, f := range found {
		fragments[i] = f
	}
	return true
}

var (
	numberedSpeaker = lazyRegexp(`(?i)^(?:speaker|participant|hablante|orador|participante)[ _]?\d+$`)
	bracketedVoice  = lazyRegexp(`^(?:- |>> )?(?:\(([^:]{0,100}?)\)$|\(([^():]{1,100})\):? |\[([^\]:]{1,100})\]:?(?: |$))`)
	// sounds are what captions put in brackets besides names.
	sounds = set(`applause applauding audio background beep cheering cheers chuckles clapping coughs coughing crosstalk
		foreign inaudible indistinct laugh laughing laughs laughter music noise pause sighs silence singing sound static
		unintelligible whispering aplausos música risas ruido silencio`)
)

func isSound(text string) bool {
	return slices.ContainsFunc(firstWords(text), func(word string) bool { return sounds[word] })
}

// voicesInBrackets is for "(Ana Ruiz)" or "[Ana Ruiz]" before the words, as in
// Google Meet's recordings, where "()" is somebody unknown.
func voicesInBrackets(fragments []fragment) bool {
	found, colons := map[int]fragment{}, 0
	for i, f := range fragments {
		match := bracketedVoice.FindStringSubmatch(f.text[:min(len(f.text), maxShortLine)])
		if match == nil {
			if f.startsCue && namesSpeaker(f.text) {
				colons++
			}
			continue
		}
		f.voice, f.text = match[1]+match[2]+match[3], strings.TrimSpace(f.text[len(match[0]):])
		hasWords := f.text != "" || i+1 < len(fragments) && !fragments[i+1].startsCue
		if hasWords && !isSound(f.voice) && (f.voice == "" || isProperName(f.voice) || f.text == "" && isName(f.voice, 1)) {
			f.voice = cmp.Or(f.voice, unknownSpeaker)
			found[i] = f
		}
	}
	if len(found) <= colons {
		return false
	}
	for i, f := range found {
		fragments[i] = f
	}
	return true
}

// voicesBeforeColons moves "Name: " out of the text.
func voicesBeforeColons(d *draft, fragments []fragment, given []string) {
	uses, twoPart, midSentence := map[string]int{}, map[string]int{}, map[string]int{}
	for _, f := range fragments {
		// Further into a cue, a word in lower case before a colon is the end of a clause.
		if name, text, ok := cutName(f.text); ok && (f.startsCue || name != strings.ToLower(name)) {
			uses[name]++
			if _, _, ok := cutSecondPart(text); ok {
				twoPart[name]++
			}
			if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(text)); unicode.IsLower(first) {
				midSentence[name]++
			}
		}
	}
	names := speakers(uses, len(fragments), given)
	// Where the captions start with no name, a stray word or two before a colon is not one.
	named, stray := 0, len(given) == 0 && len(fragments) > 0
	for name, count := range uses {
		if names[name] {
			named += count
			stray = stray && (count == 1 || count <= 3 && midSentence[name] == count) && !strings.Contains(name, " ")
		}
	}
	if stray && 2*named <= len(fragments) {
		if first, _, _ := cutName(fragments[0].text); !names[first] {
			clear(names)
		}
	}
	for i, f := range fragments {
		name, text, ok := cutName(f.text)
		if ok && (names[name] || isPrivateHeader(name)) {
			// A name has a colon in it, as in "ACME: Ana Ruiz", if every one of its cues does.
			if second, rest, _ := cutSecondPart(text); uses[name] > 1 && twoPart[name] == uses[name] && !names[second] {
				name, text = name+": "+second, rest
			}
			fragments[i].voice, fragments[i].text = name, strings.TrimSpace(text)
		} else if text, changed := strings.CutPrefix(f.text, ">> "); changed {
			fragments[i].voice, fragments[i].text = unknownSpeaker, text
		} else if uses[name] > 0 && f.startsCue {
			d.noteLabel(name)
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
