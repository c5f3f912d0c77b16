package look

import "github.com/synapse-rooms/synapse/graphcore"

// threshold holds the least chances at which the model's judgement of a turn has an effect.
type threshold struct {
	state   float64 // The look states the outcome on the model's word alone.
	confirm float64 // The look keeps the outcome if the first reading found it too, or the words say it outright.
	suggest float64 // The look suggests the outcome.
}

type thresholds struct {
	decisions, actions, objections, questions threshold
	stands                                    float64 // Below this, an objection has ended.
	sameItem                                  float64 // From this up, two turns state one outcome.
	opposable                                 float64 // Below this substance, an objection to a turn is only suggested.
}

// never is a chance that nothing reaches.
const never = 2

// These are set for precision on held-out discussions, and new weights need new
// ones. The model and the first reading are both right more often in the short
// chat of a few people than in a meeting, and least often where turns are long,
// as in a transcribed call. So each has its own. In a short chat, the first
// reading's decisions, actions and objections are kept at any chance.
var (
	inShortChats = thresholds{
		decisions:  threshold{state: 0.45, suggest: 0.1},
		actions:    threshold{state: 0.65, suggest: 0.3},
		objections: threshold{state: 0.45, confirm: 0.4, suggest: 0.25},
		questions:  threshold{state: 0.6, confirm: 0.45, suggest: 0.15},
		stands:     0.5,
		sameItem:   0.6,
	}
	inMeetings = thresholds{
		decisions:  threshold{state: 0.5, confirm: 0.4, suggest: 0.005},
		actions:    threshold{state: 0.72, confirm: 0.72, suggest: 0.3},
		objections: threshold{state: 0.75, confirm: 0.75, suggest: 0.25},
		questions:  threshold{state: never, confirm: never, suggest: 0.15}, // no threshold makes them precise enough
		stands:     0.85,
		sameItem:   0.45,
		opposable:  0.85,
	}
)

const (
	shortChat = 60  // A short chat has at most this many turns.
	longTurn  = 150 // Turns are long if they average more than this many bytes.
)

func (r *review) thresholdsFor(turns []graphcore.Turn) thresholds {
	least, length := inMeetings, 0
	for _, turn := range turns {
		length += len(turn.Text)
	}
	switch {
	case r.isShortChat:
		return inShortChats
	case r.isChat: // The first reading is still right more often here than in a meeting.
		least.actions.confirm, least.objections.confirm, least.questions.confirm = 0.1, 0.4, 0.6
	case length > longTurn*len(turns):
		least.decisions.state, least.objections.state = likely, never
	}
	return least
}

const (
	minSubstance   = 0.5  // Below this, what the first reading found in a turn is set aside.
	minAsked       = 0.1  // Below this substance, an unanswered question in a chat is small talk.
	minTargetShare = 0.25 // Below this, the first reading has pinned an objection on the wrong speaker.
	likely         = 0.7  // From this up, a proposal in a meeting is a decision, though nobody is seen to assent.
	certain        = 0.8  // From this up, an outcome needs no sign of it in the words.
	citeShare      = 0.25 // A turn is cited for an outcome if it has this share of the likeliest turn's chance.
)

const (
	maxSuggestions = 8 // of each kind, in one look
	maxSources     = 3 // of one outcome
)
