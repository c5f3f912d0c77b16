package clause

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Word is one word of a message.
type Word struct {
	Key   string // lower case and in its standard spelling
	Stem  string // shared by a content word's forms; empty for other words
	Class Class

	start, end int   // in the message's text
	pause      pause // the punctuation that follows
	asks       bool  // follows "¿"
	enclosed   bool  // the gap after it is inside brackets or quotation marks
}

type pause uint8

// Pauses, from the weakest. Those from fullStop on end a sentence.
const (
	noPause pause = iota
	comma
	colon
	dash
	fullStop
	questionMark
)

var abbreviations = map[string]bool{
	"e.g": true, "i.e": true, "vs": true, "mr": true, "mrs": true, "dr": true, "sr": true, "sra": true, "dra": true,
	"approx": true, "aprox": true, "ej": true, "p.ej": true, "cf": true, "incl": true, "u.s": true,
}

// scan cuts text into words and notes the punctuation between them.
func scan(text string) []Word {
	words := make([]Word, 0, len(text)/5+1)
	gapStart, depth := 0, 0
	closeGap := func(end int) {
		gap := text[gapStart:end]
		wasEnclosed := depth > 0
		depth = nesting(depth, gap)
		if len(words) > 0 {
			last := &words[len(words)-1]
			last.pause, last.enclosed = pauseOf(gap, last.Key, text[end:]), wasEnclosed && depth > 0
		}
	}
	for at := 0; at < len(text); {
		end := wordEnd(text, at)
		if end == at {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
			continue
		}
		key := strings.ReplaceAll(strings.ToLower(text[at:end]), "’", "'")
		gap := text[gapStart:at]
		if len(words) > 0 && isContraction(gap, key) {
			last := &words[len(words)-1]
			last.Key, last.end = last.Key+gap[1:]+key, end
		} else {
			closeGap(at)
			words = append(words, Word{Key: key, start: at, end: end, asks: strings.Contains(gap, "¿")})
		}
		at, gapStart = end, end
	}
	closeGap(len(text))
	return words
}

// isContraction finds the second half of "do n't" or "it 's", as captions and tokenised logs write them.
func isContraction(gap, key string) bool {
	return gap == " " && key == "n't" || gap == " '" && strings.Contains(" s m d re ve ll ", " "+key+" ")
}

// wordEnd gives the end of the word that starts at text[at], or at if none does.
func wordEnd(text string, at int) int {
	rest := text[at:]
	if isLink(rest) {
		if space := strings.IndexFunc(rest, unicode.IsSpace); space >= 0 {
			rest = rest[:space]
		}
		return at + len(strings.TrimRight(rest, ".,;:!?)>"))
	}
	if isEmoticon(text, at) {
		return at
	}
	end := 0
	for i, r := range rest {
		size := utf8.RuneLen(r)
		if r == utf8.RuneError {
			break
		}
		next, _ := utf8.DecodeRuneInString(rest[i+size:])
		switch {
		case isUnspaced(r) && i == 0:
			return at + size
		case isUnspaced(r):
			return at + end
		case isWordRune(r):
		case i == 0 && (strings.ContainsRune("@#$€£", r) && isWordRune(next) || strings.ContainsRune("+-~", r) && unicode.IsDigit(next)):
		case i > 0 && strings.ContainsRune("%€+#", r), i == 2 && r == ';' && strings.EqualFold(rest[:min(len(rest), 5)], "tl;dr"):
		case i > 0 && strings.ContainsRune("'’-./&=@", r) && isWordRune(next):
		case i > 0 && strings.ContainsRune(",:", r) && unicode.IsDigit(next) && unicode.IsDigit(rune(rest[i-1])):
		default:
			return at + end
		}
		end = i + size
	}
	return at + end
}

func isLink(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "www.")
}

// isEmoticon finds the letter of ":P" or ":-D".
func isEmoticon(text string, at int) bool {
	before := strings.TrimSuffix(text[:at], "-")
	alone := at+1 == len(text) || text[at+1] == ' '
	return alone && strings.IndexByte("PpDO", text[at]) >= 0 && (strings.HasSuffix(before, ":") || strings.HasSuffix(before, ";"))
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r > unicode.MaxASCII && unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// isUnspaced holds for scripts that put no space between words. Each of their characters counts as one.
func isUnspaced(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// nesting follows brackets and quotation marks across a gap. A new line closes
// any that were left open.
func nesting(depth int, gap string) int {
	for i, r := range gap {
		opensQuote := r == '"' && i == len(gap)-1
		switch {
		case r == '\n':
			depth = 0
		case r == '(' && (i == 0 || !strings.ContainsRune(":-", rune(gap[i-1]))), r == '“', r == '«', opensQuote:
			depth++
		case r == ')', r == '”', r == '»', r == '"':
			depth = max(depth-1, 0)
		}
	}
	return depth
}

func pauseOf(gap, before, after string) pause {
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case gap == " ", gap == "::":
		return noPause
	case strings.HasPrefix(gap, `?"`) && unicode.IsLower(next), strings.HasPrefix(gap, "?)") && unicode.IsLower(next):
		return comma
	case strings.ContainsAny(gap, "?？؟"):
		return questionMark
	case (strings.Contains(gap, "..") || strings.Contains(gap, "…")) && unicode.IsLower(next):
		return comma
	case strings.HasPrefix(gap, ".") && abbreviations[before], gap == " .":
		return noPause
	case strings.ContainsAny(gap, ".!\n…。！।"):
		return fullStop
	case strings.ContainsAny(gap, ";—–") || strings.Contains(gap, " - ") || strings.Contains(gap, "--") || strings.ContainsFunc(gap, isEmoji):
		return dash
	case strings.Contains(gap, ":"):
		return colon
	case strings.ContainsAny(gap, ",¿，"):
		return comma
	}
	return noPause
}

func isEmoji(r rune) bool { return r >= 0x1F300 && unicode.Is(unicode.So, r) }

var unaccent = strings.NewReplacer("á", "a", "é", "e", "í", "i", "ó", "o", "ú", "u", "ü", "u", "ñ", "n")

// lookUp finds a word as it is written, else without its accents.
func (l *lexicon) lookUp(key string) (string, entry) {
	if standard, ok := l.spellings[key]; ok {
		key = standard
	}
	if e, ok := l.words[key]; ok {
		return key, e
	}
	if l.spanish {
		key = unaccent.Replace(key)
	}
	return key, l.words[key]
}

// classify gives each word what the lexicon and its own shape say of it.
func (l *lexicon) classify(text string, words []Word, isMember func(string) bool) {
	for i := range words {
		w := &words[i]
		written, typed := text[w.start:w.end], w.Key
		key, e := l.lookUp(typed)
		w.Key, w.Class = key, e.class
		first, _ := utf8.DecodeRuneInString(written)
		opens := i == 0 || words[i-1].pause >= colon
		switch {
		case isLink(written):
			w.Class = Link
		case !e.class.Has(closed) && isMember(strings.TrimPrefix(typed, "@")) && (e.class == 0 || !unicode.IsLower(first)):
			w.Key, w.Class = strings.TrimPrefix(typed, "@"), Name
		case first == '@' && opens:
			w.Class = Name
		case i == 0 && isVote(typed):
			w.Key, w.Class = typed[:1]+"1", Function
		case e.class == 0:
			w.Class = l.guess(typed)
		}
		if graphcore.IsNegation(w.Key) {
			w.Class |= Negation
		}
		acronym := len(written) > 1 && written == strings.ToUpper(written)
		if startsUpper(written) && (!opens || acronym) && !w.Class.Has(closed|Name|Time) {
			w.Class |= Capital
		}
		if !w.Class.Has(closed | Adverb | Filler | Name | Link) {
			if w.Stem = e.stem; w.Stem == "" {
				w.Stem = graphcore.NormalizeName(strings.TrimSuffix(key, "'s"))
			}
		}
	}
}

func startsUpper(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// isVote holds for "+1", "-1" and the fractions between, but not for an abstention.
func isVote(key string) bool {
	vote, err := strconv.ParseFloat(key, 64)
	return err == nil && (key[0] == '+' || key[0] == '-') && vote != 0 && math.Abs(vote) <= 1
}

// guess classes a word that the lexicon lacks by its shape.
func (l *lexicon) guess(key string) Class {
	ends := func(suffixes ...string) bool { return len(key) > 2 && hasSuffix(key[2:], suffixes...) }
	digits := strings.TrimLeft(key, "$€£~+-")
	switch {
	case digits != "" && unicode.IsDigit(rune(digits[0])):
		if strings.ContainsAny(key, "%$€£") || strings.HasSuffix(key, "k") || strings.HasSuffix(key, "x") || strings.HasSuffix(key, "ms") {
			return Number | Digits | Quantity
		}
		return Number | Digits
	case l.spanish && ends("mente"), !l.spanish && ends("ally", "ely", "tly", "sly", "dly", "gly", "kly", "rly", "nly", "ully", "ably", "ibly", "sily", "rily") && !ends("weekly", "yearly", "quarterly"):
		return Adverb
	case l.spanish && ends("ó", "aron", "ieron", "aban"):
		return Inflected | SeldomNoun | Past
	case l.spanish && ends("moslo", "mosla", "moslos", "moslas"):
		return Inflected | SeldomNoun | Group
	case l.spanish && ends("amos", "emos", "imos"):
		return Inflected | Group
	case l.spanish && ends("aría", "arían", "ará", "arán", "erá", "irá", "iría"):
		return Inflected | Modal
	case !l.spanish && ends("ed") && !ends("eed"):
		return Inflected | Past
	case !l.spanish && ends("able", "ible", "less", "ful", "ous", "ative"):
		return Adjective
	}
	return Unknown
}

// HasWord reports whether any of the words has one of the keys.
func HasWord(words []Word, keys ...string) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return slices.Contains(keys, w.Key) })
}

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return len(word) > len(suffix) && strings.HasSuffix(word, suffix) })
}
