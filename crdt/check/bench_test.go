package check_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/room"
)

// measure times Parse and Add for each of the last n changes.
func measure(b *testing.B, kind check.Kind, changes []*change.Change, n int) {
	earlier, timed := changes[:len(changes)-n], raws(changes[len(changes)-n:])
	var doc *check.Document
	b.ReportAllocs()
	for i := range b.N {
		if i%n == 0 {
			b.StopTimer()
			doc = replayAll(kind, earlier)
			b.StartTimer()
		}
		must(doc.Add(must(change.Parse(timed[i%n]))))
	}
}

func BenchmarkAdd(b *testing.B) {
	for _, earlier := range []int{100, 100_000} {
		changes := chat(earlier+20_000, 20)
		b.Run(fmt.Sprint(earlier, " earlier"), func(b *testing.B) { measure(b, check.Room, changes, 20_000) })
	}

	changes := chat(10_000, 2)
	offline := room.New()
	for _, c := range changes[:5000] {
		must(offline.Apply(c))
	}
	for range 1000 {
		changes = append(changes, must(offline.Write(message))...)
	}
	b.Run("offline branch", func(b *testing.B) { measure(b, check.Room, changes, 1000) })

	// Each writer has heard all but the last 500 changes, so it has 500 dependencies.
	busy := []*change.Change{roomRoot()}
	for i := range 3000 {
		d := after(busy[max(0, i-499)], insert(rival(4), root))
		d.Actor, d.Seq, d.Others[1] = fmt.Appendf(nil, "%016d", i%500), uint64(i/500+1), busy[0].Actor
		for _, c := range busy[max(0, i-998):max(0, i-499)] {
			d.Deps = append(d.Deps, c.Hash)
		}
		busy = append(busy, change.Encode(d))
	}
	b.Run("500 writers at once", func(b *testing.B) { measure(b, check.Room, busy, 2000) })

	huge := []*change.Change{paste(1_300_000)}
	b.Run("1.3 million ops", func(b *testing.B) { measure(b, check.Plain, huge, 1) })
}

func BenchmarkReplay10000(b *testing.B) {
	stored := raws(chat(10_000, 20))
	b.ReportAllocs()
	for b.Loop() {
		doc := check.New(check.Room, check.DefaultLimits)
		for _, raw := range stored {
			must(doc.Replay(must(change.Parse(raw))))
		}
	}
}

func BenchmarkMemoryOf200Rooms(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	changes := chat(500, 170)
	for b.Loop() {
		before := heap()
		docs := make([]*check.Document, 200)
		for i := range docs {
			docs[i] = replayAll(check.Room, changes)
		}
		b.ReportMetric(heap()-before, "MB")
		runtime.KeepAlive(docs)
	}
}
