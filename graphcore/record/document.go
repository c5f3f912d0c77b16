package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// How much the document shows. Dissent, and decisions that a person reviewed, have no limit.
const (
	maxParticipants = 30
	maxDisputes     = 12
	maxSides        = 5
	maxGrounds      = 2
	maxOpen         = 12
	maxLate         = 20
	maxSynthesis    = 4000 // characters
	maxLateText     = 200  // characters
)

// RenderDocument writes the record as markdown, in the room's language.
func RenderDocument(view *graphcore.View, options Options) string {
	p := newPage(view, Analyze(view))
	messages := view.Messages()
	p.heading(1, p.title())
	p.facts(messages)
	p.warnings(messages)
	if len(messages) == 0 && len(p.outcome.weights)+len(p.outcome.Objected) == 0 {
		p.block(p.say(noMessages))
	} else {
		p.block("*" + p.say(legend) + "*")
		p.synthesis()
		p.decisions()
		p.otherObjections()
		p.disputes()
		p.openQuestions()
		p.ideas()
		p.lateMessages(messages)
		p.diagram()
	}
	if options.Transcript && len(messages) > 0 {
		p.heading(2, p.say(transcriptHeading))
		for at, m := range messages {
			p.turn(3, at, m, m.Text)
		}
	} else {
		p.sources(2)
	}
	p.block("---")
	p.footer(options.heads())
	return p.text.String()
}

func (p *page) facts(messages []graphcore.ViewMessage) {
	var firstDay, lastDay string
	var authors []string
	said := map[string]int{}
	for _, m := range messages {
		if day := formatDate(m.SentAt); day != "" {
			firstDay, lastDay = min(cmp.Or(firstDay, day), day), max(lastDay, day)
		}
		if said[m.Author]++; said[m.Author] == 1 {
			authors = append(authors, m.Author)
		}
	}
	if firstDay != lastDay {
		firstDay = p.say(dateRange, firstDay, lastDay)
	}
	if date := cmp.Or(firstDay, formatDate(p.view.Room().CreatedAt)); date != "" {
		p.bullet(0, p.label(dateLabel)+" "+date)
	}
	if len(messages) > 0 {
		if len(authors) > maxParticipants {
			slices.SortStableFunc(authors, func(a, b string) int { return said[b] - said[a] })
		}
		o := p.outcome
		p.bullet(0, p.label(participants)+" "+p.members(authors, maxParticipants))
		p.bullet(0, p.label(outcomeLabel)+" "+p.say(outcomeLine, p.count(decisionCount, len(o.Decisions)),
			p.count(disputeCount, len(o.Disputes)), p.count(openCount, len(o.Open)), p.count(messageCount, len(messages))))
	}
	if closing := p.view.Closing(); closing != nil {
		p.bullet(0, strings.TrimSuffix(p.label(closedLabel)+" "+p.member(closing.Author)+", "+formatDate(closing.SentAt), ", "))
	}
}

// warnings says what the record may be missing.
func (p *page) warnings(messages []graphcore.ViewMessage) {
	counts := map[counted]int{}
	notes := map[graphcore.MessageState]counted{
		graphcore.StateUnread: unreadNote, graphcore.StateProvisional: provisionalNote, graphcore.StateFailed: failedNote,
	}
	for _, m := range messages {
		if m.State != graphcore.StateRead {
			counts[notes[m.State]]++
		}
		if m.Late {
			counts[lateNote]++
		}
	}
	var said []string
	for _, note := range []counted{unreadNote, provisionalNote, failedNote, lateNote} {
		if counts[note] > 0 {
			said = append(said, p.count(note, counts[note]))
		}
	}
	if len(said) > 0 {
		p.block("> " + strings.Join(said, " "))
	}
}

func (p *page) synthesis() {
	if summary := p.view.Summary(); summary != "" {
		p.heading(2, p.say(synthesisHeading))
		p.block("*" + p.say(machineWritten) + "*")
		p.block(blockQuote(graphcore.Shorten(summary, maxSynthesis)))
	}
}

func (p *page) otherObjections() {
	if len(p.outcome.Objected) > 0 {
		p.heading(2, p.say(objectionsHeading))
	}
	for _, n := range p.outcome.Objected {
		p.bullet(0, p.item(n))
		p.objections(1, n)
	}
}

// section writes a heading, and says so if there is nothing under it.
func (p *page) section(heading phrase, count int, empty phrase) {
	p.heading(2, p.say(heading))
	if count == 0 {
		p.block(p.say(empty))
	}
}

func (p *page) disputes() {
	disputes, rest := first(p.outcome.Disputes, maxDisputes)
	p.section(disputesHeading, len(disputes), none)
	for _, d := range disputes {
		p.side(0, "", d.Node, d.Node.Sources)
		p.opposition(1, againstLabel, d)
	}
	p.leftOut(rest)
}

func (p *page) opposition(depth int, label phrase, d Dispute) {
	against, more := p.outcome.weightiest(d.Against, maxSides+1-depth)
	for _, b := range against {
		p.side(depth, p.label(label)+" ", b.Node, voices(b))
		if at := slices.IndexFunc(d.Rebuttals, func(r Dispute) bool { return r.Node == b.Node }); at >= 0 {
			p.opposition(depth+1, replyLabel, d.Rebuttals[at])
		}
	}
	p.more(depth, more)
}

// voices is the sources of a contradicting node, and of others who have set it against its target.
func voices(b branch) []graphcore.Source {
	if b.Edge.From != b.Node.ID {
		return b.Node.Sources
	}
	said := where(b.Edge.Sources, func(s graphcore.Source) bool { return s.Message != "" })
	return slices.Concat(b.Node.Sources, said)
}

// side writes one side of a dispute, with those who hold it and those who argued for it.
func (p *page) side(depth int, label string, n *node, sources []graphcore.Source) {
	all := slices.Clone(sources)
	for _, b := range without(withRole(p.view.Branches(n.ID), graphcore.RoleFor), p.groundsOf(n)) {
		all = append(all, b.Node.Sources[0])
	}
	line := label + p.name(n) + " — " + p.holders(sources)
	if backers := distinct(all, authorOf)[len(distinct(sources, authorOf)):]; len(backers) > 0 {
		line += "; " + p.say(backedBy, p.holders(backers))
	}
	p.bullet(depth, line)
	p.grounds(depth+1, n)
}

// groundsOf returns the best of what supports n and has no other place on the page.
func (p *page) groundsOf(n *node) []branch {
	grounds, _ := p.outcome.weightiest(where(p.unnamed(withRole(p.view.Branches(n.ID), graphcore.RoleFor)), func(b branch) bool {
		return b.Node.Type != graphcore.Question && !p.outcome.settled[b.Node] && len(opponents(p.view, b.Node)) == 0
	}), maxGrounds)
	return grounds
}

func (p *page) grounds(depth int, n *node) {
	for _, b := range p.groundsOf(n) {
		p.bullet(depth, "*"+p.say(forLabel)+":* "+p.item(b.Node))
	}
}

func (p *page) openQuestions() {
	open, rest := first(p.outcome.Open, maxOpen)
	p.section(openHeading, len(open), none)
	for _, n := range slices.SortedFunc(slices.Values(open), graphcore.CompareNodes) {
		p.bullet(0, p.item(n))
	}
	p.leftOut(rest)
}

func (p *page) lateMessages(messages []graphcore.ViewMessage) {
	late, rest := first(where(messages, func(m graphcore.ViewMessage) bool { return m.Late }), maxLate)
	if len(late) > 0 {
		p.heading(2, p.say(lateHeading))
	}
	for _, m := range late {
		citation := p.cite(graphcore.Source{Message: m.ID, Author: m.Author, Quote: m.Text})
		p.bullet(0, escapeMarkdown(graphcore.Shorten(m.Text, maxLateText))+" — "+strings.TrimSuffix(citation, p.flag(afterClosing)))
	}
	p.leftOut(rest)
}

func (p *page) diagram() {
	if core := findCore(p.view, p.outcome); len(core.edges) > 0 {
		p.heading(2, p.say(diagramHeading))
		p.block("```mermaid\n" + core.mermaid(p.language) + "```")
	}
}
