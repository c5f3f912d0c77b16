package graphcore

import "slices"

// Aspect is something about a decision that people write themselves.
type Aspect string

// The aspects.
const (
	AspectContext      Aspect = "context"
	AspectConsequences Aspect = "consequences"
	AspectRevisit      Aspect = "revisit" // when to look at the decision again
)

// Aspects lists them in the order in which they are shown.
var Aspects = []Aspect{AspectContext, AspectConsequences, AspectRevisit}

// Description is what someone last wrote on one aspect of a decision.
type Description struct {
	Aspect Aspect `json:"aspect"`
	Text   string `json:"text"`
	Author string `json:"author"`
}

// showDecision adds what only a decision has, and gives it its status.
func showDecision(shown *ViewNode, rule *ruling, reviews, answers []*review) {
	shown.SignOff = showSignOff(shown.Name, reviews, answers)
	shown.Descriptions = showDescriptions(reviews)
	shown.Citations = showCitations(reviews)
	accepting := where(reviews, func(r *review) bool { return r.Action == ActionAccept && !r.stub })
	// While deciders are named, only their answers accept.
	if s := shown.SignOff; s != nil && len(s.Deciders) > 0 {
		accepted := s.accepts()
		accepting = where(answers, func(r *review) bool {
			return accepted && r.Type == string(PositionAgree) && slices.Contains(s.Deciders, r.Author) && sameWording(r.Name, shown.Name)
		})
		if shown.Status == StatusConfirmed && !rule.confirmed {
			shown.Status = StatusProposed
		}
	}
	accepted := false
	authors := map[string]bool{}
	for _, r := range slices.Backward(accepting) {
		if addNew(authors, r.Author) {
			outdated := !sameWording(r.Name, shown.Name)
			shown.Acceptances = append(shown.Acceptances, Acceptance{r.id, r.Author, r.SentAt, r.Name, outdated, r})
			accepted = accepted || !outdated
		}
	}
	slices.Reverse(shown.Acceptances)
	switch by := rule.superseder; {
	case shown.Status == StatusRejected:
	case by != nil && by.root != rule && statusOf(by.root.verdict) != StatusRejected:
		shown.Status, shown.SupersededBy = StatusSuperseded, by.root.id
	case rule.supersededElsewhere != nil:
		shown.Status, shown.SupersededElsewhere = StatusSuperseded, new(rule.supersededElsewhere.elsewhere())
	case accepted:
		shown.Status = StatusAccepted
	}
}

func showDescriptions(reviews []*review) []Description {
	var descriptions []Description
	for _, aspect := range Aspects {
		written := where(reviews, func(r *review) bool { return r.Action == ActionDescribe && r.Type == string(aspect) })
		if len(written) > 0 && !isBlank(written[len(written)-1].Text) {
			last := written[len(written)-1]
			descriptions = append(descriptions, Description{aspect, last.Text, last.Author})
		}
	}
	return descriptions
}

// StrandedObjections returns, in order, the objections and blocks whose node has left
// the view, as one does when its message is edited, withdrawn or redacted.
func (v *View) StrandedObjections() []Objection {
	v.refresh()
	reviews := where(v.reviews, func(r *review) bool {
		return !r.undone && (r.Action == ActionObject || r.Action == ActionAnswer) && v.Node(r.Item) == nil
	})
	var stranded ViewNode
	showObjections(&stranded, reviews, v.currentAnswers(reviews))
	return stranded.Objections
}

// showObjections lists people's objections and blocks. Both outlive a retype, a
// merge and a rewording, and a block also outlives the removal of its author.
func showObjections(shown *ViewNode, reviews, answers []*review) {
	for _, r := range reviews {
		if blocks := r.Type == string(PositionBlock) && slices.Contains(answers, r); blocks || r.Action == ActionObject {
			shown.Objections = append(shown.Objections, Objection{r.id, r.Author, r.SentAt, r.Reason, shown.AcceptedWithout(r.source("")), blocks, r.stub})
		}
	}
}
