package look

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// findObjections keeps the first reading's contradictions that the model bears
// out, adds those of which the model is sure, and suggests the rest.
func (r *review) findObjections() {
	raised := map[int]bool{}
	for _, e := range ofType(r.graph.edges, graphcore.Contradicts) {
		if r.isBorneOut(e) && !raised[e.turn] {
			e.keepWithEnds()
			raised[e.turn] = true
		}
	}
	for turn := range r.turns {
		target, share := r.target(turn)
		chance := r.chance(turn, encoder.Objection) * share
		if raised[turn] || chance < r.least.objections.suggest || r.isRuledOut(turn, encoder.Objection) || r.agrees(turn) {
			continue
		}
		p, opposed := r.passage(turn, encoder.Objection), r.passage(target, encoder.Substance)
		m, least := r.messages[turn], r.least.objections.state
		if (m.Cues | m.Markers).Has(clause.Object) {
			least = r.least.objections.confirm
		}
		if chance < least || p.name == "" || !r.isOpposable(opposed) || r.mayEcho(p, opposed) || r.mayChangeSubject(p, opposed) {
			r.suggest(graphcore.SuggestObjection, p.name, chance, p.source)
		} else if from, to := r.statement(p), r.opposedNode(opposed, p); from != to && from.Type != graphcore.Decision {
			r.graph.link(graphcore.Contradicts, from, to, p.source).keepWithEnds()
		}
	}
}

// agrees holds for a turn that says "yes" or "me neither", and does not go on with "but".
func (r *review) agrees(turn int) bool {
	m := r.messages[turn]
	return (m.Cues.Has(clause.Agree|clause.Yes) || m.Markers.Has(clause.Likewise|clause.Withdraw)) && !r.dissents(turn)
}

func (r *review) dissents(turn int) bool {
	m := r.messages[turn]
	return (m.Cues | m.Markers).Has(clause.Object | clause.Contrast | clause.Worry)
}

// isOpposable rules out a turn of little substance, a bare link, an "ok", and in a chat a question that proposes nothing.
func (r *review) isOpposable(p passage) bool {
	asks := func(n *node) bool { return n.Type == graphcore.Question }
	onlyAsks := len(r.graph.said[p.turn]) > 0 && !slices.ContainsFunc(r.graph.said[p.turn], func(n *node) bool { return !asks(n) })
	return r.chance(p.turn, encoder.Substance) >= r.least.opposable && len(p.content) > 0 && (!r.isChat || !onlyAsks)
}

// mayChangeSubject holds for a remark after a decision that has no sign of dissent and no word in common with it.
func (r *review) mayChangeSubject(objection, opposed passage) bool {
	decided := slices.ContainsFunc(r.decisions, func(d *node) bool { return d.turn() == opposed.turn })
	against := r.dissents(objection.turn) || r.messages[objection.turn].Cues.Has(clause.No) || graphcore.IsNegated(objection.quote)
	return decided && !against && r.turns[objection.turn].ReplyTo == "" && shared(objection.content, opposed.content) == 0 &&
		r.chance(objection.turn, encoder.Objection) < certain
}

// mayEcho holds where a "no" follows another's "not", and so may well be agreement.
func (r *review) mayEcho(objection, opposed passage) bool {
	return r.messages[objection.turn].Cues.Has(clause.No) && !r.dissents(objection.turn) && graphcore.IsNegated(opposed.quote)
}

// isBorneOut reports whether a contradiction of the first reading is to be kept.
func (r *review) isBorneOut(e *edge) bool {
	if e.to.Type == graphcore.Decision && !e.to.keep || e.from.Type == graphcore.Decision && !e.from.keep {
		return false
	}
	// The first reading's rules are reliable in a short chat and for a reply. Dissent from a decision, in so many words, is never lost.
	if r.isShortChat || r.turns[e.turn].ReplyTo != "" || e.to.Type == graphcore.Decision && r.messages[e.turn].Cues.Has(clause.Object) {
		return true
	}
	return r.chance(e.turn, encoder.Objection) >= r.least.objections.confirm && r.author(e.turn) != r.author(e.to.turn()) &&
		(e.to.turn() < e.turn-encoder.Reach || e.to.turn() < r.distant || r.targetShare(e.turn, r.author(e.to.turn())) >= minTargetShare)
}

// target returns the turn that a turn would be opposing, and the chance that it
// opposes that turn's speaker. An explicit reply opposes its parent or nothing.
func (r *review) target(turn int) (target int, share float64) {
	if reply := r.turns[turn].ReplyTo; reply != "" {
		if parent, ok := r.positions[reply]; ok && parent >= r.distant && r.author(parent) != r.author(turn) {
			return parent, 1
		}
		return 0, 0
	}
	highest := 0.0
	for d, pair := range r.scores[turn].Earlier {
		earlier := turn - 1 - d
		speaker := r.targetShare(turn, r.author(earlier))
		if merit := speaker * pair.Target; merit > highest {
			target, share, highest = earlier, speaker, merit
		}
	}
	return target, share
}

func (r *review) targetShare(turn int, author string) (share float64) {
	for d, pair := range r.scores[turn].Earlier {
		if r.author(turn-1-d) == author {
			share += pair.Target
		}
	}
	return share
}

// opposedNode picks what an objection opposes in its target turn: a decision if
// there is one, or else the statement with which it shares the most words.
func (r *review) opposedNode(opposed, objection passage) *node {
	for _, d := range r.decisions {
		if d.turn() == opposed.turn {
			return d
		}
	}
	var best *node
	most := -1
	for _, n := range r.graph.said[opposed.turn] {
		if common := shared(r.content(n), objection.content); common > most && n.Type != graphcore.Question && n.Type != graphcore.Decision {
			best, most = n, common
		}
	}
	if best == nil {
		return r.statement(opposed)
	}
	// An objection that follows a reason for an option, and names the option, opposes the option.
	said := clause.Clause{Words: r.messages[objection.turn].Words}.Content()
	for _, e := range ofType(best.out, graphcore.Supports) {
		if shared(r.content(e.to), said) > shared(r.content(best), said) && r.author(e.to.turn()) != r.author(objection.turn) && r.turns[objection.turn].ReplyTo == "" {
			return e.to
		}
	}
	// A third person who speaks against a thing right after another did has joined them, unless they say "but".
	for _, e := range ofType(best.out, graphcore.Contradicts) {
		joins := e.keep && r.author(e.to.turn()) != r.author(objection.turn) && !r.dissents(objection.turn)
		if joins && r.isChat && r.turns[objection.turn].ReplyTo == "" && graphcore.IsNegated(objection.quote) {
			return e.to
		}
	}
	return best
}
