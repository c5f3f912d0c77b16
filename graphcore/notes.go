package graphcore

import (
	"cmp"
	"slices"
	"strings"
)

// Notes are what looks put beside the graph.
type Notes struct {
	Topics      []TopicStart     `json:"topics"`      // in order
	Actions     []ViewAction     `json:"actions"`     // in order, rejected ones too
	Suggestions []ViewSuggestion `json:"suggestions"` // best first
}

// ViewAction is a task as people see it.
type ViewAction struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Reworded bool   `json:"reworded,omitempty"` // a machine wrote the text
	// Owner is a name. OwnerMember is that person's member id, if they are in the room.
	Owner       string   `json:"owner,omitempty"`
	OwnerMember string   `json:"ownerMember,omitempty"`
	Due         string   `json:"due,omitempty"`
	Done        bool     `json:"done"`
	Status      Status   `json:"status"`
	Sources     []Source `json:"sources"` // in order, never empty
	Reviews     []string `json:"reviews,omitempty"`
}

// ViewSuggestion is something for a person to check.
type ViewSuggestion struct {
	Kind    SuggestionKind `json:"kind"`
	Text    string         `json:"text"`
	Sources []Source       `json:"sources"` // in order, never empty

	confidence float64
}

// Topic is a run of turns about one thing. From and To count from 1, and both belong to it.
type Topic struct {
	Title string `json:"title"`
	From  int    `json:"from"`
	To    int    `json:"to"`
}

// Topics returns the topics in order. The last one runs to the end of the room.
func (v *View) Topics() []Topic {
	starts := v.refreshNotes().Topics
	topics := make([]Topic, len(starts))
	end := v.Len()
	for i, start := range slices.Backward(starts) {
		at, _ := v.Position(start.Message)
		topics[i], end = Topic{start.Title, at + 1, end}, at
	}
	return topics
}

// Actions returns the tasks in order, rejected ones too.
func (v *View) Actions() []ViewAction { return v.refreshNotes().Actions }

// Suggestions returns what looks were not sure of, best first.
func (v *View) Suggestions() []ViewSuggestion { return v.refreshNotes().Suggestions }

func (v *View) action(id string) *ViewAction {
	actions := v.Actions()
	if at := slices.IndexFunc(actions, func(a ViewAction) bool { return a.ID == id }); at >= 0 {
		return &actions[at]
	}
	return nil
}

// awaitNotes has the notes made again whenever a message that they cite arrives.
func (v *View) awaitNotes(look *Reading) {
	for _, topic := range look.Topics {
		v.message(topic.Message).noted = true
	}
	for _, action := range look.Actions {
		for _, c := range action.Sources {
			v.message(c.Message).noted = true
		}
	}
	for _, suggestion := range look.Suggestions {
		for _, c := range suggestion.Sources {
			v.message(c.Message).noted = true
		}
	}
}

// refreshNotes makes the notes afresh if a look, a review or a cited message has arrived.
func (v *View) refreshNotes() *Notes {
	v.refreshReviews()
	if v.notes == nil {
		slices.SortFunc(v.looks, compareReadings)
		v.notes = &Notes{v.showTopics(), v.showActions(), v.showSuggestions()}
	}
	return v.notes
}

func (v *View) showTopics() []TopicStart {
	starts := []TopicStart{}
	for _, look := range v.looks {
		for _, topic := range look.topics {
			if m := v.messages[topic.Message]; m.arrived && m.look == look && !isBlank(topic.Title) {
				starts = append(starts, TopicStart{v.Capitalize(Shorten(topic.Title, MaxTitleLength)), m.id})
			}
		}
	}
	slices.SortStableFunc(starts, func(a, b TopicStart) int { return compareMessages(v.messages[a.Message], v.messages[b.Message]) })
	// A stretch that goes on with the topic before it starts no new one.
	starts = slices.CompactFunc(starts, func(a, b TopicStart) bool { return a.Message == b.Message })
	return slices.CompactFunc(starts, func(a, b TopicStart) bool { return sameWording(a.Title, b.Title) })
}

// noteSources returns the true quotes among a note's citations, one for each message, in order.
func (v *View) noteSources(citations []Citation) []Source {
	var sources []Source
	for _, c := range citations {
		if source, ok := v.messages[c.Message].quote(c.Quote); ok {
			sources = append(sources, source)
		}
	}
	slices.SortStableFunc(sources, func(a, b Source) int { return a.stamp().compare(b.stamp()) })
	return slices.CompactFunc(sources, func(a, b Source) bool { return a.Message == b.Message })
}

// countsForNote reports whether a look is the one that counts for a note with
// these sources. Of those that it read, the last decides: a task is taken on there.
func (v *View) countsForNote(look *reading, sources []Source) bool {
	for _, s := range slices.Backward(sources) {
		if look.covers(s.Message) {
			return v.messages[s.Message].look == look
		}
	}
	return look.counts > 0
}

func (v *View) showActions() []ViewAction {
	actions := []ViewAction{}
	places := map[string]int{}
	// lookOf has the look that stated an action in each message. Two looks that
	// overlap can find one task, and cite different turns of it first.
	lookOf := map[string]*reading{}
	add := func(look *reading, a ActionItem, sources []Source) {
		places[a.ID] = len(actions)
		for _, s := range sources {
			lookOf[s.Message] = look
		}
		rule := v.ruling(a.ID)
		shown := ViewAction{
			ID: a.ID, Text: cmp.Or(rule.renamed, oneLine(a.Text)), Owner: Shorten(a.Owner, MaxNameLength), Due: Shorten(a.Due, MaxNameLength),
			Done: rule.completed, Status: statusOf(rule.verdict), Sources: sources, Reviews: reviewIDs(rule.reviews),
		}
		shown.Reworded = rule.renamed == "" && !slices.ContainsFunc(sources, func(s Source) bool { return FindQuote(v.textOf(s.Message), a.Text) != "" })
		shown.Text = v.Capitalize(shown.Text)
		if m := v.members[a.OwnerMember]; m != nil {
			shown.Owner, shown.OwnerMember = v.MemberName(m.id), m.id
		}
		actions = append(actions, shown)
	}
	// A reviewed action stays as its reviewer saw it, whatever later looks say.
	passes := []func(look *reading, a ActionItem, rule *ruling, sources []Source) bool{
		func(_ *reading, a ActionItem, rule *ruling, _ []Source) bool {
			return strings.EqualFold(oneLine(a.Text), rule.seenName)
		},
		func(look *reading, _ ActionItem, rule *ruling, _ []Source) bool {
			return len(rule.reviews) > 0 && look.compare(rule.reviews[0].stamp) < 0
		},
		func(look *reading, _ ActionItem, rule *ruling, sources []Source) bool {
			return len(rule.reviews) > 0 || v.countsForNote(look, sources) &&
				!slices.ContainsFunc(sources, func(s Source) bool { return lookOf[s.Message] != nil && lookOf[s.Message] != look })
		},
	}
	for _, wanted := range passes {
		for _, look := range v.looks {
			for _, a := range look.actions {
				rule := v.ruling(a.ID)
				if _, added := places[a.ID]; added || look.counts == 0 && rule == unruled || a.ID == "" || !isNodeName(a.Text) {
					continue
				}
				if sources := v.noteSources(a.Sources); len(sources) > 0 && wanted(look, a, rule, sources) {
					add(look, a, sources)
				}
			}
		}
	}
	slices.SortFunc(actions, func(a, b ViewAction) int { return compareItems(a.Sources[0], b.Sources[0], a.ID, b.ID) })
	return actions
}

func (v *View) showSuggestions() []ViewSuggestion {
	suggestions := []ViewSuggestion{}
	listed := map[[3]string]bool{}
	for _, look := range v.looks {
		if look.counts == 0 {
			continue
		}
		for _, s := range look.suggestions {
			sources := v.noteSources(s.Sources)
			if len(sources) > 0 && isNodeName(s.Text) && slices.Contains(suggestionKinds, s.Kind) && v.countsForNote(look, sources) &&
				addNew(listed, [3]string{string(s.Kind), sources[0].Message, sources[0].Quote}) {
				suggestions = append(suggestions, ViewSuggestion{s.Kind, v.Capitalize(oneLine(s.Text)), sources, s.Confidence})
			}
		}
	}
	slices.SortStableFunc(suggestions, func(a, b ViewSuggestion) int {
		return cmp.Or(cmp.Compare(b.confidence, a.confidence), compareItems(a.Sources[0], b.Sources[0], "", ""), strings.Compare(a.Text, b.Text))
	})
	return suggestions
}
