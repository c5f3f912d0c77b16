package graphcore

import (
	"slices"
	"strings"
)

type reading struct {
	stamp
	kind     ReadingKind
	summary  string
	mentions []mention
	counts   int // the messages for which it is the one that counts
	failures int // of those, the ones on which the model gave up
}

// mention is one statement of a node or an edge, by a reading or by a review.
type mention struct {
	node *node // one of these two is set
	edge *edge

	nodeType NodeType
	name     string
	edgeType EdgeType
	from, to *node

	review  *review // or else all that follows
	reading *reading
	index   int // in the reading
	message *message
	covered bool // the reading is of that message, and does not merely cite it
	quote   string
	offset  int // of the quote in the message
}

// preference lists the kinds that read messages, best first.
var preference = []ReadingKind{KindModel, KindBuiltin, KindProvisional, KindFailed}

func compareReadings(a, b *reading) int {
	if a.kind != b.kind {
		return slices.Index(preference, a.kind) - slices.Index(preference, b.kind)
	}
	return a.compare(b.stamp)
}

// counts reports whether the mention's reading is the one that counts: for the
// cited message if it covers that, and otherwise for any message.
func (m *mention) counts() bool {
	switch {
	case m.review != nil:
		return true
	case m.covered:
		return m.message.best == m.reading
	}
	return m.reading.counts > 0
}

// provisional is false once the model has given up: nothing better will come.
func (m *mention) provisional() bool {
	switch {
	case m.review != nil || m.reading.kind != KindProvisional:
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
	v.sawClock(parsed.Clock)
	id := entry.ID()
	if parsed.Kind != KindSummary && !slices.Contains(preference, parsed.Kind) || !addNew(v.readings, id) {
		return
	}
	r := &reading{stamp: stamp{parsed.Clock, id}, kind: parsed.Kind, summary: parsed.Summary}
	if r.kind == KindSummary {
		if r.summary != "" && (v.summary == nil || r.compare(v.summary.stamp) > 0) {
			v.summary = r
		}
		return
	}
	slices.Sort(parsed.Messages)
	for _, covered := range parsed.Messages {
		v.cover(v.message(covered), r)
	}

	// Mentions are pointed to, so the list must never grow past this capacity.
	r.mentions = make([]mention, 0, len(parsed.Nodes)+len(parsed.Edges))
	cite := func(m mention, message, quote string) {
		if isBlank(quote) {
			return
		}
		m.reading, m.index, m.message, m.quote = r, len(r.mentions), v.message(message), quote
		_, m.covered = slices.BinarySearch(parsed.Messages, message)
		r.mentions = append(r.mentions, m)
		cited := &r.mentions[m.index]
		m.message.cited = append(m.message.cited, cited)
		if m.message.arrived {
			v.verify(cited)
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
}

func (v *View) nodeMention(n Node) mention {
	return mention{node: v.node(n.ID), nodeType: n.Type, name: n.Name}
}

func (v *View) edgeMention(e Edge) mention {
	return mention{edge: v.edge(e.ID), edgeType: e.Type, from: v.node(e.From), to: v.node(e.To)}
}

// cover notes that r read m.
func (v *View) cover(m *message, r *reading) {
	better := m.best == nil || compareReadings(r, m.best) < 0
	if !better && (m.failed || r.kind != KindFailed) {
		return
	}
	v.tally(m, -1)
	if better {
		m.best = r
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
		v.timeline.atDepth[m.depth()] += by
	}
	r := m.best
	if r == nil {
		return
	}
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

// verify is the only way from a reading into the graph: the quote must be in its message.
func (v *View) verify(m *mention) {
	if m.offset = strings.Index(m.message.Text, m.quote); m.offset < 0 {
		return
	}
	if n := m.node; n != nil {
		if len(n.mentions) == 0 {
			// Edges and reviews may have been waiting for it.
			v.touchEdgesOf(n)
			v.stale.reviews = v.stale.reviews || v.awaited[n.id]
			v.names.unlisted = append(v.names.unlisted, m)
		}
		n.mentions = append(n.mentions, m)
	} else {
		e := m.edge
		if len(e.mentions) == 0 || e.mentions[0].from != m.from || e.mentions[0].to != m.to {
			m.from.edges = append(m.from.edges, e)
			m.to.edges = append(m.to.edges, e)
		}
		e.mentions = append(e.mentions, m)
	}
	v.touch(m)
}
