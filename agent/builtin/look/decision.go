package look

import (
	"cmp"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// linkReach is how many turns before a decision its question and its option may be.
const linkReach = 40

// findDecisions keeps the first reading's decisions that hold up, adds those
// that only hindsight shows, and suggests the rest.
func (r *review) findDecisions() {
	for _, n := range slices.Clone(r.graph.nodes) {
		if n.Type == graphcore.Decision && r.holdsUp(n) {
			r.stateDecision(n)
		}
	}
	for _, o := range r.gather(encoder.Decision, decisions.suggest, r.sameItem) {
		turns := r.cited(o, encoder.Decision)
		wording := r.decisionWording(turns)
		if r.isStated(o, wording) {
			continue
		}
		sources := r.decisionSources(wording, turns)
		if o.chance < decisions.state || len(wording.content) == 0 || r.isOnlyATask(o) {
			r.suggest(graphcore.SuggestDecision, wording.name, o.chance, sources...)
			continue
		}
		options := r.within(wording)
		n := r.graph.add(graphcore.NodeRef{Type: graphcore.Decision, Name: wording.name}, sources[0])
		for _, s := range sources[1:] {
			n.cite(s)
		}
		if r.stateDecision(n) && !hasCue(wording.clauses, clause.Defer) {
			r.linkDecision(n, options)
		}
	}
}

// holdsUp reports whether a decision of the first reading is to be kept. One that is labelled as such always is.
func (r *review) holdsUp(n *node) bool {
	return hasCue(r.clausesOf(n), clause.Decide|clause.Consensus) ||
		slices.ContainsFunc(n.sources, func(s source) bool { return r.chance(s.turn, encoder.Decision) >= decisions.confirm })
}

// stateDecision keeps a decision and returns true. If it only repeats one that
// is kept already, as a recap does, it becomes more sources of that one.
func (r *review) stateDecision(n *node) bool {
	for _, known := range r.decisions {
		if known == n {
			return false
		}
		if r.repeats(n, known) {
			for _, s := range n.sources {
				known.cite(s)
			}
			return false
		}
	}
	n.keep, r.decisions = true, append(r.decisions, n)
	return true
}

// repeats reports whether a decision says nothing that an earlier one did not.
// Outside a recap every word counts, since "ship on Monday" is not "ship on Friday".
func (r *review) repeats(n, earlier *node) bool {
	words, known := r.content(n), r.content(earlier)
	if len(words) == 0 || n.turn() <= earlier.turn() || graphcore.IsNegated(n.Name) != graphcore.IsNegated(earlier.Name) {
		return false
	}
	// A return to an earlier choice, after another, is a new decision.
	last := !slices.ContainsFunc(r.decisions, func(d *node) bool {
		return d.turn() > earlier.turn() && d.turn() < n.turn() && shared(r.content(d), words) > 0
	})
	recap := r.messages[n.turn()].Cues.Has(clause.Recap)
	return recap && overlap(words, known) >= 0.6 || last && shared(words, known) == len(words)
}

// isStated reports whether an outcome is a decision that is stated already.
func (r *review) isStated(o outcome, wording passage) bool {
	return slices.ContainsFunc(r.decisions, func(d *node) bool {
		near := slices.ContainsFunc(d.sources, func(s source) bool { return s.turn == o.turns[0] || r.sameItem(s.turn, o.turns[0]) })
		alike := shared(wording.content, r.content(d)) >= 2 && overlap(wording.content, r.content(d)) >= 0.75 &&
			graphcore.IsNegated(wording.name) == graphcore.IsNegated(d.Name)
		return near || alike || d.cites(wording.turn)
	})
}

// isOnlyATask holds where the model takes an outcome for an action much more than for a decision.
func (r *review) isOnlyATask(o outcome) bool {
	return r.chance(o.turns[0], encoder.Action) > o.chance+taskMargin
}

// decisionWording picks the words that say what was decided. If the turns only
// declare it ("ok, let's do that"), those are the words of the proposal before them.
func (r *review) decisionWording(turns []int) passage {
	var passages []passage
	for _, turn := range turns {
		passages = append(passages, r.passage(turn, encoder.Decision))
	}
	merit := func(p passage) float64 { return r.chance(p.turn, encoder.Decision) * p.fullness() * p.fullness() }
	best := slices.MaxFunc(passages, func(a, b passage) int { return cmp.Compare(merit(a), merit(b)) })
	if len(best.content) > 1 || len(best.content) == 1 && !best.clauses[0].Class.Has(clause.Anaphor) {
		return best
	}
	declared, highest := best.turn, 0.0
	for turn := declared - 1; turn >= max(0, declared-proposalReach); turn-- {
		p := r.passage(turn, encoder.Decision)
		if m := merit(p) * r.pair(turn, declared).SameItem; m > highest && len(p.content) > 1 && r.sameItem(turn, declared) {
			best, highest = p, m
		}
	}
	return best
}

// decisionSources cites the wording first, then the other turns, then the assent that follows them.
func (r *review) decisionSources(wording passage, turns []int) []source {
	sources := []source{wording.source}
	for _, turn := range turns {
		if turn != wording.turn {
			sources = append(sources, r.passage(turn, encoder.Decision).source)
		}
	}
	slices.SortFunc(sources, func(a, b source) int { return a.turn - b.turn })
	last := sources[len(sources)-1].turn
	for turn := last + 1; turn < min(last+3, len(r.turns)) && len(sources) == 1; turn++ {
		if r.author(turn) != r.author(last) && r.messages[turn].Assents() {
			if assent := r.passage(turn, encoder.Decision).source; assent.quote != "" {
				sources = append(sources, assent)
			}
		}
	}
	return sources
}

// linkDecision links a new decision to the option that it takes and the question
// that it settles. own is the first reading's nodes for the decision's own words.
func (r *review) linkDecision(decision *node, own []*node) {
	words, at := r.content(decision), decision.sources[len(decision.sources)-1]
	var option, question *node
	var optionFit, questionFit float64
	for turn := at.turn; turn >= max(0, decision.turn()-linkReach); turn-- {
		for _, n := range r.graph.said[turn] {
			fit, isOwn := overlap(words, r.content(n)), slices.Contains(own, n)
			switch {
			case isOwn && n.Type == graphcore.Claim:
				r.graph.link(graphcore.Supports, n, decision, at).keep = true
				if len(ofType(n.out, graphcore.Answers)) > 0 {
					option, optionFit = n, 1
				}
			case n.Type == graphcore.Claim && len(ofType(n.out, graphcore.Answers)) > 0:
				if fit >= 0.5 && fit > optionFit && graphcore.IsNegated(n.Name) == graphcore.IsNegated(decision.Name) {
					option, optionFit = n, fit
				}
			case n.Type == graphcore.Question && !isOwn && len(ofType(n.in, graphcore.Resolves)) == 0:
				if fit += 0.15 * float64(min(3, len(ofType(n.in, graphcore.Answers)))); fit >= 0.4 && fit > questionFit && turn >= decision.turn()-encoder.Reach {
					question, questionFit = n, fit
				}
			}
		}
	}
	if option != nil {
		r.graph.link(graphcore.Supports, option, decision, at).keepWithEnds()
		question = ofType(option.out, graphcore.Answers)[0].to
	}
	if question != nil {
		r.graph.link(graphcore.Resolves, decision, question, at).keepWithEnds()
	}
}
