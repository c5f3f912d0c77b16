package builtin

import (
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// heading is a heading such as "Conclusion" that was the end of its message, and so stands over its author's next ones.
type heading struct {
	cues   clause.Cue
	author string
}

// split cuts the next turn, and notes the heading that it ends with. Minutes may have a heading
// where a speaker's name would be, as in "Conclusion: we wait", or as a topic.
func (h *heading) split(splitter *clause.Splitter, turn graphcore.Turn, ms members) clause.Message {
	cues := clause.HeadingCues(turn.AuthorName)
	if h.author == turn.Author || h.author == "" {
		cues |= h.cues
	}
	m := splitter.SplitUnder(cues, turn.Text, ms.has)
	// The lines under a heading may each be a message, until someone else speaks or asks something.
	if m.Heading == 0 && h.author == turn.Author && !strings.ContainsAny(turn.Text, "?\n") && !m.Cues.Has(clause.Todo&^cues) {
		m.Heading = h.cues
	}
	*h = heading{m.Heading, turn.Author}
	if len(m.Clauses) == 1 && m.Clauses[0].Opening.Has(clause.Topic) {
		if cues := clause.HeadingCues(m.Clauses[0].Text); cues != 0 {
			*h = heading{cues: cues}
			return clause.Message{}
		}
	}
	return m
}
