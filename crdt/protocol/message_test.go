package protocol_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/automerge/automerge-go"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/protocol"
)

func badSync(t testing.TB, name string) []byte {
	data, err := os.ReadFile("../testdata/bad-sync/" + name + ".sync")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestMalformedMessagesAreRefusedWithTheirCause(t *testing.T) {
	for name, cause := range map[string]string{"bloomzero": "Bloom", "bloomprobes": "probes", "hugecount": "claims"} {
		if _, err := protocol.Decode(badSync(t, name)); !errors.Is(err, protocol.ErrMalformed) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	whole := badSync(t, "control")
	m, _ := protocol.Decode(whole)
	m.TakesV2 = false
	for n := range len(m.Encode()) {
		if _, err := protocol.Decode(whole[:n]); err == nil {
			t.Errorf("a message cut at %d bytes was read", n)
		}
	}
}

func edit(t *testing.T, doc *automerge.Doc, times int) {
	for i := range times {
		if err := doc.RootMap().Set("n", i); err != nil {
			t.Fatal(err)
		}
		if _, err := doc.Commit(""); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAutomergeItselfSyncsWithASession(t *testing.T) {
	theirs := automerge.New()
	edit(t, theirs, 300)
	fork, _ := theirs.Fork()
	edit(t, fork, 300)
	edit(t, theirs, 300)
	ours := newNode(false)
	history, _ := fork.Changes()
	for _, c := range history {
		parsed, err := change.Parse(c.Save())
		if err != nil {
			t.Fatal(err)
		}
		if _, err := ours.add(parsed); err != nil {
			t.Fatal(err)
		}
	}

	state := automerge.NewSyncState(theirs)
	near, far, sent := &end{node: ours, session: protocol.NewSession(ours.log, protocol.Options{})}, &end{}, 0
	for range 20 {
		if m, ok := state.GenerateMessage(); ok {
			near.inbox = append(near.inbox, m.Bytes())
			sent += len(m.Changes())
			near.listen(t)
		}
		if near.speak(far) {
			m, err := state.ReceiveMessage(far.inbox[len(far.inbox)-1])
			if err != nil {
				t.Fatal(err)
			}
			sent += len(m.Changes())
		}
	}
	if len(theirs.Heads()) != 2 || ours.log.Len() != 900 {
		t.Fatalf("they have %d heads and we have %d changes", len(theirs.Heads()), ours.log.Len())
	}
	if sent > 610 {
		t.Errorf("%d changes were sent where 600 were lacking: the Bloom filters disagree", sent)
	}
}

func TestChangesWaitForTheirDependenciesWithinABudget(t *testing.T) {
	writer := newNode(false)
	writer.actor = []byte("writer")
	var chunks [][]byte
	for range 50 {
		chunks = append(chunks, writer.write().Raw)
	}
	slices.Reverse(chunks)
	budget := &protocol.Budget{Limit: 30_000}
	receive := func(chunks [][]byte) (*node, *protocol.Session, error) {
		n := newNode(false)
		s := protocol.NewSession(n.log, protocol.Options{Budget: budget})
		return n, s, s.Receive(protocol.Message{Heads: writer.log.Heads(), Changes: chunks}, n.add)
	}

	n, waiting, err := receive(chunks[:49])
	if m, _ := waiting.Next(); err != nil || n.log.Len() != 0 || !slices.Equal(m.Need, []change.Hash{writer.all[0].Hash}) {
		t.Fatalf("error %v, %d changes, need %v", err, n.log.Len(), m.Need)
	}
	_, over, err := receive(chunks[:49])
	if !errors.Is(err, change.ErrLimit) {
		t.Fatalf("past the budget: %v", err)
	}
	over.Close()
	waiting.Close()
	if n, _, err = receive(chunks); err != nil || n.log.Len() != 50 {
		t.Fatalf("error %v, %d changes", err, n.log.Len())
	}
}

func FuzzMessage(f *testing.F) {
	seeds, _ := filepath.Glob("../testdata/bad-sync/*.sync")
	for _, seed := range seeds {
		if data, _ := os.ReadFile(seed); len(data) < 1000 {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := protocol.Decode(data)
		if err != nil {
			return
		}
		again, err := protocol.Decode(m.Encode())
		if err != nil || !bytes.Equal(again.Encode(), m.Encode()) {
			t.Fatalf("does not survive encoding: %v", err)
		}
		n := newNode(false)
		n.actor = []byte("a")
		n.write()
		s := protocol.NewSession(n.log, protocol.Options{})
		if s.Receive(m, n.add) == nil {
			if s.Next(); s.Due() {
				t.Fatal("has more to say after answering")
			}
		}
	})
}

// A stock client drops a document from its cache and loads it again from storage,
// which may lack the latest changes. Its socket stays open.
func TestAPeerThatFallsBackToAnOlderCopyCatchesUp(t *testing.T) {
	for _, editsFirst := range []bool{false, true} {
		ours := newNode(false)
		near := &end{node: ours, session: protocol.NewSession(ours.log, protocol.Options{})}
		converse := func(state *automerge.SyncState) {
			for far := new(end); ; {
				m, ok := state.GenerateMessage()
				if ok {
					near.inbox = append(near.inbox, m.Bytes())
					near.listen(t)
				}
				if !near.speak(far) {
					return
				}
				if _, err := state.ReceiveMessage(far.inbox[len(far.inbox)-1]); err != nil {
					t.Fatal(err)
				}
			}
		}
		theirs := automerge.New()
		edit(t, theirs, 3)
		older, _ := theirs.Fork()
		edit(t, theirs, 3)
		converse(automerge.NewSyncState(theirs))
		if editsFirst {
			edit(t, older, 1)
		}
		converse(automerge.NewSyncState(older))
		if held, _ := older.Changes(); len(held) != ours.log.Len() || len(held) < 6 {
			t.Errorf("editing first %v: the peer has %d changes of %d", editsFirst, len(held), ours.log.Len())
		}
	}
}

func TestASessionKeepsLittleOfWhatAPeerClaims(t *testing.T) {
	n := newNode(false)
	n.actor = []byte("a")
	known := n.write().Hash
	m := protocol.Message{Heads: make([]change.Hash, 20_000), Need: slices.Repeat([]change.Hash{known}, 20_000)}
	for i := range m.Heads {
		binary.BigEndian.PutUint32(m.Heads[i][:], uint32(i))
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	s, before := protocol.NewSession(n.log, protocol.Options{}), heap()
	for range 3 {
		if err := s.Receive(m, n.add); err != nil {
			t.Fatal(err)
		}
	}
	if kept := heap() - before; kept > 200<<10 {
		t.Errorf("the session keeps %d KiB", kept>>10)
	}
	if answer, ranks := s.Next(); len(ranks) != 1 || answer.Need[0] != m.Heads[0] {
		t.Errorf("answered with %d changes and a need of %d", len(ranks), len(answer.Need))
	}
}
