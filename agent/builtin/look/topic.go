package look

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	minTopicTurns  = 5  // a question that comes sooner after a topic's start belongs to that topic
	agendaReach    = 60 // for this many turns after an agenda item, no question starts a topic
	maxTitleLength = 100
)

// agendaItem matches a turn that announces a subject, and captures the subject.
var agendaItem = regexp.MustCompile(`(?i)^(?:\d{1,2}[.)] |#{1,4} |(?:(?:ok|okay|alright|so|and|now|well|vale|bueno|y)[,.]? )*` +
	`(?:(?:let's |we can )?mov(?:e|ing) on to |next up(?: is|[:,]) |(?:the )?(?:next|first|last) (?:item|topic|point)(?: on the agenda)?(?: is|[:,]) |` +
	`(?:pasamos|pasemos) al? |(?:el )?(?:siguiente|primer|último) (?:punto|tema)(?: es|[:,]) ))(.{3,100}?)[.!]?$`)

// nextSubject matches a looser announcement, such as "ok next, can you give an
// update on the budget?", and captures the few words after its last preposition.
var nextSubject = regexp.MustCompile(`(?i)^(?:ok|okay|alright|so)[,.]? next\b.* (?:on|about|through|regarding) (?:the |some )?((?:\S+ ){0,3}\S+?)[.?!]?$`)

// unnamedItem matches a subject that says only that there is one, as in "moving on to the next topic".
var unnamedItem = regexp.MustCompile(`(?i)^(?:(?:the|our) )?next (?:item|topic|point|one)\b|^siguiente (?:punto|tema)\b`)

// topics starts a topic at each agenda item. Where there is no agenda, a chat's
// topics start at the questions that were decided or drew more than one answer,
// and a meeting's where its words change.
func (r *review) topics() []graphcore.TopicStart {
	var starts []graphcore.TopicStart
	lastStart, firstItem, lastItem := -minTopicTurns, r.to, -agendaReach
	for turn := r.distant; turn < r.to; turn++ {
		title := r.agendaTitle(turn)
		if title != "" {
			firstItem, lastItem = min(firstItem, turn), turn
		} else if r.isChat && turn-lastItem >= agendaReach && turn-lastStart >= minTopicTurns {
			title = r.debatedQuestion(turn)
		}
		if title == "" {
			continue
		}
		if lastStart = turn; r.inRange(turn) {
			starts = append(starts, graphcore.TopicStart{Title: graphcore.Shorten(title, maxTitleLength), Message: r.turns[turn].ID})
		}
	}
	if !r.isChat && firstItem > r.from {
		return append(r.topicsByWords(firstItem), starts...)
	}
	return starts
}

// topicsByWords cuts the turns in range, up to one, where those before and after share the
// fewest words, and titles each part with the concepts that it mentions most.
func (r *review) topicsByWords(to int) []graphcore.TopicStart {
	const shortest, longest, compared = 20, 60, 8 // in turns
	words := func(from, to int) []string {
		var clauses []clause.Clause
		for _, m := range r.messages[from:to] {
			clauses = append(clauses, m.Clauses...)
		}
		return contentOf(clauses)
	}
	var starts []graphcore.TopicStart
	for start, end := r.from, 0; to-start >= shortest; start = end {
		end = to
		for cut, least := start+shortest, 1.0; to-start > longest && cut <= min(start+longest, to-shortest); cut++ {
			if common := overlap(words(cut-compared, cut), words(cut, cut+compared)); common < least {
				end, least = cut, common
			}
		}
		if title := r.mainConcepts(start, end); title != "" {
			starts = append(starts, graphcore.TopicStart{Title: title, Message: r.turns[start].ID})
		}
	}
	return starts
}

// mainConcepts names the two concepts that belong most to some turns.
func (r *review) mainConcepts(from, to int) string {
	weights := map[*node]float64{}
	var concepts []*node
	for _, n := range r.graph.nodes {
		inside := len(slices.DeleteFunc(slices.Clone(n.sources), func(s source) bool { return s.turn < from || s.turn >= to }))
		if n.Type == graphcore.Concept && n.keep && inside > 1 {
			concepts, weights[n] = append(concepts, n), float64(inside*inside)/float64(len(n.sources))
		}
	}
	slices.SortStableFunc(concepts, func(a, b *node) int { return cmp.Compare(weights[b], weights[a]) })
	var names []string
	for _, n := range concepts[:min(2, len(concepts))] {
		names = append(names, n.Name)
	}
	return strings.Join(names, ", ")
}

func (r *review) agendaTitle(turn int) string {
	for _, c := range r.messages[turn].Clauses {
		if c.Opening.Has(clause.Topic) {
			return c.Text
		}
	}
	text := r.turns[turn].Text
	for i, sentence := range r.scores[turn].Sentences {
		match := agendaItem.FindStringSubmatch(text[sentence.Start:sentence.End])
		// A number or a "#" marks an item only in a turn of its own; elsewhere it is part of a list.
		if listed := match != nil && strings.ContainsAny(match[0][:1], "#0123456789"); match != nil && (!listed || i == 0 && !r.isListItem(turn)) {
			if title := strings.TrimSpace(match[1]); !unnamedItem.MatchString(title) {
				return title
			}
		}
		if match := nextSubject.FindStringSubmatch(text[sentence.Start:sentence.End]); match != nil {
			return match[1]
		}
	}
	return ""
}

// isListItem reports whether a numbered turn has more lines, or another numbered turn of its speaker beside it.
func (r *review) isListItem(turn int) bool {
	for _, other := range []int{turn - 1, turn + 1} {
		if other >= 0 && other < len(r.turns) && r.author(other) == r.author(turn) && agendaItem.MatchString(r.turns[other].Text) {
			return true
		}
	}
	return strings.Contains(strings.TrimSpace(r.turns[turn].Text), "\n")
}

func (r *review) debatedQuestion(turn int) (title string) {
	for _, n := range r.graph.said[turn] {
		debated := isResolved(n) || len(ofType(n.in, graphcore.Answers)) > 1
		if n.Type == graphcore.Question && n.keep && debated && len(r.content(n)) > 0 {
			title = cmp.Or(title, n.Name)
		}
	}
	return title
}
