package record

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// A digest names this many of a decision's options, and of the questions that it settles.
const maxDigestOptions, maxDigestQuestions = 10, 3

// Digest is what a room gives to the team's decision log. It holds the wording of
// items, and no message.
type Digest struct {
	Decisions []DigestDecision
	// Actions has only those that are not done.
	Actions []DigestAction
}

// DigestDecision is a decision in brief. People are given by name.
type DigestDecision struct {
	ID, Name string
	// Key is the same for one decision in every copy of its room.
	Key string
	// Status is proposed, accepted or superseded.
	Status graphcore.Status
	// Date is in Unix milliseconds, and 0 if it is unknown.
	Date int64
	// Assistant is true if an assistant proposed it from ProposedBy's words, and no person has ruled on it.
	Assistant         bool
	ProposedBy        string
	Deciders, Awaited []string
	Due               string
	// Context is what people wrote, and Questions are those that it settles.
	Context            string
	Questions, Options []string
	// Merged has the ids of the decisions that were merged into it.
	Merged              []string
	Citations           []graphcore.CitedDecision
	SupersededElsewhere *graphcore.Elsewhere
}

// DigestAction is an action in brief.
type DigestAction struct {
	ID, Text, Owner, Due string
	Date                 int64
	Assistant            bool
}

// NewDigest lists the decisions that get a file in the madr format, and the open actions.
func NewDigest(view *graphcore.View) Digest {
	outcome := Analyze(view)
	var digest Digest
	for _, d := range outcome.properDecisions() {
		digest.Decisions = append(digest.Decisions, digestDecision(outcome, d))
	}
	for _, a := range outcome.Actions {
		if !a.Done {
			digest.Actions = append(digest.Actions, DigestAction{a.ID, Plain(a.Text), Plain(a.Owner), Plain(a.Due), saidAt(view, a.Sources[0]), a.Assistant})
		}
	}
	return digest
}

func digestDecision(outcome Outcome, d Decision) DigestDecision {
	view, n := outcome.graph.view, d.Node
	names := func(members []string) []string {
		list := make([]string, len(members))
		for i, member := range members {
			list[i] = Plain(view.MemberName(member))
		}
		return list
	}
	wordings := func(branches []branch, limit int) (list []string) {
		kept, _ := outcome.weightiest(branches, limit)
		for _, b := range kept {
			list = append(list, Plain(view.Wording(b.Node)))
		}
		return list
	}
	brief := DigestDecision{
		ID: n.ID, Name: Plain(view.Wording(n)), Key: keyOf(view, n), Status: n.Status, Date: decidedAt(view, n),
		ProposedBy: Plain(view.MemberName(n.ProposedBy)), Deciders: names(deciders(n)),
		Questions: wordings(d.Settles, maxDigestQuestions), Options: wordings(slices.Concat(d.Taken, d.Others), maxDigestOptions),
		Assistant: n.Assistant, Merged: n.Merged, Citations: n.Citations, SupersededElsewhere: n.SupersededElsewhere,
	}
	if n.Status == graphcore.StatusConfirmed {
		brief.Status = graphcore.StatusProposed
	}
	if n.SignOff != nil && brief.Status == graphcore.StatusProposed {
		brief.Awaited, brief.Due = names(n.SignOff.Awaited), Plain(n.SignOff.Due)
	}
	for _, description := range n.Descriptions {
		if description.Aspect == graphcore.AspectContext {
			brief.Context = Plain(description.Text)
		}
	}
	return brief
}

// SharedRecord is one decision's record for a reader who may not see the room's chat.
// It is the decision's madr file, with no front matter and with only the words that it
// quotes. It is "" if the digest has no such decision.
func SharedRecord(view *graphcore.View, id string) string {
	outcome := Analyze(view)
	for _, d := range outcome.properDecisions() {
		if d.Node.ID == id {
			file := decisionFile(outcome, d, fileOptions{legend: newPage(outcome).legend(), quotesOnly: true})
			_, body, _ := strings.Cut(string(file.Data), "\n---\n\n")
			return body
		}
	}
	return ""
}

// Collection is a set of madr files for decisions from several rooms, which refer to each other.
type Collection struct {
	// adrs has each file by its decision's path.
	adrs map[string]adr
}

// Add gives a decision the next number.
func (c *Collection) Add(room, id, name string) {
	if c.adrs == nil {
		c.adrs = map[string]adr{}
	}
	c.adrs[graphcore.DecisionPath(room, id)] = newADR(len(c.adrs)+1, name)
}

// Files renders those of a room's decisions that were added, with only the words that they quote.
func (c *Collection) Files(room string, view *graphcore.View) []File {
	outcome := Analyze(view)
	how := fileOptions{adrs: map[string]adr{}, legend: newPage(outcome).legend(), quotesOnly: true}
	include := func(key, room, id string) bool {
		file, added := c.adrs[graphcore.DecisionPath(room, id)]
		if added {
			how.adrs[key] = file
		}
		return added
	}
	decisions := where(outcome.properDecisions(), func(d Decision) bool { return include(d.Node.ID, room, d.Node.ID) })
	var files []File
	for _, d := range decisions {
		for _, other := range d.Node.Citations {
			include(graphcore.DecisionPath(other.Room, other.ID), other.Room, other.ID)
		}
		if other := d.Node.SupersededElsewhere; other != nil {
			include(graphcore.DecisionPath(other.Room, other.ID), other.Room, other.ID)
		}
		files = append(files, decisionFile(outcome, d, how))
	}
	return files
}
