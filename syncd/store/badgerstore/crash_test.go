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
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

var (
	kills     = flag.Int("kills", 3, "rounds of kill -9")
	smallDisk = flag.String("small-disk", "", "an empty folder on a file system of about 200 MB, which the test fills")
)

const victimEnv = "BADGERSTORE_TEST_VICTIM"

// textAt is what a victim stores at a position: mostly small, now and then sealed.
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

func TestARealDiskFillsUpWithoutACrash(t *testing.T) {
	if *smallDisk == "" {
		t.Skip("needs -small-disk")
	}
	dir, filler := filepath.Join(*smallDisk, "store"), filepath.Join(*smallDisk, "filler")
	t.Cleanup(func() { os.RemoveAll(dir); os.Remove(filler) })
	s := open(t, dir, Options{})
	burst := slices.Repeat([]string{st.Noise(2000)}, 500)
	var docs []docid.ID
	for lost := error(nil); lost == nil; {
		docs = append(docs, docid.ID(fmt.Sprint("doc", rand.Uint32())))
		f := st.Follow(t, s, docs[len(docs)-1])
		f.Post(append(burst, st.Noise(300<<10))...)
		if _, lost = f.AwaitOutcome(len(burst) + 1); lost != nil {
			st.WantError(t, lost, store.ErrDiskFull)
		}
	}
	t.Log("documents that fit:", len(docs))

	// Another program takes every byte that is left.
	st.Must(t, s.db.Flatten(1))
	if os.WriteFile(filler, make([]byte, 256<<20), 0o600) == nil {
		t.Fatal("the disk is not small")
	}
	st.WantError(t, s.Ready(), store.ErrDiskFull)
	st.Must(t, s.Erase(t.Context(), docs[1]))
	st.Must(t, s.Close())
	s = open(t, dir, Options{})
	st.Must(t, os.Remove(filler))
	for _, doc := range docs[2 : len(docs)/2] {
		st.Must(t, s.Erase(t.Context(), doc))
	}
	st.Must(t, s.Ready())
	st.Write(t, s, docs[0], "after")
	st.Equal(t, st.Read(t, s, docs[0]), append(burst, st.Noise(300<<10), "after")...)
}
