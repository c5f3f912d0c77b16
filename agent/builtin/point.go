package builtin

import (
	"cmp"
	"slices"
	"strings"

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

	guessed bool        // the kind model judged it
	ruled   []ruledEdge // the edges from it that rules found; an option's ANSWERS edge comes first

	awaitsAssent bool   // it becomes a decision if someone else assents
	decision     *point // the decision that it has become

	stated    bool // it is a node
	node      graphcore.ProposedNode
	gist      string
	target    *point             // what it responds to
	stance    graphcore.EdgeType // and how
	responses []response

	opensDebate bool // a question that the talk after it is likely to be about
}

type ruledEdge struct {
	kind graphcore.EdgeType
	to   *point
}

type response struct {
	kind graphcore.EdgeType
	from *point
}

// presentable reports whether a point that is not salient would still make sense
// as a node, should an edge need it.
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
	return p.kind == graphcore.Claim && (p.cues().Has(clause.Propose|clause.Lets|clause.Alternative) || p.Class.Has(clause.Duty) || p.Words[0].Class.Has(clause.Base) || p.saysIWould())
}

// saysIWould holds for advice in the first person: "I'd stay with S3", "yo la cancelaría".
func (p *point) saysIWould() bool {
	first := p.Words[0]
	if len(p.Words) < 3 || p.Question || p.negatesVerb() || p.hasWord("have", "be", "like", "love", "need", "imagine", "expect", "hate", "assume", "hope", "tendria") {
		return false
	}
	return first.Key == "i'd" || first.Key == "i" && p.Words[1].Key == "would" ||
		first.Key == "yo" && slices.ContainsFunc(p.Words[1:3], func(w clause.Word) bool { return strings.HasSuffix(w.Key, "ria") })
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
	verbFirst := p.Class.Has(clause.Finite) && !p.Markers.Has(clause.Choose) && !p.hasWord("any", "ideas", "suggestions")
	asksWhich := slices.ContainsFunc(p.Words[:min(len(p.Words), 2)], func(w clause.Word) bool { return w.Class.Has(clause.Wh) })
	return (verbFirst || len(p.Words) == 1) && !asksWhich && !p.offersChoice()
}

func (p *point) offersChoice() bool {
	return p.hasWord("or", "o", "vs", "between")
}

// asksWhatToDo holds for "should we stay?" and "tabs or spaces?".
func (p *point) asksWhatToDo() bool {
	return p.Class.Has(clause.Duty) || !p.Class.Has(clause.Past|clause.You) && (p.offersChoice() || p.Class.Has(clause.Group))
}

func (p *point) hasWord(keys ...string) bool {
	return clause.HasWord(p.Words, keys...)
}

func (p *point) isNegated() bool { return p.Class.Has(clause.Negation) }

// negatesVerb holds for "we will not wait", and not for "we wait until nobody objects".
func (p *point) negatesVerb() bool {
	return clause.HasClass(p.Words[:min(len(p.Words), 3)], clause.Negation)
}
