package badgerstore

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"

	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

// mappedKiB is how much of the tables and value logs in dir is mapped in.
func mappedKiB(t *testing.T, dir string) (total int) {
	smaps, err := os.ReadFile("/proc/self/smaps")
	st.Must(t, err)
	for _, found := range regexp.MustCompile(regexp.QuoteMeta(dir)+`/\d+\.(?:sst|vlog)\n(?s:.*?)Rss: +(\d+)`).FindAllSubmatch(smaps, -1) {
		size, _ := strconv.Atoi(string(found[1]))
		total += size
	}
	return total
}

func TestUnmappingGivesBackMemoryAndLosesNothingWhileFilesComeAndGo(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, Options{})
	var texts []string
	for range 20 {
		texts = append(append(texts, st.Noise(1<<20)), slices.Repeat([]string{st.Noise(100 << 10)}, 8)...)
	}
	var unmapping sync.WaitGroup
	written := make(chan struct{})
	unmapping.Go(func() {
		for {
			select {
			case <-written:
				return
			default:
				s.unmapFiles()
			}
		}
	})
	st.Write(t, s, "a", texts...)
	close(written)
	unmapping.Wait()

	if !slices.Equal(st.Read(t, s, "a"), texts) {
		t.Fatal("what was read is not what was written")
	}
	// Only the newest value log may stay, of the 36 MiB that were just read.
	st.Eventually(t, "the store unmaps its files", func() bool { return mappedKiB(t, dir) < (valueLogFileSize+2<<20)>>10 })
}

func TestAnUnmappingThatAReaderPutsOffStaysDue(t *testing.T) {
	var s Store
	s.unmapper.touched.Store(unmapAfter)
	s.reading.RLock()
	defer s.reading.RUnlock()

	s.unmapIfDue()

	if touched := s.unmapper.touched.Load(); touched != unmapAfter {
		t.Fatalf("%d bytes are still to unmap, want %d", touched, unmapAfter)
	}
}
