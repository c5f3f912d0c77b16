package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// FindActions returns the tasks that are given or taken on in so many words, in order:
// "Ben to migrate the mailer by Jan 22", "I'll send it on Friday", "Ana, can you book it?" with her "sure".
func FindActions(language string, turns []graphcore.Turn) (actions []graphcore.ActionItem) {
	s := newStretch(language, turns)
	answered := map[int]bool{} // the turns that took on a request
	for at, m := range s.messages {
		for _, c := range m.Clauses {
			action, found := s.action(at, c), false
			switch task := c.Task; task.Form {
			case clause.Request:
				var taker int
				if taker, found = s.takeRequest(&action, at, task); taker > at {
					answered[taker] = true
				}
			case clause.Assign:
				found = !s.refuses(action.OwnerMember, at) && (action.Owner != "" || action.Due != "" || s.isOrderly(at))
			case clause.Narrate:
				found = m.Cues.Has(clause.Decide|clause.Recap) || task.Due != ""
			case clause.Promise, clause.Offer:
				counted := answered[at] && (task.Vague || indexOfWork(actions, action) >= 0)
				found = !counted && s.isFirm(&action, at, c)
			}
			if found {
				s.spellOut(&action, at)
				actions = addAction(actions, action)
			}
		}
	}
	return actions
}

// isFirm reports whether a promise or an offer is a task. One with a date always is. Without one, an offer must be taken up,
// and a promise must be made in orderly talk, since in a meeting "I'll …" mostly tells what the speaker does next.
func (s stretch) isFirm(action *graphcore.ActionItem, at int, c clause.Clause) bool {
	switch {
	case c.Task.Due != "" && !c.Question:
		return true
	case c.Task.Form == clause.Offer:
		return s.acceptsOffer(action, at)
	}
	return s.isOrderly(at) && (!c.Task.Vague || len(c.Words) > 2) && !clause.HasWord(c.Words, "if", "si")
}

// ActionAt words the task of a turn that is known to hold one, with its owner and its date if they were said.
func ActionAt(language string, turns []graphcore.Turn, at int) graphcore.ActionItem {
	from := max(at-4*window, 0)
	s := newStretch(language, turns[from:min(at+window, len(turns))])
	at -= from
	turn, clauses := s.turns[at], s.messages[at].Clauses
	action := graphcore.ActionItem{Text: turn.Text, Sources: []graphcore.Citation{s.cite(at)}}
	if len(clauses) > 0 {
		c := likeliestTask(clauses)
		if action = s.action(at, c); c.Task.Form == clause.Request {
			s.takeRequest(&action, at, c.Task)
		} else if c.Task.Form == 0 {
			action.Text, action.Due = c.Text, clause.Deadline(c.Text)
			if c.Class.Has(clause.Self) {
				action.Owner, action.OwnerMember = turn.AuthorName, turn.Author
			}
		}
	}
	s.spellOut(&action, at)
	action.Text = graphcore.Shorten(action.Text, graphcore.MaxNodeNameLength-1)
	return action
}

// pointsBack matches a task that says nothing without the turn before it.
var pointsBack = regexp.MustCompile(`(?i)^(?:(?:do|take|handle|take care of) (?:it|that|this|so)|(?:yo )?(?:lo hago|me encargo)(?: yo)?)$`)

// spellOut gives a task such as "do that" the words that it takes up, from another speaker's turn just before it.
func (s stretch) spellOut(action *graphcore.ActionItem, at int) {
	if !pointsBack.MatchString(action.Text) {
		return
	}
	for before := at - 1; before >= max(at-window/2, 0); before-- {
		if clauses := s.messages[before].Clauses; s.turns[before].Author != s.turns[at].Author && len(clauses) > 0 {
			c := likeliestTask(clauses)
			action.Text = graphcore.Shorten(cmp.Or(c.Task.Text, c.Text), graphcore.MaxNodeNameLength-1)
			action.Sources = slices.Insert(action.Sources, 0, graphcore.Citation{Message: s.turns[before].ID, Quote: c.Sentence})
			return
		}
	}
}

func likeliestTask(clauses []clause.Clause) clause.Clause {
	return slices.MaxFunc(clauses, func(a, b clause.Clause) int { return cmp.Compare(taskLikeness(a), taskLikeness(b)) })
}

// taskLikeness ranks the clauses of a turn: a task's form counts most, then the first person, then length.
func taskLikeness(c clause.Clause) int {
	likeness := min(len(c.Content()), 9)
	if c.Task.Form != 0 {
		likeness += 20
	}
	if c.Class.Has(clause.Self) {
		likeness += 5
	}
	return likeness
}

// action makes the action of a clause as far as its own words tell.
func (s stretch) action(at int, c clause.Clause) graphcore.ActionItem {
	turn, task := s.turns[at], c.Task
	action := graphcore.ActionItem{
		Text: graphcore.Shorten(task.Text, graphcore.MaxNodeNameLength-1), Owner: task.Owner, Due: task.Due,
		Sources: []graphcore.Citation{{Message: turn.ID, Quote: c.Sentence}},
	}
	if task.Form.Has(clause.Promise | clause.Offer) {
		action.Owner, action.OwnerMember = turn.AuthorName, turn.Author
	} else if m, ok := s.members[strings.ToLower(task.Owner)]; ok {
		action.Owner, action.OwnerMember = m.name, m.id
	}
	return action
}

// takeRequest looks for the turn that takes a request on, and completes the action from it. A request
// to a named person with a deadline needs no answer. taker is 0 if no turn takes it on.
func (s stretch) takeRequest(action *graphcore.ActionItem, at int, request clause.Task) (taker int, found bool) {
	asker := s.turns[at]
	for i := at + 1; i < min(at+1+window, len(s.turns)); i++ {
		turn, m := s.turns[i], s.messages[i]
		if turn.Author == asker.Author || action.Owner != "" && turn.Author != action.OwnerMember || turn.ReplyTo != "" && turn.ReplyTo != asker.ID {
			continue
		}
		promise := slices.IndexFunc(m.Clauses, func(c clause.Clause) bool { return c.Task.Form.Has(clause.Promise | clause.Offer) })
		volunteers := len(m.Words) <= 3 && clause.HasClass(m.Words, clause.Self) && !graphcore.IsNegated(turn.Text)
		if promise < 0 && !volunteers && (!m.Assents() || action.Owner == "" && i > at+1) {
			if action.Owner != "" {
				break
			}
			continue
		}
		action.Owner, action.OwnerMember = turn.AuthorName, turn.Author
		action.Due = cmp.Or(clause.Deadline(turn.Text), action.Due)
		action.Sources = append(action.Sources, s.cite(i))
		if promise >= 0 && request.Vague && !m.Clauses[promise].Task.Vague {
			action.Text = s.action(i, m.Clauses[promise]).Text
		}
		return i, true
	}
	return 0, action.Owner != "" && request.Due != "" && !s.refuses(action.OwnerMember, at)
}

// acceptsOffer reports whether the next turn takes up an offer such as "shall I book it?", and cites it if so.
func (s stretch) acceptsOffer(action *graphcore.ActionItem, at int) bool {
	if at+1 == len(s.turns) || s.turns[at+1].Author == s.turns[at].Author || !s.isOrderly(at) {
		return false
	}
	m := s.messages[at+1]
	thanks := len(m.Words) > 0 && clause.HasWord(m.Words[:1], "thanks", "thank", "cheers", "gracias")
	if !m.Assents() && !thanks {
		return false
	}
	action.Sources = append(action.Sources, s.cite(at+1))
	return true
}

// refuses reports whether a member's next turn, soon after they were given a task, turns it down.
func (s stretch) refuses(member string, at int) bool {
	for i := at + 1; i < min(at+1+window, len(s.turns)); i++ {
		if m := s.messages[i]; s.turns[i].Author == member {
			negated := len(m.Clauses) > 0 && m.Clauses[0].Class.Has(clause.Negation) && m.Clauses[0].Words[0].Class.Has(clause.Self|clause.Negation)
			return !m.Assents() && (m.Cues.Has(clause.No|clause.Object) || negated || m.Markers.Has(clause.Absent))
		}
	}
	return false
}

// addAction adds an action, or adds its sources to a recent one that it repeats.
func addAction(actions []graphcore.ActionItem, action graphcore.ActionItem) []graphcore.ActionItem {
	if at := indexOfWork(actions, action); at >= 0 {
		actions[at].Sources = append(actions[at].Sources, action.Sources...)
		actions[at].Due = cmp.Or(action.Due, actions[at].Due)
		return actions
	}
	return append(actions, action)
}

// indexOfWork finds the recent action of the same owner that has most of the longer words of this one, or returns -1.
func indexOfWork(actions []graphcore.ActionItem, action graphcore.ActionItem) int {
	words := func(text string) []string {
		all := strings.Fields(graphcore.NormalizeName(text))
		slices.Sort(all)
		return slices.DeleteFunc(all, func(word string) bool { return len(word) < 4 })
	}
	said := words(action.Text)
	for at := len(actions) - 1; at >= max(len(actions)-2*window, 0); at-- {
		known := words(actions[at].Text)
		if actions[at].Owner == action.Owner && 3*shared(said, known) > 2*max(min(len(said), len(known)), 1) {
			return at
		}
	}
	return -1
}
