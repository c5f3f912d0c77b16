package graphcore

import (
	"slices"
	"strings"
	"unicode"
)

// A stub is what redaction leaves of an entry that held the words. Its text
// starts with the id that the entry had, so whatever names that id still finds it.
const stubStart = `{"stub":"`

// IsStub reports whether an entry stands in for one that was redacted. Only the server makes stubs.
func (e Entry) IsStub() bool {
	return strings.HasPrefix(e.Text, stubStart) && strings.HasPrefix(e.Text[min(len(stubStart)+idLength, len(e.Text)):], `",`)
}

// stubOf gives what is left of an entry the id that the entry had.
func stubOf(entry, left Entry) Entry {
	left.Text = stubStart + entry.ID() + `",` + strings.TrimPrefix(left.Text, "{")
	return left
}

// Redacted returns the ids of the messages among a room's entries that have been redacted.
func Redacted(entries []Entry) []string {
	var ids []string
	for _, e := range entries {
		if e.Section == SectionMessages && e.IsStub() {
			ids = append(ids, e.ID())
		}
	}
	return ids
}

// RestatesRedacted reports whether a new entry is a redacted message, or edits or
// quotes one. The server refuses such an entry, however late it comes.
func RestatesRedacted(e Entry, redacted map[string]bool) bool {
	if len(redacted) == 0 || e.IsStub() {
		return false
	}
	switch e.Section {
	case SectionMessages:
		return redacted[e.ID()]
	case SectionReadings:
		r, _ := parse(e.Text, readingField)
		return slices.ContainsFunc(r.citedMessages(), func(id string) bool { return redacted[id] })
	case SectionReviews:
		r, _ := parse(e.Text, reviewField)
		return redacted[r.Message] && (r.Action == ActionEdit || r.Action == ActionMark)
	}
	return false
}

// redaction is what must go with some messages.
type redaction struct {
	messages map[string]bool
	// items has the ids of the nodes, edges and tasks that were made from them.
	items map[string]bool
	// words has the words that they hold, or ever held, and that no other message does.
	words map[string]bool
	texts []string // their texts and the quotes taken from them, each as its words in a row
	// earliest is the clock of the first of them. Nothing that came before it can rest on them.
	earliest int64
	// firstPlace is where the first of them stands among the entries.
	firstPlace int
}

// Redact takes a room's entries in the order in which they were stored, and returns them
// with the words of some messages gone. Each entry that held them becomes a stub, and the rest are as
// they were. Entries that arrive later can be passed with those of the room as it
// was: any that come back changed held the words.
func Redact(entries []Entry, messages []string) []Entry {
	r := findRedaction(entries, messages)
	kept := slices.Clone(entries)
	for i, e := range entries {
		if left, changed := r.redact(e, i > r.firstPlace); changed {
			kept[i] = stubOf(e, left)
		}
	}
	return kept
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func inRow(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }

func findRedaction(entries []Entry, messages []string) *redaction {
	r := &redaction{messages: map[string]bool{}, items: map[string]bool{}, words: map[string]bool{}, earliest: maxClock, firstPlace: len(entries)}
	for _, id := range messages {
		r.messages[id] = true
	}
	others := r.readTexts(entries)
	// A name that someone also said elsewhere gives nothing away, so its node lives on there.
	isSaidElsewhere := func(name string) bool { return strings.Contains(others, inRow(name)) }
	var edges []Edge
	for _, e := range entries {
		stated := statedBy(e)
		sawThem := r.anyOf(stated.Messages)
		listed := map[string]bool{}
		for _, n := range stated.Nodes {
			// A node is named from its first source. A later one, such as an assent, only backs it.
			namedFromThem := addNew(listed, n.ID) && r.messages[n.Message] && !isSaidElsewhere(n.Name)
			if namedFromThem || n.Message != "" && r.holdsWords(n.Name) || n.Reworded && sawThem && r.hasOwnWord(n.Name) {
				r.items[n.ID] = true
				r.texts = append(r.texts, inRow(n.Name))
			}
		}
		for _, a := range stated.Actions {
			if r.cites(a.Sources) {
				r.items[a.ID] = true
			}
		}
		edges = append(edges, stated.Edges...)
	}
	// An edge's id is made from those of its ends.
	for _, e := range edges {
		if r.items[e.From] || r.items[e.To] {
			r.items[e.ID] = true
		}
	}
	r.texts = slices.DeleteFunc(r.texts, func(text string) bool { return isBlank(text) || strings.Contains(others, text) })
	return r
}

// readTexts notes the words of the messages and of their edits. It returns those of all other messages, in a row.
func (r *redaction) readTexts(entries []Entry) string {
	var others strings.Builder
	for place, e := range entries {
		id, text := "", ""
		switch e.Section {
		case SectionMessages:
			m, _ := parse(e.Text, messageField)
			if id, text = e.ID(), m.Text; r.messages[id] {
				r.earliest, r.firstPlace = min(r.earliest, m.Clock), min(r.firstPlace, place)
			}
		case SectionReviews:
			if review, _ := parse(e.Text, reviewField); review.Action == ActionEdit {
				id, text = review.Message, review.Text
			}
		}
		if !r.messages[id] {
			others.WriteString(inRow(text))
			continue
		}
		r.texts = append(r.texts, inRow(text))
		for _, word := range wordsOf(text) {
			r.words[word] = true
		}
	}
	for word := range strings.FieldsSeq(others.String()) {
		delete(r.words, word)
	}
	return others.String()
}

// statedBy returns the items of a reading, or of a review that makes some.
func statedBy(e Entry) Reading {
	var stated Reading
	switch e.Section {
	case SectionReadings:
		stated, _ = parse(e.Text, readingField)
	case SectionReviews:
		review, _ := parse(e.Text, reviewField)
		stated = review.stated()
	}
	return stated
}

func (r *redaction) anyOf(messages []string) bool {
	return slices.ContainsFunc(messages, func(id string) bool { return r.messages[id] })
}

func (r *redaction) cites(citations []Citation) bool {
	return slices.ContainsFunc(citations, func(c Citation) bool { return r.messages[c.Message] })
}

// holdsWords reports whether a text that a machine or a reviewer wrote repeats the
// messages, or has a word that only they had and that could be a secret. A short
// word of letters alone is taken for an ordinary one.
func (r *redaction) holdsWords(text string) bool {
	const longestOrdinary = 7
	if text == "" {
		return false
	}
	row := inRow(text)
	return slices.ContainsFunc(r.texts, func(said string) bool {
		return !isBlank(said) && strings.Count(said, " ") > 3 && strings.Contains(row, said)
	}) ||
		slices.ContainsFunc(strings.Fields(row), func(word string) bool {
			return r.words[word] && (len(word) > longestOrdinary || len(word) > 3 && strings.ContainsFunc(word, unicode.IsDigit))
		})
}

// hasOwnWord reports whether a text has any word that only the messages had.
func (r *redaction) hasOwnWord(text string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return r.words[word] })
}

// redact returns what is left of an entry. cameLater says whether it was stored after one of the messages.
func (r *redaction) redact(e Entry, cameLater bool) (left Entry, changed bool) {
	switch e.Section {
	case SectionMessages:
		if m, _ := parse(e.Text, messageField); r.messages[e.ID()] && !e.IsStub() {
			m.Text, m.Mentions = "", nil
			return m.Entry(), true
		}
	case SectionReadings:
		before, _ := parse(e.Text, readingField)
		after, _ := parse(e.Text, readingField)
		r.redactReading(&after)
		left = after.Entry()
		// A field that this release does not know may hold the words too, and a stub keeps none of those.
		return left, left != before.Entry() || e.Text != left.Text && !e.IsStub() && r.holdsWords(e.Text)
	case SectionReviews:
		before, _ := parse(e.Text, reviewField)
		after, _ := parse(e.Text, reviewField)
		r.redactReview(&after, e.ID(), cameLater)
		left = after.Entry()
		return left, left != before.Entry()
	}
	return e, false
}

func (r *redaction) redactReading(reading *Reading) {
	clean := func(ending *Ending) {
		if ending.EndedBy != nil && r.messages[ending.EndedBy.Message] {
			*ending = Ending{}
		}
	}
	reading.Nodes = slices.DeleteFunc(reading.Nodes, func(n Node) bool { return r.messages[n.Message] || r.items[n.ID] })
	for i := range reading.Nodes {
		clean(&reading.Nodes[i].Ending)
	}
	reading.Edges = slices.DeleteFunc(reading.Edges, func(e Edge) bool { return r.messages[e.Message] || r.items[e.ID] })
	for i := range reading.Edges {
		clean(&reading.Edges[i].Ending)
	}
	// A machine that read the messages may have put their words anywhere in its own.
	sawThem := r.anyOf(reading.Messages)
	leaks := func(text string) bool { return r.holdsWords(text) || sawThem && r.hasOwnWord(text) }
	reading.Actions = slices.DeleteFunc(reading.Actions, func(a ActionItem) bool {
		return r.items[a.ID] || leaks(a.Text+" "+a.Owner+" "+a.Due)
	})
	reading.Suggestions = slices.DeleteFunc(reading.Suggestions, func(s Suggestion) bool { return r.cites(s.Sources) || leaks(s.Text) })
	reading.Topics = slices.DeleteFunc(reading.Topics, func(t TopicStart) bool { return leaks(t.Title) })
	if reading.Clock >= r.earliest {
		reading.Summary = ""
	}
}

// redactReview leaves a review what effect it can have. An id that was made from
// the words would confirm a guess at them, so one that names nothing takes its place.
func (r *redaction) redactReview(review *Review, id string, cameLater bool) {
	// An earlier review cannot have taken its words from the messages, and copying it into one must not erase it.
	repeats := func(text string) bool { return cameLater && r.holdsWords(text) }
	ofThem := r.messages[review.Message] || r.items[review.Item]
	if r.messages[review.Message] || r.items[review.item()] && review.Item == "" || review.Node != nil && repeats(review.Node.Name) {
		review.Node, review.Task, review.Edge, ofThem = nil, nil, nil, true
	}
	if e := review.Edge; e != nil && r.items[e.ID] {
		review.Edge = nil
	}
	notice, _ := splitNoticeID(review.Notice)
	for field, named := range map[*string]string{&review.Item: review.Item, &review.Into: review.Into, &review.By: review.By, &review.Notice: notice} {
		if r.items[named] {
			*field = EntryID("redacted\n" + id)
		}
	}
	for _, text := range []*string{&review.Name, &review.Was, &review.Text, &review.Reason, &review.Due} {
		isReason := text == &review.Reason
		if ofThem && (!isReason || r.hasOwnWord(*text)) || repeats(*text) && (review.Action != ActionEdit || ofThem) {
			*text = ""
		}
	}
}
