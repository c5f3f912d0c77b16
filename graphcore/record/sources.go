package record

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// A cited message up to this many bytes is given whole, since a quote is best judged in its sentence.
const wholeMessageLength = 400

// sources writes the targets of the page's links. Headings are the only
// anchors that need no HTML.
func (p *page) sources(level int) { p.sourcesAs(level, excerpt) }

// sourcesAs is sources, with a choice of how much of each message to give.
func (p *page) sourcesAs(level int, cut func(text string, quotes []string) string) {
	if len(p.quotes) == 0 {
		return
	}
	p.heading(level, p.say(sourcesHeading))
	for _, at := range slices.Sorted(maps.Keys(p.quotes)) {
		m, _ := p.view.Message(p.view.Turns(at, at+1)[0].ID)
		p.turn(level+1, at, m, cut(m.Text, p.quotes[at]))
	}
}

// excerpt is a short message whole, or the quoted parts of a long one.
func excerpt(text string, quotes []string) string {
	if len(text) <= wholeMessageLength {
		return text
	}
	return quotedParts(text, quotes)
}

func quotedParts(text string, quotes []string) string {
	slices.SortStableFunc(quotes, func(a, b string) int { return strings.Index(text, a) - strings.Index(text, b) })
	var parts strings.Builder
	end := 0
	for _, quote := range quotes {
		start := strings.Index(text, quote)
		if start > end && Plain(text[end:start]) != "" {
			parts.WriteString(" … ")
			end = start
		}
		if stop := start + len(quote); stop > end {
			parts.WriteString(text[end:stop])
			end = stop
		}
	}
	if Plain(text[end:]) != "" {
		parts.WriteString(" …")
	}
	return parts.String()
}

func (p *page) turn(level, at int, m graphcore.ViewMessage, text string) {
	p.heading(level, p.say(turnHeading, strconv.Itoa(at+1)))
	speaker := p.speaker(m.Author)
	if sent := formatTime(m.SentAt, "2006-01-02 15:04 UTC"); sent != "" {
		speaker += ", " + sent
	}
	if m.Late {
		speaker += p.flag(afterClosing)
	}
	if m.Edited {
		speaker += " (" + p.say(edited) + ")"
	}
	if m.Withdrawn || m.Redacted {
		p.block(speaker + ": " + p.shownText(m, ""))
		return
	}
	p.block(speaker + ":\n" + blockQuote(text))
}

// shownText returns a message's markdown, or says why its words are not given.
func (p *page) shownText(m graphcore.ViewMessage, markdown string) string {
	switch {
	case m.Redacted:
		return "*" + p.say(redacted) + "*"
	case m.Withdrawn:
		return "*" + p.say(withdrawnMessage) + "*"
	}
	return markdown
}
