package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// This file writes what is left for people to do: actions, open questions and suggestions.

const (
	maxActions     = 60
	maxOpen        = 12
	maxSuggestions = 8
	maxSuggestion  = 200 // characters
)

func (p *page) actions() {
	actions, rest := first(p.outcome.Actions, maxActions)
	if len(actions) > 0 {
		p.heading(2, p.say(actionsHeading))
	}
	for _, a := range actions {
		links := make([]string, 0, len(a.Sources))
		for _, s := range a.Sources[:min(len(a.Sources), 3)] {
			links = append(links, p.turnLink(s))
		}
		p.bullet(0, p.action(a)+" — "+strings.Join(links, ", "))
	}
	p.leftOut(rest)
}

// action says who is to do what, and by when.
func (p *page) action(a graphcore.ViewAction) string {
	line := cmp.Or(escapeMarkdown(a.Owner), p.say(noOwner)) + ": " + p.worded(a.Text, a.Reworded) + p.anchor("item", a.ID)
	if a.Status == graphcore.StatusConfirmed {
		line += " ✓"
	} else if a.Assistant {
		line += " *(" + p.say(byAssistant) + ")*"
	}
	if a.Due != "" {
		line += " (" + p.say(due, escapeMarkdown(a.Due)) + ")"
	}
	if a.Done {
		line += " *(" + p.say(done) + ")*"
	}
	return line
}

func (p *page) openQuestions() {
	open, rest := first(p.outcome.Open, maxOpen)
	p.section(openHeading, len(open), none)
	for _, n := range slices.SortedFunc(slices.Values(open), graphcore.CompareNodes) {
		p.bullet(0, p.item(n))
		p.contextOf(1, n, nil)
		options, more := p.outcome.weightiest(withRole(p.view.Branches(n.ID), graphcore.RoleOption), maxOptions)
		for _, b := range options {
			p.labelledItem(1, optionLabel, b.Node)
			p.grounds(2, b.Node)
		}
		p.more(1, more)
	}
	p.leftOut(rest)
}

// shortlist returns the best suggestions, but for those whose words already
// give a decision or an action. No one kind takes more than half of the places, but for
// decisions: a missed one is the costliest.
func (o Outcome) shortlist() []graphcore.ViewSuggestion {
	stated := map[string][]string{} // the quotes of decisions and actions, by message
	for _, d := range o.Decisions {
		stated[d.Node.Origin().Message] = append(stated[d.Node.Origin().Message], d.Node.Origin().Quote)
	}
	for _, a := range o.Actions {
		stated[a.Sources[0].Message] = append(stated[a.Sources[0].Message], a.Sources[0].Quote)
	}
	counts := map[graphcore.SuggestionKind]int{}
	best, _ := first(where(o.graph.view.Suggestions(), func(s graphcore.ViewSuggestion) bool {
		said := s.Sources[0]
		if slices.ContainsFunc(stated[said.Message], func(quote string) bool {
			return strings.Contains(said.Quote, quote) || strings.Contains(quote, said.Quote)
		}) {
			return false
		}
		counts[s.Kind]++
		return s.Kind == graphcore.SuggestDecision || counts[s.Kind] <= maxSuggestions/2
	}), maxSuggestions)
	return best
}

func (p *page) toCheck() {
	suggestions := p.outcome.shortlist()
	if len(suggestions) > 0 {
		p.heading(2, p.say(checkHeading))
		p.block("*" + p.say(checkNote) + "*")
	}
	for _, s := range suggestions {
		text := unmarked(graphcore.Shorten(s.Text, maxSuggestion))
		p.bullet(0, "*"+p.say(suggestionWords[s.Kind])+"* "+text+p.anchor("suggestion", string(s.Kind)+" "+s.Sources[0].Message)+" — "+p.holders(s.Sources))
	}
}
