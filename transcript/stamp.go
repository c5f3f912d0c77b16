package transcript

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The two ways to read a date such as 01/02/2024.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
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
}

// shape is the punctuation of a stamp. A program writes all of its stamps in
// one shape, which tells them from dates that people typed.
type shape struct{ dated, yearFirst, bracketed, dashed bool }

const monthName = `(\pL{3,10})\.?`

var (
	weekdayPattern   = regexp.MustCompile(`^(?i:mon|tue|wed|thu|fri|sat|sun|lun|mar|mi[eé]|jue|vie|s[aá]b|dom)\pL*\.?,? +`)
	numericDate      = regexp.MustCompile(`^(\d{1,4})([./-]) ?(\d{1,2})[./-] ?(\d{1,4})\.?`)
	dayThenMonth     = regexp.MustCompile(`^(\d{1,2})(?:st|nd|rd|th|\.)?(?: de |[ /-])` + monthName + `(?:,? | de |[/-])(\d{4}|\d\d[, ])`)
	monthThenDay     = regexp.MustCompile(`^` + monthName + ` +(\d{1,2})(?:st|nd|rd|th)?\b(?:,? (\d{4}))?`)
	dateTimeJoint    = regexp.MustCompile(`^(?:T|,?\s*(?:(?:at|a las|à|às|um|kl\.?|klo) )?)`)
	timePattern      = regexp.MustCompile(`^(上午|下午|오전|오후|午前|午後)? ?(\d{1,2})[:.h](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?`)
	meridiemPattern  = regexp.MustCompile(`^ ?(?i:([ap])(?:\. ?m\.|m\b))`)
	zonePattern      = regexp.MustCompile(`^(?:Z\b| ?(?:UTC|GMT)?([+-])(\d\d):?(\d\d)| (?:UTC|GMT)\b)`)
	endOfRange       = regexp.MustCompile(`^ ?(?:-+>?|–) ?\d+:[\d:.,]+`)
	trailingYear     = regexp.MustCompile(`^ (\d{4})$`)
	afternoonMarkers = map[string]bool{"p": true, "P": true, "下午": true, "오후": true, "午後": true}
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

func stampLines(lines []line) {
	for i := range lines {
		lines[i].stamp = parseStamp(lines[i].text, lines[i].number)
	}
}

// parseStamp reads the stamp that text starts with. It gives nil for none.
func parseStamp(text string, line int) *stamp {
	s := stamp{line: line, rest: strings.TrimLeft(text, " \t"+directionMarks)}
	if !strings.ContainsAny(s.rest[:min(len(s.rest), 24)], "0123456789") {
		return nil
	}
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
		if afterTime := s.rest; !s.skip(", ") || !s.readDate() {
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

// take consumes a match. It looks no further than a stamp can reach, since the
// cost of a match grows with the text that it is tried on.
func (s *stamp) take(pattern *regexp.Regexp) []string {
	match := pattern.FindStringSubmatch(s.rest[:min(len(s.rest), 40)])
	if match != nil {
		s.rest = s.rest[len(match[0]):]
	}
	return match
}

func (s *stamp) readDate() bool {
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
	if m := s.take(numericDate); m != nil {
		first, second, third := number(m[1]), number(m[3]), m[4]
		switch {
		case len(m[1]) == 4:
			d = date{year: first, month: second, day: number(third)}
			s.shape.yearFirst = true
		case m[2] == "." && len(third) == 2 && (s.shape.bracketed && strings.HasPrefix(s.rest, "]")):
			// 10.03.15 alone in brackets is a time of day.
		case len(third) == 2 || len(third) == 4:
			// No locale writes the month first with dots.
			d = date{year: fullYear(third), month: second, day: first, swappable: m[2] != "."}
		}
	} else if m := s.take(dayThenMonth); m != nil {
		d = date{year: fullYear(strings.TrimRight(m[3], ", ")), month: months[strings.ToLower(m[2])], day: number(m[1])}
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
	m := s.take(timePattern)
	if m == nil {
		return false
	}
	hour, half := number(m[2]), m[1]
	if meridiem := s.take(meridiemPattern); meridiem != nil {
		half = meridiem[1]
	}
	if half != "" {
		hour %= 12
	}
	if afternoonMarkers[half] {
		hour += 12
	}
	minutes := hour*60 + number(m[3])
	if zone := s.take(zonePattern); zone != nil {
		minutes -= number(zone[1]+zone[2])*60 + number(zone[1]+zone[3])
	}
	s.timed, s.clock = true, time.Duration(minutes)*time.Minute+time.Duration(number(m[4]))*time.Second
	return true
}

// number reads digits that a pattern matched. An absent group is 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func fullYear(digits string) int {
	if len(digits) == 2 {
		return 2000 + number(digits)
	}
	return number(digits)
}

func (s *stamp) dated() bool { return s != nil && s.date.year != 0 }

// on completes a stamp from a date that the file stated earlier. Either may be nil.
func (s *stamp) on(day *stamp) *stamp {
	switch {
	case s == nil:
		return day
	case s.dated() || day == nil:
		return s
	}
	whole := *s
	if s.date.month == 0 {
		whole.date, whole.line = day.date, day.line
	} else {
		whole.date.year = day.date.year
		if s.date.month < day.date.month { // the log ran into the new year
			whole.date.year++
		}
	}
	return &whole
}

// resolveStamps gives Unix milliseconds, with 0 for a stamp that has no date.
func resolveStamps(stamps []*stamp, order string) ([]int64, error) {
	if order == "" {
		var err error
		if order, err = dateOrder(stamps); err != nil {
			return nil, err
		}
	}
	times := make([]int64, len(stamps))
	for i, s := range stamps {
		if !s.dated() {
			continue
		}
		d, reading := s.date, ""
		if d.swappable {
			reading = " when read as " + order
			if order == monthFirst {
				d.day, d.month = d.month, d.day
			}
		}
		midnight := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
		if midnight.Day() != d.day || int(midnight.Month()) != d.month {
			return nil, fmt.Errorf("line %d: %s is not a date%s", s.line, d.text, reading)
		}
		times[i] = max(0, midnight.Add(s.clock).UnixMilli())
	}
	return times, nil
}

// dateOrder finds whether the day comes first, from a date that leaves no doubt.
func dateOrder(stamps []*stamp) (string, error) {
	var doubtful *stamp
	for _, s := range stamps {
		switch {
		case s == nil || !s.date.swappable:
		case s.date.day > 12:
			return dayFirst, nil
		case s.date.month > 12:
			return monthFirst, nil
		case s.date.day != s.date.month && doubtful == nil:
			doubtful = s
		}
	}
	if doubtful == nil {
		return dayFirst, nil
	}
	return "", &ChoiceError{
		Cause:   fmt.Sprintf("line %d: %s may have the day or the month first", doubtful.line, doubtful.date.text),
		Option:  "dates",
		Choices: []string{dayFirst, monthFirst},
	}
}
