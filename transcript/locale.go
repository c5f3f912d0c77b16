package transcript

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Phones write times as their locale does. These are the words that stand for
// the parts of a day on a 12-hour clock, and those that follow a 24-hour one.
const (
	morningWords   = `de la (?:mañana|madrugada)|da (?:manhã|madrugada)|in the morning|du matin|morgens|vorm\.|π\.μ\.|ص|ÖÖ|SA|pagi|PG|fm|vm\.|ap\.|de\.|dop\.|ق\.ظ\.|上午|早上|清晨|凌晨|오전|午前|पूर्वाह्न|सुबह`
	afternoonWords = `de la tarde|del mediodía|da tarde|in the (?:afternoon|evening)|du soir|mittags|abends|nachm\.|μ\.μ\.|م|ÖS|CH|PTG|em|nm\.|ip\.|du\.|odp\.|ب\.ظ\.|下午|中午|傍晚|晚上|오후|午後|अपराह्न|दोपहर|शाम`
	nightWords     = `de la noche|da noite|at night|nachts|रात`
	clockWords     = `Uhr|hrs?\.?|hs\.?|h|ч\.|น\.`
	periodWords    = `(?:(` + morningWords + `)|(` + afternoonWords + `)|(` + nightWords + `)|` + clockWords + `)`
)

// Each of these patterns has a group for morning, afternoon and night, in that order.
var (
	meridiem     = lazyRegexp(`^ ?(?i:(a)(?:\. ?m\.|m\b)|(p)(?:\. ?m\.|m\b))()`)
	periodBefore = lazyRegexp(`^(?:(` + morningWords + `|[Aa][Mm]|a\. ?m\.)|(` + afternoonWords + `|[Pp][Mm]|p\. ?m\.)|(` + nightWords + `)) ?`)
	periodAfter  = lazyRegexp(`^ ?` + periodWords + `(?: -|\])`)
)

// takePeriodAfter takes AM or PM anywhere. It takes other words only where the
// stamp plainly ends after them, since "10:03 de la tarde" could be speech.
func (s *stamp) takePeriodAfter() []string {
	if next := strings.TrimPrefix(s.rest, " "); next == "" || strings.ContainsAny(next[:1], "-]<\t") {
		return nil
	}
	if period := s.take(meridiem); period != nil || !containsAny(s.rest[:min(len(s.rest), 40)], []string{" -", "]"}) {
		return period
	}
	period := s.peek(periodAfter)
	if period != nil {
		s.rest = s.rest[len(strings.TrimRight(period[0], " -]")):]
	}
	return period
}

// hourOfDay takes a match of one of the patterns above, or nil.
func hourOfDay(hour int, period []string) int {
	switch {
	case period == nil:
		return hour
	case period[1] != "", period[3] != "" && hour%12 < 6:
		return hour % 12
	case period[2] != "", period[3] != "":
		return hour%12 + 12
	}
	return hour
}

// zeros are the first digits of the scripts in which phones write dates: Arabic,
// Persian, Devanagari, Bengali, Thai, Burmese and full-width.
const zeros = "٠۰०০๐၀０"

// plainDigits rewrites the stamp that text starts with in ASCII digits, without
// direction marks. It leaves the words after the stamp as they are.
func plainDigits(text string) string {
	start := text[:min(len(text), 100)]
	end := strings.Index(start, " - ")
	if strings.HasPrefix(text, "[") {
		end = strings.Index(start, "]")
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "["+directionMarks))
	if end < 0 || !unicode.IsDigit(first) || utf8.RuneCountInString(text[:end]) == end {
		return text
	}
	plain := strings.Map(func(r rune) rune {
		for _, zero := range zeros {
			if r >= zero && r <= zero+9 {
				return '0' + r - zero
			}
		}
		if r == '،' {
			return ','
		} else if strings.ContainsRune(directionMarks, r) {
			return -1
		}
		return r
	}, text[:end])
	if !wholeStamp.MatchString(plain) {
		return text
	}
	return plain + text[end:]
}

// wholeStamp is a numeric date and a time, with no more than a word for the part of the day.
var wholeStamp = lazyRegexp(`^\[?\d+[./-]\d+[./-]\d+[^\d:]{1,16}\d+[:.][\d:.]+[^\d:]{0,16}$`)
