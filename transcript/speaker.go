package transcript

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// directionMarks are invisible, and chat programs put them around names.
const directionMarks = "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"

// maxPrefix is how many bytes into a line the colon after a name may stand.
const maxPrefix = 200

// bracketedName is how speech recognisers write a speaker, as in "[SPEAKER_00]".
var bracketedName = lazyRegexp(`^\[(\p{Lu}[^\]]+)\]$`)

// cutPrefix splits "prefix: text" at its first colon that is not part of a URL,
// a time of day or a path. Whether the prefix is a name is for the caller to judge.
func cutPrefix(line string) (prefix, text string, ok bool) {
	previous := ' '
	for i, r := range line {
		if i > maxPrefix {
			break
		}
		if r == ':' || r == '：' {
			text = line[i+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(text)
			if strings.HasPrefix(text, "//") || next == '\\' || next == ':' {
				break
			}
			if !unicode.IsDigit(previous) || !unicode.IsDigit(next) {
				prefix = strings.Trim(line[:i], " \t~"+directionMarks)
				if strings.HasPrefix(prefix, "[") {
					prefix = bracketedName.ReplaceAllString(prefix, "$1")
				}
				return prefix, text, prefix != ""
			}
		}
		previous = r
	}
	return "", "", false
}

// aside is what follows a name to describe its owner, such as "(she/her)" or " | Acme".
var aside = lazyRegexp(`\([^)]*\)|\[[^\]]*\]| [|/@-] .*`)

// isLabel holds for "Note", "Option B" and "PROPOSAL 2", and not for "Con Murphy".
func isLabel(prefix string) bool {
	first, rest, _ := strings.Cut(strings.ToLower(prefix), " ")
	return labels[first] && (len(rest) <= 2 || labels[rest] || rest == "items" || rest == "item") || first == "next" && (rest == "" || comingUp[rest])
}

// isTopic holds for "Latency" and "Expected result".
func isTopic(prefix string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(prefix)) {
		if !topics[word] && !topics[strings.TrimSuffix(word, "s")] && !labels[word] {
			return false
		}
	}
	return true
}

// insideQuotes holds where the colon after prefix is part of a quotation, as in
// the notice `Ana changed the subject to "Plan: B"`.
func insideQuotes(prefix string) bool {
	quotes := 0
	for _, r := range prefix {
		if strings.ContainsRune(`"“”„«»`, r) {
			quotes++
		}
	}
	return quotes%2 == 1
}

// isProperName is the test for a name that has no colon after it, such as one
// on a line of its own. Each of its words starts with a capital or a digit.
func isProperName(text string) bool {
	words := strings.Fields(aside.ReplaceAllString(text, ""))
	if len(text) > 100 || len(words) == 0 || len(words) > 5 || strings.ContainsAny(text, ":♪") || endsSentence(text) || strings.HasSuffix(text, ",") {
		return false
	}
	for i, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		if i == 0 && !unicode.IsLetter(first) || unicode.IsLower(first) && (i == 0 || !particles[word]) {
			return false
		}
	}
	return isName(text, 1) && !talkOpeners[strings.ToLower(strings.TrimRight(words[0], ","))]
}

// hasColonBeforeWords holds for "Ana: see you", and not for the name "ACME: Ana Ruiz".
func hasColonBeforeWords(text string) bool {
	return strings.Contains(text, ": ") && !isProperName(strings.Replace(strings.TrimSpace(text), ":", "", 1))
}

// isLooseName is isProperName for a place where a nick in lower case may stand too.
func isLooseName(text string) bool {
	return len(text) < 100 && !strings.ContainsAny(text, ":`") && !endsSentence(text) && isName(text, 1) && !soundsLikeTalk(text)
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".?!…。？！", last)
}

// firstWords gives the words at the start of a text, in lower case.
func firstWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text[:min(len(text), maxShortLine)]), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+'
	})
}

func hasPersonalWord(text string) bool {
	return slices.ContainsFunc(firstWords(text), func(word string) bool { return personalWords[word] })
}

// soundsLikeTalk tells what somebody said from the value after a label.
func soundsLikeTalk(text string) bool {
	words := firstWords(text)
	return len(words) == 0 || talkOpeners[words[0]] || strings.ContainsAny(text, "?!") || strings.HasPrefix(text, "-1") || hasPersonalWord(text)
}

// namesSpeaker judges one line alone.
func namesSpeaker(line string) bool {
	prefix, _, ok := cutPrefix(line)
	return ok && isName(prefix, 1)
}

func hasLabel(line string) bool {
	prefix, _, ok := cutPrefix(line)
	return ok && isLabel(prefix)
}

// isName judges a prefix that starts uses lines of a file. The more often it
// does, the less it has to look like a name.
func isName(prefix string, uses int) bool {
	first, _ := utf8.DecodeRuneInString(prefix)
	if isLabel(prefix) || uses <= 3 && isTopic(prefix) || strings.ContainsRune(`-*•>#"“{<|`, first) && !strings.HasSuffix(prefix, ">") {
		return false
	}
	bare := aside.ReplaceAllString(prefix, "")
	words := strings.Fields(bare)
	if len(words) == 0 || len(words) > 7 || strings.ContainsAny(bare, "?!;=({") || strings.Contains(strings.TrimSuffix(bare, "`"), "`") || insideQuotes(bare) || listMarker.MatchString(prefix) {
		return false
	}
	lowerCase, common := 0, 0
	for _, word := range words {
		if strings.ContainsFunc(word, unicode.IsLower) && !strings.ContainsFunc(word, unicode.IsUpper) && !particles[word] {
			lowerCase++
		}
		if sentenceWords[strings.ToLower(strings.TrimRight(word, ",."))] && !particles[word] {
			common++
		}
	}
	switch {
	case lowerCase == 0 && len(words) > 1 || pronouns[bare]:
		return true
	case common > 0:
		return uses > 2 || uses > 1 && len(words) == 1
	default:
		return uses > 1 || len(words) == 1 || len(words) == 2 && lowerCase == 2
	}
}

// speakers says which prefixes of a file's lines are names, given how many of
// the lines each starts. Where all but a title have a prefix, no message runs on to a
// second line, so an odd prefix is more likely a name than a clause. The given
// names are speakers whatever they look like.
func speakers(uses map[string]int, lines int, given []string) map[string]bool {
	bare := lines
	for _, count := range uses {
		bare -= count
	}
	names, forced := make(map[string]bool, len(uses)), nameKeys(given)
	for prefix, count := range uses {
		// In an interview, "Question" is a speaker.
		takesTurns := count >= 3 && 3*count > lines && !strings.Contains(prefix, " ")
		if bare <= 1 && strings.Count(prefix, " ") < 3 {
			count++
		}
		names[prefix] = takesTurns || forced[nameKey(prefix)] || isName(prefix, count)
	}
	return names
}

// cutSecondPart splits "Ana Ruiz: text", where that is what follows "ACME:".
func cutSecondPart(text string) (name, rest string, ok bool) {
	name, rest, ok = cutPrefix(text)
	return name, strings.TrimSpace(rest), ok && strings.Contains(name, " ") && isProperName(name)
}

// completeNames finds names that hold a colon, such as "ACME: Ana Ruiz". Every
// message of their first part starts with a full name that is no speaker's.
func completeNames(d *draft) {
	uses, twoPart := map[string]int{}, map[string]int{}
	for _, t := range d.turns {
		uses[t.speaker]++
	}
	for _, t := range d.turns {
		if second, _, ok := cutSecondPart(t.pieces[0]); ok && uses[second] == 0 {
			twoPart[t.speaker]++
		}
	}
	for i, t := range d.turns {
		if twoPart[t.speaker] > 1 && twoPart[t.speaker] == uses[t.speaker] {
			second, rest, _ := cutSecondPart(t.pieces[0])
			d.turns[i].speaker, t.pieces[0] = t.speaker+": "+second, rest
		}
	}
}
