package badgerstore

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

var kills = flag.Int("kills", 3, "rounds of kill -9")

const victimEnv = "BADGERSTORE_TEST_VICTIM"

// textAt is what a victim stores at a position: mostly small, now and then large.
func textAt(at store.Position) string {
	if at%500 == 0 {
		return strings.Repeat(fmt.Sprintf("%08d", at), 20_000)
	}
	return strings.Repeat(fmt.Sprintf("%08d", at), 100)
}

// victim prints each acknowledgement, and answers it with another batch.
type victim struct {
	doc  docid.ID
	log  store.Log
	live chan struct{}
	end  store.Position
}

func (v *victim) Lost(err error) { panic(err) }

func (v *victim) Stored(r store.Batch) {
	select {
	case <-v.live:
		fmt.Println(v.doc, r.Position)
		v.log.Append([][]byte{[]byte(textAt(r.Position + 1))})
	default:
		v.end = r.Position
	}
}

func writeUntilKilled(dir string) {
	ctx := context.Background()
	s, err := Open(dir, Options{})
	for i := 0; i < 8 && err == nil; i++ {
		v := &victim{doc: docid.ID(fmt.Sprint("doc", i)), live: make(chan struct{})}
		if v.log, err = s.Follow(ctx, v.doc, v, nil); err == nil {
			close(v.live)
			v.log.Append([][]byte{[]byte(textAt(v.end + 1))})
		}
	}
	// Erasures keep Badger making and removing files, where a kill does most harm.
	for err == nil {
		doc := docid.ID(fmt.Sprint("doomed", rand.Uint64()))
		for i := 0; i < 20 && err == nil; i++ {
			err = s.PutSnapshot(ctx, doc, []byte("doomed"))
		}
		if err == nil {
			err = s.Erase(ctx, doc)
		}
	}
	panic(err)
}

func TestAKillLosesNoAcknowledgedBatch(t *testing.T) {
	dir := t.TempDir()
	random := rand.New(rand.NewPCG(1, 2))
	acknowledged := map[docid.ID]store.Position{}
	for range *kills {
		child := exec.CommandContext(t.Context(), os.Args[0])
		child.Env = append(os.Environ(), victimEnv+"="+dir)
		child.Stderr = os.Stderr
		out, err := child.StdoutPipe()
		st.Must(t, err)
		st.Must(t, child.Start())
		left := 1 + random.IntN(1000)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			var doc docid.ID
			var at store.Position
			_, err := fmt.Sscan(lines.Text(), &doc, &at)
			st.Must(t, err)
			if at <= acknowledged[doc] {
				t.Fatalf("%s lost its batches from %d on", doc, at)
			}
			acknowledged[doc] = at
			if left--; left == 0 {
				st.Must(t, child.Process.Kill())
			}
		}
		if err := child.Wait(); left > 0 {
			t.Fatal("the writer ended by itself:", err)
		}
	}
	s := open(t, dir, Options{})
	for doc, want := range acknowledged {
		var end store.Position
		st.Must(t, s.Read(t.Context(), doc, 1, math.MaxUint64, func(r store.Batch) error {
			st.Equal(t, st.Texts([]store.Batch{r}), textAt(r.Position))
			end = r.Position
			return nil
		}))
		if end < want {
			t.Errorf("%s ends at %d, but %d was acknowledged", doc, end, want)
		}
	}
}
