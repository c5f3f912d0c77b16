package webhook

import (
	"cmp"
	"slices"
	"strconv"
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
	// causes are made from the ids of the entries that brought it about, oldest first. Since
	// they are stored, they hold nothing that is made from people's words, but for a due date.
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
	f.findInActions()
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
		if reviews := f.reviews(n.Reviews, graphcore.ActionSupersede); len(reviews) > 0 {
			last := reviews[len(reviews)-1]
			f.add(event{kind: decisionSuperseded, at: last.SentAt, actor: last.Author, decision: n}, last.ID)
		}
	case n.Status == graphcore.StatusAccepted:
		f.findAcceptance(n)
	case n.SignOff != nil && len(n.SignOff.Awaited) > 0:
		request, _ := f.view.FindReview(n.SignOff.Request)
		asking := f.lastAsking(n)
		waiting := event{kind: signOffRequested, at: asking.SentAt, actor: request.Author, members: n.SignOff.Awaited, due: n.SignOff.Due, decision: n}
		f.add(waiting, asking.ID)
		waiting.kind, waiting.actor = signOffOverdue, ""
		f.addIfOverdue(waiting, request.ID)
	}
}

// findAcceptance takes every yes to the present wording for a cause, so that one which its author repeats is no news.
func (f *finder) findAcceptance(n *graphcore.ViewNode) {
	accepted := event{kind: decisionAccepted, decision: n}
	for _, a := range n.Acceptances {
		if !a.Outdated {
			accepted.at, accepted.members = max(accepted.at, a.SentAt), append(accepted.members, a.Author)
		}
	}
	var ids []string
	wording := graphcore.NormalizeName(n.Name)
	for _, r := range f.reviews(n.Reviews, graphcore.ActionAccept, graphcore.ActionAnswer) {
		if (r.Action == graphcore.ActionAccept || r.Type == string(graphcore.PositionAgree)) && graphcore.NormalizeName(r.Name) == wording {
			ids = append(ids, r.ID)
		}
	}
	f.add(accepted, ids...)
}

// lastAsking returns the last request to sign off, or a later rewording that put answers out of date.
func (f *finder) lastAsking(n *graphcore.ViewNode) (asking graphcore.ViewReview) {
	answered := "" // the wording of the last answer, while that counts
	for _, r := range f.reviews(n.Reviews, graphcore.ActionRequest, graphcore.ActionAnswer, graphcore.ActionRename) {
		switch {
		case r.Action == graphcore.ActionRequest:
			asking = r
		case r.Action == graphcore.ActionAnswer:
			answered = graphcore.NormalizeName(r.Name)
		case answered != "" && answered != graphcore.NormalizeName(r.Name):
			asking, answered = r, ""
		}
	}
	return asking
}

func (f *finder) findInActions() {
	// An action's id is made from its words. So one that no review made is known by its place among those of its message.
	places := map[string]int{}
	for _, a := range f.view.Actions() {
		stated, _ := f.view.Message(a.Sources[0].Message)
		overdue, entry := event{kind: actionOverdue, at: stated.SentAt, due: a.Due, action: &a}, stated.ID+strconv.Itoa(places[stated.ID])
		if len(f.reviews(a.Reviews, graphcore.ActionMark)) == 0 {
			places[stated.ID]++
		}
		for _, r := range f.reviews(a.Reviews, graphcore.ActionMark, graphcore.ActionAssign) {
			overdue.at, entry = max(overdue.at, r.SentAt), r.ID
		}
		if !a.Done && a.Status != graphcore.StatusRejected {
			f.addIfOverdue(overdue, entry)
		}
	}
}

// reviews returns those of an item's reviews that have one of the actions, in order.
func (f *finder) reviews(ids []string, actions ...graphcore.Action) (reviews []graphcore.ViewReview) {
	for _, id := range ids {
		if review, _ := f.view.FindReview(id); slices.Contains(actions, review.Action) {
			reviews = append(reviews, review)
		}
	}
	return reviews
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
		f.add(e, entry+" "+e.due)
	} else if f.nextDue.IsZero() || passes.Before(f.nextDue) {
		f.nextDue = passes
	}
}
