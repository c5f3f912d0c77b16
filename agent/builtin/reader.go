// Package builtin is the extractor that needs no network. Rules cut each message
// into clauses (package clause); small linear models, embedded here, judge which
// clauses matter and how they relate. docs/quality.md has the method and the figures.
package builtin

import (
	"slices"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Memory is how many turns a Reader remembers. To carry on where another left
// off, read that many earlier turns and discard their proposals.
const Memory = 200

// Reader reads the messages of one room. The same turns always give the same
// proposals. It is not safe for concurrent use.
type Reader struct {
	models   *models
	splitter *clause.Splitter
	read     int        // turns so far
	history  []*message // the last Memory of them
	members  members
	nouns    map[string]*noun
	gists    map[string]*point // the remembered nodes, for paraphrases to find
	decision *message          // the last that held one
	opening  *message          // the last whose question opened a debate
	features features          // scratch space

	// weigh, if set, is shown each choice of a link before it is made. The trainer learns from these.
	weigh func(p *point, candidates []candidate, types []graphcore.EdgeType)
}

// NewReader returns a Reader for a room in the given language, such as "es".
// The language is a hint: each message is read in the one it is written in.
func NewReader(language string) *Reader {
	return &Reader{
		models:   trained(),
		splitter: clause.NewSplitter(language),
		members:  members{},
		nouns:    map[string]*noun{},
		gists:    map[string]*point{},
	}
}

// Read proposes what the room's next turn adds to the graph. The proposal
// repeats each earlier node that one of its edges names, with that node's own
// message and quote, so it holds whether or not earlier ones were kept.
func (r *Reader) Read(turn graphcore.Turn) graphcore.Proposal {
	return r.propose(r.listen(turn))
}

func (r *Reader) propose(m *message) graphcore.Proposal {
	var d draft
	sources := m.sources()
	for _, p := range sources {
		if p.salience >= salient {
			r.state(&d, p)
		}
		switch {
		case p.kind == graphcore.Decision && p.stated:
			r.settle(&d, p)
		case p.Opening.Has(clause.Motion):
			r.table(&d, p)
		case p.kind != graphcore.Question:
			r.link(&d, p)
		}
	}
	if len(d.Nodes) == 0 && m.reactsAloud() && !slices.ContainsFunc(sources, (*point).states) {
		r.link(&d, m.whole())
	}
	if len(d.Nodes) == 0 {
		r.react(&d, m)
	}
	r.findConcepts(&d, m)
	r.remember(m)
	return d.Proposal
}

func (r *Reader) remember(m *message) {
	if len(r.history) == Memory {
		r.forget(r.history[0])
		r.history = slices.Delete(r.history, 0, 1)
	}
	r.history = append(r.history, m)
}

// forget also cuts the message's own references, which would otherwise chain
// the room's whole past to its present.
func (r *Reader) forget(m *message) {
	for _, p := range m.points {
		if r.gists[p.gist] == p {
			delete(r.gists, p.gist)
		}
		p.target, p.responses = nil, nil
	}
	for _, n := range m.nouns {
		if n.last == m.number {
			delete(r.nouns, n.key)
		}
	}
	r.members.forget(m.Turn, m.number)
	m.parent, m.nouns = nil, nil
	if r.opening == m {
		r.opening = nil
	}
}

// recent gives up to n of the messages before the one being read, oldest first.
func (r *Reader) recent(n int) []*message { return r.history[max(len(r.history)-n, 0):] }

// previous gives the message before the one being read, or an empty one.
func (r *Reader) previous() *message {
	if len(r.history) == 0 {
		return &message{}
	}
	return r.history[len(r.history)-1]
}
