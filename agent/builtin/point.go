package builtin

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// point is a clause that may become a node: at once if it is salient, or later
// if someone responds to it.
type point struct {
	clause.Clause
	message *message
	index   int      // among the message's points
	content []string // sorted stems

	kind     graphcore.NodeType // empty if it can never be a node
	salience float64            // the probability that it matters to the argument

	reaction bool // it is a whole message that makes no point of its own

	stated    bool // it is a node
	node      graphcore.ProposedNode
	gist      string
	target    *point             // what it responds to
	stance    graphcore.EdgeType // and how
	responses []response

	opensDebate bool // a question that the talk after it is likely to be about
}

type response struct {
	kind graphcore.EdgeType
	from *point
}

// presentable reports whether a point that is not salient would still make sense
// as a node, should a link need it.
func (p *point) presentable() bool {
	return p.salience >= salient || len(p.content) > 0 && len(p.Words) > 3
}

func (p *point) states() bool { return p.kind != graphcore.Question }

func (p *point) cues() clause.Cue { return p.Opening | p.Markers }

// count gives how many responses of a kind the point has had.
func (p *point) count(kind graphcore.EdgeType) (n int) {
	for _, response := range p.responses {
		if response.kind == kind {
			n++
		}
	}
	return n
}

// shared counts the stems that two sorted lists have in common. Long stems
// match by their first letters, which joins "deploy" with "deployment".
func shared(a, b []string) (n int) {
	const root = 6
	for len(a) > 0 && len(b) > 0 {
		switch order := cmp.Compare(a[0][:min(len(a[0]), root)], b[0][:min(len(b[0]), root)]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}

func (p *point) proposes() bool {
	return p.kind == graphcore.Claim && (p.cues().Has(clause.Propose|clause.Lets|clause.Alternative) || p.Class.Has(clause.Duty) || p.Words[0].Class.Has(clause.Base))
}

func bySalience(a, b *point) int { return cmp.Compare(a.salience, b.salience) }

// thread follows a point's responses back to where they began. It gives up on a long chain.
func (p *point) thread() *point {
	for range 2 * window {
		if p.target != nil {
			p = p.target
		}
	}
	return p
}

func (p *point) isYesOrNo() bool {
	return !p.Words[0].Class.Has(clause.Wh) && !p.offersChoice()
}

func (p *point) offersChoice() bool {
	return slices.ContainsFunc(p.Words, func(w clause.Word) bool { return w.Key == "or" || w.Key == "o" })
}

// asksWhatToDo holds for "should we stay?" and "tabs or spaces?".
func (p *point) asksWhatToDo() bool {
	return p.Class.Has(clause.Duty) || !p.Class.Has(clause.Past|clause.You) && (p.offersChoice() || p.Class.Has(clause.Group))
}

// objects holds for "that is a mistake", and not for "no objection" or "I don't disagree".
func (p *point) objects() bool {
	if !p.Markers.Has(clause.Object) || p.Question {
		return false
	}
	i := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Negation) })
	return i < 0 || !slices.ContainsFunc(p.Words[i:], func(w clause.Word) bool {
		return w.Class.Has(clause.Bad) || w.Key == "disagree" || w.Key == "against" || w.Key == "contra"
	})
}
