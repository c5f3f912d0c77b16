package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// A task shows only in hindsight, since a request may yet be refused. So FindActions and its
// like take a whole stretch of talk. They serve the second look, and a Reader does not use them.

// stretch is some turns, cut into clauses with all their speakers' names known.
type stretch struct {
	turns    []graphcore.Turn
	messages []clause.Message
	members  members
}

func newStretch(language string, turns []graphcore.Turn) stretch {
	s := stretch{turns: turns, members: members{}}
	for i, turn := range turns {
		s.members.heard(turn, i)
	}
	splitter, last := clause.NewSplitter(language), heading{}
	for _, turn := range turns {
		s.messages = append(s.messages, last.split(splitter, turn, s.members))
	}
	return s
}

func (s stretch) isOrderly(at int) bool { return IsOrderly(s.turns[max(at-orderlyWindow, 0) : at+1]) }

// cite quotes a whole turn.
func (s stretch) cite(at int) graphcore.Citation {
	return graphcore.Citation{Message: s.turns[at].ID, Quote: s.turns[at].Text}
}

// FindWithdrawals returns the turns in which someone takes back what they said before, such
// as "fair enough, I withdraw that" and "me has convencido". Each ends its author's last objection.
func FindWithdrawals(language string, turns []graphcore.Turn) (withdrawals []graphcore.Citation) {
	s := newStretch(language, turns)
	for at, m := range s.messages {
		concedes := m.Cues.Has(clause.Concede) && !m.Cues.Has(clause.Contrast) && (m.Assents() || m.Cues.Has(clause.Wrap))
		if (m.Markers.Has(clause.Withdraw) || concedes) && !slices.ContainsFunc(m.Clauses, holdsOn) {
			withdrawals = append(withdrawals, s.cite(at))
		}
	}
	return withdrawals
}

// holdsOn reports whether a clause keeps an objection alive: "…, but it is still slow", "if so, I withdraw", "no me has convencido".
func holdsOn(c clause.Clause) bool {
	if !c.Markers.Has(clause.Withdraw) {
		return c.Opening.Has(clause.Object) || c.Opening.Has(clause.Contrast) && c.Joined
	}
	denied := c.Words[0].Key == "no" && len(c.Words) > 1 && c.Words[1].Class.Has(clause.Clitic)
	return denied || c.Question || c.Words[0].Class.Has(clause.Condition) || c.Opening.Has(clause.Object)
}
