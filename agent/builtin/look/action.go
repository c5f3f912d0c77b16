package look

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// onTheSpot matches what is done during the discussion, and so is no outcome of it.
var onTheSpot = regexp.MustCompile(`(?i)\b(?:(?:in a|one) (?:sec|second|moment|minute)|wait (?:\w+ ){1,4}minutes?|en un (?:segundo|momento|minuto))\b`)

// findActions keeps the tasks that were said in so many words and that the model
// bears out, adds those of which the model is sure, and suggests the rest.
func (r *review) findActions() {
	var stated []graphcore.ActionItem
	for _, action := range builtin.FindActions(r.language, r.turns[r.distant:]) {
		borneOut := slices.ContainsFunc(r.turnsOf(action), func(turn int) bool { return r.chance(turn, encoder.Action) >= r.least.actions.confirm })
		datedInChat := r.isChat && action.Due != ""
		if !borneOut && !datedInChat || onTheSpot.MatchString(action.Sources[0].Quote) {
			continue
		}
		if r.isChat || r.isAddressedTo(action.OwnerMember, r.turnsOf(action)[0]) {
			stated = append(stated, action)
		}
	}
	for _, o := range r.gather(encoder.Action, r.least.actions.suggest, r.sameItem) {
		isThis := func(turn int) bool { return slices.Contains(o.turns, turn) || r.sameItem(turn, o.turns[0]) }
		if slices.ContainsFunc(stated, func(a graphcore.ActionItem) bool { return slices.ContainsFunc(r.turnsOf(a), isThis) }) {
			continue
		}
		wording, passages := r.word(o, encoder.Action)
		sources := sourcesOf(wording, passages)
		action := r.describeAction(wording, passages)
		if !r.isAddressedTo(action.OwnerMember, wording.turn) {
			// The words may be about something else, so only the owner's own are offered.
			wording = r.passage(o.turns[0], encoder.Action)
			r.suggest(graphcore.SuggestAction, wording.name, o.chance, wording.source)
			continue
		}
		action.Sources = r.citations(sources)
		unanswered := wording.asks() && sources[len(sources)-1].turn == wording.turn
		if o.chance >= r.least.actions.state && action.Owner != "" && wording.standsAlone() && !unanswered && !onTheSpot.MatchString(wording.quote) {
			stated = append(stated, action)
		} else {
			r.suggest(graphcore.SuggestAction, action.Text, o.chance, sources...)
		}
	}
	r.look.Actions = slices.DeleteFunc(stated, func(a graphcore.ActionItem) bool { return !slices.ContainsFunc(r.turnsOf(a), r.inRange) })
	slices.SortStableFunc(r.look.Actions, func(a, b graphcore.ActionItem) int { return r.turnsOf(a)[0] - r.turnsOf(b)[0] })
}

// isAddressedTo reports whether a turn may word a member's task: they said it,
// it names them, or they speak next. It holds too if the owner is no member.
func (r *review) isAddressedTo(member string, turn int) bool {
	named := slices.ContainsFunc(encoder.NamesOf(r.turns).In(r.turns[turn].Text), func(m encoder.Mention) bool { return m.Author == member })
	return member == "" || named || r.author(turn) == member || turn+1 < len(r.turns) && r.author(turn+1) == member
}

func (r *review) turnsOf(action graphcore.ActionItem) []int {
	turns := make([]int, len(action.Sources))
	for i, cited := range action.Sources {
		turns[i] = r.positions[cited.Message]
	}
	return turns
}

// describeAction words an action that the model found.
func (r *review) describeAction(wording passage, passages []passage) graphcore.ActionItem {
	// ActionAt is given only the sentence that the model picked, and not all of a long turn.
	turns := slices.Clone(r.turns)
	turns[wording.turn].Text = wording.quote
	action := builtin.ActionAt(r.language, turns, wording.turn)
	isTask := func(c clause.Clause) bool { return c.Task.Form != 0 && !c.Task.Vague }
	if !slices.ContainsFunc(wording.clauses, isTask) {
		action.Text = wording.name
	}
	for _, p := range passages {
		if action.Owner == "" && r.chance(p.turn, encoder.OwnTask) >= 0.5 {
			action.Owner, action.OwnerMember = r.turns[p.turn].AuthorName, r.author(p.turn)
		}
		for _, c := range p.clauses {
			// A date in a report of what has been done is not the task's.
			if !c.Class.Has(clause.Past) || c.Task.Form != 0 {
				action.Due = cmp.Or(action.Due, clause.Deadline(c.Text))
			}
		}
	}
	return action
}
