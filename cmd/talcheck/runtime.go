package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneRuntime suits Go's runtime to a process that checks some files and ends.
func tuneRuntime() {
	growStack(0)
	if os.Getenv("GOGC") == "" {
		time.AfterFunc(10*time.Millisecond, paceCollector) // a short run is over by then
	}
}

// growStack, given 0, only makes room for its frame. The stack would otherwise double
// several times under the parser, which takes a twentieth of a short run.
//
//go:noinline
func growStack(i int) byte {
	if i == 0 {
		return 0
	}
	var frame [100 << 10]byte
	frame[i/2] = 1
	return frame[i]
}

// paceCollector lets the heap grow by as much as a collection has to scan, and at least
// by 48 MB. By default a small heap is collected again and again, and a large one
// may double although most of it, the text and the instructions, has no pointers.
func paceCollector() {
	const leastGrowth, leastHeap = 48 << 20, 4 << 20
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, scanned := heap[0].Value.Uint64(), heap[1].Value.Uint64()
	debug.SetGCPercent(int(100 * max(leastGrowth, min(scanned, live)) / max(live, leastHeap)))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{}) // after the next collection
}
