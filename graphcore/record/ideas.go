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

// ideas ranks the main ideas. It repeats no relation that the page has stated,
// and past the first few it skips an idea that the page has named and that has nothing to add.
func (p *page) ideas() {
	o := p.outcome
	p.section(ideasHeading, len(o.Ideas)+len(o.Concepts), none)
	fresh := func(branches []branch) []branch {
		return slices.DeleteFunc(branches, func(b branch) bool {
			return p.stated[b.Edge] || b.Node.Type == graphcore.Concept || b.Node.Type == graphcore.Decision && p.named[b.Node]
		})
	}
	rank := 0
	for _, n := range o.Ideas {
		if rank == maxIdeas {
			break
		}
		branches := fresh(p.view.Branches(n.ID))
		if p.named[n] && len(branches) == 0 && (rank >= minIdeas || p.tally(n) == "" && rank > 0) {
			continue
		}
		rank++
		p.listItem(strconv.Itoa(rank)+". ", p.item(n)+p.tally(n))
		relations, more := o.weightiest(append(branches, fresh(p.view.Stems(n.ID))...), maxRelations)
		for _, b := range relations {
			verb := edgeWords[b.Edge.Type].passive
			if b.Edge.From == n.ID {
				verb = edgeWords[b.Edge.Type].active
			}
			p.listItem("   - ", "*"+p.say(verb)+":* "+p.branch(b))
		}
		if more > 0 {
			p.listItem("   - ", "*"+p.say(andMore, strconv.Itoa(more))+"*")
		}
	}
	if concepts, _ := first(o.Concepts, maxConcepts); len(concepts) > 0 {
		names := make([]string, len(concepts))
		for i, n := range concepts {
			names[i] = p.name(n) + " (" + p.cite(n.Sources[0]) + ")"
		}
		p.block(p.label(conceptsLabel) + " " + strings.Join(names, "; ") + ".")
	}
}

// tally counts what is for and against an idea, wherever the page lists it.
func (p *page) tally(n *node) string {
	var counts []string
	count := func(role graphcore.Role, words phrase) {
		if branches := withoutDecisions(withRole(p.view.Branches(n.ID), role)); len(branches) > 0 {
			counts = append(counts, p.say(words, strconv.Itoa(len(branches))))
		}
	}
	count(graphcore.RoleFor, tallyFor)
	count(graphcore.RoleAgainst, tallyAgainst)
	if len(counts) == 0 {
		return ""
	}
	return " (" + strings.Join(counts, ", ") + ")"
}
