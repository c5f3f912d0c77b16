package transcript

import (
	"fmt"
	"time"
)

// The two ways to read a date such as 01/02/2024.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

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
		if s.date.month < day.date.month && !s.date.swappable { // the log ran into the new year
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
		if d.year < 1900 || d.year >= 2040 && d.shortYear || d.year > 2100 {
			return nil, fmt.Errorf("line %d: the year of %s seems to be in another calendar: export the chat with Gregorian dates", s.line, d.text)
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
		case !s.dated() || !s.date.swappable:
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
