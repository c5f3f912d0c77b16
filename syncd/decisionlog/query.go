package decisionlog

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore"
)

// These are the limits of a query.
const (
	defaultPageSize, maxPageSize = 50, 200
	maxQueryLength               = graphcore.MaxNodeNameLength // characters
	maxTerms                     = 20
)

var statuses = []graphcore.Status{graphcore.StatusProposed, graphcore.StatusAccepted, graphcore.StatusSuperseded}

// Query chooses lines of the log.
type Query struct {
	terms  []term
	person []string
	status string
	room   docid.ID
	// A line's date is at from or later, and before until, where those are set.
	from, until time.Time
	limit       int
	// after is the last line of the page before.
	after *place
}

// ParseQuery reads the parameters q, status, person, from, to, room, limit and page.
// Its errors are fit to show.
func ParseQuery(values url.Values) (q Query, err error) {
	get := func(name string) string { return strings.TrimSpace(values.Get(name)) }
	if utf8.RuneCountInString(get("q")+get("person")) > maxQueryLength {
		return q, fmt.Errorf("a search may have at most %d characters", maxQueryLength)
	}
	q = Query{terms: termsOf(get("q")), status: strings.ToLower(get("status")), room: docid.ID(get("room")), limit: defaultPageSize}
	for word := range strings.FieldsSeq(nameWords(get("person"))) {
		q.person = append(q.person, wordMark+word+wordMark)
	}
	switch {
	case len(q.terms) > maxTerms:
		return q, fmt.Errorf("a search may have at most %d words", maxTerms)
	case len(q.terms) == 0 && get("q") != "" || len(q.person) == 0 && get("person") != "":
		return q, errors.New("a search needs a letter or a digit")
	case q.status != "" && !slices.Contains(statuses, graphcore.Status(q.status)):
		return q, errors.New("status must be proposed, accepted or superseded")
	}
	for name, day := range map[string]*time.Time{"from": &q.from, "to": &q.until} {
		if *day, err = time.Parse(time.DateOnly, get(name)); err != nil && get(name) != "" {
			return q, fmt.Errorf("%s must be a date such as 2027-01-31", name)
		}
	}
	if !q.until.IsZero() {
		q.until = q.until.AddDate(0, 0, 1)
	}
	if get("limit") != "" {
		if q.limit, err = strconv.Atoi(get("limit")); err != nil || q.limit < 1 || q.limit > maxPageSize {
			return q, fmt.Errorf("limit must be a number from 1 to %d", maxPageSize)
		}
	}
	if values.Get("page") != "" {
		if q.after = parsePlace(values.Get("page")); q.after == nil {
			return q, errors.New(`page must be the "next" of the page before`)
		}
	}
	return q, nil
}

func (p place) String() string {
	return strconv.FormatInt(p.date, 10) + "." + string(p.room) + "." + p.id
}

func parsePlace(text string) *place {
	parts := strings.SplitN(text, ".", 3)
	date, err := strconv.ParseInt(parts[0], 10, 64)
	if err != nil || len(parts) < 3 {
		return nil
	}
	return &place{date, docid.ID(parts[1]), parts[2]}
}

func (q *Query) matches(l *line) bool {
	return (q.room == "" || q.room == l.room) &&
		(q.status == "" || l.decision == nil || l.decision.Status == q.status) &&
		(q.from.IsZero() || l.date >= q.from.UnixMilli()) &&
		(q.until.IsZero() || l.date != 0 && l.date < q.until.UnixMilli()) &&
		hasPerson(l.people, q.person) && l.words.hasAll(q.terms, l.language)
}
