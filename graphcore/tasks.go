package graphcore

import (
	"cmp"
	"slices"
	"strings"
)

// statedTask is one statement of a task, by a look, a mark or an assistant.
type statedTask struct {
	ActionItem
	by      *reading
	sources []Source
	rank    int
}

// The ranks of a task's statements, best first. A reviewed task stays as its
// reviewer saw it, whatever later looks say.
const (
	rankMarked = iota
	rankSeen
	rankBeforeReview
	rankReviewed
	rankCounting
	rankReplaced
)

func (v *View) rankTask(task statedTask) int {
	rule := v.ruling(task.ID)
	switch {
	case task.by.mark != nil && task.by.mark.undone:
		return rankReplaced
	case task.by.mark != nil:
		return rankMarked
	case len(rule.reviews) == 0 && v.countsForNote(task.by, task.sources):
		return rankCounting
	case len(rule.reviews) == 0:
		return rankReplaced
	case strings.EqualFold(oneLine(task.Text), rule.seenName):
		return rankSeen
	case task.by.compare(rule.reviews[0].stamp) < 0:
		return rankBeforeReview
	}
	return rankReviewed
}

func (v *View) showActions() []ViewAction {
	var stated []statedTask
	for _, r := range slices.Concat(v.marks, v.looks, v.assisted) {
		for _, a := range r.actions {
			if a.ID == "" || !isNodeName(a.Text) || r.counts == 0 && v.ruling(a.ID) == unruled {
				continue
			}
			task := statedTask{ActionItem: a, by: r, sources: v.noteSources(r, a.Sources)}
			if task.rank = v.rankTask(task); len(task.sources) > 0 && task.rank != rankReplaced {
				stated = append(stated, task)
			}
		}
	}
	slices.SortStableFunc(stated, func(a, b statedTask) int { return a.rank - b.rank })

	actions := []ViewAction{}
	listed := map[string]bool{}
	// Two looks that overlap can find one task, and cite different turns of it
	// first. So each message gives tasks through one reading only.
	statedBy := map[string]*reading{}
	for _, task := range stated {
		isTaken := func(s Source) bool { return statedBy[s.Message] != nil && statedBy[s.Message] != task.by }
		if task.rank == rankCounting && slices.ContainsFunc(task.sources, isTaken) || !addNew(listed, task.ID) {
			continue
		}
		for _, s := range task.sources {
			statedBy[s.Message] = task.by
		}
		actions = append(actions, v.showAction(task))
	}
	slices.SortFunc(actions, func(a, b ViewAction) int { return compareItems(a.Sources[0], b.Sources[0], a.ID, b.ID) })
	return actions
}

func (v *View) showAction(task statedTask) ViewAction {
	rule := v.ruling(task.ID)
	if r := rule.assignment; r != nil {
		task.Owner, task.OwnerMember, task.Due = "", r.Member, r.Due
	}
	isSpoken := func(s Source) bool { return FindQuote(v.textOf(s.Message), task.Text) != "" }
	shown := ViewAction{
		ID: task.ID, Text: v.Capitalize(cmp.Or(rule.renamed, oneLine(task.Text))),
		Reworded: rule.renamed == "" && task.by.mark == nil && !slices.ContainsFunc(task.sources, isSpoken),
		Owner:    Shorten(task.Owner, MaxNameLength), Due: Shorten(task.Due, MaxNameLength),
		Done: rule.completed, Status: statusOf(rule.verdict), Sources: task.sources, Reviews: reviewIDs(rule.reviews),
	}
	shown.Assistant = shown.Status == StatusProposed && task.by.kind == KindAssistant
	if v.members[task.OwnerMember] != nil {
		shown.Owner, shown.OwnerMember = v.MemberName(task.OwnerMember), task.OwnerMember
	}
	return shown
}
