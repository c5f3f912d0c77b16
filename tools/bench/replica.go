package main

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
)

// replica is the part of a document that one client holds. Call its methods
// with the document's lock held.
type replica struct {
	doc *document
	// It holds every change below base, and those in extra.
	base  history.Index
	extra map[history.Index]bool
	heads []history.Index
	// parked have come before a dependency.
	parked []history.Index

	actor []byte
	seq   uint64
	own   history.Index // its latest change
	last  opID          // the highest op that it holds
}

// emptyReplica has an actor of its own, as each page load does.
func emptyReplica(doc *document) *replica {
	r := &replica{doc: doc, extra: map[history.Index]bool{}, actor: make([]byte, 16)}
	rand.Read(r.actor)
	return r
}

// catchUp takes all that has been written, as a stored copy would hold it.
func (r *replica) catchUp() {
	r.base, r.heads = history.Index(r.doc.graph.Len()), r.doc.graph.AppendHeads(nil)
	clear(r.extra)
	for _, head := range r.heads {
		r.see(head)
	}
}

func (r *replica) see(i history.Index) {
	if op := r.doc.changes[i].op; op.compare(r.last) > 0 {
		r.last = op
	}
}

func (r *replica) holds(i history.Index) bool { return i < r.base || r.extra[i] }
func (r *replica) lacks(i history.Index) bool { return !r.holds(i) }
func (r *replica) count() int                 { return int(r.base) + len(r.extra) }

func (r *replica) hold(i history.Index) {
	if i != r.base {
		r.extra[i] = true
	} else {
		for r.base++; r.extra[r.base]; r.base++ {
			delete(r.extra, r.base)
		}
	}
	deps := r.doc.graph.Deps(i)
	r.heads = append(slices.DeleteFunc(r.heads, func(head history.Index) bool { return slices.Contains(deps, head) }), i)
	r.see(i)
}

// receive takes chunks from the server: changes, or a whole saved document.
func (r *replica) receive(chunks []byte) error {
	parts, err := change.Split(chunks)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if isSavedDocument(part) {
			err = r.receiveDocument(part)
		} else if i, findErr := r.doc.find(part); findErr == nil {
			r.parked = append(r.parked, i)
		} else {
			err = findErr
		}
		if err != nil {
			return err
		}
	}
	// Indexes are in causal order, so one pass in that order is enough.
	slices.Sort(r.parked)
	r.parked = slices.DeleteFunc(r.parked, func(i history.Index) bool {
		if r.lacks(i) && !slices.ContainsFunc(r.doc.graph.Deps(i), r.lacks) {
			r.hold(i)
			r.doc.changes[i].delivery.arrive()
		}
		return r.holds(i)
	})
	return nil
}

const chunkTypeAt = 8

func isSavedDocument(chunk []byte) bool { return chunk[chunkTypeAt] == 0 }

// receiveDocument takes a saved document at its word: it reads the heads, which
// follow the chunk's length and the list of actors.
func (r *replica) receiveDocument(chunk []byte) error {
	rest := chunk[chunkTypeAt+1:]
	number := func() uint64 {
		n, size := binary.Uvarint(rest)
		rest = rest[max(size, 0):]
		return min(n, uint64(len(rest)))
	}
	number()
	for range number() {
		size := number()
		rest = rest[size:]
	}
	var heads []history.Index
	for range number() {
		var hash change.Hash
		rest = rest[copy(hash[:], rest):]
		head, found := r.doc.graph.Find(hash)
		if !found {
			return errors.New("the server sent a document with a head that nobody wrote")
		}
		heads = append(heads, head)
	}
	for i := r.base; int(i) < r.doc.graph.Len(); i++ {
		if r.covers(heads, i) {
			r.parked = append(r.parked, i)
		}
	}
	return nil
}

func (r *replica) covers(heads []history.Index, i history.Index) bool {
	return slices.ContainsFunc(heads, func(head history.Index) bool { return r.doc.graph.Precedes(i, head) })
}

// since gives, in order, the held changes that are not in the past of heads.
func (r *replica) since(heads []history.Index) []history.Index {
	from := history.Index(0)
	for _, head := range heads {
		from = max(from, r.doc.graph.Floor(head))
	}
	var found []history.Index
	for i := from; int(i) < r.doc.graph.Len(); i++ {
		if r.holds(i) && !r.covers(heads, i) {
			found = append(found, i)
		}
	}
	return found
}

func (r *replica) hashes(indexes []history.Index) []change.Hash {
	hashes := make([]change.Hash, len(indexes))
	for n, i := range indexes {
		hashes[n] = r.doc.graph.Hash(i)
	}
	slices.SortFunc(hashes, change.Hash.Compare)
	return hashes
}

// held gives the indexes of those of the hashes that the replica holds.
func (r *replica) held(hashes []change.Hash) []history.Index {
	indexes := make([]history.Index, 0, len(hashes))
	for _, hash := range hashes {
		if i, found := r.doc.graph.Find(hash); found && r.holds(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// write makes a change of one op. A message goes at the end of the list; a
// typist goes on from their own last character.
func (r *replica) write(timed *delivery) history.Index {
	after := r.last
	if r.doc.isText && r.seq > 0 {
		after = r.doc.changes[r.own].op
	}
	op := change.Op{
		Object: change.ID{Counter: r.doc.list.counter, Actor: 1},
		Insert: true, Action: change.Set, Value: change.StringValue(r.doc.content(r.actor)),
	}
	if r.count() > 1 {
		op.Element = change.ID{Counter: after.counter, Actor: 2}
	}
	deps := r.heads
	// Automerge makes each change depend on its actor's last, head or not.
	if r.seq > 0 && !slices.Contains(deps, r.own) {
		deps = append(slices.Clone(deps), r.own)
	}
	r.seq++
	i := r.doc.add(change.Encode(change.Draft{
		Actor: r.actor, Seq: r.seq, StartOp: uint64(r.last.counter) + 1, Time: time.Now().Unix(),
		Deps: r.hashes(deps), Others: [][]byte{r.doc.list.actor, after.actor}, Ops: []change.Op{op},
	}), timed)
	r.hold(i)
	r.own = i
	return i
}
