// Package builtin is the extractor that needs no network. This package is its first
// reading, of one message at a time; package look is its second. Rules cut each message
// into clauses (package clause), and read what a speaker does in so many words: an option,
// a rebuttal, a decision. Small linear models, embedded here, judge which of the other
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
	models   *Models
	splitter *clause.Splitter
	read     int        // turns so far
	history  []*message // the last Memory of them
	members  members
	nouns    map[string]*noun
	gists    map[string]*point // the remembered nodes, for paraphrases to find
	opening  *message          // the last whose question opened a debate
	heading  heading
	features features // scratch space
	lesson   *Lesson  // while Study reads a turn
}

// NewReader returns a Reader for a room in the given language, such as "es".
// The language is a hint: each message is read in the one it is written in.
func NewReader(language string) *Reader { return NewReaderWith(Trained(), language) }

// NewReaderWith returns a Reader that uses other models than the embedded ones.
func NewReaderWith(models *Models, language string) *Reader {
	return &Reader{
		models:   models,
		splitter: clause.NewSplitter(language),
		members:  members{},
		nouns:    map[string]*noun{},
		gists:    map[string]*point{},
	}
}

// Read proposes what the room's next turn adds to the graph. The proposal
// repeats each earlier node that one of its edges names, with that node's own
// message and quote, so it holds whether or not earlier ones were kept.
//
// A reply responds to its parent or to nothing. Use ReadReply if the Reader may have forgotten the parent.
func (r *Reader) Read(turn graphcore.Turn) graphcore.Proposal {
	return r.propose(r.listen(turn, r.remembered(turn.ReplyTo)))
}

// ReadReply is Read for a turn that replies to parent, however long ago that was said.
func (r *Reader) ReadReply(turn, parent graphcore.Turn) graphcore.Proposal {
	known := r.remembered(parent.ID)
	if known == nil {
		// The parent is read by itself, so that it does not count as the latest talk.
		apart := NewReaderWith(r.models, "")
		*apart.splitter = *r.splitter
		apart.Read(parent)
		known = apart.previous()
		known.number = r.read - Memory
	}
	return r.propose(r.listen(turn, known))
}

// remembered returns the message with an id, or nil.
func (r *Reader) remembered(id string) *message {
	if id != "" {
		for _, m := range slices.Backward(r.history) {
			if m.ID == id {
				return m
			}
		}
	}
	return nil
}

func (r *Reader) propose(m *message) graphcore.Proposal {
	var d draft
	confirmed := r.confirm(&d, m)
	for _, p := range m.sources() {
		if confirmed && p.salience < salient {
			continue
		}
		if p.salience >= salient {
			r.state(&d, p)
		}
		switch {
		case p.kind == graphcore.Decision:
			r.settle(&d, p, nil)
		case p.Opening.Has(clause.Motion):
			r.table(&d, p)
		case p.kind != graphcore.Question:
			r.respond(&d, p)
		}
	}
	if len(d.Nodes) == 0 {
		r.react(&d, m)
	}
	if to := r.respondedTo(m); to != nil && (m.onlyObjects() || m.opening().Has(clause.No|clause.Contrast) && !m.assents) {
		to.doubted = true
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
		for _, node := range []*point{p, p.decision} {
			if node != nil && node.message == m {
				if r.gists[node.gist] == node {
					delete(r.gists, node.gist)
				}
				node.target, node.responses = nil, nil
			}
		}
		p.ruled, p.decision = nil, nil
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
