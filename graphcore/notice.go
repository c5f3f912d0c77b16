package graphcore

import "slices"

// Notice tells a member that someone contradicted what they said.
type Notice struct {
	ID        string `json:"id"` // the edge's
	Member    string `json:"member"`
	Node      string `json:"node"`
	Yours     Source `json:"yours"`
	Against   string `json:"against"`
	Theirs    Source `json:"theirs"`
	Clock     int64  `json:"clock"`
	Dismissed bool   `json:"dismissed,omitempty"`
}

// DetectContradiction returns the notice that an edge raises for whoever
// proposed the node at its head. A provisional or rejected edge raises none,
// and nor does contradicting oneself.
func DetectContradiction(edge *ViewEdge, from, to *ViewNode) (Notice, bool) {
	if edge.Type != Contradicts || edge.Provisional || edge.Status == StatusRejected || to.ProposedBy == "" {
		return Notice{}, false
	}
	for _, source := range edge.Sources {
		// The node's own words say more than the edge's, which may be a bare "no".
		theirs := source
		if source.Review != "" {
			theirs = from.Sources[0]
		} else if at := slices.IndexFunc(from.Sources, func(s Source) bool { return s.Message == source.Message }); at >= 0 {
			theirs = from.Sources[at]
		}
		if source.Author == to.ProposedBy || theirs.Author == to.ProposedBy || source.provisional && len(edge.Reviews) == 0 {
			continue
		}
		return Notice{
			ID: edge.ID, Member: to.ProposedBy, Node: to.ID, Yours: to.Sources[0], Against: from.ID, Theirs: theirs,
			Clock: source.Clock, Dismissed: slices.Contains(edge.dismissedBy, to.ProposedBy),
		}, true
	}
	return Notice{}, false
}

func (v *View) notice(edge *ViewEdge) (Notice, bool) {
	return DetectContradiction(edge, v.nodes[edge.From].shown, v.nodes[edge.To].shown)
}

// Inbox returns a member's notices in order, dismissed ones too.
func (v *View) Inbox(member string) []Notice {
	var inbox []Notice
	for _, edge := range v.Edges() {
		if notice, ok := v.notice(edge); ok && notice.Member == member {
			inbox = append(inbox, notice)
		}
	}
	return inbox
}
