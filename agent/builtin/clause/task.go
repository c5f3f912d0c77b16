package clause

import (
	"regexp"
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
	errand := verb.Has(Chore) && hasWord(clause.Words[:min(len(clause.Words), 3)], "to")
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
	first := words[0]
	switch {
	case cue.Has(Request), clause.Opening.Has(Request):
		t.Form = Request
		return t, words[length:]
	case clause.Question:
		if c.spanish && c.addressee != nil && slices.ContainsFunc(words[:min(len(words), 2)], func(w Word) bool {
			return w.Class.Has(Finite) && !w.Class.Has(Auxiliary|Past|Group) && strings.HasSuffix(w.Key, "s")
		}) {
			t.Form = Request // "Ana, ¿lo reservas tú?"
		}
	case cue.Has(Assign) && (first.Key != "to" || length == len(words) || words[length].Class.Has(Base|Unknown) || words[length].Key == "do"):
		t.Form = Assign
		return t, words[length:]
	case c.spanish && len(words) < len(clause.Words) && hasSuffix(c.text[first.start:first.end], "rá"):
		t.Form = Assign
	case first.Class.Has(Base) && !c.spanish && c.addressee != nil && !hasClass(words[:min(len(words), 3)], Finite):
		t.Form = Request
	case c.spanish && c.addressee != nil && (hasWord(c.sentence, "porfa", "favor") || c.text[c.addressee.start] == '@' && first.Class.Has(Inflected)):
		t.Form = Request
	case (first.Class.Has(Inflected|Clitic) || first.Class.Has(Unknown) && len(words) > 1 && words[1].Class.Has(Determiner)) && !first.Class.Has(Past|Modal) && len(words) < len(clause.Words):
		t.Form = Narrate
	}
	return t, words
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
		return known.class.Has(Base) || verb == "haré" || verb == "pondré" || verb == "tendré" && !hasWord(words, "que")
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
	onTheSpot := hasWord(work, "sec", "minute", "moment")
	return !cue.Has(Idle) && !onTheSpot && !work[0].Class.Has(Negation) && !doubted && !clause.Trailing
}

const (
	weekday = `(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu|thurs|fri|lunes|martes|mi[eé]rcoles|jueves|viernes|s[aá]bado|domingo`
	month   = `jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|` +
		`enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre`
	period = `day|week|weekend|month|quarter|sprint|year|morning|afternoon|evening|d[ií]a|semana|mes|trimestre|mañana|tarde|noche|` + weekday
	day    = `\d{1,2}(?:st|nd|rd|th)?`
	date   = `(?:(?:early|late|later) )?(?:this|next|est[ae]|(?:el|la) pr[oó]xim[oa]) (?:` + period + `)|(?:el|la) (?:` + period + `) que viene|` +
		`(?:the )?(?:end of|fin(?:al|ales)? del?) (?:the |this |next |la |est[ae] )?(?:` + period + `|` + month + `)|` +
		`(?:el )?(?:(?:` + weekday + `),? )?(?:(?:` + month + `)\.? ` + day + `|(?:the )?` + day + `(?: of| de)? (?:` + month + `))|` +
		`(?:(?:el )?(?:` + weekday + `)|(?:later )?today|tomorrow|tonight|hoy|(?:pasado )?mañana)(?: morning| afternoon| evening| mismo| por la (?:mañana|tarde))?|` +
		`eod|eow|the \d{1,2}(?:st|nd|rd|th)|el d[ií]a \d{1,2}|\d{4}-\d\d-\d\d`
	// These are dates only after "by" or the like.
	looseDate = month + `|noon|\d{1,2}/\d{1,2}(?:/\d{2,4})?|\d{1,2}(?::\d\d)? ?[ap]m|(?:el )?\d{1,2}$`
)

var deadline = regexp.MustCompile(`(?i)(?:^|[ (]+)(?:(by|before|due(?: by| on)?|no later than|para|antes del?|a más tardar) (` + date + `|` + looseDate + `)|` +
	`(?:(on|to|for|from|of|last|since|until|del?|al?|hasta) )?(` + date + `))(?:$|[^\pL\d'’])`)

// cutDeadline finds a task's deadline, and takes it off the text if the text ends with it. A date
// that the work is about, as in "move the launch to Friday", is none. stated is true after "by" or the like.
func cutDeadline(text string) (rest, due string, stated bool) {
	rest = text
	for _, at := range deadline.FindAllStringSubmatchIndex(text, -1) {
		switch {
		case at[4] >= 0:
			due, stated = text[at[4]:at[5]], true
		case !stated && (at[6] < 0 || strings.EqualFold(text[at[6]:at[7]], "on")):
			due = text[at[8]:at[9]]
		default:
			continue
		}
		if rest = text; at[1] == len(text) && at[0] > 0 {
			rest = strings.TrimRight(text[:at[0]], ",-–— ")
		}
	}
	return rest, due, stated
}

// Deadline returns the date by which a text says that something is to be done, as it is written, or "".
func Deadline(text string) string {
	_, due, _ := cutDeadline(text)
	return due
}

func hasWord(words []Word, keys ...string) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return slices.Contains(keys, w.Key) })
}

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return len(word) > len(suffix) && strings.HasSuffix(word, suffix) })
}
