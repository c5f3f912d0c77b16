package record

import "github.com/synapse-rooms/synapse/graphcore"

// StandingObjection is an objection that the record gives as still standing, for the checklist before closing.
type StandingObjection struct {
	Author  string `json:"author"`
	Words   string `json:"words"`
	Against string `json:"against"`
}

// StandingObjections lists the dissent from the decisions in force, the objections that people
// made in reviews, and the opposition in each unresolved dispute.
func StandingObjections(view *graphcore.View) []StandingObjection {
	all := []StandingObjection{}
	add := func(target *node, reviewed []graphcore.Objection, said []branch) {
		if !target.InRecord() || target.Status == graphcore.StatusSuperseded {
			return
		}
		for _, objection := range reviewed {
			all = append(all, StandingObjection{objection.Author, objection.Reason, target.Name})
		}
		for _, b := range said {
			all = append(all, StandingObjection{b.Node.Origin().Author, b.Node.Name, target.Name})
		}
	}
	outcome := Analyze(view)
	for _, d := range outcome.Decisions {
		add(d.Node, d.Node.Objections, d.Dissent)
	}
	for _, n := range outcome.Objected {
		add(n, n.Objections, nil)
	}
	for _, d := range outcome.Disputes {
		add(d.Node, nil, d.Against)
	}
	return all
}
