package graphcore

import "slices"

// Position is a decider's answer to a request to sign off.
type Position string

// The positions.
const (
	PositionAgree   Position = "agree"
	PositionCommit  Position = "commit" // disagrees, but commits
	PositionAbstain Position = "abstain"
	PositionBlock   Position = "block"
)

var positions = []Position{PositionAgree, PositionCommit, PositionAbstain, PositionBlock}

// MaxDeciders is the most people that one request can name.
const MaxDeciders = 100

// SignOff is where a decision stands with the people who were asked to decide it.
type SignOff struct {
	// Request is the id of the latest request, which a new answer names.
	Request  string   `json:"request"`
	Deciders []string `json:"deciders"` // member ids, in the order in which they were named
	Awaited  []string `json:"awaited"`  // the deciders who have not answered this wording
	Due      string   `json:"due,omitempty"`
	// Answers has each person's last answer, also from those who have been removed.
	Answers  []Answer  `json:"answers,omitempty"`
	Removals []Removal `json:"removals,omitempty"`
}

// Answer is one person's position on one wording of a decision.
type Answer struct {
	Review   string   `json:"review"`
	Author   string   `json:"author"`
	SentAt   int64    `json:"sentAt"`
	Position Position `json:"position"`
	Reason   string   `json:"reason,omitempty"`
	Name     string   `json:"name"`
	Outdated bool     `json:"outdated,omitempty"` // it was given to other words, so it does not count
}

// Removal says who took whom off the list of deciders.
type Removal struct {
	Author string `json:"author"`
	Member string `json:"member"`
}

// currentAnswers returns, in order, the answers that nothing has replaced. An
// answer replaces its author's earlier one on the same item. A merge gives the
// answers of both items, until their author answers again.
func (v *View) currentAnswers(reviews []*review) []*review {
	var answers []*review
	merged := map[string]bool{}
	for _, r := range reviews {
		if r.Action == ActionMerge {
			merged[r.Item] = true
		}
		request := v.reviewsByID[r.Review.Review]
		if r.Action != ActionAnswer || !IsVerified(r.Author) || request == nil || request.Action != ActionRequest {
			continue
		}
		answers = slices.DeleteFunc(answers, func(earlier *review) bool {
			return earlier.Author == r.Author && (earlier.Item == r.Item || merged[earlier.Item])
		})
		answers = append(answers, r)
	}
	return answers
}

// showSignOff returns nil for a decision that nobody has been asked to sign off.
func showSignOff(name string, reviews, answers []*review) *SignOff {
	s := &SignOff{Deciders: []string{}}
	for _, r := range reviews {
		switch at := slices.Index(s.Deciders, r.Member); {
		case r.Action == ActionRequest:
			s.Request = r.id
			if r.Due != "" {
				s.Due = Shorten(r.Due, MaxNameLength)
			}
			for _, member := range r.Members {
				if !slices.Contains(s.Deciders, member) {
					s.Deciders = append(s.Deciders, member)
				}
			}
		case r.Action == ActionRemove && at >= 0:
			s.Deciders = slices.Delete(s.Deciders, at, at+1)
			s.Removals = append(s.Removals, Removal{r.Author, r.Member})
		}
	}
	if s.Request == "" {
		return nil
	}
	for _, r := range answers {
		// No signature vouches for an answer that a redaction rewrote, so its author is asked again.
		outdated := r.stub || !sameWording(r.Name, name)
		s.Answers = append(s.Answers, Answer{r.id, r.Author, r.SentAt, Position(r.Type), r.Reason, r.Name, outdated})
	}
	s.Awaited = where(s.Deciders, func(member string) bool {
		return !slices.ContainsFunc(s.Answers, func(a Answer) bool { return a.Author == member && !a.Outdated })
	})
	return s
}

// Counts reports whether an answer is a decider's, to the present wording.
func (s *SignOff) Counts(a Answer) bool { return !a.Outdated && slices.Contains(s.Deciders, a.Author) }

// accepts reports whether all have answered, one at least agrees, and none blocks.
func (s *SignOff) accepts() bool {
	has := func(position Position) bool {
		return slices.ContainsFunc(s.Answers, func(a Answer) bool { return a.Position == position && s.Counts(a) })
	}
	return len(s.Awaited) == 0 && has(PositionAgree) && !has(PositionBlock)
}
