package builtin

import (
	"iter"
	"math"
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// draftOfMotion is how alike an earlier motion must be to count as a draft of
// the one that passed, and not as an option passed over.
const draftOfMotion = 0.7

// settle joins a decision to the claim that it adopts, to the question that it
// resolves, and to that claim's dispute if it has one. proposal is the
// point that was assented to, or nil for a decision that was simply declared.
func (r *Reader) settle(d *draft, decision, proposal *point) {
	var adopted, question *point
	var adoptedFit, questionFit float64
	var takenUp []*point // the threads in which its words were used, by their first point
	for p := range r.nodesOnTopic(decision) {
		if !decision.mayBearOn(p) {
			continue
		}
		switch p.kind {
		case graphcore.Claim:
			if shared(decision.content, p.content) > 0 {
				takenUp = append(takenUp, p.thread())
			}
			fit := adoption(decision, p)
			if fit > adoptedFit {
				adopted, adoptedFit = p, fit
			} else if fit > draftOfMotion && p.Opening.Has(clause.Motion) {
				r.connect(d, p, graphcore.Supports, decision)
			}
		case graphcore.Question:
			if fit := resolution(decision, p, slices.Contains(takenUp, p) || len(takenUp) > 0 && !p.isYesOrNo()); fit > questionFit {
				question, questionFit = p, fit
			}
		}
	}
	switch {
	case proposal != nil && proposal.isOption():
		question = proposal.ruled[0].to
	case adopted != nil && adopted.isOption():
		question = adopted.ruled[0].to
	case question == nil && (decision.leansOnQuestion() || decision.message.isReply()):
		question = r.openChoice(decision)
	case question == nil && decision.message.orderly:
		if open := r.openChoice(decision); open != nil && !open.isYesOrNo() && (decision.Class.Has(clause.Capital) || len(decision.content) == 1) {
			question = open
		}
	}
	if proposal != nil && proposal.stated && proposal.kind == graphcore.Claim {
		adopted = proposal
	} else if proposal != nil && proposal.stated {
		r.connect(d, decision, graphcore.Resolves, proposal)
	}
	if question != nil {
		r.connect(d, decision, graphcore.Resolves, question)
	}
	if adopted == nil {
		return
	}
	r.connect(d, adopted, graphcore.Supports, decision)
	// Resolving a question settles the disputes over its answers too.
	isOption := question != nil && slices.Contains(question.responses, response{graphcore.Answers, adopted})
	if adopted.count(graphcore.Contradicts) > 0 && !isOption {
		r.connect(d, decision, graphcore.Resolves, adopted)
	}
}

// mayBearOn keeps a decision that is a reply to its parent, and to the question that its parent answers.
func (p *point) mayBearOn(earlier *point) bool {
	m := p.message
	if !m.isReply() || earlier.message == m || earlier.message == m.parent {
		return true
	}
	return earlier.kind == graphcore.Question && slices.ContainsFunc(earlier.responses, func(r response) bool { return r.from.message == m.parent })
}

// leansOnQuestion holds for a decision that means nothing without the choice that is open: "leave it out", "park this until March".
func (p *point) leansOnQuestion() bool {
	return p.Markers.Has(clause.Defer|clause.Commit) || p.Opening.Has(clause.Consensus) || p.Class.Has(clause.Anaphor|clause.Clitic) && len(p.content) <= 3
}

// table makes a formal proposal an option for the topic that it is made under.
func (r *Reader) table(d *draft, motion *point) {
	for p := range r.nodesOnTopic(motion) {
		if p.Opening.Has(clause.Topic) {
			r.connect(d, motion, graphcore.Answers, p)
			return
		}
	}
	r.respond(d, motion)
}

// nodesOnTopic lists the nodes before a point, newest first, back to the last topic heading.
func (r *Reader) nodesOnTopic(from *point) iter.Seq[*point] {
	return func(yield func(*point) bool) {
		for i := len(r.history); i >= 0; i-- {
			points := from.message.points[:from.index]
			if i < len(r.history) {
				if r.history[i].number >= from.message.number {
					continue
				}
				points = r.history[i].points
			}
			for _, p := range slices.Backward(points) {
				if p.stated && (!yield(p) || p.Opening.Has(clause.Topic)) {
					return
				}
			}
		}
	}
}

// adoption is above zero if a decision says much of what a claim said, and not its opposite.
func adoption(decision, claim *point) float64 {
	common := shared(decision.content, claim.content)
	share := 2 * float64(common) / float64(len(decision.content)+len(claim.content))
	if graphcore.IsNegated(decision.Text) != graphcore.IsNegated(claim.Text) || decision.Markers.Has(clause.Defer) != claim.Markers.Has(clause.Defer) {
		return 0
	}
	if claim.isOption() && decision.takes(claim) {
		return 1 + share
	}
	if common < 2 || share < 0.4 {
		return 0
	}
	if !claim.proposes() && !claim.Opening.Has(clause.Motion) && !claim.Class.Has(clause.Modal) {
		return 0
	}
	return share
}

// takes holds where a decision has all the words of an option, and not only after "instead of" or a verb such as "drop".
func (p *point) takes(option *point) bool {
	var chosen []string
	for _, w := range p.Words {
		if w.Class.Has(clause.Rejects) && !slices.Contains(option.content, w.Stem) {
			break
		}
		chosen = append(chosen, w.Stem)
	}
	slices.Sort(chosen)
	words := option.choiceWords()
	return len(words) > 0 && shared(words, chosen) == len(words)
}

// resolution is above zero if a decision may settle a question. It goes by the
// words that the decision shares with the question and with its answers. With
// none in common, only the question that the debate is about will do.
func resolution(decision, question *point, familiar bool) float64 {
	if question.Opening.Has(clause.Topic) {
		return math.Inf(1)
	}
	viaAnswers, options := 0, 0
	for _, response := range question.responses {
		if answer := response.from; response.kind == graphcore.Answers {
			viaAnswers = max(viaAnswers, shared(decision.content, answer.content))
			if answer.proposes() || answer.count(graphcore.Contradicts) > 0 {
				options++
			}
		}
	}
	direct := shared(decision.content, question.content)
	fit := float64(direct) + 0.5*float64(viaAnswers) + 0.5*float64(min(options, 2)) - 1.25
	switch {
	case question.asksForFact(), direct+viaAnswers == 0 && !familiar:
		return 0
	case question.opensDebate && (question.asksWhatToDo() || options > 0):
		fit += 1.75
	case question.asksWhatToDo():
		fit += 0.75
	case !question.Class.Has(clause.Group) && options == 0:
		fit -= 0.5
	}
	return fit - 2*float64(question.count(graphcore.Resolves))
}

// asksForFact holds for a question about the past, or one that evidence has answered.
func (p *point) asksForFact() bool {
	measured := len(p.responses) > 0 && p.responses[0].from.kind == graphcore.Evidence
	return (measured || p.Class.Has(clause.Past)) && !p.Class.Has(clause.Duty) && (!p.opensDebate || !p.asksWhatToDo())
}
