package transcript

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// stamp is a date, a time of day or both, as a line spells them.
type stamp struct {
	line  int
	date  date
	timed bool
	// clock is the time since midnight UTC. A time with no zone is taken as UTC,
	// so that the record shows the dates that the file does.
	clock time.Duration
	shape shape
	// rest is what follows on the line.
	rest string
}

// date has year 0 where the file gives none.
type date struct {
	text             string
	year, month, day int
	// swappable is set where month and day may be the other way round.
	swappable bool
	// shortYear is set where the year has two digits.
	shortYear bool
}

// shape is the punctuation of a stamp. A program writes all of its stamps in
// one shape, which tells them from dates that people typed.
type shape struct{ dated, yearFirst, bracketed, dashed bool }

const (
	monthName   = `(\pL{3,10})\.?`
	weekdayName = `(?i:(?:mon|tues?|wed|wednes|thu|thurs?|fri|sat|satur|sun)(?:day)?|lun(?:es)?|mar(?:tes)?|mi[eé](?:rcoles)?|jue(?:ves)?|vie(?:rnes)?|s[aá]b(?:ado)?|dom(?:ingo)?)`
)

var (
	weekdayPattern = lazyRegexp(`^` + weekdayName + `\.?,? +`)
	numericDate    = lazyRegexp(`^(\d{1,4})([./-]) ?(\d{1,2})[./-] ?(\d{1,4})\.?`)
	compactDate    = lazyRegexp(`^(20\d\d)([01]\d)([0-3]\d)[ T_-]`)
	asianDate      = lazyRegexp(`^(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]`)
	// A date with no year counts only before a time, or at the end of a bracket.
	yearlessDate         = lazyRegexp(`^(\d\d?)([./-])(\d\d?)(?:\.?,? +\d\d?[:.]\d\d|\])`)
	yearlessDayThenMonth = lazyRegexp(`^(\d\d?)(?:st|nd|rd|th|\.)?(?: de |[ /-])` + monthName + `,? +(?:at |a las )?\d\d?:\d\d`)
	dayThenMonth         = lazyRegexp(`^(\d{1,2})(?:st|nd|rd|th|\.)?(?: de |[ /-])` + monthName + `(?:,? | de |[/-])(\d{4}|\d\d[, ])`)
	monthThenDay         = lazyRegexp(`^` + monthName + ` +(\d{1,2})(?:st|nd|rd|th)?\b(?:,? (\d{4}))?`)
	dateTimeJoint        = lazyRegexp(`^(?:[T_]|(?: г\.)?,?\s*(?:(?:at|a las?|à|às|alle|om|um|в|kl\.?|klo) )?)`)
	timePattern          = lazyRegexp(`^(\d{1,2})(?:[:.h]| h )(\d\d)(?:(?:[:.]| min )(\d\d)(?:[.,]\d+| s\b)?)?`)
	zonePattern          = lazyRegexp(`^(?:Z\b| ?(?:UTC|GMT)?([+-])(\d\d):?(\d\d)| (?:UTC|GMT)\b)`)
	endOfRange           = lazyRegexp(`^ ?(?:-+>?|–) ?\d+:[\d:.,]+`)
	dateThenEnd          = lazyRegexp(`^ \d+[./-]\d+[./-]\d+(?: - |\])`)
	trailingYear         = lazyRegexp(`^ (\d{4})$`)
)

var months = func() map[string]int {
	byName := map[string]int{"sept": 9}
	for i, inSpanish := range strings.Fields("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre") {
		for _, name := range []string{inSpanish, strings.ToLower(time.Month(i + 1).String())} {
			byName[name], byName[name[:3]] = i+1, i+1
		}
	}
	return byName
}()

// parseStamp reads the stamp that text starts with. It gives nil for none.
func parseStamp(text string, line int) *stamp {
	s := stamp{line: line, rest: strings.TrimLeft(text, " \t"+directionMarks)}
	if !strings.ContainsFunc(s.rest[:min(len(s.rest), 24)], unicode.IsDigit) {
		return nil
	}
	s.rest = plainDigits(s.rest)
	s.shape.bracketed = s.skip("[") || s.skip("(")
	if s.readDate() {
		afterDate := s.rest
		s.take(dateTimeJoint)
		if !s.readTime() {
			s.rest = afterDate
		} else if year := s.take(trailingYear); year != nil {
			s.date.year = number(year[1])
		}
	} else if s.readTime() {
		if s.shape.bracketed {
			s.take(endOfRange)
		}
		afterTime := s.rest
		dateFollows := s.skip(", ") || s.peek(dateThenEnd) != nil && s.skip(" ")
		if !dateFollows || !s.readDate() {
			s.rest = afterTime
		}
	} else {
		return nil
	}
	if s.shape.bracketed && !s.skip("]") && !s.skip(")") {
		return nil
	}
	s.skip(":")
	rest := strings.TrimLeft(s.rest, " \t")
	if rest == s.rest && rest != "" && !s.shape.bracketed && rest[0] != '<' {
		return nil
	}
	s.rest = rest
	s.shape.dashed = s.skip("- ") || s.skip("– ")
	s.shape.dated = s.date.month != 0
	return &s
}

func (s *stamp) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// peek looks no further than a stamp can reach, since the cost of a match grows
// with the text that it is tried on.
func (s *stamp) peek(pattern *expression) []string {
	return pattern.FindStringSubmatch(s.rest[:min(len(s.rest), 40)])
}

// take consumes a match.
func (s *stamp) take(pattern *expression) []string {
	match := s.peek(pattern)
	if match != nil {
		s.rest = s.rest[len(match[0]):]
	}
	return match
}

func (s *stamp) takeFirst(patterns ...*expression) []string {
	for _, pattern := range patterns {
		if match := s.take(pattern); match != nil {
			return match
		}
	}
	return nil
}

func (s *stamp) atDigit() bool { return s.rest != "" && s.rest[0] >= '0' && s.rest[0] <= '9' }

func (s *stamp) readDate() bool {
	// Most stamps are only a time, and are spared the patterns of dates.
	if s.atDigit() && strings.Contains(s.rest[:min(len(s.rest), 3)], ":") {
		return false
	}
	start := s.rest
	if s.readBareDate() {
		return true
	}
	if s.take(weekdayPattern) != nil && s.readBareDate() {
		return true
	}
	s.rest = start
	return false
}

func (s *stamp) readBareDate() bool {
	start := s.rest
	var d date
	if m := s.peek(yearlessDate); m != nil && (s.timed || !strings.HasSuffix(m[0], "]")) {
		d = date{day: number(m[1]), month: number(m[3]), swappable: m[2] != "."}
		s.rest = s.rest[strings.IndexAny(s.rest, " ]"):]
	} else if m := s.takeFirst(compactDate, asianDate); m != nil {
		d = date{year: number(m[1]), month: number(m[2]), day: number(m[3])}
		s.shape.yearFirst = true
	} else if m := s.take(numericDate); m != nil {
		first, second, third := number(m[1]), number(m[3]), m[4]
		switch {
		case len(m[1]) == 4:
			d = date{year: first, month: second, day: number(third)}
			s.shape.yearFirst = true
		case m[2] == "." && len(third) == 2 && (s.shape.bracketed && strings.HasPrefix(s.rest, "]")):
			// 10.03.15 alone in brackets is a time of day.
		case len(third) == 2 || len(third) == 4:
			// No locale writes the month first with dots.
			d = date{year: fullYear(third), month: second, day: first, swappable: m[2] != ".", shortYear: len(third) == 2}
		}
	} else if m := s.take(dayThenMonth); m != nil {
		d = date{year: fullYear(strings.TrimRight(m[3], ", ")), month: months[strings.ToLower(m[2])], day: number(m[1])}
	} else if m := s.peek(yearlessDayThenMonth); m != nil {
		d = date{month: months[strings.ToLower(m[2])], day: number(m[1])}
		s.rest = strings.TrimPrefix(s.rest[strings.Index(s.rest, m[2])+len(m[2]):], ".")
	} else if m := s.take(monthThenDay); m != nil {
		d = date{year: number(m[3]), month: months[strings.ToLower(m[1])], day: number(m[2])}
	}
	if d.month == 0 {
		s.rest = start
		return false
	}
	d.text = start[:len(start)-len(s.rest)]
	s.date = d
	return true
}

func (s *stamp) readTime() bool {
	start := s.rest
	var period []string
	if !s.atDigit() {
		period = s.take(periodBefore)
	}
	m := s.take(timePattern)
	if m == nil {
		s.rest = start
		return false
	}
	if period == nil {
		period = s.takePeriodAfter()
	}
	minutes := hourOfDay(number(m[1]), period)*60 + number(m[2])
	if zone := s.take(zonePattern); zone != nil {
		minutes -= number(zone[1]+zone[2])*60 + number(zone[1]+zone[3])
	}
	s.timed, s.clock = true, time.Duration(minutes)*time.Minute+time.Duration(number(m[3]))*time.Second
	return true
}

// number reads digits that a pattern matched. An absent group is 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func fullYear(digits string) int {
	switch year := number(digits); {
	case len(digits) != 2:
		return year
	case year >= 70:
		return 1900 + year
	default:
		return 2000 + year
	}
}

func (s *stamp) dated() bool { return s != nil && s.date.year != 0 }
