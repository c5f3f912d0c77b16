package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	maxParticipants = 30
	maxSynthesis    = 4000 // characters
)

// RenderDocument writes the record as markdown, in the room's language.
func RenderDocument(view *graphcore.View, options Options) string {
	p := newPage(Analyze(view))
	p.anchors = options.Anchors
	messages := view.Messages()
	p.heading(1, p.title())
	p.facts(messages)
	p.warnings(messages)
	if len(messages) == 0 && len(p.outcome.weights)+len(p.outcome.Objected) == 0 {
		p.block(p.say(noMessages))
	} else {
		p.synthesis()
		p.inShort()
		p.block("*" + p.legend() + "*")
		p.decisions()
		p.actions()
		p.otherObjections()
		p.disputes()
		p.openQuestions()
		p.toCheck()
		p.ideas()
		p.afterClosing(messages)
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
	for _, m := range messages {
		if day := formatDate(m.SentAt); day != "" {
			firstDay, lastDay = min(cmp.Or(firstDay, day), day), max(lastDay, day)
		}
	}
	if firstDay != lastDay {
		firstDay = p.say(dateRange, firstDay, lastDay)
	}
	if date := cmp.Or(firstDay, formatDate(p.view.Room().CreatedAt)); date != "" {
		p.bullet(0, p.label(dateLabel)+" "+date)
	}
	if len(messages) > 0 {
		p.participants(messages)
		p.bullet(0, p.label(outcomeLabel)+" "+p.totals(len(messages)))
	}
	if closing := p.view.Closing(); closing != nil {
		p.bullet(0, strings.TrimSuffix(p.label(closedLabel)+" "+p.signer(closing.Author)+", "+formatDate(closing.SentAt), ", "))
	}
}

func (p *page) totals(messages int) string {
	o := p.outcome
	inForce := where(o.Decisions, Decision.inForce)
	decided := p.count(decisionCount, len(inForce))
	if contested := len(where(inForce, Decision.hasDissent)); contested > 0 {
		decided += " (" + p.say(withDissent, strconv.Itoa(contested)) + ")"
	}
	if len(o.Actions) > 0 {
		decided += ", " + p.count(actionCount, len(o.Actions))
	}
	return p.say(outcomeLine, decided, p.count(disputeCount, len(o.Disputes)), p.count(openCount, len(o.Open)), p.count(messageCount, messages))
}

// legend explains the marks that the page can have.
func (p *page) legend() string {
	if slices.ContainsFunc(p.outcome.nodes, func(n *node) bool { return n.Reworded }) ||
		slices.ContainsFunc(p.outcome.Actions, func(a graphcore.ViewAction) bool { return a.Reworded }) {
		return p.say(legend) + " " + p.say(rewordedLegend)
	}
	return p.say(legend)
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
	counts[lateReviewNote] = len(p.view.LateReviews())
	var said []string
	for _, note := range []counted{unreadNote, provisionalNote, failedNote, lateNote, lateReviewNote} {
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
	stranded := p.view.StrandedObjections()
	if len(p.outcome.Objected)+len(stranded) > 0 {
		p.heading(2, p.say(objectionsHeading))
	}
	for _, n := range p.outcome.Objected {
		p.bullet(0, p.item(n))
		p.objections(1, n)
	}
	if len(stranded) > 0 {
		p.bullet(0, "*"+p.say(goneItem)+"*")
		p.objections(1, &node{Objections: stranded})
	}
}

// section writes a heading, and says so if there is nothing under it.
func (p *page) section(heading phrase, count int, empty phrase) {
	p.heading(2, p.say(heading))
	if count == 0 {
		p.block(p.say(empty))
	}
}

func (p *page) diagram() {
	if core := findCore(p.outcome); len(core.edges) > 0 {
		p.heading(2, p.say(diagramHeading))
		p.block("```mermaid\n" + core.mermaid(p.language) + "```")
	}
}
