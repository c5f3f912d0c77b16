package clause

import "math/bits"

// Class is a set of things that a word is or can be.
type Class uint64

// The classes of words. The lexicon names them in lower case.
const (
	Determiner Class = 1 << iota
	Subject          // a pronoun that can open a clause
	Clitic           // a Spanish pronoun that leans on a verb
	Function         // any other word with no content of its own
	Auxiliary
	Preposition
	Conjunction
	Condition
	Wh
	Adverb
	Adjective

	Self    // I
	Group   // we
	You     // you
	Anaphor // it, that: leans on something said before
	Modal
	Duty
	Future
	Past
	Negation // as graphcore.IsNegation defines it
	Light    // adds emphasis only
	Comparative
	Good
	Bad
	Number
	Measure // speaks of data
	Time
	Vague    // a noun that fits any debate
	Chatter  // greets, thanks or exclaims
	Personal // usual in small talk
	Filler
	Neutral // a verb that adds nothing to an option, as in "use Redis"
	Rejects // comes before an option that is not taken: "over", "drop"

	Base       // a verb's dictionary form
	Inflected  // a verb form that can head a clause
	Participle // a verb form that cannot
	SeldomNoun

	Finite   // heads its clause here
	Verb     // is used as a verb here
	Name     // a member's name, or an @mention
	Link     // a URL
	Capital  // capitalised in mid-sentence, or an acronym
	Quantity // a number with a unit of money, share or size
	Digits   // a number in figures
	Unknown  // not in the lexicon

	closed = Determiner | Subject | Clitic | Function | Auxiliary | Preposition | Conjunction | Condition | Wh
)

var classNames = map[string]Class{
	"determiner": Determiner, "subject": Subject, "clitic": Clitic, "function": Function, "auxiliary": Auxiliary,
	"preposition": Preposition, "conjunction": Conjunction, "condition": Condition, "wh": Wh, "adverb": Adverb,
	"adjective": Adjective, "self": Self, "group": Group, "you": You, "anaphor": Anaphor, "modal": Modal, "duty": Duty,
	"future": Future, "past": Past, "negation": Negation, "light": Light, "comparative": Comparative, "good": Good,
	"bad": Bad, "number": Number, "measure": Measure, "time": Time, "vague": Vague, "chatter": Chatter, "personal": Personal,
	"filler": Filler, "neutral": Neutral, "rejects": Rejects,
	"base": Base, "finite": Finite, "name": Name, "link": Link, "capital": Capital, "quantity": Quantity,
	"digits": Digits,
}

// Has reports whether c holds any of the given classes.
func (c Class) Has(some Class) bool { return c&some != 0 }

// Names lists the classes in c, in a fixed order.
func (c Class) Names() []string { return setNames(c, classByBit) }

// Cue is a set of signs of what a speaker is doing with a clause.
type Cue uint64

// The cues. The lexicon names them in lower case.
const (
	Wrap Cue = 1 << iota // "OK then"
	Yes
	No
	Agree
	Concede
	Object
	Contrast
	Worry
	Add
	Example
	Reason
	Conclude
	Alternative
	Opinion
	Propose
	Suppose // "what if we": a proposal, though it ends in a question mark
	Lets
	Report // "the data shows"
	Aside  // "I should add that"
	Source // "last year", "according to"
	Decide
	Commit // "we'll go with"
	Motion // a formal label, such as "RESOLVED:"; the rest of the sentence is its wording
	Ask
	Topic
	Tag     // ", right?"
	Scope   // narrows what came before it, so must stay with it
	Proviso // the same, even across a full stop
	Unsure
	Procedure
	Prefer    // "gets my vote": names the speaker's choice
	Choose    // "we need to pick": asks for a choice without a question mark
	Recap     // "to sum up"
	Poll      // "any objections?"
	Consensus // "the consensus is": a decision, even after "I think"
	Defer     // "put it off"
	Withdraw  // "I take that back"
	Likewise  // "me neither"
	Absent    // "I'm out until tomorrow"
	Seal      // "locking that in": makes a decision of the sentence before it
	Todo      // "Action item:"

	// These are the forms of a Task.
	Promise
	Offer
	Request
	Assign
	Narrate

	Chore // a verb that says what a task is, and so stays in its text
	Idle  // a verb that starts no task, as in "I'll admit"
)

var cueNames = map[string]Cue{
	"wrap": Wrap, "yes": Yes, "no": No, "agree": Agree, "concede": Concede, "object": Object, "contrast": Contrast,
	"worry": Worry, "add": Add, "example": Example, "reason": Reason, "conclude": Conclude, "alternative": Alternative,
	"opinion": Opinion, "propose": Propose, "suppose": Suppose, "lets": Lets, "report": Report, "aside": Aside, "source": Source,
	"decide": Decide, "commit": Commit, "motion": Motion, "ask": Ask, "topic": Topic, "tag": Tag, "scope": Scope,
	"proviso": Proviso, "unsure": Unsure, "procedure": Procedure, "prefer": Prefer, "choose": Choose, "recap": Recap,
	"poll": Poll, "consensus": Consensus, "defer": Defer, "withdraw": Withdraw, "likewise": Likewise, "absent": Absent,
	"seal": Seal, "todo": Todo, "promise": Promise, "offer": Offer, "request": Request, "assign": Assign, "chore": Chore, "idle": Idle,
}

// Has reports whether c holds any of the given cues.
func (c Cue) Has(some Cue) bool { return c&some != 0 }

// Names lists the cues in c, in a fixed order.
func (c Cue) Names() []string { return setNames(c, cueByBit) }

var (
	classByBit = byBit(classNames)
	cueByBit   = byBit(cueNames)
)

func byBit[Set ~uint64](names map[string]Set) (table [64]string) {
	for name, member := range names {
		table[bits.TrailingZeros64(uint64(member))] = name
	}
	return table
}

func setNames[Set ~uint64](set Set, table [64]string) []string {
	names := make([]string, 0, bits.OnesCount64(uint64(set)))
	for ; set != 0; set &= set - 1 {
		if name := table[bits.TrailingZeros64(uint64(set))]; name != "" {
			names = append(names, name)
		}
	}
	return names
}
