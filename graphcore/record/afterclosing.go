package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	maxLate     = 20
	maxLateText = 200 // characters
)

// afterClosing lists the messages and the reviews that whoever closed the room had not seen.
func (p *page) afterClosing(messages []graphcore.ViewMessage) {
	late, moreMessages := first(where(messages, func(m graphcore.ViewMessage) bool { return m.Late }), maxLate)
	reviews, moreReviews := first(p.view.LateReviews(), maxLate)
	if len(late)+len(reviews) > 0 {
		p.heading(2, p.say(lateHeading))
	}
	for _, m := range late {
		citation := p.cite(graphcore.Source{Message: m.ID, Author: m.Author, Quote: m.Text})
		p.bullet(0, p.shownText(m, escapeMarkdown(graphcore.Shorten(m.Text, maxLateText)))+" — "+strings.TrimSuffix(citation, p.flag(afterClosing)))
	}
	for _, r := range reviews {
		item := unmarked(graphcore.Shorten(p.reviewed(r), maxLateText))
		p.bullet(0, p.say(cmp.Or(reviewWords[r.Action], changedWords), p.signer(r.Author), item))
	}
	p.more(0, moreMessages+moreReviews)
}

// reviewed names what a review is about.
func (p *page) reviewed(r graphcore.ViewReview) string {
	for r.Action == graphcore.ActionUndo {
		r, _ = p.view.FindReview(r.Review.Review)
	}
	if at, ok := p.view.Position(r.Message); ok && r.Action != graphcore.ActionMark {
		return p.say(turnHeading, strconv.Itoa(at+1))
	}
	isTask := func(a graphcore.ViewAction) bool { return a.ID == r.Item }
	if r.Name != "" && (p.view.Node(r.Item) != nil || slices.ContainsFunc(p.view.Actions(), isTask)) {
		return p.view.Capitalize(r.Name)
	}
	if n := p.view.Node(r.Item); n != nil {
		return p.view.Wording(n)
	}
	if e := p.view.Edge(r.Item); e != nil {
		return p.view.Wording(p.view.Node(e.From)) + " → " + p.view.Wording(p.view.Node(e.To))
	}
	return "…"
}
