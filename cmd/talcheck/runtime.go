package main

import (
	"os"
	"runtime"
	"runtime/debug"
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

// paceCollector lets the heap grow by 20 MB between collections, until it is so large
// that it has to double. By default a small heap is collected again and again, and
// one of a million instructions doubles although little of it has pointers to follow.
func paceCollector() {
	const growth, smallest, large = 20 << 20, 4 << 20, 128 << 20
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	percent := 100
	if heap.HeapAlloc < large {
		percent = int(100 * growth / max(heap.HeapAlloc, smallest))
	}
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{}) // after the next collection
}
