package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	minIdeas     = 3
	maxIdeas     = 7 // at most 9: sublists are indented for a number of one digit
	maxRelations = 3
	maxConcepts  = 6
	maxAbout     = 4
)

// ideas ranks the main ideas that the page has not yet named, and gives the concepts.
func (p *page) ideas() {
	o := p.outcome
	if len(o.Concepts) == 0 && !slices.ContainsFunc(o.Ideas, func(n *node) bool { return p.isWorthListing(n, 0) }) {
		return
	}
	p.heading(2, p.say(ideasHeading))
	someAbove := slices.ContainsFunc(o.Ideas, func(n *node) bool { return p.named[n] })
	rank := 0
	for _, n := range o.Ideas {
		if rank == maxIdeas {
			break
		}
		if !p.isWorthListing(n, rank) {
			continue
		}
		if rank++; rank == 1 && someAbove {
			p.block("*" + p.say(besidesAbove) + "*")
		}
		p.listItem(strconv.Itoa(rank)+". ", p.item(n))
		p.relations(n)
	}
	p.concepts()
}

// concepts leads from each concept to the weightiest statements that are about it.
func (p *page) concepts() {
	concepts, _ := first(p.outcome.Concepts, maxConcepts)
	if len(concepts) == 0 {
		return
	}
	about := graphcore.About(slices.Concat(concepts, where(p.outcome.nodes, func(n *node) bool { return n.Type != graphcore.Concept })))
	isMentioned := func(n *node) bool { return len(about[n.ID]) > 0 }
	if slices.ContainsFunc(concepts, isMentioned) {
		concepts = where(concepts, isMentioned)
	}
	p.block(p.label(conceptsLabel))
	for _, concept := range concepts {
		said := where(about[concept.ID], func(n *node) bool { return n.Origin().Message != "" })
		statements, _ := keep(said, maxAbout, func(n *node) int { return p.outcome.weights[n] })
		var places []string
		for _, n := range statements {
			places = append(places, strings.ToLower(p.say(nodeTypeWords[n.Type]))+" ("+p.turnLink(n.Origin())+")")
		}
		if len(places) == 0 {
			places = []string{p.cite(concept.Origin())}
		}
		p.bullet(0, p.name(concept)+": "+strings.Join(slices.Compact(places), ", "))
	}
}

// isWorthListing lets an idea that nobody took up only fill a short list, and
// not even that if it is a detail of something that the page has named.
func (p *page) isWorthListing(n *node, rank int) bool {
	switch {
	case p.named[n]:
		return false
	case n.Status == graphcore.StatusConfirmed || len(distinct(n.Sources, p.speakerOf)) > 1 || len(p.unnamed(p.view.Branches(n.ID))) > 0:
		return true
	}
	stems := p.view.Stems(n.ID)
	return len(p.unnamed(stems)) == len(withoutConcepts(stems)) && (rank < minIdeas || len(p.rivals(n)) > 0)
}

// relations lists what an idea bears on, what bears on it, and the other answers to its question.
func (p *page) relations(n *node) {
	rivals := p.rivals(n)
	stems, branches := withoutConcepts(p.view.Stems(n.ID)), p.unnamed(p.view.Branches(n.ID))
	// An answer says little without its question, so that is never the relation left out.
	questions, _ := first(withRole(stems, graphcore.RoleOption), 1)
	others := without(distinct(slices.Concat(branches, stems, rivals), nodeOf), questions)
	others, more := p.outcome.weightiest(others, maxRelations-len(questions))
	for _, b := range slices.Concat(questions, others) {
		verb := otherAnswer
		switch n.ID {
		case b.Edge.From:
			verb = edgeWords[b.Edge.Type].active
		case b.Edge.To:
			verb = edgeWords[b.Edge.Type].passive
		}
		if b.Edge.Type == graphcore.Contradicts && !b.Edge.Stands {
			verb = endedWords[isObjector(b)]
		}
		if p.named[b.Node] {
			p.listItem("   - ", "*"+p.say(verb)+":* "+p.say(seeAbove, p.cite(b.Node.Origin())))
		} else {
			p.listItem("   - ", "*"+p.say(verb)+":* "+p.item(b.Node))
		}
	}
	if more > 0 {
		p.listItem("   - ", "*"+p.say(andMore, strconv.Itoa(more))+"*")
	}
}

// rivals returns other people's answers to the questions that n answers, where the page has named neither.
func (p *page) rivals(n *node) []branch {
	var rivals []branch
	for _, question := range p.unnamed(withRole(p.view.Stems(n.ID), graphcore.RoleOption)) {
		rivals = append(rivals, p.unnamed(withRole(p.view.Branches(question.Node.ID), graphcore.RoleOption))...)
	}
	return slices.DeleteFunc(rivals, func(b branch) bool { return b.Node.ProposedBy == n.ProposedBy })
}

// unnamed keeps the statements that the page has yet to name.
func (p *page) unnamed(branches []branch) []branch {
	return where(withoutConcepts(branches), func(b branch) bool { return !p.named[b.Node] })
}
