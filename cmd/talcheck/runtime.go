package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// tuneRuntime suits Go's runtime to a process that checks some files and ends.
func tuneRuntime() {
	growStack(0)
	if paced = os.Getenv("GOGC") == ""; paced {
		time.AfterFunc(10*time.Millisecond, keepPace) // a short run is over by then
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

var (
	paced    bool         // whether the collector is ours to pace
	textRead atomic.Int64 // the size of the files that have been read
)

// noteText takes a file that has been read into account.
func noteText(size int) {
	const worthAStop = 1 << 20 // of the world, which pacing takes
	if textRead.Add(int64(size)); paced && size > worthAStop {
		paceCollector()
	}
}

// keepPace paces the collector now, and after each collection.
func keepPace() {
	paceCollector()
	runtime.AddCleanup(new(*int), func(struct{}) { keepPace() }, struct{}{})
}

// paceCollector lets the heap grow between collections by 48 MB more than the part of it
// that is slow to scan. By default a small heap is collected again and again, and that
// of a long program doubles, though its text and its code have no pointers to follow.
func paceCollector() {
	const usual, least, smallest = 48 << 20, 12 << 20, 4 << 20
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	size := max(int64(heap.HeapAlloc), smallest)
	debug.SetGCPercent(int(100 * max(usual+size-3*textRead.Load(), least) / size))
}
