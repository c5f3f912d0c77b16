package check_test

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/change"
)

// oracle is Automerge itself, in Node: see testdata/oracle.mjs.
type oracle struct {
	t    *testing.T
	node *exec.Cmd
	in   io.WriteCloser
	out  *json.Decoder
	uses int

	patchFailures int // see apply in oracle.mjs
}

type request struct {
	Seed       int      `json:"seed"`
	Room       bool     `json:"room"`
	Past       [][]byte `json:"past,omitempty"`
	Actors     int      `json:"actors"`
	Steps      int      `json:"steps"`
	Edit       string   `json:"edit,omitempty"`
	Suspect    []byte   `json:"suspect,omitempty"`
	Concurrent [][]byte `json:"concurrent,omitempty"`
	Snapshot   []byte   `json:"snapshot,omitempty"`
}

func newOracle(t *testing.T) *oracle {
	if _, err := os.Stat("../../webclient/node_modules/@automerge/automerge"); err != nil {
		t.Skip("needs Automerge for Node: run npm ci in webclient, or use task test")
	}
	o := &oracle{t: t}
	t.Cleanup(o.stop)
	return o
}

func (o *oracle) stop() {
	if o.node != nil {
		o.in.Close()
		_ = o.node.Wait()
		o.node, o.uses = nil, 0
	}
}

// ask returns the changes that Automerge wrote, or how it broke.
func (o *oracle) ask(r request) (changes []*change.Change, broke string) {
	if o.uses++; o.uses > 2000 { // WebAssembly memory never shrinks
		o.stop()
	}
	if o.node == nil {
		o.node = exec.Command("node", "testdata/oracle.mjs")
		o.in = must(o.node.StdinPipe())
		o.out = json.NewDecoder(must(o.node.StdoutPipe()))
		if err := o.node.Start(); err != nil {
			o.t.Fatal(err)
		}
	}
	var answer struct {
		Changes     [][]byte
		Broke       string
		PatchFailed bool
	}
	if err := json.NewEncoder(o.in).Encode(r); err != nil {
		o.t.Fatal(err)
	}
	if err := o.out.Decode(&answer); err != nil {
		o.t.Fatalf("node testdata/oracle.mjs gave no answer: %v", err)
	}
	if answer.PatchFailed {
		o.patchFailures++
	}
	if answer.Broke != "" {
		o.stop()
	}
	for _, raw := range answer.Changes {
		c, err := change.Parse(raw)
		if err != nil {
			o.t.Fatalf("seed %d: refused what Automerge wrote: %v\n%x", r.Seed, err, raw)
		}
		changes = append(changes, c)
	}
	return changes, answer.Broke
}

func raws(changes []*change.Change) (out [][]byte) {
	for _, c := range changes {
		out = append(out, c.Raw)
	}
	return out
}
