package look

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// findActions keeps the tasks that were said in so many words and that the model
// bears out, adds those of which the model is sure, and suggests the rest.
func (r *review) findActions() {
	var stated []graphcore.ActionItem
	for _, action := range builtin.FindActions(r.language, r.turns[r.distant:]) {
		if r.isChat || slices.ContainsFunc(r.turnsOf(action), func(turn int) bool { return r.chance(turn, encoder.Action) >= r.least.actions.confirm }) {
			stated = append(stated, action)
		}
	}
	for _, o := range r.gather(encoder.Action, r.least.actions.suggest, r.sameItem) {
		isThis := func(turn int) bool { return slices.Contains(o.turns, turn) || r.sameItem(turn, o.turns[0]) }
		if slices.ContainsFunc(stated, func(a graphcore.ActionItem) bool { return slices.ContainsFunc(r.turnsOf(a), isThis) }) {
			continue
		}
		action, sources := r.describeAction(o)
		if o.chance >= r.least.actions.state && action.Text != "" && action.Owner != "" {
			stated = append(stated, action)
		} else {
			r.suggest(graphcore.SuggestAction, action.Text, o.chance, sources...)
		}
	}
	r.look.Actions = slices.DeleteFunc(stated, func(a graphcore.ActionItem) bool { return !slices.ContainsFunc(r.turnsOf(a), r.inRange) })
	slices.SortStableFunc(r.look.Actions, func(a, b graphcore.ActionItem) int { return r.turnsOf(a)[0] - r.turnsOf(b)[0] })
}

func (r *review) turnsOf(action graphcore.ActionItem) []int {
	turns := make([]int, len(action.Sources))
	for i, cited := range action.Sources {
		turns[i] = r.positions[cited.Message]
	}
	return turns
}

// describeAction words an action that the model found.
func (r *review) describeAction(o outcome) (graphcore.ActionItem, []source) {
	wording, passages := r.word(o, encoder.Action)
	// ActionAt is given only the sentence that the model picked, and not all of a long turn.
	turns := slices.Clone(r.turns)
	turns[wording.turn].Text = wording.quote
	action := builtin.ActionAt(r.language, turns, wording.turn)
	if len(strings.Fields(action.Text)) < 2 {
		action.Text = wording.name
	}
	for _, p := range passages {
		if action.Owner == "" && r.chance(p.turn, encoder.OwnTask) >= 0.5 {
			action.Owner, action.OwnerMember = r.turns[p.turn].AuthorName, r.author(p.turn)
		}
		action.Due = cmp.Or(action.Due, clause.Deadline(p.quote))
	}
	sources := sourcesOf(wording, passages)
	action.Sources = r.citations(sources)
	return action, sources
}
