package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// A server's heap may grow to leastGoal before a collection, and always by leastHeadroom.
	leastGoal     = 20 << 20
	leastHeadroom = 6 << 20
	// leastHeap is the heap that Go's percentage applies to while the real one is smaller.
	leastHeap = 4 << 20
)

// paceCollector has Go collect garbage by what a collection costs, unless GOGC is set.
//
// Go lets the heap grow in proportion to its size. But a server's heap is mostly
// graphs of changes, which hold no pointers and cost a collection nothing. So here
// the heap may grow by as many bytes as a collection has to scan.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/scan/total:bytes"}}
	metrics.Read(samples)
	live, scannedHeap, scanned := samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()
	// Go's percentage is of the live heap, the stacks and the globals.
	base := max(live+scanned-scannedHeap, leastHeap)
	headroom := max(scanned, leastHeadroom, leastGoal-min(live, leastGoal))
	debug.SetGCPercent(int(1 + 100*headroom/base))
	// This object is garbage, so the next collection brings the next call.
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
