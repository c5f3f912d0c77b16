package llm

import (
	"context"

	"github.com/synapse-rooms/synapse/graphcore"
)

// leastForLook is the smallest call that holds the look's instructions, a useful
// stretch of talk and the answer.
const leastForLook = 3500

// Stretch is what a room offers for one look. The call takes as much as its
// budget allows: Turns from the start, Earlier and Known from the end.
type Stretch struct {
	Language string
	// Turns are to be looked at. Earlier are just before them, and have been.
	Turns, Earlier []graphcore.Turn
	// Topic is the title of the topic under way.
	Topic string
	// Known is what earlier looks and people's reviews have left, in order.
	Known []KnownItem
	// Continues says that the last look stopped here for lack of room.
	Continues bool
}

// KnownItem is something that a look may repeat, point an edge at, or end.
type KnownItem struct {
	// Node has the item's id and its first source. An action has only a Name.
	Node    graphcore.ProposedNode
	Speaker string
	// Review is people's word on the item, if any.
	Review string
	// Objections are its CONTRADICTS edges that still stand.
	Objections []graphcore.ProposedEdge
}

// CanLook reports whether this model's calls are large enough for a look.
func (m *Model) CanLook() bool { return m.queue.budget().total >= leastForLook }

// Look has the model read the start of a stretch as a whole, and returns the turns
// that it was given, also when it fails. stretch is asked as late as can be, and
// maybe more than once. If it has no turn, nothing is sent.
//
// The error is a *Failure or the context's.
func (m *Model) Look(ctx context.Context, how Call, stretch func() Stretch) ([]graphcore.Turn, graphcore.Look, error) {
	var sent Stretch
	var look graphcore.Look
	err := m.call(ctx, how, func(most budget) (p *prompt) {
		sent, p = fitStretch(stretch(), most)
		return p
	}, func(text []byte) (ok bool) {
		look, ok = parseLook(text, sent)
		return ok
	})
	return sent.Turns, look, err
}
