package look

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

// findActions keeps the tasks that were said in so many words and that the model
// bears out, adds those of which the model is sure, and suggests the rest.
func (r *review) findActions() {
	var stated []graphcore.ActionItem
	for _, action := range builtin.FindActions(r.language, r.turns) {
		if slices.ContainsFunc(r.turnsOf(action), func(turn int) bool { return r.chance(turn, encoder.Action) >= actions.confirm }) {
			stated = append(stated, action)
		}
	}
	for _, o := range r.gather(encoder.Action, actions.suggest, r.sameItem) {
		isThis := func(turn int) bool { return slices.Contains(o.turns, turn) || r.sameItem(turn, o.turns[0]) }
		if slices.ContainsFunc(stated, func(a graphcore.ActionItem) bool { return slices.ContainsFunc(r.turnsOf(a), isThis) }) {
			continue
		}
		action, sources := r.describeAction(o)
		if o.chance >= actions.state && action.Text != "" {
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
	action := builtin.ActionAt(r.language, r.turns, o.turns[0])
	var sources []source
	for _, turn := range r.cited(o, encoder.Action) {
		sources = append(sources, r.passage(turn, encoder.Action).source)
	}
	action.Sources = r.citations(sources)
	return action, sources
}
