package graphcore

import (
	"slices"
	"strings"
)

type reading struct {
	stamp
	kind     ReadingKind
	messages []string // sorted
	mentions []mention
	counts   int // how many messages have it as the reading that counts
	failures int // how many of those the model gave up on

	edits    map[string]string // the edit that it read of each edited message
	outdated map[*node]bool    // the nodes of a look that cite words that have since changed
	mark     *review           // set if this stands for the items of a person's mark

	summary  string
	revision int

	actions     []ActionItem
	topics      []TopicStart
	suggestions []Suggestion
}

func (r *reading) covers(message string) bool {
	_, found := slices.BinarySearch(r.messages, message)
	return found
}

// mention is one statement of a node or an edge, by a reading or by a review.
type mention struct {
	node *node // one of these two is set
	edge *edge

	nodeType NodeType
	name     string
	edgeType EdgeType
	from, to *node

	// A review sets only the next field, and a reading sets all those after it.
	review   *review
	reading  *reading
	index    int // its place in the reading
	message  *message
	covered  bool // the reading is of that message, and does not merely cite it
	quote    string
	offset   int // where the quote starts in the message, or -1 if it is not there
	reworded bool
	ending   Ending
}

// preference lists the kinds that read messages, best first.
var preference = []ReadingKind{KindModelLook, KindBuiltinLook, KindModel, KindBuiltin, KindProvisional, KindFailed, KindAssistant}

// compareReadings puts the better reading first. Within a kind that is the
// earlier first reading, but the later look, since it knew more of the talk.
func compareReadings(a, b *reading) int {
	switch {
	case a.kind != b.kind:
		return slices.Index(preference, a.kind) - slices.Index(preference, b.kind)
	case a.kind.IsLook():
		return b.compare(a.stamp)
	}
	return a.compare(b.stamp)
}

func (m *mention) inLook() bool { return m.review == nil && m.reading.kind.IsLook() }

// inFirstReading reports whether a reading or a mark stated it, and not a look or an assistant.
func (m *mention) inFirstReading() bool { return m.review == nil && !m.inLook() && !m.byAssistant() }

// reread reports whether a first reading stated it in a message that a look has since read.
func (m *mention) reread() bool {
	return m.inFirstReading() && m.reading.mark == nil && m.message.look != nil
}

// counts reports whether the mention's reading is the one that counts: for the
// cited message if it covers that, and otherwise for any message.
func (m *mention) counts() bool {
	switch {
	case m.review != nil:
		return true
	case m.reading.mark != nil:
		return !m.reading.mark.undone
	case m.covered:
		return m.message.best == m.reading || m.message.look == m.reading
	}
	return m.reading.counts > 0
}

// provisional is false once the model has given up: nothing better will come.
func (m *mention) provisional() bool {
	switch {
	case m.review != nil || m.reading.kind != KindProvisional || m.message.lookDepth() == depthModel:
		return false
	case m.covered:
		return !m.message.failed
	}
	return m.reading.failures == 0
}

func (n Node) wellFormed() bool {
	return n.ID != "" && !strings.HasPrefix(n.ID, personPrefix) && n.Type.Writable() && isNodeName(n.Name)
}

func (e Edge) wellFormed() bool {
	return e.ID != "" && e.Type.Writable() && e.From != "" && e.To != "" && e.From != e.To
}

func (v *View) addReading(entry Entry) {
	parsed, ok := parse(entry.Text, readingField)
	if !ok {
		return
	}
	at, placed := v.order.place(entry, parsed.Clock, parsed.After)
	if !placed || parsed.Kind != KindSummary && !slices.Contains(preference, parsed.Kind) || !addNew(v.readings, at.id) {
		return
	}
	r := &reading{stamp: at, kind: parsed.Kind, messages: parsed.Messages, summary: strings.TrimSpace(parsed.Summary), revision: parsed.Revision}
	if r.kind == KindSummary {
		if r.summary != "" && (v.summary == nil || r.compare(v.summary.stamp) > 0) {
			v.summary = r
		}
		return
	}
	slices.Sort(r.messages)
	for _, edit := range parsed.Edits {
		if r.edits == nil {
			r.edits = map[string]string{}
		}
		r.edits[edit.Message] = edit.Review
	}
	if r.kind == KindAssistant {
		v.addAssistantReading(r, &parsed)
		return
	}
	for _, id := range r.messages {
		m := v.message(id)
		m.readings = append(m.readings, r)
		v.cover(m, r)
	}
	if r.kind.IsLook() {
		r.actions, r.topics, r.suggestions = parsed.Actions, parsed.Topics, parsed.Suggestions
		v.awaitNotes(&parsed)
		v.looks, v.notes = append(v.looks, r), nil
		if at.compare(v.lastLook) > 0 {
			v.lastLook = at
		}
	}
	v.addMentions(r, &parsed)
}

func (v *View) addMentions(r *reading, parsed *Reading) {
	// Mentions are pointed to, so the list must never grow past this capacity.
	r.mentions = make([]mention, 0, len(parsed.Nodes)+len(parsed.Edges))
	cite := func(m mention, message, quote string) {
		if isBlank(quote) {
			return
		}
		m.reading, m.index, m.message, m.quote = r, len(r.mentions), v.message(message), quote
		m.covered, m.offset = r.covers(message), -1
		r.mentions = append(r.mentions, m)
		cited := &r.mentions[m.index]
		m.message.cited = append(m.message.cited, cited)
		if by := m.ending.EndedBy; by != nil {
			ender := v.message(by.Message)
			ender.ends = append(ender.ends, cited)
		}
	}
	for _, n := range parsed.Nodes {
		if n.wellFormed() {
			cite(v.nodeMention(n), n.Message, n.Quote)
		}
	}
	for _, e := range parsed.Edges {
		if e.wellFormed() {
			cite(v.edgeMention(e), e.Message, e.Quote)
		}
	}
	if r.kind.IsLook() {
		v.verifyLook(r)
		return
	}
	for i := range r.mentions {
		v.verify(&r.mentions[i])
	}
}

func (v *View) nodeMention(n Node) mention {
	return mention{node: v.node(n.ID), nodeType: n.Type, name: n.Name, reworded: n.Reworded, ending: n.Ending}
}

func (v *View) edgeMention(e Edge) mention {
	return mention{edge: v.edge(e.ID), edgeType: e.Type, from: v.node(e.From), to: v.node(e.To), ending: e.Ending}
}

// cover notes that r read m.
func (v *View) cover(m *message, r *reading) {
	if !m.isUnchangedSince(r) {
		return
	}
	counting := &m.best
	if r.kind.IsLook() {
		counting = &m.look
	}
	better := *counting == nil || compareReadings(r, *counting) < 0
	if !better && (m.failed || r.kind != KindFailed) {
		return
	}
	v.tally(m, -1)
	if better {
		*counting = r
	}
	m.failed = m.failed || r.kind == KindFailed
	v.tally(m, +1)
	for _, cited := range m.cited {
		v.touch(cited)
	}
	if m.arrived {
		v.changes.message(m)
	}
}

// tally takes a message out of the counts that its readings affect, or puts it back.
func (v *View) tally(m *message, by int) {
	if m.arrived {
		v.timeline.count(m, by)
	}
	for _, r := range []*reading{m.best, m.look} {
		if r != nil {
			v.tallyReading(r, m, by)
		}
	}
}

func (v *View) tallyReading(r *reading, m *message, by int) {
	counted, failed := r.counts > 0, r.failures > 0
	r.counts += by
	if m.failed {
		r.failures += by
	}
	if counted != (r.counts > 0) || failed != (r.failures > 0) {
		for i := range r.mentions {
			v.touch(&r.mentions[i])
		}
	}
}

// verify is the only way from a reading into the graph: the quote must be in its
// message, as that is now. It takes out a mention of which this has stopped being true.
func (v *View) verify(m *mention) {
	was := m.offset
	if m.offset = -1; m.message.isCurrentIn(m.reading) && !m.reading.outdated[m.node] {
		m.offset = strings.Index(m.message.Text, m.quote)
	}
	if m.offset == was {
		return
	}
	v.touch(m)
	v.stale.reviews = v.stale.reviews || m.message.marked
	switch {
	case was < 0:
		v.attach(m)
	case m.offset < 0:
		v.detach(m)
	}
}

func (v *View) attach(m *mention) {
	if e := m.edge; e != nil {
		if len(e.mentions) == 0 || e.mentions[0].from != m.from || e.mentions[0].to != m.to {
			m.from.edges = append(m.from.edges, e)
			m.to.edges = append(m.to.edges, e)
		}
		e.mentions = append(e.mentions, m)
		return
	}
	n := m.node
	if len(n.mentions) == 0 {
		// Edges and reviews may have been waiting for it.
		v.touchEdgesOf(n)
		v.stale.reviews = v.stale.reviews || v.awaited[n.id]
	}
	if len(n.mentions) == 0 || m.inLook() {
		v.names.unlisted = append(v.names.unlisted, m)
	}
	n.mentions = append(n.mentions, m)
}

func (v *View) detach(m *mention) {
	isIt := func(other *mention) bool { return other == m }
	if e := m.edge; e != nil {
		e.mentions = slices.DeleteFunc(e.mentions, isIt)
		return
	}
	m.node.mentions = slices.DeleteFunc(m.node.mentions, isIt)
	v.touchEdgesOf(m.node)
	v.stale.reviews = true
}
