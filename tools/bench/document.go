package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/graphcore"
)

// document is every change that the generator has made to one document. Its
// clients share it, and each keeps only which of the changes it holds: that is
// what keeps the generator light. Its lock covers their state too.
type document struct {
	id    docid.ID
	token string
	// isText is set where changes type characters, and do not add messages.
	isText bool

	mu      sync.Mutex
	graph   *history.Graph
	changes []made // by index in the graph
	size    int    // of all changes
	list    opID   // the messages, or the text
	cursors []*delivery
	random  *rand.Rand
	clients []*client

	// For the floor, which cannot be asked what it has: the first change that it
	// has not been sent, and the size of its file.
	unrelayed   history.Index
	relayedSize int
}

type made struct {
	raw []byte
	// op is the change's last.
	op opID
	// delivery is nil for a change that is not timed.
	delivery *delivery
	relayed  bool // to the floor
}

type opID struct {
	counter uint32
	actor   []byte
}

func (a opID) compare(b opID) int {
	return cmp.Or(cmp.Compare(a.counter, b.counter), bytes.Compare(a.actor, b.actor))
}

// delivery follows one message until the last peer has it.
type delivery struct {
	sentAt  time.Time
	lacking int
	took    time.Duration
	done    chan struct{}
}

func newDelivery(sentAt time.Time, receivers int) *delivery {
	return &delivery{sentAt: sentAt, lacking: receivers, done: make(chan struct{})}
}

func (d *delivery) arrive() {
	if d == nil {
		return
	}
	if d.lacking--; d.lacking == 0 {
		d.took = time.Since(d.sentAt)
		close(d.done)
	}
}

func newDocument(id docid.ID, token string, seed int) *document {
	return &document{id: id, token: token, graph: history.New(), random: rand.New(rand.NewPCG(1, uint64(seed)))}
}

const textKey = "text"

// textRoot is the first change of a plain document that holds one text.
func textRoot(id docid.ID) *change.Change {
	return change.Encode(change.Draft{
		Actor: id.Bytes(), Seq: 1, StartOp: 1, Ops: []change.Op{{Key: []byte(textKey), Action: change.MakeText}},
	})
}

func (d *document) setRoot(root *change.Change) error {
	for ops := root.Ops(); ops.Next(); {
		if key := string(ops.Op.Key); key == textKey || key == string(graphcore.SectionMessages) {
			d.list, d.isText = opID{ops.ID.Counter, root.Actor}, key == textKey
			d.add(root, nil)
			return nil
		}
	}
	return errors.New("the document's first change makes no list")
}

func (d *document) add(c *change.Change, timed *delivery) history.Index {
	i, err := d.graph.Add(c)
	if err != nil {
		panic(fmt.Sprintf("the generator made a bad change: %v", err))
	}
	d.changes = append(d.changes, made{raw: c.Raw, op: opID{uint32(c.MaxOp()), c.Actor}, delivery: timed})
	d.size += len(c.Raw)
	return i
}

// find gives a received change's index, which proves that it is one that was sent.
func (d *document) find(chunk []byte) (history.Index, error) {
	c, err := change.Parse(chunk)
	if err != nil {
		return 0, err
	}
	// Synapse makes a room's root itself.
	if d.graph.Len() == 0 {
		return 0, d.setRoot(c)
	}
	i, found := d.graph.Find(c.Hash)
	if !found {
		return 0, fmt.Errorf("the server sent change %s, which nobody wrote", c.Hash)
	}
	return i, nil
}

// presence is what the web client broadcasts as a pointer moves. Its last four
// bytes are the number that the generator knows it by.
type presence struct {
	Kind   string             `cbor:"kind"`
	Member string             `cbor:"member"`
	Name   string             `cbor:"name"`
	Cursor map[string]float64 `cbor:"cursor"`
	Number []byte             `cbor:"n"`
}

func (d *document) moveCursor(actor []byte, timed *delivery) []byte {
	payload, _ := cbor.Marshal(presence{
		Kind: "presence", Member: fmt.Sprintf("%.8x", actor), Name: "Ana Ruiz",
		Cursor: map[string]float64{"x": d.random.Float64(), "y": d.random.Float64()},
		Number: binary.BigEndian.AppendUint32(nil, uint32(len(d.cursors))),
	})
	d.cursors = append(d.cursors, timed)
	return payload
}

func (d *document) sawCursor(payload []byte) error {
	if at := len(payload) - 4; at >= 0 {
		if n := int(binary.BigEndian.Uint32(payload[at:])); n < len(d.cursors) {
			d.cursors[n].arrive()
			return nil
		}
	}
	return errors.New("the server sent a cursor that nobody moved")
}

var vocabulary = strings.Fields(`we should could ship the release on Friday Monday if tests pass because users asked
	for it I think that not a plan cost risk is too high low but maybe after review database migration will take two
	days weeks who owns this agree disagree why cache queue rollback budget customers latency and then decide`)

// content is a message of about 65 characters, or one character of text.
func (d *document) content(author []byte) string {
	if d.isText {
		return string(rune('a' + d.random.IntN(26)))
	}
	words := make([]string, 6+d.random.IntN(12))
	for i := range words {
		words[i] = vocabulary[d.random.IntN(len(vocabulary))]
	}
	const start, gap = 1_800_000_000_000, 4000
	at := int64(start + gap*len(d.changes) + d.random.IntN(gap))
	return graphcore.Message{Author: fmt.Sprintf("%.8x", author), Clock: at, SentAt: at, Text: strings.Join(words, " ")}.Entry().Text
}
