package record

import (
	"slices"
	"strconv"

	"github.com/synapse-rooms/synapse/graphcore"
)

// This file writes what led to a decision: its question, its support and the other options.

const (
	maxOptions = 5
	maxSettled = 5
	maxContext = 3
	maxGrounds = 2
	maxDetails = 5
	// A tree of support has this many branches at each level, this many levels, and this many items in all.
	supportWidth, supportDepth, supportSize = 5, 5, 15
	// maxWeighed is how many of a node's branches compete for a place in a short list.
	maxWeighed = 100
)

// best returns up to limit of the weightiest branches that the page has yet to name, and counts the rest.
func (p *page) best(branches []branch, limit int) ([]branch, int) {
	weighed, unweighed := first(branches, maxWeighed)
	kept, rest := p.outcome.weightiest(p.unnamed(weighed), limit)
	return kept, rest + unweighed
}

// labelledItem lists a node with what it is to the item above it.
func (p *page) labelledItem(depth int, label phrase, n *node) {
	p.bullet(depth, "*"+p.say(label)+":* "+p.item(n))
}

// settles gives a question with its context, and a resolved claim with its
// opponents: together they were the dispute.
func (p *page) settles(d Decision) {
	settles, rest := p.outcome.weightiest(d.Settles, maxSettled)
	for _, b := range settles {
		p.bullet(0, p.label(settlesLabel)+" "+p.item(b.Node))
		if b.Node.Type == graphcore.Question {
			p.contextOf(1, b.Node, slices.Concat(d.Support, d.Details, d.Dissent))
		}
		p.against(1, b.Node, d)
	}
	p.more(0, rest)
}

// contextOf lists a question's context, but for what has another place.
func (p *page) contextOf(depth int, question *node, elsewhere []branch) {
	context, _ := first(p.context(question), maxWeighed)
	context, rest := p.best(without(context, elsewhere), maxContext)
	for _, b := range context {
		p.labelledItem(depth, contextLabel, b.Node)
	}
	p.more(depth, rest)
}

// against lists, once on a page, what opposes n, but for what the decision lists
// in another place. It returns what it listed.
func (p *page) against(depth int, n *node, d Decision) []branch {
	if p.opposed[n] {
		return nil
	}
	p.opposed[n] = true
	opponents, rest := first(p.opponents(n), p.maxAgainst)
	against := where(opponents, func(b branch) bool { return b.Node != d.Node && !p.opposed[b.Node] && !b.Edge.Withdrawn })
	against = without(against, slices.Concat(d.Dissent, d.Ended, d.Taken))
	if n.Type == graphcore.Question {
		against = without(against, d.Others)
	}
	for _, b := range against {
		p.labelledItem(depth, againstLabel, b.Node)
		p.grounds(depth+1, b.Node)
	}
	p.more(depth, rest)
	return against
}

// groundsOf returns the best of what supports n and has no other place on the page.
func (p *page) groundsOf(n *node) []branch {
	reasons, _ := first(p.reasons(n), maxWeighed)
	grounds, _ := p.best(where(reasons, func(b branch) bool {
		return b.Node.Type != graphcore.Question && !p.outcome.placed[b.Node] && len(p.dissenters(b.Node)) == 0
	}), maxGrounds)
	return grounds
}

func (p *page) grounds(depth int, n *node) {
	for _, b := range p.groundsOf(n) {
		p.labelledItem(depth, forLabel, b.Node)
	}
}

// options leaves one that contradicts the decision to the dissent, and one that
// only contradicts another option to its place under that one. listedUnder keeps
// several decisions on one question from each repeating its options.
func (p *page) options(d Decision, number int, listedUnder map[*node]int) {
	others := without(d.Others, d.Dissent)
	if len(others) == 0 {
		return
	}
	label := p.label(optionsLabel)
	if d.Chosen {
		label = p.label(passedOverLabel)
	}
	fresh := where(others, func(b branch) bool { return listedUnder[b.Node] == 0 })
	if len(fresh) == 0 && len(others) > 2 {
		p.bullet(0, label+" "+p.say(listedAbove, strconv.Itoa(listedUnder[others[0].Node])))
		return
	}
	p.bullet(0, label)
	p.optionList(1, others, d, !d.Chosen)
	for _, b := range fresh {
		listedUnder[b.Node] = number
	}
}

// optionList gives the weightiest options, each with what was said for and against
// it. With allOpposed it also gives every other option that has an opponent:
// while it is unknown which was taken, what opposes any of them may be dissent.
func (p *page) optionList(depth int, options []branch, d Decision, allOpposed bool) {
	weightiest, _ := p.outcome.weightiest(options, maxOptions)
	shown := map[*node]bool{}
	for _, b := range options {
		opposed := len(p.opponents(b.Node))
		wanted := slices.Contains(weightiest, b) || allOpposed && opposed > 0
		if !wanted || opposed == 1 && shown[b.Node] {
			continue
		}
		shown[b.Node] = true
		p.bullet(depth, p.item(b.Node))
		p.grounds(depth+1, b.Node)
		for _, opponent := range p.against(depth+1, b.Node, d) {
			shown[opponent.Node] = true
		}
	}
	p.more(depth, len(where(options, func(b branch) bool { return !shown[b.Node] })))
}

// backers stands in for the claims that would repeat the decision's own words.
func (p *page) backers(d Decision) {
	var sources []graphcore.Source
	for _, b := range d.Echoes {
		sources = append(sources, where(b.Node.Sources, func(s graphcore.Source) bool { return s.Message != d.Node.Origin().Message })...)
	}
	if len(sources) > 0 {
		p.bullet(0, p.label(backersLabel)+" "+p.holders(sources))
	}
}

// reasonsFor gives a decision's support, and then apart from it the details of
// both, since a detail may be a drawback. What bears on an echo bears on the decision.
func (p *page) reasonsFor(d Decision, open opener) {
	support, details := slices.Clone(d.Support), slices.Clone(d.Details)
	for _, echo := range d.Echoes {
		reasons, _ := first(p.reasons(echo.Node), maxWeighed)
		support = append(support, reasons...)
	}
	var supporting []branch
	if support = without(support, d.Echoes); len(support) > 0 {
		supporting = p.supportTree(open(supportLabel), d, support)
	}
	for _, b := range slices.Concat(d.Echoes, supporting) {
		more, _ := first(p.details(b.Node), maxDetails)
		details = append(details, more...)
	}
	details = without(distinct(details, nodeOf), slices.Concat(supporting, d.Dissent, d.Others))
	if details, rest := p.outcome.weightiest(details, maxDetails); len(details) > 0 {
		depth := open(detailsLabel)
		for _, b := range details {
			p.bullet(depth, p.item(b.Node))
		}
		p.more(depth, rest)
	}
}

// supportTree shows each node once, so a cycle ends where it would close. It returns what it showed.
func (p *page) supportTree(depth int, d Decision, support []branch) (shown []branch) {
	placed := map[*node]bool{d.Node: true}
	var grow func(level int, branches []branch)
	grow = func(level int, branches []branch) {
		branches, unweighed := first(branches, maxWeighed)
		branches = where(distinct(branches, nodeOf), func(b branch) bool { return !placed[b.Node] })
		room := min(supportWidth, max(supportSize+1-len(placed), 0))
		if level == supportDepth {
			room = 0
		}
		branches, rest := p.outcome.weightiest(branches, room)
		for _, b := range branches {
			placed[b.Node] = true
		}
		for _, b := range branches {
			shown = append(shown, b)
			p.bullet(depth+level, p.item(b.Node))
			grow(level+1, p.reasons(b.Node))
		}
		p.more(depth+level, rest+unweighed)
	}
	grow(0, support)
	return shown
}
