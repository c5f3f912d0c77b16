package graphcore

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// commands has the words that mark a message from its start. Those with "#" are meeting bots'.
var commands = map[string]MarkKind{
	"/ask": MarkQuestion, "/option": MarkOption, "/reason": MarkReason, "/object": MarkObjection, "/decide": MarkDecision, "/action": MarkAction,
	"#agreed": MarkDecision, "#agree": MarkDecision, "#action": MarkAction,
}

// dueWords come before the date at the end of an action.
var dueWords = wordSet("by before due until para antes")

// ReadCommand reads a message such as "/action @ben 2027-03-05 Book the room". It
// returns the review that marks it, still without the message's id. That review's
// Text is the message less its command.
func (v *View) ReadCommand(message string) (Review, bool) {
	message = strings.TrimSpace(message)
	end := strings.IndexFunc(message, unicode.IsSpace)
	kind, known := commands[strings.ToLower(message[:max(end, 0)])]
	if !known {
		return Review{}, false
	}
	r := Review{Action: ActionMark, Type: string(kind), Text: strings.TrimSpace(message[end:])}
	if kind != MarkAction {
		return r, true
	}
	// Meeting bots put the owner's name first, with no sign before it.
	owner, task := v.leadingMember(strings.TrimPrefix(r.Text, "@"))
	words := strings.Fields(task)
	if owner == "" {
		words = strings.Fields(r.Text)
	} else if len(words) > 1 && words[0] == "to" {
		words = words[1:]
	}
	r.Member = owner
	r.Due, words = cutDue(words)
	r.Name = strings.Join(words, " ")
	return r, true
}

// cutDue takes a date such as 2027-03-05 from anywhere in a task, or else a closing phrase such as "by Friday".
func cutDue(words []string) (due string, rest []string) {
	const longestPhrase = 5
	for i, word := range words {
		if date := strings.TrimRight(word, ".,:"); isDate(date) {
			start := i
			if i > 0 && dueWords[strings.ToLower(words[i-1])] {
				start--
			}
			return date, slices.Delete(words, start, i+1)
		}
	}
	if len(words) > 1 && isDay(words[0]) {
		return strings.TrimRight(words[0], ",:"), words[1:]
	}
	for i := max(len(words)-longestPhrase, 1); i < len(words)-1; i++ {
		if dueWords[strings.ToLower(words[i])] && slices.ContainsFunc(words[i+1:], isDay) {
			return strings.TrimRight(strings.Join(words[i:], " "), "."), words[:i]
		}
	}
	return "", words
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

var days = wordSet("today tomorrow tonight week month monday tuesday wednesday thursday friday saturday sunday " +
	"hoy manana semana mes lunes martes miercoles jueves viernes sabado domingo")

// isDay reports whether a word names a day, or is a day's number.
func isDay(word string) bool {
	word = strings.TrimRight(FoldLetters(word), ".,:")
	return days[word] || word != "" && unicode.IsDigit(rune(word[0])) && len(word) <= len("12/31")
}

// leadingMember finds the member whose name starts text, the longest if several do, and returns what follows it.
func (v *View) leadingMember(text string) (id, rest string) {
	longest := 0
	for _, m := range v.refreshRoster().members {
		if len(m.Name) < longest || len(m.Name) > len(text) || !strings.EqualFold(text[:len(m.Name)], m.Name) {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(text[len(m.Name):]); !unicode.IsLetter(next) && !unicode.IsDigit(next) && m.JoinedTo == "" {
			id, longest = m.ID, len(m.Name)
		}
	}
	return id, strings.TrimLeft(text[longest:], ":, ")
}

// mentionsIn returns the members that a text names after an "@".
func (v *View) mentionsIn(text string) []string {
	const most = 50
	var mentioned []string
	parts := strings.SplitN(text, "@", most+1)
	for i := 1; i < len(parts); i++ {
		before, _ := utf8.DecodeLastRuneInString(parts[i-1])
		if id, _ := v.leadingMember(parts[i]); id != "" && !unicode.IsLetter(before) && !unicode.IsDigit(before) && !slices.Contains(mentioned, id) {
			mentioned = append(mentioned, id)
		}
	}
	return mentioned
}

// MarkCommands returns a mark, by its speaker, for each of a transcript's messages that starts with a command.
func MarkCommands(transcript []Entry) []Entry {
	mayBeCommand := func(e Entry) bool {
		return strings.Contains(e.Text, `"text":"#`) || strings.Contains(e.Text, `"text":"/`)
	}
	if !slices.ContainsFunc(transcript, mayBeCommand) {
		return nil
	}
	v := NewView()
	v.Add(transcript...)
	var marks []Entry
	added := 0
	for _, m := range v.Messages() {
		if draft, isCommand := v.ReadCommand(m.Text); isCommand {
			draft.Message = m.ID
			if mark, err := v.NewReview(m.Author, m.SentAt, draft); err == nil {
				marks = append(marks, mark.Entry())
			}
			// Adding a review costs a pass over all of them, so a long run of commands is added in growing batches.
			if len(marks)-added > added/20 {
				v.Add(marks[added:]...)
				added = len(marks)
			}
		}
	}
	return marks
}
