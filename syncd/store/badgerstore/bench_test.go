package badgerstore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

// message is about the size of a change that holds a chat message.
var message = st.Noise(300)

// reportCPU adds the process's CPU time to the benchmark's results. Defer its result.
func reportCPU(b *testing.B) func() {
	used := func() int64 {
		var usage syscall.Rusage
		st.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	start := used()
	b.ReportAllocs()
	return func() { b.ReportMetric(float64(used()-start)/float64(b.N), "cpu-ns/op") }
}

// turns sends its log to a channel whenever a batch is stored.
type turns struct {
	store.Log
	stored chan store.Log
}

func (f *turns) Stored(store.Batch) { f.stored <- f.Log }
func (f *turns) Lost(err error)     { panic(err) }

func BenchmarkAppendAndSyncAFile(b *testing.B) {
	file, err := os.Create(filepath.Join(b.TempDir(), "log"))
	st.Must(b, err)
	defer file.Close()
	defer reportCPU(b)()
	for b.Loop() {
		_, err := file.WriteString(message)
		st.Must(b, err)
		st.Must(b, file.Sync())
	}
}

func BenchmarkCommit(b *testing.B) {
	for _, docs := range []int{1, 200} {
		b.Run(fmt.Sprint(docs, "docs"), func(b *testing.B) {
			s := open(b, b.TempDir(), Options{})
			stored := make(chan store.Log, docs)
			for i := range docs {
				f := &turns{stored: stored}
				var err error
				f.Log, err = s.Follow(b.Context(), docid.ID(fmt.Sprintf("%028d", i)), f, nil)
				st.Must(b, err)
				stored <- f.Log
			}
			batch := [][]byte{[]byte(message)}
			defer reportCPU(b)()
			for b.Loop() {
				(<-stored).Append(batch)
			}
		})
	}
}

type discard struct{}

func (discard) Stored(store.Batch) {}
func (discard) Lost(error)         {}

func BenchmarkFollow10000Batches(b *testing.B) {
	dir := b.TempDir()
	s := open(b, dir, Options{})
	st.Write(b, s, "a", slices.Repeat([]string{message}, 10_000)...)
	st.Must(b, s.Close())
	s = open(b, dir, Options{})
	defer reportCPU(b)()
	for b.Loop() {
		log, err := s.Follow(b.Context(), "a", discard{}, nil)
		st.Must(b, err)
		log.Close()
	}
}

// fill stores 10,000 documents of 30 batches.
func fill(b *testing.B, s *Store) {
	for i := range 10_000 {
		log, err := s.Follow(b.Context(), docid.ID(fmt.Sprint(i)), discard{}, nil)
		st.Must(b, err)
		for range 30 {
			log.Append([][]byte{[]byte(message)})
		}
		log.Close()
	}
	st.Write(b, s, "last", message)
}

func BenchmarkOpen10000Documents(b *testing.B) {
	dir := b.TempDir()
	s := open(b, dir, Options{})
	fill(b, s)
	st.Must(b, s.Close())
	defer reportCPU(b)()
	for b.Loop() {
		st.Must(b, open(b, dir, Options{}).Close())
	}
}

// The time of an erasure is the time for which other rooms' changes wait. Each
// meets a full memtable.
func BenchmarkEraseOneOf10000Documents(b *testing.B) {
	s := open(b, b.TempDir(), Options{})
	fill(b, s)
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		doc := docid.ID(fmt.Sprint(i*997%10_000, "x", i))
		st.Write(b, s, doc, message)
		st.Write(b, s, docid.ID(fmt.Sprint("busy", i)), slices.Repeat([]string{message}, 8000)...)
		b.StartTimer()
		st.Must(b, s.Erase(b.Context(), doc))
	}
}
