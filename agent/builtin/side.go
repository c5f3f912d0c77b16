package builtin

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// These say which side a point is on. They keep people who agree from being recorded as opponents.

// disagreement has the words that oppose a speaker, where "no way" only opposes a thing.
var disagreement = strings.Fields(`disagree agree convinced wrong true -1 object push so buy differently
	acuerdo discrepo coincido comparto cierto verdad contrario equivocas confundes`)

// isPutForward holds for an option, a proposal and a decision.
func (p *point) isPutForward() bool {
	if p.isOption() || p.isDecision() || p.awaitsAssent || p.Opening.Has(clause.Motion) {
		return true
	}
	startsWithNoun := p.Words[0].Class.Has(clause.Base) && p.Class.Has(clause.Finite) // "Cache invalidation is hard" is no order to cache.
	return p.proposes() && (p.salience >= salient && !startsWithNoun || p.Class.Has(clause.Group) || p.Opening.Has(clause.Lets|clause.Propose))
}

// rebuts returns the point that this one contradicts, or nil.
func (p *point) rebuts() *point {
	for _, edge := range p.ruled {
		if edge.kind == graphcore.Contradicts {
			return edge.to
		}
	}
	if p.stance == graphcore.Contradicts {
		return p.target
	}
	return nil
}

// opposition returns what a point argues against, by rebutting it or by backing a rebuttal of it, or nil.
func (p *point) opposition() *point {
	if p.stance == graphcore.Supports && p.target != nil && p.rebuts() == nil {
		return p.target.rebuts()
	}
	return p.rebuts()
}

func (p *point) isOpposedBy(member string) bool {
	return slices.ContainsFunc(p.responses, func(r response) bool { return r.kind == graphcore.Contradicts && r.from.message.Author == member })
}

// sidesWith holds where a point is against the same thing as t, so that even its "no" is agreement.
func (p *point) sidesWith(t *point) bool {
	m, proposal, cues := p.message, t.opposition(), p.dissentCues()
	switch {
	case proposal == nil && !t.isAgainst(), proposal != nil && proposal.message.Author == m.Author:
		return false
	case m.markers.Has(clause.Likewise), proposal != nil && proposal.isOpposedBy(m.Author):
		return true
	case p.denies(t), cues.Has(clause.Object) && m.hasWord(disagreement...):
		return false
	}
	echoes := cues.Has(clause.No|clause.Object) && !cues.Has(clause.Contrast) && p.tone() != "for" && p.tone() != "proposal"
	return echoes || p.isAgainst() && (proposal != nil || shared(p.content, t.content) > 0)
}

// agrees holds where a point opens with agreement and does not go on with "but", or says "me neither".
func (p *point) agrees() bool {
	cues := p.Opening | p.message.opening()
	if p.message.markers.Has(clause.Withdraw) || p.Nods() {
		return true
	}
	if cues.Has(clause.Contrast | clause.Object) {
		return false
	}
	if slices.ContainsFunc(p.message.points[:p.index+1], func(q *point) bool {
		return q.Nods() || q.Markers.Has(clause.Agree) && !q.isNegated() && q.hasWord("right", "razon", "agree", "acuerdo")
	}) {
		return true // "No, you are right: it is too slow."
	}
	return cues.Has(clause.Agree|clause.Yes) || p.message.markers.Has(clause.Likewise) && !p.objects()
}

// approves holds where a point's words are for a proposal, whatever it opens with:
// "not a bad idea", "I can't think of a reason not to", "actually, that also fixes the timeouts".
func (p *point) approves(t *point) bool {
	switch {
	case !t.isPutForward():
		return false
	case p.Class.Has(clause.Bad):
		return p.negatesVerb() && len(p.content) <= 3
	case p.isNegated():
		return p.negatesVerb() && p.hasWord("reason", "why") && clause.HasClass(p.Words[min(3, len(p.Words)):], clause.Negation)
	}
	softly := p.Opening.Has(clause.Contrast) && p.message.lead[0] != "but" && p.message.lead[0] != "pero"
	return softly && (p.tone() == "for" || p.hasWord("also", "tambien"))
}

// concedes holds for the praise in "tape is great, but it is slow".
func (p *point) concedes() bool {
	rest := p.message.points[min(p.index+1, len(p.message.points)):]
	praises := p.tone() == "for" || p.Markers.Has(clause.Agree)
	return praises && len(rest) > 0 && rest[0].Opening.Has(clause.Contrast)
}

// isAgainst holds where a point's words find fault.
func (p *point) isAgainst() bool { return p.objects() || p.tone() == "against" }

// doubts holds for "I'm not sure that Terraform is right".
func (p *point) doubts() bool {
	return p.Markers.Has(clause.Unsure) && p.hasWord("sure", "seguro", "segura") && len(p.content) > 1
}

// denies holds where two members speak of the same thing, and only one says "not".
func (p *point) denies(t *point) bool {
	return p.message.Author != t.message.Author && p.isNegated() && !t.isNegated() && shared(p.content, t.content) > 0
}

// objects holds for "that is a mistake", and not for "no objection" or "I don't disagree".
func (p *point) objects() bool {
	if !p.Markers.Has(clause.Object) || p.Question || p.Markers.Has(clause.Withdraw) {
		return false
	}
	i := slices.IndexFunc(p.Words, func(w clause.Word) bool { return w.Class.Has(clause.Negation) })
	return i < 0 || !slices.ContainsFunc(p.Words[i:], func(w clause.Word) bool {
		return w.Class.Has(clause.Bad) || w.Key == "disagree" || w.Key == "against" || w.Key == "contra"
	})
}

// objectsPlainly holds for "I don't think that would work", and not for "I don't think we have met".
func (p *point) objectsPlainly() bool {
	return p.objects() && (!p.hasWord("think", "creo") || p.hasWord("work", "works", "right", "idea", "funcione", "sirva"))
}
