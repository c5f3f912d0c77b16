package graphcore

import "slices"

// This file says what looks do to the items of the graph.

// isSetAside reports whether looks have read all of an item's messages, and none has kept it.
func isSetAside(mentions []*mention) bool {
	return !slices.ContainsFunc(mentions, func(m *mention) bool { return !m.reread() })
}

// bestLook returns the first statement of an item by the best of the looks among its mentions, or nil.
func bestLook(mentions []*mention) *mention {
	var best *mention
	for _, m := range mentions {
		if m.inLook() && (best == nil || compareReadings(m.reading, best.reading) < 0 || m.reading == best.reading && m.index < best.index) {
			best = m
		}
	}
	return best
}

// namingMention returns the mention that gives a node its name and type. That is
// the best look's, until a person reviews the node: then it stays as they saw it.
func namingMention(n *node, current []*mention, rule *ruling) *mention {
	if len(n.mentions) < 2 && len(rule.stated) == 0 {
		return current[0]
	}
	if marks := where(current, func(m *mention) bool { return m.reading != nil && m.reading.mark != nil && m.counts() }); len(marks) > 0 {
		return slices.MaxFunc(marks, func(a, b *mention) int { return a.reading.compare(b.reading.stamp) })
	}
	look := bestLook(current)
	if len(rule.reviews) == 0 || !slices.ContainsFunc(n.mentions, (*mention).inLook) {
		if look != nil {
			return look
		}
		return current[0]
	}
	before := where(n.mentions, func(m *mention) bool { return !m.inLook() || m.reading.compare(rule.reviews[0].stamp) < 0 })
	hasSeenName := func(m *mention) bool { return m.name == rule.seenName }
	for _, candidates := range [][]*mention{where(before, hasSeenName), where(n.mentions, hasSeenName), before} {
		if look := bestLook(candidates); look != nil {
			return look
		}
		if len(candidates) > 0 {
			return currentMentions(candidates, rule.statedAs(true), true)[0]
		}
	}
	if stated := rule.statedAs(true); len(stated) > 0 {
		return stated[0]
	}
	return current[0]
}

// endingOf reports whether the best look at an item has ended it, and with which words.
func (v *View) endingOf(mentions []*mention) (ended bool, by *Source) {
	if bestLook(mentions) == nil {
		return false, nil
	}
	look := bestLook(where(mentions, (*mention).counts))
	if look == nil || !look.ending.Ended {
		return false, nil
	}
	cited := look.ending.EndedBy
	if cited == nil {
		return true, nil
	}
	if source, ok := v.messages[cited.Message].quote(cited.Quote, look.reading); ok {
		return true, &source
	}
	return false, nil
}

// judgeObjection says whether a contradiction stands. One that a person made or
// confirmed ends only when the objector takes it back, and one that someone
// voices after the words that ended it stands again.
func (v *View) judgeObjection(edge *ViewEdge, mentions []*mention) {
	ended, by := v.endingOf(mentions)
	// Words from before an objection cannot have ended it.
	ended = ended && (by == nil || compareSources(*by, edge.Sources[0]) >= 0)
	last := edge.Sources[len(edge.Sources)-1]
	withdrawn := by != nil && !slices.ContainsFunc(edge.Sources, func(s Source) bool { return s.Message != "" && s.Author != by.Author })
	withdrawn = withdrawn && edge.Sources[0].Author == by.Author
	voicedAgain := last.Message != "" && (v.messages[last.Message].look == nil || by != nil && last.stamp().compare(by.stamp()) > 0)
	if !ended || voicedAgain && len(edge.Sources) > 1 || len(edge.Reviews) > 0 && !withdrawn {
		edge.Stands = !edge.Aside
		return
	}
	edge.EndedBy, edge.Withdrawn = by, withdrawn
}

// isOpen reports whether a question is still open. A decision on it closes it,
// and so does a look. Until a look has read it, a fact that answers it closes it
// too. Options alone never do.
func (v *View) isOpen(n *node, mentions []*mention, rule *ruling) bool {
	looked := bestLook(mentions) != nil
	closes := func(b *bundle) bool {
		if b.to != n || !b.live() || b.edgeType != Resolves && b.edgeType != Answers {
			return false
		}
		from := v.typeOf(b.from)
		return b.edgeType == Resolves || from == Decision || from == Evidence && !looked
	}
	ended, by := v.endingOf(mentions)
	// A look must show its reason to close a question that a person has vouched for.
	ended = ended && (by != nil || !rule.confirmed)
	return !ended && !slices.ContainsFunc(n.bundles, closes)
}

// typeOf works out the type of a node that an edge holds, without waiting for the node to be refreshed.
func (v *View) typeOf(n *node) NodeType {
	rule := v.ruling(n.id)
	if rule.nodeType != "" {
		return rule.nodeType
	}
	return namingMention(n, currentMentions(n.mentions, rule.statedAs(true), true), rule).nodeType
}
