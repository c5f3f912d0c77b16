package record

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	maxFullDecisions  = 15
	maxBriefDecisions = 40
	maxHeading        = 160 // characters
	maxAccepters      = 30
)

// decisions gives the weightiest decisions in full, by topic, and the others in
// brief. Within a topic, those in force come first.
func (p *page) decisions() {
	all := p.outcome.Decisions
	p.section(decisionsHeading, len(all), noDecisions)
	full, _ := keep(all, maxFullDecisions, p.outcome.weighDecision)
	full = slices.Concat(where(full, Decision.inForce), where(full, func(d Decision) bool { return !d.inForce() }))
	level, topic := 3, func(Decision) int { return 0 }
	if len(p.outcome.Topics) > 1 {
		level, topic = 4, func(d Decision) int { return p.outcome.topicOf(d.Node.Origin()) }
	}
	slices.SortStableFunc(full, func(a, b Decision) int { return topic(a) - topic(b) })

	listedUnder := map[*node]int{} // the number of the decision that lists each option
	isFull := map[*node]bool{}
	for i, d := range full {
		if level > 3 && (i == 0 || topic(d) != topic(full[i-1])) {
			p.heading(3, p.say(topicHeading, p.topicTitle(topic(d))))
		}
		isFull[d.Node] = true
		p.decisionHeading(level, i+1, d.Node)
		p.block(p.status(d.Node))
		replaces, rest := first(d.Replaces, maxSettled)
		for _, n := range replaces {
			p.bullet(0, p.label(replacesLabel)+" "+p.item(n))
		}
		p.more(0, rest)
		p.citations(d.Node, 0)
		p.signOff(d.Node, p.labelled(0))
		p.descriptions(d.Node)
		p.settles(d)
		p.backers(d)
		p.reasonsFor(d, p.labelled(0))
		p.options(d, i+1, listedUnder)
		p.reasonsAgainst(d, p.labelled(0))
	}

	p.furtherDecisions(where(all, func(d Decision) bool { return !isFull[d.Node] }))
}

// opener starts one part of a decision, and returns the depth for that part's list.
type opener func(title phrase) int

// labelled starts each part with a list item.
func (p *page) labelled(depth int) opener {
	return func(title phrase) int {
		p.bullet(depth, p.label(title))
		return depth + 1
	}
}

// sentenceEnd passes over short words, which may be abbreviations.
var sentenceEnd = regexp.MustCompile(`[^\s.]{4}[.!?] \p{Lu}`)

// decisionHeading heads a long decision with its first sentence, and gives the
// rest below. Failing that, it gives the whole under a heading that is cut short.
func (p *page) decisionHeading(level, number int, n *node) {
	heading, rest := p.view.Wording(n), ""
	if utf8.RuneCountInString(heading) > maxHeading {
		if at := sentenceEnd.FindStringIndex(heading); at != nil && at[1] <= maxHeading {
			end := strings.LastIndexByte(heading[:at[1]], ' ')
			heading, rest = heading[:end], heading[end:]
		} else {
			heading, rest = graphcore.Shorten(heading, maxHeading/2), heading
		}
	}
	p.heading(level, strconv.Itoa(number)+". "+p.marked(n, heading))
	if rest != "" {
		p.block("> " + unmarked(rest))
	}
}

func (p *page) furtherDecisions(decisions []Decision) {
	var brief, optional []Decision
	for _, d := range decisions {
		if d.hasDissent() || len(d.Ended)+len(d.Node.Reviews) > 0 {
			brief = append(brief, d)
		} else {
			optional = append(optional, d)
		}
	}
	optional, rest := keep(optional, max(maxBriefDecisions-len(brief), 0), p.outcome.weighDecision)
	brief = append(brief, optional...)
	slices.SortFunc(brief, func(a, b Decision) int { return graphcore.CompareNodes(a.Node, b.Node) })
	if len(brief) > 0 {
		p.heading(3, p.say(furtherHeading))
	}
	for _, d := range brief {
		p.bullet(0, p.name(d.Node)+" — "+p.status(d.Node))
		p.citations(d.Node, 1)
		p.signOff(d.Node, p.labelled(1))
		p.reasonsAgainst(d, p.labelled(1))
	}
	p.leftOut(rest)
}

func (d Decision) inForce() bool { return d.Node.Status != graphcore.StatusSuperseded }

func (d Decision) hasDissent() bool {
	return len(d.Dissent)+len(d.Contested)+len(d.Node.Objections) > 0
}

func (o Outcome) weighDecision(d Decision) int {
	const reviewed, inForce = 1 << 20, 1 << 21
	weight := o.weights[d.Node] + 2*len(d.Settles) + len(d.Others)
	switch {
	case d.Node.Status == graphcore.StatusAccepted:
		return weight + inForce
	case len(d.Node.Reviews) > 0:
		return weight + reviewed
	}
	return weight
}

func accepters(n *node) []string {
	var members []string
	for _, a := range n.Acceptances {
		if !a.Outdated {
			members = append(members, a.Author)
		}
	}
	return members
}

// successor says what a superseded decision gave way to.
func (p *page) successor(n *node) string {
	if other := n.SupersededElsewhere; other != nil {
		return p.say(supersededElsewhere, p.elsewhere(*other))
	}
	return p.say(superseded, escapeMarkdown(p.view.Wording(p.view.Node(n.SupersededBy))))
}

func (p *page) status(n *node) string {
	holders, who := p.cite(n.Origin()), p.nameList(accepters(n), maxAccepters, p.signer)
	if n.Origin().Review != "" {
		holders = p.signer(n.ProposedBy)
	}
	if n.Assistant {
		holders = p.say(assistantFrom, holders)
	}
	var sentences []string
	switch n.Status {
	case graphcore.StatusAccepted:
		sentences = []string{p.say(accepted, who), p.say(proposedBy, holders)}
	case graphcore.StatusSuperseded:
		sentences = []string{p.successor(n), p.say(proposedBy, holders)}
		if who != "" {
			sentences = append(sentences, p.say(onceAccepted, who))
		}
	default:
		sentences = []string{p.say(proposed, holders)}
	}
	own, merged := splitMerged(n.Sources)
	if len(own) > 1 {
		sentences = append(sentences, p.say(seeAlso, p.citeSome(own[1:])))
	}
	if len(merged) > 0 {
		sentences = append(sentences, p.say(mergedInto, p.citeSome(merged)))
	}
	for _, a := range n.Acceptances {
		if a.Outdated {
			sentences = append(sentences, p.say(otherWording, p.signer(a.Author), escapeMarkdown(a.Name)))
		}
	}
	return strings.Join(sentences, " ")
}
