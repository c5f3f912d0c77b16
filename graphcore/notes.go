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
	ID        string `json:"id"`
	Text      string `json:"text"`
	Reworded  bool   `json:"reworded,omitempty"`  // a machine wrote the text
	Assistant bool   `json:"assistant,omitempty"` // an assistant proposed it, and no person has ruled on it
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

// notedMessages returns the ids of the messages that a reading's actions and suggestions quote.
func (r *Reading) notedMessages() []string {
	var ids []string
	for _, action := range r.Actions {
		for _, c := range action.Sources {
			ids = append(ids, c.Message)
		}
	}
	for _, suggestion := range r.Suggestions {
		for _, c := range suggestion.Sources {
			ids = append(ids, c.Message)
		}
	}
	return ids
}

// awaitNotes has the notes made again whenever a message that they cite arrives.
func (v *View) awaitNotes(look *Reading) {
	for _, topic := range look.Topics {
		v.message(topic.Message).noted = true
	}
	for _, id := range look.notedMessages() {
		v.message(id).noted = true
	}
}

// refreshNotes makes the notes afresh if a look, a review or a cited message has arrived.
func (v *View) refreshNotes() *Notes {
	v.refreshReviews()
	if v.notes == nil {
		slices.SortFunc(v.looks, compareReadings)
		slices.SortFunc(v.assisted, compareReadings)
		slices.SortFunc(v.marks, func(a, b *reading) int { return b.compare(a.stamp) })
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

// noteSources returns the true quotes among a note's citations, one for each
// message, in order. It returns none if any of those messages has changed since.
func (v *View) noteSources(look *reading, citations []Citation) []Source {
	var sources []Source
	for _, c := range citations {
		m := v.messages[c.Message]
		if !m.isCurrentIn(look) {
			return nil
		}
		if source, ok := m.quote(c.Quote, look); ok {
			sources = append(sources, source)
		}
	}
	slices.SortStableFunc(sources, compareSources)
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

// isChecked reports whether a person has said yes or no to a suggestion.
func (v *View) isChecked(kind SuggestionKind, sources []Source) bool {
	return slices.ContainsFunc(sources, func(s Source) bool { return v.rulings.checked[[2]string{s.Message, string(kind)}] })
}

func (v *View) showSuggestions() []ViewSuggestion {
	suggestions := []ViewSuggestion{}
	listed := map[[3]string]bool{}
	for _, look := range v.looks {
		if look.counts == 0 {
			continue
		}
		for _, s := range look.suggestions {
			sources := v.noteSources(look, s.Sources)
			if len(sources) > 0 && isNodeName(s.Text) && slices.Contains(suggestionKinds, s.Kind) && v.countsForNote(look, sources) &&
				!v.isChecked(s.Kind, sources) && addNew(listed, [3]string{string(s.Kind), sources[0].Message, sources[0].Quote}) {
				suggestions = append(suggestions, ViewSuggestion{s.Kind, v.Capitalize(oneLine(s.Text)), sources, s.Confidence})
			}
		}
	}
	slices.SortStableFunc(suggestions, func(a, b ViewSuggestion) int {
		return cmp.Or(cmp.Compare(b.confidence, a.confidence), compareItems(a.Sources[0], b.Sources[0], "", ""), strings.Compare(a.Text, b.Text))
	})
	return suggestions
}
