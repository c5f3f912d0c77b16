package look

// threshold holds the least chances at which the model's judgement of a turn has an effect.
type threshold struct {
	state   float64 // The look states the outcome on the model's word alone.
	confirm float64 // The look keeps the outcome if the first reading found it too.
	suggest float64 // The look suggests the outcome.
}

// These are set for precision on held-out discussions. New weights need new
// thresholds, as docs/quality.md explains.
var (
	decisions  = threshold{state: 0.6, confirm: 0.1, suggest: 0.04}
	actions    = threshold{state: 0.75, confirm: 0.4, suggest: 0.25}
	objections = threshold{state: 0.6, confirm: 0.3, suggest: 0.35}
	questions  = threshold{state: 0.6, confirm: 0.45, suggest: 0.25}
)

var (
	minSubstance = 0.5 // below this, what the first reading found in a turn is set aside
	minStands    = 0.4 // below this, an objection has ended
	minSameItem  = 0.5 // from this up, two turns state one outcome
)

// maxSuggestions is for each kind, in one look.
const maxSuggestions = 8

var (
	citeShare      = 0.4 // a turn is cited for an outcome if it has this share of the likeliest turn's chance
	taskMargin     = 0.2
	minTargetShare = 0.25
)

const (
	maxSources    = 3
	proposalReach = 8
)
