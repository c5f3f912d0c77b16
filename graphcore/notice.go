package graphcore

import (
	"slices"
	"strings"
)

// Notice tells a member that someone contradicted what they said.
type Notice struct {
	// ID is the edge's id for an edge's first notice. Its other notices add a line to that.
	ID     string `json:"id"`
	Edge   string `json:"edge"`
	Member string `json:"member"` // whose inbox it is in
	// Node and Yours are the member's node and words. Against and Theirs are the other person's.
	Node      string `json:"node"`
	Yours     Source `json:"yours"`
	Against   string `json:"against"`
	Theirs    Source `json:"theirs"`
	Clock     int64  `json:"clock"`
	Dismissed bool   `json:"dismissed,omitempty"`
}

// dismissal says that a member has read one of an edge's notices.
type dismissal struct {
	suffix string // what the notice's id has after the edge's
	member string
}

// splitNoticeID parts a notice's id into its edge's id and the rest.
func splitNoticeID(id string) (edge, suffix string) {
	edge, _, _ = strings.Cut(id, "\n")
	return edge, id[len(edge):]
}

// DetectContradiction returns the notices that an edge raises. Each person who
// contradicts a node is reported once to whoever proposed it, and once to
// whoever they answered, if that is someone else who said the same. An edge that
// is provisional, rejected or set aside raises none, and nor does contradicting oneself.
func (v *View) DetectContradiction(edge *ViewEdge) []Notice {
	if edge.Type != Contradicts || edge.Provisional || edge.Aside || edge.Status == StatusRejected {
		return nil
	}
	from, to := v.nodes[edge.From].shown, v.nodes[edge.To].shown
	if to.ProposedBy == "" {
		return nil
	}
	var notices []Notice
	told := map[[2]string]bool{}
	hasFirst := false
	for _, source := range edge.Sources {
		if source.provisional && len(edge.Reviews) == 0 {
			continue
		}
		// The node's own words say more than the edge's, which may be a bare "no".
		theirs := source
		if source.Review != "" {
			theirs = from.Origin()
		} else if at, found := from.findSource(source.stamp()); found {
			theirs = from.Sources[at]
		}
		for _, yours := range []Source{to.Origin(), answered(source, to)} {
			member, objector := v.ShownAs(yours.Author), v.ShownAs(theirs.Author)
			if v.ShownAs(source.Author) == member || objector == member || !addNew(told, [2]string{member, objector}) {
				continue
			}
			suffix := ""
			if hasFirst || yours.Author != to.ProposedBy {
				suffix = "\n" + EntryID(yours.Author+"\n"+theirs.Author)
			}
			hasFirst = hasFirst || suffix == ""
			notices = append(notices, Notice{
				ID: edge.ID + suffix, Edge: edge.ID, Member: member, Node: to.ID, Yours: yours, Against: from.ID, Theirs: theirs,
				Clock: source.Clock, Dismissed: slices.ContainsFunc(edge.dismissals, func(d dismissal) bool {
					return d.suffix == suffix && v.ShownAs(d.member) == member
				}),
			})
		}
	}
	return notices
}

// answered returns the source of a node that an objection replies to, or else the last one before it.
func answered(objection Source, n *ViewNode) Source {
	if objection.replyTo != "" {
		if at := slices.IndexFunc(n.Sources, func(s Source) bool { return s.Message == objection.replyTo }); at >= 0 {
			return n.Sources[at]
		}
	}
	at, _ := n.findSource(objection.stamp())
	return n.Sources[max(at-1, 0)]
}

// Inbox returns a member's notices in order, dismissed ones too.
func (v *View) Inbox(member string) []Notice {
	var inbox []Notice
	for _, edge := range v.Edges() {
		inbox = append(inbox, where(v.DetectContradiction(edge), func(n Notice) bool { return n.Member == v.ShownAs(member) })...)
	}
	return inbox
}
