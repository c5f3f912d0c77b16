package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// The first screen holds this much.
const (
	maxShortLines  = 18
	maxShortLength = 180 // characters of one statement
	maxQuietTopics = 10
)

// shortLine is one outcome on the first screen.
type shortLine struct {
	topic int
	// write is put off until the line is known to fit, since it adds to the page's sources.
	write func() string
}

// inShort tells someone who was absent what came of each topic. A record with one
// topic and a single decision says that at once, and so has no such section.
func (p *page) inShort() {
	o := p.outcome
	all := p.shortLines()
	if len(o.Topics) < 2 && (len(where(o.Decisions, Decision.inForce)) < 2 || len(all) < 4) {
		return
	}
	p.heading(2, p.say(shortHeading))
	// A line is corrected where it is given in full.
	defer func(anchors bool) { p.anchors = anchors }(p.anchors)
	p.anchors = false
	lines, rest := first(all, maxShortLines)
	slices.SortStableFunc(lines, func(a, b shortLine) int { return a.topic - b.topic })
	depth := 0
	for i, line := range lines {
		if len(o.Topics) > 1 && (i == 0 || line.topic != lines[i-1].topic) {
			p.bullet(0, p.topicTitle(line.topic))
			depth = 1
		}
		p.bullet(depth, line.write())
	}
	if rest > 0 {
		p.block("*" + p.say(moreBelow, strconv.Itoa(rest)) + "*")
	}
	p.otherTopics(lines)
	// The sections below give each of these in full.
	clear(p.named)
}

// shortLines returns the outcomes, those that matter most first.
func (p *page) shortLines() []shortLine {
	o := p.outcome
	var lines []shortLine
	add := func(label phrase, source graphcore.Source, text func() string) {
		lines = append(lines, shortLine{o.topicOf(source), func() string {
			line := p.label(label) + " " + text()
			if source.Message != "" {
				line += " — " + p.turnLink(source)
			}
			return line
		}})
	}
	brief := func(n *node) string { return p.marked(n, graphcore.Shorten(p.view.Wording(n), maxShortLength)) }
	inForce := where(o.Decisions, Decision.inForce)
	weightiest, _ := keep(inForce, maxShortLines, o.weighDecision)
	for _, d := range distinct(slices.Concat(weightiest, inForce), func(d Decision) *node { return d.Node }) {
		add(decidedLabel, d.Node.Origin(), func() string {
			if s := d.Node.SignOff; s != nil && len(s.Awaited) > 0 {
				return brief(d.Node) + " *(" + p.say(awaiting, p.nameList(s.Awaited, maxShortLines, p.member)) + ")*"
			}
			if d.hasDissent() {
				return brief(d.Node) + " *(" + p.say(dissentStands) + ")*"
			}
			return brief(d.Node)
		})
	}
	// A decision that someone simply carries out is a task too, and needs only one line here.
	decided := map[string]bool{}
	for _, d := range weightiest {
		decided[graphcore.NormalizeName(d.Node.Name)] = true
	}
	for _, a := range where(o.Actions, func(a graphcore.ViewAction) bool { return !a.Done && !decided[graphcore.NormalizeName(a.Text)] }) {
		a.Text = graphcore.Shorten(a.Text, maxShortLength)
		add(toDoLabel, a.Sources[0], func() string { return p.action(a) })
	}
	for _, d := range o.Disputes {
		add(disputedLabel, d.Node.Origin(), func() string { return brief(d.Node) })
	}
	for _, n := range o.Open {
		add(openLabel, n.Origin(), func() string { return brief(n) })
	}
	return lines
}

// otherTopics names the topics that the lines leave out.
func (p *page) otherTopics(lines []shortLine) {
	var others []int
	for topic := range p.outcome.Topics {
		if !slices.ContainsFunc(lines, func(line shortLine) bool { return line.topic == topic }) {
			others = append(others, topic)
		}
	}
	others, rest := first(others, maxQuietTopics)
	if len(others) == 0 || len(p.outcome.Topics) < 2 {
		return
	}
	titles := make([]string, len(others))
	for i, topic := range others {
		titles[i] = p.topicTitle(topic)
	}
	if rest > 0 {
		titles = append(titles, p.say(andMore, strconv.Itoa(rest)))
	}
	label := discussedLabel
	if len(lines) == 0 {
		label = topicsLabel
	}
	p.block(p.label(label) + " " + strings.Join(titles, "; "))
}

// topicTitle takes a place in Outcome.Topics, or -1 for what belongs to no topic.
func (p *page) topicTitle(topic int) string {
	if topic < 0 {
		return p.say(noTopic)
	}
	return unmarked(p.outcome.Topics[topic].Title)
}
