package look

import (
	"cmp"
	"regexp"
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
	`(?:pasamos|pasemos) al? |(?:el )?(?:siguiente|primer|último) (?:punto|tema)(?: es|[:,]) ))([^.!\n]{3,100})(?:[.!]|$)`)

// topics starts a topic at each agenda item. Where there is no agenda, it starts
// one at each question that was decided or that drew more than one answer.
func (r *review) topics() []graphcore.TopicStart {
	var starts []graphcore.TopicStart
	lastStart, lastItem := -minTopicTurns, -agendaReach
	for turn := range r.to {
		title := r.agendaTitle(turn)
		if title != "" {
			lastItem = turn
		} else if turn-lastItem >= agendaReach && turn-lastStart >= minTopicTurns {
			title = r.debatedQuestion(turn)
		}
		if title == "" {
			continue
		}
		if lastStart = turn; r.inRange(turn) {
			starts = append(starts, graphcore.TopicStart{Title: graphcore.Shorten(title, maxTitleLength), Message: r.turns[turn].ID})
		}
	}
	return starts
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
		if listed := match != nil && strings.ContainsAny(match[0][:1], "#0123456789"); match != nil && (!listed || i == 0 && r.standsAlone(turn)) {
			return strings.TrimSpace(match[1])
		}
	}
	return ""
}

// standsAlone reports whether a numbered turn is one line, with no numbered turn of its speaker beside it.
func (r *review) standsAlone(turn int) bool {
	for _, other := range []int{turn - 1, turn + 1} {
		if other >= 0 && other < len(r.turns) && r.author(other) == r.author(turn) && agendaItem.MatchString(r.turns[other].Text) {
			return false
		}
	}
	return !strings.Contains(strings.TrimSpace(r.turns[turn].Text), "\n")
}

func (r *review) debatedQuestion(turn int) (title string) {
	for _, n := range r.graph.said[turn] {
		debated := isResolved(n) || len(ofType(n.in, graphcore.Answers)) > 1
		if n.Type == graphcore.Question && n.keep && debated && len(r.content(n)) > 1 {
			title = cmp.Or(title, n.Name)
		}
	}
	return title
}
