package look

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// proposalReach is how many turns before "ok, let's do that" its proposal may be.
const proposalReach = 8

// findDecisions keeps the first reading's decisions that hold up, adds those
// that only hindsight shows, and suggests the rest.
func (r *review) findDecisions() {
	for _, n := range slices.Clone(r.graph.nodes) {
		if n.Type == graphcore.Decision && r.holdsUp(n) {
			r.stateDecision(n)
		}
	}
	for _, o := range r.gather(encoder.Decision, r.least.decisions.suggest, r.sameItem) {
		wording, passages := r.word(o, encoder.Decision)
		if r.isStated(o, wording) {
			continue
		}
		sources := r.withAssent(sourcesOf(wording, passages))
		if o.chance < r.least.decisions.state || !r.isWordedAsDecision(o, wording, sources) {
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

// holdsUp reports whether a decision of the first reading is to be kept. One that is labelled as such
// always is, and so is any in a chat.
func (r *review) holdsUp(n *node) bool {
	return r.isChat || n.turn() < r.distant || hasCue(r.clausesOf(n), clause.Decide|clause.Consensus) ||
		slices.ContainsFunc(n.sources, func(s source) bool { return r.chance(s.turn, encoder.Decision) >= r.least.decisions.confirm })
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
// Outside a recap every word counts, and their order: "ship before the audit" is not "ship after the audit".
func (r *review) repeats(n, earlier *node) bool {
	words, known := r.content(n), r.content(earlier)
	if len(words) == 0 || earlier.turn() < r.distant || n.turn() <= earlier.turn() || graphcore.IsNegated(n.Name) != graphcore.IsNegated(earlier.Name) {
		return false
	}
	// A return to an earlier choice, after another, is a new decision.
	last := !slices.ContainsFunc(r.decisions, func(d *node) bool {
		return d.turn() > earlier.turn() && d.turn() < n.turn() && shared(r.content(d), words) > 0
	})
	recap := r.messages[n.turn()].Cues.Has(clause.Recap)
	return recap && overlap(words, known) >= 0.8 || last && strings.Contains(r.gist(earlier), r.gist(n)) && (len(words) > 1 || r.isChat)
}

// gist gives a node's words in order, without what a paraphrase may change.
func (r *review) gist(n *node) string {
	gist := " "
	for _, c := range r.clausesOf(n) {
		gist += c.Gist()
	}
	return gist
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

// isWordedAsDecision reports whether the words bear out a decision that the model finds.
// A meeting often settles a matter by letting a proposal pass, so there a likely one needs no assent.
func (r *review) isWordedAsDecision(o outcome, wording passage, sources []source) bool {
	switch {
	case !wording.standsAlone() || onTheSpot.MatchString(wording.quote):
		return false
	case r.isChat:
		return !r.isOnlyProposed(wording, sources) && !r.isStillDebated(wording, sources)
	default:
		return !wording.asks() && (o.chance >= certain || !wording.statesAFact()) && (o.chance >= likely || !r.isOnlyProposed(wording, sources))
	}
}

// statesAFact holds for words with no sign of a proposal, an order or a commitment.
func (p passage) statesAFact() bool {
	const choosing = clause.Decide | clause.Commit | clause.Consensus | clause.Lets | clause.Propose | clause.Suppose |
		clause.Motion | clause.Defer | clause.Prefer | clause.Opinion
	return !hasCue(p.clauses, choosing) && !slices.ContainsFunc(p.clauses, func(c clause.Clause) bool {
		return c.Class.Has(clause.Modal|clause.Duty|clause.Future|clause.Group) || c.Words[0].Class.Has(clause.Base)
	})
}

// isOnlyProposed holds for a question or an opinion that no later turn is seen to
// take up. In a chat it holds for any words that do not themselves close a matter.
func (r *review) isOnlyProposed(wording passage, sources []source) bool {
	if slices.ContainsFunc(sources, func(s source) bool { return s.turn > wording.turn }) {
		return false
	}
	if wording.asks() || hasCue(wording.clauses, clause.Opinion|clause.Propose|clause.Suppose) {
		return true
	}
	m := r.messages[wording.turn]
	closes := (m.Cues | m.Markers).Has(closing)
	urges := m.Cues.Has(clause.Lets) || slices.ContainsFunc(wording.clauses, func(c clause.Clause) bool { return c.Class.Has(clause.Duty) })
	return r.isChat && !closes && (urges || r.chance(wording.turn, encoder.Decision) < certain)
}

// closing has the cues with which a speaker closes a matter.
const closing = clause.Wrap | clause.Commit | clause.Conclude | clause.Decide | clause.Consensus

// isStillDebated holds for a proposal that gets assent and then an objection, and that nobody closes.
func (r *review) isStillDebated(wording passage, sources []source) bool {
	closes := func(s source) bool {
		return (r.messages[s.turn].Cues | r.messages[s.turn].Markers).Has(closing | clause.Lets)
	}
	next := sources[len(sources)-1].turn + 1
	return hasCue(wording.clauses, clause.Opinion|clause.Propose|clause.Suppose) && !slices.ContainsFunc(sources, closes) &&
		next < len(r.turns) && r.chance(next, encoder.Objection) >= r.least.objections.state
}

// withAssent adds the assent that follows a decision which has only one source.
func (r *review) withAssent(sources []source) []source {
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
