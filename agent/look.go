package agent

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/synapse-rooms/synapse/graphcore"
)

// This file has what the second looks of both extractors share: which messages
// need one, and how it is written.

const (
	// A room that was closed longer ago than recentlyClosed gets no look unless someone asks.
	recentlyClosed = 24 * time.Hour
	// A look starts up to rereadTurns before the new messages, as far as
	// rereadBytes reach, so that assent or a withdrawal amends what it answers.
	rereadTurns = 24
	rereadBytes = 2400
	// topicTurns new messages are taken for a topic that has ended.
	topicTurns = 40
)

// newTopic matches a message that opens a topic, and so ends the one before.
var newTopic = regexp.MustCompile(`(?i)^\W*(?:(?:ok|okay|so|right|bien|vale)\W+)?(?:topic:|tema:|next (?:topic|item|up)|moving on|siguiente (?:tema|punto)|pasemos a)`)

// lookState is what a pipeline remembers between looks. Losing it loses no work.
type lookState struct {
	// asked is true from a person's request until every message has been looked at.
	asked bool
	// topicEnded is true from a message that opens a topic until the next look.
	topicEnded bool
	// backlog is true while the model's look is its only reading of the messages that wait.
	backlog bool
	// runEnd is, for each kind, where the messages ended that the last look was
	// offered. Until looks get there, each goes on from the last and rereads nothing.
	runEnd map[graphcore.ReadingKind]int
}

// lookKind is the kind of look that the room should have, or "" if it is to be
// left alone. It needs p.mu.
func (p *pipeline) lookKind() graphcore.ReadingKind {
	kind := graphcore.KindBuiltinLook
	if p.model != nil && p.model.CanLook() {
		kind = graphcore.KindModelLook
	}
	if p.looks.asked {
		return kind
	}
	if closing := p.view.Closing(); closing != nil {
		if p.view.Summarized() || p.now()-closing.SentAt > recentlyClosed.Milliseconds() {
			return ""
		}
	} else if p.model != nil && !p.reread && p.view.PendingCount(graphcore.KindModel) > p.view.PendingCount(graphcore.KindBuiltin) {
		// The room is from before the model was added, and nobody has come back to it.
		return ""
	}
	return kind
}

// continues reports whether looks of a kind are part of the way through a run of
// messages. It needs p.mu.
func (p *pipeline) continues(kind graphcore.ReadingKind) bool {
	from, to := p.view.Unlooked(kind)
	return from < to && from < p.looks.runEnd[kind]
}

// startRun notes that the messages up to a position have been offered to a look.
func (p *pipeline) startRun(kind graphcore.ReadingKind, end int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.looks.runEnd[kind] = end
}

// nextStretch returns the positions that the next look of a kind should read. If
// every message has had one, they are the last few, for someone who asks again.
// It needs p.mu.
func (p *pipeline) nextStretch(kind graphcore.ReadingKind) (from, to int) {
	from, to = p.view.Unlooked(kind)
	if from == to {
		from, to = p.view.Len(), p.view.Len()
	} else if p.continues(kind) {
		return from, to
	}
	size := 0
	for _, turn := range slices.Backward(p.view.Turns(from-rereadTurns, from)) {
		if size += len(turn.Text); size > rereadBytes && from < to {
			break
		}
		from--
	}
	return from, to
}

// commitLook adds a look at some turns to the view, and saves it.
func (p *pipeline) commitLook(ctx context.Context, extractor string, kind graphcore.ReadingKind, turns []graphcore.Turn, look graphcore.Look) error {
	p.mu.Lock()
	reading := p.view.NewLook(extractor, kind, p.now(), idsOf(turns), look)
	w := written{entry: entryThatFits(reading), kind: kind, empty: len(reading.Nodes) == 0}
	unread := p.view.PendingCount(graphcore.KindModel)
	p.view.Add(w.entry)
	if p.view.PendingCount(graphcore.KindModel) < unread {
		// The report counts a look that is also the model's first reading of some messages.
		w.kind, w.sent = graphcore.KindModel, p.takeSent(turns, true)
	}
	p.noteLooked()
	p.mu.Unlock()
	return p.commit(ctx, w)
}

// noteLooked drops the reasons for a look that has now been taken. It needs p.mu.
func (p *pipeline) noteLooked() {
	p.looks.topicEnded = false
	p.looks.asked = p.looks.asked && p.view.UnlookedCount(p.lookKind()) > 0
}
