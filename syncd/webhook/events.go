package webhook

import (
	"cmp"
	"slices"
	"time"

	"github.com/synapse-rooms/synapse/graphcore"
)

// eventType is a body's "type". Mattermost reads that field as the type of its post, and
// refuses one that does not start with "custom_". Its column for it holds 26 characters.
type eventType string

const (
	signOffRequested   eventType = "custom_signoff.requested"
	signOffOverdue     eventType = "custom_signoff.overdue"
	decisionAccepted   eventType = "custom_decision.accepted"
	decisionSuperseded eventType = "custom_decision.superseded"
	actionOverdue      eventType = "custom_action.overdue"
	memberMentioned    eventType = "custom_member.mentioned"
	roomClosed         eventType = "custom_room.closed"
)

// event is something that holds in a room now, and is announced when it starts to hold.
type event struct {
	kind eventType
	// causes are made from the ids of the entries that brought it about. It is new only if all
	// of them are. They hold nothing that is made from people's words, since they are stored.
	causes []cause
	// at is when it came about, by its author's clock, in Unix milliseconds.
	at int64
	// actor and members are member ids: who did it, and whom it is about.
	actor    string
	members  []string
	due      string
	decision *graphcore.ViewNode
	action   *graphcore.ViewAction
}

// finder collects the events of a room.
type finder struct {
	view   *graphcore.View
	now    time.Time
	events []event
	// nextDue is the first due date that has yet to pass, or the zero time.
	nextDue time.Time
}

// eventsOf returns a room's events, oldest first, and when one will next come about unaided.
func eventsOf(view *graphcore.View, now time.Time) (events []event, nextDue time.Time) {
	f := finder{view: view, now: now}
	for _, n := range view.ReviewedNodes() {
		if n.Type == graphcore.Decision && n.InRecord() {
			f.findInDecision(n)
		}
	}
	for _, a := range view.Actions() {
		if !a.Done && a.Status != graphcore.StatusRejected {
			stated, _ := view.Message(a.Sources[0].Message)
			assigned, _ := f.lastReview(a.Reviews, graphcore.ActionAssign)
			f.addIfOverdue(event{kind: actionOverdue, at: max(stated.SentAt, assigned.SentAt), due: a.Due, action: &a}, cmp.Or(assigned.ID, stated.ID))
		}
	}
	for _, m := range view.Messages() {
		if len(m.Mentions) > 0 && !m.Withdrawn && !m.Redacted {
			f.findMention(m)
		}
	}
	if closing := view.Closing(); closing != nil {
		f.add(event{kind: roomClosed, at: closing.SentAt, actor: closing.Author}, closing.Review)
	}
	slices.SortStableFunc(f.events, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	return f.events, f.nextDue
}

func (f *finder) add(e event, entries ...string) {
	for _, id := range entries {
		e.causes = append(e.causes, causeOf(e.kind, id))
	}
	f.events = append(f.events, e)
}

func (f *finder) findInDecision(n *graphcore.ViewNode) {
	switch {
	case n.Status == graphcore.StatusSuperseded:
		if review, found := f.lastReview(n.Reviews, graphcore.ActionSupersede); found {
			f.add(event{kind: decisionSuperseded, at: review.SentAt, actor: review.Author, decision: n}, review.ID)
		}
	case n.Status == graphcore.StatusAccepted:
		accepted := event{kind: decisionAccepted, decision: n}
		var reviews []string
		for _, a := range n.Acceptances {
			if !a.Outdated {
				accepted.at, accepted.members, reviews = max(accepted.at, a.SentAt), append(accepted.members, a.Author), append(reviews, a.Review)
			}
		}
		f.add(accepted, reviews[:min(len(reviews), maxCausesOfEvent)]...)
	case n.SignOff != nil && len(n.SignOff.Awaited) > 0:
		request, _ := f.view.FindReview(n.SignOff.Request)
		waiting := event{kind: signOffRequested, at: request.SentAt, actor: request.Author, members: n.SignOff.Awaited, due: n.SignOff.Due, decision: n}
		f.add(waiting, request.ID)
		waiting.kind, waiting.actor = signOffOverdue, ""
		f.addIfOverdue(waiting, request.ID)
	}
}

func (f *finder) lastReview(ids []string, action graphcore.Action) (graphcore.ViewReview, bool) {
	for _, id := range slices.Backward(ids) {
		if review, _ := f.view.FindReview(id); review.Action == action && !review.Undone {
			return review, true
		}
	}
	return graphcore.ViewReview{}, false
}

// findMention leaves out the author, and ids that are nobody's.
func (f *finder) findMention(m graphcore.ViewMessage) {
	mention := event{kind: memberMentioned, at: m.SentAt, actor: m.Author}
	for _, id := range m.Mentions[:min(len(m.Mentions), graphcore.MaxDeciders)] {
		if id = f.view.ShownAs(id); id != f.view.ShownAs(m.Author) && f.view.MemberName(id) != id && !slices.Contains(mention.members, id) {
			mention.members = append(mention.members, id)
		}
	}
	if len(mention.members) > 0 {
		f.add(mention, m.ID)
	}
}

// addIfOverdue takes a day to end in the server's time zone. A due date in words, such as "Friday", never passes.
func (f *finder) addIfOverdue(e event, entry string) {
	passes, err := time.Parse(time.RFC3339, e.due)
	if err != nil {
		day, err := time.ParseInLocation(time.DateOnly, e.due, time.Local)
		if err != nil {
			return
		}
		passes = day.AddDate(0, 0, 1)
	}
	if !passes.After(f.now) {
		e.at = max(e.at, passes.UnixMilli())
		f.add(e, entry)
	} else if f.nextDue.IsZero() || passes.Before(f.nextDue) {
		f.nextDue = passes
	}
}
