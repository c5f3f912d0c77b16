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
)

// ideas ranks the main ideas that the page has not yet named. Where that leaves
// none, it ranks the first few of those above.
func (p *page) ideas() {
	o := p.outcome
	p.section(ideasHeading, len(o.Ideas)+len(o.Concepts), none)
	limit := maxIdeas
	if !slices.ContainsFunc(o.Ideas, func(n *node) bool { return p.isWorthListing(n, 0) }) {
		clear(p.named)
		limit = minIdeas
	}
	someAbove := slices.ContainsFunc(o.Ideas, func(n *node) bool { return p.named[n] })
	rank := 0
	for _, n := range o.Ideas {
		if rank == limit {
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
	if concepts, _ := first(o.Concepts, maxConcepts); len(concepts) > 0 {
		names := make([]string, len(concepts))
		for i, n := range concepts {
			names[i] = p.name(n) + " (" + p.cite(n.Sources[0]) + ")"
		}
		p.block(p.label(conceptsLabel) + " " + strings.Join(names, "; ") + ".")
	}
}

// isWorthListing lets an idea that nobody took up only fill a short list, and
// not even that if it is a detail of something that the page has named.
func (p *page) isWorthListing(n *node, rank int) bool {
	switch {
	case p.named[n]:
		return false
	case n.Status == graphcore.StatusConfirmed || len(distinct(n.Sources, authorOf)) > 1 || len(p.unnamed(p.view.Branches(n.ID))) > 0:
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
		if p.named[b.Node] {
			p.listItem("   - ", "*"+p.say(verb)+":* "+p.say(seeAbove, p.cite(b.Node.Sources[0])))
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
