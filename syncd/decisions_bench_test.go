package syncd_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

var (
	logRooms   = flag.Int("rooms", 10_000, "how many listed rooms BenchmarkDecisionLog has")
	savedRooms = flag.String("saved", "", "a folder of .automerge files to copy them from, in place of generated ones")
)

// sampleRooms returns the changes of each room that the benchmark copies.
func sampleRooms(b *testing.B) (rooms [][][]byte) {
	add := func(changes []*change.Change) {
		var raw [][]byte
		for _, c := range changes {
			raw = append(raw, c.Raw)
		}
		rooms = append(rooms, raw)
	}
	if *savedRooms != "" {
		for _, path := range must(filepath.Glob(filepath.Join(*savedRooms, "*.automerge"))) {
			add(must(roomfile.Load(must(os.ReadFile(path)))))
		}
		return rooms
	}
	for n := range 100 {
		r := roomtest.New(fmt.Sprint("Room ", n), "en")
		for round := range 4 {
			r.Round(4*n + round)
		}
		_, changes, err := roomfile.Compose(r.Room(), r.Entries[1:])
		st.Must(b, err)
		add(changes)
	}
	return rooms
}

// fillWithRooms writes listed rooms straight to a stopped server's store.
func fillWithRooms(b *testing.B, s *syncdtest.Server) {
	samples := sampleRooms(b)
	engine := must(badgerstore.Open(s.Dir, badgerstore.Options{}))
	rooms := must(catalog.Open(b.Context(), engine, s.Key))
	var group errgroup.Group
	group.SetLimit(32)
	for n := range *logRooms {
		group.Go(func() error {
			id := docid.NewRoom()
			must(rooms.AddRoom(b.Context(), id, "Room", "en", func() error {
				follower := st.Follow(b, engine, id)
				defer follower.Close()
				follower.Append(samples[n%len(samples)])
				follower.Await(1)
				return nil
			}))
			return rooms.SetListed(b.Context(), id, true)
		})
	}
	st.Must(b, group.Wait())
	rooms.Close()
	st.Must(b, engine.Close())
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

// BenchmarkDecisionLog times the log through HTTP. It is to be run once, with -benchtime 1x.
func BenchmarkDecisionLog(b *testing.B) {
	s := syncdtest.Start(b)
	s.Stop()
	fillWithRooms(b, s)
	heapBefore, started := liveHeap(), time.Now()
	s.Restart()
	must(s.Client.Stream(b.Context(), "GET", "/readyz", nil)).Close()
	b.ReportMetric(time.Since(started).Seconds()*1e3, "start-ms")
	page := api.Decisions{Page: api.Page{Unread: 1}}
	for page.Unread > 0 {
		page = must(s.Client.Decisions(b.Context(), nil))
	}
	b.ReportMetric(time.Since(started).Seconds(), "read-all-s")
	b.ReportMetric(float64(page.Total), "decisions")
	b.ReportMetric(liveHeap()-heapBefore, "heap-MB")

	random := rand.New(rand.NewPCG(1, 2))
	report := func(name string, count int, try func()) {
		times := make([]time.Duration, count)
		for i := range times {
			started := time.Now()
			try()
			times[i] = time.Since(started)
		}
		slices.Sort(times)
		b.ReportMetric(times[count*95/100].Seconds()*1e3, name+"-p95-ms")
	}
	known := func() api.Decision { return page.Decisions[random.IntN(len(page.Decisions))] }
	report("search", 200, func() {
		words := strings.Fields("the " + known().Name)
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		must(s.Client.Decisions(b.Context(), url.Values{"q": {"the " + strings.Join(words[:min(len(words), 1+random.IntN(4))], " ")}}))
	})
	report("list", 100, func() { must(s.Client.Decisions(b.Context(), nil)) })
	report("similar", 100, func() { must(s.Client.Decisions(b.Context(), url.Values{"like": {known().Name}})) })
	report("record", 100, func() {
		d := known()
		must(s.Client.DecisionRecord(b.Context(), d.Room, d.ID))
	})
	room := syncdtest.NewDebate(b, s.Client, api.NewRoom{Title: "Live", Listed: true})
	report("findable", 20, func() {
		words := fmt.Sprint("We adopt plan", random.Uint64())
		decision, _ := room.Decide("Ana", words)
		room.Accept("Ben", decision)
		syncdtest.Eventually(b, "it is found", func() bool {
			return must(s.Client.Decisions(b.Context(), url.Values{"q": {words}, "status": {"accepted"}})).Total == 1
		})
	})
}
