package record

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// This file writes disagreement: with a decision, and among the rest.

const (
	maxDisputes    = 12
	maxSides       = 5
	maxEndingQuote = 200 // characters
)

// reasonsAgainst gives a decision's dissent, the objections that have ended, and
// the options that came too late for it.
func (p *page) reasonsAgainst(d Decision, open opener) {
	if d.hasDissent() {
		p.dissent(open(dissentLabel), d)
	}
	if len(d.Ended) > 0 {
		depth := open(endedLabel)
		for _, b := range d.Ended {
			p.bullet(depth, p.item(b.Node))
			p.ending(depth+1, b.Edge)
		}
	}
	if later := p.unnamed(without(d.Later, d.Ended)); len(later) > 0 {
		p.optionList(open(laterLabel), later, d, true)
	}
}

// ending quotes the words that ended an objection, if any did.
func (p *page) ending(depth int, objection *graphcore.ViewEdge) {
	if by := objection.EndedBy; by != nil {
		how := answeredWith
		if objection.Withdrawn {
			how = withdrawn
		}
		p.bullet(depth, p.say(how, escapeMarkdown(graphcore.Shorten(by.Quote, maxEndingQuote)), p.cite(*by)))
	}
}

// dissent names everyone who spoke against the decision, however many they are.
func (p *page) dissent(depth int, d Decision) {
	p.objections(depth, d.Node)
	isOption := nodeSet(d.Others)
	for _, b := range d.Dissent {
		line := p.name(b.Node) + " — " + p.dissenting(d, b)
		if isOption[b.Node] {
			line += " *(" + p.say(passedOver) + ")*"
		}
		p.bullet(depth, line)
		p.grounds(depth+1, b.Node)
		if isOption[b.Node] {
			p.against(depth+1, b.Node, d)
		}
	}
	for _, b := range d.Contested {
		p.bullet(depth, p.say(contested, unmarked(p.view.Wording(b.Node))))
	}
}

// dissenting cites each person who voiced one point of dissent. Where the page has
// done that for other decisions, it adds only who set it against this one.
func (p *page) dissenting(d Decision, b branch) string {
	sources := b.Node.Sources
	if p.voiced[b.Node]++; p.voiced[b.Node] > maxAdopters {
		sources = []graphcore.Source{b.Node.Origin()}
	}
	own, merged := splitMerged(withObjectors(sources, b))
	var citations []string
	for _, s := range distinct(slices.Concat(own, merged), p.speakerOf) {
		citation := p.cite(s)
		if s.Merged {
			citation = p.say(mergedWith, citation)
		}
		if d.Node.AcceptedWithout(s) {
			citation += p.flag(afterAccept)
		}
		citations = append(citations, citation)
	}
	return strings.Join(citations, "; ")
}

// withObjectors adds to a contradicting node's sources those of others who have set it against its target.
func withObjectors(sources []graphcore.Source, b branch) []graphcore.Source {
	if !isObjector(b) {
		return sources
	}
	authors := map[string]bool{}
	for _, s := range sources {
		authors[s.Author] = true
	}
	return slices.Concat(sources, where(b.Edge.Sources, func(s graphcore.Source) bool { return s.Message != "" && !authors[s.Author] }))
}

func (p *page) objections(depth int, n *node) {
	for _, o := range n.Objections {
		line := p.say(objectsMutely, p.signer(o.Author))
		if o.Block {
			line = p.say(positionWords[graphcore.PositionBlock], p.signer(o.Author))
		}
		if reason := escapeMarkdown(o.Reason); reason != "" {
			line += ": " + reason
		}
		if o.Unsigned {
			line += " *(" + p.say(rewritten) + ")*"
		}
		if o.Late {
			line += p.flag(afterAccept)
		}
		if slices.ContainsFunc(n.Acceptances, func(a graphcore.Acceptance) bool {
			return a.Author == o.Author && !a.Outdated && slices.Index(n.Reviews, a.Review) > slices.Index(n.Reviews, o.Review)
		}) {
			line += " *(" + p.say(laterAccepted) + ")*"
		}
		p.bullet(depth, line)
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
		p.side(depth, p.label(label)+" ", b.Node, withObjectors(b.Node.Sources, b))
		if at := slices.IndexFunc(d.Rebuttals, func(r Dispute) bool { return r.Node == b.Node }); at >= 0 {
			p.opposition(depth+1, replyLabel, d.Rebuttals[at])
		}
	}
	p.more(depth, more)
}

// side writes one side of a dispute, with those who hold it and those who argued for it.
func (p *page) side(depth int, label string, n *node, sources []graphcore.Source) {
	all := slices.Clone(sources)
	for _, b := range without(p.reasons(n), p.groundsOf(n)) {
		all = append(all, b.Node.Origin())
	}
	line := label + p.name(n) + " — " + p.holders(sources)
	if backers := distinct(all, p.speakerOf)[len(distinct(sources, p.speakerOf)):]; len(backers) > 0 {
		line += "; " + p.say(backedBy, p.holders(backers))
	}
	p.bullet(depth, line)
	p.grounds(depth+1, n)
}
