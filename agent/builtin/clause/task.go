package clause

import (
	"slices"
	"strings"
)

// Task is a clause that is worded as work for one person. Whether it is a task
// that someone has taken on can depend on the messages around it.
type Task struct {
	// Form is Promise ("I'll send it"), Offer ("I can send it"), Request ("can you send it?"),
	// Assign ("Ben to send it") or Narrate ("Ben sends it"). It is 0 for any other clause.
	Form  Cue
	Owner string // the name in the words, as it is written; empty for "I" and for a request to anyone
	Known bool   // the owner is a member or an @mention
	Text  string // the work, without its owner or a deadline at its end
	Due   string // the deadline as it is written, such as "Jan 22"
	Vague bool   // the words only point at the work, as "I'll do it" does
}

// task reads a clause as a task. Under a label such as "Action:", any clause is one.
func (c *cutter) task(clause Clause) Task {
	t, work := c.taskForm(clause)
	for len(work) > 1 && work[0].Class.Has(Adverb) {
		work = work[1:]
	}
	labelled := clause.Opening.Has(Todo)
	switch {
	case labelled && t.Form == 0:
		t.Form, work = Assign, clause.Words
	case t.Form == 0, len(work) == 0:
		return Task{}
	case !labelled && !c.isWork(clause, work):
		return Task{}
	}
	var byDeadline bool
	t.Text, t.Due, byDeadline = cutDeadline(c.wording(work))
	t.Vague = !slices.ContainsFunc(work, func(w Word) bool {
		return w.Stem != "" && !w.Class.Has(Verb|Base|Vague|Time|Number|Chatter) && !strings.Contains(t.Due, c.text[w.start:w.end])
	})
	// "Redis to replace Memcached" and "Stripe will raise its prices" have a task's form, but no person and no deadline.
	_, verb := c.tasks.match(work, 0)
	errand := verb.Has(Chore) && HasWord(clause.Words[:min(len(clause.Words), 3)], "to")
	if t.Owner != "" && !t.Known && !errand && !labelled && !byDeadline && t.Form != Request {
		return Task{}
	}
	if t.Form == Narrate && byDeadline || labelled && t.Form != Promise {
		t.Form = Assign
	}
	return t
}

// taskForm finds the form and the owner of a task, and the words that say what the work is.
func (c *cutter) taskForm(clause Clause) (t Task, work []Word) {
	words := clause.Words
	own := func(w Word) {
		t.Owner, t.Known = strings.TrimPrefix(c.text[w.start:w.end], "@"), w.Class.Has(Name)
	}
	if c.addressee != nil {
		own(*c.addressee)
	}
	length, cue := c.taskStart(words)
	switch {
	case cue.Has(Request):
		t.Form = Request
		return t, words[length:]
	case cue.Has(Offer), cue.Has(Promise) && !clause.Question:
		return Task{Form: cue & (Promise | Offer)}, words[length:]
	case clause.Opening.Has(Todo) && len(words) > 1 && (words[0].Key == "me" || words[0].Key == "yo") && words[0].pause != noPause:
		return Task{Form: Promise}, words[1:]
	case c.spanish && !clause.Question && c.speaksOfOwnWork(words):
		return Task{Form: Promise}, words
	case len(words) > 2 && c.mayBeName(words[0]):
		own(words[0])
		words = words[1:]
		if words[0].Class.Has(Capital|Name) && len(words) > 2 {
			words = words[1:] // a surname
		}
		length, cue = c.taskStart(words)
		t.Known = t.Known || cue.Has(Todo)
	case t.Owner == "":
		return c.laterPromise(clause)
	case c.text[c.addressee.start] != '@':
		cue &^= Assign // "ben: to be safe, wait" is addressed to Ben, and gives him nothing to do.
	}
	length, t.Form = c.formAfterOwner(clause, words, length, cue)
	return t, words[length:]
}

// formAfterOwner finds the form of a task whose owner has been named, from the words that follow the name and the task
// phrase that they start with. It also returns how many of those words come before the work.
func (c *cutter) formAfterOwner(clause Clause, words []Word, length int, cue Cue) (int, Cue) {
	first, named := words[0], len(words) < len(clause.Words)
	switch {
	case cue.Has(Request), clause.Opening.Has(Request):
		return length, Request
	case c.addressee != nil && c.isBidding(clause, words) && !cue.Has(Assign):
		return 0, Request
	case clause.Question:
		return 0, 0
	case cue.Has(Assign) && (first.Key != "to" || length == len(words) || words[length].Class.Has(Base|Unknown) || words[length].Key == "do"):
		return length, Assign
	case !named:
		return 0, 0
	case c.spanish && hasSuffix(c.text[first.start:first.end], "rá"):
		return 0, Assign
	}
	unlistedVerb := first.Class.Has(Unknown) && len(words) > 1 && words[1].Class.Has(Determiner)
	if (first.Class.Has(Inflected|Clitic) || unlistedVerb) && !first.Class.Has(Past|Modal) {
		return 0, Narrate
	}
	return 0, 0
}

// isBidding reports whether the words after an addressee's name tell them to do something: "Ana, book it", "Ana, ¿lo reservas tú?".
func (c *cutter) isBidding(clause Clause, words []Word) bool {
	switch {
	case !c.spanish:
		return !clause.Question && words[0].Class.Has(Base) && !HasClass(words[:min(len(words), 3)], Finite)
	case clause.Question:
		return slices.ContainsFunc(words[:min(len(words), 2)], func(w Word) bool {
			return w.Class.Has(Finite) && !w.Class.Has(Auxiliary|Past|Group) && strings.HasSuffix(w.Key, "s")
		})
	}
	mentioned := c.text[c.addressee.start] == '@'
	return HasWord(clause.Words, "porfa", "favor") || HasWord(c.sentence[len(c.sentence)-1:], "porfa", "favor") || mentioned && words[0].Class.Has(Inflected)
}

// taskStart matches the phrase that starts a task. Its length is 0 if it is part of the work.
func (c *cutter) taskStart(words []Word) (length int, cue Cue) {
	if length, cue = c.tasks.match(words, 0); cue.Has(Chore) {
		return 0, cue
	}
	return length, cue
}

// laterPromise finds the promise in "once it lands I'll rerun the test" and "del escaparate me ocupo yo".
func (c *cutter) laterPromise(clause Clause) (Task, []Word) {
	words := clause.Words
	if !words[0].Class.Has(Condition|Preposition|Time|Anaphor) || words[0].Key == "if" || clause.Question {
		return Task{}, nil
	}
	for at := 1; at < min(len(words), lookahead); at++ {
		if length, cue := c.taskStart(words[at:]); cue.Has(Promise) {
			if length == 0 || words[0].Class.Has(Time) {
				return Task{Form: Promise}, words
			}
			return Task{Form: Promise}, words[at+length:]
		}
	}
	return Task{}, nil
}

func (c *cutter) mayBeName(w Word) bool {
	return w.Class.Has(Name) || w.Class.Has(Unknown) && startsUpper(c.text[w.start:w.end])
}

// speaksOfOwnWork holds for Spanish "yo preparo el informe" and "te lo enviaré mañana", which have no word like "I'll".
func (c *cutter) speaksOfOwnWork(words []Word) bool {
	at := slices.IndexFunc(words, func(w Word) bool {
		return w.Key != "yo" && w.Key != "mismo" && !w.Class.Has(Clitic|Adverb|Time|Determiner|Preposition)
	})
	if at < 0 {
		return false
	}
	verb := strings.ToLower(c.text[words[at].start:words[at].end])
	if infinitive, future := strings.CutSuffix(verb, "é"); future {
		_, known := c.lookUp(infinitive)
		return known.class.Has(Base) || verb == "haré" || verb == "pondré" || verb == "tendré" && !HasWord(words, "que")
	}
	if at > 0 && at+1 < len(words) && words[at+1].Key == "yo" && strings.HasSuffix(verb, "o") && !words[at].Class.Has(Auxiliary) {
		_, cue := c.tasks.match(words, at)
		return !cue.Has(Idle) // "La armo yo."
	}
	if _, cue := c.tasks.match(words, at); !cue.Has(Chore) || at > 0 && (words[at-1].Key == "el" || words[at-1].Key == "un") {
		return false
	}
	_, due, _ := cutDeadline(c.text[words[0].start:words[len(words)-1].end])
	return at > 0 || due != "" || slices.ContainsFunc(words[1:min(len(words), 2)], func(w Word) bool { return w.Key == "yo" || w.Class.Has(Determiner) })
}

// isWork rules out what only has a task's form: "I'll admit that", "can you explain?", "I will not sign".
func (c *cutter) isWork(clause Clause, work []Word) bool {
	_, cue := c.tasks.match(work, 0)
	doubted := clause.Opening.Has(Suppose|Example|Tag) || clause.Markers.Has(Absent|Withdraw|Prefer)
	onTheSpot := HasWord(work, "sec", "minute", "moment")
	return !cue.Has(Idle) && !onTheSpot && !work[0].Class.Has(Negation) && !doubted && !clause.Trailing
}
