package record

import "github.com/synapse-rooms/synapse/graphcore"

const maxCitations = 20

// elsewhere links to a decision in another room. The link has no name, since a
// record is the same for every reader, and some may have no right to that room.
func (p *page) elsewhere(other graphcore.Elsewhere) string {
	return "[" + p.say(inAnotherRoom) + "](" + graphcore.DecisionPath(other.Room, other.ID) + ")"
}

// citations lists the decisions in other rooms that a decision cites. This room cannot
// know whether another has let its decision be superseded, so the record says whose word that is.
func (p *page) citations(n *node, depth int) {
	cited, rest := first(n.Citations, maxCitations)
	for _, c := range cited {
		label := citesLabel
		if c.Supersedes && n.Status == graphcore.StatusAccepted {
			label = replacesLabel
		} else if c.Supersedes {
			label = meantToReplaceLabel
		}
		p.bullet(depth, p.label(label)+" "+p.elsewhere(c.Elsewhere)+" — "+p.say(addedBy, p.signer(c.Author)))
	}
	p.more(depth, rest)
}
